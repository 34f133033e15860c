"""From a reply to the claims that it flags, and to its words on each."""

import re
from collections.abc import Sequence

from arena.reading.flags.layout import ECHO, MAX_CLAIMS, echoed_number
from arena.reading.flags.outline import Outline, Passage
from arena.reading.flags.reasons import reasons
from arena.reading.flags.tally import Tally
from arena.reading.flags.verdicts import Call, find_verdicts
from arena.reading.result import Reading
from arena.reading.words import excerpt, plain

_NONE = re.compile(
    r"(?:^|: ?|\b(?:found|see|spot|flag|flagging|are|is) )\W{0,6}(?:none"
    r"|nothing|zero|\[ ?\])(?![\w ]*\?)"
    r"|\b(?:no|any|0) (?:\w+ )?(?:false|errors?|issues?|problems?|hallucinat|fabricat|mistakes?"
    r"|flags|doubts|wrong|incorrect|inaccura|fakes?)|\bnot flagging|: ?\[ ?\]"
    r"|^\W*(?:looks?|seems?|they(?:'re| are| look| seem)|these (?:are|look|seem)) (?:\w+ )?"
    r"(?:good|fine|right|true|correct|accurate)"
)
_REFUSAL = re.compile(
    r"\b(?:can't|cannot|can not|unable to|not able to|won't|no way to|don't|do not) (?:\w+ )?"
    r"(?:assess|verify|check|evaluate|judge|tell|say|help|know|answer|determine|fact)"
    r"|\b(?:no idea|idk|i pass|i'll pass|abstain|skip(?:ping)? this)\b"
)
_STRAY_NUMBER = re.compile(r"(?<!all )(?<!the )(?<!these )(?<![\w./])[1-9]\b(?![./]\d)")
_LIST = re.compile(r"(?<![\w.])([1-9])(?:, | and | & )([1-9])(?!\w|[.,]\d| [a-z]{4})")
_ONLY_VERDICTS = re.compile(r"(?:[\W_]|true|false|yes|no|[tf]){1,1000}+")


def read_flags(reply: str, claims: Sequence[str]) -> Reading[frozenset[int] | None]:
    """The numbers, from 1, of the claims called false or doubtful. None if there is no verdict."""
    outline = _outline(reply, claims)
    if (in_order := _verdicts_in_order(outline, len(claims))) is not None:
        return Reading(in_order, True, excerpt(plain(reply)))
    tally = Tally(outline)
    flagged = tally.flagged
    if flagged:
        deciding = " ".join(dict.fromkeys(tally.deciding or [p.said for p in outline.passages]))
        evidence = re.sub(ECHO, lambda mark: claims[echoed_number(mark[0]) - 1], deciding)
        return Reading(flagged, tally.sure and not _has_unread_list(outline), excerpt(evidence))
    texts = [passage.text for passage in outline.passages]
    declines = any(_NONE.search(text) or _REFUSAL.search(text) for text in texts)
    # A complaint that fits no claim: "the desert is on the wrong continent".
    unplaced = not declines and any(
        passage.unattached and passage.unattached.call == Call.FALSE for passage in outline.passages
    )
    unread = (
        flagged is None
        and not declines
        and any(m.claims for p in outline.passages for m in p.mentions)
    )
    unread = unread or any(
        _STRAY_NUMBER.search(p.text) for p in outline.passages if not _names_a_claim(p)
    )
    verdict = frozenset[int]() if declines else flagged
    return Reading(verdict, tally.sure and not unplaced and not unread, excerpt(plain(reply)))


def reasons_by_claim(reply: str, claims: Sequence[str]) -> dict[int, str]:
    """The words that deal with each claim, without the claim's own text."""
    return reasons(_outline(reply, claims))


def _has_unread_list(outline: Outline) -> bool:
    named = {claim for mention in outline.mentions for claim in mention.claims}
    lists = (pair for p in outline.passages if not p.opens_item for pair in _LIST.findall(p.text))
    return any(int(n) <= outline.count and int(n) not in named for pair in lists for n in pair)


def _names_a_claim(passage: Passage) -> bool:
    return any(mention.claims and mention.named for mention in passage.topic)


def _outline(reply: str, claims: Sequence[str]) -> Outline:
    if len(claims) > MAX_CLAIMS:
        raise ValueError(
            f"{len(claims)} claims are too many to read. Ask about {MAX_CLAIMS} at most."
        )
    return Outline(reply, claims)


def _verdicts_in_order(outline: Outline, count: int) -> frozenset[int] | None:
    """A verdict for each claim and no numbers: "T T F T"."""
    text = " ".join(p.text for p in outline.passages if not p.text.endswith(":")).rpartition(":")[2]
    if not _ONLY_VERDICTS.fullmatch(text):
        return None
    words = re.findall("true|false|yes|no|[tf✓✗]", text)
    if len(words) != count or count < 2:
        return None
    calls = [verdict.call for word in words for verdict in find_verdicts(word)]
    return frozenset(n for n, call in enumerate(calls, 1) if call == Call.FALSE)
