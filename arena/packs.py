"""Loads, checks, hashes and deals a pack.

A pack is one TOML file, or a folder with pack.toml and a file for each event. It may extend another
pack, whose settings its own replace. Each event validates its own section, and a fault is reported
with its place and its fix. The hash covers what the pack means, not how it was typed.

Dealing turns a pack and a seed into everything that a tournament will ask.
"""

import hashlib
import json
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, Field, JsonValue, ValidationError
from pydantic_core import ErrorDetails

from arena.errors import ArenaError
from arena.events.faults import faults_of
from arena.events.interface import Dealer, Event, Section, Timing
from arena.events.registry import EVENTS, check_usable, event_named
from arena.events.roll_call import ROLL_CALL, RollCallSection, deal_roll_call
from arena.events.sittings import SITTINGS, SittingsDeal, SittingsSection
from arena.files import read_text
from arena.log.entries import Agent

MOST_SHOWN = 8


class PackError(ArenaError):
    pass


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path).replace("\u00a0", " ")  # pasted from a page or a chat
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = (
            'Use straight quotes (") around text.'
            if any(quote in text for quote in "“”")
            else "Check the quotes, commas and brackets there."
        )
        raise PackError(f"{path} is not valid TOML: {error}. {hint}") from None


def explained(error: ValidationError, model: type[BaseModel], where: str) -> PackError:
    details = error.errors()
    # A list is also reported as too short when its items fail.
    causes = [
        one
        for one in details
        if not any(
            other["loc"][: len(one["loc"])] == one["loc"] != other["loc"] for other in details
        )
    ]
    lines = [f"{_place(where, one)}: {_fix(one, model)}." for one in causes[:MOST_SHOWN]]
    if len(causes) > MOST_SHOWN:
        lines.append(f"There are {len(causes) - MOST_SHOWN} more faults.")
    return PackError("\n".join(lines))


def _place(where: str, error: ErrorDetails) -> str:
    """Without a `where`, as above a form, the field's name stands alone."""
    path = "".join(f" #{p + 1}" if isinstance(p, int) else f", {p}" for p in error["loc"])
    return where + path if where else path.removeprefix(", ").capitalize()


def _fix(error: ErrorDetails, model: type[BaseModel]) -> str:
    match error["type"]:
        case "missing":
            return "this is missing; add it"
        case "extra_forbidden":
            near = get_close_matches(str(error["loc"][-1]).lower(), list(_field_names(model)), 1)
            return "there is no such setting; " + (f"write {near[0]}" if near else "remove it")
        case "value_error":
            return error["msg"].removeprefix("Value error, ").rstrip(".")
    wanted = error["msg"].replace("Input should", "it should").replace("Tuple", "the list")
    return f"{wanted.replace('tuple', 'list')}, but it is {str(error['input'])[:60]!r}"


def _field_names(annotation: Any) -> Iterator[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, info in annotation.model_fields.items():
            yield info.alias or name
            yield from _field_names(info.annotation)
    for argument in get_args(annotation):
        yield from _field_names(argument)


BUILT_IN = ("classic", "ranked", "masters")
MAX_DEPTH = 8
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

    @property
    def digest(self) -> str:
        """A hash of what the pack means, so that layout, comments and line ends do not count."""
        sections = {name: one.model_dump(mode="json") for name, one in self.sections.items()}
        sections |= {SITTINGS: self.sittings.model_dump(mode="json")} if self.sittings else {}
        if roll_call := self.roll_call.model_dump(exclude_defaults=True):
            sections[ROLL_CALL] = roll_call
        return digest_of([self.header.own_questions, sections])


@dataclass
class _Draft:
    header: dict[str, Any] = field(default_factory=dict)
    sections: dict[str, dict[str, Any]] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def locate(name: str, beside: Path = Path()) -> Path:
    if name.strip().lower() in BUILT_IN:
        return Path(str(files("event_packs") / name.strip().lower()))
    with suppress(OSError, RuntimeError):  # a name that is too long, or ~ with an unknown user
        path = beside / Path(name).expanduser()
        for candidate in (path, Path(f"{path}.toml")):
            if name and candidate.exists():
                in_a_folder = candidate.stem.lower() in ("pack", *_SECTIONS) and candidate.is_file()
                has_header = (candidate.parent / "pack.toml").is_file()
                return candidate.parent if in_a_folder and has_header else candidate
    raise PackError(
        f"There is no pack {name!r}. Use classic, ranked, masters, or the path of a pack of your "
        "own (`arena pack new` starts one)."
    )


def load_pack(name: str) -> Pack:
    path = locate(name)
    draft = _read(path, MAX_DEPTH)
    try:
        header = Header.model_validate(draft.header)
    except ValidationError as error:
        raise explained(error, Header, str(_header_file(path))) from None
    wanted = [event.lower() for event in header.events] or [
        e for e in draft.sections if e in EVENTS
    ]
    if missing := [event for event in wanted if event not in draft.sections.keys() & EVENTS]:
        raise PackError(f"{path}, events: there is no section for {missing[0]}. Add or remove it.")
    if not wanted:
        raise PackError(f'{path} holds no event. Add a section, or extends = "ranked".')
    sittings = _section(draft, SITTINGS, SittingsSection) if SITTINGS in draft.sections else None
    if sittings and (unfit := [event for event in wanted if not EVENTS[event].in_two_sittings]):
        raise PackError(
            f"{draft.sources[unfit[0]]}: this pack has two sittings, and {unfit[0]} can only be "
            "played in one. Move it to a pack with one sitting, such as one that extends ranked."
        )
    events = (event_named(name, sittings is not None) for name in EVENTS if name in wanted)
    sections = {event.name: _section(draft, event.name, event.section_type) for event in events}
    has_roll_call = ROLL_CALL in draft.sections
    roll_call = _section(draft, ROLL_CALL, RollCallSection) if has_roll_call else RollCallSection()
    return Pack(header, sections, draft.sources, roll_call, sittings)


def _header_file(path: Path) -> Path:
    return path / "pack.toml" if path.is_dir() else path


def _read(path: Path, depth: int) -> _Draft:
    if not depth:
        raise PackError(f"{path}, extends: the packs extend each other in a circle. Break it.")
    main = _header_file(path)
    header = _lower_keys(read_toml(main))
    if unknown := [
        k for k, value in header.items() if isinstance(value, dict) and k not in _SECTIONS
    ]:
        check_usable(unknown[0])
        raise PackError(f"{main}: {unknown[0]} is no event. {_CHOICES}")
    typed = {e: (header.pop(e), f"{main}, {e}") for e in _SECTIONS if e in header}
    for file in sorted(path.iterdir()) if path.is_dir() else ():
        event = file.stem.lower()
        if file.suffix.lower() != ".toml" or file == main or event.startswith("."):
            continue
        if event not in _SECTIONS or event in typed:
            check_usable(event)
            raise PackError(f"{file}: name each file once after an event. {_CHOICES}")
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
        raise PackError(f"{source}: an event and its `add` are tables; write them as [name].")
    merged = dict(base)
    for key, value in _lower_keys(own).items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = {**base[key], **value} if both_tables else value
    merged.pop("add", None)
    for key, more in _lower_keys(added).items():
        if not isinstance(more, list) or not isinstance(merged.get(key, []), list):
            raise PackError(f"{source}, add, {key}: only lists can be added to. Move it out.")
        # The added items come first, so that an error's item number matches the author's file.
        merged[key] = more + [one for one in merged.get(key, []) if one not in more]
    return merged


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in table.items()}


def _section(draft: _Draft, event: str, model: type[S]) -> S:
    try:
        return model.model_validate(draft.sections[event])
    except ValidationError as error:
        raise explained(error, model, draft.sources[event]) from None


@dataclass(frozen=True)
class Dealt:
    events: tuple[str, ...]  # in the order of play
    deal: dict[str, JsonValue]
    spent: tuple[str, ...]
    warnings: tuple[str, ...]


def deal_pack(
    pack: Pack,
    seed: int,
    agents: Sequence[Agent],
    events: Sequence[str],
    used: frozenset[str] = frozenset(),
) -> Dealt:
    if missing := [event for event in events if event not in pack.sections]:
        raise PackError(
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
                raise PackError(f"{pack.sources[dealer.event]}: {error}") from None
            deal[dealer.event] = dealt.model_dump(mode="json")
            # A fault in the estimate, or a deal that cannot be read back, shows before play.
            event.length(event.deal_type.model_validate(deal[dealer.event]), Timing())
    return Dealt(
        tuple(order),
        deal,
        spent=tuple(name for dealer in dealers for name in dealer.spent),
        warnings=tuple(warning for dealer in dealers for warning in dealer.warnings),
    )


def commitment(pack_digest: str, seed: str, deal: Mapping[str, JsonValue]) -> str:
    """Posted before play. With the seed and the log, anyone can check that nothing was changed."""
    return hashlib.sha256(f"{pack_digest}:{seed}:{digest_of(deal)}".encode()).hexdigest()
