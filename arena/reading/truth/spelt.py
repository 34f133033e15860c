"""Numbers in words, and shares such as "4 out of 5", rewritten as decimals."""

import re
from math import prod

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
_SPELT = {
    **{word: n for n, word in enumerate(_UNITS.split())},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "tenth": 10}
_WORD = rf"(?:{'|'.join(_SPELT)})\b"
_COUNT = rf"(?:{_WORD}(?:[ -]{_WORD})?|\d{{1,3}}\b(?!\.\d))"
_DECIMAL = re.compile(
    rf"\b(?:(?:(zero|nought|one) )?point((?:[ -]{_WORD}){{1,6}})"
    rf"|(?:one (?=hundred))?({_WORD}(?:[ -]{_WORD})?)(?= per ?cent))"
)
_EXTREME = re.compile(
    r"((?:frequency|confidence|strength)(?: of| is|:)? )(zero|one)(?= and|[.,;]|$)"
)
_OUT_OF = re.compile(
    rf"(?<![\w.])({_COUNT})(?: [a-z]{{2,20}}s)? (?:out of|in) (?:every |a )?({_COUNT})"
    r"(?! (?:total|units|premises|steps|pieces|evidence))"
)
_IN_A_COUNT = re.compile(rf" in (?:every |a )?{_COUNT}")
_PART = re.compile(
    rf"\b(?:(a|{_WORD})[ -]|(?<=about )|(?<=roughly )|(?<=only )|(?=half (?:of )?the time))"
    rf"({'|'.join(_PARTS)})s?\b"
    r"(?= of (?!a |the (?:way|ev|prem))| the time|[.,;]| and | freq| conf|$)"
)
_SIDE = r"(\d{0,4}\.?\d{1,6})(?:/(\d{0,4}\.?\d{1,6}))?"
_PAIR = re.compile(rf"(?:(?<=[(<])|(?<=stv )) ?{_SIDE}([,;] ?| ){_SIDE}(?= ?[)>])")


def with_digits(text: str) -> str:
    if "point" in text or "cent" in text:
        text = _DECIMAL.sub(_in_digits, text)
    if " zero" in text or " one" in text:
        text = _EXTREME.sub(lambda word: f"{word[1]}{_SPELT[word[2]]}.0", text)
    if " out of " in text or _IN_A_COUNT.search(text):
        text = _OUT_OF.sub(lambda share: _share(share, _whole(share[1]), _whole(share[2])), text)
    if any(map(text.__contains__, _PARTS)):
        text = _PART.sub(
            lambda share: _share(share, _whole(share[1] or "a"), _PARTS[share[2]]), text
        )
    return text


def with_pairs_in_decimals(text: str) -> str:
    return _PAIR.sub(_in_decimals, text) if "/" in text else text


def _in_decimals(pair: re.Match[str]) -> str:
    f, c = (
        f"{float(top) / float(bottom):.6f}" if bottom and float(bottom) else top
        for top, bottom in (pair.group(1, 2), pair.group(4, 5))
    )
    return f"{f}{pair[3]}{c}"


def _whole(words: str) -> int:
    if words.isdigit():
        return int(words)
    numbers = [_SPELT.get(word, 1) for word in re.findall("[a-z]+", words)]
    return prod(numbers) if numbers[-1] == _SPELT["hundred"] else sum(numbers)


def _share(words: re.Match[str], part: int, whole: int) -> str:
    return f"{round(part / whole, 6)}" if part <= whole and whole else words[0]


def _in_digits(match: re.Match[str]) -> str:
    parts = [_SPELT[word] for word in re.findall("[a-z]+", match[2] or match[3])]
    if match[3]:
        return str(_whole(match[3]))
    if parts[0] >= _SPELT["twenty"]:
        parts = [sum(parts)]
    return f"{int(match[1] == 'one')}.{''.join(map(str, parts))}"
