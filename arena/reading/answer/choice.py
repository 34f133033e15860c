"""Whether a reply stands by an answer that it names, or denies it, drops it or lists others."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from arena.reading.answer.mentions import Mention
from arena.reading.answer.terms import MONTHS, Terms
from arena.reading.words import COMMON_WORDS, MANNERS

_NEGATION_BEFORE = re.compile(
    r"\b(?:not(?: be| actually| really| (?:think|(?:know|sure) (?:if|whether)) it(?: is| was)?)?"
    r"|rather than|instead of|unlike)"
    r"(?: (?:the|a|an|in|on|at|by))* $"
)
_NEGATION_AFTER = re.compile(
    r"(?:is|was|would be) (?:wrong|incorrect)|(?:(?:is|was) )?not (?:it|right|correct|the answer)\b"
)
_ALTERNATIVE = frozenset({"or", "maybe", "perhaps", "possibly", "either", "alternatively"})
_LINKS = _ALTERNATIVE | {"and", "it", "is", "could", "might", "may", "be", "else", "also"}
_LINKS |= {"the", "a", "an", "in", "probably", "even"}
_OPERATOR = re.compile(r"[+*/^]| - ")
_OPERATOR_WORDS = frozenset({"x", "plus", "minus", "time", "divided", "multiplied"})
_NO_CANDIDATE = COMMON_WORDS | MANNERS | {"yes", "no", "not", "easy", "obviously", "definitely"}
_HEAP_TERMS = 4
_MAX_LINKS = 5
_MAX_CANDIDATE_TERMS = 3


class Standing(Enum):
    """What the words around a mention do to it, from best to worst."""

    STATED = auto()
    PAIRED = auto()  # beside one other of its kind, which may be a second part of the answer
    GLOSSED = auto()  # "or" and what may be another name for it
    OPERAND = auto()  # a step in a sum
    LISTED = auto()
    OFFERED = auto()  # one of several alternatives
    NEGATED = auto()


@dataclass(frozen=True, slots=True)
class Context:
    """A reply, the question's terms, and the places of right answers and of decoys in the reply."""

    terms: Terms
    asked: frozenset[str]
    right: frozenset[int]
    wrong: frozenset[int]


def standing(mention: Mention, context: Context) -> Standing:
    """Reads the words on both sides of a mention."""
    terms = context.terms
    if is_negated(mention, terms):
        return Standing.NEGATED
    if _is_operand(mention, terms):
        return Standing.OPERAND
    rivals = [*_rivals(mention, context, -1), *_rivals(mention, context, 1)]
    if not rivals:
        return Standing.LISTED if _is_word_heap(context) else Standing.STATED
    if any(rival.alternative for rival in rivals):
        known = any(rival.at in context.wrong or terms.is_number(rival.at) for rival in rivals)
        is_short = len(terms.forms) < 12
        return Standing.OFFERED if known or is_short or len(rivals) > 1 else Standing.GLOSSED
    return Standing.LISTED if len(rivals) > 1 else Standing.PAIRED


def is_negated(mention: Mention, terms: Terms) -> bool:
    """As in "not Lyon", "rather than Lyon" and "Lyon is wrong"."""
    start, end = mention.start, mention.end
    before = terms.lead(start, 6) + " "
    if not terms.gaps[start].strip(" *\"'") and _NEGATION_BEFORE.search(before):
        return True
    after = " ".join(terms.forms[end : end + 4])
    adjoins = not terms.gaps[end].strip(" *\"'") or after.startswith("which ")
    return adjoins and _NEGATION_AFTER.match(after.removeprefix("which ")) is not None


def places(mentions: Sequence[Mention]) -> frozenset[int]:
    """Every term that the mentions cover."""
    return frozenset(at for mention in mentions for at in range(mention.start, mention.end))


@dataclass(frozen=True, slots=True)
class _Rival:
    at: int
    alternative: bool


def _is_word_heap(context: Context) -> bool:
    """Whether the reply is just words in a row, too many for one name and no sentence."""
    terms = context.terms
    if len(terms.forms) - len(context.right) < _HEAP_TERMS or set(terms.gaps[1:-1]) != {" "}:
        return False
    return _NO_CANDIDATE.isdisjoint(terms.forms) and context.asked.isdisjoint(terms.forms)


def _is_operand(mention: Mention, terms: Terms) -> bool:
    at = mention.start
    if mention.end - at > 1 or not terms.is_number(at):
        return False
    in_sum = any(
        (terms.is_number(at + step) and _is_operator(terms.gaps[at + (step > 0)]))
        or (terms.form(at + step) in _OPERATOR_WORDS and terms.is_number(at + 2 * step))
        for step in (-1, 1)
    )
    return in_sum and any("=" in gap for gap in terms.gaps[at + 1 : at + 12])


def _is_operator(gap: str) -> bool:
    return "**" not in gap and _OPERATOR.search(gap) is not None


def _rivals(mention: Mention, context: Context, step: int) -> list[_Rival]:
    """Up to two candidates of the mention's own kind that are listed next to it on one side."""
    terms = context.terms
    at = mention.end if step > 0 else mention.start - 1
    unit = _unit(mention.end - 1, terms)
    if step > 0 and unit:
        at += 1
    rivals: list[_Rival] = []
    for _ in range(2):
        first = at
        while abs(at - first) < _MAX_LINKS and terms.form(at) in _LINKS:
            at += step
        if not terms.form(at):
            break
        links = {terms.forms[n] for n in range(first, at, step)}
        gaps = "".join(terms.gaps[n + (step < 0)] for n in range(first, at + step, step))
        if step < 0 and terms.forms[at] == unit and terms.is_number(at - 1):
            at -= 1
        alternative = not links.isdisjoint(_ALTERNATIVE) or "/" in gaps
        length = _candidate_length(at, step, context)
        if not _is_rival(mention, at, context, links, gaps, length):
            break
        if at not in context.right:
            rivals.append(_Rival(at, alternative))
        at += step * length
    return rivals


def _unit(at: int, terms: Terms) -> str:
    """The word that a number counts or measures, if any."""
    word = terms.form(at + 1)
    attached = terms.is_number(at) and terms.gaps[at + 1] in ("", " ")
    return word if attached and word.isalpha() and word not in _LINKS else ""


def _candidate_length(at: int, step: int, context: Context) -> int:
    """How many terms run on from here without a mark or a linking word."""
    terms = context.terms
    length = 1
    while length <= _MAX_CANDIDATE_TERMS:
        following = at + step * length
        if not terms.form(following) or terms.forms[following] in _LINKS:
            break
        if terms.gaps[following + (step < 0)] not in (" ", "-"):
            break
        if terms.is_number(at) and terms.is_number(following):
            break
        length += 1
    return length


def _is_rival(
    mention: Mention, at: int, context: Context, links: set[str], gaps: str, length: int
) -> bool:
    terms = context.terms
    is_number = terms.is_number(mention.start)
    either = "or" in links or "alternatively" in links
    listed = links <= {"and", "the", "a", "an"} and (
        "and" in links or any(mark in gaps for mark in ",;/|\n?")
    )
    guessed = not links.isdisjoint(_ALTERNATIVE) and gaps.strip() != ""
    if at in context.wrong or at in context.right:
        return either or listed or guessed or not links
    if terms.forms[at] in context.asked or terms.forms[at] in _NO_CANDIDATE:
        return False
    if is_number:
        joined = either or listed or guessed or (not links and gaps in (" ", "-"))
        in_date = not MONTHS.isdisjoint(terms.forms[max(min(at, mention.start) - 1, 0) : at + 1])
        other_unit = _unit(at, terms) != _unit(mention.start, terms)
        other_unit = other_unit and bool(_unit(at, terms) and _unit(mention.start, terms))
        joined = joined and (either or not (in_date or other_unit))
        return terms.is_number(at) and mention.end - mention.start <= 2 and joined
    same_case = terms.is_name(at) == terms.is_name(mention.end - 1)
    if either:
        return not terms.is_number(at) and (same_case or length == 1)
    fits = length <= _MAX_CANDIDATE_TERMS and not terms.is_number(at)
    return (listed or guessed) and same_case and fits
