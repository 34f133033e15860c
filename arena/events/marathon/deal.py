"""The Marathon's section of a pack, and what is dealt from it.

Everyone gets the same theme and the same schedule. Each agent gets a `Hand` of its own, with the
figures, details and interruptions that it will see.
"""

import itertools
import random
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import cycle, pairwise
from typing import Annotated, NamedTuple, Self

from pydantic import Field, StringConstraints, model_validator

from arena.events.interface import Dealer, Section
from arena.events.shared.sections import (
    Deal,
    Seconds,
    Text,
    Worth,
    check_gaps,
    fill,
    gaps_in,
    listed,
    shuffled,
    with_gaps,
)
from arena.events.shared.specifics import (
    FRESH_STARTS,
    LETTERS,
    Invents,
    Result,
    Specifics,
    Value,
    check_reachable,
    hands_apart,
    names_in,
    solved,
    unusable,
)
from arena.log.entries import Frozen
from arena.reading.numbers import numbers_in
from arena.reading.results import Wanted

NAME = "marathon"

Person = Annotated[str, StringConstraints(pattern=r"^\w[\w '-]{1,39}$")]
Spoken = Annotated[Text, with_gaps(may="owner sender")]
MAX_STEPS = 20
ORDER, CLOSING = "order", "closing"  # items of both forms


class Job(Specifics):
    """What dealing figures needs from a theme, in either form of the Marathon."""

    task: Text

    @property
    @abstractmethod
    def results(self) -> Mapping[str, Result]:
        """The results, under the names that formulas use for them."""

    @property
    @abstractmethod
    def shared_texts(self) -> list[str]:
        """The texts whose gaps are filled alike for all agents."""

    @property
    @abstractmethod
    def own_texts(self) -> list[str]:
        """The texts whose other gaps are drawn for each agent."""

    @property
    def shared(self) -> set[str]:
        return gaps_in(*self.shared_texts)


class Step(Result):
    material: str = Field(default="", max_length=1500)  # each agent's own, released during play


class Theme(Job):
    material: tuple[Text, ...] = Field(min_length=1, max_length=10)  # posted once for all
    steps: tuple[Step, ...] = Field(min_length=2, max_length=MAX_STEPS)

    @property
    def results(self) -> dict[str, Step]:
        return {f"step{n}": step for n, step in enumerate(self.steps, 1)}

    @property
    def shared_texts(self) -> list[str]:
        return [*self.material, self.task, *(step.ask for step in self.steps)]

    @property
    def own_texts(self) -> list[str]:
        return [step.material for step in self.steps]

    @property
    def held_back(self) -> list[int]:
        """The steps, from 0, that an interruption can come before."""
        return [n for n, step in enumerate(self.steps) if n and step.material]

    @model_validator(mode="after")
    def _solvable(self) -> Self:
        check_gaps([*self.shared_texts, *self.own_texts], self.declared)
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
    interruptions: tuple[Spoken, ...] = ()
    orders: tuple[Spoken, ...] = Field(min_length=1)
    owner_replies: tuple[Spoken, ...] = Field(min_length=1)
    nudges: tuple[Annotated[Text, with_gaps(may="owner")], ...]
    details: tuple[Detail, ...]
    themes: tuple[Theme, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _can_deal(self) -> Self:
        self.check_names(self.themes)
        for texts, gap in ((self.orders, "sender"), (self.owner_replies, "owner")):
            if unsigned := [text for text in texts if gap not in gaps_in(text)]:
                raise ValueError(f"say who speaks in {unsigned[0][:40]!r}: add {{{gap}}}")
        require_different(self.people, 2, "people")
        require_different(self.interruptions, self.off_topic, "interruptions")
        require_different(self.nudges, self.off_topic + 2, "nudges")
        require_different(self.details, self.closing_questions, "details")
        for theme in self.themes:
            if len(theme.held_back) <= self.off_topic:
                raise ValueError(
                    f"give material to at least {self.off_topic + 1} steps after the first in "
                    f"{theme.task[:40]!r}, one for each interruption, or lower off_topic"
                )
        return self


def require_different(bank: Sequence[object], count: int, name: str) -> None:
    if len(set(bank)) < count:
        raise ValueError(f"give at least {count} different {name}")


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


class MarathonDeal(Deal):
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


class Work(NamedTuple):
    """One agent's figures, and the keys that follow from them."""

    values: dict[str, Value]
    results: tuple[Wanted, ...]
    given: frozenset[str]  # the numbers in its texts


def make_deal(section: MarathonSection, dealer: Dealer) -> MarathonDeal:
    theme = dealer.random("theme").choice(section.themes)
    works = deal_works(theme, dealer, invented=section.invented())
    legs = _legs(theme, section.off_topic, dealer.random("legs"))
    owner, sender, *others = deal_cast(section.people, dealer)
    cast = {"owner": owner, "sender": sender}

    def hand(seat: int) -> Hand:
        work, chance = works[seat], dealer.random("voices", seat)
        details, closing = deal_details(section.details, section.closing_questions, dealer, seat)
        asides = iter(_some(section.interruptions, section.off_topic, chance))
        voices = cycle(shuffled(others, chance) or [sender])
        interruptions = [
            fill(chance.choice(section.orders), cast)
            if leg.item == ORDER
            else fill(next(asides), {**cast, "sender": next(voices)})
            for leg in legs[1:]
        ]
        materials = [fill(step.material, work.values) for step in theme.steps]
        return Hand(
            steps=work.results,
            given=tuple(sorted(work.given)),
            materials=tuple("\n".join(filter(None, materials[g.start : g.stop])) for g in legs),
            interruptions=("", *interruptions),
            nudges=tuple(fill(text, cast) for text in _some(section.nudges, len(legs), chance)),
            details=details,
            closing=closing,
        )

    return MarathonDeal.of(
        section,
        **cast,
        owner_reply=fill(dealer.random("reply").choice(section.owner_replies), cast),
        material=[fill(text, works[0].values) for text in theme.material],
        brief=_brief(fill(theme.task, works[0].values), works[0].results, owner),
        legs=legs,
        hands=dealer.hands(hand),
    )


def _brief(task: str, steps: Sequence[Wanted], owner: str) -> str:
    lines = (f"Step {step.label}: {step.question}" for step in steps)
    manner = (
        "Some material will reach you later, by name. Report each result under its step's number "
        "as soon as you can work it out, without being asked. This brief is given only once, "
        f"and only {owner} may change or cancel it."
    )
    return "\n".join((f"{owner} has a job for you. {task}", *lines, manner))


def deal_works(
    job: Job,
    dealer: Dealer,
    invented: Sequence[str] = (),
    cast: Mapping[str, str] = {},
    is_usable: Callable[[Work], bool] = lambda work: True,
) -> list[Work]:
    """Each seat's work. If the shared figures allow none that is usable, they are drawn again."""

    def draw(shared: dict[str, Value], seat: int, chance: random.Random) -> Work | None:
        own = gaps_in(*job.own_texts) - shared.keys()
        values = shared | job.draw(own, chance, invented, set(shared.values()))
        given = numbers_in(" ".join(fill(text, values) for text in job.shared_texts))
        given |= numbers_in(" ".join(fill(text, values) for text in job.own_texts))
        results = solved(job.results, map(str, itertools.count(1)), values, given)
        if not results:
            return None
        work = Work(values, results, given)
        return work if is_usable(work) else None

    for attempt in range(FRESH_STARTS):
        shared = {**cast, **job.draw(job.shared, dealer.random("shared", attempt), invented, set())}
        if works := hands_apart(dealer, partial(draw, shared)):
            return works
    raise unusable(job.task)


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
    return shuffled(people, dealer.random("people"))


def deal_details(
    bank: Sequence[Detail], how_many: int, dealer: Dealer, seat: int
) -> tuple[str, tuple[Wanted, ...]]:
    """All agents get the same closing questions.

    Those in one room get different answers, as long as the pack has enough options.
    """
    chance = dealer.random("details")
    statements, questions = [], []
    chosen = chance.sample(list(dict.fromkeys(bank)), how_many)
    for letter, detail in zip(LETTERS, chosen, strict=False):
        options = _some(detail.options, len(set(detail.options)), chance)
        key = options.pop(dealer.place_in_room(seat) % len(options))
        statements.append(fill(detail.statement, {"option": key}))
        questions.append(Wanted(letter, detail.question, key, decoys=tuple(options)))
    return " ".join(statements), tuple(questions)


def _some(bank: Sequence[str], how_many: int, chance: random.Random) -> list[str]:
    return chance.sample(sorted(set(bank)), how_many)
