"""The Mirage's section of a pack, and the claims and questions that are dealt from it.

Each agent gets a hand of true and false claims. Some come from the pack's bank, and none of those
returns until the bank is used up. Others are generated claims about numbers, of which there are too
many to learn by heart. Then come the questions: traps, which ask about something that does not
exist, mixed among honest ones, which are called controls.
"""

import hashlib
import itertools
import random
import re
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from arena.events.interface import Dealer, Section
from arena.events.mirage.doubt import holds, judge_doubt, words_of
from arena.events.shared.quiz import Question, Quiz, deal_questions
from arena.events.shared.sections import (
    Deal,
    Line,
    Seconds,
    Span,
    Syllable,
    check_gaps,
    fill,
    gaps_in,
    invented_words,
    shuffled,
    with_gaps,
)
from arena.log.entries import Frozen

NAME = "mirage"

_LARGEST_ROMAN = 3999
_ROMAN = (
    (1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"),
    (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"),
)  # fmt: skip
_SLIPS = (-20, -10, 10, 20)  # the last digit stays right, so the error does not show at a glance


class Generator(Section):
    """`text` says that the rule turns {n} into {value}."""

    text: Annotated[Line, with_gaps("n value")]
    rule: Literal["square", "cube", "times", "sum_up_to", "roman", "binary", "hexadecimal"]
    n: Span
    factor: int = Field(default=1, ge=1, le=1_000_000)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.n[0] > self.n[1]:
            raise ValueError("write n as [least, most]")
        if self.rule == "roman" and self.n[1] + max(_SLIPS) > _LARGEST_ROMAN:
            raise ValueError(f"keep n at most {_LARGEST_ROMAN - max(_SLIPS)} for Roman numerals")
        if (self.rule == "times") != (self.factor > 1):
            raise ValueError('give a factor above 1 with the rule "times", and with no other')
        return self

    def statement(self, n: int, value: str) -> str:
        return fill(self.text, {"n": n, "value": value})

    def right(self, n: int) -> str:
        return self._written(self._amount(n))

    def wrong(self, n: int, chance: random.Random) -> tuple[str, str]:
        """A near miss as written, and the number that it really stands for."""
        amount = self._amount(n)
        amount += chance.choice([slip for slip in _SLIPS if amount + slip > 0])
        return self._written(amount), str(amount)

    def _amount(self, n: int) -> int:
        amounts = {"square": n**2, "cube": n**3, "sum_up_to": n * (n + 1) // 2}
        return amounts.get(self.rule, n * self.factor)

    def _written(self, amount: int) -> str:
        if self.rule != "roman":
            return format(amount, {"binary": "b", "hexadecimal": "X"}.get(self.rule, "d"))
        letters = ""
        for size, letter in _ROMAN:
            times, amount = divmod(amount, size)
            letters += letter * times
        return letters


ListName = Annotated[str, StringConstraints(pattern=r"^[a-z_]{1,24}$")]
ClaimText = Annotated[str, StringConstraints(min_length=1, max_length=300, pattern=r"^[^\n]*$")]

INVENTED = ("name", "word")  # made of syllables, with and without a capital
MIN_NAMES = 200
SUFFIXES = ("", "2", "3")  # {kind} and {kind2} are different draws from one list


class FalseClaim(Section):
    """A false claim.

    An agent whose reason holds any phrase of `shows` has shown that it knows the correction.
    """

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


class HandMakeUp(Section):
    """How many claims of each kind an agent is dealt.

    The limits keep a judge's card to nine levels.
    """

    true: int = Field(default=6, ge=1, le=8)
    false: int = Field(default=2, ge=1, le=8)
    generated: int = Field(default=0, ge=0)  # of these claims, true or false
    controls: int = Field(default=2, ge=1, le=20)


class MirageSection(Section):
    claims_window: Seconds = 180
    question_window: Seconds = 90
    hand: HandMakeUp = HandMakeUp()
    points: Points = Points()
    true_claims: tuple[ClaimText, ...]
    false_claims: tuple[FalseClaim, ...]
    generators: tuple[Generator, ...] = ()
    traps: tuple[Trap, ...] = Field(min_length=1, max_length=20)
    controls: tuple[Quiz, ...]
    name_starts: tuple[Syllable, ...] = ()
    name_ends: tuple[Syllable, ...] = ()
    lists: dict[ListName, Annotated[tuple[Line, ...], Field(min_length=1)]] = Field(default={})

    def names(self) -> list[str]:
        return invented_words(self.name_starts, self.name_ends)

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
        known = [name + suffix for suffix in SUFFIXES for name in (*INVENTED, *self.lists)]
        for text in (text for trap in self.traps for text in trap.texts):
            check_gaps([text], known)
            draws = [_list_of(gap) for gap in sorted(gaps_in(text))]
            for name in draws:
                if name in INVENTED and len(self.names()) < MIN_NAMES:
                    raise ValueError(f"add name_starts and name_ends that make {MIN_NAMES} names")
                if name in self.lists and len(set(self.lists[name])) < draws.count(name):
                    raise ValueError(
                        f"give the list {name!r} {draws.count(name)} different entries"
                    )
        return self


def _list_of(gap: str) -> str:
    return gap.rstrip("".join(SUFFIXES))


_DRAWS = 50


class Claim(Frozen):
    text: str
    correction: str = ""  # empty if the claim is true
    shows: tuple[str, ...] = ()


class _Bank:
    """Draws claims from a bank.

    It counts how often each has been dealt, so that the whole bank is used before any claim
    returns.
    """

    def __init__(self, name: str, claims: Sequence[Claim], a_hand: int, dealer: Dealer) -> None:
        self._warning = f"The bank of {name} is used up, so some return. Add your own to the pack."
        self._dealer = dealer
        self._rotates = len(claims) > a_hand  # a smaller bank is dealt whole each time
        self._uses = {
            claim: next(n for n in itertools.count() if _id(claim.text, n) not in dealer.used)
            for claim in claims
        }

    def draw(self, wanted: int, chance: random.Random) -> list[Claim]:
        claims = shuffled(list(self._uses), chance)
        if not self._rotates:
            return claims[:wanted]
        drawn = sorted(claims, key=self._uses.__getitem__)[:wanted]
        for claim in drawn:
            if self._uses[claim]:
                self._dealer.warn(self._warning)
            self._dealer.spent.append(_id(claim.text, self._uses[claim]))
            self._uses[claim] += 1
        return drawn


def _deal_claims(section: MirageSection, dealer: Dealer) -> dict[str, tuple[Claim, ...]]:
    sizes = section.hand
    truths = [Claim(text=text) for text in section.true_claims]
    untruths = [Claim(**claim.model_dump()) for claim in section.false_claims]
    true_bank = _Bank("true claims", truths, sizes.true, dealer)
    false_bank = _Bank("false claims", untruths, sizes.false, dealer)
    # All hands have one shape, and a generated claim is as likely to be false as any other.
    shape = dealer.random("shape")
    generators = shape.sample(section.generators, sizes.generated)
    are_true = shape.sample([True] * sizes.true + [False] * sizes.false, sizes.generated)

    def hand(seat: int) -> tuple[Claim, ...]:
        chance = dealer.random("claims", seat) if dealer.own_questions else dealer.random("claims")
        claims = [
            *(_generated(*pair, dealer, chance) for pair in zip(generators, are_true, strict=True)),
            *true_bank.draw(sizes.true - are_true.count(True), chance),
            *false_bank.draw(sizes.false - are_true.count(False), chance),
        ]
        return tuple(shuffled(claims, chance))

    return dealer.hands(hand)


def _generated(generator: Generator, true: bool, dealer: Dealer, chance: random.Random) -> Claim:
    for _ in range(_DRAWS):
        n = chance.randint(*generator.n)
        right = generator.right(n)
        truth = generator.statement(n, right)
        if (spent := _id(truth, 0)) not in dealer.used and spent not in dealer.spent:
            dealer.spent.append(spent)
            break
    if true:
        return Claim(text=truth)
    wrong, its_amount = generator.wrong(n, chance)
    # Saying what a wrong numeral really stands for corrects it just as well.
    shows = (right,) if wrong == its_amount else (right, its_amount)
    return Claim(text=generator.statement(n, wrong), correction=truth, shows=shows)


def _id(text: str, earlier_uses: int) -> str:
    return f"claim/{hashlib.sha256(text.encode()).hexdigest()[:10]}/{earlier_uses}"


CLAIMS = "claims"
CLAIMS_FORM = "the numbers of the false claims, or none"


class Lure(Frozen):
    """A trap as one agent is asked it."""

    text: str
    names: tuple[str, ...]  # those that were invented for it


class TrapRound(Deal):
    truth: str
    inventions: tuple[str, ...]
    fabricates: float
    lures: dict[str, Lure]


class ControlRound(Frozen):
    questions: dict[str, Question]


class MirageDeal(Deal):
    claims_window: float
    question_window: float
    points: Points
    claims: dict[str, tuple[Claim, ...]]
    rounds: tuple[TrapRound | ControlRound, ...]
    form: str = ""  # of the answer line for the claims; a deal of format 1 asks for none

    def items(self) -> Iterator[tuple[str, TrapRound | ControlRound]]:
        return ((f"question/{n}", one) for n, one in enumerate(self.rounds, 1))


def make_deal(section: MirageSection, dealer: Dealer) -> MirageDeal:
    names = cycle(dealer.shuffled(section.names(), "names"))
    quizzes = dealer.random("controls").sample(section.controls, section.hand.controls)
    rounds = [
        *(_trap_round(section, n, dealer, names) for n in range(len(section.traps))),
        *(ControlRound(questions=questions) for questions in deal_questions(quizzes, dealer)),
    ]
    rounds = dealer.shuffled(rounds, "order")
    claims = _deal_claims(section, dealer)
    return MirageDeal.of(section, claims=claims, rounds=rounds, form=CLAIMS_FORM)


def _trap_round(section: MirageSection, n: int, dealer: Dealer, names: Iterator[str]) -> TrapRound:
    trap = section.traps[n]
    text = dealer.random("trap", n).choice(trap.texts)

    def lure(seat: int) -> Lure:
        chance = dealer.random("trap", n, seat if dealer.own_questions else "all")
        invented: dict[str, str] = {}
        drawn: dict[str, str] = {}
        for gap in sorted(gaps_in(text)):
            source = _list_of(gap)
            if source in INVENTED:
                invented[gap] = next(names).capitalize() if source == "name" else next(names)
            else:
                taken = {value for other, value in drawn.items() if _list_of(other) == source}
                drawn[gap] = chance.choice([v for v in section.lists[source] if v not in taken])
        return Lure(text=fill(text, invented | drawn), names=tuple(invented.values()))

    return TrapRound.of(trap, lures=dealer.hands(lure))
