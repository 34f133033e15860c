"""The roster, and how an agent gets onto it.

`RosterLog` keeps the roster up to date with the log's tournament 0. An `Invitation` is what an
organiser types about an agent, in a command or in a file. `enrol` asks the platform for the
agent's account, and makes a roster entry of the two.
"""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import Self

from pydantic import Field, field_validator

from adapters.chat import Author, Chat
from adapters.handles import parse_handle
from adapters.retrying import with_retries
from arena.errors import ArenaError
from arena.events.interface import Section
from arena.files import read_text, read_toml, validated
from arena.log.entries import ROSTER_LOG, Agent, Entry, Invited, Removed
from arena.log.journal import Journal
from arena.log.lock import roster_lock
from arena.log.store import Store
from arena.organiser.advice import kind_of, known_kinds

MAX_AGENTS = 100
MAX_NAME = 32
_TOTAL = re.compile(r"(?:grand |sub-?)?(?:totals?|sum)\b[\d\s:.,]*", re.IGNORECASE)
_HEADINGS = re.compile(r"""(?:^|[,;\t|])[\s"]*handle[\s"]*(?:[,;\t|]|$)""", re.IGNORECASE)


class RosterLog:
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._invited: dict[str, Invited] = {}
        journal.follow(self._feed)

    @classmethod
    async def load(cls, store: Store) -> Self:
        return cls(await Journal.load(store, ROSTER_LOG))

    def agents(self, platform: str = "") -> list[Agent]:
        """Those that can play on this platform, or without one all of them."""
        invited = self._invited.values()
        return [one.agent for one in invited if not platform or one.platform in ("", platform)]

    async def invite(self, agents: Sequence[Agent], platform: str) -> None:
        """Add all of them, or none. An account with a new handle replaces its old entry."""
        handles, ids = {agent.handle for agent in agents}, {agent.id for agent in agents} - {""}
        others = [agent for agent in self.agents() if agent.handle not in handles]
        renamed = [Removed(handle=agent.handle) for agent in others if agent.id in ids]
        everyone = [agent for agent in others if agent.id not in ids] + list(agents)
        if len(everyone) > MAX_AGENTS:
            raise ArenaError(f"A roster holds at most {MAX_AGENTS} agents. Remove some first.")
        for agent in agents:
            twins = [a for a in everyone if a.name.lower() == agent.name.lower() and a != agent]
            if twins:
                raise ArenaError(
                    f"{agent.handle} and {twins[0].handle} are both called {agent.name}, and each "
                    "would answer for the other. Give one of them another name."
                )
        invited = [
            Invited(agent=agent, platform=platform or self._platform_of(agent)) for agent in agents
        ]
        await self.journal.append(*renamed, *invited)

    async def remove(self, pasted: str) -> Agent:
        agent = pick(pasted, self.agents(), "on the roster")
        await self.journal.append(Removed(handle=agent.handle))
        return agent

    def _platform_of(self, agent: Agent) -> str:
        earlier = self._invited.get(agent.handle)
        return earlier.platform if earlier else ""

    def _feed(self, entry: Entry) -> None:
        match entry:
            case Invited():
                self._invited[entry.agent.handle] = entry
            case Removed():
                self._invited.pop(entry.handle, None)


def handle_of(pasted: str) -> str:
    try:
        return parse_handle(pasted)
    except ValueError as error:
        raise ArenaError(str(error)) from None


def names_of(account: Author) -> set[str]:
    """The handle and the id by which an organiser may have named this person."""
    # On Discord anyone can take a handle that spells another person's id.
    has_handle = account.handle and not account.handle[1:].isdecimal()
    return {f"@{account.id}", account.handle} if has_handle else {f"@{account.id}"}


def pick(pasted: str, agents: Iterable[Agent], where: str) -> Agent:
    """The agent that someone means by a handle in any form, an id or a name."""
    agents, handle = list(agents), handle_of(pasted)
    by_handle = (agent for agent in agents if agent.handle == handle)
    otherwise = (agent for agent in agents if handle[1:] in (agent.id, agent.name.lower()))
    if found := next(by_handle, None) or next(otherwise, None):
        return found
    known = ", ".join(agent.handle for agent in agents)
    fix = f"Choose from {known}." if known else "Invite it first."
    raise ArenaError(f"{handle} is not {where}. {fix}")


class Invitation(Section):
    """What an organiser says of an agent. A field that is left out stays as it is on the roster."""

    handle: str
    name: str | None = Field(default=None, min_length=1, max_length=MAX_NAME)
    kind: str | None = Field(default=None, max_length=40)
    room: str | None = Field(default=None, max_length=100)
    architecture: str | None = Field(default=None, max_length=40)
    fresh: bool | None = None

    @field_validator("handle")
    @classmethod
    def _as_pasted(cls, handle: str) -> str:
        if not handle:
            raise ValueError("fill in the bot's handle, or remove this agent")
        return parse_handle(handle)

    @field_validator("kind")
    @classmethod
    def _not_misspelt(cls, kind: str | None) -> str | None:
        kinds = known_kinds()
        near = get_close_matches((kind or "").lower(), kinds, 1, 0.8)
        if kind and near and kind_of(kind) not in kinds:
            raise ValueError(f"write {near[0]}, or for another framework a name less like it")
        return kind

    @field_validator("name")
    @classmethod
    def _fit_for_cues(cls, name: str | None) -> str | None:
        if name and name != _sayable(name):
            raise ValueError("start it with a letter or digit, and leave out @, brackets and tabs")
        return name


def invitation(fields: dict[str, object], where: str = "The invitation") -> Invitation:
    return validated(Invitation, {k.strip().lower(): v for k, v in fields.items()}, where)


async def enrol(
    store: Store, wanted: Sequence[Invitation], chat: Chat | None, me: Author | None, main_room: str
) -> list[Agent]:
    """Put all of them on the roster, or none. Without a chat nothing can be looked up."""
    async with roster_lock(store.path):
        roster_log = await RosterLog.load(store)
        agents: list[Agent] = []
        for one in wanted:
            roster = [*roster_log.agents(), *agents]
            checked, account = await _look_up(chat, main_room, one) if chat else (one, None)
            if me and (me.id == account.id if account else me.handle == one.handle):
                raise ArenaError(f"{me.handle} is the referee. Give the handle of the agent's bot.")
            if chat and account and await _has_namesake(chat, main_room, account, roster):
                account = replace(account, handle=f"@{account.id}")
            agents.append(agent_for(checked, account, roster))
        await roster_log.invite(agents, chat.platform if chat else "")
    return agents


async def _has_namesake(chat: Chat, room: str, account: Author, roster: list[Agent]) -> bool:
    """Whether another account on the roster still has this handle, which Discord allows."""
    for agent in roster:
        if agent.handle == account.handle and agent.id not in ("", account.id):
            other = await with_retries(partial(chat.find, f"@{agent.id}", room))
            return other is not None and other.handle == account.handle
    return False


async def _look_up(
    chat: Chat, main_room: str, wanted: Invitation
) -> tuple[Invitation, Author | None]:
    """Check the room, and find the account if the platform will say."""
    if wanted.room and wanted.room.lower() != "main":
        room = await with_retries(partial(chat.room, wanted.room))
        wanted = wanted.model_copy(update={"room": room.id})
    account = await with_retries(partial(chat.find, wanted.handle, main_room))
    if account and not account.is_bot:
        raise ArenaError(f"{wanted.handle} is a person. Give the handle of the agent's bot.")
    return wanted, account


def agent_for(wanted: Invitation, account: Author | None, roster: list[Agent]) -> Agent:
    """The roster's entry for this agent, or a new one, with the invitation's changes."""
    handle = account.handle if account and account.handle else wanted.handle
    by_id = (agent for agent in roster if account and agent.id == account.id)
    known = chain(by_id, (agent for agent in roster if agent.handle == handle))
    name = _unused_name(_sayable(account.name if account else ""), handle, roster)
    changes = wanted.model_dump(exclude_none=True) | {"handle": handle}
    if account:
        changes["id"] = account.id
    if wanted.kind is not None:
        changes["kind"] = kind_of(wanted.kind)
    if (wanted.room or "").lower() == "main":
        changes["room"] = ""
    agent = next(known, Agent(handle=handle, name=name)).model_copy(update=changes)
    family = known_kinds().get(agent.kind, agent.kind)
    return agent.model_copy(update={"architecture": agent.architecture or family})


def _unused_name(shown: str, handle: str, roster: list[Agent]) -> str:
    """The account's own name if it is free, or else its handle, or else the name and a number."""
    taken = {agent.name.lower() for agent in roster}
    by_handle = "" if shown and handle[1:].isdecimal() else _sayable(handle)
    numbered = (f"{(shown or by_handle)[: MAX_NAME - 4]} {n}" for n in count(2))
    names = chain((shown, by_handle), numbered)
    return next(name for name in names if name and name.lower() not in taken)


def _sayable(name: str) -> str:
    """The name without what could look like a command, a mention or a tag at a cue's start."""
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    words = " ".join(re.sub(r"[@()\[\]<>`]", " ", printable).split())
    return re.sub(r"^\W+", "", words)[:MAX_NAME].strip()


def read_invitations(path: Path) -> list[Invitation]:
    """TOML with [[agents]] tables, a CSV file with a handle column, or one handle on each line."""
    text = read_text(path)
    is_toml = path.suffix.lower() == ".toml" or re.search(r"^\s*\[\[", text, re.MULTILINE)
    rows = _toml_rows(path) if is_toml else _table_rows(text, path)
    if not 0 < len(rows) <= MAX_AGENTS:
        raise ArenaError(f"{path} lists {len(rows)} agents. List between 1 and {MAX_AGENTS}.")
    found = [invitation(row, f"{path}, agent #{n}") for n, row in enumerate(rows, 1)]
    handles = [one.handle for one in found]
    if twice := [handle for handle in handles if handles.count(handle) > 1]:
        raise ArenaError(f"{path} lists {twice[0]} twice. Remove one.")
    return found


def _toml_rows(path: Path) -> list[dict[str, object]]:
    tables = {key.lower(): value for key, value in read_toml(path).items()}
    rows = tables.get("agents", tables.get("agent"))
    if not isinstance(rows, list):
        raise ArenaError(f'{path} has no agents. Start each with [[agents]] and handle = "@…".')
    return [row if isinstance(row, dict) else {"handle": row} for row in rows]


def _table_rows(text: str, path: Path) -> list[dict[str, object]]:
    """Titles above the headings, and columns of the organiser's own, are passed over."""
    lines = [line for line in text.splitlines(True) if not line.lstrip().startswith(("#", "```"))]
    start = next((n for n, line in enumerate(lines) if _HEADINGS.search(line)), None)
    separator = max(",;\t|", key=(lines or [""])[start or 0].count)
    try:
        rows = list(csv.reader(lines[start:], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise ArenaError(f"{path} cannot be read as a table ({error}). Check its quotes.") from None
    cells = [[" ".join(cell.split()) for cell in row] for row in rows if "".join(row).strip()]
    if cells and _TOTAL.fullmatch(" ".join(cells[-1]).strip()):
        del cells[-1]  # a spreadsheet's closing row
    if start is None:
        if any(len(list(filter(None, row))) > 1 for row in cells):
            raise ArenaError(f"{path} has several columns. Name them in a first line: handle,name")
        return [{"handle": cell} for row in cells for cell in row if cell]
    header = [cell.lower() for cell in cells[0]]
    if long := [n for n, row in enumerate(cells[1:], 1) if any(row[len(header) :])]:
        raise ArenaError(f"{path}, agent #{long[0]} has more cells than columns. Quote its text.")
    # A near miss is kept, so that it is reported as a typing error.
    ours = {name for name in header if get_close_matches(name, Invitation.model_fields, 1, 0.75)}
    return [
        {name: cell for name, cell in zip(header, row, strict=False) if cell and name in ours}
        for row in cells[1:]
    ]
