"""Numbers, lists and gaps as the report's sentences say them."""

from collections.abc import Iterable

from arena.events.registry import EVENTS, short_title
from arena.scoring.season.paired import FEWEST, MORE, Gap

TOO_FEW = "too few tournaments to say"


def listed(things: Iterable[object]) -> str:
    *rest, last = map(str, things)
    return f"{', '.join(rest)} and {last}" if rest else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" + ("" if count == 1 else "s")


def numbered(numbers: Iterable[int]) -> str:
    """Such as "tournaments 1 to 4 and 7"."""
    ordered = sorted(numbers)
    runs: list[list[int]] = []
    for number in ordered:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    words = [w for run in runs for w in ([f"{run[0]} to {run[-1]}"] if run[2:] else map(str, run))]
    return f"tournament{'s' if ordered[1:] else ''} {listed(words)}"


def opening(words: str) -> str:
    """The words with a capital first letter."""
    return words[:1].upper() + words[1:]


def title(event: str) -> str:
    """An event's title, for the middle of a sentence."""
    return EVENTS[event].title.removeprefix("The ")


def titles(events: Iterable[str]) -> str:
    return listed(f"the {title(event)}" for event in events)


def part_title(event: str, part: str) -> str:
    return f"{short_title(event)} {part.replace('_', ' ')}"


def signed(points: float) -> str:
    return f"{points:+.1f}".replace("-", "−") if round(points, 1) else "0.0"


def interval(gap: Gap) -> str:
    if gap.interval:
        return " to ".join(map(signed, gap.interval))
    return "the same every time" if gap.p is not None else ""


def finding(gap: Gap) -> str:
    return {
        "ahead": f"{gap.first} ahead",
        "behind": f"{gap.second} ahead",
        "level": "level",
        "too_few": TOO_FEW,
        "never_met": "no tournament in common",
    }[gap.finding]


def to_settle(gap: Gap) -> str:
    """What a gap with too few tournaments still needs."""
    if gap.p is None:
        return f"it takes at least {counted(FEWEST - gap.tournaments, 'more tournament')}"
    if gap.more is None:
        return f"it may take over {MORE[-1]} more tournaments"
    return f"about {counted(gap.more, 'more tournament')} would settle it"


def described(gap: Gap) -> str:
    """Such as "+12.0 points (95% interval +3.1 to +20.9), a clear gap".

    An open gap is given without its interval, which is not corrected and can seem to settle it.
    """
    if gap.mean is None:
        return finding(gap)
    if gap.finding == "too_few":
        return f"{signed(gap.mean)} points so far, which is not yet sure; {to_settle(gap)}"
    doubt = f"95% interval {interval(gap)}" if gap.interval else interval(gap)
    return f"{signed(gap.mean)} points ({doubt}), {'a clear gap' if gap.is_clear else finding(gap)}"
