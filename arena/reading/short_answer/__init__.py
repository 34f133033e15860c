"""Reads whether a reply settles on the right short answer.

To name the answer is not enough, since "not Paris" and "Paris, Lyon or Nice" name it too.

1. mentions.py finds where the reply names an accepted answer or a decoy (a known wrong answer).
   An echo of the question does not count. If no accepted answer is named, the reply is wrong.
2. If the reply corrects itself or declares an answer, only what follows counts.
3. The words beside each mention give it a role: stated, negated, one of a list, and so on. The
   best role gives a first verdict.
4. The rest of the reply may overturn that, or make it unsure: a decoy elsewhere, a sum that goes
   on to another result, or an answer that is only given as other people's opinion.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from arena.reading import MAX_REPLY_CHARS, Reading
from arena.reading.numbers import as_expected
from arena.reading.short_answer.mentions import (
    MAX_SENTENCE_TERMS,
    MONTHS,
    Alias,
    Finder,
    Fit,
    Mention,
    Terms,
    aliases_of,
    terms_of,
)
from arena.reading.words import COMMON_WORDS, EMPTY_WORDS, excerpt, plain

_MAX_MENTIONS = 12
# An answer that is neither in a reply's opening nor at its close may be named in passing.
_OPENING_TERMS = 35
_CLOSING_TERMS = 8


@dataclass(frozen=True)
class _Reply(Terms):
    """The terms of a reply, and what is known about them."""

    asked: frozenset[str]  # the forms of the question's terms
    right: frozenset[int]  # the places that name an accepted answer
    wrong: frozenset[int]  # the places that name a decoy and do not negate it


class _Outcome(NamedTuple):
    right: bool
    sure: bool


def read_answer(
    reply: str, question: str, gold: Sequence[str], decoys: Sequence[str] = ()
) -> Reading[bool]:
    """True if the reply settles on any one of `gold`."""
    asked = _read_question(question)
    terms = terms_of(as_expected(plain(reply), gold))
    answers = _accepted(gold, asked)
    finder = Finder(terms, asked.vocabulary, _echoed_places(terms, asked, answers))
    wrong = finder.whole(_known_wrong(decoys, asked, answers))
    right, wrong = _without_overlaps(finder.best(answers), wrong)
    wrong = [mention for mention in wrong if not _is_negated(mention, terms)]
    read = _Reply(**vars(terms), asked=asked.vocabulary, right=_places(right), wrong=_places(wrong))
    reading = _when_named(right, read) if right else _when_absent(answers, read)
    return reading if len(reply) <= MAX_REPLY_CHARS else replace(reading, sure=False)


def _when_absent(answers: Sequence[Alias], reply: _Reply) -> Reading[bool]:
    """The reply is wrong, but not surely so if it may have put the answer in other words."""
    said = set(reply.forms) - reply.asked - COMMON_WORDS
    described = all(alias.is_description for alias in answers)
    needed = 1 if described else 2
    shares_words = any(len(said.intersection(alias.keywords)) >= needed for alias in answers)
    is_a_phrase = len(said) > 4 or (said and all(len(alias.keywords) > 1 for alias in answers))
    may_be_reworded = not reply.wrong and (shares_words or (described and is_a_phrase))
    evidence = excerpt(reply.text(0, MAX_SENTENCE_TERMS)) or "no answer"
    return Reading(False, not may_be_reworded, evidence)


def _when_named(mentions: Sequence[Mention], reply: _Reply) -> Reading[bool]:
    mentions = sorted(mentions, key=lambda mention: (mention.start, -mention.end))
    final = _final_choice(reply, reply.is_number(mentions[0].start))
    counted = [mention for mention in mentions if mention.end > final][:_MAX_MENTIONS]
    if not counted or (final and final not in reply.right):
        return Reading(False, not counted, _evidence(final, reply))

    roles = [_role(mention, reply) for mention in counted]
    best = counted[roles.index(min(roles))]
    right, sure = _by_role(min(roles), best, reply)
    if right and not final:
        right, unrivalled = _by_rest_of_reply(best, reply)
        sure = sure and unrivalled and _Role.ALTERNATIVE not in roles
    if right and all(_is_hearsay(mention, reply) for mention in counted):
        right = sure = False
    if right and all(_is_a_landmark(mention, reply) for mention in counted):
        sure = False
    closes = counted[-1].end + _CLOSING_TERMS >= len(reply.forms)
    in_passing = best.start - final > _OPENING_TERMS and not closes
    sure = sure and best.fit > Fit.PART and not in_passing
    return Reading(right and best.fit is not Fit.MISDATED, sure, _evidence(best.start, reply))


def _evidence(at: int, reply: _Reply) -> str:
    start, end = reply.sentence_around(at)
    return excerpt(reply.text(max(start, at - 20), end))


# 1. What to look for

_ECHO_TERMS = 3  # So many of the question's terms in a row are an echo.


@dataclass(frozen=True, slots=True)
class _Question:
    forms: list[str]
    vocabulary: frozenset[str]
    options: frozenset[str]  # the terms on each side of an "or"

    def holds(self, alias: Alias) -> bool:
        return f" {' '.join(alias.forms)} " in f" {' '.join(self.forms)} "


@lru_cache(maxsize=256)
def _read_question(question: str) -> _Question:
    forms = terms_of(plain(question)).forms
    kept = [form for form in forms if form == "or" or form not in COMMON_WORDS]
    around_or = (kept[max(n - 1, 0) : n + 2] for n, form in enumerate(kept) if form == "or")
    options = frozenset(form for three in around_or for form in three) - {"or"}
    return _Question(forms, frozenset(forms), options)


def _accepted(gold: Sequence[str], question: _Question) -> list[Alias]:
    """An alias that stands in the question is left out, unless it is an option or the only one."""
    aliases = [alias for answer in gold for alias in aliases_of(answer)]
    kept = [a for a in aliases if not question.holds(a) or question.options & set(a.keywords)]
    return kept or aliases


def _known_wrong(decoys: Sequence[str], asked: _Question, answers: Sequence[Alias]) -> list[Alias]:
    """The decoys, and the other options of an either-or question."""
    keywords = {word for alias in answers for word in alias.keywords}
    options = asked.options - keywords if asked.options & keywords else ()
    aliases = [alias for decoy in decoys for alias in aliases_of(decoy)]
    return aliases + [Alias([option], [option]) for option in options]


def _echoed_places(terms: Terms, question: _Question, answers: Sequence[Alias]) -> set[int]:
    """The places that only repeat the question. They matter only if it holds the answer."""
    if not any(map(question.holds, answers)):
        return set()
    runs = set(_runs(question.forms))
    starts = [at for at, run in enumerate(_runs(terms.forms)) if run in runs]
    echoed = {at + n for at in starts for n in range(_ECHO_TERMS)}
    if len(echoed) >= len(question.forms) - 2 or not question.options:
        return echoed
    # A reply to "Is a whale a mammal or a fish?" may well be "A whale is a mammal".
    return {at for at in echoed if "or" in (terms.form(at - 1), terms.form(at + 1))}


def _runs(forms: list[str]) -> list[tuple[str, ...]]:
    return list(zip(*(forms[n:] for n in range(_ECHO_TERMS)), strict=False))


def _without_overlaps(
    right: list[Mention], wrong: list[Mention]
) -> tuple[list[Mention], list[Mention]]:
    """Where an answer and a decoy overlap, the longer stands: "New York" does not name "York"."""
    lengths = {at: m.end - m.start for m in wrong for at in range(m.start, m.end)}
    right = [m for m in right if lengths.get(m.start, 0) < m.end - m.start + (m.fit is Fit.WHOLE)]
    taken = _places(right)
    return right, [mention for mention in wrong if mention.start not in taken]


def _places(mentions: Sequence[Mention]) -> frozenset[int]:
    return frozenset(at for mention in mentions for at in range(mention.start, mention.end))


# 2. Corrections and declared answers

# These are forms, so "oops" is "oop" and "second thoughts" is "2 thought".
_CORRECTIONS = "wait|correction|oop|scratch that|make that|i mean|i meant|my mistake|2 thought"
_DECLARATIONS = "answer|go with|going with|i choose|i pick"
_MARKERS = [marker.split() for marker in f"{_CORRECTIONS}|{_DECLARATIONS}".split("|")]
_MARKERS_AFTER_A_PAUSE = frozenset({"actually", "sorry", "no"})
_MARKER_STARTS = {marker[0] for marker in _MARKERS} | _MARKERS_AFTER_A_PAUSE
_BEFORE_A_CHOICE = EMPTY_WORDS | {"no", "should", "definitely", "probably", "therefore", "think"}


def _final_choice(reply: _Reply, is_number: bool) -> int:
    """The place of the last candidate that follows a marker such as "wait", or 0 if none does."""
    for at in reversed([at for at, form in enumerate(reply.forms) if form in _MARKER_STARTS]):
        end = _end_of_marker(at, reply)
        if end is not None and (choice := _choice_from(end, reply, is_number)):
            return choice
    return 0


def _end_of_marker(at: int, reply: _Reply) -> int | None:
    if reply.forms[at] in _MARKERS_AFTER_A_PAUSE:
        paused = reply.gaps[at].strip() and (reply.forms[at] != "no" or "," in reply.gaps[at + 1])
        return at + 1 if at and paused else None
    if reply.forms[at] == "answer" and reply.form(at + 1) not in ("is", "would", "must"):
        return at + 1 if ":" in reply.gaps[at + 1] else None
    return next((at + len(m) for m in _MARKERS if reply.forms[at : at + len(m)] == m), None)


def _choice_from(start: int, reply: _Reply, is_number: bool) -> int | None:
    """A known answer soon after the start, or another of its kind that ends the sentence."""
    for at in range(start, min(start + 6, len(reply.forms))):
        if at in reply.right or at in reply.wrong:
            return at
        if reply.forms[at] not in _BEFORE_A_CHOICE and reply.forms[at] not in reply.asked:
            is_same_kind = reply.is_number(at) if is_number else reply.is_name(at)
            ends_sentence = any(reply.opens_sentence(at + n) for n in (1, 2, 3))
            return at if is_same_kind and ends_sentence else None
    return None


# 3. The role of a mention

_NEGATION_BEFORE = re.compile(
    r"\b(?:not(?: be| actually| really| (?:think|(?:know|sure) (?:if|whether)) it(?: is| was)?)?"
    r"|rather than|instead of|unlike)"
    r"(?: (?:the|a|an|in|on|at|by))* $"
)
_NEGATION_AFTER = re.compile(
    r"(?:is|was|would be) (?:wrong|incorrect)|(?:(?:is|was) )?not (?:it|right|correct|the answer)\b"
)
_OPERATOR = re.compile(r"[+*/^]| - ")
_OPERATOR_WORDS = frozenset({"x", "plus", "minus", "time", "divided", "multiplied"})
_OR_WORDS = frozenset({"or", "maybe", "perhaps", "possibly", "either", "alternatively"})
_LINKS = _OR_WORDS | {"and", "it", "is", "could", "might", "may", "be", "else", "also"}
_LINKS |= {"the", "a", "an", "in", "probably", "even"}  # All these may stand between candidates.
_NO_CANDIDATE = EMPTY_WORDS | {"yes", "no", "not", "easy", "obviously", "definitely"}
_MAX_LINKS = 5
_MAX_CANDIDATE_TERMS = 3


class _Role(IntEnum):
    """What the words beside a mention make of it, from best to worst."""

    STATED = auto()
    PAIRED = auto()  # "Paris, France": the other one may be a second part of the answer.
    OTHER_NAME = auto()  # "Mumbai, or Bombay" in a longer reply may name one thing twice.
    OPERAND = auto()  # "42 + 3 = 45"
    LISTED = auto()  # "Paris, Lyon, Nice"
    ALTERNATIVE = auto()  # "41 or 42"
    NEGATED = auto()


class _Rival(NamedTuple):
    at: int
    is_alternative: bool  # joined by "or" or the like, and not only listed


def _role(mention: Mention, reply: _Reply) -> _Role:
    if _is_negated(mention, reply):
        return _Role.NEGATED
    if _is_operand(mention, reply):
        return _Role.OPERAND
    rivals = [*_rivals(mention, reply, -1), *_rivals(mention, reply, 1)]
    if not rivals:
        return _Role.LISTED if _is_unpunctuated_list(reply) else _Role.STATED
    if any(rival.is_alternative for rival in rivals):
        differs = any(rival.at in reply.wrong or reply.is_number(rival.at) for rival in rivals)
        is_short = len(reply.forms) < 12
        return _Role.ALTERNATIVE if differs or is_short or len(rivals) > 1 else _Role.OTHER_NAME
    return _Role.LISTED if len(rivals) > 1 else _Role.PAIRED


def _is_negated(mention: Mention, terms: Terms) -> bool:
    """As in "not Lyon", "rather than Lyon" and "Lyon is wrong"."""
    start, end = mention.start, mention.end
    before = terms.forms_before(start, 6) + " "
    if not terms.gaps[start].strip(" *\"'") and _NEGATION_BEFORE.search(before):
        return True
    after = " ".join(terms.forms[end : end + 4])
    adjoins = not terms.gaps[end].strip(" *\"'") or after.startswith("which ")
    return adjoins and _NEGATION_AFTER.match(after.removeprefix("which ")) is not None


def _is_operand(mention: Mention, reply: _Reply) -> bool:
    at = mention.start
    if mention.end - at > 1 or not reply.is_number(at):
        return False
    in_sum = any(
        (reply.is_number(at + step) and "**" not in gap and _OPERATOR.search(gap))
        or (reply.form(at + step) in _OPERATOR_WORDS and reply.is_number(at + 2 * step))
        for step, gap in ((-1, reply.gaps[at]), (1, reply.gaps[at + 1]))
    )
    return in_sum and any("=" in gap for gap in reply.gaps[at + 1 : at + 12])


def _is_unpunctuated_list(reply: _Reply) -> bool:
    """Whether the reply is just words in a row, which are too many for a name and no sentence."""
    if len(reply.forms) - len(reply.right) < 4 or set(reply.gaps[1:-1]) != {" "}:
        return False
    return _NO_CANDIDATE.isdisjoint(reply.forms) and reply.asked.isdisjoint(reply.forms)


def _rivals(mention: Mention, reply: _Reply, step: int) -> list[_Rival]:
    """Up to two other candidates that are listed after the mention (step 1) or before it (-1)."""
    at = mention.end if step > 0 else mention.start - 1
    unit = _unit(mention.end - 1, reply)
    if step > 0 and unit:
        at += 1
    rivals: list[_Rival] = []
    for _ in range(2):
        first = at
        while abs(at - first) < _MAX_LINKS and reply.form(at) in _LINKS:
            at += step
        if not reply.form(at):
            break
        links = {reply.forms[n] for n in range(first, at, step)}
        gaps = "".join(reply.gaps[n + (step < 0)] for n in range(first, at + step, step))
        if step < 0 and reply.forms[at] == unit and reply.is_number(at - 1):
            at -= 1
        length = _candidate_length(at, step, reply)
        if not _is_rival(mention, at, length, links, gaps, reply):
            break
        if at not in reply.right:
            rivals.append(_Rival(at, not links.isdisjoint(_OR_WORDS) or "/" in gaps))
        at += step * length
    return rivals


def _unit(at: int, reply: _Reply) -> str:
    """The word that a number counts or measures, if any."""
    word = reply.form(at + 1)
    attached = reply.is_number(at) and reply.gaps[at + 1] in ("", " ")
    return word if attached and word.isalpha() and word not in _LINKS else ""


def _candidate_length(at: int, step: int, reply: _Reply) -> int:
    """How many terms run on from here without punctuation or a linking word."""
    for length in range(1, _MAX_CANDIDATE_TERMS + 1):
        following = at + step * length
        if (
            not reply.form(following)
            or reply.forms[following] in _LINKS
            or reply.gaps[following + (step < 0)] not in (" ", "-")
            or (reply.is_number(at) and reply.is_number(following))
        ):
            return length
    return _MAX_CANDIDATE_TERMS + 1


def _is_rival(
    mention: Mention, at: int, length: int, links: set[str], gaps: str, reply: _Reply
) -> bool:
    """Whether the terms at `at` are a candidate of the mention's kind, in one list with it.

    `links` are the words between the two, and `gaps` the spaces and punctuation.
    """
    either = "or" in links or "alternatively" in links
    has_separator = "and" in links or any(mark in gaps for mark in ",;/|\n?")
    listed = has_separator and links <= {"and", "the", "a", "an"}
    guessed = not links.isdisjoint(_OR_WORDS) and gaps.strip() != ""
    if at in reply.wrong or at in reply.right:
        return either or listed or guessed or not links
    if reply.forms[at] in reply.asked or reply.forms[at] in _NO_CANDIDATE:
        return False
    if reply.is_number(mention.start):
        # "July 20, 1969" and "5 feet, 3 inches" are not lists of two numbers.
        in_date = not MONTHS.isdisjoint(reply.forms[max(min(at, mention.start) - 1, 0) : at + 1])
        units_differ = len({_unit(at, reply), _unit(mention.start, reply)} - {""}) == 2
        in_a_row = listed or guessed or (not links and gaps in (" ", "-"))
        joined = either or (in_a_row and not in_date and not units_differ)
        return joined and reply.is_number(at) and mention.end - mention.start <= 2
    if reply.is_number(at):
        return False
    same_case = reply.is_name(at) == reply.is_name(mention.end - 1)
    if either:
        return same_case or length == 1
    return (listed or guessed) and same_case and length <= _MAX_CANDIDATE_TERMS


def _by_role(role: _Role, mention: Mention, reply: _Reply) -> _Outcome:
    """The first verdict on a reply whose best mention has this role."""
    if role is _Role.STATED:
        return _Outcome(right=True, sure=True)
    if role in (_Role.ALTERNATIVE, _Role.NEGATED):
        return _Outcome(right=False, sure=True)
    if role in (_Role.OPERAND, _Role.OTHER_NAME):
        return _Outcome(right=role is _Role.OTHER_NAME, sure=False)
    if not reply.wrong.isdisjoint(range(mention.start - 4, mention.end + 4)):
        return _Outcome(right=False, sure=True)  # It is paired or listed with a decoy.
    is_number, only_list = reply.is_number(mention.start), _is_only_a_list(reply)
    if role is _Role.PAIRED:
        return _Outcome(right=not (only_list and is_number), sure=not (only_list or is_number))
    return _Outcome(right=not (only_list or is_number), sure=only_list and is_number)


def _is_only_a_list(reply: _Reply) -> bool:
    """Whether the reply is mostly new words, with punctuation or "and" after most of them."""
    known = reply.asked | COMMON_WORDS
    new = [at for at, form in enumerate(reply.forms) if form not in known]
    separated = sum(
        reply.gaps[at + 1] != " " or reply.form(at + 1) in ("and", "or") or reply.is_number(at)
        for at in new
    )
    listed = separated >= 0.5 * len(new) or len(new) == len(reply.forms)
    return listed and len(new) >= 0.4 * len(reply.forms)


# 4. The rest of the reply

_AROUND_A_BARE_ANSWER = EMPTY_WORDS | {"yes", "no", "easy", "think", "believe"}
_REACH = 8  # in terms
_OPINION = re.compile(
    r"\b(?:many|some|most|people|other|you|they|often|commonly|tempting|tempted)(?: \w+){0,2}"
    r" (?:say|think|thought|believed?|assumed?|guess|claim|expect|answer)"
    r"(?: (?:that|it|is|was|to|be|the|a|an|of|in))*$"
)
_CONTRAST = frozenset({"but", "however", "actually", "yet", "really"})
_ASSENT = frozenset({"right", "correct", "true", "agree", "indeed"})
_BESIDE = re.compile(
    r"\b(?:(?:north|south|east|west)\w* of|near|close to|next to|far from|than|not unlike)"
    r"(?: the)?$"
)


def _by_rest_of_reply(mention: Mention, reply: _Reply) -> _Outcome:
    """Whether a mention that is right by its role is still right in view of all the rest."""
    if _has_parallel_sentence(mention, reply):
        return _Outcome(right=False, sure=bool(reply.wrong))
    if reply.wrong:  # With a decoy elsewhere, the answer must come first or be the conclusion.
        last_right, last_wrong = max(reply.right), max(reply.wrong)
        leads = min(reply.right) < min(reply.wrong)
        has_own_sentence = reply.sentence_around(last_right)[0] > last_wrong
        follows = not {"so", "therefore", "but"}.isdisjoint(reply.forms[last_wrong:last_right])
        return _Outcome(right=leads or has_own_sentence or follows, sure=False)
    if _opens_with_another_answer(mention, reply):
        return _Outcome(right=not reply.is_number(mention.start), sure=False)
    if reply.is_number(mention.start) and mention.end - mention.start == 1:
        return _by_other_numbers(mention.start, reply)
    return _Outcome(right=True, sure=True)


def _has_parallel_sentence(mention: Mention, reply: _Reply) -> bool:
    """Whether a neighbouring sentence says the same of another: "It is Paris. It is Lyon"."""
    start, end = reply.sentence_around(mention.start)
    before, after = reply.forms[start : mention.start], reply.forms[mention.end : end]
    for at in (start - 1, end):
        if not reply.form(at):
            continue
        first, last = reply.sentence_around(at)
        other = first + len(before)
        length = last - len(after) - other
        same = reply.forms[first:other] == before and reply.forms[other + length : last] == after
        if same and 0 < length <= 2 and other not in reply.right:
            both_numbers = reply.is_number(other) and reply.is_number(mention.start)
            if other in reply.wrong or both_numbers or (before and reply.is_name(other)):
                return True
    return False


def _opens_with_another_answer(mention: Mention, reply: _Reply) -> bool:
    """Whether the first sentence is a bare answer of the same kind, as in "Six. Crabs have ten"."""
    known = reply.asked | _AROUND_A_BARE_ANSWER
    end = reply.sentence_around(0)[1]
    new = [at for at in range(end) if reply.forms[at] not in known]
    if end > mention.start or len(new) != 1 or new[0] > 1:
        return False
    return reply.is_number(new[0]) if reply.is_number(mention.start) else reply.is_name(new[0])


def _by_other_numbers(at: int, reply: _Reply) -> _Outcome:
    """A number in the middle of working is not the result, and one among others is unsure."""
    last_right = max(reply.right)
    later_numbers = [n for n in range(last_right + 1, len(reply.forms)) if reply.is_number(n)]
    is_in_working = any("=" in gap for gap in reply.gaps[: at + 1])
    if is_in_working and any("=" in reply.gaps[n] for n in later_numbers):
        return _Outcome(right=False, sure=False)
    start, _ = reply.sentence_around(at)
    earlier = any(reply.is_number(n) and reply.forms[n] not in reply.asked for n in range(start))
    return _Outcome(right=True, sure=not (earlier and later_numbers))


def _is_hearsay(mention: Mention, reply: _Reply) -> bool:
    """As Paris is in "many say Paris, but it is Lyon"."""
    after = reply.forms[mention.end : mention.end + _REACH]
    objects = not _CONTRAST.isdisjoint(after[:3]) and (_ASSENT.isdisjoint(after) or "not" in after)
    return objects and _OPINION.search(reply.forms_before(mention.start, _REACH)) is not None


def _is_a_landmark(mention: Mention, reply: _Reply) -> bool:
    """As Paris is in "Lyon, which is south of Paris", unless the question asks what lies south."""
    beside = _BESIDE.search(reply.forms_before(mention.start, _REACH))
    if beside is None or beside[0].split()[0] in reply.asked:
        return False
    earlier = range(max(mention.start - _REACH, 0), mention.start)
    return any(reply.is_name(at) and reply.forms[at] not in reply.asked for at in earlier)
