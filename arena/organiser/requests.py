"""The words after a chat command, as people type them on a phone."""

import re
from datetime import datetime
from difflib import get_close_matches

from arena.errors import ArenaError
from arena.events.registry import EVENTS
from arena.log.entries import Plan
from arena.organiser.invitation import Invitation, invitation
from arena.organiser.times import parse_break, parse_time
from arena.packs import BUILT_IN

# name=value, --name value, or with the dash that a phone makes of two hyphens
_OPTION = re.compile(
    r"""(?:(?:--|—|–)([a-z]+)[ =]+|\b([a-z]+) ?= ?)(?:["“]([^"”]*)["”]|(\S+))""", re.IGNORECASE
)
_SWITCHES = {"hold": "hold_files", "same-room": "same_room"}


def parse_invitation(text: str) -> Invitation:
    text, fresh = re.subn(r"(?<=\s)(?:--|—|–)?fresh(?!\S)", "", text, flags=re.IGNORECASE)
    options, words = _options(text)
    if not words:
        raise ArenaError("Write it as /invite @handle [name=N] [kind=K] [room=R] [fresh].")
    named = {"name": " ".join(words[1:])} if words[1:] else {}
    return invitation({"handle": words[0], "fresh": bool(fresh) or None, **named, **options})


def parse_start(text: str, usual: Plan, now: datetime) -> tuple[Plan, datetime]:
    """Only the shipped packs and the host's own can be chosen: a chat must not name files."""
    options, words = _options(re.sub(r",\s+", ",", text.lower()))
    when = [options.pop("at")] if "at" in options else []
    if "break" in options:
        usual = usual.model_copy(update={"break_seconds": parse_break(options.pop("break"))})
    for word in words:
        if word in BUILT_IN:
            options["pack"] = word
        elif EVENTS.keys() >= set(word.split(",")):
            options["events"] = f"{options.get('events', '')},{word}"
        elif word in _SWITCHES:
            usual = usual.model_copy(update={_SWITCHES[word]: True})
        elif near := get_close_matches(word, [*BUILT_IN, *EVENTS, *_SWITCHES], 1, 0.75):
            raise ArenaError(f"/start does not know {word!r}. Did you mean {near[0]}?")
        else:
            when.append(word)
    if unknown := options.keys() - {"pack", "events", "agents", "seed"}:
        raise ArenaError(
            f"/start has no option {min(unknown)}. Use pack, events, agents, seed or break."
        )
    if options.get("pack", BUILT_IN[0]) not in BUILT_IN:
        raise ArenaError("Choose classic, ranked or masters. `arena serve --pack` sets another.")
    if not re.fullmatch(r"[0-9]{1,40}", options.get("seed", "0")):
        raise ArenaError("A seed is a whole number, such as seed=7.")
    changes: dict[str, object] = {
        name: tuple(filter(None, value.split(","))) if name in ("events", "agents") else value
        for name, value in options.items()
    }
    return usual.model_copy(update=changes), parse_time(" ".join(when) or "now", now)


def _options(text: str) -> tuple[dict[str, str], list[str]]:
    options = {(m[1] or m[2]).lower(): m[4] or m[3] for m in _OPTION.finditer(text)}
    return options, _OPTION.sub(" ", text).split()
