"""From a reply to the beliefs that it concludes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from arena.reading.result import Reading
from arena.reading.truth import cues
from arena.reading.truth.belief import Belief, Statement, Truth
from arena.reading.truth.choice import Choice, agree, choose
from arena.reading.truth.guess import Guess, guess
from arena.reading.truth.offers import Offer, Weight
from arena.reading.truth.reply import (
    Reply,
    ends_clearly,
    evidence_for,
    given_belief,
    has_a_rival,
    is_all_read,
    parse,
)


def read_truth(reply: str, premises: Sequence[str], ask: str) -> Reading[Truth | None]:
    """The value claimed for `ask`; None if there is none, or several with no choice among them."""
    asked = given_belief(ask).statement
    read = parse(reply, premises, _terms(asked))
    offers = _with_statements(read)
    own = [offer for offer in offers if offer.statement is None or _same(offer.statement, asked)]
    if not own:
        return _nothing_for(asked, read, offers)
    choice = choose(read.text, own, read.offers.is_chain)
    evidence = evidence_for(read, choice.offers or own[-1:])
    if len(choice.offers) != 1:
        return Reading(None, False, evidence)
    sure = choice.sure and ends_clearly(read) and not has_a_rival(read, choice.offers[0])
    return Reading(choice.offers[0].truth, sure, evidence)


def read_beliefs(
    reply: str, premises: Sequence[str], terms: Collection[str]
) -> Reading[tuple[Belief, ...]]:
    """Each statement over `terms` that the reply concludes, with the value that it stands by."""
    wanted = {term.lower() for term in terms}
    read = parse(reply, premises, wanted)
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
    sure = ends_clearly(read) if choices else is_all_read(read)
    sure = sure and all(choice.sure for choice in choices.values())
    sure = sure and not any(has_a_rival(read, offer) for offer in chosen[-1:])
    if not read.offers.found and not sure and not chosen and (guessed := _guess(read)):
        beliefs = [Belief(beliefs[0].statement if beliefs else None, guessed.truth), *beliefs[1:]]
        sure = guessed.is_plain and len(beliefs) == 1
    return Reading(tuple(beliefs), sure, evidence_for(read, chosen))


def _terms(statement: Statement | None) -> set[str]:
    return {statement.subject, statement.predicate} if statement else set()


def _same(statement: Statement, asked: Statement | None) -> bool:
    if asked is not None and statement.copula == asked.copula == "<->":
        return _terms(statement) == _terms(asked)
    return statement == asked


def _with_statements(read: Reply) -> list[Offer]:
    """A value worked out on its own belongs to the statement that is concluded from it."""
    offers = read.offers.found or list(_chosen_premise(read))
    named = {offer.truth: offer.statement for offer in offers if offer.beside}
    valued = {offer.statement for offer in offers}
    waiting = [mention.statement for mention in read.concluded if mention.statement not in valued]
    last = next((offer for offer in reversed(offers) if offer.beside), None)
    settled = []
    for offer in offers:
        is_draft = last and offer.end < last.end and offer.weight < Weight.FINAL
        if offer.beside:
            settled.append(offer)
        elif offer.truth in named:
            settled.append(replace(offer, statement=named[offer.truth]))
        elif offer.statement is not None:
            settled.append(offer)
        elif last and (agree(offer.truth, last.truth) or (is_draft and not waiting)):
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


def _chosen_premise(read: Reply) -> Iterator[Offer]:
    """An agent may answer a revision by keeping one premise's value."""
    echoes = read.offers.echoes
    if not read.offers.revised or not echoes:
        return
    last = echoes[-1]
    if len({echo.truth for echo in echoes}) == 1 or len(echoes) > len(read.premises):
        is_result = last.weight == Weight.FINAL or cues.MERGED.search(
            read.text, last.start, last.end
        )
        kept = is_result or cues.KEPT.search(read.text)
        yield replace(last, doubtful=not kept)


def _nothing_for(
    asked: Statement | None, read: Reply, offers: list[Offer]
) -> Reading[Truth | None]:
    unplaced = [offer for offer in offers if not offer.beside]
    is_named = any(_same(mention.statement, asked) for mention in read.concluded)
    last = next((offer for offer in reversed(offers) if offer.beside), None)
    is_new = last and offers[-1] is not last and not agree(last.truth, offers[-1].truth)
    is_answer = not last and any(offer.weight == Weight.FINAL for offer in unplaced)
    if unplaced and (is_named or is_answer or (is_new and not offers[-1].corrects)):
        return Reading(unplaced[-1].truth, False, evidence_for(read, unplaced[-1:]))
    only_echoes = bool(read.offers.echoes) and is_all_read(read)
    guessed = None if offers or only_echoes else _guess(read)
    if guessed is None:
        return Reading(None, is_all_read(read) and not unplaced, evidence_for(read, offers))
    is_for_another = any(not _same(mention.statement, asked) for mention in read.concluded)
    return Reading(guessed.truth, guessed.is_plain and not is_for_another, evidence_for(read, ()))


def _guess(read: Reply) -> Guess | None:
    if read.offers.disowned or cues.WITHDRAWN.search(read.text):
        return None
    return guess(read.text, read.offers.stray, [p.truth for p in read.premises if p.truth])
