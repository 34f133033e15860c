"""Takes the steps of one room or seat, or returns their outcome from the log by name."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

from pydantic import JsonValue

from arena.events.script import Prompt
from arena.log.entries import Agent, Cue, Ran, Step
from arena.referee.done_steps import Scope
from arena.referee.inbox import Inbox
from arena.referee.outbox import Outbox
from arena.referee.play_state import PlayState, RunnerError
from arena.referee.together import together
from arena.referee.windows import answer_in
from arena.referee.wording import Piece, pieces_of, split, tags_for, tags_needed
from arena.transcript import Answer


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
        """Every agent gets at least the time that the roll call found the slowest to need.

        A window that cannot close early sets the pace of its event, so its script sizes it.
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
                used.clear()  # the oldest are long forgotten, and a tag's latest window counts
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
