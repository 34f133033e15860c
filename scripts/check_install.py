"""Installs the package outside the checkout, from a wheel and from git, and plays the demo there.

The git install takes the last commit. Each install builds its own sandbox.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.parse
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PIP = ("-m", "pip", "--quiet", "--disable-pip-version-check")


def check(folder: Path, requirement: str, *options: str) -> None:
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/python", *PIP, "install", requirement], check=True)
    arena = folder / "bin/arena"
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("ARENA_", "PYTHONPATH"))}
    there = {"cwd": folder, "env": kept | {"XDG_CACHE_HOME": str(folder)}, "text": True}
    command = [arena, "demo", "--json", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **there) as demo:
        told = []
        for line in demo.stderr:
            told.append(line)
            if link := re.search(r"for everyone: (\S+)", line):
                fetch_page(link[1])
        printed = demo.stdout.read()
    if demo.returncode or not any("for everyone" in line for line in told):
        sys.exit(f"The demo failed:\n{''.join(told)}")
    results = json.loads(printed)
    best = {
        e: max(s["events"][e]["points"] for s in results["standings"]) for e in results["events"]
    }
    if len(best) != 6 or best["forge"] != 100:
        sys.exit(f"Not all six events were played and scored: {best}")
    for more in (["export", "--format", "html"], ["report", "--out", "report.html"]):
        subprocess.run([arena, *more], check=True, stdout=subprocess.DEVNULL, **there)
    print(f"{folder.name}: six events played, and the pages are there.")


def fetch_page(link: str) -> None:
    """With its scripts and styles."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    page = direct.open(link).read().decode()
    for address in re.findall(r'(?:src|href)="([^"#:]+)"', page):
        direct.open(urllib.parse.urljoin(link, address)).read()


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [sys.executable, *PIP, "wheel", "--no-deps", "-w", scratch, ROOT], check=True
        )
        (wheel,) = Path(scratch).glob("*.whl")
        check(Path(scratch, "wheel"), str(wheel), "--pack", "ranked")
        check(Path(scratch, "git"), f"git+{ROOT.as_uri()}", "--platform", "discord")


if __name__ == "__main__":
    main()
