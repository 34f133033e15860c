"""Finds where a reply names an answer, in full or nearly.

1. The reply, the question and each accepted answer are cut into terms. A term is a word or a
   number, and its form is a spelling that can be compared: "Cities" has the form "city", and
   "forty-two" has the form "42" (`terms_of`).
2. Each accepted answer gives one or two aliases, with and without a remark in brackets
   (`aliases_of`).
3. A `Finder` looks for the aliases letter for letter. If none is there, it looks for their
   keywords close together, and then for a part that can stand for the whole, such as a surname.

Whether the reply stands by what it names is decided in `arena.reading.short_answer`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import IntEnum
from functools import lru_cache

from arena.reading.numbers import NUMBER, in_digits, shortest_form
from arena.reading.words import COMMON_WORDS, plain

# 1. Terms

_TERM = re.compile(rf"({NUMBER}(?:st|nd|rd|th)?|[A-Z](?:\+\+|#)|[^\W\d_]+(?:'[st]\b)?)")
_LIST_MARK = re.compile(r"^ {0,8}(?:\d{1,2}[.)]|[-*•]) (?=\S)", re.MULTILINE)
_RUN_TOGETHER = re.compile(r"(?<=[a-z]{2})(?<!Mac)(?=[A-Z][a-z]{2})")
# Text that was copied from search results can have a footnote's digits stuck to a year.
_FOOTNOTED_YEAR = re.compile(r"(?:(?<=\bin )|(?<=\d, ))((?:1[5-9]|20)\d\d)\d{1,3}(?=\.(?!\d))")
_MONTHS = "january february march april may june july august september october november december"
MONTHS = frozenset(_MONTHS.split())
_ISO_DATE = re.compile(r"(?<![\d-])(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)(?![\d-])")
_ROMAN = "ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi"
_SAME_AS = {
    **{month[:3]: month for month in MONTHS},
    **{numeral: str(n) for n, numeral in enumerate(_ROMAN.split(), 2) if len(numeral) > 1},
    "sept": "september",
    "st": "saint",
    "mt": "mount",
    "bce": "bc",
    "ce": "ad",
    **dict.fromkeys(("cannot", "nor", "never", "neither"), "not"),
    **dict.fromkeys(("yep", "yeah", "yup"), "yes"),
    **dict.fromkeys(("nope", "nah"), "no"),
}
_ARTICLES = frozenset({"the", "a", "an"})
MAX_SENTENCE_TERMS = 40


@dataclass(frozen=True)
class Terms:
    """The terms of a text. A place, called `at`, is an index into these lists."""

    forms: list[str]
    written: list[str]
    gaps: list[str]  # the spaces and marks before each term, and then those after the last

    def form(self, at: int) -> str:
        """The form at this place, or an empty string beyond either end."""
        return self.forms[at] if 0 <= at < len(self.forms) else ""

    def forms_before(self, at: int, count: int) -> str:
        return " ".join(self.forms[max(at - count, 0) : at])

    def text(self, start: int, end: int) -> str:
        """The terms from one place up to another, as they were written."""
        pairs = zip(self.written[start:end], self.gaps[start + 1 :], strict=False)
        return "".join(word + gap for word, gap in pairs)

    def is_number(self, at: int) -> bool:
        return self.form(at)[-1:].isdigit()

    def is_name(self, at: int) -> bool:
        form = self.form(at)
        return bool(form) and self.written[at][0].isupper() and form not in COMMON_WORDS

    def opens_sentence(self, at: int) -> bool:
        """A full stop after an initial or a title such as "Dr" ends no sentence."""
        if not 0 < at < len(self.forms):
            return True
        gap = self.gaps[at]
        if "." in gap and len(gap) > 1:
            return len(self.written[at - 1]) > 2 or self.is_number(at - 1) or "\n" in gap
        return "\n" in gap or "?" in gap or "!" in gap

    def sentence_around(self, at: int) -> tuple[int, int]:
        start, end = at, at + 1
        while at - start < MAX_SENTENCE_TERMS and not self.opens_sentence(start):
            start -= 1
        while end - at < MAX_SENTENCE_TERMS and not self.opens_sentence(end):
            end += 1
        return start, end


def terms_of(text: str) -> Terms:
    if "\n" in text:
        text = _LIST_MARK.sub("", text)
    text = _FOOTNOTED_YEAR.sub(r"\1", _ISO_DATE.sub(_spelt_date, text))
    text = text.replace("no doubt", "doubtless").replace("No doubt", "Doubtless")
    text = _RUN_TOGETHER.sub(" ", text).replace(" & ", " and ").replace("%", " percent")
    parts = _TERM.split(in_digits(text.replace("\\boxed{", " answer: {")))
    return Terms(list(map(_form, parts[1::2])), parts[1::2], parts[::2])


def _spelt_date(date: re.Match[str]) -> str:
    return f"{int(date[3])} {_MONTHS.split()[int(date[2]) - 1].title()} {date[1]}"


@lru_cache(maxsize=16_384)
def _form(term: str) -> str:
    """The term in lower case and in the singular, or a number without its "st" or "th"."""
    word = term.lower().removesuffix("'s")
    if word[0].isdecimal() or word[0] in "-.":
        return shortest_form(word.rstrip("stndrh"))
    if word.endswith("n't"):
        return "not"
    if word in _SAME_AS or word in COMMON_WORDS or len(word) < 4:
        return _SAME_AS.get(word, word)
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("ches", "shes", "sses", "xes", "oes")):
        return word[:-2]
    return word if word.endswith(("ss", "us", "is")) else word.removesuffix("s")


# 2. Aliases

_BRACKETS = re.compile(r"\([^()]{0,200}\)")
_TITLES = frozenset({"sir", "dr", "mr", "mrs", "jr", "sr", "about", "approximately", "around"})
_NO_KEYWORD = COMMON_WORDS | _TITLES


@dataclass(frozen=True, slots=True)
class Alias:
    """One way to write an answer."""

    forms: list[str]  # without articles
    keywords: list[str]  # without common words and titles either
    is_name: bool = False  # as "Ada Lovelace" is
    is_description: bool = False  # as "slowing the vehicle" is
    before_comma: frozenset[str] = frozenset()  # the "paris" of "Paris, France"


@lru_cache(maxsize=8192)
def aliases_of(answer: str) -> tuple[Alias, ...]:
    text = plain(answer)
    found = []
    for variant in dict.fromkeys((text, _BRACKETS.sub(" ", text))):
        terms = terms_of(variant)
        # An "a" or "i" at the end is a letter, as in "vitamin A", and so it is kept.
        if forms := [form for form in terms.forms[:-1] if form not in _ARTICLES] + terms.forms[-1:]:
            places = [at for at, form in enumerate(terms.forms) if form not in _NO_KEYWORD]
            if forms[-1] in ("a", "i"):
                places.append(len(terms.forms) - 1)
            is_name = len(places) > 1 and all(map(terms.is_name, places))
            describes = any(terms.written[at].isalpha() and not terms.is_name(at) for at in places)
            comma = next((at for at in places[1:] if "," in terms.gaps[at]), 0)
            before_comma = frozenset(terms.forms[:comma]) - _NO_KEYWORD
            keywords = [terms.forms[at] for at in places] or forms
            found.append(Alias(forms, keywords, is_name, describes, before_comma))
    return tuple(found)


# 3. Mentions

_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|ion|ual|al|ic|e|ly)$")
_MAX_TERMS_BETWEEN = 4  # among the keywords of one mention
_SPELLING_LIKENESS = 0.84


class Fit(IntEnum):
    """How well a mention matches the answer."""

    MISDATED = 0  # the right year with the wrong day or month
    PART = 1  # some of its keywords, or a near spelling
    REWORDED = 2  # all its keywords, in other phrasing
    WHOLE = 3


@dataclass(frozen=True, slots=True)
class Mention:
    """The terms from `start` up to, but without, `end`."""

    start: int
    end: int
    fit: Fit


class Finder:
    """Looks for answers in one reply. `asked` are the question's forms; `skipped` are places."""

    def __init__(self, terms: Terms, asked: frozenset[str], skipped: set[int]) -> None:
        self._terms = terms
        self._asked = asked
        self._places: dict[str, list[int]] = {}
        self._by_first_letters: dict[str, list[str]] = {}
        for at, form in enumerate(terms.forms):
            if at not in skipped:
                self._places.setdefault(form, []).append(at)
        for form in self._places:
            if form.isalpha():
                self._by_first_letters.setdefault(form[:2], []).append(form)

    def best(self, aliases: Sequence[Alias]) -> list[Mention]:
        """The mentions of the best fit that the reply has."""
        if whole := self.whole(aliases):
            return [self._with_date_checked(mention, aliases) for mention in whole]
        near = [mention for alias in aliases for mention in self._near(alias)]
        return [mention for mention in near if mention.fit is Fit.REWORDED] or near

    def whole(self, aliases: Sequence[Alias]) -> list[Mention]:
        """The mentions that match letter for letter, apart from spaces and articles."""
        return [mention for alias in aliases for mention in self._whole(alias)]

    def _whole(self, alias: Alias) -> Iterator[Mention]:
        first = alias.forms[0]
        letters = "".join(map(_letters, alias.forms))
        # A word may be split or joined in the reply, so every form that starts like it is tried.
        for form in self._by_first_letters.get(first[:2], ()) if first[1:].isalpha() else (first,):
            if letters.startswith(_letters(form)):
                for start in self._places.get(form, ()):
                    end = self._end_of(letters, start)
                    # "A" and "I" are ordinary words, and no answers, if the sentence goes on.
                    if end and not (letters in ("a", "i") and self._goes_on(end)):
                        yield Mention(start, end, Fit.WHOLE)

    def _end_of(self, letters: str, at: int) -> int | None:
        """Where the terms from this place have spelt out the letters, if they do."""
        while letters and (form := self._terms.form(at)):
            if letters.startswith(_letters(form)):
                letters = letters[len(_letters(form)) :]
            elif form not in _ARTICLES:
                return None
            at += 1
        return None if letters else at

    def _goes_on(self, at: int) -> bool:
        return self._terms.gaps[at] in (" ", "'") and self._terms.form(at) not in ("", "is")

    def _with_date_checked(self, mention: Mention, aliases: Sequence[Alias]) -> Mention:
        """If "1969" and "20 July 1969" are both accepted, "May 1969" is still wrong."""
        year = self._terms.forms[mention.end - 1]
        dates = [a.keywords for a in aliases if year in a.keywords and MONTHS & set(a.keywords)]
        given = {
            form
            for form in self._terms.forms[max(mention.end - 3, 0) : mention.end]
            if form in MONTHS or (_is_day(form) and any(any(map(_is_day, d)) for d in dates))
        }
        if _is_year(year) and dates and not any(map(given.issubset, dates)):
            return Mention(mention.start, mention.end, Fit.MISDATED)
        return mention

    def _near(self, alias: Alias) -> Iterator[Mention]:
        """Places where the keywords that the question does not supply stand close together."""
        if len(alias.forms) == 1 and len(alias.forms[0]) == 1:
            return
        wanted = list(dict.fromkeys(word for word in alias.keywords if word not in self._asked))
        hits = sorted((at, word) for word in wanted for at in self._places_like(word))
        for n, (start, _) in enumerate(hits):
            if n and start - hits[n - 1][0] == 1:
                continue
            limit = start + len(alias.forms) + _MAX_TERMS_BETWEEN
            found = {word: at for at, word in reversed(hits[n : n + len(wanted)]) if at < limit}
            end = max(found.values()) + 1
            if len(found) == len(wanted):
                exact = all(self._terms.forms[at] == word for word, at in found.items())
                yield Mention(start, end, Fit.REWORDED if exact and len(wanted) > 1 else Fit.PART)
            elif self._is_enough(alias, [word for word in wanted if word not in found], start, end):
                yield Mention(start, end, Fit.PART)

    def _places_like(self, word: str) -> list[int]:
        """The places of the word, or else of one that is spelt nearly the same."""
        if word in self._places or len(word) < 4:
            return self._places.get(word, [])
        forms = self._by_first_letters.get(word[:2], [])[:20]
        return self._places.get(next((form for form in forms if _alike(word, form)), ""), [])

    def _is_enough(self, alias: Alias, missing: list[str], start: int, end: int) -> bool:
        """Whether a part can stand for the answer: a year, a figure without its unit, a surname."""
        keywords = alias.keywords
        found = [word for word in keywords if word not in missing and word not in self._asked]
        if not MONTHS.isdisjoint(keywords) and any(word.isdigit() for word in keywords):
            around = self._terms.forms[max(start - 2, 0) : end + 2]
            other_date = any(f not in keywords and (f in MONTHS or _is_day(f)) for f in around)
            return not other_date and not any(map(_is_year, missing)) and any(map(_is_year, found))
        if any(word[-1].isdigit() for word in keywords):
            return not any(word[-1].isdigit() for word in missing) and len(missing) < 3
        if alias.before_comma:
            return alias.before_comma.issubset(found) and not self._is_in_another_name(start, end)
        if len(found) > 1 and self._places.keys() - _NO_KEYWORD - self._asked == set(found):
            return True  # The reply says nothing else.
        if alias.is_name:
            is_enough = len(found) > 1 or found == keywords[-1:]
            return is_enough and not self._is_in_another_name(start, end)
        return len(found) > len(missing) or len(found) == len(missing) > 1

    def _is_in_another_name(self, start: int, end: int) -> bool:
        """Whether a capitalised word adjoins, so that "Linda Lovelace" is not "Ada Lovelace"."""
        terms, harmless = self._terms, self._asked | _TITLES
        return any(
            terms.gaps[gap] == " " and terms.is_name(at) and terms.forms[at] not in harmless
            for at, gap in ((start - 1, start), (end, end))
        )


def _letters(form: str) -> str:
    """Words may be joined or split, but a number gets spaces around it so that it matches whole."""
    return f" {form} " if form[-1].isdigit() else form


def _alike(word: str, form: str) -> bool:
    if _ENDING.sub("", word) == _ENDING.sub("", form):
        return True
    if abs(len(word) - len(form)) > 1 or min(len(word), len(form)) < 6:
        return False
    return SequenceMatcher(None, word[:30], form[:30]).ratio() >= _SPELLING_LIKENESS


def _is_year(form: str) -> bool:
    return form.isdigit() and len(form) > 2


def _is_day(form: str) -> bool:
    return form.isdigit() and len(form) <= 2
