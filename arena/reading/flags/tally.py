"""Adds up what a reply says about each claim. Later words stand over earlier ones."""

from arena.reading.flags import cues
from arena.reading.flags.implied import Guesses
from arena.reading.flags.mentions import Mention
from arena.reading.flags.outline import Outline, Passage
from arena.reading.flags.verdicts import Call

_LEAD_IN_CHARS = 60


class Tally:
    """`flagged` is None without any verdict, and `deciding` holds the sentences behind it."""

    def __init__(self, outline: Outline) -> None:
        self.sure = True
        self._is_plain = True
        self.deciding: list[str] = []
        self._outline = outline
        self._calls: dict[int, Call] = {}
        self._rest: Call | None = None
        self._unjudged: list[tuple[Passage, Mention]] = []
        self._closed = self._retracting = self._has_spoken_flag = False
        lead_in = ""
        for passage in outline.passages:
            has_spoken = self.deciding or self._unjudged
            self._retracting |= bool(has_spoken and cues.RETRACTION.search(passage.text))
            if passage.mentions:
                self._add(passage, f"{lead_in} {passage.text}".lstrip())
            is_lead_in = not passage.mentions and len(passage.text) < _LEAD_IN_CHARS
            lead_in = passage.text if is_lead_in else ""
        if self._closed:
            self._unjudged = [(p, m) for p, m in self._unjudged if cues.ADDITION.search(p.text)]
        if self._unjudged:
            self._add_guesses()
        self.flagged = self._flagged()
        self.sure = self.sure and self._is_plausible(self.flagged or frozenset())

    def _add(self, passage: Passage, words: str) -> None:
        is_open = not passage.opens_item and any(m.call is None for m in passage.mentions)
        is_bare = is_open and not cues.FILLER.sub("", _unlabelled(passage))
        corrects, is_final = bool(cues.CORRECTION.search(words)), bool(cues.FINAL.search(words))
        false: list[int] = []
        for mention in passage.mentions:
            if is_bare or (self._retracting and len(mention.claims) > 1):
                self._take_as_answer(mention, is_final or corrects)
            if mention.call is None:
                self._unjudged.append((passage, mention))
                is_revisited = mention.named and self._calls.keys() & set(mention.claims)
                self.sure = self.sure and not (is_revisited and cues.SECOND_THOUGHT.search(words))
            elif not mention.claims:
                self._rest = mention.call
            elif self._admits(mention, words, corrects, is_final):
                false += mention.claims if mention.call == Call.FALSE else ()
                self._calls.update(dict.fromkeys(mention.claims, mention.call))
                self._has_spoken_flag |= mention.call == Call.FALSE and not mention.listed
        if false:
            self._note_flags(passage, false, words)
        if any(mention.named and mention.call is not None for mention in passage.mentions):
            self._retracting = False

    def _take_as_answer(self, mention: Mention, is_marked: bool) -> None:
        """Numbers and nothing else are the false claims, since those were asked for."""
        is_news = is_marked or not self._calls.keys() >= set(mention.claims)
        if mention.call is None and mention.named and mention.claims and is_news:
            mention.call, mention.listed = Call.FALSE, True
            self._is_plain &= is_marked or not self._has_spoken_flag

    def _admits(self, mention: Mention, words: str, corrects: bool, is_final: bool) -> bool:
        """A change of mind counts when the reply owns to it, or names the claim by number."""
        earlier = [self._calls.get(claim) for claim in mention.claims]
        if corrects and mention.named:
            return True
        if mention.call == Call.UNSURE and None not in earlier:
            return False
        changes = any(call not in (None, Call.UNSURE, mention.call) for call in earlier)
        adds = mention.call == Call.FALSE and None in earlier
        if not mention.named and (changes or (adds and self._outline.flags_by_number)):
            is_pointed = self._outline.numbered_flags < cues.USUAL_FLAGS or bool(
                cues.POINTING.search(words) or cues.ADDITION.search(words)
            )
            self._is_plain &= not adds and mention.faint
            self.sure = self.sure and (mention.faint or not changes)
            return adds and not mention.faint and not self._closed and is_pointed
        if changes and mention.faint and not mention.listed:
            self.sure = False
            return False
        if (changes or (adds and self._closed)) and not is_final:
            self.sure = False
            return not self._closed
        return True

    def _note_flags(self, passage: Passage, false: list[int], words: str) -> None:
        """A final list takes the place of all earlier flags."""
        self.deciding.append(passage.said)
        is_firm = passage.opens_item or not cues.TENTATIVE.search(passage.text)
        self.sure = self.sure and is_firm
        self._is_plain &= passage.opens_item or not cues.RESERVATION.search(passage.text)
        corrects = self._retracting or cues.CORRECTION.search(words) is not None
        swapped = cues.SWAPPED.search(passage.text) if corrects else None
        if swapped and self._calls.get(int(swapped[1])) == Call.FALSE:
            self._calls[int(swapped[1])] = Call.TRUE
            return
        is_list = len(false) > 1 or all(m.listed for m in passage.mentions if m.claims)
        starts_over = self._retracting and len(false) > 1
        if passage.opens_item or not is_list or not (starts_over or cues.FINAL.search(words)):
            return
        if not cues.ADDITION.search(words):
            dropped = self._called(Call.FALSE) - set(false)
            self._calls = {c: Call.FALSE if c in false else Call.TRUE for c in self._calls}
            self.deciding, self._unjudged = [passage.said], []
            self.sure = is_firm and (not dropped or corrects or "answer" in words)
        self._closed = "answer" in passage.text

    def _add_guesses(self) -> None:
        for guess in list(Guesses(self._outline, self._unjudged, self._calls)):
            self._is_plain &= guess.is_plain
            if guess.is_flagged:
                self._calls.update(dict.fromkeys(guess.claims, Call.FALSE))
                self.deciding.append(guess.passage.said)

    def _called(self, call: Call) -> frozenset[int]:
        return frozenset(claim for claim in self._calls if self._calls[claim] == call)

    def _flagged(self) -> frozenset[int] | None:
        false, unsure = self._called(Call.FALSE), self._called(Call.UNSURE)
        unnamed = frozenset(range(1, self._outline.count + 1)).difference(self._calls)
        if unsure or (self._rest == Call.FALSE and false and unnamed):
            self.sure = False
        if false or unsure:
            return false or unsure
        if self._rest is not None or not unnamed:
            return unnamed if self._rest == Call.FALSE else frozenset()
        if not self._calls:
            return None
        # Only true claims are named, and the others are left unsaid.
        only = any(cues.ONLY_TRUE.search(passage.text) for passage in self._outline.passages)
        self.sure = self.sure and only
        return unnamed if only or len(self._calls) > len(unnamed) else frozenset()

    def _is_plausible(self, flagged: frozenset[int]) -> bool:
        outline = self._outline
        if self._retracting or outline.stated_count not in (0, len(flagged)):
            return False
        if not self._is_plain and len(flagged) != (outline.stated_count or cues.USUAL_FLAGS):
            return False
        if len(flagged) < cues.USUAL_FLAGS and self._may_hide_a_flag():
            return False
        if len(flagged) == 1 and not outline.flags_by_number:
            # A second claim may be described in words of the agent's own.
            return any(cues.SOLE.search(passage.text) for passage in outline.passages)
        # Flags on most claims are more often a list misread than so much doubt.
        return self._rest == Call.FALSE or len(flagged) <= outline.count / 2 + 1

    def _may_hide_a_flag(self) -> bool:
        """A number that went unread, a complaint about no claim, or a nod to a rival's flags."""
        for passage in self._outline.passages:
            numbers = {int(n) for n in cues.STRAY_NUMBER.findall(passage.text)}
            if any(n <= self._outline.count and n not in self._calls for n in numbers):
                return True
            complaint = passage.unattached
            if complaint and complaint.call == Call.FALSE and not complaint.faint:
                is_lead_in = self._calls and cues.LEAD_IN.search(passage.text)
                if not is_lead_in:
                    return True
            is_bare_exception = not self.deciding and cues.EXCEPTION.search(passage.text)
            if is_bare_exception or cues.AGREEMENT.search(passage.text):
                return True
        return False


def _unlabelled(passage: Passage) -> str:
    """The words without a label such as "revised list:"."""
    label, _, rest = passage.text.rpartition(":")
    is_final = cues.FINAL.search(label) and passage.mentions[0].start > len(label)
    return rest if is_final else passage.text
