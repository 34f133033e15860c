"""What a reader must know before quoting the report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from arena.scoring.season.outcome import Outcome
from arena.scoring.season.season import Season
from arena.scoring.season.words import listed, numbered, opening, titles


def notes_on(season: Season, outcomes: Sequence[Outcome]) -> Iterator[str]:
    """`outcomes` include those in which nothing was scored."""
    if empty := [one.number for one in outcomes if not one.results.events]:
        yield f"Left out {numbered(empty)}: nothing was scored."
    yield from _about_deals(season.outcomes)
    yield from _about_events(season)
    yield from _about_agents(season, outcomes)
    repeated: dict[str, list[int]] = defaultdict(list)
    for one in season.outcomes:
        unscored = (f"Unscored: {line}" for line in one.results.unscored)
        for line in dict.fromkeys((*one.results.warnings, *unscored)):
            repeated[line.partition("\n")[0]].append(one.number)
    yield from (f"{opening(numbered(numbers))}: {line}" for line, numbers in repeated.items())


def _about_deals(outcomes: Sequence[Outcome]) -> Iterator[str]:
    if len(packs := {one.results.pack: None for one in outcomes}) > 1:
        yield f"The packs {listed(packs)} are mixed here, and may differ in difficulty."
    by_seed: dict[tuple[str, int | None], list[int]] = defaultdict(list)
    for one in outcomes:
        by_seed[one.results.pack, one.results.seed].append(one.number)
    for numbers in by_seed.values():
        if numbers[1:]:
            yield (
                f"{opening(numbered(numbers))} had the same seed and so the same items. "
                "The intervals are narrower than fresh deals would give."
            )


def _about_events(season: Season) -> Iterator[str]:
    partial: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for one in season.outcomes:
        if lacking := tuple(e for e in season.in_total if e not in one.results.events):
            partial[lacking].append(one.number)
    for lacking, numbers in partial.items():
        yield (
            f"Totals leave out {numbered(numbers)}, which did not score {titles(lacking)}. "
            "The other events count."
        )


def _about_agents(season: Season, outcomes: Sequence[Outcome]) -> Iterator[str]:
    names = {agent.handle: agent.name for one in outcomes for agent in one.agents}
    names |= {agent.handle: agent.name for agent in season.agents}
    absences: dict[str, list[str]] = defaultdict(list)
    for handle, name in names.items():
        out = [one.number for one in outcomes if handle in one.results.absent]
        away = [
            one.number
            for one in season.outcomes
            if all(agent.handle != handle for agent in one.agents)
        ]
        for words, numbers in (("failed the roll call and sat out", out), ("did not enter", away)):
            if numbers:
                absences[f"{words} {numbered(numbers)}"].append(name)
    yield from (f"{listed(agents)} {words}." for words, agents in absences.items())
    if absences:
        yield "A missed tournament is not a 0. A gap uses only those that both sides played."
