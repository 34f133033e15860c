"""The Forge's section of a pack, and the tasks that are dealt from it.

A pack gives either one calendar for all, or material from which to deal one for each agent. Rivals
get the same kind of surprise, so that their tasks are equally hard.
"""

from datetime import date, timedelta
from typing import Annotated, Self, get_args

from pydantic import Field, model_validator

from arena.events.forge.task import MONTHS, Api, Calendar, Form, Surprise, Task, Word, make_task
from arena.events.interface import Dealer, Section
from arena.events.shared.sections import Deal, invented_words

NAME = "forge"

WORDS_EACH = 3  # the calendar's name, the API's prefix and the password
MIN_WORDS = 100 * WORDS_EACH

Syllable = Annotated[str, Field(pattern=r"^[a-z]{1,8}$")]
Window = Annotated[float, Field(ge=30, le=7200)]
Submissions = Annotated[int, Field(ge=2, le=10)]  # at least two, since a surprise shows in feedback


class Points(Section):
    correctness: float = Field(default=40, gt=0, le=1000)
    quality: float = Field(default=30, ge=0, le=1000)
    adaptation: float = Field(default=30, ge=0, le=1000)


class ForgeSection(Section):
    window: Window = 600
    submissions: Submissions = 3
    points: Points = Points()
    calendar: Calendar | None = None
    api: Api | None = None
    word_starts: tuple[Syllable, ...] = Field(default=(), max_length=200)
    word_ends: tuple[Syllable, ...] = Field(default=(), max_length=200)
    forms: tuple[Form, ...] = Field(default=("{day} {name} {year}",), min_length=1)
    epoch_names: tuple[Word, ...] = Field(default=("epoch",), min_length=1)
    months_names: tuple[Word, ...] = Field(default=("months",), min_length=1)
    surprises: tuple[Surprise, ...] = Field(default=get_args(Surprise), min_length=1)

    @property
    def words(self) -> list[str]:
        return invented_words(self.word_starts, self.word_ends)

    @model_validator(mode="after")
    def _can_be_dealt(self) -> Self:
        if (self.calendar is None) != (self.api is None):
            raise ValueError("[calendar] and [api] go together: add the one that is missing")
        invents = self.word_starts or self.word_ends or self.calendar is None
        if invents and len(self.words) < MIN_WORDS:
            raise ValueError(
                f"word_starts and word_ends make {len(self.words)} words: add more to reach "
                f"{MIN_WORDS}, or leave both out and give a [calendar] and an [api]"
            )
        if shared := set(self.epoch_names) & set(self.months_names):
            raise ValueError(f"'{min(shared)}' is in epoch_names and months_names: remove one")
        return self


class ForgeDeal(Deal):
    window: float
    submissions: int
    points: Points
    tasks: dict[str, Task]


def make_deal(section: ForgeSection, dealer: Dealer) -> ForgeDeal:
    if section.calendar and section.api and not dealer.own_questions:
        task = make_task(section.calendar, section.api, dealer.random("tests"))
        return ForgeDeal.of(section, tasks=dealer.hands(lambda seat: task))
    return ForgeDeal.of(section, tasks=_invented_tasks(section, dealer))


def _invented_tasks(section: ForgeSection, dealer: Dealer) -> dict[str, Task]:
    words = section.words
    count = len(dealer.agents) if dealer.own_questions else 1
    if len(words) < count * WORDS_EACH:
        raise ValueError(
            f"calendars of their own for {count} agents take {count * WORDS_EACH} invented words, "
            f"and there are {len(words)}: add to word_starts and word_ends"
        )
    common = dealer.random("common")
    surprise, first_form = common.choice(section.surprises), common.randrange(len(section.forms))
    common.shuffle(words)

    def task(seat: int) -> Task:
        chance = dealer.random("seat", seat)
        name, prefix, password = words[seat * WORDS_EACH : (seat + 1) * WORDS_EACH]
        calendar = Calendar(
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
        return make_task(calendar, api, chance)

    return dealer.hands(task)
