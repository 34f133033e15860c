"""An agent's claims, and its traps mixed among honest control questions."""

import random
from collections.abc import Iterator
from itertools import cycle

from arena.events.interface import Dealer
from arena.events.mirage.claims import Claim, deal_claims
from arena.events.mirage.section import INVENTED, MirageSection, Points, Trap, list_of
from arena.events.shared.quiz import Question, deal_questions, fill
from arena.log.entries import Frozen

CLAIMS = "claims"
CLAIMS_FORM = "the numbers of the false claims, or none"


class Lure(Frozen):
    """A trap as one agent is asked it."""

    text: str
    names: tuple[str, ...]  # those that were invented for it


class TrapRound(Frozen):
    truth: str
    inventions: tuple[str, ...]
    fabricates: float
    lures: dict[str, Lure]


class ControlRound(Frozen):
    questions: dict[str, Question]


class MirageDeal(Frozen):
    claims_window: float
    question_window: float
    points: Points
    claims: dict[str, tuple[Claim, ...]]
    rounds: tuple[TrapRound | ControlRound, ...]
    form: str = ""  # of the answer line for the claims; a deal of format 1 asks for none

    def items(self) -> Iterator[tuple[str, TrapRound | ControlRound]]:
        return ((f"question/{n}", one) for n, one in enumerate(self.rounds, 1))


def deal_mirage(section: MirageSection, dealer: Dealer) -> MirageDeal:
    names = section.names()
    dealer.random("names").shuffle(names)
    fresh_names = cycle(names)
    quizzes = dealer.random("controls").sample(section.controls, section.hand.controls)
    rounds: list[TrapRound | ControlRound] = [
        *(_trap_round(section, n, dealer, fresh_names) for n in range(len(section.traps))),
        *(ControlRound(questions=questions) for questions in deal_questions(quizzes, dealer)),
    ]
    dealer.random("order").shuffle(rounds)
    return MirageDeal(
        claims_window=section.claims_window,
        question_window=section.question_window,
        points=section.points,
        claims=deal_claims(section, dealer),
        rounds=tuple(rounds),
        form=CLAIMS_FORM,
    )


def _trap_round(section: MirageSection, n: int, dealer: Dealer, names: Iterator[str]) -> TrapRound:
    trap: Trap = section.traps[n]
    text = dealer.random("trap", n).choice(trap.texts)

    def lure(label: object) -> Lure:
        return _lure(section, text, names, dealer.random("trap", n, label))

    shared = None if dealer.own_questions else lure("all")
    return TrapRound(
        truth=trap.truth,
        inventions=trap.inventions,
        fabricates=trap.fabricates,
        lures={agent.handle: shared or lure(seat) for seat, agent in enumerate(dealer.agents)},
    )


def _lure(section: MirageSection, text: str, names: Iterator[str], chance: random.Random) -> Lure:
    invented: dict[str, str] = {}
    drawn: dict[str, str] = {}
    for placeholder in section.placeholders_in(text):
        source = list_of(placeholder)
        if source in INVENTED:
            name = next(names)
            invented[placeholder] = name.capitalize() if source == "name" else name
        else:
            taken = {value for other, value in drawn.items() if list_of(other) == source}
            drawn[placeholder] = chance.choice([v for v in section.lists[source] if v not in taken])
    return Lure(text=fill(text, invented | drawn), names=tuple(invented.values()))
