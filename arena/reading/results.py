"""Reads the results that a reply gives for a task in several parts or steps.

Such replies show their working, so most of their numbers are not results. What a reply offers as
one result is called a claim, and the right value is called the key.

1. The reply is cut into passages at the labels of its results: "(b)", "Step 3:", a table's row or
   a list's number.
2. Each number in a passage is noted with what the words around it make of it: an operand, the
   outcome of a sum, emphasised, negated, one of several, and so on.
3. The task's own numbers, operands and negated numbers are set aside. Of the rest, a labelled
   passage claims the one that it stresses or ends on. A result in words goes to `read_answer`.
4. A result that has no claim under its label is looked for in the whole reply.

An agent may claim one result several times, also in several messages. `standing` picks the claim
that counts.
"""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from arena.reading.numbers import as_expected, find_numbers, in_digits, numbers_in, shortest_form
from arena.reading.short_answer import read_answer
from arena.reading.words import plain

# These two stand in a claim in place of a value.
_SEVERAL = "several candidates"
_OTHER = "something else"

_MAX_CHANGES_OF_MIND = 2  # More than this about one result is guessing.
_MAX_PASSAGES = 100  # They are counted from the end of a reply.
_SMALL_NUMBERS = frozenset(map(str, range(11)))  # "One way" and "all three" offer no results.
# Most of these must open a clause, since "it actually took 3 hours" corrects nothing.
_CORRECTION = re.compile(
    r"(?:^|(?<=[^\w\s])|(?<=\n)) ?(?:correction\b|actually\b|wait[,.! ]|oops|sorry|scratch that)"
    r"|\b(?:i meant?|make that|should (?:read|have been)|my mistake|final answer|go(?:ing)? with)",
    re.IGNORECASE,
)


class Wanted(NamedTuple):
    """One result that the task asks for."""

    label: str  # "a" for a part, or "1" for a step
    question: str
    key: str  # in its shortest form, if it is a number
    working: tuple[str, ...] = ()  # the numbers on the way to the key
    decoys: tuple[str, ...] = ()  # known wrong answers, if the key is a word

    @property
    def is_number(self) -> bool:
        return self.key.replace(".", "").isdecimal()


class Claim(NamedTuple):
    value: str
    sure: bool = True
    firm: bool = True  # plainly offered as the result, and not merely a number nearby
    corrects: bool = False  # made in a reply that corrects itself


class Claims(NamedTuple):
    by_result: tuple[tuple[Claim, ...], ...]  # for each wanted result, in the order of saying
    loose: tuple[Claim, ...]  # new numbers that were claimed for no result and match no key


def read_claims(reply: str, wanted: Sequence[Wanted], given: Set[str], due: int) -> Claims:
    """`given` holds the task's own numbers, and `due` is how many results the reply should hold."""
    text = as_expected(plain(reply), [one.key for one in wanted if one.is_number])
    passages = _passages(text, [one.label for one in wanted])
    whole = _Candidates("\n\n".join(passage.text for passage in passages), given)
    keys, said = {one.key for one in wanted}, {figure.value for figure in whole.figures}
    working = {value for one in wanted for value in one.working} | _SMALL_NUMBERS
    corrects = bool(_CORRECTION.search(text))
    claims: list[list[Claim]] = [[] for _ in wanted]
    for passage in passages[-_MAX_PASSAGES:]:
        if passage.result is not None:
            one = wanted[passage.result]
            claim = _claim_under_label(passage, one, given, keys - {one.key}, working)
            if claim and (passage.is_named or claim.value == one.key or one.key not in said):
                claims[passage.result].append(claim._replace(corrects=claim.corrects or corrects))

    explained = keys | working | {claim.value for own in claims for claim in own}
    missing = [n for n, own in enumerate(claims) if not own]
    # Each result whose key is nowhere in the reply accounts for one unexplained number.
    wrong_results = sum(wanted[n].is_number and wanted[n].key not in said for n in missing)
    wrong_results = min(wrong_results, max(0, due - len(said & keys)))
    for n in missing:
        one = wanted[n]
        if one.is_number:
            claim = whole.claim_without_label(one.key, explained, wrong_results)
        else:
            claim = _claim_in_words(_without_other_answers(text, one, wanted), one)
        if claim and claim.value != _OTHER:
            claims[n].append(claim)

    taken = {claim.value for own in claims for claim in own} | keys
    loose = {f.value: Claim(f.value, firm=f.outcome) for f in whole.figures if f.value not in taken}
    return Claims(tuple(map(tuple, claims)), tuple(loose.values()))


def standing(claims: Sequence[Claim], key: str) -> Claim | None:
    """The claim that counts among all those made for one result, which is usually the last."""
    offered = [claim for claim in claims if claim.firm or claim.value == key]
    if not offered:
        return claims[-1] if claims else None
    last, values = offered[-1], {claim.value for claim in offered}
    if len(values) > _MAX_CHANGES_OF_MIND + 1:
        return Claim(_SEVERAL)
    if len(values) > 1 and key in values and not any(claim.corrects for claim in offered[1:]):
        return last._replace(sure=False)
    return last._replace(sure=any(claim.sure for claim in offered if claim.value == last.value))


# 1. Passages

_LINE_START = r"^[^\w\n(]{0,12}"  # with any bullet, heading mark, emphasis or edge of a table
_NAME = r"(?:step|part|question) ?#?\(?(\d\d?|[a-h])\b\)?(?![.,]\d|'s)(?:(?:/| of )\d\b)?"
_NAMED_LABEL = re.compile(
    rf"{_LINE_START}{_NAME}(?! ?(?:[+*/x] |- ?step|(?:-|and|to|&) ?\d\d?\b(?![.,]\d)))"
    rf"|(?:(?<=[.!;,:|] )|(?<=\*\*)|(?<=\bfor )|(?<=\bnow ))(?<![+*/=-] ){_NAME}"
    rf"(?=\**(?: result)?(?: ?[:=,]| is\b| gives\b| -))"
    rf"|\b{_NAME}(?=\**:)",
    re.IGNORECASE | re.MULTILINE,
)
_LETTER_LABEL = re.compile(
    rf"{_LINE_START}\(?([a-h])\**(?:[).:]| ?[|=])"
    r"|(?:(?<=[.!;,:] )|(?<=\*\*)|(?<=\band )|(?<=\bfor ))\(?([a-h])[):]"
    r"|(?<![+*/-] )(?<!from )(?<!in )\(([a-h])\)(?=:| [\d*])|\"([a-h])\":",
    re.IGNORECASE | re.MULTILINE,
)
_LIST_NUMBER = re.compile(rf"{_LINE_START}\(?(\d\d?)\**(?:[).:](?!\d)| ?\|)", re.MULTILINE)


class _Passage(NamedTuple):
    result: int | None  # the index of the result that it is about
    text: str
    is_named: bool = False  # False under a list's number, which may only count lines of working


def _passages(text: str, labels: Sequence[str]) -> list[_Passage]:
    """`labels` are all letters from "a", or all numbers from "1"."""
    patterns = [_NAMED_LABEL, _LETTER_LABEL] if labels[0] in "abcdefgh" else [_NAMED_LABEL]
    named = [m for pattern in patterns for m in pattern.finditer(text) if _label(m) in labels]
    found = sorted(named, key=re.Match.start) or list(_LIST_NUMBER.finditer(text))
    results = {label: n for n, own in enumerate(labels) for label in (own, str(n + 1))}
    ends = [*(match.start() for match in found), len(text)]
    passages = [_Passage(None, text[: ends[0]])]
    for match, end in zip(found, ends[1:], strict=True):
        body = text[match.end() : end]
        if body.partition("\n")[0].count("**") % 2:  # The emphasis began before the label.
            body = "**" + body
        result = results.get(_label(match))
        passages.append(_Passage(result, body.removeprefix("****"), bool(named)))
    return passages


def _label(match: re.Match[str]) -> str:
    return next(group for group in match.groups() if group).lower()


# 2. The numbers of a passage

_LATEX = {"\\times": "*", "\\cdot": "*", "\\div": "/", "\\approx": "~", "·": "*"}
_TIME_OF_DAY = re.compile(r"\b\d\d?:\d\d\b")
_STEP_REFERENCE = re.compile(
    r"\b(?:step|part)s? ?#?\d\d?(?: ?(?:-|and|to|&) ?\d\d?)?\b(?![.,]\d)", re.IGNORECASE
)
_EMPHASIS = re.compile(r"(\*\*|__)([^\n]{1,120}?)\1|\\boxed\{([^\n]{1,60}?)\}")
_EMPHASISED = re.compile("\x02[^\x03]*")  # `_tidy` puts these two characters around emphasis.
_BRACKETED = re.compile(r"\([^()\n]{1,200}\)")
# The next three match the whole gap between two numbers, which may open with a unit.
_UNIT = r"(?: ?[A-Za-z%]++(?:[/-][A-Za-z]++)?){0,4}?"
_OPERATOR = r"(?:[+*/-]|x(?![a-z])|\b(?:times|plus|minus|less|(?:divided|multiplied) by)\b)"
_MAYBE = r"(?:maybe|perhaps|possibly|alternatively|(?:could|might|may) (?:also )?be)"
_OPERATOR_GAP = re.compile(
    rf"{_UNIT}(?: ?\([^()\n]{{0,30}}\))?[ )]{{0,3}}{_OPERATOR}[ ($£€]{{0,4}}"
)
_OR_GAP = re.compile(
    rf"{_UNIT}[ ,;(]{{0,3}}(?:or|{_MAYBE})\b[a-z ]{{0,16}}[$£€]?|-|/| to ", re.IGNORECASE
)
_LIST_GAP = re.compile(rf"{_UNIT}(?:[ ,;|\n-]{{1,5}}|,? and )")
# The next three match the words just before a number.
_HEDGE = re.compile(rf"\b(?:{_MAYBE}|or|either)\b[a-z ,:]{{0,14}}$", re.IGNORECASE)
_NEGATION = re.compile(r"(?:\bnot|n't|\brather than|\binstead of)(?: be)? $", re.IGNORECASE)
_EQUALS = re.compile(
    r"(?:[=~]|->|\b(?:so|that's|gives|giving|leaves|leaving|makes|equals|total|result|answer)\b"
    r"[a-z :]{0,12})[ $£€]{0,3}$",
    re.IGNORECASE,
)
_REACH = 40  # in characters


@dataclass(frozen=True, slots=True)
class _Figure:
    value: str  # in its shortest form
    at: int
    paragraph: int
    operand: bool  # It goes into a sum.
    outcome: bool  # It comes out of one.
    emphasised: bool
    aside: bool  # It is in brackets, or a percentage.
    negated: bool
    hedged: bool
    alternatives: frozenset[str]  # its neighbours across "or", or across a range
    listed_with: frozenset[str]  # its neighbours in a plain list


def _tidy(text: str) -> str:
    """The text with digits for words, one mark for all emphasis, and no times or step numbers."""
    for latex, sign in _LATEX.items():
        text = text.replace(latex, sign)
    text = _STEP_REFERENCE.sub("that", in_digits(_TIME_OF_DAY.sub("", text)))
    return _EMPHASIS.sub(lambda m: f"\x02{m[2] or m[3]}\x03", text).replace("**", "")


def _figures(tidied: str) -> list[_Figure]:
    emphasised, bracketed = _covered(_EMPHASISED, tidied), _covered(_BRACKETED, tidied)
    found = find_numbers(tidied)
    values = [shortest_form(match[0]) for match in found]
    percent = [tidied.startswith("%", match.end()) for match in found]
    starts = [0, *(match.end() for match in found)]
    gaps = [
        re.sub("[\x02\x03{}]", "", tidied[start : match.start()])
        for start, match in zip(starts, found, strict=False)
    ]
    is_operator = _operators(gaps)
    figures, paragraph = [], 0
    for n, match in enumerate(found):
        before = gaps[n][-_REACH:]
        paragraph += "\n\n" in gaps[n]
        neighbours = [
            (values[other], gaps[gap])
            for other, gap in ((n - 1, n), (n + 1, n + 1))
            if 0 <= other < len(found) and percent[other] == percent[n]
            if not is_operator[gap] and len(gaps[gap]) < _REACH
        ]
        figures.append(
            _Figure(
                value=values[n],
                at=match.start(),
                paragraph=paragraph,
                operand=is_operator[n] or is_operator[n + 1],
                outcome=bool(_EQUALS.search(before)),
                emphasised=match.start() in emphasised,
                aside=match.start() in bracketed or percent[n],
                negated=bool(_NEGATION.search(before)),
                hedged=bool(_HEDGE.search(before)),
                alternatives=frozenset(v for v, gap in neighbours if _OR_GAP.fullmatch(gap)),
                listed_with=frozenset(v for v, gap in neighbours if _LIST_GAP.fullmatch(gap)),
            )
        )
    return figures


def _covered(pattern: re.Pattern[str], text: str) -> set[int]:
    """The places of all characters that the pattern matches."""
    return {at for match in pattern.finditer(text) for at in range(*match.span())}


def _operators(gaps: list[str]) -> list[bool]:
    """Whether the gap before each number is an operator, and False for the gap after the last."""
    found = [False] * (len(gaps) + 1)
    ends_in_equals = False
    for n in reversed(range(1, len(gaps))):
        gap = gaps[n]
        if len(gap) < 2 * _REACH and "--" not in gap and _OPERATOR_GAP.fullmatch(gap):
            # Outside an equation, "30-40" is a range and "30/40" is a choice.
            in_equation = ends_in_equals or gaps[n - 1].rstrip(" (").endswith("=")
            found[n] = in_equation or not gap.rstrip().endswith(("-", "/"))
        else:
            ends_in_equals = bool(_EQUALS.search(gap[-_REACH:]))
    for n in range(1, len(gaps)):  # In "2 * 30 - 40" the dash carries on a sum.
        if found[n - 1] and len(gaps[n]) < _REACH and _OPERATOR_GAP.fullmatch(gaps[n]):
            found[n] = True
    return found


# 3 and 4. The claim of a passage

# A stray is a number that nothing explains. With more than these, a reply is a list of guesses.
_MAX_STRAYS_NEARBY = 2
_MAX_STRAYS = 8
_CORRECTION_REACH = 24  # in characters
_BEFORE_OPENING_RESULT = re.compile(r"[\W_]*(?:(?:result|answer|is)\b[\W_]*){0,2}", re.IGNORECASE)


def _claim_under_label(
    passage: _Passage, wanted: Wanted, given: Set[str], other_keys: Set[str], working: Set[str]
) -> Claim | None:
    if wanted.is_number:
        # Another result may be quoted on the way. If it stands alone, it is claimed for this one.
        quoted = other_keys if len(numbers_in(passage.text)) > 1 else set()
        working = {*working, *other_keys} - {wanted.key}
        claim = _Candidates(passage.text, given | quoted).claim(wanted.key, working)
        return claim and claim._replace(firm=claim.firm and passage.is_named)
    only_repeats_question = _words(passage.text) <= _words(wanted.question)
    return None if only_repeats_question else _claim_in_words(passage.text, wanted)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _claim_in_words(text: str, wanted: Wanted) -> Claim:
    reading = read_answer(text, wanted.question, [wanted.key], wanted.decoys)
    return Claim(wanted.key if reading.verdict else _OTHER, reading.sure, firm=reading.verdict)


def _without_other_answers(text: str, own: Wanted, wanted: Sequence[Wanted]) -> str:
    """In a bare list of answers, those to the other questions would look like rival guesses."""
    words = {word for one in wanted if not one.is_number for word in (one.key, *one.decoys)}
    others = "|".join(map(re.escape, sorted(words - {own.key, *own.decoys}))) or "(?!)"
    return re.sub(rf"(?:\b[A-Z][a-z]{{1,3}}\.? )?\b(?i:{others})\b[,;]?", "", text)


class _Candidates:
    """The numbers of a passage that could be results."""

    def __init__(self, passage: str, given: Set[str]) -> None:
        self._text = _tidy(passage)
        figures = _figures(self._text)
        self.figures = [f for f in figures if not (f.value in given or f.operand or f.negated)]
        self._last_use_as_operand = {f.value: f.at for f in figures if f.operand}

    def claim(self, key: str, working: Set[str]) -> Claim | None:
        """The claim of a passage that is about one result."""
        start = self._end_of_correction(key)
        corrects = start > 0
        counted = [figure for figure in self.figures if figure.at >= start]
        if any(figure.value == key for figure in counted):
            counted = [figure for figure in counted if figure.value not in _restated(key)]
        if not counted:
            return None
        likely = self._likeliest(counted, working)
        right = [figure for figure in likely if figure.value == key]
        chosen = (right or likely)[-1]
        strays = self._strays(likely, {chosen.value})
        near = {f.value for f in likely if f.value in strays and f.paragraph == chosen.paragraph}
        too_many = len(near) > _MAX_STRAYS_NEARBY or len(strays) > _MAX_STRAYS
        if too_many or chosen.listed_with & strays or _has_alternative(chosen.value, counted):
            return Claim(_SEVERAL)
        if near and right and key not in (likely[0].value, likely[-1].value):
            return Claim(likely[-1].value, sure=False)  # The key is only passed on the way.
        stands_out = chosen.outcome or chosen.emphasised or self._opens(chosen)
        firm = corrects or (stands_out and chosen.value not in working)
        if right:
            sure = not near or self._opens(right[0]) or (chosen is likely[-1] and chosen.outcome)
        else:
            sure = (corrects and not near) or all(f.value != key for f in self.figures)
        return Claim(chosen.value, sure, firm, corrects)

    def claim_without_label(self, key: str, explained: Set[str], allowed: int) -> Claim | None:
        """A claim only if the key is there. `allowed` strays may be claims for other results."""
        right = [figure for figure in self.figures if figure.value == key]
        if not right:
            return None
        rivals = [figure for figure in self.figures if right[-1].aside or not figure.aside]
        strays = self._strays(rivals, explained) - _restated(key)
        excess = len(strays) - allowed
        has_alternative = any(f.alternatives - {key} - _restated(key) for f in right)
        is_listed = excess > 0 and any(f.listed_with & strays or f.hedged for f in right)
        if has_alternative or is_listed or excess > _MAX_STRAYS_NEARBY:
            return Claim(_SEVERAL, firm=False)
        last = self.figures[-1]
        if right[-1].at < self._end_of_correction(key) and last.value in strays:
            return Claim(last.value, sure=False, firm=False)
        return Claim(key, sure=excess <= 0, firm=False)

    def _end_of_correction(self, key: str) -> int:
        """Where the last correction before a candidate ends, or 0 if there is none.

        It takes back the key only if a new number follows soon, or is worked out.
        """
        last = self.figures[-1].at if self.figures else 0
        end = max((match.end() for match in _CORRECTION.finditer(self._text, 0, last)), default=0)
        after = [figure for figure in self.figures if figure.at >= end]
        drops_key = any(f.value == key for f in self.figures) and all(f.value != key for f in after)
        if drops_key and after[0].at - end > _CORRECTION_REACH and not after[-1].outcome:
            return 0
        return end

    def _likeliest(self, figures: list[_Figure], working: Set[str]) -> list[_Figure]:
        """Prefers numbers that are emphasised, no asides, not used in a later sum, and no working.

        Each preference applies only if it leaves some number.
        """
        used = self._last_use_as_operand
        figures = [f for f in figures if f.emphasised] or figures
        figures = [f for f in figures if not f.aside] or figures
        figures = [f for f in figures if used.get(f.value, 0) <= f.at or self._opens(f)] or figures
        conclusion = figures[-1] if figures[-1].outcome and not self._opens(figures[0]) else None
        return [f for f in figures if f.value not in working or f is conclusion] or figures

    def _strays(self, figures: Sequence[_Figure], explained: Set[str]) -> set[str]:
        return {f.value for f in figures} - self._last_use_as_operand.keys() - set(explained)

    def _opens(self, figure: _Figure) -> bool:
        """Whether the passage opens with this number, or with "Result:" and then this number."""
        return figure.at < 24 and bool(_BEFORE_OPENING_RESULT.fullmatch(self._text, 0, figure.at))


def _has_alternative(value: str, figures: Sequence[_Figure]) -> bool:
    """As in "438 or 440", and in "438. It could also be 440"."""
    last = [figure for figure in figures if figure.value == value][-1]
    if last.alternatives - {value} - _restated(value):
        return True
    others = (f for f in figures if f.value != value and f.paragraph == last.paragraph)
    return any(figure.hedged and not figure.aside for figure in others)


def _restated(value: str) -> set[str]:
    """The same amount, rounded or in a larger unit: 58 for 58.4, and 0.44 km for 438 m."""
    amounts = [float(value) / scale for scale in (1, 100, 1000)]
    return {shortest_form(f"{amount:.{n}f}") for amount in amounts for n in range(4)} - {value}
