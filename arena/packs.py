"""Loads, checks, hashes and deals a pack.

A pack is one TOML file, or a folder with pack.toml and a file for each event. It may extend another
pack, whose settings its own replace. Each event validates its own section, and a fault is reported
with its place and its fix. The hash covers what the pack means, not how it was typed.

Dealing turns a pack and a seed into everything that a tournament will ask.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field, JsonValue, ValidationError

from arena.errors import ArenaError
from arena.events.faults import faults_of
from arena.events.interface import Dealer, Event, Section, Timing
from arena.events.registry import EVENTS, check_usable, event_named
from arena.events.roll_call import ROLL_CALL, RollCallSection, deal_roll_call
from arena.events.sittings import SITTINGS, SittingsDeal, SittingsSection
from arena.files import read_toml, validated
from arena.log.entries import Agent

BUILT_IN = ("classic", "ranked", "masters")
MAX_DEPTH = 8  # of packs that extend each other
_SECTIONS = (*EVENTS, ROLL_CALL, SITTINGS)
_CHOICES = f"Use {', '.join(EVENTS)}, or install the package that adds the event."

S = TypeVar("S", bound=Section)


class Header(Section):
    name: str = Field(min_length=1, max_length=40)
    description: str = ""
    extends: str = ""
    own_questions: bool = False
    exhibition: bool = False
    events: tuple[str, ...] = ()  # by default, all that have a section


@dataclass(frozen=True)
class Pack:
    header: Header
    sections: Mapping[str, Section]
    sources: Mapping[str, str]  # where each section was typed, for messages
    roll_call: RollCallSection
    sittings: SittingsSection | None = None  # if it is played in two sittings

    def event(self, name: str) -> Event[Any, Any]:
        return event_named(name, self.sittings is not None)

    @cached_property
    def digest(self) -> str:
        """A hash of what the pack means, so that layout, comments and line ends do not count."""
        sections = {name: one.model_dump(mode="json") for name, one in self.sections.items()}
        if self.sittings:
            sections[SITTINGS] = self.sittings.model_dump(mode="json")
        if roll_call := self.roll_call.model_dump(exclude_defaults=True):
            sections[ROLL_CALL] = roll_call
        return digest_of([self.header.own_questions, sections])


@dataclass
class _Draft:
    """A pack as it was typed, merged with those that it extends."""

    header: dict[str, Any] = field(default_factory=dict)
    sections: dict[str, dict[str, Any]] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)

    def section(self, name: str, model: type[S]) -> S:
        return validated(model, self.sections.get(name, {}), self.sources.get(name, ""))


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def locate(name: str, beside: Path = Path()) -> Path:
    """The pack's file or folder. Any file of a pack in a folder stands for that folder."""
    if name.strip().lower() in BUILT_IN:
        return Path(str(files("event_packs") / name.strip().lower()))
    with suppress(OSError, RuntimeError):  # a name that is too long, or ~ with an unknown user
        path = beside / Path(name).expanduser()
        for candidate in (path, Path(f"{path}.toml")):
            if name and candidate.exists():
                in_a_folder = candidate.stem.lower() in ("pack", *_SECTIONS) and candidate.is_file()
                has_header = (candidate.parent / "pack.toml").is_file()
                return candidate.parent if in_a_folder and has_header else candidate
    raise ArenaError(
        f"There is no pack {name!r}. Use classic, ranked, masters, or the path of a pack of your "
        "own (`arena pack new` starts one)."
    )


def load_pack(name: str) -> Pack:
    return _built_in(name) if name in BUILT_IN else _load(locate(name))


@cache
def _built_in(name: str) -> Pack:
    """Unlike a user's pack, it cannot change while the program runs."""
    return _load(locate(name))


def _load(path: Path) -> Pack:
    draft = _read(path, MAX_DEPTH)
    header = validated(Header, draft.header, str(_header_file(path)))
    present = [name for name in draft.sections if name in EVENTS]
    wanted = [event.lower() for event in header.events] or present
    if missing := [event for event in wanted if event not in present]:
        raise ArenaError(f"{path}, events: there is no section for {missing[0]}. Add or remove it.")
    if not wanted:
        raise ArenaError(f'{path} holds no event. Add a section, or extends = "ranked".')
    sittings = draft.section(SITTINGS, SittingsSection) if SITTINGS in draft.sections else None
    if sittings and (unfit := [event for event in wanted if not EVENTS[event].in_two_sittings]):
        raise ArenaError(
            f"{draft.sources[unfit[0]]}: this pack has two sittings, and {unfit[0]} can only be "
            "played in one. Move it to a pack with one sitting, such as one that extends ranked."
        )
    events = (event_named(name, sittings is not None) for name in EVENTS if name in wanted)
    sections = {event.name: draft.section(event.name, event.section_type) for event in events}
    roll_call = draft.section(ROLL_CALL, RollCallSection)
    return Pack(header, sections, draft.sources, roll_call, sittings)


def _header_file(path: Path) -> Path:
    return path / "pack.toml" if path.is_dir() else path


def _read(path: Path, depth: int) -> _Draft:
    if not depth:
        raise ArenaError(f"{path}, extends: the packs extend each other in a circle. Break it.")
    main = _header_file(path)
    header = _lower_keys(read_toml(main))
    for name, value in header.items():
        if isinstance(value, dict) and name not in _SECTIONS:
            check_usable(name)
            raise ArenaError(f"{main}: {name} is no event. {_CHOICES}")
    typed = {e: (header.pop(e), f"{main}, {e}") for e in _SECTIONS if e in header}
    for file in sorted(path.iterdir()) if path.is_dir() else ():
        event = file.stem.lower()
        if file.suffix.lower() != ".toml" or file == main or event.startswith("."):
            continue
        if event not in _SECTIONS or event in typed:
            check_usable(event)
            raise ArenaError(f"{file}: name each file once after an event. {_CHOICES}")
        typed[event] = read_toml(file), str(file)
    base = header.get("extends")
    draft = _read(locate(str(base), main.parent), depth - 1) if base else _Draft()
    draft.header |= {"name": path.resolve().stem, "description": "", **header}
    for event, (section, source) in typed.items():
        draft.sections[event] = _merged(draft.sections.get(event, {}), section, source)
        draft.sources[event] = source
    return draft


def _merged(base: dict[str, Any], own: object, source: str) -> dict[str, Any]:
    """A pack's own settings replace those of the pack that it extends.

    Lists under `add` are put in front of that pack's lists.
    """
    added = _lower_keys(own).get("add", {}) if isinstance(own, dict) else None
    if not isinstance(own, dict) or not isinstance(added, dict):
        raise ArenaError(f"{source}: an event and its `add` are tables; write them as [name].")
    merged = dict(base)
    for key, value in _lower_keys(own).items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = {**base[key], **value} if both_tables else value
    merged.pop("add", None)
    for key, more in _lower_keys(added).items():
        if not isinstance(more, list) or not isinstance(merged.get(key, []), list):
            raise ArenaError(f"{source}, add, {key}: only lists can be added to. Move it out.")
        # The added items come first, so that an error's item number matches the author's file.
        merged[key] = more + [one for one in merged.get(key, []) if one not in more]
    return merged


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in table.items()}


@dataclass(frozen=True)
class Dealt:
    events: tuple[str, ...]  # in the order of play
    deal: dict[str, JsonValue]
    spent: tuple[str, ...]  # ids of the pack's material that this deal has used
    warnings: tuple[str, ...]


def deal_pack(
    pack: Pack,
    seed: int,
    agents: Sequence[Agent],
    events: Sequence[str],
    used: frozenset[str] = frozenset(),
) -> Dealt:
    if missing := [event for event in events if event not in pack.sections]:
        raise ArenaError(
            f"The pack {pack.header.name} has no event {missing[0]!r}. "
            f"Choose from {', '.join(pack.sections)}."
        )
    dealer_for = partial(
        Dealer, seed, agents=agents, own_questions=pack.header.own_questions, used=used
    )
    order = [event for event in EVENTS if event in events]
    dealer_for("order").random().shuffle(order)
    roll_call = deal_roll_call(pack.roll_call, dealer_for(ROLL_CALL))
    deal: dict[str, JsonValue] = {ROLL_CALL: roll_call.model_dump()}
    if pack.sittings and order:
        deal[SITTINGS] = SittingsDeal(**pack.sittings.model_dump()).model_dump()
    dealers = [dealer_for(event) for event in order]
    for dealer in dealers:
        event = pack.event(dealer.event)
        with faults_of(event):
            try:
                dealt = event.deal(pack.sections[dealer.event], dealer)
            except ValueError as error:
                if advice := _advice_to_author(error):
                    raise ArenaError(f"{pack.sources[dealer.event]}: {advice}") from None
                raise
            deal[dealer.event] = dealt.model_dump(mode="json")
            # A fault in the estimate, or a deal that cannot be read back, shows before play.
            event.length(event.deal_type.model_validate(deal[dealer.event]), Timing())
    return Dealt(
        tuple(order),
        deal,
        spent=tuple(name for dealer in dealers for name in dealer.spent),
        warnings=tuple(warning for dealer in dealers for warning in dealer.warnings),
    )


def _advice_to_author(error: ValueError) -> str:
    """The event's own words, if it has any. Pydantic's would quote the deal, and so its keys."""
    if isinstance(error, ValidationError):
        return str(error.errors()[0].get("ctx", {}).get("error", ""))
    return str(error)


def commitment(pack_digest: str, seed: str, deal: Mapping[str, JsonValue]) -> str:
    """Posted before play. With the seed and the log, anyone can check that nothing was changed."""
    return hashlib.sha256(f"{pack_digest}:{seed}:{digest_of(deal)}".encode()).hexdigest()
