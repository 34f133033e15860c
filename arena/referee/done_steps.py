"""What the log says has been done, so that the referee does nothing twice."""

from collections import defaultdict

from arena.log.entries import (
    Adjourned,
    Began,
    Cue,
    Delivery,
    Ended,
    Entry,
    Mark,
    MarkId,
    Noted,
    Paused,
    Reconvened,
    Resumed,
    RoomMade,
    RoomMoved,
    Step,
    Unscored,
)

Scope = tuple[str, str, str]  # event, room, and the agent of a seat or nothing for the room


class DoneSteps:
    def __init__(self) -> None:
        self.steps: dict[Scope, dict[str, list[Step]]] = defaultdict(dict)
        self.settled: dict[int, Delivery] = {}  # by cue: posted or failed
        self.tags: dict[str, set[str]] = defaultdict(set)  # by room
        self.last_post: dict[str, float] = {}  # by room
        self.marks: dict[MarkId, Mark] = {}
        self.began: dict[str, float] = {}
        self.ended: set[str] = set()
        self.unscored: set[tuple[str, str]] = set()
        self.noted: set[tuple[str, str]] = set()  # topic and agent
        self.paused: set[str] = set()
        self.adjourned: Adjourned | None = None
        self.reconvened = False
        self.fresh_rooms: dict[str, RoomMade] = {}  # by the room that each replaces
        self._moves: dict[str, str] = {}
        self._cue_rooms: dict[int, str] = {}

    def current_id(self, room: str) -> str:
        seen = {room}
        while (moved := self._moves.get(room)) and moved not in seen:
            seen.add(room := moved)
        return room

    def feed(self, entry: Entry) -> None:
        match entry:
            case Step():
                self._note_step(entry)
            case Delivery(outcome="posted" | "failed"):
                self.settled[entry.cue] = entry
                self.last_post[self._cue_rooms[entry.cue]] = entry.t
            case Mark():
                self.marks[entry.id] = entry
            case Unscored():
                self.unscored.add((entry.event, entry.item))
            case Noted():
                self.noted.add((entry.topic, entry.agent))
            case RoomMoved():
                self._moves[entry.room] = entry.to
            case RoomMade():
                self.fresh_rooms[entry.room] = entry
            case _:
                self._follow_course(entry)

    def _follow_course(self, entry: Entry) -> None:
        match entry:
            case Began():
                self.began[entry.event] = entry.t
            case Ended():
                self.ended.add(entry.event)
            case Paused():
                self.paused.add(entry.why)
            case Resumed():
                self.paused.discard(entry.why)
            case Adjourned():
                self.adjourned = entry
            case Reconvened():
                self.reconvened = True

    def _note_step(self, step: Step) -> None:
        self.steps[step.event, step.room, step.scope].setdefault(step.step, []).append(step)
        if isinstance(step, Cue):
            self._cue_rooms[step.n] = step.room
            self.tags[step.room].update(ask.tag for ask in step.asks if ask.tag)
