"""The room and the seats that a script is handed, and how their steps are taken.

A step is a message, a question or a run of code, and has a name. It is either taken for the first
time or, after a restart, its outcome is returned from the log. A `LiveRoom` takes steps for all its
agents together and a `LiveSeat` for one of them. `_Steps` is what the two have in common.

A question opens a window for each agent. The window closes at its deadline, or once an answer is
read for sure and the agent has been still for a while. An acknowledgement such as "On it" keeps it
open.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from pydantic import JsonValue

from arena.events.interface import (
    MIN_GAP,
    PROBE,
    PROBE_WINDOW,
    MisuseError,
    Phase,
    Prompt,
    Seat,
    any_reply,
)
from arena.log.entries import Agent, Attendance, Closed, Cue, Entry, Ran, Step
from arena.referee.inbox import Inbox
from arena.referee.outbox import Outbox
from arena.referee.play_state import Awaited, PlayState, RunnerError
from arena.referee.running_order import Turns
from arena.referee.together import together
from arena.referee.wording import Piece, pieces_of, split, tags_for, tags_needed, untagged_heading
from arena.transcript import Answer, Said, Window

MIN_REAL_QUIET = 0.3  # real seconds for which an agent must be still, however high the speed
# The connection is checked this many seconds before a deadline, so that the check does not delay
# the next cue.
LAST_CALL = 0.5
MISSES_BEFORE_PROBE = 2
_PROBE = Prompt("Are you still with us? Any reply will do.", PROBE_WINDOW, any_reply, label=PROBE)


class MismatchError(Exception):
    """The script no longer takes the steps that the log holds."""


async def _do_nothing(*_: str) -> None:
    pass


@dataclass(frozen=True)
class EventInPlay:
    """What the steps of one event need from the referee, in any room."""

    name: str
    state: PlayState
    inbox: Inbox
    outbox: Callable[[str], Outbox]  # by room
    # This is called with an agent's handle whenever one of its steps has ended.
    mark: Callable[[str], Awaitable[None]] = _do_nothing
    # This is called with an item whose cue has failed, and the reason.
    lose: Callable[[str, str], Awaitable[None]] = _do_nothing


class _Steps:
    def __init__(self, event: EventInPlay, room: str, agent: Agent | None = None) -> None:
        self.ended_t = event.state.done.began[event.name]  # when the last step ended
        self.ended_n = 0  # the number of the entry with which it ended
        self.unread = 0  # how many messages of background were posted since the last question
        self._event = event
        self._state = event.state
        self._room = room
        self._scope = agent.handle if agent else ""
        self._heading = untagged_heading([agent]) if agent else ""
        self._logged = event.state.done.steps[event.name, room, self._scope]
        self._taken: set[str] = set()

    def untaken(self) -> set[str]:
        """The steps that the log holds, and that the script has not taken since it started."""
        return self._logged.keys() - self._taken

    async def say(self, step: str, text: str, *, item: str = "", label: str = "") -> None:
        logged = self._begin(step)
        parts = split(text, self._state.chat.limits.max_chars, self._heading)
        for number, part in enumerate(parts):
            await self._post(logged, step, number, Piece(part), item, label)
            self.unread += 1

    async def _ask(
        self, step: str, prompts: Mapping[Agent, Prompt], item: str, lead: str = ""
    ) -> dict[str, Answer]:
        logged = self._begin(step)
        self.unread = 0
        prompts = {agent: self._stretched(prompt) for agent, prompt in prompts.items()}
        tags = self._tags(logged, tags_needed(list(prompts.values())))
        pieces = pieces_of(prompts, tags, lead, self._state.chat.limits.max_chars)
        by_handle = {agent.handle: prompt for agent, prompt in prompts.items()}
        label = next(iter(prompts.values())).label
        posted = [asyncio.Event() for _ in pieces]

        async def post_in_turn(number: int, piece: Piece) -> list[Answer]:
            if number:
                await posted[number - 1].wait()
            await self._post(logged, step, number, piece, item, label)
            posted[number].set()
            return await together(
                self._answer(step, ask.agent, by_handle[ask.agent]) for ask in piece.asks
            )

        groups = await together(post_in_turn(*numbered) for numbered in enumerate(pieces))
        return {answer.ask.agent: answer for group in groups for answer in group}

    def _stretched(self, prompt: Prompt) -> Prompt:
        """Lengthen a window to the time that the slowest agent needed in the roll call.

        A window that cannot close early is left alone, because it sets the pace of its event.
        """
        needed = max((one.window for one in self._state.transcript.attendance.values()), default=0)
        return replace(prompt, window=max(prompt.window, needed)) if prompt.ready else prompt

    def _begin(self, step: str) -> list[Step]:
        """Return the entries that the step logged before a restart."""
        if step in self._taken:
            raise MisuseError(f"The step {step!r} is taken twice. Give each a name of its own.")
        if step not in self._logged and self.untaken():
            raise MismatchError(step)
        self._taken.add(step)
        return list(self._logged.get(step, ()))

    def _end_with(self, entry: Entry) -> None:
        self.ended_t, self.ended_n = max(self.ended_t, entry.t), max(self.ended_n, entry.n)

    def _tags(self, logged: list[Step], needed: int) -> list[str]:
        """The tags that the step had before a restart, and then unused ones."""
        asks = [ask for cue in logged if isinstance(cue, Cue) for ask in cue.asks]
        tags = list(dict.fromkeys(ask.tag for ask in asks if ask.tag))[:needed]
        if len(tags) < needed:
            used = self._state.done.tags[self._room]
            order = tags_for(self._state.journal.opened.uuid, self._room)
            if len(used) + needed > len(order):
                # Reusing tags is safe, because a tag means its latest window.
                used.clear()
            tags += islice((tag for tag in order if tag not in used), needed - len(tags))
            used.update(tags)
        return tags

    async def _post(
        self, logged: list[Step], step: str, number: int, piece: Piece, item: str, label: str
    ) -> None:
        cue: Step = Cue(
            event=self._event.name, room=self._room, scope=self._scope, step=step, item=item,
            piece=number, text=piece.text, label=label, asks=piece.asks,
        )  # fmt: skip
        if number < len(logged):
            cue = logged[number]
        if not isinstance(cue, Cue) or cue.text != piece.text:
            raise MismatchError(step)
        delivery = await self._event.outbox(self._room).post(cue)
        self._end_with(delivery)
        if delivery.outcome == "failed":
            await self._event.lose(item, f"A cue did not reach its room. {delivery.reason}")

    async def _answer(self, step: str, agent: str, prompt: Prompt) -> Answer:
        """Wait until the agent's window is closed. Its cue has been posted, or has failed."""
        state = self._state
        window = state.transcript.window(self._event.name, agent, step)
        if window is None:
            raise MismatchError(step)
        if not window.closed:
            awaited = state.awaited[agent] = Awaited(prompt, asyncio.Event())
            try:
                why = await self._wait_for_end(window, *awaited)
                await state.log(Closed(cue=window.cue.n, agent=agent, why=why))
            finally:
                del state.awaited[agent]
        assert window.closed
        self._end_with(window.closed)
        await self._event.mark(agent)
        # Only marking sees late messages. A script that saw them could act differently when it is
        # run again after a crash.
        return replace(window.answer(), late=())

    async def _wait_for_end(
        self, window: Window, prompt: Prompt, wake: asyncio.Event
    ) -> Literal["answered", "deadline", "failed"]:
        if window.posted is None:
            return "failed"
        clock, last_active = self._state.clock, self._state.transcript.last_active
        deadline = window.posted + window.ask.window
        last_call = deadline - LAST_CALL
        quiet = max(prompt.quiet, MIN_REAL_QUIET * clock.speed)
        while not clock.reached(last_call):
            next_look = last_call
            if prompt.ready and window.versions:
                active = last_active[window.ask.agent]
                at_rest = max(active, window.posted) + quiet
                if not clock.reached(at_rest):
                    next_look = min(at_rest, last_call)
                elif not (answer := window.answer()).is_promised and prompt.ready(answer):
                    await self._event.inbox.stored_up_to(at_rest)
                    if last_active[window.ask.agent] == active:
                        return "answered"
                    continue
            await clock.doze(next_look, wake)
        await self._event.inbox.stored_up_to(last_call)
        await clock.sleep_until(deadline)
        return "deadline"


class LiveSeat(_Steps):
    def __init__(self, event: EventInPlay, agent: Agent, room_steps: _Steps) -> None:
        super().__init__(event, agent.room, agent)
        self.agent = agent
        self._room_steps = room_steps

    @property
    def attendance(self) -> Attendance:
        unchecked = Attendance(agent=self.agent.handle, present=True, hears=True)
        return self._state.transcript.attendance.get(self.agent.handle, unchecked)

    async def ask(self, step: str, prompt: Prompt, *, item: str) -> Answer:
        (answer,) = (await self._ask(step, {self.agent: prompt}, item)).values()
        await self.probe_after(answer)
        return answer

    async def run(self, step: str, code: str, job: JsonValue, *, item: str) -> JsonValue:
        if not self._begin(step):
            if self._state.runner is None:
                raise RunnerError("There is no sandbox.")
            result = await self._state.runner(code, job)
            await self._state.log(
                Ran(
                    event=self._event.name, room=self._room, scope=self._scope, step=step,
                    item=item, code=code, result=result,
                )
            )  # fmt: skip
        ran = self._logged[step][0]
        if not isinstance(ran, Ran) or ran.code != code:
            raise MismatchError(step)
        self._end_with(ran)
        await self._event.mark(self.agent.handle)
        return ran.result

    def speech(self) -> tuple[Said, ...]:
        until = max(self.ended_n, self._room_steps.ended_n)
        return self._state.transcript.speech(self._event.name, self.agent.handle, until)

    async def probe_after(self, answer: Answer) -> None:
        """After two missed prompts in a row, ask once whether the agent still hears."""
        state, handle = self._state, self.agent.handle
        if answer.versions or not answer.ask.tag or handle not in state.transcript.attendance:
            return
        misses = 0
        for window in state.transcript.windows(handle):
            if window.cue.n <= answer.cue.n and window.posted is not None:
                misses = 0 if window.versions else misses + bool(window.ask.tag)
        if misses == MISSES_BEFORE_PROBE and answer.posted is not None:
            step = f"{answer.cue.step}/{PROBE}"
            (probe,) = (await self._ask(step, {self.agent: _PROBE}, "")).values()
            if not probe.versions and probe.posted is not None:
                text = f"{handle} went deaf: it missed two prompts in a row and then a probe."
                await state.note("deaf", text, handle)


class LiveRoom(_Steps):
    def __init__(self, event: EventInPlay, agents: Sequence[Agent], turns: Turns | None) -> None:
        super().__init__(event, agents[0].room)
        self.seats = [LiveSeat(event, agent, self) for agent in agents]
        self.all_steps: list[_Steps] = [self, *self.seats]
        self._turns = turns
        self._questions = 0

    async def ask(
        self, step: str, prompts: Mapping[str, Prompt], *, item: str, lead: str = ""
    ) -> dict[str, Answer]:
        seats = [seat for seat in self.seats if seat.agent.handle in prompts]
        if not seats:
            return {}
        # The agents take turns at being named first.
        first, self._questions = self._questions % len(seats), self._questions + 1
        in_turn = {s.agent: prompts[s.agent.handle] for s in seats[first:] + seats[:first]}
        answers = await self._ask(step, in_turn, item, lead)
        await together(seat.probe_after(answers[seat.agent.handle]) for seat in seats)
        return answers

    async def wait(self, seconds: float) -> None:
        self.ended_t = max(steps.ended_t for steps in self.all_steps) + seconds
        await self._state.clock.sleep_until(self.ended_t)

    async def turn(self, phase: Phase, at: float) -> None:
        if turns := self._turns:
            await self._finish_turn(turns)
            await turns.wait_for_turn(self._event.name, phase, at)
            self.ended_t = max(self.ended_t, turns.free_since)

    async def leave(self) -> None:
        """Call this when the script has ended in this room."""
        if turns := self._turns:
            await self._finish_turn(turns)
            turns.leave(self._event.name)

    async def each(self, play: Callable[[Seat], Awaitable[None]]) -> None:
        await together(play(seat) for seat in self.seats)

    async def _finish_turn(self, turns: Turns) -> None:
        """End an event's turn, after a wait in which slow agents can read its background.

        Agents call their model on every message, so unread ones would use up the next window.
        """
        unread = self.unread + max(seat.unread for seat in self.seats)
        for steps in self.all_steps:
            steps.unread = 0
        slowest = max(seat.attendance.latency for seat in self.seats)
        seconds = min(turns.catching_up, unread * max(0.0, slowest - MIN_GAP))
        turns.catching_up -= seconds
        await self.wait(seconds)
        turns.free_since = max(turns.free_since, self.ended_t)
