"""Several values for one statement, strung together with no word that prefers one."""

import re
from itertools import pairwise

from arena.reading.truth.choice import agree
from arena.reading.truth.offers import Offer
from arena.reading.truth.reply import Reply
from arena.reading.truth.signs import signs_in

_WORD = re.compile(r"[^\W\d]+(?:-[^\W\d]+)*")
_NEUTRAL = "and also plus stv f c freq conf frequency confidence with at of has is are a an"
_NEUTRAL_WORDS = frozenset(_NEUTRAL.split())
_LEADS_ON = re.compile(r"[\d%)>\]]\s*(?:[=~]|-->)")
_REACH = 300


def is_bare_list(read: Reply, offers: list[Offer]) -> bool:
    """The model would pick one entry, and so reward a reply that does not choose."""
    if len(offers) < 2 or not all(_is_next_entry(read, *pair) for pair in pairwise(offers)):
        return False
    end = offers[-1].end
    is_last = not read.figures or read.figures[-1].end <= end
    return is_last and not signs_in(read.text[end : end + _REACH])


def _is_next_entry(read: Reply, first: Offer, second: Offer) -> bool:
    if first.statement != second.statement or first.doubtful or second.doubtful:
        return False
    if agree(first.truth, second.truth) or _LEADS_ON.search(read.text, first.end - 1, second.end):
        return False
    if not first.beside and (second.beside or read.offers.is_chain):
        return False  # the first may be a step towards the second
    words = set(_WORD.findall(read.text, first.end, second.end)) - _NEUTRAL_WORDS
    return all(second.beside and word in read.terms for word in words)
