"""Finds where a reply overrules what came before: a correction or a declared answer."""

from arena.reading.answer.choice import Context
from arena.reading.words import COMMON_WORDS, MANNERS

_CORRECTIONS = (
    ("wait",),
    ("correction",),
    ("oop",),
    ("scratch", "that"),
    ("make", "that"),
    ("i", "mean"),
    ("i", "meant"),
    ("my", "mistake"),
    ("2", "thought"),
)
_AT_A_PAUSE = frozenset({"actually", "sorry", "no"})
_DECLARATIONS = (("answer",), ("go", "with"), ("going", "with"), ("i", "choose"), ("i", "pick"))
_MARKERS = {marker[0] for marker in _CORRECTIONS + _DECLARATIONS} | _AT_A_PAUSE
_IDLE = COMMON_WORDS | MANNERS | {"no", "should", "definitely", "probably", "therefore", "think"}
_REACH = 6


def last_word(context: Context, is_number: bool) -> int:
    """The place of the last candidate that a correction or a declaration brings, or 0."""
    forms = context.terms.forms
    for at in reversed([at for at, form in enumerate(forms) if form in _MARKERS]):
        after = _after_marker(at, context)
        if after is not None and (candidate := _candidate(after, context, is_number)):
            return candidate
    return 0


def _after_marker(at: int, context: Context) -> int | None:
    terms = context.terms
    if terms.forms[at] in _AT_A_PAUSE:
        paused = terms.gaps[at].strip() and (terms.forms[at] != "no" or "," in terms.gaps[at + 1])
        return at + 1 if at and paused else None
    if terms.forms[at] == "answer" and terms.form(at + 1) not in ("is", "would", "must"):
        return at + 1 if ":" in terms.gaps[at + 1] else None
    for marker in _CORRECTIONS + _DECLARATIONS:
        if tuple(terms.forms[at : at + len(marker)]) == marker:
            return at + len(marker)
    return None


def _candidate(start: int, context: Context, is_number: bool) -> int | None:
    terms = context.terms
    for at in range(start, min(start + _REACH, len(terms.forms))):
        if at in context.right or at in context.wrong:
            return at
        if terms.forms[at] not in _IDLE and terms.forms[at] not in context.asked:
            ends = any(terms.opens_sentence(at + n) for n in (1, 2, 3))
            return at if ends and (terms.is_number if is_number else terms.is_name)(at) else None
    return None
