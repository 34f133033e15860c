"""Cuts text into terms: words and numbers in a form that can be compared."""

import re
from dataclasses import dataclass
from functools import lru_cache

from arena.reading.numbers import NUMBER, in_digits, shortest_form
from arena.reading.words import COMMON_WORDS

_TERM = re.compile(rf"({NUMBER}(?:st|nd|rd|th)?|[A-Z](?:\+\+|#)|[^\W\d_]+(?:'[st]\b)?)")
_LIST_MARK = re.compile(r"^ {0,8}(?:\d{1,2}[.)]|[-*•]) (?=\S)", re.MULTILINE)
_RUN_TOGETHER = re.compile(r"(?<=[a-z]{2})(?<!Mac)(?=[A-Z][a-z]{2})")
# A year with a footnote's digit stuck to it, as text copied from search results has.
_FOOTNOTED_YEAR = re.compile(r"(?:(?<=\bin )|(?<=\d, ))((?:1[5-9]|20)\d\d)\d{1,3}(?=\.(?!\d))")
_MONTHS = "january february march april may june july august september october november december"
MONTHS = frozenset(_MONTHS.split())
_ISO_DATE = re.compile(r"(?<![\d-])(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)(?![\d-])")
_ROMAN = "ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi"
_SAME = {
    **{month[:3]: month for month in MONTHS},
    **{numeral: str(n) for n, numeral in enumerate(_ROMAN.split(), 2) if len(numeral) > 1},
    "sept": "september",
    "st": "saint",
    "mt": "mount",
    "bce": "bc",
    "ce": "ad",
    "cannot": "not",
    "nor": "not",
    "never": "not",
    "neither": "not",
    **dict.fromkeys(("yep", "yeah", "yup"), "yes"),
    **dict.fromkeys(("nope", "nah"), "no"),
}
_ARTICLES = frozenset({"the", "a", "an"})


@dataclass(frozen=True, slots=True)
class Terms:
    """`gaps[n]` stands before term n, and the last gap after the last term."""

    forms: list[str]
    written: list[str]
    gaps: list[str]

    def text(self, start: int, end: int) -> str:
        """The words from one term up to another, as they were written."""
        start = max(start, 0)
        pairs = zip(self.written[start:end], self.gaps[start + 1 :], strict=False)
        return "".join(word + gap for word, gap in pairs)

    def lead(self, at: int, count: int) -> str:
        """The forms of the last few terms before this one."""
        return " ".join(self.forms[max(at - count, 0) : at])

    def form(self, at: int) -> str:
        """Empty beyond either end."""
        return self.forms[at] if 0 <= at < len(self.forms) else ""

    def is_number(self, at: int) -> bool:
        """Whether the term is in digits."""
        return self.form(at)[-1:].isdigit()

    def is_name(self, at: int) -> bool:
        """Whether the term is capitalised and no common word."""
        form = self.form(at)
        return bool(form) and self.written[at][0].isupper() and form not in COMMON_WORDS

    def opens_sentence(self, at: int) -> bool:
        """A full stop after an initial or a title ends no sentence."""
        if not 0 < at < len(self.forms):
            return True
        gap = self.gaps[at]
        if "." in gap and len(gap) > 1:
            return len(self.written[at - 1]) > 2 or self.is_number(at - 1) or "\n" in gap
        return "\n" in gap or "?" in gap or "!" in gap


def terms_of(text: str) -> Terms:
    """The terms of plain text."""
    if "\n" in text:
        text = _LIST_MARK.sub("", text)
    if "-" in text:
        text = _ISO_DATE.sub(_spelt_date, text)
    text = _FOOTNOTED_YEAR.sub(r"\1", text)
    text = text.replace("no doubt", "doubtless").replace("No doubt", "Doubtless")
    text = _RUN_TOGETHER.sub(" ", text).replace(" & ", " and ").replace("%", " percent")
    parts = _TERM.split(in_digits(text.replace("\\boxed{", " answer: {")))
    return Terms(list(map(_form, parts[1::2])), parts[1::2], parts[::2])


def without_articles(forms: list[str]) -> list[str]:
    """A closing "a" is a letter, as in "vitamin A"."""
    return [form for form in forms[:-1] if form not in _ARTICLES] + forms[-1:]


def _spelt_date(date: re.Match[str]) -> str:
    return f"{int(date[3])} {_MONTHS.split()[int(date[2]) - 1].title()} {date[1]}"


@lru_cache(maxsize=16_384)
def _form(term: str) -> str:
    word = term.lower().removesuffix("'s")
    if word[0].isdecimal() or word[0] in "-.":
        return shortest_form(word.rstrip("stndrh"))
    if word.endswith("n't"):
        return "not"
    if word in _SAME or word in COMMON_WORDS or len(word) < 4:
        return _SAME.get(word, word)
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("ches", "shes", "sses", "xes", "oes")):
        return word[:-2]
    return word if word.endswith(("ss", "us", "is")) else word.removesuffix("s")
