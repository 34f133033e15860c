"""Which claims a sentence names, where its numbers and its words may point different ways."""

import re
from collections.abc import Collection
from dataclasses import replace
from operator import attrgetter

from arena.reading.flags import cues
from arena.reading.flags.calls import FALSE, Call, Verdict
from arena.reading.flags.content import Content
from arena.reading.flags.references import Reference, echoes, numbered
from arena.reading.flags.verdicts import find_verdicts

_CITED = re.compile(r"\((?:claim |statement |#)#?\d\d?\)")
_POINTERS = ("one", "claim", "statement", "thing", "bit", "line", "nor that")
_ENTRY_CHARS = 200
_REPEAT_CHARS = 12
_START = attrgetter("start")


class Naming:
    """`counts_from_one` says that the reply's list is numbered 1, 2, 3 without a gap."""

    def __init__(self, content: Content, count: int, counts_from_one: bool) -> None:
        self.has_unknown_group = False
        self._ranking: tuple[int, ...] = ()
        self._content, self._count, self._counts_from_one = content, count, counts_from_one

    def in_entry(self, text: str, item: Reference | None, heading: Call | None) -> list[Reference]:
        """Within a list's entry, only a plain number turns to another claim."""
        found = self._by_number(text, item.end if item else 0)
        found = self._with_item(text, item, found, heading) if item else found
        return _without_repeats([reference for reference in found if not reference.loose])

    def in_prose(
        self, text: str, verdicts: list[Verdict], topic: Collection[int]
    ) -> list[Reference]:
        found = self._by_rank(text, self._by_number(text, 0))
        may_point = any(map(text.__contains__, _POINTERS))
        if may_point and (neighbour := cues.NEIGHBOUR.search(text)):
            found += self._beside(neighbour, found, topic)
        if all(reference.loose for reference in found):
            found += self._by_content(text, verdicts, topic, may_point)
        elif may_point:
            found += self._pointed_at(text, found)
        return _without_repeats(found)

    def _by_rank(self, text: str, found: list[Reference]) -> list[Reference]:
        """All claims out of order are a ranking. It judges none, and "the top two" refers to it."""
        for r in found:
            if len(r.claims) == self._count > 2 and list(r.claims) != sorted(r.claims):
                self._ranking = r.claims
            elif self._ranking and text.startswith(("top", "first", "bottom", "last"), r.start):
                r.claims = tuple(self._ranking[place - 1] for place in r.claims)
        return [r for r in found if r.claims != self._ranking] if self._ranking else found

    def _beside(
        self, words: re.Match[str], found: list[Reference], topic: Collection[int]
    ) -> list[Reference]:
        """The claim meant by "the one after it", counted from the last that was named."""
        earlier = [r.claims[-1] for r in found if r.end <= words.start()] or sorted(topic)
        claim = earlier[-1] + (-1 if words["before"] or words["previous"] else 1) if earlier else 0
        self.has_unknown_group |= not 0 < claim <= self._count
        return [Reference((claim,), *words.span())] if 0 < claim <= self._count else []

    def _by_number(self, text: str, start: int) -> list[Reference]:
        found = list(numbered(text, self._count, start, self._content.vocabulary))
        for reference in found if self._content.figures else ():
            reference.loose |= self._content.is_quoted(text, reference.start, reference.end)
        return found if text.isascii() else sorted(found + echoes(text), key=_START)

    def _with_item(
        self, text: str, item: Reference, found: list[Reference], heading: Call | None
    ) -> list[Reference]:
        """A list of the false claims may count 1, 2 by itself and name the claims otherwise."""
        follows = found and not found[0].loose and not text[item.end : found[0].start].strip(" (:-")
        if follows and (heading is not None or not text[found[0].start].isdigit()):
            return found
        if not self._counts_from_one:
            return [item, *found]
        if found:
            return found if _CITED.match(text, found[0].start - 1) else [item, *found]
        scores = self._content.scores(text[item.end : item.end + _ENTRY_CHARS])
        if scores and item.claims[0] not in scores:
            best = max(scores, key=scores.__getitem__)
            if scores[best] > 1 or heading == FALSE:
                return [replace(item, claims=(best,))]
        return [item]

    def _by_content(
        self, text: str, verdicts: list[Verdict], topic: Collection[int], may_point: bool
    ) -> list[Reference]:
        """While the words stay on the topic, another claim counts only if a verdict follows it."""
        spoken = {verdict.start for verdict in verdicts}
        found = [r for r in self._content.references(text) if r.start not in spoken]
        if may_point:
            found = self._with_groups(text, found + self._pointed_at(text, found))
        if not (found and len(topic) == 1 and found[0].claims[0] in topic):
            return found
        others = [reference for reference in found if reference.claims[0] not in topic]
        return others if verdicts and others and others[-1].start < verdicts[-1].start else []

    def _pointed_at(self, text: str, found: list[Reference]) -> list[Reference]:
        """Beside a number, "the Mercury one" names a claim as plainly."""
        return [
            Reference((claim,), *words.span(), named=any(r.named for r in found))
            for words in cues.POINTING.finditer(text)
            if not any(words.start() <= r.start < words.end() for r in found)
            if (claim := self._content.akin(words[0]))
            if not any(claim in r.claims for r in found)
        ]

    def _with_groups(self, text: str, found: list[Reference]) -> list[Reference]:
        """The words "both lightning claims" stand for two, whichever of them they fit best."""
        self.has_unknown_group |= " latter" in text
        for group in cues.GROUP.finditer(text):
            if pair := self._content.pair(group["words"] or group["word"]):
                found = [r for r in found if not group.start() <= r.start < group.end()]
                found.append(Reference(pair, *group.span(), named=False))
            elif group[0].startswith(("both", "neither", "the two")):
                self.has_unknown_group |= not any(find_verdicts(group[0]))
        return sorted(found, key=_START)


def _without_repeats(references: list[Reference]) -> list[Reference]:
    """A number and the words after it name one claim once."""
    if len(references) < 2:
        return references
    kept: list[Reference] = []
    for reference in sorted(references, key=_START):
        repeats = kept and kept[-1].claims == reference.claims
        if not repeats or (reference.named and reference.start - kept[-1].end > _REPEAT_CHARS):
            kept.append(reference)
    return kept
