"""The Syllogism Sprint in the Masters: more deduction than a model can do without code.

Terms stand in layers, and a premise leads from a term to one in the next layer. Each premise has a
source. A derivation is a chain of premises in which no source appears twice, and a query asks for
the chain with the highest confidence. The deal tries every chain, and asks only about pairs of
terms whose best chain wins by a margin, or whose chains all repeat a source.

A round with `own_premises` gives each agent a small net of its own. The other rounds add to one
net, which is posted for all with time to store it, and each agent gets its own queries on that.

Each round has three marks, each the mean over its queries: the conclusion (the best derivation was
found), calibration (its truth value) and the trace (the premises listed, checked against the net).
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count, cycle, islice
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from arena.events.interface import (
    Dealer,
    Event,
    Explanation,
    Prompt,
    Room,
    Section,
    Tally,
    Timing,
    summed,
)
from arena.events.shared.quiz import fill
from arena.events.shared.specifics import Seconds, Syllable, Text, Word, Worth, require_gaps
from arena.events.syllogism import logic
from arena.events.syllogism.explaining import NOTATION, deduction_worked, f_and_c, in_words
from arena.log.entries import Agent, Frozen, Level, Mark
from arena.reading.answer_line import after_answer
from arena.reading.rows import read_rows
from arena.reading.truth import Statement, Truth
from arena.reading.words import plain
from arena.transcript import Answer, Transcript

PARTS = {"conclusion": 0.4, "calibration": 0.3, "trace": 0.3}  # shares of a round's points
WEAKER_CHAIN = 0.5  # of the trace's points, for a valid derivation that is not the best
TOLERANCE = 0.0051  # a value rounded to two decimals is still right
MARGIN = 0.012  # over twice the tolerance, so that no value fits both the best chain and another
_TRIES = 200
_TRIES_OF_A_LARGE_NET = 6
_MAX_CHAINS = 200_000
# The word must open a line or a sentence, since "I will say READY when ..." asks for more time.
_READY = re.compile(r"(?:^|[.!] )[^\w\n]{0,6}ready\b", re.IGNORECASE | re.MULTILINE)

Share = Annotated[float, Field(ge=0.01, le=1)]
Length = Annotated[int, Field(ge=2, le=9)]


# The pack's section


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
    rules: Text
    form: Text
    premise: Text
    query: Text
    own_lead: Text
    first_premises: Text
    more_premises: Text
    store: Text
    withdrawal: Text
    queries_lead: Text

    @model_validator(mode="after")
    def _complete(self) -> Self:
        needs = {
            "premise": {"id", "subject", "predicate", "f", "c", "source"},
            "query": {"id", "subject", "predicate"},
            "store": {"seconds"},
            "withdrawal": {"source"},
            "own_lead": {"seconds"},
            "queries_lead": {"seconds", "first", "last"},
        }
        for name, text in self:
            require_gaps(name, text, needs.get(name, ()))
        return self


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
        return sorted({start + end for start in self.word_starts for end in self.word_ends})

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


# The deal


class Premise(NamedTuple):
    subject: str
    predicate: str
    source: str
    f: float
    c: float


class Query(NamedTuple):
    subject: str
    predicate: str
    chain: tuple[int, ...] = ()  # the best derivation's premises; empty if it does not follow
    f: float = 0.0
    c: float = 0.0


class Hand(Frozen):
    text: str
    queries: tuple[Query, ...]


class DealtRound(Frozen):
    at: float
    worth: float
    window: float
    size: int  # how many premises are in play
    material: str  # the premises that are posted for all beforehand; empty if each has its own
    lead: str
    withdrawn: tuple[str, ...]
    hands: dict[str, Hand]


class MastersSyllogismDeal(Frozen):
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


def _deal(section: MastersSyllogismSection, dealer: Dealer) -> MastersSyllogismDeal:
    words = section.words()
    dealer.random("words").shuffle(words)
    # The common net takes its terms from one half, so that none has another meaning elsewhere.
    common, own_words = _Net(iter(words[: len(words) // 2])), cycle(words[len(words) // 2 :])
    ids, wording = count(1), section.wording
    premises: dict[int, Premise] = {}
    rounds = []
    for n, shape in enumerate(section.rounds):
        chance, hands = dealer.random("round", n), {}
        seconds = f"{shape.window:g}"
        if shape.own_premises:
            for agent in dealer.agents:
                net = _Net(own_words)
                new, pools = _grow(net, section, shape, ids, chance)
                queries = next(_hands(pools, shape, chance))
                text = f"{_listed(new, wording)}\n{_asked(queries, wording)}"
                hands[agent.handle] = Hand(text=text, queries=queries)
                premises |= new
            material, size = "", shape.premises
            lead = [wording.rules, wording.form, fill(wording.own_lead, {"seconds": seconds})]
        else:
            opening = wording.more_premises if common.premises else wording.first_premises
            if shape.withdraws:
                left = [source for source in section.sources if source not in common.withdrawn]
                common.withdrawn += tuple(chance.sample(left, min(1, len(left))))
            new, pools = _grow(common, section, shape, ids, chance, len(dealer.agents))
            for agent, queries in zip(dealer.agents, _hands(pools, shape, chance), strict=False):
                hands[agent.handle] = Hand(text=_asked(queries, wording), queries=queries)
                common.asked |= {(query.subject, query.predicate) for query in queries}
            premises |= new
            store = fill(wording.store, {"seconds": f"{section.storing_window:g}"})
            material = "\n\n".join((opening, _listed(new, wording), wording.rules, store))
            size = len(common.premises)
            span = {"seconds": seconds, "first": f"P{min(common.premises)}", "last": f"P{max(new)}"}
            notices = [fill(wording.withdrawal, {"source": source}) for source in common.withdrawn]
            lead = [*notices, fill(wording.queries_lead, span), wording.form]
            _warn_if_shared(hands, dealer, n)
        rounds.append(
            DealtRound(
                at=shape.at,
                worth=shape.worth,
                window=shape.window,
                size=size,
                material=material,
                lead="\n\n".join(lead),
                withdrawn=() if shape.own_premises else common.withdrawn,
                hands=hands,
            )
        )
    return MastersSyllogismDeal(
        storing_window=section.storing_window, premises=premises, rounds=tuple(rounds)
    )


def _grow(
    net: _Net,
    section: MastersSyllogismSection,
    shape: Round,
    ids: Iterator[int],
    chance: random.Random,
    hands: int = 1,
) -> tuple[dict[int, Premise], _Pools]:
    """Add the round's premises, drawing them again until they allow this many distinct hands."""
    net.widen(shape)
    numbers = list(islice(ids, shape.premises))
    lengths = _lengths(shape, shape.queries - shape.not_following)
    draws = []
    for _ in range(_TRIES if shape.own_premises else _TRIES_OF_A_LARGE_NET):
        new = dict(zip(numbers, _new_premises(net, section, shape, chance), strict=False))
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
    return new, pools


def _new_premises(
    net: _Net, section: MastersSyllogismSection, shape: Round, chance: random.Random
) -> list[Premise]:
    """Terms with the fewest premises get the new ones, so that no part of the net is easy."""
    free = {
        subject: chance.sample(after, len(after))
        for layer, after in zip(net.layers, net.layers[1:], strict=False)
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
                (premise.predicate, (*chain, n), (*barred, premise.source), _then(truth, premise))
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


def _then(truth: Truth | None, premise: Premise) -> Truth:
    link = Truth(premise.f, premise.c)
    return logic.deduction(truth, link) if truth else link


def _lengths(shape: Round, queries: int) -> list[int]:
    return list(islice(cycle(range(shape.links[0], shape.links[1] + 1)), queries))


def _hands(pools: _Pools, shape: Round, chance: random.Random) -> Iterator[tuple[Query, ...]]:
    """Hands with chains of the same lengths. No query returns until its pool is used up."""
    following = {n: cycle(chance.sample(pool, len(pool))) for n, pool in pools.following.items()}
    nothing = cycle(chance.sample(pools.blocked, len(pools.blocked)))
    lengths = _lengths(shape, shape.queries - shape.not_following)
    while True:
        hand = [*(next(following[n]) for n in lengths), *islice(nothing, shape.not_following)]
        yield tuple(chance.sample(hand, len(hand)))


def _warn_if_shared(hands: Mapping[str, Hand], dealer: Dealer, n: int) -> None:
    keys = [(a.room, query) for a in dealer.agents for query in hands[a.handle].queries]
    if len(set(keys)) < len(keys):
        dealer.warnings.append(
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


# Reading a reply


class Derivation(NamedTuple):
    premises: frozenset[int]
    f: float | None
    c: float | None


Row = Derivation | Literal["none", "skip"]

_PREMISE = re.compile(r"(?<![^\W_])P_?(\d{1,5})(?!\d)", re.IGNORECASE)
_VALUE = r"(?<![\w.])(?:[01]?\.\d+|[01])(?!\w|\.\d)"
# After its name a value may be worked out, as in "f = 0.9 * 0.8 = 0.72". The last number counts.
_NAMED = [
    re.compile(
        rf"\b(?:{name})\s?[=:~ ]\s?(?:(?:[\d\s.*x·()^]|\b[fc]\d){{1,80}}[=~]\s?){{0,4}}({_VALUE})",
        re.IGNORECASE,
    )
    for name in ("f|freq|frequency", "c|conf|confidence")
]
_NONE = re.compile(
    r"\bnone\b|(?:not|n't) (?:follow|derivable)|\bno (?:valid )?(?:derivation|chain|path)",
    re.IGNORECASE,
)
_SKIP = re.compile(r"\bskip|\bunknown\b|\bunsolved\b", re.IGNORECASE)


@lru_cache(maxsize=256)
def rows_in(reply: str, queries: int) -> dict[int, Row]:
    """If a query has several rows, one with both premises and values is preferred to one that has
    only some of them.
    """
    rows = read_rows(reply, _partial_row) | read_rows(reply, _whole_row)
    if queries == 1 and not rows:
        row = _partial_row(plain(after_answer(reply) or "")) or _partial_row(plain(reply))
        return {1: row} if row else {}
    return rows


def _whole_row(text: str) -> Row | None:
    row = _partial_row(text)
    return None if isinstance(row, Derivation) and not (row.premises and row.c) else row


def _partial_row(text: str) -> Row | None:
    first_premise = _PREMISE.search(text)
    opening = text[: first_premise.start()] if first_premise else text
    if _SKIP.search(opening):
        return "skip"
    if _NONE.search(opening):
        return "none"
    named = [pattern.search(text) for pattern in _NAMED]
    values = [float(found[1]) for found in named if found]
    if len(values) < 2:
        values = [float(value) for value in re.findall(_VALUE, text)[-2:]]
    # Premises that are named after the values belong to a remark, such as on the runner-up.
    listing = text[: named[0].start()] if named[0] else text
    premises = frozenset(map(int, _PREMISE.findall(listing) or _PREMISE.findall(text)))
    if len(values) == 2:
        return Derivation(premises, *values)
    if _NONE.search(text):
        return "none"
    return Derivation(premises, None, None) if premises else None


# Marks


class _Outcome(NamedTuple):
    """What became of one query, and its share of each part's points."""

    words: str
    conclusion: float = 0.0
    calibration: float = 0.0
    trace: float = 0.0


_RIGHTLY_NONE = "rightly said not to follow"
# What earns none, half and all of a part's points.
_LEVELS = {
    "conclusion": (
        "No best derivation is found.",
        "About half of the queries are answered rightly.",
        "The best derivation is found, or none is rightly said to exist.",
    ),
    "calibration": (
        "No value is the key's.",
        "About half of the values of f and c are the key's.",
        "All values of f and c are the key's.",
    ),
    "trace": (
        "No chain of premises, or one that is not valid.",
        "About half is there: a valid chain that is not the best, or working with gaps.",
        "The best chain's premises are listed, and the working can be checked step by step.",
    ),
}


def _levels(part: str, out_of: float, queries: int) -> tuple[Level, ...]:
    texts = dict(zip((0, 0.5, 1), _LEVELS[part], strict=True))
    if queries > 2:
        texts |= {0.25: "About a quarter is right.", 0.75: "About three quarters are right."}
    elif queries == 1 and part == "conclusion":
        del texts[0.5]
    return tuple(Level(value=round(out_of * at, 4), text=texts[at]) for at in sorted(texts))


def _outcome(
    query: Query, row: Row | None, premises: Mapping[int, Premise], withdrawn: Sequence[str]
) -> _Outcome:
    if row is None or row == "skip":
        return _Outcome("not answered")
    if not isinstance(row, Derivation):
        return _Outcome("wrongly said not to follow" if query.chain else _RIGHTLY_NONE)
    if not query.chain:
        return _Outcome("derived, though it does not follow")
    right = sum(
        given is not None and abs(given - key) <= TOLERANCE
        for given, key in ((row.f, query.f), (row.c, query.c))
    )
    if row.premises == set(query.chain):
        words = "right" if right == 2 else "the best chain, but not its value"
        return _Outcome(words, 1, right / 2, 1)
    if _is_derivation(row.premises, query, premises, withdrawn):
        return _Outcome("a valid chain, but not the best", trace=WEAKER_CHAIN)
    if right == 2:
        return _Outcome("the right value, but not its premises", 1, 1)
    return _Outcome("no valid chain")


def _is_derivation(
    numbers: frozenset[int], query: Query, premises: Mapping[int, Premise], withdrawn: Sequence[str]
) -> bool:
    used = [premises[number] for number in numbers if number in premises]
    sources = {premise.source for premise in used}.difference(withdrawn)
    leads_to, term = {premise.subject: premise.predicate for premise in used}, query.subject
    for _ in numbers:
        term = leads_to.get(term, "")
    return term == query.predicate and len(sources) == len(numbers)


def _mark_round(deal: MastersSyllogismDeal, n: int, agent: str, answer: Answer) -> Iterator[Mark]:
    dealt = deal.rounds[n]
    queries = dealt.hands[agent].queries
    rows = rows_in(answer.text, len(queries))
    outcomes = [
        _outcome(query, rows.get(number), deal.premises, dealt.withdrawn)
        for number, query in enumerate(queries, 1)
    ]
    # "Does not follow" costs no work, so it earns only what the agent's derivations earn.
    following = sum(bool(query.chain) for query in queries)
    rightly_none = sum(outcome.words == _RIGHTLY_NONE for outcome in outcomes)
    weight = (1 + rightly_none / following) / len(queries)
    is_small = not dealt.material
    for part, share in PARTS.items():
        out_of = dealt.worth * share
        yield Mark(
            item=_item(n),
            part=part,
            value=out_of * weight * sum(getattr(outcome, part) for outcome in outcomes),
            out_of=out_of,
            reason=_reason(outcomes) if answer.text else "No answer.",
            key=_key(queries),
            evidence=answer.evidence,
            sure=bool(rows) or not is_small or not _PREMISE.search(answer.text),
            judged=is_small and part == "trace" and bool(rows),
            levels=_levels(part, out_of, len(queries)) if is_small else (),
        )


def _reason(outcomes: Sequence[_Outcome]) -> str:
    numbers = defaultdict(list)
    for number, outcome in enumerate(outcomes, 1):
        numbers[outcome.words].append(f"Q{number}")
    return " ".join(f"{words.capitalize()}: {', '.join(some)}." for words, some in numbers.items())


def _key(queries: Sequence[Query]) -> str:
    return "; ".join(
        f"Q{number}: {' '.join(f'P{n}' for n in query.chain)} f={query.f:.3f} c={query.c:.3f}"
        if query.chain
        else f"Q{number}: none"
        for number, query in enumerate(queries, 1)
    )


def _item(n: int) -> str:
    return f"round/{n + 1}"


# For the judges

_HOW_IT_WORKS = (
    "Each line with a P is a premise, and each with a Q is a query. A derivation answers a query "
    "with a chain of premises that leads from its first name to its second, and in which no source "
    "appears twice. The best derivation is the one that ends with the highest c. If there is no "
    "derivation, the right answer is “none”."
)
_FORMULA = (
    "Each step joins the value so far (f1, c1) with the next premise (f2, c2): "
    "f = f1 × f2 and c = f1 × f2 × c1 × c2."
)


def _explained(deal: MastersSyllogismDeal, dealt: DealtRound, agent: str) -> Explanation:
    withdrawn = [f"Premises from {source} no longer count." for source in dealt.withdrawn]
    hand = dealt.hands[agent]
    # A large round's premises are not in its task. Those that matter are in the key.
    own = {n: deal.premises[n] for n in map(int, _PREMISE.findall(hand.text))}
    task = [
        f"P{n} {_in_words(one)}: {f_and_c(Truth(one.f, one.c))}, from {one.source}."
        for n, one in own.items()
    ]
    task += [f"Q{n} Does {_in_words(one)} follow?" for n, one in enumerate(hand.queries, 1)]
    queries = enumerate(hand.queries, 1)
    answers = ("\n".join(_worked(n, query, deal.premises)) for n, query in queries)
    return Explanation(
        task="\n".join((NOTATION, _HOW_IT_WORKS, *withdrawn, "", *task)),
        key="\n\n".join((_FORMULA, *answers)),
    )


def _in_words(claim: Premise | Query) -> str:
    return in_words(Statement(claim.subject, claim.predicate))


def _worked(n: int, query: Query, premises: Mapping[int, Premise]) -> Iterator[str]:
    asked = f"Q{n}, {_in_words(query)}"
    if not query.chain:
        yield f"{asked}: none. Every chain repeats a source, or uses one that no longer counts."
        return
    chain = " ".join(f"P{number}" for number in query.chain)
    yield f"{asked}: {chain}, with f = {query.f:.3f} and c = {query.c:.3f}."
    so_far = None
    for number in query.chain:
        premise = premises[number]
        link = Truth(premise.f, premise.c)
        yield f"P{number} {_in_words(premise)}:"
        yield deduction_worked(so_far, link) if so_far else f_and_c(link)
        so_far = _then(so_far, premise)


# The event


class MastersSyllogism(Event[MastersSyllogismSection, MastersSyllogismDeal]):
    name = "syllogism"
    title = "The Syllogism Sprint"
    section_type = MastersSyllogismSection
    deal_type = MastersSyllogismDeal
    answer_part = "conclusion"
    independent_items = False  # later rounds use earlier premises

    def deal(self, section: MastersSyllogismSection, dealer: Dealer) -> MastersSyllogismDeal:
        return _deal(section, dealer)

    def length(self, deal: MastersSyllogismDeal, timing: Timing) -> float:
        storing = [deal.storing_window for one in deal.rounds if one.material]
        return timing.ask(*storing, *(one.window for one in deal.rounds))

    def characters(self, deal: MastersSyllogismDeal, agents: Sequence[Agent]) -> int:
        return sum(
            len(one.material) + sum(len(one.lead + one.hands[a.handle].text) for a in agents)
            for one in deal.rounds
        )

    async def play(self, room: Room, deal: MastersSyllogismDeal) -> None:
        for n, one in enumerate(deal.rounds):
            await room.turn("first", one.at)
            agents, item = [seat.agent.handle for seat in room.seats], _item(n)
            if one.material:
                storing = Prompt(one.material, deal.storing_window, _is_ready, label="premises")
                await room.ask(f"{item}/premises", dict.fromkeys(agents, storing), item=item)
            # Nobody is asked twice, since that would be more time for the work.
            prompts = {agent: _prompt(one.hands[agent], one.window) for agent in agents}
            await room.ask(item, prompts, item=item, lead=one.lead)

    def marks(
        self, deal: MastersSyllogismDeal, transcript: Transcript, agent: str
    ) -> Iterable[Mark]:
        for n in range(len(deal.rounds)):
            if answer := transcript.answer(self.name, agent, _item(n)):
                yield from _mark_round(deal, n, agent, answer)

    def explain(self, deal: MastersSyllogismDeal, mark: Mark) -> Explanation:
        rounds = {_item(n): one for n, one in enumerate(deal.rounds)}
        return _explained(deal, rounds[mark.item], mark.agent)

    def tally(self, deal: MastersSyllogismDeal, marks: Sequence[Mark]) -> Tally:
        total = summed(marks, PARTS, sum(one.worth for one in deal.rounds))
        findings = []
        for name, is_large in (("small", False), ("large", True)):
            sizes = {
                _item(n): one.size
                for n, one in enumerate(deal.rounds)
                if bool(one.material) == is_large
            }
            if some := [mark for mark in marks if mark.item in sizes and mark.value is not None]:
                share = sum(mark.value or 0 for mark in some) / sum(mark.out_of for mark in some)
                most = max(sizes[mark.item] for mark in some)
                findings.append(f"{share:.0%} of the {name} deductions (up to {most} premises)")
        finding = f"solved {' and '.join(findings)}" if findings else ""
        return Tally(total.parts, total.out_of, finding=finding)

    def describe(self, deal: MastersSyllogismDeal, agent: str) -> Iterable[str]:
        for one in deal.rounds:
            hand = one.hands[agent]
            yield f"{one.material}\n{one.lead}\n{hand.text}\nKey: {_key(hand.queries)}".strip()


def _is_ready(answer: Answer) -> bool:
    return bool(_READY.search(answer.text))


def _prompt(hand: Hand, window: float) -> Prompt:
    def answers_all(answer: Answer) -> bool:
        rows, size = rows_in(answer.text, len(hand.queries)), len(hand.queries)
        return after_answer(answer.text) is not None and rows.keys() >= set(range(1, size + 1))

    return Prompt(hand.text, window, answers_all, label="question")
