"""Claims named without a verdict. The task is to name false ones, so they may be flags."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.reading.flags import cues
from arena.reading.flags.mentions import Mention
from arena.reading.flags.outline import Outline, Passage
from arena.reading.flags.verdicts import Call

_LEAD_CHARS = 40
_SPAN_CHARS = 200
_CONJUNCTION_CHARS = len("though claim ")


@dataclass(frozen=True, slots=True)
class Guess:
    """`is_plain` says that the words leave little room for the other reading."""

    claims: list[int]
    passage: Passage
    is_flagged: bool
    is_plain: bool


class Guesses:
    """`calls` are the verdicts given in so many words."""

    def __init__(
        self, outline: Outline, unjudged: list[tuple[Passage, Mention]], calls: dict[int, Call]
    ) -> None:
        self._outline = outline
        self._calls = calls
        half = outline.count / 2
        self._unjudged = [
            (passage, mention)
            for passage, mention in _without_drafts(unjudged)
            if len(mention.claims) <= half and not cues.PROMISE.search(passage.text)
        ]
        named = {c for _, m in self._unjudged if m.named for c in m.claims} - calls.keys()
        described = {c for _, m in self._unjudged for c in m.claims} - calls.keys()
        self._few_named, self._few_described = len(named) <= half, len(described) <= half
        self._flagged = {claim for claim, call in calls.items() if call == Call.FALSE}
        self._spoken = len(self._flagged)
        self._has_true_entries = any(
            p.opens_item and p.mentions[0].call == Call.TRUE for p in outline.passages if p.mentions
        )
        places = {id(passage) for passage, mention in self._unjudged if mention.named}
        self._in_one_place = len(places) == 1 and not self._spoken
        is_sole = self._spoken and any(cues.SOLE.match(p.text) for p in outline.passages)
        self._wanted = outline.stated_count or (self._spoken if is_sole else cues.USUAL_FLAGS)
        wholes = [m for m in outline.mentions if not m.claims and m.call is not None]
        self._is_an_answer = bool(outline.stated_count) or any(
            mention.named or mention.is_rest or cues.POINTING.search(passage.text)
            for passage in outline.passages
            for mention in passage.mentions
        )
        self._all_judged = bool(wholes) and not wholes[-1].is_rest

    def __iter__(self) -> Iterator[Guess]:
        """A vague mention, read as None, is a flag only while the reply is short of flags."""
        vague = []
        for passage, mention in self._unjudged:
            if claims := [claim for claim in mention.claims if claim not in self._calls]:
                read = self._named if mention.named else self._described
                guess = read(claims, passage, mention)
                if guess is None:
                    vague.append((claims, passage))
                else:
                    self._flagged.update(claims if guess.is_flagged else ())
                    yield guess
        is_passing_remark = len(vague) == 1 and not self._flagged and not self._is_an_answer
        for claims, passage in vague:
            is_wanted = len(self._flagged) < self._wanted and not is_passing_remark
            is_flagged = is_wanted or claims[0] in self._flagged
            self._flagged.update(claims if is_flagged else ())
            yield Guess(claims, passage, is_flagged, is_plain=not (is_flagged or is_passing_remark))

    def _named(self, claims: list[int], passage: Passage, mention: Mention) -> Guess | None:
        if mention.loose and not _is_conceded(mention, passage):
            return None
        words = _words_on(mention, passage)
        is_entry = passage.opens_item and not self._has_true_entries
        is_added = is_entry or cues.ADDITION.search(passage.text) is not None
        is_offered = self._few_named and (is_added or self._spoken < self._wanted)
        is_flagged = self._outline.content.contradicts(words, claims[0]) or (
            is_offered and not _is_conceded(mention, passage)
        )
        is_plain = self._few_named and is_flagged and (is_added or self._in_one_place)
        return Guess(claims, passage, is_flagged, is_plain)

    def _described(self, claims: list[int], passage: Passage, mention: Mention) -> Guess | None:
        content, words = self._outline.content, _words_on(mention, passage)
        if self._outline.flags_by_number or self._outline.repeats_all:
            return Guess(claims, passage, is_flagged=False, is_plain=True)
        if cues.IGNORANCE.search(words) or cues.REFUSAL.search(words):
            return Guess(claims, passage, is_flagged=False, is_plain=False)
        is_listed = self._few_described and passage.text[0] in "-•"
        is_listed = is_listed and mention is passage.mentions[0]
        if is_listed or content.contradicts(words, claims[0]):
            return Guess(claims, passage, is_flagged=True, is_plain=False)
        is_granted = _is_conceded(mention, passage) or content.restates(words, claims[0])
        if is_granted or self._all_judged or not self._few_described:
            return Guess(claims, passage, is_flagged=False, is_plain=True)
        return None


def _without_drafts(unjudged: list[tuple[Passage, Mention]]) -> list[tuple[Passage, Mention]]:
    """A list gives way to a later one that shares a claim: "I had 1 and 3. It is 1 and 5"."""
    lists = [mention for _, mention in unjudged if len(mention.claims) > 1]
    drafts = (draft.claims for draft in lists[:-1] if set(draft.claims) & set(lists[-1].claims))
    dropped = {claim for draft in drafts for claim in draft}
    return [(p, m) for p, m in unjudged if dropped.isdisjoint(m.claims) or m is lists[-1]]


def _end_of(mention: Mention, passage: Passage) -> int:
    """Where the words turn to the next claim."""
    starts = (other.start for other in passage.mentions if other.claims != mention.claims)
    limit = mention.start + _SPAN_CHARS
    return min(next((start for start in starts if start > mention.start), limit), limit)


def _words_on(mention: Mention, passage: Passage) -> str:
    lead = passage.text[max(0, mention.start - _LEAD_CHARS) : mention.start]
    return cues.CLAUSE_END.split(lead)[-1] + passage.text[mention.start : _end_of(mention, passage)]


def _is_conceded(mention: Mention, passage: Passage) -> bool:
    """ "3 looks odd but…" gives way; in "3 and 7, but 5…" the turn is to another claim."""
    end = _end_of(mention, passage)
    end -= _CONJUNCTION_CHARS if end < len(passage.text) else 0
    is_insisted = cues.INSISTENCE.search(_words_on(mention, passage))
    return bool(is_insisted or cues.CONCESSION.search(passage.text, mention.start, end))
