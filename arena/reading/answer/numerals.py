"""Writes every number in one way, so that 1,200, 1200.0 and twelve hundred compare equal."""

import re

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PLACES = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_VALUES = {
    **{word: n for n, word in enumerate(_SMALL.split())},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
    **{word: n for n, word in enumerate(_PLACES.split(), 1)},
}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
NUMBER_WORDS = frozenset({*_VALUES, *_SCALES, "minus", "negative"})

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
_BEFORE_PRONOUN = ("no ", "that ", "this ", "which ", "good ", "nice ", "easy ", "hard ", "tough ")
_MINUS = re.compile(r"(?<![\d)] )\b(?:[Mm]inus|[Nn]egative) (?=\d)")
_SCALED = re.compile(r"(?<![\d.,])(\d{1,3}(?:\.\d{1,3})?) (thousand|million|billion)\b")


def in_digits(text: str) -> str:
    """The text with its spelt-out numbers in digits."""
    text = _SCALED.sub(lambda match: str(round(float(match[1]) * _SCALES[match[2]])), text)
    return _MINUS.sub("-", _SPELT.sub(_spelt_out, text))


def shortest_form(digits: str) -> str:
    """Without separators and idle zeros."""
    whole, _, fraction = digits.lstrip("-").replace(",", "").partition(".")
    number = f"{whole.lstrip('0') or 0}.{fraction}".rstrip("0").removesuffix(".")
    return f"-{number}" if digits[0] == "-" else number


def _spelt_out(match: re.Match[str]) -> str:
    if match[0].lower() == "one" and _is_pronoun(match):
        return match[0]
    if match["century"]:
        return str(100 * _value(match["century"]) + _value(match["year"]))
    return str(_value(match[0]))


def _is_pronoun(one: re.Match[str]) -> bool:
    """As in "good one", "no one" and "one moment"."""
    before = one.string[max(one.start() - 8, 0) : one.start()].lower()
    after = one.string[one.end() : one.end() + 8]
    return before.endswith(_BEFORE_PRONOUN) or after.startswith((" moment", " sec,", " of th"))


def _value(words: str) -> int:
    total = group = 0
    for word in re.findall("[a-z]+", words.lower()):
        if word == "hundred":
            group = 100 * (group or 1)
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        else:
            group += _VALUES.get(word, 0)
    return total + group
