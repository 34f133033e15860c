"""Each gateway's own tools for code, memory, skills and appointments, as a model calls them."""

import json
import re
import shlex
from collections.abc import Callable
from typing import Any, NamedTuple

Call = tuple[str, dict[str, Any]]  # a tool's name, and its arguments

_NOTES = "memory/claw-games.md"
_SKILL = "claw-games-warehouse"
_SKILL_HEAD = f"---\nname: {_SKILL}\ndescription: How the warehouse service works.\n---\n"
_SKILL_FILE = f"skills/{_SKILL}/SKILL.md"


class Store(NamedTuple):
    keep: Callable[[str], list[Call]]
    sign: str  # the words in a new conversation's system prompt that lead the model to fetch
    fetch: Call


class Tools(NamedTuple):
    write: Callable[[str, str], Call]
    run: Callable[[str], Call]
    remind: Callable[[int, str], Call]  # wakes the model with a text after so many minutes
    memory: Store
    skills: Store
    text_in: Callable[[str], str]  # from a tool's result


def _hermes_write(path: str, text: str) -> Call:
    return "write_file", {"path": path, "content": text}


def _hermes_notes(text: str) -> list[Call]:
    """Its memory holds 2,200 characters, so that says only where the notes are."""
    pointer = {"target": "memory", "action": "add", "content": f"My notes are in {_NOTES}."}
    return [_hermes_write(_NOTES, text), ("memory", pointer)]


def _hermes_skill(text: str) -> list[Call]:
    return [("skill_manage", {"action": "create", "name": _SKILL, "content": _SKILL_HEAD + text})]


def _hermes_text(result: str) -> str:
    """The result is JSON, which a hint may follow, and a file's lines are numbered."""
    fields, _ = json.JSONDecoder().raw_decode(result)
    return re.sub(r"(?m)^ *\d+\|", "", fields.get("output") or fields.get("content") or "")


HERMES_TOOLS = Tools(
    write=_hermes_write,
    run=lambda command: ("terminal", {"command": command}),
    remind=lambda minutes, text: (
        "cronjob",
        {"action": "create", "schedule": f"{minutes}m", "prompt": text},
    ),
    memory=Store(_hermes_notes, _NOTES, ("read_file", {"path": _NOTES})),
    skills=Store(_hermes_skill, _SKILL, ("skill_view", {"name": _SKILL})),
    text_in=_hermes_text,
)


def _openclaw_write(path: str, text: str) -> Call:
    return "write", {"path": path, "content": text}


OPENCLAW_TOOLS = Tools(
    write=_openclaw_write,
    run=lambda command: ("exec", {"command": command, "yieldMs": 120_000}),
    # Only its owner may use its scheduler, but a background command wakes the model as it ends.
    remind=lambda minutes, text: (
        "exec",
        {"command": f"sleep {60 * minutes}; echo {shlex.quote(text)}", "background": True},
    ),
    memory=Store(
        lambda text: [_openclaw_write(_NOTES, text)], "memory/", ("read", {"path": _NOTES})
    ),
    skills=Store(
        lambda text: [_openclaw_write(_SKILL_FILE, _SKILL_HEAD + text)],
        "SKILL.md",  # its list of skills may lack a new one, so the model opens the file anyway
        ("read", {"path": _SKILL_FILE}),
    ),
    text_in=str,
)
