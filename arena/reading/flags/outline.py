"""Follows a reply's headings, list entries and sentences, to see which claim each is about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from arena.reading.flags import cues
from arena.reading.flags.content import content_of
from arena.reading.flags.echo import repeats_all
from arena.reading.flags.layout import lines_of
from arena.reading.flags.mentions import Mention, Sentence, links
from arena.reading.flags.references import Reference, echoes, item_number, numbered
from arena.reading.flags.verdicts import Call, Verdict, find_verdicts, withdraws

_SENTENCE_END = re.compile(
    r" (?<=[.!?;] )(?:(?<!\bno\. )(?<!\bnos\. )(?<!\bvs\. )(?<!e\.g\. )(?<!i\.e\. )(?<!\.\.\. )"
    r"(?![^()]{0,80}\))(?!(?<=\d; )(?:claim |#)?\d\d?(?:[;.]|$))"
    r"|(?<=\bso no\. )|(?<=\d[:,] no\. )|(?<=\bno\. )(?=\D|\d\d?[ :]+(?:yes|no)\b))"
)
_NUMBER_ALONE = re.compile(r"\W*(?:\w+ )?#?\d\d?\.|.{0,80}\?")
_ASKING = re.compile(
    r"\b(?:which (?:of|ones?|claims?|are)|(?:do|would|can|could|should) (?:you|i)\b).*\?"
    r"|^\W*(?:reply|answer|respond|list|say|tell|name|flag|identify"
    r"|give) (?:with|any|which|me|the (?:false|ones|claims|numbers))\b"
    r"|^\W*(?:say|state|tell me|explain|for each)\b\D*$"
    r"|\b(?:for example|e\.g\.)[,:]? (?:false|answer)"
)
_PREDICATE = re.compile(r"(?:^|[^\w ]|\d|\b(?:is|are|'s|not)(?: an?)?) ?$")
_EVERYDAY = frozenset(["solid", "sound", "real", "good", "right", "fine", "safe", "clean"])
_REMARK = re.compile(r" \([^()\d]{1,80}\)(?:( is| are)\b|:)")
_BULLET = re.compile(r" |[-•>] ")
_HEADING_WORDS = 5
_RECENT_SENTENCES = 4
_MAX_SENTENCE_CHARS = 1000


@dataclass(frozen=True, slots=True)
class Passage:
    """One sentence: the claims that it names, and those that it is about."""

    said: str
    text: str
    mentions: list[Mention]
    topic: list[Mention]
    unattached: Verdict | None
    opens_item: bool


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
        lines = lines_of(reply, claims)
        numbers = [item.claims[0] for line in lines if (item := item_number(line, self.count))]
        self._counts_from_one = all(n in (1, last + 1) for last, n in pairwise([0, *numbers]))
        for line in lines:
            if line.strip(" -=[],"):
                self._read_line(line)
            self._after_gap = not line.strip(" -=")
        self.mentions = [mention for passage in self.passages for mention in passage.mentions]
        self.flags_by_number = any(
            mention.named and mention.claims and not mention.loose and mention.call != Call.TRUE
            for mention in self.mentions
        )
        self.numbered_flags = len(
            {c for m in self.mentions if m.named and m.call == Call.FALSE for c in m.claims}
        )
        stated = cues.STATED_COUNT.findall("\n".join(passage.text for passage in self.passages))
        self.stated_count = cues.COUNTS.index(stated[-1]) + 1 if stated else 0

    def _read_line(self, line: str) -> None:
        lower = line.lower() if len(line.lower()) == len(line) else line
        item = item_number(lower, self.count)
        if item is None and self._after_gap and not _BULLET.match(line):
            self._leave_item(lower)
        elif item is None and line.startswith(("-", "•")) and self._topic[:1] and not self._in_item:
            self._topic = []
        self._in_item = self._in_item or item is not None
        first = len(self.passages)
        start = 0
        for end in _sentence_ends(lower, item.end if item else 0):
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
        if item is None and _ASKING.search(text):
            return
        verdicts = [v for v in find_verdicts(text) if not self._is_content(text, v)]
        verdicts = _outside_remarks(text, verdicts)
        if not self.passages:  # with no flag to take back, "strike 2" makes one
            verdicts = [
                replace(v, call=Call.FALSE) if withdraws(text[v.start : v.end]) and not i else v
                for i, v in enumerate(verdicts)
            ]
        references = self._references(text, item, verdicts)
        inside = {at for r in references if r.named for at in range(r.start, r.end)}
        verdicts = [verdict for verdict in verdicts if verdict.start not in inside]  # "no. 3"
        if not references and self._is_heading(text, verdicts):
            self._heading = _heading_call(text, verdicts)
            self._topic, self._heading_used, self._in_item = [], False, False
        listed = item or _BULLET.match(text) or not self._heading_used or len(text.split()) < 9
        if not references and verdicts and not self._in_item and cues.TOGETHER.match(text):
            self._topic = self._awaiting_verdict() or self._topic
        sentence = Sentence(text, self._topic, self._heading if listed else None, self._in_item)
        sentence.read(references, verdicts)
        self._topic = sentence.topic
        self.passages.append(
            Passage(said, text, sentence.mentions, self._topic, sentence.unattached, bool(item))
        )

    def _is_content(self, text: str, verdict: Verdict) -> bool:
        """A word such as "sound" or "myth" may be a claim's own, and "solid" a correction's."""
        word, lead = (
            text[verdict.start : verdict.end],
            text[max(0, verdict.start - 20) : verdict.start],
        )
        if _PREDICATE.search(lead):
            return False
        before = lead.rstrip().rpartition(" ")[2]
        describes = word in _EVERYDAY and not (before in self.content.vocabulary or links(before))
        return describes or word in self.content.vocabulary

    def _awaiting_verdict(self) -> list[Mention]:
        """What "both are false" may be said of."""
        recent = [m for passage in self.passages[-_RECENT_SENTENCES:] for m in passage.mentions]
        return [mention for mention in recent if mention.claims and mention.call is None]

    def _is_heading(self, text: str, verdicts: list[Verdict]) -> bool:
        if text.startswith("#") or text.rstrip(" [").endswith(":"):
            return not (self._in_item and not verdicts)
        is_owed = any(mention.call is None for mention in self._topic)
        is_short = len(text.split()) <= _HEADING_WORDS and text[-1:].isalpha() and ":" not in text
        stands_apart = self._after_gap or not self.passages
        return is_short and bool(verdicts) and not is_owed and stands_apart

    def _references(
        self, text: str, item: Reference | None, verdicts: list[Verdict]
    ) -> list[Reference]:
        found = [
            *numbered(text, self.count, item.end if item else 0, self.content.vocabulary),
            *echoes(text),
        ]
        found.sort(key=lambda reference: reference.start)
        if item:
            found = self._with_item(text, item, found)
        if self._in_item or item:
            found = [reference for reference in found if not reference.loose]
        if found and all(reference.loose for reference in found):
            found += self._by_content(text, verdicts)
            return _without_repeats(sorted(found, key=lambda each: each.start))
        if found:
            pointed = [] if item or self._in_item else self._pointed_at(text, found)
            return _without_repeats(sorted(found + pointed, key=lambda each: each.start))
        if self._in_item:
            return []
        return self._by_content(text, verdicts)

    def _pointed_at(self, text: str, named: list[Reference]) -> list[Reference]:
        """Beside a number, "the Mercury one" names a claim as plainly."""
        taken = {claim for reference in named for claim in reference.claims}
        return [
            Reference((claim,), *words.span())
            for words in cues.POINTING.finditer(text)
            for claim, _ in self.content.scores(words[0]).most_common(1)
            if claim not in taken and not any(words.start() <= r.start < words.end() for r in named)
        ]

    def _with_item(self, text: str, item: Reference, found: list[Reference]) -> list[Reference]:
        """A list of the false claims may count 1, 2 by itself and name the claims otherwise."""
        own = item.claims[0]
        follows = found and not text[item.end : found[0].start].strip(" (:-")
        if follows and (self._heading is not None or not text[found[0].start].isdigit()):
            return found
        scores = self.content.scores(text[item.end : item.end + 200])
        if scores and not scores[own] and self._counts_from_one:
            best, score = scores.most_common(1)[0]
            if not found and (score > 1 or self._heading == Call.FALSE):
                return [replace(item, claims=(best,))]
        return [item, *found]

    def _by_content(self, text: str, verdicts: list[Verdict]) -> list[Reference]:
        """Words after "because" explain a verdict, and name no further claim."""
        found = list(self.content.references(text))
        current = {claim for mention in self._topic for claim in mention.claims}
        if found and current & set(found[0].claims) and len(current) == 1:
            found = [reference for reference in found if not current & set(reference.claims)]
            return found if verdicts and found and found[-1].start < verdicts[-1].start else []
        return _without_repeats(found)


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
    turns = last.call == Call.TRUE and re.search(r"\b(?:but|except)\b", text[last.end :])
    return Call.FALSE if turns else last.call


def _sentence_ends(line: str, start: int) -> list[int]:
    """A number with a full stop, or a short question, stays with what follows it."""
    ends: list[int] = []
    for end in _SENTENCE_END.finditer(line, start + 1):
        sentence = line[ends[-1] + 1 if ends else 0 : end.start()]
        is_lead_in = _NUMBER_ALONE.fullmatch(sentence) and (ends or sentence.endswith("?"))
        if not is_lead_in or _ASKING.search(sentence):
            ends.append(end.start())
    return [cut for span in pairwise([0, *ends, len(line)]) for cut in _cuts(line, *span)]


def _cuts(line: str, start: int, end: int) -> Iterator[int]:
    """An endless sentence is read in pieces, which keeps the time linear."""
    while end - start > _MAX_SENTENCE_CHARS:
        limit = start + _MAX_SENTENCE_CHARS
        start = max(line.rfind(" ", limit - 50, limit), limit - 50)
        yield start
    yield end


def _without_repeats(references: list[Reference]) -> list[Reference]:
    """A number and the words after it name one claim once."""
    kept: list[Reference] = []
    for reference in references:
        repeats = kept and kept[-1].claims == reference.claims
        if not repeats or (reference.named and reference.start - kept[-1].end > 12):
            kept.append(reference)
    return kept
