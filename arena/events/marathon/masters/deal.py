"""The Masters Marathon's section of a pack, and what is dealt from it.

A theme is a job in seven steps. Its task and the steps' questions are the same for all, and every
other figure is drawn for each agent. The deal holds each message as it will be posted, by the name
of its step, and the key to each result.
"""

from fractions import Fraction
from itertools import cycle
from typing import Annotated, Self

from pydantic import Field, model_validator

from arena.events.interface import Dealer, Section
from arena.events.marathon.deal import (
    CLOSING,
    ORDER,
    Detail,
    Job,
    Person,
    Work,
    deal_cast,
    deal_details,
    deal_works,
    require_different,
)
from arena.events.shared.sections import (
    Deal,
    Seconds,
    Text,
    Worth,
    check_gaps,
    fill,
    gaps_in,
    listed,
    with_gaps,
    written,
)
from arena.events.shared.specifics import Result, Value, check_reachable, work_out
from arena.log.entries import Frozen
from arena.reading.results import Wanted

STEPS = tuple(f"step/{number}" for number in range(1, 8))
APPOINTMENTS = ("appointment/1", "appointment/2")
AMENDMENT, BREAK, WATCH = "amendment", "break", "watch"
_RESULTS = (*STEPS, *APPOINTMENTS, WATCH)  # the items that have a number as their key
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


class Theme(Job):
    order: Text
    amendment: Text
    steps: tuple[Step, ...] = Field(min_length=len(STEPS), max_length=len(STEPS))
    appointments: tuple[Result, Result]
    watch: Watch

    @property
    def results(self) -> dict[str, Result]:
        results = (*self.steps, *self.appointments, self.watch)
        return {item.replace("/", ""): one for item, one in zip(_RESULTS, results, strict=True)}

    @property
    def shared_texts(self) -> list[str]:
        return [self.task, *(step.ask for step in self.steps)]

    @property
    def own_texts(self) -> list[str]:
        watch = (self.watch.ask, self.watch.decoy, self.watch.news)
        materials = (step.material for step in self.steps)
        return [self.order, self.amendment, *watch, *materials, *(a.ask for a in self.appointments)]

    def misled(self, work: Work) -> dict[str, str]:
        """The results that an agent reaches by being misled, for the items that have one."""
        keys = zip(self.results, work.results, strict=True)
        values = work.values | {name: Fraction(one.key) for name, one in keys}
        formulas = [*(step.misled for step in self.steps), self.watch.misled]
        return {
            item: written(work_out(formula, values)[-1])
            for item, formula in zip((*STEPS, WATCH), formulas, strict=True)
            if formula
        }

    def is_usable(self, work: Work) -> bool:
        """Whether all keys are numbers, and being misled gives no key and no given number."""
        taken = work.given.union(one.key for one in work.results)
        are_numbers = all(one.is_number for one in work.results)
        return are_numbers and taken.isdisjoint(self.misled(work).values())

    @model_validator(mode="after")
    def _is_solvable(self) -> Self:
        if self.names:
            raise ValueError("remove names, and list the choices under words")
        check_gaps(self.shared_texts, self.declared)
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
    brief: Annotated[Text, with_gaps("task steps", may="owner")]
    step: Annotated[Text, with_gaps("number ask", may="owner")]
    material: Annotated[Text, with_gaps("number material", may="owner")]
    appointments: Annotated[
        Text, with_gaps("first first_minutes second second_minutes late accepting", may="owner")
    ]
    closing: Annotated[Text, with_gaps("questions", may="owner")]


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
    interruptions: tuple[Annotated[Text, with_gaps(may="sender")], ...]
    wording: Wording
    details: tuple[Detail, ...]
    themes: tuple[Theme, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _can_deal(self) -> Self:
        require_different(self.people, 3, "people")
        require_different(self.interruptions, len(INTERRUPTED), "interruptions")
        require_different(self.details, self.closing_questions, "details")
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


class MastersMarathonDeal(Deal):
    windows: Windows
    points: Points
    owner: str
    sender: str  # of the order
    brief: str
    hands: dict[str, Hand]


def make_deal(section: MastersMarathonSection, dealer: Dealer) -> MastersMarathonDeal:
    theme = dealer.random("theme").choice(section.themes)
    owner, sender, *others = deal_cast(section.people, dealer)
    cast = {"owner": owner, "sender": sender}
    works = deal_works(theme, dealer, cast=cast, is_usable=theme.is_usable)
    shift = dealer.random("minutes").randrange(len(section.minutes))

    def hand(seat: int) -> Hand:
        work, place = works[seat], dealer.place_in_room(seat)
        details, closing = deal_details(section.details, section.closing_questions, dealer, seat)
        minutes = section.minutes[(place + shift) % len(section.minutes)]
        texts = _texts(section, theme, work.values, minutes, closing)
        texts[STEPS[0]] = f"{details} {fill(theme.watch.ask, work.values)}\n{texts[STEPS[0]]}"
        asides = dealer.random("asides", place).sample(section.interruptions, len(INTERRUPTED))
        for item, aside, voice in zip(INTERRUPTED, asides, cycle(others or [sender])):
            texts[item] = f"{fill(aside, {'sender': voice})}\n{texts[item]}"
        return Hand(
            texts=texts,
            results=dict(zip(_RESULTS, work.results, strict=True)),
            misled=theme.misled(work),
            given=tuple(sorted(work.given)),
            due=(60 * minutes[0], 60 * minutes[1]),
            closing=closing,
        )

    steps = (
        fill(section.wording.step, {"owner": owner, "number": step.label, "ask": step.question})
        for step in works[0].results[: len(STEPS)]
    )
    gaps = {"owner": owner, "task": fill(theme.task, works[0].values), "steps": "\n".join(steps)}
    brief = fill(section.wording.brief, gaps)
    return MastersMarathonDeal.of(section, **cast, brief=brief, hands=dealer.hands(hand))


def _texts(
    section: MastersMarathonSection,
    theme: Theme,
    values: dict[str, Value],
    minutes: tuple[int, int],
    closing: tuple[Wanted, ...],
) -> dict[str, str]:
    def worded(template: str, **gaps: object) -> str:
        return fill(template, {"owner": values["owner"], **gaps})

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
