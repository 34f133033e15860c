"""The course of play and the conversation as rows. Agents and rooms are known by their place."""

from collections import defaultdict
from typing import Any

from arena.events.registry import EVENTS
from arena.events.roll_call import ROLL_CALL
from arena.events.sittings import SITTINGS
from arena.log.entries import (
    Aborted,
    Adjourned,
    Attendance,
    Began,
    Closed,
    Cue,
    Deletion,
    Delivery,
    Ended,
    Entry,
    Finished,
    Message,
    Noted,
    Opened,
    Paused,
    Ran,
    Reaction,
    Reconvened,
    Resumed,
    RoomMade,
    RoomMoved,
)
from arena.scoring.results import TIEBREAKS
from arena.transcript import Transcript

Row = dict[str, Any]


class Play:
    def __init__(self, number: int, opened: Opened) -> None:
        self._seats = {agent.handle: seat for seat, agent in enumerate(opened.agents)}
        rooms = dict.fromkeys((opened.room, *(agent.room for agent in opened.agents)))
        self.rooms = {room: place for place, room in enumerate(rooms)}
        self._number = number
        self._events = opened.events
        self._who = Transcript([opened])  # only to tell authors and rooms; it is fed no message
        self._unposted: dict[int, Cue] = {}
        self._first_versions: dict[str, dict[str, int]] = defaultdict(dict)  # by room and id
        self._pauses: set[str] = set()

    def rows(self, entry: Entry) -> list[Row]:
        match entry:
            case Message():
                return [self._message(entry)]
            case Cue():
                # A cue is logged before it is sent, and is not shown until it has been posted.
                self._unposted[entry.n] = entry
            case Delivery(outcome="posted") if entry.cue in self._unposted:
                return self._posted(self._unposted.pop(entry.cue), entry)
            case Closed():
                seat, room = self._seats[entry.agent], self._who.agents[entry.agent].room
                return [_row("closed", entry, cue=entry.cue, agent=seat, room=self._room(room))]
            case Ran():
                agent = self._seats.get(entry.scope)
                return [_row("ran", entry, n=entry.n, agent=agent, text=entry.code)]
            case Deletion() | Reaction() if first := self._first_versions[entry.room].get(entry.id):
                emoji = entry.model_dump(include={"emoji"})  # a deletion has none
                return [_row(entry.kind, entry, of=first, room=self._room(entry.room), **emoji)]
            case RoomMoved() | RoomMade():
                self._who.feed(entry)
            case _ if row := self._progress(entry):
                return [row]
        return []

    def _progress(self, entry: Entry) -> Row | None:
        """The row of an entry that moves play on, rather than the conversation."""
        match entry:
            case Opened():
                return self._opened(entry)
            case Attendance():
                seat = self._seats[entry.agent]
                return _row("attendance", entry, agent=seat, present=entry.present)
            case Began() if entry.event == SITTINGS:
                return _row("phase", entry, title="First sitting")
            case Adjourned():
                return _row("phase", entry, title="Break", seconds=entry.seconds)
            case Reconvened():
                return _row("phase", entry, title="Second sitting")
            case Began(event=name):
                return _row("began", entry, place=self._place(name), event=name, title=_title(name))
            case Ended() if entry.event != SITTINGS:
                return _row("ended", entry, place=self._place(entry.event))
            case Paused() | Resumed():
                (self._pauses.add if isinstance(entry, Paused) else self._pauses.discard)(entry.why)
                return _row("paused", entry, paused=bool(self._pauses))
            case Noted() if entry.text:
                return _row("note", entry, n=entry.n, text=entry.text)
            case Finished() | Aborted():
                return _row("over", entry, status=entry.kind)
        return None

    def _opened(self, opened: Opened) -> Row:
        agents = [
            {"handle": a.handle, "name": a.name, "room": self.rooms[a.room]} for a in opened.agents
        ]
        fields = {"pack", "purpose", "exhibition", "speed", "hold_files"}
        about = opened.model_dump(mode="json", include=fields)
        return _row(
            "opened", opened, tournament=self._number, agents=agents, events=len(opened.events),
            tiebreaks=TIEBREAKS, sittings=SITTINGS in opened.deal, **about,
        )  # fmt: skip

    def _posted(self, cue: Cue, delivery: Delivery) -> list[Row]:
        self._first_versions[delivery.room][delivery.message] = cue.n
        room = self._room(cue.room)
        row = _row("cue", delivery, n=cue.n, room=room, text=cue.text, label=cue.label)
        if cue.asks:
            windows = [(self._seats[ask.agent], ask.window, ask.due) for ask in cue.asks]
            return [row, _row("windows", delivery, cue=cue.n, windows=windows, label=cue.label)]
        if cue.event and not cue.scope:
            row["background"] = True
        return [row]

    def _message(self, message: Message) -> Row:
        n, text = message.n, message.text
        row = _row("message", message, n=n, room=self._room(message.room), text=text)
        if (first := self._first_versions[message.room].setdefault(message.id, n)) != n:
            row["of"] = first
        agent = self._who.agent_of(message.author)
        row |= {"agent": self._seats[agent]} if agent else {"name": message.author.name}
        if message.attachments:
            row["files"] = [{"name": file.name, "text": file.text} for file in message.attachments]
        elif agent and not self._who.sieve.words(text):
            row["notice"] = True
        return row

    def _place(self, event: str) -> int:
        return self._events.index(event) + 1 if event in self._events else 0

    def _room(self, room: str) -> int:
        return self.rooms.setdefault(self._who.room_of(room), len(self.rooms))


def _title(name: str) -> str:
    return EVENTS[name].title if name in EVENTS else "Roll call" if name == ROLL_CALL else name


def _row(kind: str, entry: Entry, /, **fields: Any) -> Row:
    return {"kind": kind, "t": entry.t, **fields}
