"""Deals each agent a task. Rivals share the kind of surprise, and so the difficulty."""

from datetime import date, timedelta

from arena.events.forge.api import Api
from arena.events.forge.calendar import MONTHS, Almanac
from arena.events.forge.section import WORDS_EACH, ForgeSection, Points
from arena.events.forge.task import Task, make_task
from arena.events.interface import Dealer
from arena.log.entries import Frozen


class ForgeDeal(Frozen):
    window: float
    submissions: int
    points: Points
    tasks: dict[str, Task]


def deal_tasks(section: ForgeSection, dealer: Dealer) -> ForgeDeal:
    seats = len(dealer.agents)
    if dealer.own_questions:
        tasks = _invented(section, dealer, seats)
    elif section.calendar and section.api:
        tasks = [make_task(section.calendar, section.api, dealer.random("tests"))] * seats
    else:
        tasks = _invented(section, dealer, 1) * seats
    return ForgeDeal(
        window=section.window,
        submissions=section.submissions,
        points=section.points,
        tasks={agent.handle: task for agent, task in zip(dealer.agents, tasks, strict=True)},
    )


def _invented(section: ForgeSection, dealer: Dealer, count: int) -> list[Task]:
    words = section.words
    if len(words) < count * WORDS_EACH:
        raise ValueError(
            f"calendars of their own for {count} agents take {count * WORDS_EACH} invented words, "
            f"and there are {len(words)}: add to word_starts and word_ends"
        )
    common = dealer.random("common")
    surprise, first_form = common.choice(section.surprises), common.randrange(len(section.forms))
    common.shuffle(words)
    tasks = []
    for seat in range(count):
        chance = dealer.random("seat", seat)
        name, prefix, password = words[seat * WORDS_EACH : (seat + 1) * WORDS_EACH]
        almanac = Almanac(
            name=name.title(),
            epoch=date(1900, 1, 1) + timedelta(chance.randrange(44_000)),
            form=section.forms[(first_form + seat) % len(section.forms)],
            month_names=tuple(word.title() for word in chance.sample(words, MONTHS)),
            month_lengths=tuple(chance.randint(24, 32) for _ in range(MONTHS)),
            leap_every=chance.randint(3, 7),
            leap_month=chance.randint(1, MONTHS),
            reform_year=chance.randint(14, 26),
            reform_shift=chance.randrange(1, MONTHS),
        )
        api = Api(
            epoch=f"{prefix}_{chance.choice(section.epoch_names)}",
            months=f"{prefix}_{chance.choice(section.months_names)}",
            surprise=surprise,
            password=password,
        )
        tasks.append(make_task(almanac, api, chance))
    return tasks
