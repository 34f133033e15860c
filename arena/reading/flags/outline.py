"""Follows a reply's headings, list entries and sentences, to see which claim each is about."""

import re
from collections.abc import Sequence
from itertools import pairwise

from arena.reading.flags import cues
from arena.reading.flags.calls import FALSE, TRUE, Call, Verdict
from arena.reading.flags.content import content_of
from arena.reading.flags.echo import repeats_all
from arena.reading.flags.layout import lines_of
from arena.reading.flags.links import links
from arena.reading.flags.mentions import Sentence
from arena.reading.flags.naming import Naming
from arena.reading.flags.passage import Mention, Passage
from arena.reading.flags.questions import Questions
from arena.reading.flags.references import Reference, item_number
from arena.reading.flags.sentences import is_a_request, sentence_ends
from arena.reading.flags.verdicts import find_verdicts, withdraws

_PREDICATE = re.compile(r"(?:^|[^\w ]|\d|\b(?:is|are|'s|not)(?: an?)?) ?$")
_EVERYDAY = frozenset(["solid", "sound", "real", "good", "right", "fine", "safe", "clean"])
_REMARK = re.compile(r" \([^()\d]{1,80}\)(?:( is| are)\b|:)")
_BULLET = re.compile(r" |[-•>] ")
_HEADING_WORDS = 5
_ENTRY_WORDS = 8
_RECENT_SENTENCES = 4


class Outline:
    """`stated_count` is how many claims the reply says are false, or 0 if it does not say."""

    def __init__(self, reply: str, claims: Sequence[str]) -> None:
        self.passages: list[Passage] = []
        self.content = content_of(tuple(claims))
        self.count = len(claims)
        self.repeats_all = repeats_all(reply, claims)
        self._topic: list[Mention] = []
        self._heading: Call | None = None
        self._heading_used = False
        self._in_item = False
        self._after_gap = False
        self._questions = Questions()
        lines = lines_of(reply, claims)
        lowered = [lower if len(lower := line.lower()) == len(line) else line for line in lines]
        items = [item_number(lower, self.count) for lower in lowered]
        numbers = [0, *(item.claims[0] for item in items if item)]
        counts_from_one = all(n in (1, last + 1) for last, n in pairwise(numbers))
        self._naming = Naming(self.content, self.count, counts_from_one)
        for line, lower, item in zip(lines, lowered, items, strict=True):
            if line.strip(" -=[],"):
                self._read_line(line, lower, item)
            self._after_gap = not line.strip(" -=")
        self.mentions = [mention for passage in self.passages for mention in passage.mentions]
        self.flags_by_number = any(
            passage.text[m.start].isascii()  # an echo is no number
            for passage in self.passages
            for m in passage.mentions
            if m.named and m.claims and not m.loose and m.call != TRUE
        )
        self.has_unknown_group = self._naming.has_unknown_group
        self.text = "\n".join(passage.text for passage in self.passages)
        stated = list(filter(None, cues.STATED_COUNT.findall(self.text)))
        self.stated_count = cues.COUNTS[stated[-1]] if stated else 0

    def _read_line(self, line: str, lower: str, item: Reference | None) -> None:
        if item is None and self._after_gap and not _BULLET.match(line):
            self._leave_item(lower)
        elif item is None and line.startswith(("-", "•")) and self._topic[:1] and not self._in_item:
            self._topic = []
        self._in_item = self._in_item or item is not None
        first = len(self.passages)
        start = 0
        for end in sentence_ends(lower, item.end if item else 0):
            self._read_sentence(line[start:end], lower[start:end], item if start == 0 else None)
            start = end + 1
        passages = self.passages[first:]
        if any(mention.claims for passage in passages for mention in passage.mentions):
            self._heading_used = True
            self._in_item = item is not None or (self._in_item and line.startswith(" "))

    def _leave_item(self, line: str) -> None:
        """A new paragraph ends an entry, unless the entry is still waiting for its verdict."""
        if self._heading_used:
            self._heading = None
        if all(mention.call is not None for mention in self._topic):
            self._in_item = False
            if not re.match(r"\W*(?:actually|wait|but|however|verdict|reason|why|correct)", line):
                self._topic = []

    def _read_sentence(self, said: str, text: str, item: Reference | None) -> None:
        if item is None and is_a_request(text):
            return
        verdicts = [v for v in find_verdicts(text) if not self._is_content(text, v)]
        verdicts = _outside_remarks(text, verdicts)
        if "? " in text:
            verdicts = self._questions.resolved(text, verdicts)
        if self._in_item:
            references = self._naming.in_entry(text, item, self._heading)
        else:
            topic = {claim for mention in self._topic for claim in mention.claims}
            references = self._naming.in_prose(text, verdicts, topic)
        for verdict in verdicts:
            if verdict.is_verb and self._strikes_afresh(text, verdict, references):
                verdict.call = FALSE
        for r in references if "no" in text or "right" in text else ():  # "no. 3", "right after"
            verdicts = [v for v in verdicts if not (r.named and r.start <= v.start < r.end)]
        if not references and self._is_heading(text, verdicts):
            self._heading = _heading_call(text, verdicts)
            self._topic, self._heading_used, self._in_item = [], False, False
        is_short = text.count(" ") < _ENTRY_WORDS
        listed = item or not self._heading_used or is_short or _BULLET.match(text)
        if not references and verdicts and not self._in_item and cues.TOGETHER.match(text):
            self._topic = self._awaiting_verdict() or self._topic
        sentence = Sentence(text, self._topic, self._heading if listed else None, self._in_item)
        sentence.read(references, verdicts)
        self._topic = sentence.topic
        self.passages.append(
            Passage(said, text, sentence.mentions, self._topic, verdicts, bool(item), self._in_item)
        )

    def _is_content(self, text: str, verdict: Verdict) -> bool:
        """A word such as "sound" or "myth" may be a claim's own, and "solid" a correction's."""
        word = text[verdict.start : verdict.end]
        lead = text[max(0, verdict.start - 20) : verdict.start]
        if not (word in _EVERYDAY or word in self.content.vocabulary) or _PREDICATE.search(lead):
            return False
        before = lead.rstrip().rpartition(" ")[2]
        describes = word in _EVERYDAY and not (before in self.content.vocabulary or links(before))
        return describes or word in self.content.vocabulary

    def _strikes_afresh(self, text: str, verdict: Verdict, references: list[Reference]) -> bool:
        """With no flag to take back, "strike 2" makes one."""
        if not withdraws(text[verdict.start : verdict.end]):
            return False
        recent = self.passages[-_RECENT_SENTENCES:]
        earlier = [m.claims for passage in recent for m in passage.mentions if m.call != TRUE]
        earlier += [r.claims for r in references if r.start < verdict.start]
        struck = next((r.claims for r in references if r.start > verdict.start), ())
        if not struck or len(self.passages) > _RECENT_SENTENCES:
            return not (self.passages or earlier)
        return not any(claim in claims for claims in earlier for claim in struck)

    def _awaiting_verdict(self) -> list[Mention]:
        """What "both are false" may be said of."""
        recent = [m for passage in self.passages[-_RECENT_SENTENCES:] for m in passage.mentions]
        waiting = [mention for mention in recent if mention.claims and mention.call is None]
        return [m for m in waiting if not m.loose or all(other.named for other in waiting)]

    def _is_heading(self, text: str, verdicts: list[Verdict]) -> bool:
        if text.startswith("#") or text.rstrip(" [").endswith(":"):
            return not (self._in_item and not verdicts)
        is_owed = any(mention.call is None for mention in self._topic)
        is_short = len(text.split()) <= _HEADING_WORDS and text[-1:].isalpha() and ":" not in text
        stands_apart = self._after_gap or not self.passages
        return is_short and bool(verdicts) and not is_owed and stands_apart


def _outside_remarks(text: str, verdicts: list[Verdict]) -> list[Verdict]:
    """Brackets may only qualify: "false (high confidence):", "8 (often doubted) is true"."""
    if len(verdicts) < 2 or "(" not in text:
        return verdicts
    ends = {verdict.end for verdict in verdicts}
    remarks = [
        range(*remark.span())
        for remark in _REMARK.finditer(text)
        if remark[1] or remark.start() in ends
    ]
    return [v for v in verdicts if not any(v.start in remark for remark in remarks)]


def _heading_call(text: str, verdicts: list[Verdict]) -> Call | None:
    """After "most are right, but two need work:" come the others."""
    if not verdicts:
        return None
    last = verdicts[-1]
    turns = last.call == TRUE and re.search(r"\b(?:but|except)\b", text[last.end :])
    return FALSE if turns else last.call
