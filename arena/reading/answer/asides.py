"""Whether a reply names an answer without giving it: as others' opinion, or as a landmark."""

import re

from arena.reading.answer.choice import Context
from arena.reading.answer.mentions import Mention

_REACH = 8
_OPINION = re.compile(
    r"\b(?:many|some|most|people|other|you|they|often|commonly|tempting|tempted)(?: \w+){0,2}"
    r" (?:say|think|thought|believed?|assumed?|guess|claim|expect|answer)"
    r"(?: (?:that|it|is|was|to|be|the|a|an|of|in))*$"
)
_TURNS = frozenset({"but", "however", "actually", "yet", "really"})
_ASSENT = frozenset({"right", "correct", "true", "agree", "indeed"})
_BESIDE = re.compile(
    r"\b(?:(?:north|south|east|west)\w* of|near|close to|next to|far from|than|not unlike)"
    r"(?: the)?$"
)


def is_hearsay(mention: Mention, context: Context) -> bool:
    """As in "many say Paris, but it is Lyon"."""
    after = context.terms.forms[mention.end : mention.end + _REACH]
    turns = not _TURNS.isdisjoint(after[:3]) and (_ASSENT.isdisjoint(after) or "not" in after)
    return turns and _OPINION.search(context.terms.lead(mention.start, _REACH)) is not None


def is_only_an_aside(mention: Mention, context: Context) -> bool:
    """As in "Lyon, which is south of Paris", unless the question asks for such a neighbour."""
    beside = _BESIDE.search(context.terms.lead(mention.start, _REACH))
    if beside is None or beside[0].split()[0] in context.asked:
        return False
    terms = context.terms
    earlier = range(max(mention.start - _REACH, 0), mention.start)
    return any(terms.is_name(at) and terms.forms[at] not in context.asked for at in earlier)
