"""Ties each truth value to its statement, and notes how firmly the reply puts it forward."""

import re
from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import IntEnum

from arena.reading.truth import cues
from arena.reading.truth.belief import Belief, Statement, Truth
from arena.reading.truth.halves import Half
from arena.reading.truth.signs import signs_in
from arena.reading.truth.statements import Mention
from arena.reading.truth.values import Value

_REACH = 200
_BESIDE = 6
_PHRASE_CHARS = 36
_TOUCHING = re.compile(r"\W{0,6}(?:stv|is|has|at|with)?\W{0,3}")


class Weight(IntEnum):
    ASIDE = 0
    STATED = 1
    FINAL = 2


@dataclass(slots=True)
class Offer:
    """`beside` says that the statement stands in the same sentence as the value."""

    statement: Statement | None
    truth: Truth
    start: int
    end: int
    weight: Weight
    beside: bool
    corrects: bool
    doubtful: bool = False


class Offers:
    """Walks through a reply's values once, remembering which statement is under discussion."""

    def __init__(self, text: str, mentions: list[Mention], premises: Collection[Belief]) -> None:
        self.found: list[Offer] = []
        self.echoes: list[Offer] = []
        self._text = text
        self._mentions = mentions
        self._starts = [mention.start for mention in mentions]
        self._given_truths = {premise.truth for premise in premises}
        self._given = {premise.statement for premise in premises}
        self.revised = next(iter(self._given)) if len(self._given) == 1 < len(premises) else None
        self.is_chain = len(self._given) > 2
        self._topic: Statement | None = None
        self._topic_has_value = False
        self._passed = 0
        self._end = 0

    def is_given(self, statement: Statement) -> bool:
        if statement == self.revised:
            return False
        return statement in self._given or statement.subject.startswith(("$", "?"))

    def add(self, value: Value | Half) -> None:
        if isinstance(value, Half):
            self._amend(value)
        elif self.found and self.found[-1].end == value.end:
            self.found.append(replace(self.found[-1], truth=value.truth, corrects=False))
        else:
            self._offer(value)

    def _offer(self, value: Value) -> None:
        since = self._text[max(self._end, value.start - _REACH) : value.start]
        before = self._advance(value)
        lead = self._lead(value, before)
        near = before if before and before.end >= value.start - len(lead) else None
        if value.loose and not (near and value.start - near.end <= _BESIDE):
            return
        self._end = value.end
        if cues.DISOWNED_BEFORE.search(since[-40:]) or self._is_disowned(value, near):
            return
        near = self._after(value, near, lead) or near
        beside = near is not None and not self.is_given(near.statement)
        statement = near.statement if near and beside else self._implied(since, before)
        weight = self._weight(lead, since)
        if statement is None and self.found and cues.REVERSE.search(lead):
            weight = Weight.ASIDE
        corrects = bool(cues.CORRECTION.search(since))
        span = value.start - len(lead), value.end
        offer = Offer(statement, value.truth, *span, weight, beside, corrects)
        on_a_premise = (
            near and not beside and _TOUCHING.fullmatch(self._text, near.end, value.start)
        )
        if on_a_premise and near and near.formal and near.statement in self._given:
            self.echoes.append(offer)
            return
        if on_a_premise or cues.QUESTION.match(self._text, value.end):
            offer = replace(offer, doubtful=True)
        if value.truth in self._given_truths and self._is_echo(offer, lead, before, near):
            self.echoes.append(offer)
            return
        self.found.append(offer)
        if near and beside and "both" in lead:
            self._share(offer, near)
        if statement == self._topic:
            self._topic_has_value = True

    def _share(self, offer: Offer, near: Mention) -> None:
        """In "a --> b and b --> a both get …" the value is for each."""
        index = bisect_left(self._starts, near.start)
        other = self._mentions[max(0, index - 1)]
        is_joined = self._text[other.end : near.start].strip(" ()<>") == "and"
        if is_joined and not self.is_given(other.statement):
            self.found.insert(-1, replace(offer, statement=other.statement))

    def _advance(self, value: Value) -> Mention | None:
        """The last statement named since the previous value."""
        stop = bisect_left(self._starts, value.start)
        passed, self._passed = self._mentions[self._passed : stop], max(stop, self._passed)
        for mention in passed:
            if not self.is_given(mention.statement):
                self._topic, self._topic_has_value = mention.statement, False
            elif self._topic_has_value:
                self._topic = None
        return passed[-1] if passed else None

    def _lead(self, value: Value, before: Mention | None) -> str:
        """The sentence up to the value. Narsese puts a full stop between statement and value."""
        start = max(self._end, value.start - _REACH)
        stop = value.start
        if before and not self._text[before.end : stop].replace("stv", "").strip(" .:()<>[]\n"):
            stop = max(start, before.start)
        sentence = cues.SENTENCE_END.split(self._text[start:stop])[-1]
        return self._text[max(start, stop - len(sentence)) : value.start]

    def _is_disowned(self, value: Value, near: Mention | None) -> bool:
        if near and cues.DISOWNED_BEFORE.search(self._text[max(0, near.start - 20) : near.start]):
            return True
        return cues.DISOWNED_AFTER.match(self._text, value.end, value.end + _REACH) is not None

    def _after(self, value: Value, near: Mention | None, lead: str) -> Mention | None:
        """The statement that follows its value: "(0.8, 0.45) for sam --> animal"."""
        if near and value.start - near.end <= _BESIDE + len("stv"):
            return None
        index = bisect_left(self._starts, value.end)
        if index == len(self._starts) or self._starts[index] > value.end + _REACH:
            return None
        link = self._text[value.end : self._starts[index]]
        opens_line = lead.replace("stv", "").strip(" (<[") in ("", "with", "at")
        opens_line = opens_line and not link.strip(" )>]:(<-=,")
        if opens_line or cues.VALUE_FIRST.fullmatch(link):
            self._passed = index + 1
            return self._mentions[index]
        return None

    def _implied(self, since: str, before: Mention | None) -> Statement | None:
        topic = self._topic
        if topic and self._topic_has_value and not before:
            if self._is_step(topic) and not cues.CORRECTION.search(since):
                self._topic = None
            elif cues.REVERSE.search(since) and not self.is_chain:
                return Statement(topic.predicate, topic.subject, topic.copula)
        return self._topic or self.revised

    def _is_step(self, statement: Statement) -> bool:
        """It ends at a middle term of a chain, so the next value is for a longer statement."""
        return self.is_chain and any(
            given and (statement.predicate == given.subject or statement.subject == given.predicate)
            for given in self._given
        )

    def _weight(self, lead: str, since: str) -> Weight:
        heading = since[: len(since) - len(lead)].rstrip().rpartition("\n")[2]
        final = cues.FINAL.search(lead) or (0 < len(heading) < 60 and cues.FINAL.search(heading))
        if cues.ASIDE.search(lead[final.end() :] if final and final.string is lead else lead):
            return Weight.ASIDE
        return Weight.FINAL if final else Weight.STATED

    def _is_echo(
        self, offer: Offer, lead: str, before: Mention | None, near: Mention | None
    ) -> bool:
        """A conclusion may well have a premise's numbers, but must then be named as one."""
        if "==" in lead or ("premise" in lead and not offer.beside):
            return True
        if self.revised or (near and not offer.beside):
            return not (self.revised and "answer" in lead)
        is_concluded = before is not None and not self.is_given(before.statement)
        is_first = not self.found and not self._topic_has_value
        if offer.beside or (is_concluded and is_first and not cues.GIVEN.search(lead)):
            return False
        return offer.weight < Weight.FINAL

    def _amend(self, half: Half) -> None:
        """One number alone after a value corrects it, or is only a remark."""
        last = self.found[-1] if self.found else None
        since = self._text[max(self._end, half.start - _REACH) : half.end]
        sentence = cues.SENTENCE_END.split(since)[-1]
        if last is None or cues.ASIDE.search(sentence) or "BOUND" in signs_in(sentence):
            return
        corrects = bool(cues.CORRECTION.search(since))
        number = half.candidates[0]
        truth = Truth(number, last.truth.c) if half.is_frequency else Truth(last.truth.f, number)
        if corrects or (half.assigned and last.weight < Weight.FINAL):
            self._end = half.end
            is_plain = corrects and (half.assigned or half.end - half.start < _PHRASE_CHARS)
            is_next_line = half.assigned and self._text[half.start - 1] == "\n"
            self.found.append(
                replace(
                    last,
                    truth=truth,
                    end=half.end,
                    corrects=corrects or is_next_line,
                    doubtful=not (is_plain or is_next_line),
                )
            )
