"""A reply taken apart into statements and values."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from arena.reading.manners import without_manners
from arena.reading.truth import cues
from arena.reading.truth.belief import Belief, Statement
from arena.reading.truth.choice import agree
from arena.reading.truth.figures import Figure, figures
from arena.reading.truth.halves import Half
from arena.reading.truth.notation import unified
from arena.reading.truth.offers import Offer, Offers, Weight
from arena.reading.truth.premises import belief_and_terms
from arena.reading.truth.statements import (
    Mention,
    find_mentions,
    spellings,
    with_terms_written_out,
)
from arena.reading.truth.values import Value, find_values
from arena.reading.words import excerpt, plain

IsAsked = Callable[[Statement], bool]

_REACH = 120
_CLAUSE_END = re.compile(r"\n|[.!?;:,] ")


@dataclass(slots=True)
class Reply:
    said: str
    text: str
    premises: tuple[Belief, ...]
    offers: Offers
    placed: list[Offer]
    figures: list[Figure]
    values: list[Value | Half]
    mentions: list[Mention]
    terms: Collection[str]

    @property
    def shape(self) -> str:
        return "revision" if self.offers.revised else "chain" if self.offers.is_chain else "pair"

    def offered(self, is_asked: IsAsked) -> list[Offer]:
        """The values for the statement in question, and those that name none."""
        return [o for o in self.placed if o.statement is None or is_asked(o.statement)]

    def concluded(self) -> list[Mention]:
        return [
            mention
            for mention in self.mentions
            if not self.offers.is_given(mention.statement)
            and mention.statement != self.offers.revised
            and _is_asserted(self.text, mention)
        ]


def parse(reply: str, premises: Sequence[str], terms: set[str]) -> Reply:
    parsed = [belief_and_terms(premise) for premise in premises]
    given = tuple([belief for belief, _ in parsed])
    said = plain(reply)
    spelt = spellings(terms.union(*[words for _, words in parsed]))
    text = with_terms_written_out(unified(without_manners(said)), spelt)
    found = find_mentions(text, spelt)
    mentions = [mention for mention in found if _can_have_a_value(text, mention)]
    offers = Offers(text, mentions, given)
    values = find_values(text)
    for value in values:
        offers.add(value)
    read = Reply(said, text, given, offers, offers.found, figures(text), values, mentions, spelt)
    if not all(offer.beside for offer in offers.found):
        read.placed = _placed(offers.found, read.concluded())
    return read


def _clause_before(text: str, mention: Mention) -> str:
    return _CLAUSE_END.split(text[max(0, mention.start - _REACH) : mention.start])[-1]


def _can_have_a_value(text: str, mention: Mention) -> bool:
    """In "we do not have a --> b. f = …" the value is for something else."""
    if not mention.formal:
        return _is_asserted(text, mention)
    if cues.VALUE_NEXT.match(text, mention.end):
        return True
    return not cues.DENIED.search(_clause_before(text, mention))


def _is_asserted(text: str, mention: Mention) -> bool:
    is_question = text[mention.end : mention.end + 4].lstrip(")> ").startswith("?")
    return not is_question and not cues.NOT_CONCLUDED.search(_clause_before(text, mention))


def _placed(offers: list[Offer], concluded: list[Mention]) -> list[Offer]:
    """A value worked out on its own belongs to the statement that is concluded from it."""
    named = {offer.truth: offer.statement for offer in offers if offer.beside}
    valued = {offer.statement for offer in offers}
    waiting = [mention.statement for mention in concluded if mention.statement not in valued]
    last = next((offer for offer in reversed(offers) if offer.beside), None)

    def owner(offer: Offer) -> Statement | None:
        if offer.truth in named or offer.statement:
            return named.get(offer.truth, offer.statement)
        is_draft = last and offer.end < last.end and offer.weight < Weight.FINAL
        if last and (agree(offer.truth, last.truth) or (is_draft and not waiting)):
            return last.statement
        return waiting[-1] if waiting else None

    return [offer if offer.beside else replace(offer, statement=owner(offer)) for offer in offers]


def evidence_for(read: Reply, spans: Sequence[tuple[int, int] | None]) -> str:
    """The reply's own lines where they are short; otherwise the part that was read."""
    edges = [edge for span in spans if span for edge in span]
    if not edges:
        return excerpt(read.said)
    start, end = min(edges), max(edges)
    first, last = read.text.count("\n", 0, start), read.text.count("\n", 0, end)
    lines = excerpt(" ".join(read.said.split("\n")[first : last + 1]))
    return lines if lines and not lines.endswith("…") else excerpt(read.text[start:end])
