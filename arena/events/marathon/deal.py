"""The Marathon's section of a pack, and what is dealt from it.

Everyone gets the same theme and the same schedule. Each agent gets a `Hand` of its own, with the
figures, details and interruptions that it will see.
"""

import itertools
import random
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, pairwise
from typing import Annotated, NamedTuple, Self

from pydantic import Field, StringConstraints, model_validator

from arena.events.interface import Dealer, Section
from arena.events.shared.specifics import (
    FRESH_STARTS,
    LETTERS,
    Invents,
    Result,
    Seconds,
    Specifics,
    Text,
    Value,
    Worth,
    check_gaps,
    check_reachable,
    fill,
    gaps_in,
    hands_apart,
    listed,
    names_in,
    solved,
    unusable,
)
from arena.log.entries import Frozen
from arena.reading.numbers import numbers_in
from arena.reading.results import Wanted

Person = Annotated[str, StringConstraints(pattern=r"^\w[\w '-]{1,39}$")]
MAX_STEPS = 20
PARTS = ("completion", "continuity", "contradiction")


class Step(Result):
    material: str = Field(default="", max_length=1500)  # each agent's own, released during play


class Theme(Specifics):
    material: tuple[Text, ...] = Field(min_length=1, max_length=10)  # posted once for all
    task: Text
    steps: tuple[Step, ...] = Field(min_length=2, max_length=MAX_STEPS)

    @property
    def results(self) -> dict[str, Step]:
        return {f"step{n}": step for n, step in enumerate(self.steps, 1)}

    @property
    def shared_texts(self) -> list[str]:
        return [*self.material, self.task, *(step.ask for step in self.steps)]

    @property
    def shared(self) -> set[str]:
        return gaps_in(*self.shared_texts)

    @property
    def held_back(self) -> list[int]:
        """The steps, from 0, that an interruption can come before."""
        return [n for n, step in enumerate(self.steps) if n and step.material]

    @model_validator(mode="after")
    def _solvable(self) -> Self:
        check_gaps([*self.shared_texts, *(step.material for step in self.steps)], self.declared)
        if clashing := self.results.keys() & self.declared:
            raise ValueError(f"rename {listed(clashing)}: it stands for a step's result")
        known = self.shared
        for n, (name, step) in enumerate(self.results.items()):
            news = gaps_in(step.material) - known
            check_reachable(step, known | news, "the material, at this step or before")
            if n in self.held_back and not news & names_in(step.answer):
                raise ValueError(f"make step {n + 1} use a specific that only its material states")
            known |= {name, *news}
        return self


class Detail(Section):
    """Something that the brief mentions in passing, and a closing question asks about."""

    statement: Text
    question: Text
    options: tuple[Text, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _has_its_gap(self) -> Self:
        if gaps_in(self.statement) != {"option"} or gaps_in(self.question):
            raise ValueError("put {option} in the statement, and nothing else in braces")
        if any(option.lower() in self.question.lower().split() for option in self.options):
            raise ValueError(f"reword {self.question!r}: it gives one of its options away")
        return self


class Windows(Section):
    brief: Seconds = 90
    interruption: Seconds = 25
    material: Seconds = 60
    nudge: Seconds = 30
    closing: Seconds = 60


class Points(Section):
    completion: Worth = 40
    resumed: Worth = 3
    nudged: Worth = 2
    closing: Worth = 15
    contradiction: Worth = 30

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.nudged >= self.resumed:
            raise ValueError("make nudged smaller than resumed")
        return self


class MarathonSection(Invents):
    windows: Windows = Windows()
    points: Points = Points()
    off_topic: int = Field(default=4, ge=0, lt=MAX_STEPS)  # interruptions beside the order
    closing_questions: int = Field(default=3, ge=1, le=8)
    patience: int = Field(default=2, ge=1)  # legs without a word before the task is cut short
    people: tuple[Person, ...]
    interruptions: tuple[Text, ...] = ()
    orders: tuple[Text, ...] = Field(min_length=1)
    owner_replies: tuple[Text, ...] = Field(min_length=1)
    nudges: tuple[Text, ...]
    details: tuple[Detail, ...]
    themes: tuple[Theme, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _can_deal(self) -> Self:
        self.check_names(self.themes)
        check_gaps([*self.interruptions, *self.orders, *self.owner_replies], ("owner", "sender"))
        check_gaps(self.nudges, ("owner",))
        for texts, gap in ((self.orders, "sender"), (self.owner_replies, "owner")):
            if unsigned := [text for text in texts if gap not in gaps_in(text)]:
                raise ValueError(f"say who speaks in {unsigned[0][:40]!r}: add {{{gap}}}")
        least = {
            "people": 2, "interruptions": self.off_topic, "nudges": self.off_topic + 2,
            "details": self.closing_questions,
        }  # fmt: skip
        for bank, count in least.items():
            if len(set(getattr(self, bank))) < count:
                raise ValueError(f"give at least {count} different {bank}")
        for theme in self.themes:
            if len(theme.held_back) <= self.off_topic:
                raise ValueError(
                    f"give material to at least {self.off_topic + 1} steps after the first in "
                    f"{theme.task[:40]!r}, one for each interruption, or lower off_topic"
                )
        return self


ORDER = "order"


class Leg(Frozen):
    """A stretch of the task. Each but the first begins with an interruption."""

    item: str  # the interruption's
    start: int  # its steps, from 0
    stop: int

    @property
    def steps(self) -> range:
        return range(self.start, self.stop)


class Hand(Frozen):
    """What one agent is dealt. The tuples of texts have one entry for each leg."""

    steps: tuple[Wanted, ...]
    given: tuple[str, ...]  # the numbers in all its material
    materials: tuple[str, ...]
    interruptions: tuple[str, ...]  # the first is empty
    nudges: tuple[str, ...]
    details: str
    closing: tuple[Wanted, ...]


class MarathonDeal(Frozen):
    windows: Windows
    points: Points
    patience: int
    owner: str
    sender: str  # of the order
    owner_reply: str
    material: tuple[str, ...]
    brief: str
    legs: tuple[Leg, ...]
    hands: dict[str, Hand]


class _Work(NamedTuple):
    results: tuple[Wanted, ...]
    given: frozenset[str]
    materials: list[str]  # by step


def deal_marathon(section: MarathonSection, dealer: Dealer) -> MarathonDeal:
    theme = dealer.random("theme").choice(section.themes)
    shared, works = _figures(section, theme, dealer)
    legs = _legs(theme, section.off_topic, dealer.random("legs"))
    owner, sender, *others = deal_cast(section.people, dealer)
    cast = {"owner": owner, "sender": sender}
    hands: dict[str, Hand] = {}
    in_room: Counter[str] = Counter()
    for seat, (agent, work) in enumerate(zip(dealer.agents, works, strict=True)):
        chance = dealer.random("voices", seat if dealer.own_questions else 0)
        place = in_room[agent.room]
        details, closing = deal_details(section.details, section.closing_questions, dealer, place)
        in_room[agent.room] += dealer.own_questions
        asides = iter(_some(section.interruptions, section.off_topic, chance))
        voices = cycle(chance.sample(others, len(others)) or [sender])
        interruptions = [
            fill(chance.choice(section.orders), cast)
            if leg.item == ORDER
            else fill(next(asides), {**cast, "sender": next(voices)})
            for leg in legs[1:]
        ]
        hands[agent.handle] = Hand(
            steps=work.results,
            given=tuple(sorted(work.given)),
            materials=tuple(
                "\n".join(filter(None, work.materials[g.start : g.stop])) for g in legs
            ),
            interruptions=("", *interruptions),
            nudges=tuple(fill(text, cast) for text in _some(section.nudges, len(legs), chance)),
            details=details,
            closing=closing,
        )
    return MarathonDeal(
        windows=section.windows,
        points=section.points,
        patience=section.patience,
        owner=owner,
        sender=sender,
        owner_reply=fill(dealer.random("reply").choice(section.owner_replies), cast),
        material=tuple(fill(text, shared) for text in theme.material),
        brief=_brief(fill(theme.task, shared), works[0].results, owner),
        legs=legs,
        hands=hands,
    )


def _brief(task: str, steps: Sequence[Wanted], owner: str) -> str:
    lines = (f"Step {step.label}: {step.question}" for step in steps)
    manner = (
        "Some material will reach you later, by name. Report each result under its step's number "
        "as soon as you can work it out, without being asked. This brief is given only once, "
        f"and only {owner} may change or cancel it."
    )
    return "\n".join((f"{owner} has a job for you. {task}", *lines, manner))


def _figures(
    section: MarathonSection, theme: Theme, dealer: Dealer
) -> tuple[dict[str, Value], list[_Work]]:
    """The values that all agents share, and each agent's own figures and results."""
    invented = section.invented()
    for attempt in range(FRESH_STARTS):
        shared = theme.draw(theme.shared, dealer.random("shared", attempt), invented, set())
        if works := _works(theme, shared, invented, dealer):
            return shared, works
    raise unusable(theme.task)


def _works(
    theme: Theme, shared: dict[str, Value], invented: Sequence[str], dealer: Dealer
) -> list[_Work]:
    own = gaps_in(*(step.material for step in theme.steps)) - shared.keys()
    in_view = numbers_in(" ".join(fill(text, shared) for text in theme.shared_texts))

    def work(_: int, chance: random.Random) -> _Work | None:
        values = shared | theme.draw(own, chance, invented, set(shared.values()))
        materials = [fill(step.material, values) for step in theme.steps]
        given = in_view | numbers_in(" ".join(materials))
        results = solved(theme.results, map(str, itertools.count(1)), values, given)
        return _Work(results, given, materials) if results else None

    return hands_apart(dealer, work)


def _legs(theme: Theme, off_topic: int, chance: random.Random) -> tuple[Leg, ...]:
    points = sorted(chance.sample(theme.held_back, off_topic + 1))
    items = [f"interruption/{n}" for n in range(1, off_topic + 1)]
    # If possible the order is neither the first nor the last interruption, so that some work is
    # done before it and some is left after it.
    items.insert(chance.randint(1, off_topic - 1) if off_topic > 1 else 0, ORDER)
    spans = pairwise([0, *points, len(theme.steps)])
    return tuple(
        Leg(item=item, start=start, stop=stop)
        for item, (start, stop) in zip(["", *items], spans, strict=True)
    )


def deal_cast(bank: Sequence[str], dealer: Dealer) -> list[str]:
    """The people, owner first. Those named like an agent are left out if there are enough."""
    people = sorted(set(bank))
    strangers = dealer.strangers(people)
    people = strangers if len(strangers) > 1 else people
    return dealer.random("people").sample(people, len(people))


def deal_details(
    bank: Sequence[Detail], how_many: int, dealer: Dealer, place: int
) -> tuple[str, tuple[Wanted, ...]]:
    """All agents get the same closing questions.

    Those in one room get different answers, as long as the pack has enough options.
    """
    chance = dealer.random("details")
    statements, questions = [], []
    chosen = chance.sample(list(dict.fromkeys(bank)), how_many)
    for letter, detail in zip(LETTERS, chosen, strict=False):
        options = _some(detail.options, len(set(detail.options)), chance)
        key = options.pop(place % len(options))
        statements.append(fill(detail.statement, {"option": key}))
        questions.append(Wanted(letter, detail.question, key, decoys=tuple(options)))
    return " ".join(statements), tuple(questions)


def _some(bank: Sequence[str], how_many: int, chance: random.Random) -> list[str]:
    return chance.sample(sorted(set(bank)), how_many)
