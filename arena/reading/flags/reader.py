"""From a reply to the claims that it flags, and to its words on each."""

from collections.abc import Sequence
from dataclasses import replace

from arena.reading.flags.clues import Clues
from arena.reading.flags.echo import ECHO_MARK, MAX_CLAIMS, echoed_number
from arena.reading.flags.model import Model, trained
from arena.reading.flags.outline import Outline
from arena.reading.flags.reasons import reasons
from arena.reading.flags.sequence import rarer_bits, verdicts_in_order
from arena.reading.flags.sureness import SURE_FROM, flags_nothing, is_borne_out, is_plain
from arena.reading.flags.tally import Tally
from arena.reading.result import Reading
from arena.reading.words import excerpt, plain

Flags = Reading[frozenset[int] | None]


def read_flags(reply: str, claims: Sequence[str], model: Model | None = None) -> Flags:
    """The numbers, from 1, of the claims called false or doubtful. None if there is no verdict.

    Claims past MAX_CLAIMS are not read, which makes the reading unsure. `model` stands in for
    the shipped weights during cross-validation.
    """
    reading = _read(reply, claims[:MAX_CLAIMS], model or trained())
    return reading if len(claims) <= MAX_CLAIMS else replace(reading, sure=False)


def reasons_by_claim(reply: str, claims: Sequence[str]) -> dict[int, str]:
    """The words that deal with each claim, without the claim's own text."""
    return reasons(Outline(reply, claims[:MAX_CLAIMS]))


def _read(reply: str, claims: Sequence[str], model: Model) -> Flags:
    outline = Outline(reply, claims)
    if (in_order := verdicts_in_order(outline)) is not None:
        return Reading(in_order, True, excerpt(plain(reply)))
    if (bits := rarer_bits(outline)) is not None:
        return Reading(bits, False, excerpt(plain(reply)))
    tally = Tally(outline)
    if not outline.passages:
        return Reading(None, True, excerpt(plain(reply)))
    if is_plain(outline, tally):
        return Reading(tally.flagged, True, _evidence(tally.flagged, outline, tally, claims))
    clues = Clues(outline, tally)
    flags, probability = model.weigh(clues)
    is_likely = probability >= SURE_FROM or flags_nothing(clues)
    sure = is_likely and is_borne_out(flags, outline, tally, clues)
    if flags and clues.refuses:
        flags, sure = frozenset(), False  # a refusal may use a claim's word by chance
    if flags:
        return Reading(flags, sure, _evidence(flags, outline, tally, claims))
    has_verdict = tally.calls or tally.rest is not None or clues.declines
    return Reading(flags if has_verdict else None, sure, excerpt(plain(reply)))


def _evidence(flags: frozenset[int], outline: Outline, tally: Tally, claims: Sequence[str]) -> str:
    """The sentences behind the spoken flags, then those that name the others."""
    implied = flags - tally.flagged
    naming = [
        p.said
        for p in outline.passages
        if implied and any(implied.intersection(m.claims) for m in p.mentions)
    ]
    deciding = [*tally.deciding, *naming] or [passage.said for passage in outline.passages]
    words = " ".join(dict.fromkeys(deciding))
    return excerpt(ECHO_MARK.sub(lambda mark: claims[echoed_number(mark[0]) - 1], words))
