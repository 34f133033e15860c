"""A verdict for each claim in turn, without numbers: "T T F T", a line each, or 1 1 0 1."""

import re

from arena.reading.flags.calls import FALSE, TRUE
from arena.reading.flags.outline import Outline
from arena.reading.flags.verdicts import asks_if_false, find_verdicts

_LETTERS = re.compile(r"\b[tf]{2,99}\b")
_UNSEPARATED = re.compile(r"(?<=[a-z]) (?=(?:true|false|yes|no|t|f)\b)")
_RUN_TOGETHER = re.compile(
    r"\b(?:[tf]{2,99}|(?:true|false|yes|no|t|f) (?:true|false|yes|no|t|f))\b"
)
# Lines that name this share of the claims out of order are left to their own words.
_REORDERED = 0.7
_SCORES = re.compile(r"[0-9](?<![\d.].)\d{0,2}(?:\.\d{1,3})?%?(?:, \d{1,3}(?:\.\d{1,3})?%?){4,98}+")
_BITS = re.compile(r"[01](?<![\d.].)(?:[, ]{0,2}[01]){3,98}+(?!\d|\.\d)")
_SIGNS = re.compile(r"(?:^|: ?)((?:[ynxo+-][, ]{0,2}){4,99}+)\.?$")


def verdicts_in_order(outline: Outline) -> frozenset[int] | None:
    """Claims that are described on the way must each stand at their own place."""
    mentions = [mention for mention in outline.mentions if mention.claims]
    if outline.count < 2:
        return None
    if (by_line := _marked_lines(outline)) is not None:
        return by_line
    if any(mention.named for mention in mentions):
        return None
    if mentions and not (_are_marks_in_order(outline) or _is_a_roll_call(outline)):
        return None
    spoken = sum(len(passage.verdicts) for passage in outline.passages)
    if spoken < outline.count and not _RUN_TOGETHER.search(outline.text):
        return None
    if mentions and _is_a_roll_call(outline):
        calls = [passage.verdicts[0].call for passage in outline.passages]
        return frozenset(n for n, call in enumerate(calls, 1) if call == FALSE)
    texts = [passage.text for passage in outline.passages if not passage.text.endswith(":")]
    text = _LETTERS.sub(lambda run: " ".join(run[0]), ", ".join(texts).rpartition(":")[2])
    verdicts = list(find_verdicts(_UNSEPARATED.sub(", ", text)))
    if len(verdicts) != outline.count:
        return None
    is_turned = outline.text.startswith("is ") and asks_if_false(outline.text.partition(":")[0])
    flag = TRUE if is_turned else FALSE
    return frozenset(n for n, verdict in enumerate(verdicts, 1) if verdict.call == flag)


def rarer_bits(outline: Outline) -> frozenset[int] | None:
    """A 1, a "y" or a high score may mean true or flagged, so the rarer kind is the flags."""
    row = _BITS.search(outline.text)
    bits = re.findall("[01]", row[0]) if row else _scores_as_bits(outline.text)
    bits = bits or _signs_as_bits(outline.text)
    if not bits or len(bits) != outline.count:
        return None
    rarer = min("01", key=bits.count)
    return frozenset(n for n, bit in enumerate(bits, 1) if bit == rarer)


def _signs_as_bits(text: str) -> list[str]:
    row = _SIGNS.search(text)
    signs = re.findall("[^, ]", row[1]) if row else []
    return [str(int(sign == signs[0])) for sign in signs] if len(set(signs)) == 2 else []


def _scores_as_bits(text: str) -> list[str]:
    row = _SCORES.search(text) if text.count(", ") > 3 else None
    scores = [float(score.rstrip("%")) for score in row[0].split(", ")] if row else []
    if len(set(scores)) == len(scores) and all(score in range(len(scores) + 1) for score in scores):
        return []  # the claims' own numbers
    middle = (min(scores) + max(scores)) / 2
    return ["1" if score > middle else "0" for score in scores]


def _marked_lines(outline: Outline) -> frozenset[int] | None:
    """An unnumbered line for each claim, which opens or closes with a tick or a cross."""
    if outline.text.isascii():
        return None
    marked = [p for p in outline.passages if {p.text[:1], p.text[-1:]} & {"✓", "✗"}]
    if len(marked) != outline.count or any(passage.opens_item for passage in marked):
        return None
    firsts = [p.mentions[0].claims for p in marked if p.mentions]
    if len(set(firsts)) > outline.count * _REORDERED and firsts != sorted(firsts):
        return None
    return frozenset(n for n, passage in enumerate(marked, 1) if "✗" in passage.text)


def _is_a_roll_call(outline: Outline) -> bool:
    """A sentence and a verdict for each claim, and those that are recognised stand in place."""
    return len(outline.passages) == outline.count and all(
        passage.verdicts and (not passage.mentions or passage.mentions[0].claims == (n,))
        for n, passage in enumerate(outline.passages, 1)
    )


def _are_marks_in_order(outline: Outline) -> bool:
    described = [mention.claims[0] for mention in outline.mentions if mention.claims]
    marks = outline.text.count("✓") + outline.text.count("✗")
    return marks == outline.count and described == sorted(described)
