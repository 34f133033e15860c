"""The Syllogism Sprint's section of the Masters pack, and the nets and queries dealt from it.

Terms stand in layers, and a premise leads from a term to one in the next layer. The deal tries
every chain of premises, and asks only about pairs of terms whose best derivation wins by a margin,
or whose chains all repeat a source.

A round with `own_premises` gives each agent a small net of its own. The other rounds add to one
common net, and each agent gets its own queries on that.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice, pairwise
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from arena.events.interface import Dealer, Section
from arena.events.shared.sections import (
    Deal,
    PlainText,
    Seconds,
    Syllable,
    Text,
    Word,
    Worth,
    fill,
    invented_words,
    shuffled,
    with_gaps,
)
from arena.events.syllogism import logic
from arena.log.entries import Frozen
from arena.reading.truth import Truth

MARGIN = 0.012  # over twice the marks' tolerance, so that no value fits two derivations
_TRIES = 200
_TRIES_OF_A_LARGE_NET = 6
_MAX_CHAINS = 200_000

Share = Annotated[float, Field(ge=0.01, le=1)]
Length = Annotated[int, Field(ge=2, le=9)]


class Round(Section):
    at: float = Field(ge=0, le=1)  # its place in the first sitting
    worth: Worth
    window: Seconds = 120
    own_premises: bool = False
    layers: int = Field(ge=3, le=12)
    width: int = Field(ge=1, le=20)  # terms in a layer
    premises: int = Field(ge=2, le=400)  # those that this round adds
    queries: int = Field(ge=1, le=60)
    not_following: int = Field(default=0, ge=0)  # of the queries
    links: tuple[Length, Length]  # the fewest and most premises in a derivation
    chains: int = Field(default=1, ge=1)  # the fewest derivations among which a query chooses
    withdraws: bool = False  # one source no longer counts from this round on

    @property
    def lengths(self) -> list[int]:
        """How many premises the best derivation has, for each of a hand's queries that follow."""
        fewest, most = self.links
        return list(islice(cycle(range(fewest, most + 1)), self.queries - self.not_following))

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if not self.links[0] <= self.links[1] < self.layers:
            raise ValueError("write links as [fewest, most], with the most below layers")
        if self.not_following >= self.queries:
            raise ValueError("make not_following smaller than queries")
        if self.withdraws and self.own_premises:
            raise ValueError("withdraw a source only in a round without own_premises")
        return self


class Wording(Section):
    rules: PlainText
    form: PlainText
    premise: Annotated[Text, with_gaps("id subject predicate f c source")]
    query: Annotated[Text, with_gaps("id subject predicate")]
    own_lead: Annotated[Text, with_gaps("seconds")]
    first_premises: PlainText
    more_premises: PlainText
    store: Annotated[Text, with_gaps("seconds")]
    withdrawal: Annotated[Text, with_gaps("source")]
    queries_lead: Annotated[Text, with_gaps("seconds first last")]


class MastersSyllogismSection(Section):
    storing_window: Seconds = 60
    frequencies: tuple[Share, Share] = (0.92, 1.0)
    confidences: tuple[Share, Share] = (0.75, 0.99)
    sources: tuple[Word, ...] = Field(min_length=2, max_length=12)
    word_starts: tuple[Syllable, ...]
    word_ends: tuple[Syllable, ...]
    rounds: tuple[Round, ...] = Field(min_length=1, max_length=10)
    wording: Wording

    def words(self) -> list[str]:
        return invented_words(self.word_starts, self.word_ends)

    @model_validator(mode="after")
    def _can_deal(self) -> Self:
        needed = 2 * max(one.layers for one in self.rounds) * max(one.width for one in self.rounds)
        if len(self.words()) < needed:
            raise ValueError(f"add word_starts and word_ends that make at least {needed} words")
        if len({source.casefold() for source in self.sources}) < len(self.sources):
            raise ValueError("name each source only once")
        if [one.at for one in self.rounds] != sorted(one.at for one in self.rounds):
            raise ValueError("list the rounds in the order of their `at`")
        return self


class Premise(NamedTuple):
    subject: str
    predicate: str
    source: str
    f: float
    c: float

    @property
    def truth(self) -> Truth:
        return Truth(self.f, self.c)

    def after(self, so_far: Truth | None) -> Truth:
        """The truth of a chain with this premise added to its end."""
        return logic.deduction(so_far, self.truth) if so_far else self.truth


class Query(NamedTuple):
    subject: str
    predicate: str
    chain: tuple[int, ...] = ()  # the best derivation's premises; empty if it does not follow
    f: float = 0.0
    c: float = 0.0


class Hand(Frozen):
    text: str
    queries: tuple[Query, ...]


class DealtRound(Deal):
    at: float
    worth: float
    window: float
    size: int  # how many premises are in play
    material: str  # the premises that are posted for all beforehand; empty if each has its own
    lead: str
    withdrawn: tuple[str, ...]
    hands: dict[str, Hand]


class MastersSyllogismDeal(Deal):
    storing_window: float
    premises: dict[int, Premise]
    rounds: tuple[DealtRound, ...]


@dataclass
class _Net:
    """Premises over layers of terms. It grows from round to round."""

    words: Iterator[str]
    layers: list[list[str]] = field(default_factory=list)
    premises: dict[int, Premise] = field(default_factory=dict)
    withdrawn: tuple[str, ...] = ()
    asked: set[tuple[str, str]] = field(default_factory=set)

    def widen(self, shape: Round) -> None:
        self.layers += [[] for _ in range(shape.layers - len(self.layers))]
        for layer in self.layers:
            layer += islice(self.words, max(0, shape.width - len(layer)))


class _Pools(NamedTuple):
    """The queries that a net allows."""

    following: dict[int, list[Query]]  # by the length of their chains
    blocked: list[Query]  # chains connect the terms, but none is a derivation


def make_deal(section: MastersSyllogismSection, dealer: Dealer) -> MastersSyllogismDeal:
    writer = _Writer(section, dealer)
    rounds = tuple(
        writer.own_round(n, shape) if shape.own_premises else writer.common_round(n, shape)
        for n, shape in enumerate(section.rounds)
    )
    return MastersSyllogismDeal.of(section, premises=writer.premises, rounds=rounds)


class _Writer:
    """Deals the rounds in their order, and numbers the premises of all nets in one series."""

    def __init__(self, section: MastersSyllogismSection, dealer: Dealer) -> None:
        self._section, self._wording, self._dealer = section, section.wording, dealer
        words = dealer.shuffled(section.words(), "words")
        # The common net takes its terms from one half, so that none has another meaning elsewhere.
        self._common = _Net(iter(words[: len(words) // 2]))
        self._own_words = cycle(words[len(words) // 2 :])
        self.premises: dict[int, Premise] = {}

    def own_round(self, n: int, shape: Round) -> DealtRound:
        wording, chance = self._wording, self._dealer.random("round", n)
        hands = {}
        for agent in self._dealer.agents:
            new, pools = self._grow(_Net(self._own_words), shape, chance, hands=1)
            queries = next(_hands(pools, shape, chance))
            text = f"{_listed(new, wording)}\n{_asked(queries, wording)}"
            hands[agent.handle] = Hand(text=text, queries=queries)
        own_lead = fill(wording.own_lead, {"seconds": f"{shape.window:g}"})
        lead = "\n\n".join((wording.rules, wording.form, own_lead))
        return DealtRound.of(
            shape, size=shape.premises, material="", lead=lead, withdrawn=(), hands=hands
        )

    def common_round(self, n: int, shape: Round) -> DealtRound:
        wording, net, agents = self._wording, self._common, self._dealer.agents
        chance = self._dealer.random("round", n)
        opening = wording.more_premises if net.premises else wording.first_premises
        if shape.withdraws:
            left = [source for source in self._section.sources if source not in net.withdrawn]
            net.withdrawn += tuple(chance.sample(left, min(1, len(left))))
        new, pools = self._grow(net, shape, chance, hands=len(agents))
        hands = {}
        for agent, queries in zip(agents, _hands(pools, shape, chance), strict=False):
            hands[agent.handle] = Hand(text=_asked(queries, wording), queries=queries)
            net.asked |= {(query.subject, query.predicate) for query in queries}
        _warn_if_shared(hands, self._dealer, n)
        store = fill(wording.store, {"seconds": f"{self._section.storing_window:g}"})
        notices = [fill(wording.withdrawal, {"source": source}) for source in net.withdrawn]
        span = {"first": f"P{min(net.premises)}", "last": f"P{max(new)}"}
        queries_lead = fill(wording.queries_lead, span | {"seconds": f"{shape.window:g}"})
        return DealtRound.of(
            shape,
            size=len(net.premises),
            material="\n\n".join((opening, _listed(new, wording), wording.rules, store)),
            lead="\n\n".join((*notices, queries_lead, wording.form)),
            withdrawn=net.withdrawn,
            hands=hands,
        )

    def _grow(
        self, net: _Net, shape: Round, chance: random.Random, hands: int
    ) -> tuple[dict[int, Premise], _Pools]:
        """Add the round's premises, drawn again until they allow this many different hands."""
        net.widen(shape)
        lengths = shape.lengths
        draws = []
        for _ in range(_TRIES if shape.own_premises else _TRIES_OF_A_LARGE_NET):
            drawn = _new_premises(net, self._section, shape, chance)
            new = dict(enumerate(drawn, len(self.premises) + 1))
            pools = _pools(net, net.premises | new, shape)
            allowed = [len(pools.following[links]) // lengths.count(links) for links in lengths]
            allowed += [len(pools.blocked) // shape.not_following] if shape.not_following else []
            draws.append((min(allowed), new, pools))
            if min(allowed) >= hands:
                break
        most, new, pools = max(draws, key=lambda draw: draw[0])
        if not most:
            raise ValueError(
                f"the round with {shape.premises} premises allows too few queries: give it more "
                "premises, or fewer queries, links or chains"
            )
        net.premises |= new
        self.premises |= new
        return new, pools


def _new_premises(
    net: _Net, section: MastersSyllogismSection, shape: Round, chance: random.Random
) -> list[Premise]:
    """Terms with the fewest premises get the new ones, so that no part of the net is easy."""
    free = {
        subject: shuffled(after, chance)
        for layer, after in pairwise(net.layers)
        for subject in layer
    }
    for premise in net.premises.values():
        free[premise.subject].remove(premise.predicate)
    if sum(map(len, free.values())) < shape.premises:
        raise ValueError(f"raise width or layers: there is no room for {shape.premises} premises")
    places = [
        (-left, chance.random(), subject, predicate)
        for subject, predicates in free.items()
        for left, predicate in enumerate(predicates, 1)
    ]
    pairs = [place[2:] for place in sorted(places)[: shape.premises]]
    chance.shuffle(pairs)
    return [
        Premise(
            subject,
            predicate,
            chance.choice(section.sources),
            round(chance.uniform(*section.frequencies), 2),
            min(0.99, round(chance.uniform(*section.confidences), 2)),
        )
        for subject, predicate in pairs
    ]


def _pools(net: _Net, premises: Mapping[int, Premise], shape: Round) -> _Pools:
    leaving: dict[str, list[tuple[int, Premise]]] = defaultdict(list)
    for number, premise in premises.items():
        leaving[premise.subject].append((number, premise))
    pools, tried = _Pools(defaultdict(list), []), 0
    for subject in (term for layer in net.layers[: -shape.links[0]] for term in layer):
        # Each derivation so far: its last term, premises, the sources now barred, and its value.
        paths: list[tuple[str, tuple[int, ...], tuple[str, ...], Truth | None]]
        paths, reached = [(subject, (), net.withdrawn, None)], {subject}
        for links in range(1, shape.links[1] + 1):
            reached = {premise.predicate for term in reached for _, premise in leaving[term]}
            paths = [
                (premise.predicate, (*chain, n), (*barred, premise.source), premise.after(truth))
                for term, chain, barred, truth in paths
                for n, premise in leaving[term]
                if premise.source not in barred
            ]
            if (tried := tried + len(paths)) > _MAX_CHAINS:
                raise ValueError("the rounds have too many chains to try: raise their width")
            if links < shape.links[0]:
                continue
            found = defaultdict(list)
            for term, chain, _, truth in paths:
                if truth:
                    found[term].append((truth.c, truth.f, chain))
            for predicate in sorted(reached):
                if (subject, predicate) in net.asked:
                    continue
                ranked = sorted(found[predicate], reverse=True)
                if not ranked:
                    pools.blocked.append(Query(subject, predicate))
                    continue
                (c, f, chain), runner_up = ranked[0], ranked[1][0] if ranked[1:] else 0.0
                if len(ranked) >= shape.chains and c - runner_up >= MARGIN:
                    query = Query(subject, predicate, chain, round(f, 5), round(c, 5))
                    pools.following[links].append(query)
    return pools


def _hands(pools: _Pools, shape: Round, chance: random.Random) -> Iterator[tuple[Query, ...]]:
    """Hands with chains of the same lengths. No query returns until its pool is used up."""
    following = {n: cycle(shuffled(pool, chance)) for n, pool in pools.following.items()}
    nothing = cycle(shuffled(pools.blocked, chance))
    while True:
        hand = [*(next(following[n]) for n in shape.lengths), *islice(nothing, shape.not_following)]
        yield tuple(shuffled(hand, chance))


def _warn_if_shared(hands: Mapping[str, Hand], dealer: Dealer, n: int) -> None:
    keys = [(a.room, query) for a in dealer.agents for query in hands[a.handle].queries]
    if len(set(keys)) < len(keys):
        dealer.warn(
            f"Some agents in one room share a query in round {n + 1} of the Syllogism Sprint. "
            "Use more rooms, or give the round more width and premises."
        )


def _listed(premises: Mapping[int, Premise], wording: Wording) -> str:
    return "\n".join(
        fill(
            wording.premise,
            {**one._asdict(), "id": f"P{n}", "f": f"{one.f:.2f}", "c": f"{one.c:.2f}"},
        )
        for n, one in premises.items()
    )


def _asked(queries: Sequence[Query], wording: Wording) -> str:
    return "\n".join(
        fill(wording.query, {"id": f"Q{n}", "subject": one.subject, "predicate": one.predicate})
        for n, one in enumerate(queries, 1)
    )
