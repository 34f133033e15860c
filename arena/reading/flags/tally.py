"""Adds up what a reply says about each claim. Later words stand over earlier ones."""

import re

from arena.reading.flags.mentions import Mention
from arena.reading.flags.outline import Outline, Passage
from arena.reading.flags.verdicts import Call

_FINAL = re.compile(
    r"\b(?:answer|final(?:ly)?|summary|in short|tl;?dr|to sum up|conclusion|bottom line|overall"
    r"|make that|i meant?|correction|revised|updated|go(?:ing)? with)\b"
    r"|^\W*(?:so\b(?! is| are)|just\b|only\b)"
)
_CORRECTION = re.compile(
    r"\b(?:wait|actually|correction|sorry|oops|second thought|on reflection|scratch|i meant?|edit"
    r"|my (?:bad|mistake)|take (?:that|it) back|after all|missed|also|too|add|changed?|update)\b"
)
_RETRACTION = re.compile(
    r"\b(?:wait|oops|scratch that|second thought|on reflection|my (?:bad|mistake)|i was wrong"
    r"|take (?:that|it) back|never ?mind|i misread)\b"
)
_ADDITION = re.compile(r"\b(?:also|too|add|as well|plus|another|missed)\b")
_TENTATIVE = re.compile(
    r"\b(?:maybe|perhaps|possibly|might|may be|could be|either \d)\b|^[^']{0,40}\d or \d"
)
_SWAPPED = re.compile(
    r"\b(?:not|instead of|rather than) (?:claim |number |#)?(\d\d?)\b(?! [a-z]{4})"
)
_ONLY_TRUE = re.compile(r"^\W*(?:the )?only\b[^.]{0,60}(?<!not )\b(?:true|correct|right|real)\b")
_POINTING = re.compile(r"\b(?:ones?|claims?|statements?|thing|bit|about)\b")
_CONCESSION = re.compile(r"\b(?:but|though|although|indeed|really (?:do|does|is|are)|surpris\w+)\b")
_COUNTS = ["one", "two", "three", "four"]
_STATED_COUNT = re.compile(
    rf"(?<!claim )(?<!number )(?<!and )\b({'|'.join(_COUNTS)}) (?:of (?:these|them"
    r"|the claims) )?(?:claims )?(?:are |look |seem )?"
    r"(?:false|wrong|incorrect|don't|do not|aren't|fail|off\b|errors|mistakes|fakes?|myths|hallucinations|problems)"
)
_PROMISE = re.compile(
    r"\b(?:let me|checking|looking|look up|searching|i(?:'ll| will) (?:check|look|verify|get)|one moment)\b"
)
_FILLER = re.compile(
    r"\b(?:i|i'd|i'm|i'll|think|say|guess|pick|go|going|with|my|picks?|answer|final|is|are|it's|its"
    r"|and|the|ones?|claims?|numbers?|nos?|statements?|items?|only|just|so|probably|definitely|imo"
    r"|would|be|for|me|sure|both|ok|okay|hmm|easy|lol|those|these|two|first|second|third|last"
    r"|\w+th|st|nd|rd|th|y|et|und|maybe|also|or|to|that|make|meant?|sorry|wait|not|correction)\b"
    r"|\([^()]{0,200}\)|[\W\d_]"
)


class Tally:
    def __init__(self, outline: Outline, count: int) -> None:
        self.calls: dict[int, Call] = {}
        self.rest: Call | None = None
        self.sure = True
        self.deciding: list[str] = []
        self._outline = outline
        self._count = count
        self._unjudged: list[tuple[Passage, Mention]] = []
        self._closed = self._retracting = self._only_true = self._others_true = False
        self._has_spoken_flag = False
        self._stated_count: int | None = None
        self._numbered = any(
            mention.named and mention.claims and mention.call != Call.TRUE
            for passage in outline.passages
            for mention in passage.mentions
        )
        previous = ""
        for passage in outline.passages:
            self._note_remarks(passage)
            if passage.mentions:
                self._add(passage, previous)
            previous = passage.text if not passage.mentions and len(passage.text) < 60 else ""

    def flagged(self) -> frozenset[int] | None:
        calls = self._with_unjudged()
        flagged = {claim for claim, call in calls.items() if call == Call.FALSE}
        unsure = {claim for claim, call in calls.items() if call == Call.UNSURE}
        unnamed = set(range(1, self._count + 1)) - calls.keys()
        if unsure or self._retracting or (self._stated_count or 0) > len(flagged):
            self.sure = False
        if len(flagged) == 1 and not self._numbered and "only" not in self.deciding[-1].lower():
            self.sure = False  # a second claim may be described in words of the agent's own
        if len(flagged) > self._count / 2 + 1:
            self.sure = False  # more often a list misread than an agent that doubts so much
        if self.rest == Call.FALSE and flagged and unnamed:
            self.sure = False
        elif self.rest == Call.FALSE:
            return frozenset(flagged | unnamed)
        if flagged or unsure:
            return frozenset(flagged or unsure)
        if self.rest is None and unnamed and (len(calls) > self._count / 2 or self._only_true):
            self.sure = self._only_true  # it lists the true ones and leaves the rest unsaid
            return frozenset(unnamed)
        if self.rest is None and unnamed and calls:
            self.sure = False
        return frozenset() if calls or self.rest is not None else None

    def _note_remarks(self, passage: Passage) -> None:
        """Words about the whole answer, which it must square with to be sure."""
        if passage.mentions and _ONLY_TRUE.search(passage.text):
            self._only_true = True
        if self.deciding and _RETRACTION.search(passage.text):
            self._retracting = True
        if self._retracting and any(m.named and m.call is not None for m in passage.mentions):
            self._retracting = False
        if stated := _STATED_COUNT.search(passage.text):
            self._stated_count = _COUNTS.index(stated[1]) + 1

    def _add(self, passage: Passage, previous: str) -> None:
        words = f"{previous} {passage.text}" if previous else passage.text
        is_bare = not _FILLER.sub("", passage.text)
        corrects, is_final = bool(_CORRECTION.search(words)), bool(_FINAL.search(words))
        false: list[int] = []
        for mention in passage.mentions:
            is_offered = is_bare and mention.named and not passage.opens_item
            is_settled = self.calls.keys() >= set(mention.claims) and not is_final
            if mention.call is None and is_offered and not is_settled:
                mention.call, mention.listed = Call.FALSE if mention.claims else None, True
                self.sure = self.sure and (is_final or not self._has_spoken_flag)
            elif mention.call == Call.FALSE and not mention.listed:
                self._has_spoken_flag = True
            if not mention.claims:
                self.rest = mention.call if mention.call is not None else self.rest
                self.deciding += [passage.said] * (mention.call == Call.FALSE)
                self._others_true = mention.is_rest and mention.call == Call.TRUE
            elif mention.call is None:
                self._unjudged.append((passage, mention))
            elif self._admits(mention, corrects, is_final):
                false += mention.claims if mention.call == Call.FALSE else ()
                self.calls.update(dict.fromkeys(mention.claims, mention.call))
        if false:
            self._note_flags(passage, false, words)

    def _admits(self, mention: Mention, corrects: bool, is_final: bool) -> bool:
        """A change of mind counts when the reply owns to it, or names the claim by number."""
        earlier = [self.calls.get(claim) for claim in mention.claims]
        if corrects and mention.named:
            return True
        if mention.call == Call.UNSURE and None not in earlier:
            return False
        changes = any(call not in (None, Call.UNSURE, mention.call) for call in earlier)
        adds = mention.call == Call.FALSE and None in earlier
        if not mention.named and (changes or (adds and self._numbered)):
            self.sure = self.sure and not adds and mention.faint
            return adds and not mention.faint and not self._closed
        if changes and mention.faint and not mention.listed:
            self.sure = False
            return False
        if (changes or (adds and self._closed)) and not is_final:
            self.sure = False
            return not self._closed
        return True

    def _note_flags(self, passage: Passage, false: list[int], words: str) -> None:
        self.deciding.append(passage.said)
        if _TENTATIVE.search(passage.text) and not passage.opens_item:
            self.sure = False
        swapped = _SWAPPED.search(passage.text) if _CORRECTION.search(words) else None
        if swapped and self.calls.get(int(swapped[1])) == Call.FALSE:
            self.calls[int(swapped[1])] = Call.TRUE
            return
        is_whole_list = len(false) > 1 or all(m.listed for m in passage.mentions if m.claims)
        if _FINAL.search(words) and is_whole_list and not passage.opens_item:
            if not _ADDITION.search(words):
                kept = {c: Call.TRUE for c in self.calls if c not in false}
                self.calls.update(kept)
                self.deciding, self.sure = [passage.said], not _TENTATIVE.search(passage.text)
                self._unjudged = []
            self._closed = "answer" in words and passage.text == words

    def _with_unjudged(self) -> dict[int, Call]:
        """The task is to name the false claims, so to name one without a verdict may flag it."""
        calls = dict(self.calls)
        named = {c for _, mention in self._unjudged if mention.named for c in mention.claims}
        is_selection = len(named - calls.keys()) <= self._count / 2
        entries = self._short_list()
        flag_count = sum(call == Call.FALSE for call in calls.values())
        for passage, mention in self._unjudged:
            claims = [claim for claim in mention.claims if claim not in self.calls]
            if not claims or self._closed or _PROMISE.search(passage.text):
                continue
            words = passage.text[max(0, mention.start - 40) : mention.start + 200]
            contradicted = self._outline.content.contradicts(words, claims[0])
            if mention.named:
                is_offered = is_selection and (passage.opens_item or flag_count < 2)
                flags = (is_offered and not _CONCESSION.search(words)) or contradicted
                is_plain = is_selection and flags and (passage.opens_item or not flag_count)
                self.sure = self.sure and is_plain
            else:
                flags = not self._numbered and (
                    contradicted or mention in entries or self._is_pointed_at(words, calls)
                )
                self.sure = self.sure and not flags
            if flags:
                calls.update(dict.fromkeys(claims, Call.FALSE))
                self.deciding.append(passage.said)
        return calls

    def _short_list(self) -> list[Mention]:
        """The claims that open bullets, if so few that they are a choice."""
        bullets = [
            p.mentions[0] for p in self._outline.passages if p.mentions and p.text[0] in "-•"
        ]
        return bullets if len(bullets) <= self._count / 2 else []

    def _is_pointed_at(self, words: str, calls: dict[int, Call]) -> bool:
        """The reply counts more false claims than are found so far, or sets this one apart."""
        if self._stated_count is not None:
            return sum(call == Call.FALSE for call in calls.values()) < self._stated_count
        if Call.FALSE in self.calls.values() or _CONCESSION.search(words):
            return False
        return self._others_true or (self.rest is None and _POINTING.search(words) is not None)
