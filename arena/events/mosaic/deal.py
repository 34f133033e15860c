"""One theme's facts for everyone, and a query over them for each agent."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from arena.events.interface import Dealer
from arena.events.mosaic.section import MosaicSection, Points, Theme
from arena.events.shared.keys import FRESH_STARTS, hands_apart, solved, unusable
from arena.events.shared.specifics import LETTERS, Value, fill, gaps_in
from arena.log.entries import Frozen
from arena.reading.numbers import numbers_in
from arena.reading.results import Wanted

_REQUEST = (
    "Label each part of your answer, and end by naming the sources that it needs, and no others."
)


class Posted(Frozen):
    """A fact as it is posted."""

    source: str  # the word that tells its label from the others
    label: str
    domain: str
    statement: str

    @property
    def text(self) -> str:
        return f"From the {self.label} ({self.domain}): {self.statement}"


class Query(Frozen):
    setting: str
    results: tuple[Wanted, ...]
    sources: tuple[str, ...]

    @property
    def text(self) -> str:
        parts = (f"({part.label}) {part.question}" for part in self.results)
        return "\n".join((self.setting, *parts, _REQUEST))


class MosaicDeal(Frozen):
    drip: float
    window: float
    points: Points
    facts: tuple[Posted, ...]
    queries: dict[str, Query]
    form: str = ""  # of the answer line; a deal of format 1 asks for none


@dataclass
class _Case:
    values: dict[str, Value]
    sources: list[str]


def deal_mosaic(section: MosaicSection, dealer: Dealer) -> MosaicDeal:
    theme = dealer.random("theme").choice(section.themes)
    # An agent that signed its answer with a source's name would cite that source.
    names = dealer.strangers(section.source_names)
    names = names if len(names) >= theme.posted else list(section.source_names)
    for attempt in range(FRESH_STARTS):
        facts, cases = _facts(section, theme, names, dealer.random("facts", attempt))
        if queries := _queries(theme, section.invented(), facts, cases, dealer):
            return MosaicDeal(
                drip=section.drip, window=section.window, points=section.points,
                facts=tuple(facts), queries=queries, form=_answer_form(len(theme.parts)),
            )  # fmt: skip
    raise unusable(theme.query)


def _answer_form(parts: int) -> str:
    return "; ".join([*(f"({letter}) ..." for letter in LETTERS[:parts]), "sources: ..."])


def _facts(
    section: MosaicSection, theme: Theme, source_names: Sequence[str], chance: random.Random
) -> tuple[list[Posted], list[_Case]]:
    taken: set[Value] = set()
    draw = partial(theme.draw, chance=chance, invented=section.invented(), taken=taken)
    common = draw(gaps_in(*(fact.texts[0] for fact in theme.facts if len(fact.texts) == 1)))
    by_case = gaps_in(*(fact.texts[0] for fact in theme.facts)) - common.keys()
    cases = [_Case(common | draw(by_case), []) for _ in range(theme.cases)]
    sources = iter(chance.sample(source_names, theme.posted))
    facts = []
    for fact in theme.facts:
        texts = chance.sample(fact.texts, len(fact.texts))
        for text, case in zip(texts, cases, strict=False):
            source, statement = next(sources), fill(text, case.values)
            label = f"{source} {theme.domains[fact.domain]}"
            facts.append(
                Posted(source=source, label=label, domain=fact.domain, statement=statement)
            )
            if fact.needed:
                for served in cases if len(texts) == 1 else [case]:
                    served.sources.append(source)
    chance.shuffle(facts)
    return facts, cases


def _queries(
    theme: Theme, invented: Sequence[str], facts: list[Posted], cases: list[_Case], dealer: Dealer
) -> dict[str, Query]:
    """Empty if these facts allow no usable query."""
    in_facts = numbers_in(" ".join(fact.statement for fact in facts))

    def query(seat: int, chance: random.Random) -> Query | None:
        case = cases[seat % len(cases)]
        own = theme.in_query - case.values.keys()
        values = case.values | theme.draw(own, chance, invented, set(case.values.values()))
        setting, *asks = (fill(t, values) for t in (theme.query, *(p.ask for p in theme.parts)))
        given = in_facts | numbers_in(" ".join((setting, *asks)))
        if not (parts := solved(theme.results, LETTERS, values, given)):
            return None
        parts = tuple(
            part._replace(decoys=_decoys(theme, result.answer, cases, part.key))
            for part, result in zip(parts, theme.parts, strict=True)
        )
        return Query(setting=setting, results=parts, sources=tuple(case.sources))

    queries = hands_apart(dealer, query)
    return {agent.handle: one for agent, one in zip(dealer.agents, queries, strict=False)}


def _decoys(theme: Theme, name: str, cases: list[_Case], key: str) -> tuple[str, ...]:
    others = [*theme.words.get(name, ()), *(case.values.get(name) for case in cases)]
    return tuple(sorted({other for other in others if isinstance(other, str)} - {key}))
