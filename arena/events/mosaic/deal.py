"""The Mosaic's section of a pack, and what is dealt from it.

One theme is chosen. Its facts are posted for everyone, and each agent gets a query over them.
"""

import random
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Self

from pydantic import Field, model_validator

from arena.events.interface import Dealer, Section
from arena.events.shared.sections import (
    Deal,
    Name,
    Seconds,
    Text,
    Word,
    Worth,
    check_gaps,
    fill,
    gaps_in,
    listed,
    shuffled,
)
from arena.events.shared.specifics import (
    FRESH_STARTS,
    LETTERS,
    Invents,
    Result,
    Specifics,
    Value,
    check_reachable,
    hands_apart,
    solved,
    unusable,
)
from arena.log.entries import Frozen
from arena.reading.numbers import numbers_in
from arena.reading.results import Wanted

NAME = "mosaic"

MIN_NEEDED = 4  # the fewest facts that a query may need
MIN_DOMAINS = 2  # the fewest domains that those facts may come from


class Fact(Section):
    """With several texts it is posted once for each case, with that case's specifics."""

    domain: Text
    texts: tuple[Text, ...] = Field(min_length=1, max_length=4)
    needed: bool = False


class Theme(Specifics):
    domains: dict[Text, Text]  # and the kind of source that each has, such as "Archive"
    facts: tuple[Fact, ...] = Field(min_length=MIN_NEEDED, max_length=40)
    query: Text
    parts: tuple[Result, ...] = Field(min_length=2, max_length=len(LETTERS))

    @property
    def cases(self) -> int:
        return max(len(fact.texts) for fact in self.facts)

    @property
    def posted(self) -> int:
        return sum(len(fact.texts) for fact in self.facts)

    @property
    def results(self) -> dict[Name, Result]:
        return dict(zip(LETTERS, self.parts, strict=False))

    @property
    def in_query(self) -> set[str]:
        return gaps_in(self.query, *(part.ask for part in self.parts))

    @model_validator(mode="after")
    def _answerable(self) -> Self:
        texts = [text for fact in self.facts for text in fact.texts]
        check_gaps([*texts, self.query, *(part.ask for part in self.parts)], self.declared)
        if clashing := self.results.keys() & self.declared:
            raise ValueError(f"rename {listed(clashing)}: a letter stands for a part's result")
        for fact in self.facts:
            self._check_fact(fact)
        needed = [fact for fact in self.facts if fact.needed]
        if len(needed) < MIN_NEEDED or len({fact.domain for fact in needed}) < MIN_DOMAINS:
            raise ValueError(
                f"set needed = true on at least {MIN_NEEDED} facts from {MIN_DOMAINS} domains"
            )
        known = self.in_query | gaps_in(*(fact.texts[0] for fact in needed))
        for letter, part in self.results.items():
            check_reachable(part, known, "the query or in a needed fact")
            known.add(letter)
        by_case = gaps_in(*(fact.texts[0] for fact in needed if len(fact.texts) > 1))
        if self.cases > 1 and not by_case & self.in_query:
            raise ValueError("name in the query a specific that tells the cases apart")
        return self

    def _check_fact(self, fact: Fact) -> None:
        opening = repr(fact.texts[0][:40])
        if fact.domain not in self.domains:
            raise ValueError(f"add {fact.domain!r} to domains, or use {listed(self.domains)}")
        if len(fact.texts) not in (1, self.cases):
            raise ValueError(
                f"give the fact {opening} one text, or {self.cases}: one for each case"
            )
        if any(gaps_in(text) != gaps_in(*fact.texts) for text in fact.texts):
            raise ValueError(f"use the same specifics in every text of the fact {opening}")


class Points(Section):
    accuracy: Worth = 40
    attribution: Worth = 30
    latency: Worth = 30
    full_within: float = Field(default=15, ge=0)
    nothing_after: Seconds = 120

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.full_within >= self.nothing_after:
            raise ValueError("make full_within smaller than nothing_after")
        return self


class MosaicSection(Invents):
    drip: Seconds = 300
    window: Seconds = 120
    points: Points = Points()
    source_names: tuple[Word, ...]  # one word tells a source from all the others
    themes: tuple[Theme, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _can_deal(self) -> Self:
        self.check_names(self.themes)
        names = {name.lower() for name in self.source_names}
        most = max(theme.posted for theme in self.themes)
        if len(names) < max(most, len(self.source_names)):
            raise ValueError(f"give at least {most} source_names, all different: one for each fact")
        prose = " ".join([*self.invented(), *(theme.model_dump_json() for theme in self.themes)])
        words = set("".join(c if c.isalpha() else " " for c in prose.lower()).split())
        if clashing := names & words:
            raise ValueError(f"take {listed(clashing)} out of source_names: a theme uses the word")
        return self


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


class MosaicDeal(Deal):
    drip: float
    window: float
    points: Points
    facts: tuple[Posted, ...]
    queries: dict[str, Query]
    form: str = ""  # of the answer line; a deal of format 1 asks for none


class _Case(NamedTuple):
    values: dict[str, Value]
    sources: list[str]


def make_deal(section: MosaicSection, dealer: Dealer) -> MosaicDeal:
    theme = dealer.random("theme").choice(section.themes)
    names = usable_source_names(section.source_names, theme.posted, dealer)
    form = "; ".join([*(f"({letter}) ..." for letter in theme.results), "sources: ..."])
    for attempt in range(FRESH_STARTS):
        facts, cases = _facts(section, theme, names, dealer.random("facts", attempt))
        if queries := _queries(theme, section.invented(), facts, cases, dealer):
            return MosaicDeal.of(section, facts=facts, queries=queries, form=form)
    raise unusable(theme.query)


def usable_source_names(names: Sequence[str], needed: int, dealer: Dealer) -> Sequence[str]:
    """Agents' names are left out if possible, since signing an answer would cite that source."""
    strangers = dealer.strangers(names)
    return strangers if len(strangers) >= needed else names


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
        texts = shuffled(fact.texts, chance)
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
    """A query for each agent, or none at all if these facts allow no usable query."""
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
