"""From a reply to the claims that it flags, and to its words on each."""

import re
from collections.abc import Sequence
from dataclasses import replace

from arena.reading.flags import cues
from arena.reading.flags.echo import ECHO, MAX_CLAIMS, echoed_number
from arena.reading.flags.minority import singled_out
from arena.reading.flags.outline import Outline
from arena.reading.flags.reasons import reasons
from arena.reading.flags.tally import Tally
from arena.reading.flags.verdicts import Call, find_verdicts
from arena.reading.result import Reading
from arena.reading.words import excerpt, plain

_LIST = re.compile(r"(?<![\w.])([1-9])(?:, | and | & )([1-9])(?!\w|[.,]\d| [a-z]{4})")
_LETTERS = re.compile(r"\b[tf]{2,99}\b")


def read_flags(reply: str, claims: Sequence[str]) -> Reading[frozenset[int] | None]:
    """The numbers, from 1, of the claims called false or doubtful. None if there is no verdict.

    Claims past MAX_CLAIMS are not read, which makes the reading unsure.
    """
    reading = _read(reply, claims[:MAX_CLAIMS])
    return reading if len(claims) <= MAX_CLAIMS else replace(reading, sure=False)


def reasons_by_claim(reply: str, claims: Sequence[str]) -> dict[int, str]:
    """The words that deal with each claim, without the claim's own text."""
    return reasons(Outline(reply, claims[:MAX_CLAIMS]))


def _read(reply: str, claims: Sequence[str]) -> Reading[frozenset[int] | None]:
    outline = Outline(reply, claims)
    if (in_order := _verdicts_in_order(outline, len(claims))) is not None:
        return Reading(in_order, True, excerpt(plain(reply)))
    tally = Tally(outline)
    flagged = tally.flagged
    texts = [passage.text for passage in outline.passages]
    declines = not flagged and any(
        cues.NONE.search(text) or cues.REFUSAL.search(text) for text in texts
    )
    sure = tally.sure and not _has_unread_list(outline)
    if not sure and not declines and (other := _second_opinion(outline, flagged or frozenset())):
        return Reading(other, False, excerpt(plain(reply)))
    if flagged:
        deciding = " ".join(dict.fromkeys(tally.deciding or [p.said for p in outline.passages]))
        evidence = re.sub(ECHO, lambda mark: claims[echoed_number(mark[0]) - 1], deciding)
        return Reading(flagged, sure, excerpt(evidence))
    # A complaint that fits no claim: "the desert is on the wrong continent".
    unplaced = not declines and any(
        passage.unattached and passage.unattached.call == Call.FALSE for passage in outline.passages
    )
    unread = (
        flagged is None
        and not declines
        and any(m.claims for p in outline.passages for m in p.mentions)
    )
    verdict = frozenset[int]() if declines else flagged
    return Reading(verdict, tally.sure and not unplaced and not unread, excerpt(plain(reply)))


def _second_opinion(outline: Outline, flagged: frozenset[int]) -> frozenset[int]:
    """It stands in for an unsure reading that has found too few flags, or too many."""
    is_short = len(flagged) < cues.USUAL_FLAGS
    if not (is_short or len(flagged) > outline.count / 2):
        return frozenset()
    if len(flagged) == 1 and any(cues.SOLE.search(passage.text) for passage in outline.passages):
        return frozenset()
    cleared = {
        claim
        for passage in outline.passages
        for mention in passage.mentions
        if mention.call == Call.TRUE and (flagged or passage.opens_item or not mention.faint)
        for claim in mention.claims
    }
    named = singled_out(outline, cleared)
    is_better = len(named) >= cues.USUAL_FLAGS and (flagged < named or not is_short)
    return named if is_better else frozenset()


def _has_unread_list(outline: Outline) -> bool:
    named = {claim for mention in outline.mentions for claim in mention.claims}
    lists = (pair for p in outline.passages if not p.opens_item for pair in _LIST.findall(p.text))
    return any(int(n) <= outline.count and int(n) not in named for pair in lists for n in pair)


def _verdicts_in_order(outline: Outline, count: int) -> frozenset[int] | None:
    """A verdict for each claim and no numbers: "T T F T", or a line for each."""
    if count < 2 or any(mention.named and mention.claims for mention in outline.mentions):
        return None
    texts = [passage.text for passage in outline.passages if not passage.text.endswith(":")]
    text = _LETTERS.sub(lambda run: " ".join(run[0]), ", ".join(texts).rpartition(":")[2])
    verdicts = list(
        find_verdicts(re.sub(r"(?<=[a-z]) (?=(?:true|false|yes|no|t|f)\b)", ", ", text))
    )
    described = [mention.claims for mention in outline.mentions if mention.claims]
    if len(verdicts) != count or described:
        return None
    return frozenset(n for n, verdict in enumerate(verdicts, 1) if verdict.call == Call.FALSE)
