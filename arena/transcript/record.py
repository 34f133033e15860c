"""The transcript, which is fed the log one entry at a time and keeps each agent's windows."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from arena.log.entries import (
    Agent,
    Attendance,
    Closed,
    Cue,
    Delivery,
    Entry,
    Message,
    Opened,
    Paused,
    Ran,
    Resumed,
    RoomMade,
    RoomMoved,
    Sender,
)
from arena.reading.acknowledgements import is_acknowledgement
from arena.reading.own_words import Sifted, sieve_for
from arena.reading.words import COMMON_WORDS
from arena.transcript.answer import (
    Answer,
    Interim,
    Said,
    Window,
    cut_length,
    latest,
    without_previews,
)
from arena.transcript.attribution import (
    Remark,
    RoomRecord,
    Share,
    attribute,
    is_prompted,
    message_key,
)

MAX_NAMES = 200  # how many people's names a room remembers, to tell when an agent addresses one


class Transcript:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.agents: dict[str, Agent] = {}
        self.attendance: dict[str, Attendance] = {}
        self.last_active: dict[str, float] = {}  # when an agent last sent or edited anything
        self.touched: list[tuple[str, str]] = []  # events and items during which outsiders wrote
        self.strays: set[str] = set()  # agents that were heard in a room that is not theirs
        self.provider_errors: dict[str, str] = {}  # the last that each agent's gateway posted
        self.sieve = sieve_for()
        self.gaps: list[float] = []  # each time at which the clock stopped or started again
        self._handles: dict[str, str] = {}  # by an agent's id
        self._first_ids: dict[str, str] = {}  # by each later id of a room
        self._parents: dict[str, str] = {}  # by room: the group that holds its fresh room
        self._rooms: dict[str, RoomRecord] = defaultdict(RoomRecord)
        self._cues: dict[int, tuple[Cue, list[Window]]] = {}  # by the cue's number
        # The next two are by event, agent and step.
        self._windows: dict[tuple[str, str], dict[str, Window]] = defaultdict(dict)
        self._runs: dict[tuple[str, str, str], Ran] = {}
        self._placed: dict[str, dict[str, Window]] = defaultdict(dict)  # by agent, then by message
        for entry in entries:
            self.feed(entry)

    def answer(self, event: str, agent: str, step: str) -> Answer | None:
        """The answer to a step, once its window has closed."""
        window = self.window(event, agent, step)
        return window.answer() if window and window.closed else None

    def answers(self, event: str, agent: str) -> list[Answer]:
        """The answers of all the agent's closed windows in an event, in order."""
        return [w.answer() for w in self._windows[event, agent].values() if w.closed]

    def speech(self, event: str, agent: str, until: int | None = None) -> tuple[Said, ...]:
        """All that an agent said in an event, late or not, up to the entry numbered `until`."""
        versions: list[Said] = []
        for window in self._windows[event, agent].values():
            heard = (
                said
                for said in window.versions + window.late
                if said.aim != "rival_question" and (said.text or said.files)
                if until is None or said.n <= until
            )
            versions += without_previews(latest(heard))
        return latest(sorted(versions, key=lambda said: said.n))

    def run(self, event: str, agent: str, step: str) -> Ran | None:
        return self._runs.get((event, agent, step))

    def window(self, event: str, agent: str, step: str) -> Window | None:
        return self._windows[event, agent].get(step)

    def windows(self, agent: str) -> list[Window]:
        """All of an agent's windows, oldest first. Only the last can be open."""
        return self._rooms[self.agents[agent].room].windows.get(agent, [])

    def open_window(self, agent: str) -> Window | None:
        windows = self.windows(agent)
        return windows[-1] if windows and not windows[-1].closed else None

    def open_windows(self) -> list[Window]:
        return [window for agent in self.agents if (window := self.open_window(agent))]

    def agent_of(self, author: Sender) -> str | None:
        """The agent that an author is. The id is tried first, because a handle can change hands."""
        if author.id in self._handles:
            return self._handles[author.id]
        agent = self.agents.get(author.handle)
        return agent.handle if agent and not agent.id else None

    def room_of(self, room: str) -> str:
        """The id with which a room began, before it moved or was replaced by a fresh one."""
        return self._first_ids.get(room, room)

    def feed(self, entry: Entry) -> None:
        match entry:
            case Message():
                self._hear(entry)
            case Cue():
                self._open_windows(entry)
            case Delivery(outcome="posted"):
                self._post(entry)
            case Closed():
                for window in self._cues[entry.cue][1]:
                    if window.ask.agent == entry.agent:
                        window.closed = entry
            case Ran():
                self._runs[entry.event, entry.scope, entry.step] = entry
            case Attendance():
                self.attendance[entry.agent] = entry
            case Paused() | Resumed():
                self._note_gap(entry.t)
            case RoomMoved() | RoomMade():
                self._follow_room(entry)
            case Opened():
                self.sieve = sieve_for(*entry.frameworks.values())
                self._add_agents(entry.agents)

    def _add_agents(self, agents: Iterable[Agent]) -> None:
        for agent in agents:
            self.agents[agent.handle] = agent
            self._rooms[agent.room].names[agent.handle] = _names(agent.handle, agent.name)
            if agent.id:
                self._handles[agent.id] = agent.handle

    def _open_windows(self, cue: Cue) -> None:
        """A window takes messages from here on, since a reply can arrive before a send returns."""
        room = self._rooms[cue.room]
        room.referee_words.update(re.findall(r"\w+", cue.text))
        windows = [Window(cue, ask) for ask in cue.asks]
        self._cues[cue.n] = cue, windows
        for window in windows:
            self._windows[cue.event, window.ask.agent][cue.step] = window
            room.windows.setdefault(window.ask.agent, []).append(window)
            if window.ask.tag:
                room.tagged.setdefault(window.ask.tag, []).append(window)

    def _post(self, delivery: Delivery) -> None:
        cue, windows = self._cues[delivery.cue]
        self._rooms[cue.room].cues[message_key(delivery.room, delivery.message)] = windows
        for window in windows:
            window.posted = delivery.t

    def _follow_room(self, change: RoomMoved | RoomMade) -> None:
        self._first_ids[change.to] = self.room_of(change.room)
        if isinstance(change, RoomMade):
            self._parents[change.room] = change.parent

    def _note_gap(self, t: float) -> None:
        self.gaps.append(t)
        for window in self.open_windows():
            window.across_gap = True

    def _hear(self, message: Message) -> None:
        room_id, agent = self.room_of(message.room), self.agent_of(message.author)
        if agent and self._parents.get(self.agents[agent].room) == message.room:
            room_id = self.agents[agent].room  # some agents cannot post in a topic
        room, key = self._rooms[room_id], message_key(message.room, message.id)
        room.authors[key] = agent or message.author.id
        if agent is None:
            room.remarks.append(Remark(message.n, key, message.author.id, message.text, True))
            self._hear_outsider(room, message)
            return
        if not self.agents[agent].id:
            self._add_agents([self.agents[agent].model_copy(update={"id": message.author.id})])
        if self.agents[agent].room != room_id:
            self.strays.add(agent)
            return
        self.last_active[agent] = message.t
        sifted = self.sieve.sift(message.text)
        if sifted.provider_error:
            self.provider_errors[agent] = sifted.provider_error
        if sifted.words or message.attachments:
            for share in attribute(room, agent, message, sifted.words, self._placed[agent]):
                prompted = is_prompted(room, agent, message, share)
                self._place(agent, message, share, _said(message, sifted, share, prompted))
        elif (window := self._placed[agent].get(key)) and not window.closed:
            begun = [said.text for said in window.versions if said.message == key]
            if begun and message.text.startswith(begun[-1]):
                # A stream that began with "NO" has turned out to be NO_REPLY.
                window.versions.append(Said(message.n, message.t, key, ""))
        room.remarks.append(Remark(message.n, key, agent, message.text, bool(sifted.words)))

    def _hear_outsider(self, room: RoomRecord, message: Message) -> None:
        if len(room.people) < MAX_NAMES:
            room.people[message.author.id] = _names(message.author.handle, message.author.name)
        cues = [windows[-1].cue for windows in room.windows.values() if not windows[-1].closed]
        for cue in cues:
            if cue.item and (cue.event, cue.item) not in self.touched:
                self.touched.append((cue.event, cue.item))

    def _place(self, agent: str, message: Message, share: Share, said: Said) -> None:
        """Add a message to its window. An edit moves it only if it surely belongs to another."""
        key = said.message
        window, earlier = share.window, self._placed[agent].get(key)
        if earlier and message.edit and not share.certain:
            window = earlier
        if earlier and earlier is not window and not earlier.closed and message.edit:
            # The edit shows that the message belongs to another window, so it is taken back here.
            earlier.versions.append(replace(said, text="", files=()))
        if window.closed and any(version.message == key for version in window.versions):
            return
        (window.late if window.closed else window.versions).append(said)
        self._placed[agent][key] = window


def _said(message: Message, sifted: Sifted, share: Share, prompted: bool) -> Said:
    interim: Interim = ""
    if sifted.may_be_status and not message.attachments:
        interim = "status"
    elif is_acknowledgement(share.text) and not message.attachments:
        interim = "acknowledgement"
    return Said(
        message.n,
        message.t,
        message_key(message.room, message.id),
        share.text,
        message.attachments,
        share.aim,
        prompted,
        interim,
        sifted.ends_reasoning,
        cut_length(message.text, share.text),
    )


def _names(handle: str, name: str) -> tuple[str, ...]:
    """A person's names, without short or common words.

    Someone called "The" would otherwise seem to be addressed in every sentence.
    """
    return tuple(w for w in (handle, name) if len(w) >= 3 and w.lower() not in COMMON_WORDS)
