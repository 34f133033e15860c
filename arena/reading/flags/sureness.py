"""A reading is sure on positive evidence: nothing is unexplained, or the model bears it out."""

import re

from arena.reading.flags import cues
from arena.reading.flags.calls import FALSE, TRUE, UNSURE
from arena.reading.flags.clues import Clues
from arena.reading.flags.content import TOKEN
from arena.reading.flags.outline import Outline
from arena.reading.flags.passage import Passage
from arena.reading.flags.tally import Tally
from arena.reading.words import COMMON_WORDS, MANNERS

SURE_FROM = 0.8
_USUAL_FLAGS = 2

_GLUE = re.compile(
    r"(?:[\s,.:;!()&#=-]|\b(?:and|is|are|the|both|all|claims?|statements?|ones?|answer"
    r"|verdicts?|to)\b)*+"
)
_SMALL_NUMBER = re.compile(r"[1-9](?<![\w.,$].)\d?(?:st|nd|rd|th)?\b(?![.,]\d|%)")
_REASON = re.compile(r"[:,]? (?:because|since|as) |: | -- | \(")
_WORD = re.compile(r"[a-z']+|\?")
_QUALIFIERS = frozenset(word for word, tone in cues.TONES.items() if tone in cues.QUALIFYING)
_AFTERTHOUGHTS = frozenset(w for w, tone in cues.TONES.items() if tone in ("adding", "revising"))
_UNREAD_SCRIPT = re.compile(r"[^\W\d_a-z]{2}")
_ENGLISH = (COMMON_WORDS | MANNERS) - {"a", "and", "i", "s"}  # those also stand in lists of letters
_HEDGES = frozenset(["tentative", "unsettled", "agreement 0", "agreement 1"])
# Standings in which the rules, too, see the claim flagged or singled out.
_SINGLED_OUT = ("flagged", "faintly flagged", "left false", "named", "entry", "loose", "described")


def is_plain(outline: Outline, tally: Tally) -> bool:
    """Every number and verdict is accounted for, which leaves nothing to weigh."""
    if tally.doubts or not tally.deciding or UNSURE in tally.calls.values():
        return False
    flags = len(tally.flagged)
    if outline.stated_count not in (0, flags):
        return False
    if flags == _USUAL_FLAGS <= outline.count / 2 and _are_firm(outline, tally):
        return True
    if flags == 1 and _is_a_flag_and_its_reason(outline, tally):
        return True
    is_complete = flags > 1 or len(tally.calls) == outline.count
    is_usual = is_complete and flags <= outline.count / 2
    return all(
        (is_usual and _is_explained(passage, outline, tally)) or _is_bare(passage)
        for passage in outline.passages
    )


def flags_nothing(clues: Clues) -> bool:
    """The reply says so, and holds no trace of any one claim."""
    passes_all = {
        "rest true",
        "all at once",
    } <= clues.of_reply and "complaint" not in clues.of_reply
    return (clues.declines or passes_all) and set(clues.standings) <= {"absent", "hinted"}


def is_borne_out(flags: frozenset[int], outline: Outline, tally: Tally, clues: Clues) -> bool:
    """What must hold besides the model's confidence."""
    if clues.of_reply & _HEDGES or UNSURE in tally.calls.values():
        return False
    if outline.stated_count not in (0, len(flags)) or not tally.flagged <= flags:
        return False
    if cues.COUNTING_OFF.search(outline.text):
        return False
    is_numbered = len(flags) > 1 and outline.flags_by_number
    if not is_numbered and cues.BY_POSITION.search(outline.text):
        return False
    passes_all = "all at once" in clues.of_reply and tally.rest == TRUE
    if flags != tally.flagged and (passes_all or clues.declines or "sole 1" in clues.of_reply):
        return False  # no verdict takes that back
    if outline.has_unknown_group and not is_numbered:
        return False
    if len(flags) == 1 and "adding" in clues.of_reply:
        return False  # "too" may add a claim in words that are not its own
    if not flags:
        is_unplaced = bool(clues.of_reply & {"complaint", "some are false"}) and not clues.declines
        is_unread = 0 < clues.standings.count("named") < outline.count
        is_unread = is_unread or _is_in_unknown_words(outline, tally, clues)
        # "Nothing else is wrong" follows a flag that was not found.
        has_rest = any(m.is_rest for m in outline.mentions) and not tally.calls
        return not (is_unplaced or is_unread or has_rest)
    # Flags on most claims are more often a list misread than so much doubt.
    if len(flags) > outline.count / 2 + 1 and tally.rest != FALSE:
        return False
    return all(_is_singled_out(claim, clues) for claim in flags)


def _is_in_unknown_words(outline: Outline, tally: Tally, clues: Clues) -> bool:
    """Another language or notation may hold flags that a judge can read."""
    if _UNREAD_SCRIPT.search(outline.text):
        return True
    is_understood = tally.calls or tally.rest is not None or clues.declines or outline.repeats_all
    return not is_understood and _ENGLISH.isdisjoint(_WORD.findall(outline.text))


def _are_firm(outline: Outline, tally: Tally) -> bool:
    """Each flag is firm, each numbered claim is judged, and no other sentence adds or retracts."""
    firm: set[int] = set()
    others = []
    for passage in outline.passages:
        if any(m.named and not tally.calls.keys() >= set(m.claims) for m in passage.mentions):
            return False
        flags = [mention for mention in passage.mentions if mention.call == FALSE]
        if not all(map(passage.is_firm, flags)):
            return False
        firm.update(claim for mention in flags for claim in mention.claims)
        if not flags:
            others.append(passage.text)
    return firm == tally.flagged and _AFTERTHOUGHTS.isdisjoint(_WORD.findall(" ".join(others)))


def _is_a_flag_and_its_reason(outline: Outline, tally: Tally) -> bool:
    """As in "6 is false: it stands for 955", where no word could point at a second claim."""
    passage = outline.passages[0]
    if len(outline.passages) > 1 or len(passage.mentions) > 1 or len(passage.verdicts) != 1:
        return False
    reason = passage.text[max(passage.mentions[0].end, passage.verdicts[0].end) :]
    words = TOKEN.findall(reason)
    if not _REASON.match(reason) or _SMALL_NUMBER.search(reason) or {"and", "but"} & set(words):
        return False
    is_on_topic = outline.content.overlap(words).keys() <= tally.flagged
    return is_on_topic and passage.is_firm(passage.mentions[0]) and _QUALIFIERS.isdisjoint(words)


def _is_singled_out(claim: int, clues: Clues) -> bool:
    standing = clues.standings[claim - 1]
    is_reported = {"false reporting", "false named"} <= clues.of_claim[claim]
    is_hearsay = standing == "faintly flagged" and is_reported
    return standing in _SINGLED_OUT and not is_hearsay


def _is_bare(passage: Passage) -> bool:
    """Numbers and their verdicts, and no other word."""
    if not passage.mentions or any(m.call is None or m.loose for m in passage.mentions):
        return False
    if any(mention.claims and not mention.named for mention in passage.mentions):
        return False
    spans = sorted(
        [(m.start, m.end) for m in passage.mentions] + [(v.start, v.end) for v in passage.verdicts]
    )
    position = 0
    for start, end in [*spans, (len(passage.text), 0)]:
        if start > position and not _GLUE.fullmatch(passage.text, position, start):
            return False
        position = max(position, end)
    return True


def _is_explained(passage: Passage, outline: Outline, tally: Tally) -> bool:
    """Each claim has a firm verdict, or its words only explain one given elsewhere."""
    for mention in passage.mentions:
        if mention.claims and not passage.is_firm(mention):
            is_settled = mention.claims[0] in tally.calls and mention.call is None
            if mention.named or not is_settled:
                return False
    if passage.in_item:
        return True
    calls = {mention.call for mention in (*passage.mentions, *passage.topic)}
    if len(tally.flagged) > 2 and FALSE in calls and cues.RESERVATION.search(passage.text):
        return False
    is_lead_in = passage.text.endswith(":")
    if not is_lead_in and any(verdict.call not in calls for verdict in passage.verdicts):
        return False
    numbers = {int(number.rstrip("stndrh")) for number in _SMALL_NUMBER.findall(passage.text)}
    if any(number <= outline.count and number not in tally.calls for number in numbers):
        return False
    return _QUALIFIERS.isdisjoint(_WORD.findall(passage.text))
