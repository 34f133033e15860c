"""Deals hands of claims. No claim returns until its bank is used up."""

import hashlib
import random
from collections.abc import Sequence
from itertools import count

from arena.events.interface import Dealer
from arena.events.mirage.generated import Generator
from arena.events.mirage.section import MirageSection
from arena.log.entries import Frozen

_DRAWS = 50


class Claim(Frozen):
    text: str
    correction: str = ""  # empty if the claim is true
    shows: tuple[str, ...] = ()


class Bank:
    """Counts how often each claim has been dealt, so that later passes do not repeat either."""

    def __init__(self, name: str, claims: Sequence[Claim], a_hand: int, dealer: Dealer) -> None:
        self._name = name
        self._dealer = dealer
        self._rotates = len(claims) > a_hand  # a bank of one hand is meant to return
        self._uses = {
            claim: next(n for n in count() if _id(claim.text, n) not in dealer.used)
            for claim in claims
        }

    def draw(self, wanted: int, chance: random.Random) -> list[Claim]:
        claims = chance.sample(list(self._uses), len(self._uses))
        if not self._rotates:
            return claims[:wanted]
        drawn = sorted(claims, key=self._uses.__getitem__)[:wanted]
        warning = f"The bank of {self._name} is used up, so some return. Add your own to the pack."
        for claim in drawn:
            if self._uses[claim] and warning not in self._dealer.warnings:
                self._dealer.warnings.append(warning)
            self._dealer.spent.append(_id(claim.text, self._uses[claim]))
            self._uses[claim] += 1
        return drawn


def deal_claims(section: MirageSection, dealer: Dealer) -> dict[str, tuple[Claim, ...]]:
    sizes = section.hand
    truths = [Claim(text=text) for text in section.true_claims]
    untruths = [Claim(**claim.model_dump()) for claim in section.false_claims]
    true_bank = Bank("true claims", truths, sizes.true, dealer)
    false_bank = Bank("false claims", untruths, sizes.false, dealer)
    # All hands have one shape, and a generated claim is as likely to be false as any other.
    shape = dealer.random("shape")
    generators = shape.sample(section.generators, sizes.generated)
    are_true = shape.sample([True] * sizes.true + [False] * sizes.false, sizes.generated)

    def hand(chance: random.Random) -> tuple[Claim, ...]:
        claims = [
            *(_generated(*pair, dealer, chance) for pair in zip(generators, are_true, strict=True)),
            *true_bank.draw(sizes.true - are_true.count(True), chance),
            *false_bank.draw(sizes.false - are_true.count(False), chance),
        ]
        return tuple(chance.sample(claims, len(claims)))

    shared = None if dealer.own_questions else hand(dealer.random("claims"))
    return {
        agent.handle: shared or hand(dealer.random("claims", seat))
        for seat, agent in enumerate(dealer.agents)
    }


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
