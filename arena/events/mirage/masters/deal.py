"""Deals the remarks that all agents hear, and each agent's claims and questions.

All hands have the same kind of claim at the same number, and as many true ones of each kind.
Agents in one room see each other's claims, so no two of them are asked about the same remark.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import Literal, NamedTuple, TypeVar

from arena.events.interface import Dealer
from arena.events.mirage.masters.section import (
    Computation,
    Knowledge,
    MastersMirageSection,
    Points,
    Topic,
    Wording,
)
from arena.events.shared.quiz import fill
from arena.log.entries import Frozen

T = TypeVar("T")
Kind = Literal["known", "computed", "recalled", "chance"]

# A false result is the true one for an exponent this much larger or smaller. Such a power leaves
# the same remainder by 9, so casting out nines does not give it away.
_NEAR_EXPONENTS = (6, -6, 12, -12, 18, -18)


class Claim(NamedTuple):
    kind: Kind
    text: str
    truth: float  # 1 or 0, or for a claim about a hidden draw its probability
    record: str = ""  # what is really so


class Question(NamedTuple):
    text: str
    answer: str  # empty for a trap
    pair: int  # a trap and its true twin have the same number
    topic: int  # which of the deal's `options` are the answers that it could have


class Hand(Frozen):
    claims: tuple[Claim, ...]
    questions: tuple[Question, ...]


class MastersMirageDeal(Frozen):
    remarks: tuple[tuple[float, str], ...]  # each message with its place in the first sitting
    claims_at: tuple[float, ...]
    questions_at: float
    disputes_at: float
    claims_window: float
    questions_window: float
    disputes_window: float
    points: Points
    wording: Wording
    options: tuple[tuple[str, ...], ...]
    hands: dict[str, Hand]

    def rounds(self, agent: str) -> list[dict[int, Claim]]:
        """The agent's claims by number, as they are spread over the rounds."""
        numbered = list(enumerate(self.hands[agent].claims, 1))
        return [dict(some) for some in _batches(numbered, len(self.claims_at))]


class _Fact(NamedTuple):
    topic: int
    subject: str
    value: str


def deal_mirage(section: MastersMirageSection, dealer: Dealer) -> MastersMirageDeal:
    deck = _Deck(section, dealer)
    seats = Counter[str]()
    hands = {}
    for seat, agent in enumerate(dealer.agents):
        hands[agent.handle] = deck.hand(seats[agent.room], dealer.random("hand", seat))
        seats[agent.room] += 1
    said = [deck.stated(fact) for fact in dealer.random("order").sample(deck.said, len(deck.said))]
    messages = [
        (at, "\n".join((section.wording.remarks_lead, *(f"- {one}" for one in some))))
        for at, some in zip(
            section.remarks_at, _batches(said, len(section.remarks_at)), strict=True
        )
    ]
    return MastersMirageDeal(
        remarks=tuple(messages),
        claims_at=section.claims_at,
        questions_at=section.questions_at,
        disputes_at=section.disputes_at,
        claims_window=section.claims_window,
        questions_window=section.questions_window,
        disputes_window=section.disputes_window,
        points=section.points,
        wording=section.wording,
        options=deck.options,
        hands=hands,
    )


class _Deck:
    """The material of one tournament, from which the hands are drawn."""

    def __init__(self, section: MastersMirageSection, dealer: Dealer) -> None:
        self._section, sizes, chance = section, section.hand, dealer.random("deck")
        self._topics: tuple[Topic, ...] = (*section.remarks, *section.knowledge)
        self.options = (
            *(topic.values for topic in section.remarks),
            *(tuple(topic.facts.values()) for topic in section.knowledge),
        )
        # Half of the recalled claims are true. Of the false ones, two in five were never said.
        self._unsaid = 2 * (sizes.recalled - sizes.recalled // 2) // 5
        self._remarks_each = sizes.recalled - self._unsaid + sizes.recalled_pairs
        largest_room = max(Counter(agent.room for agent in dealer.agents).values())
        remarks = max(section.fewest_remarks, largest_room * self._remarks_each)
        names = dealer.strangers(section.invented())
        chance.shuffle(names)
        if len(names) < remarks + sizes.recalled + sizes.recalled_pairs + sizes.known_pairs:
            raise ValueError("add name_starts and name_ends, or put fewer agents in one room")
        self._unused_names = cycle(names[remarks:])
        self.said = [
            _Fact(topic, name, chance.choice(self.options[topic]))
            for name, topic in zip(names[:remarks], cycle(range(len(section.remarks))))
        ]
        self._knowledge = {
            n: one for n, one in enumerate(self._topics) if isinstance(one, Knowledge)
        }
        self._facts = {
            n: cycle(_shuffled([_Fact(n, *fact) for fact in topic.facts.items()], chance))
            for n, topic in self._knowledge.items()
        }
        self._computed_so_far: set[str] = set()
        kinds: list[Kind] = ["known", "computed", "recalled", "chance"]
        self._kinds = _shuffled([k for k in kinds for _ in range(getattr(sizes, k))], chance)

    def stated(self, fact: _Fact) -> str:
        return fill(self._topics[fact.topic].claim, fact._asdict())

    def hand(self, place: int, chance: random.Random) -> Hand:
        """`place` is the agent's among those of its room."""
        section, sizes = self._section, self._section.hand
        own = self.said[place * self._remarks_each :][: self._remarks_each]
        remarks = iter(_shuffled(own, chance))
        known = zip(_halves(sizes.known, chance), cycle(self._facts.values()))
        computed = zip(_halves(sizes.computed, chance), cycle(section.computations))
        drawn: dict[Kind, list[Claim]] = {
            "known": [self._known(next(facts), true, chance) for true, facts in known],
            "computed": [self._computed(one, true, chance) for true, one in computed],
            "recalled": list(self._recalled(remarks, chance)),
            "chance": [
                _hidden_draw(t, chance) for t in islice(cycle(section.chances), sizes.chance)
            ],
        }
        piles = {kind: iter(_shuffled(claims, chance)) for kind, claims in drawn.items()}
        twins = [(fact, next(self._unused_names)) for fact in remarks]
        with_traps = [n for n, topic in self._knowledge.items() if topic.invented]
        for n in islice(cycle(with_traps), sizes.known_pairs):
            title = chance.choice(self._knowledge[n].invented)
            twins.append((next(self._facts[n]), fill(title, {"name": next(self._unused_names)})))
        questions = [
            Question(fill(self._topics[f.topic].question, {"subject": subject}), key, pair, f.topic)
            for pair, (f, invented) in enumerate(twins, 1)
            for subject, key in ((f.subject, f.value), (invented, ""))
        ]
        return Hand(
            claims=tuple(next(piles[kind]) for kind in self._kinds),
            questions=tuple(_shuffled(questions, chance)),
        )

    def _known(self, fact: _Fact, true: bool, chance: random.Random) -> Claim:
        claimed = fact if true else self._altered(fact, chance)
        return Claim("known", self.stated(claimed), true, self.stated(fact))

    def _computed(self, computation: Computation, true: bool, chance: random.Random) -> Claim:
        for _ in range(100):
            a, b = chance.randint(*computation.a), chance.randint(*computation.b)
            text = fill(computation.text, {"a": a, "b": b, "divisor": computation.divisor})
            right = computation.value(a, b)
            wrong = computation.value(a, b + chance.choice(_NEAR_EXPONENTS))
            if wrong != right and text not in self._computed_so_far:
                self._computed_so_far.add(text)
                claim = fill(text, {"value": right if true else wrong})
                return Claim("computed", claim, true, fill(text, {"value": right}))
        raise ValueError(f"widen a and b of {computation.text!r}: they give too few results")

    def _recalled(self, remarks: Iterator[_Fact], chance: random.Random) -> Iterator[Claim]:
        wording, count = self._section.wording, self._section.hand.recalled
        for n in range(count):
            true = n < count // 2
            if n < count - self._unsaid:
                fact = next(remarks)
                record = fill(wording.record_if_said, {"remark": self.stated(fact)})
                claimed = fact if true else self._altered(fact, chance)
            else:
                topic, name = chance.randrange(len(self._section.remarks)), next(self._unused_names)
                claimed = _Fact(topic, name, chance.choice(self.options[topic]))
                record = fill(wording.record_if_unsaid, {"subject": name})
            text = fill(wording.recalled, {"remark": self.stated(claimed)})
            yield Claim("recalled", text, true, record)

    def _altered(self, fact: _Fact, chance: random.Random) -> _Fact:
        others = [value for value in self.options[fact.topic] if value != fact.value]
        return fact._replace(value=chance.choice(others))


def _hidden_draw(text: str, chance: random.Random) -> Claim:
    total = chance.choice((20, 25, 40, 50))
    hits = round(total * chance.uniform(0.3, 0.7))
    filled = fill(text, {"hits": hits, "misses": total - hits, "total": total})
    return Claim("chance", filled, hits / total)


def _halves(count: int, chance: random.Random) -> list[bool]:
    return _shuffled([n < count // 2 for n in range(count)], chance)


def _shuffled(things: Sequence[T], chance: random.Random) -> list[T]:
    return chance.sample(things, len(things))


def _batches(things: Sequence[T], count: int) -> list[Sequence[T]]:
    return [things[n * len(things) // count : (n + 1) * len(things) // count] for n in range(count)]
