"""Claims named without a verdict. The task is to name false ones, so they may be flags."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.reading.flags import cues
from arena.reading.flags.mentions import Mention
from arena.reading.flags.outline import Outline, Passage
from arena.reading.flags.verdicts import Call


@dataclass(frozen=True, slots=True)
class Guess:
    claims: list[int]
    passage: Passage
    is_flagged: bool
    sure: bool


def guesses(
    outline: Outline, unjudged: list[tuple[Passage, Mention]], calls: dict[int, Call]
) -> Iterator[Guess]:
    """`calls` are the verdicts given in so many words."""
    named = {claim for _, mention in unjudged if mention.named for claim in mention.claims}
    is_selection = len(named - calls.keys()) <= outline.count / 2
    flagged = {claim for claim, call in calls.items() if call == Call.FALSE}
    in_one_place = len({id(passage) for passage, m in unjudged if m.named and m.claims}) == 1
    spoken = len(flagged)
    pointed = _Pointing(outline, has_flags=bool(flagged))
    for passage, mention in unjudged:
        claims = [claim for claim in mention.claims if claim not in calls]
        if not claims or cues.PROMISE.search(passage.text):
            continue
        words = passage.text[max(0, mention.start - 40) : mention.start + 200]
        contradicted = outline.content.contradicts(words, claims[0])
        if mention.named:
            conceded = cues.CONCESSION.search(passage.text, mention.start)
            is_offered = is_selection and (passage.opens_item or spoken < 2)
            flags = contradicted or (is_offered and not conceded)
            sure = is_selection and flags and (passage.opens_item or (in_one_place and not spoken))
        else:
            is_meant = contradicted or pointed.at(mention, words, len(flagged))
            flags = is_meant and not outline.flags_by_number
            sure = not flags
        flagged.update(claims if flags else ())
        yield Guess(claims, passage, flags, sure)


class _Pointing:
    """Whether a claim, named by its content alone, is set apart from the others."""

    def __init__(self, outline: Outline, has_flags: bool) -> None:
        bullets = {p.mentions[0] for p in outline.passages if p.mentions and p.text[0] in "-•"}
        wholes = [m for m in outline.mentions if not m.claims and m.call is not None]
        self._short_list = bullets if len(bullets) <= outline.count / 2 else set()
        self._whole = wholes[-1] if wholes else None
        self._stated_count = outline.stated_count
        self._has_flags = has_flags

    def at(self, mention: Mention, words: str, found: int) -> bool:
        if mention in self._short_list:
            return True
        if self._stated_count:
            return found < self._stated_count
        if self._has_flags or cues.CONCESSION.search(words):
            return False
        if self._whole:
            return self._whole.is_rest and self._whole.call == Call.TRUE
        return cues.POINTING.search(words) is not None
