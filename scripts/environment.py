"""Sets up .venv in the checkout, once. It needs nothing but Python 3.11 or later."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extra: str = "") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The Claw Games needs Python 3.11 or later. Run this with a newer Python.")
    stamp = VENV / f"installed-{extra or 'plain'}"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.is_file() and stamp.read_text() == wanted:
        return
    print("Installing into .venv, once…", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", VENV], stdout=sys.stderr):
        sys.exit("Python's venv module failed. On Debian or Ubuntu, install python3-venv.")
    target = f"{ROOT}[{extra}]" if extra else str(ROOT)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", target]
    if subprocess.call(pip, stdout=sys.stderr):
        sys.exit("pip could not install the dependencies. Check the connection and try again.")
    stamp.write_text(wanted)


def run(*arguments: str, folder: Path | None = None) -> int:
    """Run the environment's Python. Ctrl-C reaches it too, and it decides when to stop."""
    with subprocess.Popen([PYTHON, *arguments], cwd=folder) as process:
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:
                continue


if __name__ == "__main__":
    set_up(*sys.argv[1:])
