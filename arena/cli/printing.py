"""Printing. Results go to standard output and progress to standard error, always as plain text."""

import json
import sys

import typer
from rich.console import Console

# Markup is off, so that nothing an agent writes can style or link anything.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def print_line(text: str) -> None:
    """A line of the command's output. It is never wrapped, so links can be copied."""
    out.print(printable(text), soft_wrap=True)


def print_progress(text: str) -> None:
    """A line about the command's progress."""
    err.print(printable(text), soft_wrap=True)


def print_json(value: object) -> None:
    typer.echo(json.dumps(value, indent=1))


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def printable(text: str) -> str:
    """Without the control characters that could move the cursor or reverse the line."""
    return text.translate(_UNPRINTABLE)


_UNPRINTABLE = {
    code: "\ufffd"
    for code in (*range(32), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A))
    if chr(code) not in "\n\t"
}
