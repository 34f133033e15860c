"""The course of play and the conversation as rows. Agents and rooms are known by their place."""

from collections import defaultdict
from collections.abc import Callable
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
        self.seats = {agent.handle: seat for seat, agent in enumerate(opened.agents)}
        rooms = dict.fromkeys((opened.room, *(agent.room for agent in opened.agents)))
        self.rooms = {room: place for place, room in enumerate(rooms)}
        self._number = number
        self._events = opened.events
        self._who = Transcript([opened])  # only to tell authors and rooms; it is fed no message
        self._unposted: dict[int, Cue] = {}
        self._first_versions: dict[str, dict[str, int]] = defaultdict(dict)  # by room and id
        self._pauses: set[str] = set()
        self._row_makers: dict[type, Callable[[Any], list[Row]]] = {
            Opened: self._opened, Attendance: self._attendance, Began: self._began,
            Ended: self._ended, Paused: self._paused, Resumed: self._paused, Noted: self._noted,
            Finished: self._over, Aborted: self._over, Cue: self._cue, Delivery: self._delivery,
            Closed: self._closed, Ran: self._ran, Message: self._message,
            Deletion: self._deletion, Reaction: self._reaction, RoomMoved: self._moved,
            Adjourned: self._adjourned, RoomMade: self._moved, Reconvened: self._reconvened,
        }  # fmt: skip

    def rows(self, entry: Entry) -> list[Row]:
        make_rows = self._row_makers.get(type(entry))
        return make_rows(entry) if make_rows else []

    def _opened(self, opened: Opened) -> list[Row]:
        agents = [
            {"handle": a.handle, "name": a.name, "room": self.rooms[a.room]} for a in opened.agents
        ]
        fields = {"pack", "purpose", "exhibition", "speed", "hold_files"}
        about = opened.model_dump(mode="json", include=fields)
        return _row(
            "opened", opened, tournament=self._number, agents=agents, events=len(opened.events),
            tiebreaks=TIEBREAKS, sittings=SITTINGS in opened.deal, **about,
        )  # fmt: skip

    def _attendance(self, one: Attendance) -> list[Row]:
        return _row("attendance", one, agent=self.seats[one.agent], present=one.present)

    def _began(self, began: Began) -> list[Row]:
        name = began.event
        if name == SITTINGS:
            return _row("phase", began, title="First sitting")
        title = EVENTS[name].title if name in EVENTS else "Roll call" if name == ROLL_CALL else name
        return _row("began", began, place=self._place(name), event=name, title=title)

    def _ended(self, ended: Ended) -> list[Row]:
        return (
            [] if ended.event == SITTINGS else _row("ended", ended, place=self._place(ended.event))
        )

    def _place(self, event: str) -> int:
        return self._events.index(event) + 1 if event in self._events else 0

    def _adjourned(self, adjourned: Adjourned) -> list[Row]:
        return _row("phase", adjourned, title="Break", seconds=adjourned.seconds)

    def _reconvened(self, reconvened: Reconvened) -> list[Row]:
        return _row("phase", reconvened, title="Second sitting")

    def _paused(self, entry: Paused | Resumed) -> list[Row]:
        (self._pauses.add if isinstance(entry, Paused) else self._pauses.discard)(entry.why)
        return _row("paused", entry, paused=bool(self._pauses))

    def _noted(self, note: Noted) -> list[Row]:
        return _row("note", note, n=note.n, text=note.text) if note.text else []

    def _over(self, end: Finished | Aborted) -> list[Row]:
        return _row("over", end, status=end.kind)

    def _cue(self, cue: Cue) -> list[Row]:
        """A cue is logged before it is sent, and must not be shown until it has been posted."""
        self._unposted[cue.n] = cue
        return []

    def _delivery(self, delivery: Delivery) -> list[Row]:
        cue = self._unposted.pop(delivery.cue, None) if delivery.outcome == "posted" else None
        if cue is None:
            return []
        self._first_versions[delivery.room][delivery.message] = cue.n
        room = self._room(cue.room)
        rows = _row("cue", delivery, n=cue.n, room=room, text=cue.text, label=cue.label)
        if cue.event and not (cue.asks or cue.scope):
            rows[0]["background"] = True
        if cue.asks:
            windows = [(self.seats[ask.agent], ask.window, ask.due) for ask in cue.asks]
            rows += _row("windows", delivery, cue=cue.n, windows=windows, label=cue.label)
        return rows

    def _closed(self, closed: Closed) -> list[Row]:
        seat = self.seats[closed.agent]
        room = self._room(self._who.agents[closed.agent].room)
        return _row("closed", closed, cue=closed.cue, agent=seat, room=room)

    def _ran(self, ran: Ran) -> list[Row]:
        return _row("ran", ran, n=ran.n, agent=self.seats.get(ran.scope), text=ran.code)

    def _message(self, message: Message) -> list[Row]:
        n, text = message.n, message.text
        (row,) = _row("message", message, n=n, room=self._room(message.room), text=text)
        if (first := self._first_versions[message.room].setdefault(message.id, n)) != n:
            row["of"] = first
        agent = self._who.agent_of(message.author)
        row |= {"agent": self.seats[agent]} if agent else {"name": message.author.name}
        if message.attachments:
            row["files"] = [{"name": file.name, "text": file.text} for file in message.attachments]
        elif agent and not self._who.sieve.words(text):
            row["notice"] = True
        return [row]

    def _deletion(self, deletion: Deletion) -> list[Row]:
        return self._about_message("deletion", deletion)

    def _reaction(self, reaction: Reaction) -> list[Row]:
        return self._about_message("reaction", reaction, emoji=reaction.emoji)

    def _about_message(self, kind: str, entry: Deletion | Reaction, **fields: Any) -> list[Row]:
        first = self._first_versions[entry.room].get(entry.id)
        return _row(kind, entry, of=first, room=self._room(entry.room), **fields) if first else []

    def _moved(self, moved: RoomMoved | RoomMade) -> list[Row]:
        self._who.feed(moved)
        return []

    def _room(self, room: str) -> int:
        return self.rooms.setdefault(self._who.room_of(room), len(self.rooms))


def _row(kind: str, entry: Entry, /, **fields: Any) -> list[Row]:
    return [{"kind": kind, "t": entry.t, **fields}]
