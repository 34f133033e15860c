"""Adds up the verdicts that a reply gives in so many words. Later words stand over earlier ones."""

from arena.reading.flags import cues
from arena.reading.flags.calls import FALSE, TRUE, UNSURE, Call
from arena.reading.flags.outline import Outline
from arena.reading.flags.passage import Mention, Passage

_LEAD_IN_CHARS = 60


class Tally:
    """`deciding` holds the sentences behind the flags, and `doubts` names what did not add up."""

    def __init__(self, outline: Outline) -> None:
        self.calls: dict[int, Call] = {}
        self.rest: Call | None = None
        self.doubts: set[str] = set()
        self.deciding: list[str] = []
        self.is_final = self.has_bare_list = False
        self._outline = outline
        self._ever_flagged: set[int] = set()
        self._closed = self._retracting = self._has_spoken = False
        singles = [m.claims[0] for m in outline.mentions if m.named and len(m.claims) == 1]
        # Where each claim has its turn, "4 I guess" is no list of the false ones.
        is_judged = any(mention.call is not None for mention in outline.mentions)
        self._calls_the_roll = is_judged and singles == list(range(1, outline.count + 1))
        lead_in = ""
        for passage in outline.passages:
            if self._has_spoken and cues.RETRACTION.search(passage.text):
                self._retracting = True
                self.doubts.add("retraction")
            if passage.mentions:
                self._add(passage, f"{lead_in} {passage.text}".lstrip())
            is_lead_in = not passage.mentions and len(passage.text) < _LEAD_IN_CHARS
            lead_in = passage.text if is_lead_in else ""
        if self._retracting:
            self.doubts.add("unsettled")
        singled_out = (m for m in outline.mentions if m.claims and m.named and m.call != TRUE)
        if self.rest == FALSE and (self.deciding or any(singled_out)):
            self.rest = None  # more often "the other two are false: 3 and 7" than a flag on all
            self.doubts.add("rest beside flags")
        self.leaves_false = self.rest == FALSE or self._names_the_only_true_ones()
        unsaid = FALSE if self.leaves_false else None
        claims = range(1, outline.count + 1)
        self.flagged = frozenset(c for c in claims if self.calls.get(c, unsaid) == FALSE)

    def _names_the_only_true_ones(self) -> bool:
        """With nothing else said, the claims left out of "true: 1, 2, 4, 5, 6, 8" are false."""
        if self.rest is not None or set(self.calls.values()) != {TRUE}:
            return False
        if cues.ONLY_TRUE.search(self._outline.text):
            return True
        is_all_said = all(
            mention.call is not None for mention in self._outline.mentions if mention.claims
        )
        return is_all_said and self._outline.count / 2 < len(self.calls) < self._outline.count

    def _add(self, passage: Passage, words: str) -> None:
        is_open = not passage.opens_item and any(m.call is None for m in passage.mentions)
        is_open = is_open and not (self._calls_the_roll and len(passage.mentions[0].claims) == 1)
        is_bare = is_open and cues.FILLER.fullmatch(_unlabelled(passage))
        false: list[int] = []
        for mention in passage.mentions:
            if is_bare or (self._retracting and len(mention.claims) > 1):
                self._take_as_answer(mention, words)
            if mention.call is None:
                self._has_spoken = True
                is_revisited = mention.named and self.calls.keys() & set(mention.claims)
                if is_revisited and cues.SECOND_THOUGHT.search(words):
                    self.doubts.add("unsettled")
            elif not mention.claims:
                self._judge_rest(mention)
            elif self._admits(mention, words):
                false += mention.claims if mention.call == FALSE else ()
                self.calls.update(dict.fromkeys(mention.claims, mention.call))
        if false:
            self._note_flags(passage, false, words)
        if any(mention.named and mention.call is not None for mention in passage.mentions):
            self._retracting = False

    def _judge_rest(self, mention: Mention) -> None:
        """Neither "not all are true" nor "I read all eight for errors" flags every claim."""
        is_vague = not mention.is_rest and (mention.negated or mention.distant)
        if mention.call == FALSE and is_vague:
            self.doubts.add("some are false")
        else:
            self.rest = mention.call

    def _take_as_answer(self, mention: Mention, words: str) -> None:
        """Numbers and nothing else are the false claims, since those were asked for."""
        if mention.call is not None or not (mention.named and mention.claims):
            return
        is_news = not self.calls.keys() >= set(mention.claims)
        if is_news or cues.FINAL.search(words) or cues.CORRECTION.search(words):
            mention.call, mention.listed = FALSE, True
            self.has_bare_list = True
            if is_news and self.deciding:
                self.doubts.add("second list")

    def _admits(self, mention: Mention, words: str) -> bool:
        """A change of mind counts when the reply owns to it, or names the claim by number."""
        earlier = [self.calls.get(claim) for claim in mention.claims]
        changes = any(call not in (None, UNSURE, mention.call) for call in earlier)
        adds = mention.call == FALSE and None in earlier
        if mention.call == UNSURE and None not in earlier:
            return mention.named and bool(cues.CORRECTION.search(words))
        if not mention.named and (changes or (adds and self._outline.flags_by_number)):
            if changes and not mention.faint:
                self.doubts.add("contradiction")
            return False
        if not (changes or (adds and self._closed)):
            return True
        if cues.CORRECTION.search(words):
            self.doubts.add("correction")
            return True
        if changes and mention.faint and not mention.listed:
            self.doubts.add("contradiction")
            return False
        is_final = bool(cues.FINAL.search(words))
        self.doubts.add("correction" if is_final else "contradiction")
        return is_final or not self._closed

    def _note_flags(self, passage: Passage, false: list[int], words: str) -> None:
        """A final list takes the place of all earlier flags."""
        self._has_spoken = True
        self.deciding.append(passage.said)
        if passage.opens_item:
            self._ever_flagged.update(false)
            return
        if cues.TENTATIVE.search(passage.text):
            self.doubts.add("tentative")
        swapped = cues.SWAPPED.search(passage.text)
        is_swap = swapped and (self._retracting or cues.CORRECTION.search(words))
        if swapped and is_swap and self.calls.get(int(swapped[1])) == FALSE:
            self.calls[int(swapped[1])] = TRUE
            return
        is_list = len(false) > 1 or all(m.listed for m in passage.mentions if m.claims)
        is_list = is_list or bool(cues.NARROWING.search(passage.text))
        starts_over = len(false) > 1 and (self._retracting or cues.APOLOGY.search(passage.text))
        repeats = passage is self._outline.passages[-1] and not self._ever_flagged.isdisjoint(false)
        self._ever_flagged.update(false)
        sums_up = repeats and cues.LABELLED_LIST.fullmatch(passage.text)
        is_more = len(false) > 1 and len(self.deciding) > 1
        sums_up = sums_up or (is_more and cues.WHOLE_LIST.search(passage.text))
        if not is_list or not (starts_over or sums_up or cues.FINAL.search(words)):
            return
        if not cues.ADDITION.search(words):
            self.doubts &= {"tentative"}
            if any(call == FALSE and c not in false for c, call in self.calls.items()):
                self.doubts.add("dropped")
            self.calls = {c: FALSE if c in false else TRUE for c in self.calls}
            self.deciding, self.is_final = [passage.said], True
        self._closed = "answer" in passage.text


def _unlabelled(passage: Passage) -> str:
    """The words without a label such as "revised list:"."""
    label, _, rest = passage.text.rpartition(":")
    is_final = passage.mentions[0].start > len(label) and cues.FINAL.search(label)
    return rest if is_final else passage.text
