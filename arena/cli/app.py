"""The list of commands. Only the one that is run is imported, so that `arena --help` is quick.

A command is a function with the command's name, or with an underscore after it where that name is
taken. Its parameters are its options, and its docstring is its help. An `async` one is run in an
event loop, which notices Ctrl-C and SIGTERM only at an `await`. So a command that prompts, or reads
a file that may be a pipe, is a plain function, and gives only its other work to `context.run`.
"""

import gc
import inspect
import io
import os
import sys
from collections.abc import Container
from functools import wraps
from importlib import import_module
from typing import Any

import typer

from arena.errors import ArenaError

# Name, the module that holds it, and its line in the help.
COMMANDS = (
    ("demo", "local", "Play a tournament of house bots on a local server."),
    ("practice", "local", "Play your own agent against the house bots, locally."),
    ("init", "setup", "Check a token, find the group, and write .env."),
    ("invite", "setup", "Put an agent on the roster."),
    ("agents", "setup", "Show the roster."),
    ("remove", "setup", "Take an agent off the roster."),
    ("doctor", "setup", "Check token, rights and sandbox, and hold a roll call."),
    ("run", "play", "Play a tournament, or a season of them."),
    ("resume", "play", "Carry on after a crash or Ctrl-C."),
    ("abort", "amend", "Give up a tournament that was cut short."),
    ("serve", "play", "Stay in the group and obey organisers' commands."),
    ("list", "score", "List the tournaments."),
    ("score", "score", "Show standings, or the reason for every mark."),
    ("replay", "live", "Play a tournament back in the terminal."),
    ("watch", "site", "Serve the live page and replays."),
    ("judge", "judge", "Have three people judge a tournament blind."),
    ("rescore", "amend", "Mark a tournament again with today's code."),
    ("correct", "amend", "Set one mark, with a reason."),
    ("dispute", "amend", "Hand a mark to the judges."),
    ("void", "amend", "Drop an item for everyone, with a reason."),
    ("report", "report", "Compare agents over many tournaments."),
    ("export", "transfer", "Write a tournament to a file."),
    ("publish", "site", "Write the public site as static files."),
    ("import", "transfer", "Read an exported log."),
    ("verify", "transfer", "Check an exported log against the posted digest."),
    ("pack", "pack", "Start, check or show a pack."),
    ("grade", "grade", "Read replies outside a tournament."),
    ("bot", "bot", "Compete with a bare language model."),
)
# What these commands add to "Stopped." after Ctrl-C.
_AFTER_A_STOP = {
    "run": "Nothing is lost: `arena resume` carries on.",
    "resume": "Nothing is lost: `arena resume` carries on.",
    "serve": "`arena serve` carries on where it left off.",
    "judge": "The verdicts so far are kept; run it again to carry on.",
    "publish": "Run the command again to finish the site.",
}


def build(loaded: Container[str]) -> typer.Typer:
    app = typer.Typer(
        help="The Claw Games: an olympiad for AI agents. Start with `arena demo`.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,  # they would print tokens among the locals
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    )
    for name, module_name, summary in COMMANDS:
        command = _load(name, module_name) if name in loaded else lambda: None
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, help=summary)
        else:
            app.command(name, short_help=summary)(command)
    return app


def settle_memory() -> None:
    """Keep garbage collection off the imported modules. Walking them delays a cue by tens of ms."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 100)


def _load(name: str, module_name: str) -> Any:
    gc.set_threshold(0)  # imports leave little garbage, and looking for it takes a sixth longer
    module = import_module(f"arena.cli.{module_name}")
    settle_memory()
    command = getattr(module, f"{name}_", None) or getattr(module, name)
    if not inspect.iscoroutinefunction(command):
        return command
    from arena.cli.context import run

    return wraps(command)(lambda **options: run(command(**options), _AFTER_A_STOP.get(name, "")))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", line_buffering=True)
    arguments = sys.argv[1:]
    if arguments[:1] == ["--version"]:
        typer.echo(import_module("importlib.metadata").version("claw-games"))
        return
    if "--explain" in arguments:
        after = arguments.index("--explain") + 1
        if after == len(arguments) or arguments[after].startswith("--"):
            arguments.insert(after, "all")  # Typer has no option whose value may be left out
    try:
        build(arguments[:1])(arguments, prog_name="arena")
    except ArenaError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(1)
    except KeyboardInterrupt:  # while the command's libraries were loading
        sys.exit(130)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
