"""From a reply to the beliefs that it concludes."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from arena.reading.result import MAX_REPLY_CHARS, Reading
from arena.reading.truth import cues
from arena.reading.truth.belief import Belief, Statement, Truth, same, terms_of
from arena.reading.truth.choice import agree, choose
from arena.reading.truth.offers import Offer
from arena.reading.truth.premises import given_belief
from arena.reading.truth.reply import Reply, evidence_for, parse
from arena.reading.truth.verdict import Verdict, span_of, verdict


def read_truth(reply: str, premises: Sequence[str], ask: str) -> Reading[Truth | None]:
    """The value claimed for `ask`; None if there is none, or several with no choice among them."""
    asked = given_belief(ask).statement
    read = parse(reply, premises, terms_of(asked))
    found = verdict(read, partial(same, asked))
    truth = found.truths[0] if len(found.truths) == 1 else None
    sure = found.sure and asked is not None and len(reply) <= MAX_REPLY_CHARS
    return Reading(truth, sure, evidence_for(read, [found.span]))


def read_beliefs(
    reply: str, premises: Sequence[str], terms: Collection[str]
) -> Reading[tuple[Belief, ...]]:
    """Each statement over `terms` that the reply concludes, with the value that it stands by."""
    wanted = {term.lower() for term in terms}
    read = parse(reply, premises, wanted)
    retracted, ends = _retracted(read.placed), _end_terms(read)
    groups: dict[Statement, list[Offer]] = {}
    for offer in read.placed:
        if (s := offer.statement) and terms_of(s) <= wanted and s not in retracted:
            groups.setdefault(s, []).append(offer)
    verdicts: dict[Statement | None, Verdict] = {
        s: _named(read, s, group) if terms_of(s) == ends else _in_passing(read, group)
        for s, group in groups.items()
    }
    named = dict.fromkeys(m.statement for m in read.concluded() if terms_of(m.statement) <= wanted)
    unvalued = [s for s in named if s not in groups and s not in retracted]
    owner = next((s for s in unvalued if terms_of(s) == ends), read.offers.revised)
    if owner not in verdicts and (rest := _unplaced(read, verdicts, ends)):
        verdicts[owner] = rest
    beliefs = [Belief(s, truth) for s, found in verdicts.items() for truth in found.truths]
    valued = {belief.statement for belief in beliefs}
    beliefs += [Belief(s, None) for s in unvalued if s not in valued]
    sure = not retracted and len(reply) <= MAX_REPLY_CHARS
    sure = sure and all(found.sure for found in verdicts.values())
    return Reading(tuple(beliefs), sure, evidence_for(read, [v.span for v in verdicts.values()]))


def _named(read: Reply, statement: Statement, offers: list[Offer]) -> Verdict:
    """Not knowing which direction was asked, the model may hand one the other's value."""
    if all(cues.REVERSE.search(read.text, offer.start, offer.end) for offer in offers):
        return _in_passing(read, offers)
    found = verdict(read, partial(same, statement))
    if len(found.truths) != 1 or not any(offer.beside for offer in offers):
        return found
    is_stated = any(agree(found.truths[0], o.truth) for o in offers if o.beside or o.corrects)
    return found if is_stated else replace(found, sure=False)


def _unplaced(
    read: Reply, verdicts: dict[Statement | None, Verdict], ends: set[str]
) -> Verdict | None:
    """The value of a conclusion that the rules found none for, or that the reply does not name."""
    is_answered = any(terms_of(s) == ends and found.truths for s, found in verdicts.items())
    if is_answered and all(offer.statement for offer in read.placed):
        return None
    rest = verdict(read, lambda s: terms_of(s) == ends and s not in verdicts)
    taken = {truth for found in verdicts.values() for truth in found.truths}
    is_new = taken.isdisjoint(rest.truths)
    if not is_answered:
        return rest if is_new else Verdict((), False, None)
    return replace(rest, sure=False) if rest.sure and rest.truths and is_new else None


def _end_terms(read: Reply) -> set[str]:
    """The terms that are left when the premises' shared ones drop out."""
    counts = Counter(term for premise in read.premises for term in terms_of(premise.statement))
    return {term for term, count in counts.items() if count == 1} or set(counts)


def _in_passing(read: Reply, offers: list[Offer]) -> Verdict:
    """The model is trained on conclusions only, so the rules alone read a step or a converse."""
    choice = choose(read.text, offers, read.offers.is_chain)
    return Verdict(tuple(o.truth for o in choice.offers), choice.sure, span_of(choice.offers))


def _retracted(offers: list[Offer]) -> set[Statement | None]:
    """Statements that a correction turns round or swaps for another, and that never return."""
    retracted: set[Statement | None] = set()
    for earlier, later in pairwise(offers):
        shared = terms_of(earlier.statement) & terms_of(later.statement)
        if later.corrects and later.beside and shared:
            retracted.add(earlier.statement)
        retracted.discard(later.statement)
    return retracted
