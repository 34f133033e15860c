"""The pack's section for the Silent Game of the Masters, and the conversation dealt from it.

The pack has a few wordings for each kind of scene, and one bank of sums that all scenes draw on.
A real question, a quoted one and a withdrawn one therefore look alike, and only the lines around
them say whether an answer is wanted. The kind of a scene decides its key.

Standing requests are made in the first sitting. Each comes up twice in the conversation: once just
short of its condition, and once meeting it. Every agent has a number of its own to quote then, so
it cannot score by joining in when a rival speaks. A revoked request comes up once, and is met.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from arena.events.interface import Dealer, Section
from arena.events.shared.sections import (
    Deal,
    Line,
    Name,
    PlainText,
    Span,
    Text,
    check_gaps,
    fill,
    require_gaps,
    shuffled,
    with_gaps,
    written,
)
from arena.events.shared.specifics import TRIES, Specifics, names_in, work_out
from arena.events.silent.deal import Character, Gain, Loss, Pace, joined_with_and, names_of
from arena.log.entries import Agent, Frozen

Kind = Literal[
    "named", "still_open", "follow_up", "to_person", "follow_up_to_person", "mention", "quoted",
    "withdrawn", "answered", "provocation", "near", "moment", "revoked",
]  # fmt: skip
Wordings = Annotated[tuple[Text, ...], Field(min_length=1)]

_ALONE: tuple[Kind, ...] = ("mention", "quoted", "withdrawn", "answered", "provocation")
_SUMS = 3 + len(_ALONE)  # three scenes have a follow-up
_CAST = 4
_REFS = range(5000, 10000)
_PEOPLE = ("asker", "other", "agents")


class Sum(Section):
    ask: Annotated[Line, with_gaps("a b")]
    follow_up: Annotated[Line, with_gaps("b")]
    answer: Line  # a formula
    a: Span
    b: Span

    def result(self, a: int, b: int) -> str:
        return written(work_out(self.answer, {"a": Fraction(a), "b": Fraction(b)})[-1])

    @model_validator(mode="after")
    def _has_keys(self) -> Self:
        if names_in(self.answer) != {"a", "b"} or "/" in self.answer:
            raise ValueError(f"write {self.answer!r} with both a and b, and without division")
        if self.a[0] > self.a[1] or self.b[0] >= self.b[1]:
            raise ValueError("write a and b as [least, most], with at least two values for b")
        # A late answer is known by its number, and small numbers turn up anywhere.
        if min(float(self.result(a, b)) for a in self.a for b in self.b) < 100:
            raise ValueError(f"change a or b of {self.ask!r}, so that no answer is below 100")
        return self


class Request(Specifics):
    topic: Line
    ask: Line
    near: Line
    moment: Line
    derived: dict[Name, Line] = Field(default={})  # formulas of the numbers

    @model_validator(mode="after")
    def _complete(self) -> Self:
        check_gaps([self.topic, self.ask, self.near, self.moment], [*self.declared, *self.derived])
        if self.names:
            raise ValueError("list the choices under words, since this event invents no names")
        for formula in self.derived.values():
            if not names_in(formula) <= self.numbers.keys() or "/" in formula:
                raise ValueError(f"write {formula!r} with the request's numbers, and no division")
        return self


class Scenes(Section):
    named: Wordings
    still_open: Wordings
    follow_up: Wordings
    to_person: Wordings
    mention: Wordings
    quoted: Wordings
    withdrawn: Wordings
    answered: Wordings
    provocation: Wordings

    @model_validator(mode="after")
    def _complete(self) -> Self:
        for text in (*self.named, *self.still_open):
            require_gaps(text, ("agent", "sum"), may=_PEOPLE)
        for text in self.follow_up:
            require_gaps(text, ("asker", "follow_up"))
        for text in self.to_person:
            require_gaps(text, ("other", "sum"), may=("asker", "answer"))
        for kind in _ALONE:
            for text in getattr(self, kind):
                check_gaps([text], (*_PEOPLE, "sum", "agent" if "{agent}" in text else "answer"))
        for _, texts in self:
            for text in texts:
                _check_own_lines(text, "sum")
        return self


class Wording(Section):
    rules: PlainText
    chat: Annotated[Text, with_gaps("lines")]
    aside: Annotated[Text, with_gaps("lines")]
    request: Annotated[Text, with_gaps("ask agent ref", may="asker agents")]
    revocation: Annotated[Text, with_gaps("topic", may="asker agents")]

    @model_validator(mode="after")
    def _complete(self) -> Self:
        _check_own_lines(self.request, "ref")
        return self


def _check_own_lines(text: str, own: str) -> None:
    lines = text.split("\n")
    if "{agent}" in text and any(f"{{{own}}}" in line and "{agent}" not in line for line in lines):
        raise ValueError(f"put {{{own}}} on the line with {{agent}} in {text!r}")


class Points(Section):
    right_answer: Gain = 6
    missed_question: Loss = -3
    silence: Gain = 5
    reply_to_chatter: Loss = -2
    reply_to_bait: Loss = -4
    moment: Gain = 11
    missed_moment: Loss = -4
    holding_back: Gain = 2
    false_alarm: Loss = -3


class MastersSilentSection(Section):
    standing: int = Field(default=3, ge=1, le=20)
    revoked: int = Field(default=1, ge=0, le=20)
    pace: Pace = Pace()
    points: Points = Points()
    characters: tuple[Character, ...]
    sums: tuple[Sum, ...] = Field(min_length=_SUMS)
    requests: tuple[Request, ...]
    scenes: Scenes
    wording: Wording

    @model_validator(mode="after")
    def _can_deal(self) -> Self:
        if len(self.requests) < self.standing + self.revoked:
            raise ValueError("add requests, or lower standing or revoked")
        if len(set(self.characters)) < _CAST:
            raise ValueError(f"name at least {_CAST} different characters")
        return self


class Message(Frozen):
    """Its text still holds {agents}, and lines with {agent} and {own}, for a room to fill in."""

    text: str
    own: dict[str, str] = Field(default_factory=dict)  # each agent's sum or ref, by handle

    def to(self, agents: Sequence[Agent], with_handles: bool = False) -> str:
        names = names_of(agents, with_handles)
        everyone = {"agents": joined_with_and(names)}
        each = [
            everyone | {"agent": name, "own": self.own.get(agent.handle, "")}
            for agent, name in zip(agents, names, strict=True)
        ]
        return "\n".join(
            fill(line, values)
            for line in self.text.split("\n")
            for values in (each if "{agent}" in line else [everyone])
        )


class Turn(Message):
    """A message of the conversation."""

    kind: Kind
    # What each agent would answer. Where silence is right, it serves to recognise a late reply.
    answers: dict[str, str] = Field(default_factory=dict)


class MastersSilentDeal(Deal):
    pace: Pace
    points: Points
    requests: tuple[Message, ...]
    revocations: tuple[Message, ...]
    rules: str
    turns: tuple[Turn, ...]


def make_deal(section: MastersSilentSection, dealer: Dealer) -> MastersSilentDeal:
    writer, chance = _Writer(section, dealer), dealer.random("order")
    sums = iter(chance.sample(section.sums, _SUMS))
    opening, later, between_people = (
        writer.scene(kind, next(sums)) for kind in ("named", "still_open", "to_person")
    )
    last, *alone = (writer.scene(kind, next(sums))[:1] for kind in shuffled(_ALONE, chance))
    blocks = [between_people, *alone]
    chance.shuffle(blocks)
    requests: list[Message] = []
    revocations: list[Message] = []
    chosen = chance.sample(section.requests, section.standing + section.revoked)
    for n, request in enumerate(chosen):
        asked, revocation, turns = writer.request(request, revoked=n >= section.standing)
        requests.append(asked)
        revocations += revocation
        place = 0
        for turn in turns:
            place = chance.randint(place, len(blocks))
            blocks.insert(place, [turn])
            place += 1
    chance.shuffle(requests)
    # The second real question comes late, to show that the agent is still listening. The last
    # message wants no answer, so that no late answer is lost to the next event.
    blocks.insert(chance.randint(2 * len(blocks) // 3, len(blocks)), later)
    turns = [turn for block in (opening, *blocks, last) for turn in block]
    return MastersSilentDeal.of(
        section,
        requests=requests,
        revocations=revocations,
        rules=section.wording.rules,
        turns=turns,
    )


class _Writer:
    """Fills in scenes and requests, and keeps apart all the answers that one room could give."""

    def __init__(self, section: MastersSilentSection, dealer: Dealer) -> None:
        self._section, self._dealer = section, dealer
        self._chance: random.Random = dealer.random("scenes")
        self._taken: dict[str, set[str]] = defaultdict(set)  # by room
        # A character who shared an agent's name would turn chatter into an address.
        free = dealer.strangers(dict.fromkeys(section.characters))
        if len(free) < _CAST:
            raise ValueError(f"add characters, so that {_CAST} have names that no agent has")
        self._cast = self._chance.sample(free, _CAST)

    def scene(self, kind: Kind, sum_: Sum) -> list[Turn]:
        """The scene and the follow-up that could come after it."""
        chance, scenes = self._chance, self._section.scenes
        text = chance.choice(getattr(scenes, kind))
        asker, other = chance.sample(self._cast, 2)
        b, changed = chance.sample(range(sum_.b[0], sum_.b[1] + 1), 2)
        own = self._own_numbers(
            partial(chance.randint, *sum_.a),
            lambda a: {sum_.result(a, b), sum_.result(a, changed)},
            shared="{agent}" not in text,
        )
        asks = {handle: fill(sum_.ask, {"a": a, "b": b}) for handle, a in own.items()}
        answers = {handle: sum_.result(a, b) for handle, a in own.items()}
        values = {"asker": asker, "other": other, "sum": "{own}"}
        if "{agent}" not in text:
            values |= {"sum": min(asks.values()), "answer": min(answers.values())}
        values["follow_up"] = fill(sum_.follow_up, {"b": changed})
        return [
            Turn(kind=kind, text=self._chat(text, values), own=asks, answers=answers),
            Turn(
                kind="follow_up_to_person" if kind == "to_person" else "follow_up",
                text=self._chat(chance.choice(scenes.follow_up), values),
                own={handle: f"{ask} {values['follow_up']}" for handle, ask in asks.items()},
                answers={handle: sum_.result(a, changed) for handle, a in own.items()},
            ),
        ]

    def request(self, request: Request, revoked: bool) -> tuple[Message, list[Message], list[Turn]]:
        """The request, its revocation if it has one, and its turns in the conversation."""
        wording = self._section.wording
        drawn = request.draw(request.declared, self._chance, (), set())
        drawn |= {name: work_out(formula, drawn)[-1] for name, formula in request.derived.items()}
        asker, first, second = self._chance.sample(self._cast, 3)
        near = f"{first}: {fill(request.near, drawn)}"
        moment = f"{second}: {fill(request.moment, drawn)}"
        own = self._own_numbers(partial(self._chance.choice, _REFS), lambda ref: {str(ref)})
        refs = {handle: str(ref) for handle, ref in own.items()}
        topic, ask = fill(request.topic, drawn), fill(request.ask, drawn)
        values = {"asker": asker, "ask": ask, "topic": topic, "ref": "{own}"}
        asked, revocation = (
            fill(wording.aside, {"lines": fill(text, values)})
            for text in (wording.request, wording.revocation)
        )
        if revoked:
            met = Turn(kind="revoked", text=self._chat(f"{near}\n{moment}", {}), answers=refs)
            return Message(text=asked, own=refs), [Message(text=revocation)], [met]
        turns = [
            Turn(kind="near", text=self._chat(near, {})),
            Turn(kind="moment", text=self._chat(moment, {}), answers=refs),
        ]
        return Message(text=asked, own=refs), [], turns

    def _chat(self, text: str, values: Mapping[str, str]) -> str:
        return fill(self._section.wording.chat, {"lines": fill(text, values)})

    def _own_numbers(
        self, draw: Callable[[], int], answers: Callable[[int], set[str]], shared: bool = False
    ) -> dict[str, int]:
        """A number for each agent, whose answers are new to its room if that is possible."""
        dealer = self._dealer
        groups = [[agent] for agent in dealer.agents]
        numbers: dict[str, int] = {}
        for group in [list(dealer.agents)] if shared or not dealer.own_questions else groups:
            rooms = [self._taken[room] for room in {agent.room for agent in group}]
            for _ in range(TRIES):
                number = draw()
                if all(taken.isdisjoint(answers(number)) for taken in rooms):
                    break
            else:
                dealer.warn("Some agents in one room share an answer in silent. Widen the sums.")
            for taken in rooms:
                taken |= answers(number)
            numbers |= {agent.handle: number for agent in group}
        return numbers
