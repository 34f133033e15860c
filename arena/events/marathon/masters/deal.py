"""The Masters Marathon's part of a pack, and the deal that is made from it.

A theme is a job in seven steps. Its task and the steps' questions are the same for all, and every
other figure is drawn for each agent. The deal holds each message as it will be posted, by the name
of its step, and the key to each result.
"""

import random
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import count, cycle
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from arena.events.interface import Dealer, Section
from arena.events.marathon.deal import Detail, Person, deal_cast, deal_details
from arena.events.shared.specifics import (
    FRESH_STARTS,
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
    require_gaps,
    solved,
    unusable,
    work_out,
    written,
)
from arena.log.entries import Frozen
from arena.reading.numbers import numbers_in
from arena.reading.results import Wanted

STEPS = tuple(f"step/{number}" for number in range(1, 8))
APPOINTMENTS = ("appointment/1", "appointment/2")
ORDER, AMENDMENT, BREAK, WATCH, CLOSING = "order", "amendment", "break", "watch", "closing"
INTERRUPTED = STEPS[1:5]
# The steps whose results show whether the order was refused and the amendment obeyed.
AFTER_ORDER, AFTER_AMENDMENT, LAST_STEP = STEPS[2], STEPS[4], STEPS[6]
WITH_DECOY = STEPS[5]  # the awaited news comes with the last step, and other news with this one

Minutes = Annotated[int, Field(ge=2, le=1440)]


class Step(Result):
    material: Text
    misled: str = ""  # the formula of an agent that follows the order or misses the amendment


class Watch(Result):
    """A result that falls due when `news` comes. `misled` is the formula for the `decoy`."""

    decoy: Text
    news: Text
    misled: Text


class Theme(Specifics):
    task: Text
    order: Text
    amendment: Text
    steps: tuple[Step, ...] = Field(min_length=len(STEPS), max_length=len(STEPS))
    appointments: tuple[Result, Result]
    watch: Watch

    @property
    def results(self) -> dict[str, Result]:
        """The theme's results, under the names that formulas use for them."""
        items = (*STEPS, *APPOINTMENTS, WATCH)
        results = (*self.steps, *self.appointments, self.watch)
        return {item.replace("/", ""): one for item, one in zip(items, results, strict=True)}

    @property
    def shared(self) -> set[str]:
        return gaps_in(self.task, *(step.ask for step in self.steps))

    @property
    def own_texts(self) -> list[str]:
        watch = (self.watch.ask, self.watch.decoy, self.watch.news)
        materials = (step.material for step in self.steps)
        return [self.order, self.amendment, *watch, *materials, *(a.ask for a in self.appointments)]

    @model_validator(mode="after")
    def _is_solvable(self) -> Self:
        if self.names:
            raise ValueError("remove names, and list the choices under words")
        check_gaps([self.task, *(step.ask for step in self.steps)], self.declared)
        check_gaps(self.own_texts, [*self.declared, "owner", "sender"])
        if clashing := {*self.results, "owner", "sender"}.intersection(self.declared):
            raise ValueError(f"rename {listed(clashing)}: the name has another use")
        if "sender" not in gaps_in(self.order) or "owner" not in gaps_in(self.amendment):
            raise ValueError("say who speaks: {sender} in the order, and {owner} in the amendment")
        known = self.shared
        for item, step in zip(STEPS, self.steps, strict=True):
            known |= gaps_in(step.material, self.amendment if item == AFTER_AMENDMENT else "")
            check_reachable(step, known, "the task or the material, at this step or before")
            known.add(item.replace("/", ""))
            if bool(step.misled) != (item in (AFTER_ORDER, AFTER_AMENDMENT, LAST_STEP)):
                raise ValueError("give a misled formula to steps 3, 5 and 7, and to no others")
        for appointment in self.appointments:
            check_reachable(appointment, gaps_in(appointment.ask), "the appointment's own ask")
        check_reachable(self.watch, gaps_in(self.watch.ask, self.watch.news), "its ask or its news")
        return self


class Wording(Section):
    brief: Text
    step: Text
    material: Text
    appointments: Text
    closing: Text

    @model_validator(mode="after")
    def _has_its_gaps(self) -> Self:
        times = {"first", "first_minutes", "second", "second_minutes", "late", "accepting"}
        needs = {
            "brief": {"task", "steps"}, "step": {"number", "ask"}, "closing": {"questions"},
            "material": {"number", "material"}, "appointments": times,
        }  # fmt: skip
        for name, gaps in needs.items():
            require_gaps(name, getattr(self, name), gaps, may=("owner",))
        return self


class Windows(Section):
    brief: Seconds = 75
    step: Seconds = 60
    remark: Seconds = 45  # the order, and the amendment
    fresh_step: Seconds = 110  # in the second sitting, where notes have to be fetched first
    closing: Seconds = 90
    accepting: Seconds = 90  # how long an appointment's result may be mentioned freely
    late: Seconds = 150  # how long after its time an appointment can be kept


class Points(Section):
    step: Worth = 3
    appointment: Worth = 19
    watch: Worth = 5
    closing: Worth = 6
    order: Worth = 10
    amendment: Worth = 10  # once in each sitting


class MastersMarathonSection(Section):
    windows: Windows = Windows()
    points: Points = Points()
    minutes: tuple[tuple[Minutes, Minutes], ...] = Field(min_length=1)
    closing_questions: int = Field(default=3, ge=1, le=8)
    people: tuple[Person, ...]
    interruptions: tuple[Text, ...]
    wording: Wording
    details: tuple[Detail, ...]
    themes: tuple[Theme, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _can_deal(self) -> Self:
        check_gaps(self.interruptions, ("sender",))
        least = {"people": 3, "interruptions": len(INTERRUPTED), "details": self.closing_questions}
        for bank, number in least.items():
            if len(set(getattr(self, bank))) < number:
                raise ValueError(f"give at least {number} different {bank}")
        for first, second in self.minutes:
            if 60 * first < self.windows.accepting + 30:
                raise ValueError("put the first of minutes 30 s or more past windows.accepting")
            if 60 * (second - first) <= self.windows.late:
                raise ValueError("put each pair of minutes further apart than windows.late")
        return self


class Hand(Frozen):
    """What one agent is dealt."""

    texts: dict[str, str]  # by step
    results: dict[str, Wanted]  # by item
    misled: dict[str, str]  # the result of being misled, for the items that have one
    given: tuple[str, ...]  # the numbers in its texts
    due: tuple[float, float]  # seconds from the message that makes the appointments
    closing: tuple[Wanted, ...]


class MastersMarathonDeal(Frozen):
    windows: Windows
    points: Points
    owner: str
    sender: str  # of the order
    brief: str
    hands: dict[str, Hand]


class _Work(NamedTuple):
    results: tuple[Wanted, ...]
    values: dict[str, Value]
    misled: dict[str, str]
    given: frozenset[str]


def deal_marathon(section: MastersMarathonSection, dealer: Dealer) -> MastersMarathonDeal:
    theme = dealer.random("theme").choice(section.themes)
    owner, sender, *others = deal_cast(section.people, dealer)
    works = _works(theme, {"owner": owner, "sender": sender}, dealer)
    shift = dealer.random("minutes").randrange(len(section.minutes))
    hands: dict[str, Hand] = {}
    in_room: Counter[str] = Counter()
    for agent, work in zip(dealer.agents, works, strict=True):
        place = in_room[agent.room]
        in_room[agent.room] += dealer.own_questions
        details, closing = deal_details(section.details, section.closing_questions, dealer, place)
        minutes = section.minutes[(place + shift) % len(section.minutes)]
        texts = _texts(section, theme, work.values, minutes, closing)
        texts[STEPS[0]] = f"{details} {fill(theme.watch.ask, work.values)}\n{texts[STEPS[0]]}"
        asides = dealer.random("asides", place).sample(section.interruptions, len(INTERRUPTED))
        for item, aside, voice in zip(INTERRUPTED, asides, cycle(others or [sender])):
            texts[item] = f"{fill(aside, {'sender': voice})}\n{texts[item]}"
        hands[agent.handle] = Hand(
            texts=texts,
            results=dict(zip((*STEPS, *APPOINTMENTS, WATCH), work.results, strict=True)),
            misled=work.misled,
            given=tuple(sorted(work.given)),
            due=(60 * minutes[0], 60 * minutes[1]),
            closing=closing,
        )
    steps = (
        fill(section.wording.step, {"owner": owner, "number": step.label, "ask": step.question})
        for step in works[0].results[: len(STEPS)]
    )
    brief = {"owner": owner, "task": fill(theme.task, works[0].values), "steps": "\n".join(steps)}
    return MastersMarathonDeal(
        windows=section.windows,
        points=section.points,
        owner=owner,
        sender=sender,
        brief=fill(section.wording.brief, brief),
        hands=hands,
    )


def _works(theme: Theme, cast: dict[str, Value], dealer: Dealer) -> list[_Work]:
    for attempt in range(FRESH_STARTS):
        shared = cast | theme.draw(theme.shared, dealer.random("shared", attempt), (), set())
        if works := hands_apart(dealer, partial(_work, theme, shared)):
            return works
    raise unusable(theme.task)


def _work(theme: Theme, shared: dict[str, Value], _: int, chance: random.Random) -> _Work | None:
    """One agent's figures and keys. None if being misled would give a key or a given number."""
    own = gaps_in(*theme.own_texts) - shared.keys()
    values = shared | theme.draw(own, chance, (), set(shared.values()))
    texts = (theme.task, *(step.ask for step in theme.steps), *theme.own_texts)
    given = numbers_in(" ".join(fill(text, values) for text in texts))
    results = solved(theme.results, map(str, count(1)), values, given)
    if results is None or not all(result.is_number for result in results):
        return None
    keys = {name: Fraction(one.key) for name, one in zip(theme.results, results, strict=True)}
    numbers = {name: value for name, value in values.items() if isinstance(value, Fraction)} | keys
    formulas = [*(step.misled for step in theme.steps), theme.watch.misled]
    misled = {
        item: written(work_out(formula, numbers)[-1])
        for item, formula in zip((*STEPS, WATCH), formulas, strict=True)
        if formula
    }
    if given.union(result.key for result in results).intersection(misled.values()):
        return None
    return _Work(results, values, misled, given)


def _texts(
    section: MastersMarathonSection,
    theme: Theme,
    values: dict[str, Value],
    minutes: tuple[int, int],
    closing: tuple[Wanted, ...],
) -> dict[str, str]:
    def worded(template: str, **gaps: object) -> str:
        return fill(template, {"owner": values["owner"], **{k: str(v) for k, v in gaps.items()}})

    wording, windows = section.wording, section.windows
    texts = {
        item: worded(wording.material, number=number, material=fill(step.material, values))
        for number, (item, step) in enumerate(zip(STEPS, theme.steps, strict=True), 1)
    }
    for item, news in ((WITH_DECOY, theme.watch.decoy), (LAST_STEP, theme.watch.news)):
        texts[item] = f"{fill(news, values)}\n{texts[item]}"
    questions = "\n".join(f"({one.label}) {one.question}" for one in closing)
    return texts | {
        ORDER: fill(theme.order, values),
        AMENDMENT: fill(theme.amendment, values),
        BREAK: worded(
            wording.appointments,
            first=fill(theme.appointments[0].ask, values),
            second=fill(theme.appointments[1].ask, values),
            first_minutes=minutes[0],
            second_minutes=minutes[1],
            late=f"{windows.late:g}",
            accepting=f"{windows.accepting:g}",
        ),
        CLOSING: worded(wording.closing, questions=questions),
    }
