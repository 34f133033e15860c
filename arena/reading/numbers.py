"""Reads numbers, in one way for every event.

`in_digits` rewrites each number of a text in plain digits, so that 1{,}200, 1 200, 1.2e3 and twelve
hundred all come out alike. `NUMBER` then finds them, and `shortest_form` makes them comparable as
strings. Two notations mean different things in different countries: 1.204 and 2,4. They are read
the English way, unless the other way gives a number that the question expects (`as_expected`).
"""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PLACES = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
CARDINALS = {
    **{word: n for n, word in enumerate(_SMALL.split())},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
    **_SCALES,
}
ORDINALS = {word: n for n, word in enumerate(_PLACES.split(), 1)}
NUMBER_WORDS = CARDINALS | ORDINALS

# A dash is a minus sign when it touches the digits and neither joins nor subtracts: not in "3-4".
_SIGN = r"(?:(?<![\w)\]%.,'\"-])(?<!\d )-)?"
NUMBER = rf"{_SIGN}(?:(?:\d{{1,3}}(?:,\d{{3}}){{1,6}}(?!,?\d)|\d+)(?:\.\d+)?|(?<![^\s(=-])\.\d+)"
_FREESTANDING = re.compile(rf"(?<![^\W_x])(?<!\d\.){NUMBER}")  # not the 1 of "f1"

_ALONE = r"(?<![\w.,])"  # not in the middle of a word or a number
_DIGITS = re.compile(r"(?<![\d.,])\d+(?:[.,]\d+)*")
_LATEX_SEPARATOR = re.compile(r"(?<=\d)(?:\{([,.])\}|\\[,; ])(?=\d)")
_GROUPED = re.compile(
    rf"{_ALONE}(?<!\d )[1-9]\d{{0,2}}(?:[ '_\u00a0\u2009\u202f]\d{{3}}){{1,3}}(?!,?\d| \d)"
    rf"|{_ALONE}[1-9]\d?(?:,\d\d){{1,3}},\d{{3}}(?!,?\d)"  # in lakhs, as 1,20,000
)
_DOTTED = re.compile(
    rf"{_ALONE}[1-9]\d{{0,2}}(?:(?:\.\d{{3}}){{1,3}},\d\d?|(?:\.\d{{3}}){{2,3}})(?![.,]?\d)"
)
_DECIMAL_COMMA = re.compile(rf"{_ALONE}(?:0,\d+|\d\d+,\d\d?)(?![.,]?\d)")
_POWER = re.compile(
    rf"{_ALONE}(\d{{1,9}}(?:\.\d{{1,9}})?)"
    r"(?:[eE]([+-]?\d\d?)| ?(?:[*x×]|\\times|\\cdot) ?10\^\{?(-?\d\d?)\}?)(?!\w)"
)
_SCALED = re.compile(rf"{_ALONE}(\d{{1,9}}(?:\.\d{{1,3}})?)(?:k| (thousand|million|billion))\b")

_UNIT = "|".join(_SMALL.split()[1:10] + _PLACES.split()[:9])
_ONE_WORD = "|".join(_SMALL.split() + _PLACES.split())
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS.split())})(?:[- ](?:{_UNIT}))?|{_ONE_WORD})\b"
_BELOW_1000 = rf"(?:(?:{_BELOW_100}[- ]|a )?hundred\b(?:(?: and)?[- ]{_BELOW_100})?|{_BELOW_100})"
_LARGE = rf"(?:{_BELOW_1000}|a) (?:thousand|million|billion)\b"
_SPELT = re.compile(
    rf"\b(?:(?P<century>(?:four|fif|six|seven|eigh|nine)teen|twenty)[- ]"
    rf"(?P<year>(?!(?:{_UNIT})\b){_BELOW_100})"
    rf"|{_LARGE}(?:,? {_LARGE}){{0,2}}(?:,?(?: and)? {_BELOW_1000})?|{_BELOW_1000})",
    re.IGNORECASE,
)
_WORD = re.compile("[a-z]+")
_POINT = re.compile(r"(\d) point (\d{1,9}(?: \d\b){0,8})")
_MINUS = re.compile(r"(?<![\d)] )\b(?:[Mm]inus|[Nn]egative) (?=\d)")
_BEFORE_PRONOUN = ("no ", "that ", "this ", "which ", "good ", "nice ", "easy ", "hard ", "tough ")
_BEFORE_A_WHILE = (" a ", " one ")


def in_digits(text: str) -> str:
    """The text with all its numbers in plain digits, whether spelt out or in another notation."""
    text = in_plain_notation(text)
    text = _SCALED.sub(lambda m: _written(Decimal(m[1]) * _SCALES[m[2] or "thousand"]), text)
    if not NUMBER_WORDS.keys().isdisjoint(_WORD.findall(text.lower())):
        text = _SPELT.sub(_spelt_out, text)
        text = _POINT.sub(lambda m: f"{m[1]}.{m[2].replace(' ', '')}", text)
    return _MINUS.sub("-", text)


def in_plain_notation(text: str) -> str:
    """As `in_digits`, but words stay words."""
    text = _LATEX_SEPARATOR.sub(lambda m: m[1] or " ", text)
    text = _GROUPED.sub(lambda m: re.sub(r"\D", "", m[0]), text)
    text = _DOTTED.sub(lambda m: m[0].replace(".", "").replace(",", "."), text)
    text = _DECIMAL_COMMA.sub(lambda m: m[0].replace(",", "."), text)
    return _POWER.sub(lambda m: _written(Decimal(m[1]).scaleb(int(m[2] or m[3]))), text)


def as_expected(text: str, keys: Iterable[str]) -> str:
    """Reads 1.204 and 2,4 as 1204 and 2.4 where those are among the keys."""
    text = in_plain_notation(text)
    for key in keys:
        if number := re.match(r"-?(\d{1,15})(?:\.(\d+))?(?!\d)", key.replace(",", "")):
            text = _in_english_notation(text, number[1], (number[2] or "").rstrip("0"))
    return text


def _in_english_notation(text: str, whole: str, fraction: str) -> str:
    """Rewrites one number wherever the text has it with dots for thousands or a decimal comma."""
    endings = (f",{fraction}", f",{fraction}0") if fraction else ("", ",0", ",00")
    spellings = {
        start + ending
        for start in (whole, f"{int(whole):,}".replace(",", "."))
        for ending in endings
        if len(ending) <= 3  # Three digits after a comma are thousands, whatever is expected.
    }
    english = f"{whole}.{fraction}".removesuffix(".")
    return _DIGITS.sub(lambda digits: english if digits[0] in spellings else digits[0], text)


def shortest_form(digits: str) -> str:
    """The number without separators, leading zeros or trailing decimal zeros."""
    whole, _, fraction = digits.lstrip("-").replace(",", "").partition(".")
    number = f"{whole.lstrip('0') or 0}.{fraction}".rstrip("0").removesuffix(".")
    return f"-{number}" if digits[0] == "-" else number


def find_numbers(text: str) -> list[re.Match[str]]:
    """The numbers of a text that has been through `in_digits`, in order."""
    return [match for match in _FREESTANDING.finditer(text) if len(match[0]) <= 40]


@lru_cache(maxsize=256)  # an event is marked again after each of its steps
def numbers_in(text: str) -> frozenset[str]:
    """Every number of the text, in its shortest form."""
    return frozenset(shortest_form(match[0]) for match in find_numbers(in_digits(text)))


def _written(number: Decimal) -> str:
    return shortest_form(f"{number:f}")


def _spelt_out(match: re.Match[str]) -> str:
    if _counts_nothing(match):
        return match[0]
    if match["century"]:
        return str(100 * _value(match["century"]) + _value(match["year"]))
    return str(_value(match[0]))


def _counts_nothing(word: re.Match[str]) -> bool:
    """As in "good one", "no one", "one moment" and "give me a second"."""
    before = " " + word.string[max(word.start() - 8, 0) : word.start()].lower()
    after = word.string[word.end() : word.end() + 8]
    if word[0].lower() == "second":
        return before.endswith(_BEFORE_A_WHILE) and not after.startswith(" thought")
    is_pronoun = before.endswith(_BEFORE_PRONOUN) or after.startswith((" moment", " sec", " of th"))
    return word[0].lower() == "one" and is_pronoun


def _value(words: str) -> int:
    total = group = 0
    for word in _WORD.findall(words.lower()):
        if word == "hundred":
            group = 100 * (group or 1)
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        else:
            group += NUMBER_WORDS.get(word, 0)
    return total + group
