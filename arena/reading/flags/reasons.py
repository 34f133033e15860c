"""Shares out a reply's words among the claims that they deal with."""

import re
from collections.abc import Iterator, Sequence

from arena.reading.flags.calls import FALSE
from arena.reading.flags.echo import ECHO_MARK
from arena.reading.flags.outline import Outline
from arena.reading.flags.passage import Mention, Passage

_BORDER = re.compile(r"[,;:] | (?:and|but) ")
_CONCLUDES = re.compile(r"\W*(?:so|thus|therefore|hence|(?:that|this|which) (?:makes|means))\b")
_CLAUSE_CHARS = 40
_SENTENCES_OF_ARGUMENT = 3


def reasons(outline: Outline) -> dict[int, str]:
    parts: dict[int, list[str]] = {}
    for claims, words in _shares(outline):
        for claim in claims:
            parts.setdefault(claim, []).append(ECHO_MARK.sub("", words))
    return {claim: " ".join(" ".join(parts[claim]).split()) for claim in sorted(parts)}


def _shares(outline: Outline) -> Iterator[tuple[Sequence[int], str]]:
    """A claim keeps the floor until another is numbered or judged: corrections name anything."""
    flagged = {c for m in outline.mentions if m.call == FALSE for c in m.claims}
    holders: list[int] = []
    argument: list[str] = []
    for passage in outline.passages:
        turns = [m for m in passage.mentions if _takes_floor(m, holders, flagged, outline)]
        if not turns:
            yield holders, passage.said
            argument.append(passage.said)
            continue
        if _CONCLUDES.match(passage.text):
            yield turns[0].claims, " ".join(argument[-_SENTENCES_OF_ARGUMENT:])
        argument = []
        yield from _cut(passage, turns)
        if any(mention.named for mention in turns) or len(holders) < 2:
            holders = list(dict.fromkeys(claim for mention in turns for claim in mention.claims))


def _takes_floor(mention: Mention, holders: list[int], flagged: set[int], outline: Outline) -> bool:
    if mention.named or not outline.flags_by_number:
        return bool(mention.claims) or mention.call is not None
    if mention.call is not None and not mention.faint:
        return True
    return len(holders) != 1 and not flagged.isdisjoint(mention.claims)


def _cut(passage: Passage, turns: list[Mention]) -> Iterator[tuple[Sequence[int], str]]:
    """A sentence is cut at the start of each clause that turns to another claim."""
    starts = [0]
    for mention in turns[1:]:
        earliest = max(starts[-1], mention.start - _CLAUSE_CHARS)
        borders = list(_BORDER.finditer(passage.text, earliest, mention.start))
        starts.append(borders[-1].end() if borders else mention.start)
    for mention, start, end in zip(turns, starts, [*starts[1:], None], strict=True):
        yield mention.claims, passage.said[start:end]
