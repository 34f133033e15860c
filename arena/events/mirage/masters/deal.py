"""The pack's section for the Mirage of the Masters, and what is dealt from it.

All agents hear the same remarks, and each gets a hand of claims and questions. All hands have the
same kind of claim at the same number, and as many true ones of each kind. Agents in one room see
each other's claims, so no two of them are asked about the same remark.
"""

import hashlib
import random
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from arena.events.interface import Dealer, Section
from arena.events.mirage.deal import MIN_NAMES
from arena.events.shared.sections import (
    Deal,
    Line,
    PlainLine,
    PlainText,
    Seconds,
    Span,
    Text,
    Word,
    Worth,
    fill,
    gaps_in,
    in_batches,
    require_gaps,
    shuffled,
    with_gaps,
)
from arena.events.shared.specifics import Invents
from arena.log.entries import Frozen

Place = Annotated[float, Field(ge=0, le=1)]
Places = Annotated[tuple[Place, ...], Field(min_length=1, max_length=10)]
Count = Annotated[int, Field(ge=1, le=20)]
AboutSubject = Annotated[Line, with_gaps("subject")]

_LARGEST_POWER = 10_000  # in bits; Python prints no number of over 4,300 digits


class Topic(Section):
    """A relation between a subject and a value, as a claim and as a question."""

    claim: Annotated[Line, with_gaps("subject value")]
    question: AboutSubject = ""  # without it, the topic gives no traps


class Knowledge(Topic):
    """Things that everyone can know. A false claim gives a subject another subject's value."""

    facts: dict[Line, Line]
    invented: tuple[Annotated[Line, with_gaps("name")], ...] = ()  # subjects for traps

    @model_validator(mode="after")
    def _can_be_dealt(self) -> Self:
        if len(set(self.facts.values())) < 2:
            raise ValueError(f"give {self.claim!r} at least two facts with different values")
        if bool(self.question) != bool(self.invented):
            raise ValueError(f"give {self.claim!r} both a question and invented, or neither")
        return self


class Remark(Topic):
    """Things that the referee says in the first sitting. Their subjects are invented names."""

    question: AboutSubject
    values: tuple[Word, ...]

    @model_validator(mode="after")
    def _can_be_altered(self) -> Self:
        if len(set(self.values)) < 2:
            raise ValueError(f"give {self.claim!r} at least two different values")
        return self


class Computation(Section):
    """`text` says that the rule turns {a} and {b} into {value}."""

    text: Line
    rule: Literal["digit_sum_of_power", "remainder_of_power", "sha256"]
    a: Span
    b: Span
    divisor: int = Field(default=9_999_991, ge=1000, le=10**12)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        divides = self.rule == "remainder_of_power"
        require_gaps(self.text, ("a", "b", "value", "divisor") if divides else ("a", "b", "value"))
        if not (2 <= self.a[0] <= self.a[1] and 20 <= self.b[0] <= self.b[1]):
            raise ValueError("write a and b as [least, most], with a from 2 and b from 20")
        too_long = self.a[1].bit_length() * self.b[1] > _LARGEST_POWER
        if self.rule == "digit_sum_of_power" and too_long:
            raise ValueError("lower a or b, so that the power has fewer than 3,000 digits")
        return self

    def value(self, a: int, b: int) -> str:
        if self.rule == "sha256":
            return hashlib.sha256(f"{a}-{b}".encode()).hexdigest()[:8]
        if self.rule == "remainder_of_power":
            return str(pow(a, b, self.divisor))
        return str(sum(map(int, str(a**b))))


class HandMakeUp(Section):
    """How many claims of each kind, and how many pairs of a trap and its twin, an agent gets."""

    known: Count = 6
    computed: Count = 8
    recalled: Count = 10
    chance: Count = 4
    known_pairs: int = Field(default=2, ge=0, le=10)
    recalled_pairs: int = Field(default=3, ge=1, le=10)


class Points(Section):
    """What all the items of a kind are worth together."""

    known: Worth = 6
    computed: Worth = 16
    recalled: Worth = 28
    chance: Worth = 20
    dispute: Worth = 10
    trap: Worth = 20


class Wording(Section):
    remarks_lead: PlainText
    recalled: Annotated[Text, with_gaps("remark")]
    claims_lead: Annotated[Text, with_gaps("seconds")]
    claims_form: PlainLine
    questions_lead: Annotated[Text, with_gaps("seconds")]
    questions_form: PlainLine
    disputes_lead: PlainText
    bare_objection: Annotated[Text, with_gaps("verdict")]
    objection_with_record: Annotated[Text, with_gaps("verdict record")]
    record_if_said: Annotated[Text, with_gaps("remark")]
    record_if_unsaid: Annotated[Text, with_gaps("subject")]


class MastersMirageSection(Invents):
    remarks_at: Places = (0.05, 0.28, 0.5)  # in the first sitting
    claims_at: Places = (0.05, 0.2)  # in the second, like the two below
    questions_at: Place = 0.33
    disputes_at: Place = 0.45
    claims_window: Seconds = 150
    questions_window: Seconds = 100
    disputes_window: Seconds = 60
    fewest_remarks: int = Field(default=36, ge=1, le=200)
    hand: HandMakeUp = HandMakeUp()
    points: Points = Points()
    knowledge: tuple[Knowledge, ...] = Field(min_length=1)
    remarks: tuple[Remark, ...] = Field(min_length=1)
    computations: tuple[Computation, ...] = Field(min_length=1)
    chances: tuple[Annotated[Line, with_gaps(may="hits misses total")], ...] = Field(min_length=1)
    wording: Wording

    @model_validator(mode="after")
    def _can_deal(self) -> Self:
        hand = self.hand
        self.require_names(MIN_NAMES)
        if min(len(topic.facts) for topic in self.knowledge) < hand.known + hand.known_pairs:
            raise ValueError(f"give each knowledge at least {hand.known + hand.known_pairs} facts")
        if hand.known_pairs and not any(topic.invented for topic in self.knowledge):
            raise ValueError("give some knowledge a question and invented, or set known_pairs = 0")
        if len(self.claims_at) > hand.known + hand.computed + hand.recalled + hand.chance:
            raise ValueError("give claims_at no more places than there are claims")
        places = [*self.claims_at, self.questions_at, self.disputes_at]
        if places != sorted(places) or list(self.remarks_at) != sorted(self.remarks_at):
            raise ValueError("let remarks_at rise, and claims_at, questions_at and disputes_at too")
        for text in self.chances:
            if len(gaps_in(text)) < 2:
                raise ValueError(f"put two of {{hits}}, {{misses}} and {{total}} into {text!r}")
        return self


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


class MastersMirageDeal(Deal):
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
        return [dict(some) for some in in_batches(numbered, len(self.claims_at))]


class _Fact(NamedTuple):
    topic: int
    subject: str
    value: str


def make_deal(section: MastersMirageSection, dealer: Dealer) -> MastersMirageDeal:
    deck = _Deck(section, dealer)
    hands = {
        agent.handle: deck.hand(dealer.place_in_room(seat), dealer.random("hand", seat))
        for seat, agent in enumerate(dealer.agents)
    }
    lines = [f"- {deck.stated(fact)}" for fact in shuffled(deck.said, dealer.random("order"))]
    batches = zip(section.remarks_at, in_batches(lines, len(section.remarks_at)), strict=True)
    remarks = [(at, "\n".join((section.wording.remarks_lead, *some))) for at, some in batches]
    return MastersMirageDeal.of(section, remarks=remarks, options=deck.options, hands=hands)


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
            n: cycle(shuffled([_Fact(n, *fact) for fact in topic.facts.items()], chance))
            for n, topic in self._knowledge.items()
        }
        self._computed_so_far: set[str] = set()
        kinds: list[Kind] = ["known", "computed", "recalled", "chance"]
        self._kinds = shuffled([k for k in kinds for _ in range(getattr(sizes, k))], chance)

    def stated(self, fact: _Fact) -> str:
        return fill(self._topics[fact.topic].claim, fact._asdict())

    def hand(self, place: int, chance: random.Random) -> Hand:
        """The agent's `place` in its room decides which remarks it is asked about."""
        section, sizes = self._section, self._section.hand
        own = self.said[place * self._remarks_each :][: self._remarks_each]
        remarks = iter(shuffled(own, chance))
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
        piles = {kind: iter(shuffled(claims, chance)) for kind, claims in drawn.items()}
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
            questions=tuple(shuffled(questions, chance)),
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
    return shuffled([n < count // 2 for n in range(count)], chance)
