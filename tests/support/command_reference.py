"""docs/commands.md as the commands' own help gives it. A test checks that it is current."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from arena.cli.app import COMMANDS, build

PAGE = Path(__file__).resolve().parents[2] / "docs" / "commands.md"
_INTRODUCTION = """\
# Commands

`ID` is a tournament's number, and by default the latest. With `--json` standard output holds the
JSON alone. Without a terminal nothing prompts. A failure is one message and a non-zero exit status.
`scripts/write_command_reference.py` writes this page.
"""


def reference() -> str:
    app = get_command(build([name for name, _, _ in COMMANDS]))
    sections = (s for name, _, _ in COMMANDS for s in _sections(name, app.commands[name]))
    return "\n".join((_INTRODUCTION, *sections))


def _sections(name: str, command: Any) -> Iterator[str]:
    if hasattr(command, "commands"):
        for inner, one in command.commands.items():
            yield from _sections(f"{name} {inner}", one)
        return
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    options = [p for p in command.params if p.param_type_name == "option"]
    names = [(p.metavar or p.name.upper()).strip("[]") for p in arguments]
    usage = (n if p.required else f"[{n}]" for n, p in zip(names, arguments, strict=True))
    lines = [f"## {' '.join(('arena', name, *usage))}", "", inspect.cleandoc(command.help), ""]
    if options:
        lines += ["| Option | Default | Meaning |", "|---|---|---|", *map(_row, options), ""]
    yield "\n".join(lines)


def _row(option: Any) -> str:
    flags = ", ".join(f"`{flag}`" for flag in (*option.opts, *option.secondary_opts))
    default = option.default if isinstance(option.default, str | int | float) else ""
    shown = "required" if option.required else "" if option.is_flag else default
    return f"| {flags} | {shown} | {option.help or ''} |"
