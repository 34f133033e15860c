"""The room and the seats that a script is handed, and how their steps are taken.

A step is a message, a question or a run of code, and has a name. `Steps` takes it for the first
time, or after a restart returns its outcome from the log. A question opens a window for each
agent. The window closes at its deadline, or once an answer is read for sure and the agent has been
still for a while. An acknowledgement such as "On it" keeps it open.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Literal

from pydantic import JsonValue

from arena.events.interface import MIN_GAP, PROBE, PROBE_WINDOW, Phase, Prompt, Seat, any_reply
from arena.log.entries import Agent, Attendance, Closed, Cue, Ran, Step
from arena.referee.inbox import Inbox
from arena.referee.outbox import Outbox
from arena.referee.play_state import Awaited, PlayState, RunnerError, Scope
from arena.referee.running_order import Floor
from arena.referee.together import together
from arena.referee.wording import Piece, pieces_of, split, tags_for, tags_needed, untagged_heading
from arena.transcript import Answer, Said, Window

MIN_REAL_QUIET = 0.3
# The connection is checked this many seconds before a deadline, so that the check does not delay
# the next cue.
LAST_CALL = 0.5


async def answer_in(state: PlayState, inbox: Inbox, window: Window, prompt: Prompt) -> Answer:
    """Wait until the window is closed. Its cue has been posted, or has failed."""
    if not window.closed:
        agent, wake = window.ask.agent, asyncio.Event()
        state.awaited[agent] = Awaited(prompt, wake)
        try:
            why = await _end_of(state, inbox, window, prompt, wake)
            await state.log(Closed(cue=window.cue.n, agent=agent, why=why))
        finally:
            del state.awaited[agent]
    # Only marking sees late messages. A script that saw them could act differently when it is run
    # again after a crash.
    return replace(window.answer(), late=())


async def _end_of(
    state: PlayState, inbox: Inbox, window: Window, prompt: Prompt, wake: asyncio.Event
) -> Literal["answered", "deadline", "failed"]:
    if window.posted is None:
        return "failed"
    clock, deadline = state.clock, window.posted + window.ask.window
    last_call = deadline - LAST_CALL
    quiet = max(prompt.quiet, MIN_REAL_QUIET * clock.speed)
    while not clock.reached(last_call):
        next_look = last_call
        if prompt.ready and window.versions:
            active = state.transcript.last_active[window.ask.agent]
            at_rest = max(active, window.posted) + quiet
            if not clock.reached(at_rest):
                next_look = min(at_rest, last_call)
            elif not (answer := window.answer()).is_promised and prompt.ready(answer):
                await inbox.stored_up_to(at_rest)
                if state.transcript.last_active[window.ask.agent] == active:
                    return "answered"
                continue
        await clock.doze(next_look, wake)
    await inbox.stored_up_to(last_call)
    await clock.sleep_until(deadline)
    return "deadline"


class MismatchError(Exception):
    """The script no longer takes the steps that the log holds."""


@dataclass
class Steps:
    state: PlayState
    inbox: Inbox
    outbox: Outbox
    scope: Scope
    mark: Callable[[Iterable[str]], Awaitable[None]]  # called for agents whose step has ended
    lose: Callable[[str, str], Awaitable[None]]  # called with an item whose cue failed, and why
    ended_t: float = 0.0  # when the last step ended,
    ended_n: int = 0  # and with which entry
    unread: int = 0  # messages of background since the last prompt
    taken: set[str] = field(default_factory=set)

    def untaken(self) -> set[str]:
        return self.state.done.steps[self.scope].keys() - self.taken

    async def say(self, step: str, text: str, prefix: str, item: str, label: str) -> None:
        logged = self._begin(step)
        for number, part in enumerate(split(text, self.state.chat.limits.max_chars, prefix)):
            await self._post(logged, step, number, Piece(part), item, label)
            self.unread += 1

    async def ask(
        self, step: str, prompts: Mapping[Agent, Prompt], item: str, lead: str = ""
    ) -> dict[str, Answer]:
        logged = self._begin(step)
        self.unread = 0
        prompts = {agent: self._stretched(prompt) for agent, prompt in prompts.items()}
        tags = self._tags(logged, tags_needed(list(prompts.values())))
        pieces = pieces_of(prompts, tags, lead, self.state.chat.limits.max_chars)
        by_handle = {agent.handle: prompt for agent, prompt in prompts.items()}
        label = next(iter(prompts.values())).label
        posted = [asyncio.Event() for _ in pieces]

        async def post_in_turn(number: int, piece: Piece) -> list[Answer]:
            if number:
                await posted[number - 1].wait()
            await self._post(logged, step, number, piece, item, label)
            posted[number].set()
            return await together(self._answer(step, a.agent, by_handle) for a in piece.asks)

        groups = await together(post_in_turn(*numbered) for numbered in enumerate(pieces))
        return {answer.ask.agent: answer for group in groups for answer in group}

    async def run(self, step: str, code: str, job: JsonValue, item: str) -> JsonValue:
        event, room, agent = self.scope
        logged: list[Step] = self._begin(step)
        if not logged:
            if self.state.runner is None:
                raise RunnerError("There is no sandbox.")
            result = await self.state.runner(code, job)
            await self.state.log(
                Ran(
                    event=event, room=room, scope=agent, step=step, item=item,
                    code=code, result=result,
                )
            )  # fmt: skip
        ran = self.state.done.steps[self.scope][step][0]
        if not isinstance(ran, Ran) or ran.code != code:
            raise MismatchError(step)
        self._end(ran.t, ran.n)
        await self.mark([agent])
        return ran.result

    def _stretched(self, prompt: Prompt) -> Prompt:
        """Lengthen a window to the time that the slowest agent needed in the roll call.

        A window that cannot close early is left alone, because it sets the pace of its event.
        """
        needed = max((one.window for one in self.state.transcript.attendance.values()), default=0.0)
        return replace(prompt, window=max(prompt.window, needed)) if prompt.ready else prompt

    def _begin(self, step: str) -> list[Step]:
        if step in self.taken:
            raise ValueError(f"The step {step!r} is taken twice in {self.scope}.")
        logged = list(self.state.done.steps[self.scope].get(step, ()))
        if not logged and self.untaken():
            raise MismatchError(step)
        self.taken.add(step)
        return logged

    def _end(self, t: float, n: int) -> None:
        self.ended_t, self.ended_n = max(self.ended_t, t), max(self.ended_n, n)

    def _tags(self, logged: list[Step], needed: int) -> list[str]:
        asks = [ask for cue in logged if isinstance(cue, Cue) for ask in cue.asks]
        tags = list(dict.fromkeys(ask.tag for ask in asks if ask.tag))[:needed]
        if len(tags) < needed:
            room = self.scope[1]
            used = self.state.done.tags[room]
            order = tags_for(self.state.journal.opened.uuid, room)
            if len(used) + needed > len(order):
                # Reusing tags is safe, because a tag means its latest window.
                used.clear()
            tags += islice((tag for tag in order if tag not in used), needed - len(tags))
            used.update(tags)
        return tags

    async def _post(
        self, logged: list[Step], step: str, number: int, piece: Piece, item: str, label: str
    ) -> None:
        event, room, scope = self.scope
        cue: Step = Cue(
            event=event, room=room, scope=scope, step=step, item=item,
            piece=number, text=piece.text, label=label, asks=piece.asks,
        )  # fmt: skip
        if number < len(logged):
            cue = logged[number]
        if not isinstance(cue, Cue) or cue.text != piece.text:
            raise MismatchError(step)
        _, delivery = await self.outbox.post(cue)
        self._end(delivery.t, delivery.n)
        if delivery.outcome == "failed":
            await self.lose(item, f"A cue did not reach its room. {delivery.reason}")

    async def _answer(self, step: str, agent: str, prompts: Mapping[str, Prompt]) -> Answer:
        window = self.state.transcript.window(self.scope[0], agent, step)
        if window is None:
            raise MismatchError(step)
        answer = await answer_in(self.state, self.inbox, window, prompts[agent])
        assert answer.closed
        self._end(answer.closed.t, answer.closed.n)
        await self.mark([agent])
        return answer


MISSES_BEFORE_PROBE = 2
_PROBE = Prompt("Are you still with us? Any reply will do.", PROBE_WINDOW, any_reply, label=PROBE)


@dataclass
class LiveSeat:
    agent: Agent
    steps: Steps
    room_steps: Steps

    @property
    def attendance(self) -> Attendance:
        handle = self.agent.handle
        unchecked = Attendance(agent=handle, present=True, hears=True)
        return self.steps.state.transcript.attendance.get(handle, unchecked)

    async def ask(self, step: str, prompt: Prompt, *, item: str) -> Answer:
        answer = (await self.steps.ask(step, {self.agent: prompt}, item))[self.agent.handle]
        await self.probe_after(answer)
        return answer

    async def say(self, step: str, text: str, *, item: str = "", label: str = "") -> None:
        await self.steps.say(step, text, untagged_heading([self.agent]), item, label)

    async def run(self, step: str, code: str, job: JsonValue, *, item: str) -> JsonValue:
        return await self.steps.run(step, code, job, item)

    def speech(self) -> tuple[Said, ...]:
        event, _, agent = self.steps.scope
        until = max(self.steps.ended_n, self.room_steps.ended_n)
        return self.steps.state.transcript.speech(event, agent, until)

    async def probe_after(self, answer: Answer) -> None:
        """After two missed prompts in a row, ask once whether the agent still hears."""
        state, handle = self.steps.state, self.agent.handle
        if answer.versions or not answer.ask.tag or handle not in state.transcript.attendance:
            return
        misses = 0
        for window in state.transcript.windows(handle):
            if window.cue.n <= answer.cue.n and window.posted is not None:
                misses = 0 if window.versions else misses + bool(window.ask.tag)
        if misses == MISSES_BEFORE_PROBE and answer.posted is not None:
            step = f"{answer.cue.step}/{PROBE}"
            probe = (await self.steps.ask(step, {self.agent: _PROBE}, ""))[handle]
            if not probe.versions and probe.posted is not None:
                text = f"{handle} went deaf: it missed two prompts in a row and then a probe."
                await state.note("deaf", text, handle)


class LiveRoom:
    def __init__(self, steps: Steps, agents: Sequence[Agent], floor: Floor | None) -> None:
        event, room, _ = steps.scope
        self._floor = floor
        self.steps = steps
        self.seats = [
            LiveSeat(agent, replace(steps, scope=(event, room, agent.handle), taken=set()), steps)
            for agent in agents
        ]
        self._rounds = 0

    async def ask(
        self, step: str, prompts: Mapping[str, Prompt], *, item: str, lead: str = ""
    ) -> dict[str, Answer]:
        seats = [seat for seat in self.seats if seat.agent.handle in prompts]
        if not seats:
            return {}
        first, self._rounds = self._rounds % len(seats), self._rounds + 1
        in_turn = {s.agent: prompts[s.agent.handle] for s in seats[first:] + seats[:first]}
        answers = await self.steps.ask(step, in_turn, item, lead)
        await together(seat.probe_after(answers[seat.agent.handle]) for seat in seats)
        return answers

    async def say(self, step: str, text: str, *, item: str = "", label: str = "") -> None:
        await self.steps.say(step, text, "", item, label)

    async def wait(self, seconds: float) -> None:
        ended = max(steps.ended_t for steps in self._all_steps())
        self.steps.ended_t = ended + seconds
        await self.steps.state.clock.sleep_until(self.steps.ended_t)

    async def turn(self, phase: Phase, at: float) -> None:
        if floor := self._floor:
            await self._finish_turn(floor)
            await floor.turn(self.steps.scope[0], phase, at)
            self.steps.ended_t = max(self.steps.ended_t, floor.free_since)

    async def leave(self) -> None:
        """The script has ended in this room."""
        if floor := self._floor:
            await self._finish_turn(floor)
            floor.leave(self.steps.scope[0])

    async def each(self, play: Callable[[Seat], Awaitable[None]]) -> None:
        await together(play(seat) for seat in self.seats)

    def untaken(self) -> set[str]:
        return {step for steps in self._all_steps() for step in steps.untaken()}

    async def _finish_turn(self, floor: Floor) -> None:
        """End an event's turn, after a wait in which slow agents can read its background.

        Agents call their model on every message, so unread ones would use up the next window.
        """
        unread = max(self.steps.unread + seat.steps.unread for seat in self.seats)
        for steps in self._all_steps():
            steps.unread = 0
        slowest = max(seat.attendance.latency for seat in self.seats)
        seconds = min(floor.catching_up, unread * max(0.0, slowest - MIN_GAP))
        floor.catching_up -= seconds
        await self.wait(seconds)
        floor.free_since = max(floor.free_since, self.steps.ended_t)

    def _all_steps(self) -> list[Steps]:
        return [self.steps, *(seat.steps for seat in self.seats)]
