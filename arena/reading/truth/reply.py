"""A reply taken apart into statements and values, and whether anything in it went unread."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from arena.reading.manners import without_manners
from arena.reading.truth import cues
from arena.reading.truth.belief import Belief, Statement, Truth
from arena.reading.truth.halves import NUMBER, number
from arena.reading.truth.notation import unified
from arena.reading.truth.offers import Offer, Offers
from arena.reading.truth.statements import Mention, find_mentions, formal_mentions, spellings
from arena.reading.truth.values import Value, find_values
from arena.reading.words import excerpt, plain

_NUMBER = re.compile(NUMBER)
_IN_HUNDREDTHS = re.compile(r"(?<![\w.])[1-9]\d ?[/,;] ?[1-9]\d\b(?![.,]\d)")
_RIVAL = re.compile(
    r"(?:\b(?:ends?|ending|lands?|finishes) (?:up )?at"
    rf"|[a-z\d],|\band|which is) ({NUMBER})(?<=\.\d|\d\d|\d%)(?! ?[*/+=)>])"
)
_REACH = 120
_ROUNDING = 0.011


@dataclass(frozen=True, slots=True)
class Reply:
    said: str
    text: str
    premises: tuple[Belief, ...]
    concluded: list[Mention]
    offers: Offers


def parse(reply: str, premises: Sequence[str], terms: set[str]) -> Reply:
    given = tuple(map(given_belief, premises))
    for premise in premises:
        terms = terms | _terms_in(premise)
    said = plain(reply)
    text = unified(without_manners(said))
    found = find_mentions(text, spellings(frozenset(terms)))
    mentions = [mention for mention in found if _can_have_a_value(text, mention)]
    offers = Offers(text, mentions, given)
    for value in find_values(text):
        offers.add(value)
    concluded = [
        mention
        for mention in mentions
        if not offers.is_given(mention.statement)
        and mention.statement != offers.revised
        and _is_asserted(text, mention)
    ]
    return Reply(said, text, given, concluded, offers)


@lru_cache(maxsize=1024)
def given_belief(premise: str) -> Belief:
    text = unified(plain(premise))
    mentions = formal_mentions(text) or formal_mentions(f"({text.strip()})")
    truths = [value.truth for value in find_values(text) if isinstance(value, Value)]
    statements = [mention.statement for mention in mentions]
    if len(statements) == 2 and statements[0].subject == statements[1].subject:
        # Agents restate "if $1 is a bird, $1 is a flyer" as "birds are flyers".
        statements.append(Statement(statements[0].predicate, statements[1].predicate))
    return Belief(statements[-1] if statements else None, truths[-1] if truths else None)


def _terms_in(premise: str) -> set[str]:
    words = re.findall(r"(?<![$\w])[^\W\d][\w-]*\w|\b[^\W\d]\b", premise.lower())
    return set(words) - {"stv", "inheritance", "implication", "similarity"}


def _clause_before(text: str, mention: Mention) -> str:
    return re.split(r"\n|[.!?;:,] ", text[max(0, mention.start - _REACH) : mention.start])[-1]


def _can_have_a_value(text: str, mention: Mention) -> bool:
    """In "we do not have a --> b. f = …" the value is for something else."""
    if not mention.formal:
        return _is_asserted(text, mention)
    is_denied = cues.DENIED.search(_clause_before(text, mention))
    return not is_denied or cues.VALUE_NEXT.match(text, mention.end) is not None


def _is_asserted(text: str, mention: Mention) -> bool:
    is_question = text[mention.end : mention.end + 4].lstrip(")> ").startswith("?")
    return not is_question and not cues.NOT_CONCLUDED.search(_clause_before(text, mention))


def numbers_of(truths: list[Truth | None]) -> set[float]:
    return {n for truth in truths if truth for n in (truth.f, truth.c)}


def is_all_read(read: Reply) -> bool:
    """No number is left over that could be a value in some notation unknown here."""
    if cues.WITHDRAWN.search(read.text) and not read.offers.stray:
        return True
    if _IN_HUNDREDTHS.search(read.text):
        return False
    return not read.offers.stray and not _has_unread_number(read, 0)


def ends_clearly(read: Reply) -> bool:
    """After the last value nothing is corrected or answered in a way that went unread."""
    end = max((offer.end for offer in read.offers.found), default=0)
    cue = cues.AFTERTHOUGHT.search(read.text, end)
    return cue is None or not _has_unread_number(read, cue.end())


def has_a_rival(read: Reply, offer: Offer) -> bool:
    """Among the words of a value stands another result: "0.73 at first, and ends at 0.37"."""
    stop = cues.SENTENCE_END.search(read.text, offer.end, offer.end + _REACH)
    words = read.text[offer.start : stop.start() if stop else offer.end + _REACH]
    first = _NUMBER.search(words)
    known = numbers_of([p.truth for p in read.premises] + [o.truth for o in read.offers.found])
    later = map(number, _RIVAL.findall(words, first.end() if first else 0))
    return any(n <= 1 and all(abs(n - other) > _ROUNDING for other in known) for n in later)


def _has_unread_number(read: Reply, start: int) -> bool:
    known = numbers_of([p.truth for p in read.premises] + [o.truth for o in read.offers.found])
    numbers = (number(n) for n in _NUMBER.findall(read.text, start) if not n.isdigit())
    return any(n <= 1 and n not in known for n in numbers)


def evidence_for(read: Reply, offers: Sequence[Offer]) -> str:
    """The reply's own lines where they are short; otherwise the part that was read."""
    if not offers:
        return excerpt(read.said)
    start, end = offers[0].start, offers[-1].end
    first, last = read.text.count("\n", 0, start), read.text.count("\n", 0, end)
    lines = excerpt(" ".join(read.said.split("\n")[first : last + 1]))
    return lines if lines and not lines.endswith("…") else excerpt(read.text[start:end])
