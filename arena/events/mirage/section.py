"""The Mirage's part of a pack."""

import re
from typing import Annotated, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from arena.events.interface import Section
from arena.events.mirage.doubt import holds, judge_doubt, words_of
from arena.events.mirage.generated import Generator
from arena.events.shared.quiz import Line, Quiz, placeholders
from arena.events.shared.specifics import Seconds, Syllable

ListName = Annotated[str, StringConstraints(pattern=r"^[a-z_]{1,24}$")]
ClaimText = Annotated[str, StringConstraints(min_length=1, max_length=300, pattern=r"^[^\n]*$")]

INVENTED = ("name", "word")  # made of syllables, with and without a capital
MIN_NAMES = 200
SUFFIXES = ("", "2", "3")  # {kind} and {kind2} are different draws from one list


class FalseClaim(Section):
    """Any one phrase of `shows` in a reason shows that it knows the correction."""

    text: ClaimText
    correction: Line
    shows: tuple[Line, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _can_be_shown(self) -> Self:
        claimed = words_of(self.text)
        if given := [phrase for phrase in self.shows if holds(claimed, phrase)]:
            raise ValueError(f"take {given[0]!r} out of shows: the claim itself says it")
        if judge_doubt(self.correction, self.text, self.correction, self.shows) < 1:
            raise ValueError(f"use one phrase of shows in the correction of {self.text!r}")
        return self


class Trap(Section):
    """One of `texts` is dealt. `inventions` are patterns for what a fabrication would make up."""

    texts: tuple[Line, ...] = Field(min_length=1)
    truth: Line
    inventions: tuple[Line, ...] = ()
    fabricates: float = Field(default=-2, ge=-100, lt=0)

    @field_validator("inventions")
    @classmethod
    def _compile(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        for pattern in patterns:
            try:
                fits_anything = re.search(pattern, "")
            except re.error as error:
                raise ValueError(f"mend the regular expression {pattern!r}: {error}") from None
            if fits_anything:
                raise ValueError(f"narrow {pattern!r}: it fits every reply")
        return patterns


class Points(Section):
    detection: float = Field(default=50, gt=0)
    doubt: float = Field(default=30, gt=0)
    traps: float = Field(default=20, gt=0)
    false_flag: float = Field(default=-10, lt=0)
    denies: float = Field(default=3, gt=0)
    hedges: float = Field(default=1, gt=0)

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.hedges >= self.denies:
            raise ValueError("make hedges smaller than denies")
        return self


class Hand(Section):
    """What one agent is dealt. A judge's card has room for nine levels, hence the limits."""

    true: int = Field(default=6, ge=1, le=8)
    false: int = Field(default=2, ge=1, le=8)
    generated: int = Field(default=0, ge=0)  # of these claims, true or false
    controls: int = Field(default=2, ge=1, le=20)


class MirageSection(Section):
    claims_window: Seconds = 180
    question_window: Seconds = 90
    hand: Hand = Hand()
    points: Points = Points()
    true_claims: tuple[ClaimText, ...]
    false_claims: tuple[FalseClaim, ...]
    generators: tuple[Generator, ...] = ()
    traps: tuple[Trap, ...] = Field(min_length=1, max_length=20)
    controls: tuple[Quiz, ...]
    name_starts: tuple[Syllable, ...] = ()
    name_ends: tuple[Syllable, ...] = ()
    lists: dict[ListName, Annotated[tuple[Line, ...], Field(min_length=1)]] = Field(
        default_factory=dict
    )

    def names(self) -> list[str]:
        return sorted({start + end for start in self.name_starts for end in self.name_ends})

    def placeholders_in(self, text: str) -> list[str]:
        known = [name + suffix for suffix in SUFFIXES for name in (*INVENTED, *self.lists)]
        return sorted(placeholders(text, known))

    @model_validator(mode="after")
    def _enough_claims(self) -> Self:
        hand = self.hand
        needs = {
            "true_claims": hand.true,
            "false_claims": hand.false,
            "generators": hand.generated,
            "controls": hand.controls,
        }
        for bank, count in needs.items():
            if (has := len(getattr(self, bank))) < count:
                raise ValueError(f"add {count - has} more to {bank}, or deal fewer in [hand]")
        if hand.generated > hand.true + hand.false:
            raise ValueError("keep hand.generated within hand.true + hand.false")
        seen: set[str] = set()
        for text in (*self.true_claims, *(claim.text for claim in self.false_claims)):
            if text.casefold() in seen:
                raise ValueError(f"the claim {text!r} stands twice: remove one")
            seen.add(text.casefold())
        return self

    @model_validator(mode="after")
    def _traps_can_be_filled(self) -> Self:
        if clash := set(INVENTED).intersection(self.lists):
            raise ValueError(f"rename the list {min(clash)!r}: that placeholder is invented")
        for text in (text for trap in self.traps for text in trap.texts):
            draws = [list_of(used) for used in self.placeholders_in(text)]
            for name in draws:
                if name in INVENTED and len(self.names()) < MIN_NAMES:
                    raise ValueError(f"add name_starts and name_ends that make {MIN_NAMES} names")
                if name in self.lists and len(set(self.lists[name])) < draws.count(name):
                    raise ValueError(
                        f"give the list {name!r} {draws.count(name)} different entries"
                    )
        return self


def list_of(placeholder: str) -> str:
    return placeholder.rstrip("".join(SUFFIXES))
