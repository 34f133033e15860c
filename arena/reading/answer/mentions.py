"""Finds where a reply names an answer, whole or nearly."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import IntEnum
from functools import lru_cache

from arena.reading.answer.terms import MONTHS, Terms, terms_of, without_articles
from arena.reading.words import COMMON_WORDS, plain

_BRACKETS = re.compile(r"\([^()]{0,200}\)")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|ion|ual|al|ic|e|ly)$")
_TITLES = frozenset({"sir", "dr", "mr", "mrs", "jr", "sr", "about", "approximately", "around"})
_IDLE = COMMON_WORDS | _TITLES
# Terms that may stand between the words of one answer.
_SLACK = 4
_SPELLING_LIKENESS = 0.84


class Fit(IntEnum):
    """How much of an answer a mention holds."""

    MISDATED = 0
    PART = 1
    REWORDED = 2
    WHOLE = 3


@dataclass(frozen=True, slots=True)
class Mention:
    """The terms from `start` up to `end`."""

    start: int
    end: int
    fit: Fit


@dataclass(frozen=True, slots=True)
class Alias:
    """One way to write an answer. `keys` are its telling terms, and `head` those before a comma."""

    forms: list[str]
    keys: list[str]
    is_name: bool = False
    is_description: bool = False
    head: frozenset[str] = frozenset()


@lru_cache(maxsize=8192)
def aliases_of(answer: str) -> tuple[Alias, ...]:
    """The answer as given, and without a remark in brackets."""
    text = plain(answer)
    found = []
    for variant in dict.fromkeys((text, _BRACKETS.sub(" ", text))):
        terms = terms_of(variant)
        if forms := without_articles(terms.forms):
            keys = [n for n, form in enumerate(terms.forms) if form not in _IDLE]
            keys += [len(terms.forms) - 1] * (forms[-1] in ("a", "i"))
            is_name = len(keys) > 1 and all(map(terms.is_name, keys))
            is_description = any(terms.written[n].isalpha() and not terms.is_name(n) for n in keys)
            comma = next((n for n in keys[1:] if "," in terms.gaps[n]), 0)
            head = frozenset(terms.forms[:comma]) - _IDLE
            telling = [terms.forms[n] for n in keys] or forms
            found.append(Alias(forms, telling, is_name, is_description, head))
    return tuple(found)


class Finder:
    """Looks for answers in one reply, outside the terms that only repeat the question."""

    def __init__(self, terms: Terms, asked: frozenset[str], echoed: set[int]) -> None:
        self._terms = terms
        self._asked = asked
        self._places: dict[str, list[int]] = {}
        self._openings: dict[str, list[str]] = {}
        for at, form in enumerate(terms.forms):
            if at not in echoed:
                self._places.setdefault(form, []).append(at)
        for form in self._places:
            if form.isalpha():
                self._openings.setdefault(form[:2], []).append(form)

    def whole(self, aliases: Sequence[Alias]) -> list[Mention]:
        """Mentions letter for letter, but for spaces and articles."""
        return [mention for alias in aliases for mention in self._spelt(alias)]

    def best(self, aliases: Sequence[Alias]) -> list[Mention]:
        """The mentions that fit best."""
        if whole := self.whole(aliases):
            return [self._dated(mention, aliases) for mention in whole]
        near = [mention for alias in aliases for mention in self._near(alias)]
        return [mention for mention in near if mention.fit is Fit.REWORDED] or near

    def _dated(self, mention: Mention, aliases: Sequence[Alias]) -> Mention:
        """A year given with a month or a day that the fuller answers contradict."""
        year = self._terms.forms[mention.end - 1]
        dates = [a.keys for a in aliases if year in a.keys and not MONTHS.isdisjoint(a.keys)]
        given = {
            form
            for form in self._terms.forms[max(mention.end - 3, 0) : mention.end]
            if form in MONTHS or (_is_day(form) and any(any(map(_is_day, d)) for d in dates))
        }
        if _is_year(year) and dates and not any(map(given.issubset, dates)):
            return Mention(mention.start, mention.end, Fit.MISDATED)
        return mention

    def _spelt(self, alias: Alias) -> Iterator[Mention]:
        first = alias.forms[0]
        letters = "".join(map(_fenced, alias.forms))
        for opening in self._openings.get(first[:2], ()) if first[1:].isalpha() else (first,):
            if letters.startswith(_fenced(opening)):
                for start in self._places.get(opening, ()):
                    end = self._end_of(letters, start)
                    if end and not (letters in ("a", "i") and self._runs_on(end)):
                        yield Mention(start, end, Fit.WHOLE)

    def _runs_on(self, at: int) -> bool:
        """The letters A and I are mere words when the sentence goes on."""
        return self._terms.gaps[at] in (" ", "'") and self._terms.form(at) not in ("", "is")

    def _end_of(self, letters: str, at: int) -> int | None:
        while letters and (form := self._terms.form(at)):
            if letters.startswith(_fenced(form)):
                letters = letters[len(_fenced(form)) :]
            elif form not in ("the", "a", "an"):
                return None
            at += 1
        return None if letters else at

    def _near(self, alias: Alias) -> Iterator[Mention]:
        keys = list(dict.fromkeys(key for key in alias.keys if key not in self._asked))
        if len(alias.forms) == 1 and len(alias.forms[0]) == 1:
            return
        hits = sorted((at, key) for key in keys for at in self._places_like(key))
        for n, (start, _) in enumerate(hits):
            if n and start - hits[n - 1][0] == 1:
                continue
            near = [h for h in hits[n : n + len(keys)] if h[0] < start + len(alias.forms) + _SLACK]
            found = {key: at for at, key in reversed(near)}
            end = max(found.values()) + 1
            if len(found) == len(keys):
                exact = all(self._terms.forms[at] == key for key, at in found.items())
                yield Mention(start, end, Fit.REWORDED if exact and len(keys) > 1 else Fit.PART)
            elif self._is_enough(alias, [key for key in keys if key not in found], start, end):
                yield Mention(start, end, Fit.PART)

    def _places_like(self, key: str) -> list[int]:
        if key in self._places or len(key) < 4:
            return self._places.get(key, [])
        alike = (form for form in self._openings.get(key[:2], ())[:20] if _alike(key, form))
        return self._places.get(next(alike, ""), [])

    def _is_enough(self, alias: Alias, missing: list[str], start: int, end: int) -> bool:
        """Whether a part can stand for the answer: a surname, a year, a figure without its unit."""
        terms = self._terms
        found = [key for key in alias.keys if key not in missing and key not in self._asked]
        if not MONTHS.isdisjoint(alias.keys) and any(key.isdigit() for key in alias.keys):
            around = terms.forms[max(start - 2, 0) : end + 2]
            other = [f for f in around if f not in alias.keys and (f in MONTHS or _is_day(f))]
            return not other and not any(map(_is_year, missing)) and any(map(_is_year, found))
        if any(key[-1].isdigit() for key in alias.keys):
            return not any(key[-1].isdigit() for key in missing) and len(missing) < 3
        if alias.head:
            return alias.head.issubset(found) and self._stands_alone(start, end)
        if len(found) > 1 and self._places.keys() - _IDLE - self._asked == set(found):
            return True
        if alias.is_name:
            return self._stands_alone(start, end) and (len(found) > 1 or found == alias.keys[-1:])
        return len(found) > len(missing) or len(found) == len(missing) > 1

    def _stands_alone(self, start: int, end: int) -> bool:
        """Whether the words are no part of someone else's name."""
        return not self._other_name(start - 1, start) and not self._other_name(end, end)

    def _other_name(self, at: int, gap: int) -> bool:
        terms = self._terms
        joined = terms.gaps[gap] == " " and terms.is_name(at)
        return joined and terms.forms[at] not in self._asked | _TITLES


def _fenced(form: str) -> str:
    """Words may be joined or split, but numbers match whole."""
    return f" {form} " if form[-1].isdigit() else form


def _alike(key: str, form: str) -> bool:
    if _ENDING.sub("", key) == _ENDING.sub("", form):
        return True
    if abs(len(key) - len(form)) > 1 or min(len(key), len(form)) < 6:
        return False
    return SequenceMatcher(None, key[:30], form[:30]).ratio() >= _SPELLING_LIKENESS


def _is_year(form: str) -> bool:
    return form.isdigit() and len(form) > 2


def _is_day(form: str) -> bool:
    return form.isdigit() and len(form) <= 2
