"""The room and the seats that a script is handed."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic import JsonValue

from arena.events.script import MIN_GAP, PROBE, PROBE_WINDOW, Phase, Prompt, Seat, any_reply
from arena.log.entries import Agent, Attendance
from arena.referee.running_order import Floor
from arena.referee.steps import Steps
from arena.referee.together import together
from arena.referee.wording import untagged_heading
from arena.transcript import Answer, Said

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
        """Find out, once in each run of misses, whether the agent has gone deaf."""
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
        """Agents call their model on every message, so background would eat the next window."""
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
