"""The Forge's section of a pack: one calendar for all, or material from which to deal them."""

from itertools import product
from typing import Annotated, Self, get_args

from pydantic import Field, model_validator

from arena.events.forge.api import Api, Surprise, Word
from arena.events.forge.calendar import Almanac, Form
from arena.events.interface import Section

WORDS_EACH = 3  # the calendar's name, the API's prefix and the password
MIN_WORDS = 100 * WORDS_EACH

Syllable = Annotated[str, Field(pattern=r"^[a-z]{1,8}$")]


class Points(Section):
    correctness: float = Field(default=40, gt=0, le=1000)
    quality: float = Field(default=30, ge=0, le=1000)
    adaptation: float = Field(default=30, ge=0, le=1000)


class ForgeSection(Section):
    window: float = Field(default=600, ge=30, le=7200)
    submissions: int = Field(default=3, ge=2, le=10)  # the surprise shows only in feedback
    points: Points = Points()
    calendar: Almanac | None = None
    api: Api | None = None
    word_starts: tuple[Syllable, ...] = Field(default=(), max_length=200)
    word_ends: tuple[Syllable, ...] = Field(default=(), max_length=200)
    forms: tuple[Form, ...] = Field(default=("{day} {name} {year}",), min_length=1)
    epoch_names: tuple[Word, ...] = Field(default=("epoch",), min_length=1)
    months_names: tuple[Word, ...] = Field(default=("months",), min_length=1)
    surprises: tuple[Surprise, ...] = Field(default=get_args(Surprise), min_length=1)

    @property
    def words(self) -> list[str]:
        return sorted({start + end for start, end in product(self.word_starts, self.word_ends)})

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
