"""The `arena` command. It owns settings and wiring; no rule lives here."""

from arena.cli.app import main

__all__ = ["main"]
