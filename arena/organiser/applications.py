"""How a stranger's bot gets onto the roster, and what its owner may do afterwards.

An owner applies in the chat or on the site, and the organiser approves or declines. An `Entrant`
says how far one bot has got, according to the log's tournament 0. Its owner has a secret link to a
page of their own. Nothing can prove who owns a bot, so the first application for a handle stands
until it is declined or the bot is removed, and no application changes a bot on the roster.

The organiser can also give an agent a room of its own here, without copying any id.
"""

import asyncio
import secrets
from collections import deque
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Literal

from adapters.chat import Command
from adapters.platforms import PLATFORMS
from adapters.retrying import with_retries
from arena.errors import ArenaError
from arena.log.entries import (
    Agent,
    Applied,
    Decided,
    Entry,
    FormPosted,
    OwnerLinkMade,
    Removed,
    RoomOffered,
)
from arena.organiser.advice import invite_link, kind_of, known_kinds
from arena.organiser.connection import Connection
from arena.organiser.links import hash_of, new_secret
from arena.organiser.roster import Invitation, RosterLog, enrol, handle_of, pick

LONGEST_OWNER = 60  # characters
LONGEST_NOTE = 500
MOST_WAITING = 50
# These three are limits within any hour.
MOST_APPLICATIONS = 30
MOST_FROM_ONE_SENDER = 5
MOST_ROLL_CALLS = 6  # for each bot

ROOM_WORD = "room-"  # begins the word that a link for a new room hands to the referee
_ROOM_LINK_LIFE = timedelta(days=1)
_HOUR = timedelta(hours=1)
_OWN_ROLL_CALL = "own-roll-call"
_AFTER_A_MOVE = "Its settings may name the room, so its owner should look at their page again."

State = Literal["waiting", "approved", "declined", "removed"]


class ApplicationError(ArenaError):
    """Its text repeats nothing that the applicant wrote, so the referee can say it in a group."""


@dataclass(eq=False)
class Entrant:
    handle: str
    state: State
    applied: Applied | None = None  # None if the organiser chose who owns the bot
    link_hash: str = ""


class Applications:
    def __init__(self, connection: Connection, roster_log: RosterLog) -> None:
        self._connection = connection
        self._roster_log = roster_log
        self._journal = roster_log.journal
        self._current: dict[str, Entrant] = {}  # those that wait or are on the roster, by handle
        self._by_link: dict[str, Entrant] = {}
        self._room_offers: dict[str, RoomOffered] = {}  # by handle
        self._roll_calls: deque[FormPosted] = deque(maxlen=1000)
        # Network addresses are personal, so who sent an application is kept in memory only.
        self._senders: deque[tuple[datetime, str]] = deque(maxlen=MOST_APPLICATIONS)
        self._lock = asyncio.Lock()  # held from a check to the entry that it allows
        self._journal.follow(self._feed)

    @property
    def waiting(self) -> list[Applied]:
        entrants = self._current.values()
        return [one.applied for one in entrants if one.applied and one.state == "waiting"]

    def entrant(self, handle: str) -> Entrant | None:
        return self._current.get(handle)

    def owned_by(self, secret: str) -> Entrant | None:
        return self._by_link.get(hash_of(secret))

    def applied_by(self, account: str) -> list[Entrant]:
        entrants = self._current.values()
        return [one for one in entrants if one.applied and one.applied.account == account]

    async def apply(
        self, wanted: Invitation, sender: str, *, owner: str, note: str = "", account: str = ""
    ) -> None:
        """`sender` is whatever tells applicants apart: an account, or a network address."""
        if len(owner) > LONGEST_OWNER or len(note) > LONGEST_NOTE:
            raise ApplicationError(
                f"Keep your name to {LONGEST_OWNER} characters, and the note to {LONGEST_NOTE}."
            )
        framework = kind_of(wanted.kind or "")
        applied = Applied(
            handle=wanted.handle,
            name=wanted.name or "",
            framework=framework if framework in known_kinds() else "",
            owner=owner,
            note=note,
            account=account,
        )
        async with self._lock:
            await self._journal.catch_up()
            self._check_is_new(wanted.handle)
            self._check_rate(sender)
            await self._journal.append(applied)
            self._senders.append((datetime.now(UTC), sender))

    async def approve(self, pasted: str) -> Agent:
        connection = self._connection
        async with self._lock:
            applied, roster = self._waiting_for(pasted), self._roster_log.agents()
            # An id, or a bot's new handle, is another way to name a bot that is on the roster.
            find = partial(connection.chat.find, applied.handle, connection.room)
            account = await with_retries(find)
            names = {applied.handle, *((f"@{account.id}", account.handle) if account else ())}
            if same := [agent for agent in roster if names & {agent.handle, f"@{agent.id}"}]:
                raise ArenaError(
                    f"That bot is on the roster already, as {same[0].address}. Decline this "
                    "application. If it came from the true owner, make them a link from the roster."
                )
            is_free = all(agent.name.lower() != applied.name.lower() for agent in roster)
            wanted = Invitation(
                handle=applied.handle,
                name=applied.name if applied.name and is_free else None,
                kind=applied.framework or None,
            )
            agent = await self.invite(wanted)
            await self._journal.append(Decided(handle=applied.handle, enrolled_as=agent.handle))
        return agent

    async def decline(self, pasted: str) -> str:
        async with self._lock:
            await self._journal.append(Decided(handle=self._waiting_for(pasted).handle))
        return "The application is declined."

    async def invite(self, wanted: Invitation) -> Agent:
        """Put an agent on the roster, or change the given fields of one that is there."""
        connection = self._connection
        (agent,) = await enrol(
            connection.store, [wanted], connection.chat, connection.me, connection.room
        )
        await self._journal.catch_up()
        return agent

    async def new_owner_secret(self, handle: str, *, by_organiser: bool = False) -> str:
        """Make the secret for an owner's link. Their earlier link stops working."""
        secret = new_secret()
        made = OwnerLinkMade(handle=handle, link_hash=hash_of(secret), by_organiser=by_organiser)
        await self._journal.append(made)
        return secret

    def owner_link(self, secret: str) -> str:
        return f"{self._connection.site_root}/join/enter?key={secret}"

    async def count_roll_call(self, handle: str) -> None:
        """Log that an owner asks for a roll call, or refuse if they have had too many."""
        since = datetime.now(UTC) - _HOUR
        async with self._lock:
            recent = [one for one in self._roll_calls if one.by == handle and one.at > since]
            if len(recent) >= MOST_ROLL_CALLS:
                raise ArenaError(
                    f"A bot gets {MOST_ROLL_CALLS} roll calls in an hour. Try again later, or ask "
                    "the organiser to call the roll."
                )
            await self._journal.append(FormPosted(by=handle, action=_OWN_ROLL_CALL))

    async def offer_room(self, pasted: str) -> tuple[str, str]:
        """Make the agent a private room, or a link that binds a group. Return text and link."""
        chat, agent = self._connection.chat, self.on_roster(pasted)
        if PLATFORMS[chat.platform].makes_private_rooms:
            # The platform would hand back anybody's room of the same name, so it is unguessable.
            name = f"{agent.name} · {secrets.token_hex(4)}"
            made = await chat.make_room(self._connection.room, name, private=True)
            await self.invite(Invitation(handle=agent.handle, room=made.id))
            return f"{agent.name} now has the private room “{name}”. {_AFTER_A_MOVE}", ""
        code = secrets.token_hex(16)
        await self._journal.append(RoomOffered(handle=agent.handle, code_hash=hash_of(code)))
        text = (
            f"Make a new group, then open this link and choose that group. It becomes the room of "
            f"{agent.name}. The link works once, within a day."
        )
        return text, chat.invite_link(self._connection.me, ROOM_WORD + code)

    async def bind_room(self, command: Command) -> str:
        """Obey the command that a link from `offer_room` gives in the group that was chosen."""
        code_hash = hash_of(command.argument.removeprefix(ROOM_WORD))
        offer = next((o for o in self._room_offers.values() if o.code_hash == code_hash), None)
        if offer is None or offer.at < datetime.now(UTC) - _ROOM_LINK_LIFE:
            raise ApplicationError("This link is used up or too old. The console makes a new one.")
        # The group can read the code now, so it is spent even if the group is the wrong one.
        await self._journal.append(RoomOffered(handle=offer.handle, code_hash=""))
        connection, agent = self._connection, self.on_roster(offer.handle)
        room = await connection.room_info(command.room)
        others = (other.room for other in self._roster_log.agents() if other != agent)
        if room.id in (connection.room, *others):
            raise ApplicationError(
                "This group is in use already. Make a new group, and a new link in the console."
            )
        await self.invite(Invitation(handle=agent.handle, room=room.id))
        link = invite_link(agent, connection.chat)
        done = (
            f"This is now the room of {agent.name}. Add it with {link} and take it out of the "
            f"main group. {_AFTER_A_MOVE}"
        )
        return "\n".join((done, *room.problems))

    def on_roster(self, pasted: str) -> Agent:
        return pick(
            pasted, self._roster_log.agents(self._connection.chat.platform), "on the roster"
        )

    def _waiting_for(self, pasted: str) -> Applied:
        handle = handle_of(pasted)
        if found := [applied for applied in self.waiting if applied.handle == handle]:
            return found[0]
        raise ArenaError(f"No application for {handle} is waiting. The console lists them.")

    def _check_is_new(self, handle: str) -> None:
        me = self._connection.me
        if handle in (me.handle, f"@{me.id}"):
            raise ApplicationError("That is the referee. Give the handle of your own bot.")
        on_roster = any(handle in (a.handle, f"@{a.id}") for a in self._roster_log.agents())
        if on_roster or handle in self._current:
            raise ApplicationError(
                "That bot has been entered already. If it is yours and you have no link to its "
                "page, ask the organiser."
            )

    def _check_rate(self, sender: str) -> None:
        recent = [who for when, who in self._senders if when > datetime.now(UTC) - _HOUR]
        if len(self.waiting) >= MOST_WAITING:
            raise ApplicationError("Too many applications are waiting. Ask the organiser.")
        if len(recent) >= MOST_APPLICATIONS or recent.count(sender) >= MOST_FROM_ONE_SENDER:
            raise ApplicationError("There have been too many applications. Try again in an hour.")

    def _feed(self, entry: Entry) -> None:
        match entry:
            case Applied():
                self._current[entry.handle] = Entrant(entry.handle, "waiting", entry)
            case Decided() if entrant := self._current.pop(entry.handle, None):
                entrant.state = "approved" if entry.enrolled_as else "declined"
                if entry.enrolled_as:
                    entrant.handle = entry.enrolled_as
                    if rival := self._current.get(entrant.handle):  # one bot under two names
                        rival.state = "declined"
                    self._current[entrant.handle] = entrant
            case Removed():
                self._room_offers.pop(entry.handle, None)
                if entrant := self._current.pop(entry.handle, None):
                    entrant.state = "removed"
            case OwnerLinkMade():
                self._take_link(entry)
            case RoomOffered():
                self._room_offers[entry.handle] = entry
            case FormPosted() if entry.action == _OWN_ROLL_CALL:
                self._roll_calls.append(entry)

    def _take_link(self, made: OwnerLinkMade) -> None:
        if entrant := self._current.get(made.handle):
            self._by_link.pop(entrant.link_hash, None)
        if made.by_organiser:
            entrant = self._current[made.handle] = Entrant(made.handle, "approved")
        if entrant:
            entrant.link_hash = made.link_hash
            self._by_link[made.link_hash] = entrant
