"""The Mosaic's part of a pack."""

from typing import Self

from pydantic import Field, model_validator

from arena.events.interface import Section
from arena.events.shared.specifics import (
    LETTERS,
    Invents,
    Name,
    Result,
    Seconds,
    Specifics,
    Text,
    Word,
    Worth,
    check_gaps,
    check_reachable,
    gaps_in,
    listed,
)

MIN_NEEDED = 4
MIN_DOMAINS = 2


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
