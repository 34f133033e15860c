"""Cuts a line into sentences, and tells which of them only ask."""

import re
from collections.abc import Iterator
from itertools import pairwise

_SENTENCE_END = re.compile(
    r" (?<=[.!?;] )(?:(?<!\bno\. )(?<!\bnos\. )(?<!\bvs\. )(?<!\bst\. )(?<!\bmt\. )(?<!\bdr\. )"
    r"(?<!e\.g\. )(?<!i\.e\. )(?<!\.\.\. )"
    r"(?![^()]{0,80}\))(?!(?<=\d; )(?:claim |#)?\d\d?(?:[;.]|$))"
    r"(?!(?<=; )[\d, ]{1,30}(?:and \d+ )?(?:is|are)(?: not|n't)\.)"
    r"|(?<=\bso no\. )|(?<=\d[:,] no\. )|(?<=\d - no\. )|(?<=\bno\. )(?=\D|\d\d?[ :]+(?:yes|no)\b))"
)
_NUMBER_ALONE = re.compile(r"\W*(?:(?!also |and |so |plus |maybe )\w+ )?#?\d\d?\.|.{0,80}\?")
_QUESTION = re.compile(
    r"\b(?:which (?:of|ones?|claims?|are)|(?:do|would|can|could|should) (?:you|i)\b"
    r"(?! (?:buy|believe|trust|doubt|flag|accept) #?\d)).*\?"
)
_ORDER = re.compile(
    r"\W*(?:reply|answer|respond|list|say|tell|name|flag|identify"
    r"|give) (?:with|any|which|me|the (?:false|ones|claims|numbers))\b"
    r"|\W*(?:say|state|tell me|explain|for each)\b\D*$"
)
_EXAMPLE = re.compile(r"e(?:xample|\.g\.)[,:]? (?:false|answer)")
_MAX_SENTENCE_CHARS = 1000


def is_a_request(text: str) -> bool:
    """The prompt's own words, or a question back to the referee."""
    return bool(
        _ORDER.match(text) or ("?" in text and _QUESTION.search(text)) or _EXAMPLE.search(text)
    )


def sentence_ends(line: str, start: int) -> list[int]:
    """A number with a full stop, or a short question, stays with what follows it."""
    ends: list[int] = []
    for end in _SENTENCE_END.finditer(line, start + 1):
        sentence = line[ends[-1] + 1 if ends else 0 : end.start()]
        is_lead_in = (ends or sentence.endswith("?")) and _NUMBER_ALONE.fullmatch(sentence)
        if not is_lead_in or is_a_request(sentence):
            ends.append(end.start())
    if len(line) <= _MAX_SENTENCE_CHARS:
        return [*ends, len(line)]
    return [cut for span in pairwise([0, *ends, len(line)]) for cut in _cuts(line, *span)]


def _cuts(line: str, start: int, end: int) -> Iterator[int]:
    """An endless sentence is read in pieces, which keeps the time linear."""
    while end - start > _MAX_SENTENCE_CHARS:
        limit = start + _MAX_SENTENCE_CHARS
        start = max(line.rfind(" ", limit - 50, limit), limit - 50)
        yield start
    yield end
