"""Clues about a reply as a whole: how much it judges, and whether its own count agrees."""

from collections.abc import Iterator

from arena.reading.flags import cues
from arena.reading.flags.calls import FALSE, TRUE, UNSURE
from arena.reading.flags.outline import Outline
from arena.reading.flags.tally import Tally

CALLS = {None: "open", TRUE: "true", UNSURE: "unsure", FALSE: "false"}
# Words that may explain why a reply has fewer than two flags, or hide another.
_WHEN_SHORT = {
    "none": cues.NONE,
    "refusal": cues.REFUSAL,
    "sole": cues.SOLE,
    "agreement": cues.AGREEMENT,
    "exception": cues.EXCEPTION,
}


def overview(outline: Outline, tally: Tally, standings: list[str]) -> Iterator[str]:
    flags, half = len(tally.flagged), outline.count / 2
    cleared = standings.count("cleared") + standings.count("faintly cleared")
    share = "most" if cleared > half else "some" if cleared else "none"
    yield f"flags {min(flags, 3) if flags <= half else 'most'}"
    yield f"rest {CALLS[tally.rest]}"
    yield f"rest {CALLS[tally.rest]}, {'some' if flags else 'no'} flags, {share} cleared"
    yield f"length {min(max(len(outline.text).bit_length(), 5), 10)}"
    for standing in ("named", "entry", "described"):
        if unjudged := standings.count(standing):
            yield f"{standing} {'most' if unjudged > half else min(unjudged, 3)}"
    if stated := outline.stated_count:
        yield f"count {stated}"
        yield f"count {'short' if flags < stated else 'met' if flags == stated else 'over'}"
    for name, cue in _WHEN_SHORT.items() if flags < 2 else ():
        if cue.search(outline.text):
            yield f"{name} {flags}"
    wholes = [mention for mention in outline.mentions if not mention.claims]
    shown = {
        "all judged": flags + cleared == outline.count,
        "final list": tally.is_final,
        "unknown group": outline.has_unknown_group,
        "bare list": tally.has_bare_list,
        "by number": outline.flags_by_number,
        "repeats all": outline.repeats_all,
        "all at once": wholes and not wholes[-1].is_rest and wholes[-1].call is not None,
        "rest unjudged": wholes and wholes[-1].call is None,
    }
    yield from (name for name, is_shown in shown.items() if is_shown)
