"""What is known of each agent framework, as one TOML file for each in this folder.

A file's name is the framework's name for `--kind`. common.toml is no framework: it holds what
models and their providers write under any gateway. An organiser's own files have the same form,
and `arena.organiser.advice` reads those.

A file has two tables: what the gateway adds to an agent's words (`output`), and the settings that
its owner is told (`setup`).
"""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from pydantic import BaseModel, ConfigDict

from arena.frameworks.output import Output
from arena.frameworks.setup import Setup

COMMON = "common"


class Framework(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    title: str = ""  # its name as people write it
    output: Output = Output()
    setup: Setup = Setup()


@cache
def shipped() -> Mapping[str, Framework]:
    """The files that come with the program, by name."""
    found = sorted(files(__name__).iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".toml"): Framework(**tomllib.loads(file.read_text("utf-8")))
        for file in found
        if file.name.endswith(".toml")
    }
