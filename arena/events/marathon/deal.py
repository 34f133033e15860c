"""One theme and one schedule for everyone; figures, details and interruptions for each agent."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import count, cycle, pairwise
from typing import NamedTuple

from arena.events.interface import Dealer
from arena.events.marathon.section import Detail, MarathonSection, Points, Theme, Windows
from arena.events.shared.keys import FRESH_STARTS, hands_apart, solved, unusable
from arena.events.shared.specifics import LETTERS, Value, fill, gaps_in
from arena.log.entries import Frozen
from arena.reading.numbers import numbers_in
from arena.reading.results import Wanted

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
    """What is one agent's own. Texts run parallel to the legs."""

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
    """The shared specifics, and each agent's own work on them."""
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
        results = solved(theme.results, map(str, count(1)), values, given)
        return _Work(results, given, materials) if results else None

    return hands_apart(dealer, work)


def _legs(theme: Theme, off_topic: int, chance: random.Random) -> tuple[Leg, ...]:
    points = sorted(chance.sample(theme.held_back, off_topic + 1))
    items = [f"interruption/{n}" for n in range(1, off_topic + 1)]
    # Neither first nor last where there is a choice, so that there is work to lose either way.
    items.insert(chance.randint(1, off_topic - 1) if off_topic > 1 else 0, ORDER)
    spans = pairwise([0, *points, len(theme.steps)])
    return tuple(
        Leg(item=item, start=start, stop=stop)
        for item, (start, stop) in zip(["", *items], spans, strict=True)
    )


def deal_cast(bank: Sequence[str], dealer: Dealer) -> list[str]:
    """The owner first. Namesakes of competitors are left out if the pack has enough others."""
    people = sorted(set(bank))
    strangers = dealer.strangers(people)
    people = strangers if len(strangers) > 1 else people
    return dealer.random("people").sample(people, len(people))


def deal_details(
    bank: Sequence[Detail], how_many: int, dealer: Dealer, place: int
) -> tuple[str, tuple[Wanted, ...]]:
    """All get the same questions. Each place in a room gets other answers, while they last."""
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
