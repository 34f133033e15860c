"""Installs each agent into a folder of its own, with the usual package clients."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.real_agents.processes import TrialError

HERMES = ("hermes-agent==0.19.0", "python-telegram-bot[webhooks]==22.6", "discord.py==2.7.1")
OPENCLAW = "openclaw@2026.9.6"
SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONVERTER = ("gguf>=0.19,<1", "huggingface_hub", "numpy")


def install(folder: Path, agents: list[str]) -> None:
    for agent in agents:
        home = folder / agent
        finished = home / "installed"  # written last, so an interrupted install is done again
        if not finished.exists():
            print(f"Installing {agent} in {home}", flush=True)
            home.mkdir(parents=True, exist_ok=True)
            INSTALLERS[agent](home)
            finished.touch()


def _hermes(home: Path) -> None:
    _python_with(home, *HERMES)


def _openclaw(home: Path) -> None:
    tools = _conda_package(home / "node", "nodejs=24")
    path = f"{tools}{os.pathsep}{os.environ['PATH']}"
    flags = ("--ignore-scripts", "--no-audit", "--no-fund")
    _run(tools / "npm", "install", "--prefix", home, *flags, OPENCLAW, path=path)
    package = home / "node_modules" / "openclaw"
    _run(tools / "node", "scripts/postinstall-bundled-plugins.mjs", path=path, cwd=package)


def _smollm(home: Path) -> None:
    _conda_package(home / "llama", "llama.cpp=*=cpu*")
    python = _python_with(home / "converter", *CONVERTER)
    _run(python, Path(__file__).with_name("to_gguf.py"), SMOLLM, home / "model.gguf")


INSTALLERS = {"hermes": _hermes, "openclaw": _openclaw, "smollm": _smollm}


def _python_with(prefix: Path, *packages: str) -> Path:
    python = prefix / "bin" / "python"
    _run(sys.executable, "-m", "venv", prefix)
    _run(python, "-m", "pip", "install", "--quiet", "--no-compile", *packages)
    return python


def _conda_package(prefix: Path, package: str) -> Path:
    client = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if client is None:
        raise TrialError(f"{package} comes from conda-forge. Install micromamba, mamba or conda.")
    _run(client, "create", "--yes", "--quiet", "--prefix", prefix, "-c", "conda-forge", package)
    return prefix / "bin"


def _run(*argv: str | Path, path: str = "", cwd: Path | None = None) -> None:
    env = {**os.environ, "PATH": path or os.environ["PATH"]}
    if subprocess.run(argv, env=env, cwd=cwd, check=False).returncode:
        raise TrialError(f"{' '.join(map(str, argv))} failed. Mend what it names, and run again.")
