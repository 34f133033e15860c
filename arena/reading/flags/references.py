"""Where a sentence names claims: by a list's entry, by number, or in their own full words."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

from arena.reading.flags.echo import ECHO, ECHO_MARK, echoed_number
from arena.reading.flags.quantities import AFTER, may_point_at_a_claim, points_at_claims
from arena.reading.flags.runs import NAME, SPELT, Run, claims_of, find_runs

_ITEM = re.compile(
    rf" ?(?:[-•>#]{{1,4}} )?(?:[✓✗⚠] ?)?{NAME}?\(?(\d\d?)"
    rf"(?:[.):]\)?(?!\d)| ?(?:--?>?|=) | (?={ECHO}))"
)
_ITEMS = re.compile(r" ?(?:[-•] )?(\d\d?) ?- ?(\d\d?)[.):] ")
_END_WORDS = ("first", "top", "last", "final", "bottom")
_ENDS = re.compile(r" (two|three|four|five|six|seven|[2-7])\b(?! of)")
_OPEN_RANGE = re.compile(r"thing (after|from|before|up to(?: and including)?) (?:the )?$")


@dataclass(slots=True)
class Reference:
    """`named` is for a number or the claim's full text, as opposed to a word of its content.

    A `loose` number may as well be a figure or part of a name: "in 2", "Vostok 1".
    """

    claims: tuple[int, ...]
    start: int
    end: int
    named: bool = True
    loose: bool = False


def item_number(line: str, count: int) -> Reference | None:
    """The number that opens an entry of a list."""
    span = _ITEMS.match(line)
    if span and 1 <= int(span[1]) < int(span[2]) <= count:
        return Reference(tuple(range(int(span[1]), int(span[2]) + 1)), span.start(1), span.end())
    item = _ITEM.match(line)
    if item and 1 <= int(item[1]) <= count:
        return Reference((int(item[1]),), item.start(1), item.end())
    return None


def echoes(sentence: str) -> list[Reference]:
    return [Reference((echoed_number(m[0]),), *m.span()) for m in ECHO_MARK.finditer(sentence)]


def numbered(
    sentence: str, count: int, start: int, vocabulary: Container[str]
) -> Iterator[Reference]:
    for run in find_runs(sentence, start):
        if run[-1].end() <= start:
            continue
        claims = claims_of(sentence, run, count)
        if run[0]["number"] in _END_WORDS and (ends := _first_or_last_few(sentence, run, count)):
            start = ends.end
            yield ends
        elif (
            len(claims) == 1
            and "thing " in sentence
            and (span := _open_range(sentence, run, claims[0], count))
        ):
            yield span
        elif claims and points_at_claims(sentence, run, vocabulary):
            yield Reference(claims, run[0].start(), run[-1].end())
        elif claims and may_point_at_a_claim(sentence, run, vocabulary):
            yield Reference(claims, run[0].start(), run[-1].end(), loose=True)


def _open_range(sentence: str, run: Run, claim: int, count: int) -> Reference | None:
    """The claims of "everything after 6" or "everything up to 3"."""
    words = _OPEN_RANGE.search(sentence, max(0, run[0].start() - 40), run[0].start())
    if not words:
        return None
    ranges = {
        "after": range(claim + 1, count + 1),
        "from": range(claim, count + 1),
        "before": range(1, claim),
    }
    claims = tuple(ranges.get(words[1], range(1, claim + 1)))
    return Reference(claims, run[0].start(), run[-1].end()) if claims else None


def _first_or_last_few(sentence: str, run: Run, count: int) -> Reference | None:
    word = run[0]["number"]
    few = _ENDS.match(sentence, run[0].end())
    if not few or not (AFTER.match(sentence, few.end()) or " claims" in sentence[few.end() :][:7]):
        return None
    size = min(count, SPELT.get(few[1]) or int(few[1]))
    start = 1 if word in ("first", "top") else count - size + 1
    return Reference(tuple(range(start, start + size)), run[0].start(), few.end())
