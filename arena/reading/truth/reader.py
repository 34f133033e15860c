"""From a reply to the beliefs that it concludes."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from arena.reading.result import Reading
from arena.reading.truth import cues
from arena.reading.truth.belief import Belief, Statement, Truth
from arena.reading.truth.choice import Choice, agree, choose
from arena.reading.truth.guess import guess
from arena.reading.truth.halves import NUMBER, number
from arena.reading.truth.notation import unified
from arena.reading.truth.offers import Offer, Offers, Weight
from arena.reading.truth.statements import Mention, find_mentions, formal_mentions, spellings
from arena.reading.truth.values import Value, find_values
from arena.reading.words import excerpt, plain

_NUMBER = re.compile(NUMBER)
_REACH = 120


@dataclass(frozen=True, slots=True)
class _Reply:
    said: str
    text: str
    premises: tuple[Belief, ...]
    concluded: list[Mention]
    offers: Offers


def read_truth(reply: str, premises: Sequence[str], ask: str) -> Reading[Truth | None]:
    """The value claimed for `ask`; None if there is none, or several with no choice among them."""
    asked = _premise(ask).statement
    read = _read(reply, premises, _terms(asked))
    offers = _with_statements(read)
    own = [offer for offer in offers if offer.statement is None or _same(offer.statement, asked)]
    if not own:
        return _nothing_for(asked, read, offers)
    choice = choose(read.text, own, read.offers.is_chain)
    evidence = _evidence(read, choice.offers or own[-1:])
    if len(choice.offers) != 1:
        return Reading(None, False, evidence)
    return Reading(choice.offers[0].truth, choice.sure and _ends_clearly(read), evidence)


def read_beliefs(
    reply: str, premises: Sequence[str], terms: Collection[str]
) -> Reading[tuple[Belief, ...]]:
    """Each statement over `terms` that the reply concludes, with the value that it stands by."""
    wanted = {term.lower() for term in terms}
    read = _read(reply, premises, wanted)
    groups: dict[Statement | None, list[Offer]] = {}
    offers = _with_statements(read)
    for offer in offers:
        groups.setdefault(offer.statement, []).append(offer)
    retracted = _retracted(offers)
    choices: dict[Statement | None, Choice] = {
        statement: choose(read.text, group, read.offers.is_chain)
        for statement, group in groups.items()
        if _terms(statement) <= wanted and statement not in retracted
    }
    chosen = [offer for choice in choices.values() for offer in choice.offers]
    named = dict.fromkeys(mention.statement for mention in read.concluded)
    beliefs = [Belief(offer.statement, offer.truth) for offer in chosen]
    beliefs += [Belief(s, None) for s in named if s not in groups and _terms(s) <= wanted]
    sure = _ends_clearly(read) if choices else _is_all_read(read)
    sure = sure and all(choice.sure for choice in choices.values())
    if not read.offers.found and not sure and not chosen and (guessed := _guess(read)):
        beliefs = [Belief(beliefs[0].statement if beliefs else None, guessed), *beliefs[1:]]
    return Reading(tuple(beliefs), sure, _evidence(read, chosen))


def _read(reply: str, premises: Sequence[str], terms: set[str]) -> _Reply:
    given = tuple(map(_premise, premises))
    for premise in premises:
        terms = terms | _terms_in(premise)
    said = plain(reply)
    text = unified(said)
    mentions = find_mentions(text, spellings(terms))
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
    return _Reply(said, text, given, concluded, offers)


@lru_cache(maxsize=1024)
def _premise(premise: str) -> Belief:
    text = unified(plain(premise))
    mentions = formal_mentions(text) or formal_mentions(f"({text.strip()})")
    truths = [value.truth for value in find_values(text) if isinstance(value, Value)]
    return Belief(mentions[-1].statement if mentions else None, truths[-1] if truths else None)


def _terms_in(premise: str) -> set[str]:
    words = re.findall(r"(?<![$\w])[^\W\d][\w-]*\w|\b[^\W\d]\b", premise.lower())
    return set(words) - {"stv", "inheritance", "implication", "similarity"}


def _terms(statement: Statement | None) -> set[str]:
    return {statement.subject, statement.predicate} if statement else set()


def _same(statement: Statement, asked: Statement | None) -> bool:
    if asked is not None and statement.copula == asked.copula == "<->":
        return _terms(statement) == _terms(asked)
    return statement == asked


def _is_asserted(text: str, mention: Mention) -> bool:
    lead = re.split(r"\n|[.!?;:,] ", text[max(0, mention.start - _REACH) : mention.start])[-1]
    is_question = text[mention.end : mention.end + 4].lstrip(")> ").startswith("?")
    return not is_question and not cues.NOT_CONCLUDED.search(lead)


def _with_statements(read: _Reply) -> list[Offer]:
    """A value worked out on its own belongs to the statement that is concluded from it."""
    offers = read.offers.found or list(_chosen_premise(read))
    named = {offer.truth: offer.statement for offer in offers if offer.beside}
    valued = {offer.statement for offer in offers}
    waiting = [mention.statement for mention in read.concluded if mention.statement not in valued]
    last = next((offer for offer in reversed(offers) if offer.beside), None)
    settled = []
    for offer in offers:
        if offer.beside:
            settled.append(offer)
        elif offer.truth in named:
            settled.append(replace(offer, statement=named[offer.truth]))
        elif offer.statement is not None:
            settled.append(offer)
        elif last and (agree(offer.truth, last.truth) or not (waiting or offer.end > last.end)):
            settled.append(replace(offer, statement=last.statement))
        else:
            settled.append(replace(offer, statement=waiting[-1] if waiting else None))
    return settled


def _retracted(offers: list[Offer]) -> set[Statement | None]:
    """Statements that a correction turns round or swaps for another, and that never return."""
    retracted: set[Statement | None] = set()
    for earlier, later in pairwise(offers):
        if later.corrects and later.beside and _terms(earlier.statement) & _terms(later.statement):
            retracted.add(earlier.statement)
        retracted.discard(later.statement)
    return retracted


def _chosen_premise(read: _Reply) -> Iterator[Offer]:
    """An agent may answer a revision by keeping one premise's value."""
    echoes = read.offers.echoes
    if not read.offers.revised or not echoes:
        return
    last = echoes[-1]
    if len({echo.truth for echo in echoes}) == 1 or len(echoes) > len(read.premises):
        kept = last.weight == Weight.FINAL or cues.MERGED.search(read.text, last.start, last.end)
        yield replace(last, doubtful=not kept)


def _nothing_for(
    asked: Statement | None, read: _Reply, offers: list[Offer]
) -> Reading[Truth | None]:
    unplaced = [offer for offer in offers if not offer.beside]
    is_named = any(_same(mention.statement, asked) for mention in read.concluded)
    last = next((offer for offer in reversed(offers) if offer.beside), None)
    is_new = last and offers[-1] is not last and not agree(last.truth, offers[-1].truth)
    is_answer = not last and any(offer.weight == Weight.FINAL for offer in unplaced)
    if unplaced and (is_named or is_answer or (is_new and not offers[-1].corrects)):
        return Reading(unplaced[-1].truth, False, _evidence(read, unplaced[-1:]))
    if _is_all_read(read):
        return Reading(None, not unplaced, _evidence(read, offers))
    return Reading(None if offers else _guess(read), False, _evidence(read, offers))


def _guess(read: _Reply) -> Truth | None:
    if cues.WITHDRAWN.search(read.text):
        return None
    return guess(read.text, read.offers.stray, _numbers([p.truth for p in read.premises]))


def _numbers(truths: list[Truth | None]) -> set[float]:
    return {n for truth in truths if truth for n in (truth.f, truth.c)}


def _is_all_read(read: _Reply) -> bool:
    """No number is left over that could be a value in some notation unknown here."""
    if cues.WITHDRAWN.search(read.text) and not read.offers.stray:
        return True
    return not read.offers.stray and not _has_unread_number(read, 0)


def _ends_clearly(read: _Reply) -> bool:
    """After the last value nothing is corrected or answered in a way that went unread."""
    end = max((offer.end for offer in read.offers.found), default=0)
    cue = cues.AFTERTHOUGHT.search(read.text, end)
    return cue is None or not _has_unread_number(read, cue.end())


def _has_unread_number(read: _Reply, start: int) -> bool:
    known = _numbers([p.truth for p in read.premises] + [o.truth for o in read.offers.found])
    numbers = (number(n) for n in _NUMBER.findall(read.text, start) if not n.isdigit())
    return any(n <= 1 and n not in known for n in numbers)


def _evidence(read: _Reply, offers: Sequence[Offer]) -> str:
    """The reply's own lines where they are short; otherwise the part that was read."""
    if not offers:
        return excerpt(read.said)
    start, end = offers[0].start, offers[-1].end
    first, last = read.text.count("\n", 0, start), read.text.count("\n", 0, end)
    lines = excerpt(" ".join(read.said.split("\n")[first : last + 1]))
    return lines if lines and not lines.endswith("…") else excerpt(read.text[start:end])
