"""Phase 0: how much of the room between doing nothing and perfection the agents use."""

from statistics import fmean

from arena.log.entries import Frozen
from arena.scoring.season.season import Season
from arena.scoring.season.words import titles

NARROW = 0.1  # of the range: agents this close together, or this near an end of it


class Span(Frozen):
    event: str
    floor: float  # a do-nothing bot
    ceiling: float  # a perfect one
    lowest: float  # of the agents' means
    highest: float
    share: float | None  # of the range that lies between them; None for a single agent


class ScoreRange(Frozen):
    answer: tuple[str, ...]
    spans: tuple[Span, ...]


def score_range(season: Season) -> ScoreRange:
    spans = tuple(_span(season, event) for event in season.events)
    whole = [span for span in spans if span.event in season.in_total]
    floor, ceiling = sum(span.floor for span in whole), sum(span.ceiling for span in whole)
    answer = [f"A do-nothing bot scores {floor:.4g} and a perfect one {ceiling:.4g}."]
    shares = {span.event: span.share for span in spans if span.share is not None}
    if not shares:
        answer.append("One agent alone cannot show how far the events spread agents out.")
    else:
        least, most = min(shares.values()), max(shares.values())
        extent = " to ".join(dict.fromkeys((f"{least:.0%}", f"{most:.0%}")))
        answer.append(f"Within an event, the agents' means span {extent} of the range.")
    remarks = {
        "The agents are hardly told apart by": [e for e, s in shares.items() if s < NARROW],
        "Every agent is near the top of": [s.event for s in spans if _at(s, s.lowest) > 1 - NARROW],
        "No agent gets far off the floor in": [
            s.event for s in spans if _at(s, s.highest) < NARROW
        ],
    }
    answer += (f"{words} {titles(events)}." for words, events in remarks.items() if events)
    return ScoreRange(answer=tuple(answer), spans=spans)


def _span(season: Season, event: str) -> Span:
    scored = [one for one in season.outcomes if event in one.results.events]
    floor = fmean(one.floor.get(event, 0.0) for one in scored)
    ceiling = fmean(one.ceiling[event] for one in scored)
    means = season.means(event).values()
    spread = len(means) > 1 and ceiling > floor
    return Span(
        event=event,
        floor=floor,
        ceiling=ceiling,
        lowest=min(means),
        highest=max(means),
        share=(max(means) - min(means)) / (ceiling - floor) if spread else None,
    )


def _at(span: Span, points: float) -> float:
    return (points - span.floor) / ((span.ceiling - span.floor) or 1.0)
