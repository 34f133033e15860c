"""Every truth value in a text, whether written as a pair or as two labelled numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from arena.reading.truth.belief import Truth
from arena.reading.truth.halves import FREQUENCY, NUMBER, Half, halves, number

_PAIR = re.compile(
    rf"(?P<f>{NUMBER})(?P<between>\s?[,;/|]\s{{0,2}}|\s{{1,2}}| and )"
    rf"(?:(?:~|about|approx\.?|roughly|around) ?)?(?P<c>{NUMBER})"
    r"(?! ?[*/+=]|[,;] ?\.?\d[\d.]*+(?!\w| ?[,;/] ?\.?\d)|\.\d)"
)
_NAMED = re.compile(
    r"(?:\b(?=[st])(?:s?tv|(?:simple)?truth(?:[ _-]?value)?)\b(?: (?:is|are"
    r"|of|about|roughly|be|comes? to))*"
    r"[\s:=~()<>\[]*)$"
)
# "(confidence, frequency)" turns round the pairs that follow it.
LEGEND = re.compile(
    rf"c(?<=\bc)(?:onf(?:idence)?)?(?: ?[,;/] ?| and )(?:f|{FREQUENCY})"
    r"(?: ?[)>\]]|(?=[^\n]{0,80}respectively)|(?: are)?[ :=~(<\[]*(?=[\d.]+[,;/ ]+(?:and )?[\d.]))"
)
_OPENED = re.compile(r"[(<\[]\s{0,2}(?:~ ?|about )?$")
_CLOSED = re.compile(r"\s{0,2}[)>\]]")
_SET_APART = re.compile(
    r"(?:^|[\n:|>)=@%]|--|\b(?:with|at|gives|get|got|is|it's|say|or|be|yields|returns|becomes)) ?$"
)
_OPERANDS = re.compile(
    r"(?:\b(?:min|max|avg|mean|average|product|(?:input|premise|original) (?:confidence|frequency)"
    r"|frequencies|confidences|weights|multiply|range|budget|stamp)"
    r"(?: (?:of|are|is))?:? ?|\b(?:and|or|w2c)(?=\()|[*/+] ?|\d[,;] ?)[(\[]?$"
)
# In "(0.9, 0.8) / (0.9, 0.7)" the slash divides nothing.
_AFTER_A_PAIR = re.compile(r"(?<!\w)\([\d.]+, ?[\d.]+\) ?/ ?\($")
_LOOK_BACK = 40
_MAX_CANDIDATES = 4


@dataclass(slots=True)
class Value:
    """`loose` marks two numbers that nothing but their place makes a truth value."""

    truth: Truth
    start: int
    end: int
    loose: bool = False


def find_values(text: str) -> list[Value | Half]:
    """In the order written. A half that has no partner is returned as it is."""
    pairs = list(_pairs(text))
    labelled = list(halves(text))
    if not labelled:
        return [*pairs]
    inside = bytearray(len(text) + 1)
    for half in labelled:
        inside[half.start : half.end] = b"\1" * (half.end - half.start)
    kept = [pair for pair in pairs if not inside[pair.start]]
    return sorted([*kept, *_joined(labelled)], key=lambda value: value.start)


def _pairs(text: str) -> Iterator[Value]:
    position = 0
    legend = LEGEND.search(text)
    while pair := _PAIR.search(text, position):
        value = _as_value(text, pair)
        if (
            value
            and legend
            and legend.end() <= value.start
            and "stv" not in text[max(0, value.start - 5) : value.start]
        ):
            value = replace(value, truth=Truth(value.truth.c, value.truth.f))
        position = pair.end() if value else pair.end("f")
        if value:
            yield value


def _as_value(text: str, pair: re.Match[str]) -> Value | None:
    truth = Truth(number(pair["f"]), number(pair["c"]))
    lead = text[max(0, pair.start() - _LOOK_BACK) : pair.start()]
    if lead.endswith("(stv ") or _NAMED.search(lead):
        return Value(truth, *pair.span())
    is_operand = _OPERANDS.search(lead) and not _AFTER_A_PAIR.search(lead)
    if max(truth.f, truth.c) > 1 or is_operand or "and" in pair["between"]:
        return None
    if _OPENED.search(lead) and _CLOSED.match(text, pair.end()):
        return Value(truth, *pair.span())
    if pair["c"].isdigit():
        return None
    set_apart = _SET_APART.search(lead)
    if "/" in pair["between"] and lead.endswith(("=", "= ")):
        return None
    return Value(truth, *pair.span(), loose=not set_apart and ";" not in pair["between"])


def _joined(labelled: list[Half]) -> Iterator[Value | Half]:
    i = 0
    while i < len(labelled):
        first, *rest = labelled[i : i + 3]
        if not rest or not _belong_together(first, *rest):
            yield first
            i += 1
            continue
        f, c = (first, rest[0]) if first.is_frequency else (rest[0], first)
        for numbers in product(f.candidates[:_MAX_CANDIDATES], c.candidates[:_MAX_CANDIDATES]):
            yield Value(Truth(*numbers), first.start, rest[0].end)
        i += 2


def _belong_together(first: Half, second: Half, third: Half | None = None) -> bool:
    """Frequency comes first as a rule, so it goes to the nearer of two confidences."""
    if first.is_frequency == second.is_frequency:
        return False
    if first.is_frequency or third is None or third.is_frequency:
        return True
    return second.start - first.end < third.start - second.end
