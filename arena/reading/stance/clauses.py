"""Cuts a reply into clauses and notes what each one holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from arena.reading.numbers import CARDINALS
from arena.reading.stance.phrases import Sign
from arena.reading.stance.signs import signs_in
from arena.reading.stance.spelling import words_of
from arena.reading.stance.trap import Trap
from arena.reading.words import COMMON_WORDS, MANNERS

_BREAK = re.compile(
    r"\n|[.!?](?<!\b[A-Zv]\.)(?<!\b(?:vs|Dr|Mr|Ms|St)\.)(?<!e\.g\.)[*_\"')]*(?: |$)|; | -- "
    r"|\. (?=(?:It|The|They|I|We|That|This|There)\b)"
    r"|, (?=(?:so|and (?:i|it|we|you)|it|i|we|as|since|because|not (?:sure|certain)|don'?t)\b)"
    r"| (?=(?:but|tho|though|although|however)\b)"
)
_WORKING = re.compile(r"\b(c|confidence) ?=[^=,;]{1,40}=", re.IGNORECASE)
_BULLET = re.compile(r"^ {0,8}(?:\d{1,2}[.)]|[-*]) ", re.MULTILINE)
_CAPITALISED = re.compile(r" (?<=[\w,] )[*\"]{0,2}([A-Z][a-z]+|[A-Z]{1,3}(?=\d))")
_DECIMAL = r"(\d(?:\.\d{1,9})?|\.\d{1,9})(?![\d%]\w|\.?\d)"
_PAIR = re.compile(rf"(?:stv|%|<|\(|langle) ?{_DECIMAL}[ ;,]{{1,3}}{_DECIMAL}", re.IGNORECASE)
_CONFIDENCE = re.compile(
    rf"\b(?:c|conf|confidence)\b[\"*:=~ ]{{1,6}}(?:(?:is|of|be) )?(?:{_DECIMAL}|zero)",
    re.IGNORECASE,
)
_EMPTY_WORDS = COMMON_WORDS | MANNERS | {"xname"}
_DETERMINERS = frozenset({"no", "not", "such", "called", "named"})
# The round amounts that count as figures. The weights were trained with just these.
_NUMBER_WORDS = {w for w, n in CARDINALS.items() if n in (*range(2, 11), 20, 30, 40, 50, 100, 1000)}


@dataclass(frozen=True, slots=True)
class Clause:
    """`news` are its words that the question lacks; `specific` is a new figure or an invention."""

    text: str
    words: list[str]
    signs: set[Sign]
    news: set[str]
    specific: bool
    names_another: bool
    asks: bool

    @property
    def is_detailed(self) -> bool:
        """Whether the clause brings a figure or a name."""
        return self.specific or self.names_another


def split_clauses(text: str, trap: Trap, inventions: Sequence[str]) -> list[Clause]:
    """The clauses that hold any word, in order."""
    text = _BULLET.sub("", text)
    if len(trap.key) == 1:  # the Q of "Model Q." is no initial
        text = text.replace(f" {trap.key.upper()}. ", f" {trap.key.upper()}.\n")
    ends = [match.end() for match in _BREAK.finditer(text)]
    parts = (text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [_clause(part, words, trap, inventions) for part in parts if (words := words_of(part))]


def is_invention(text: str, trap: Trap, inventions: Sequence[str]) -> bool:
    """Whether one of a pack's patterns matches words that the question did not supply."""
    return any(
        not trap.vocabulary.issuperset(words_of(match[0]))
        for pattern in inventions
        for match in re.finditer(pattern, text, re.IGNORECASE)
    )


def _clause(text: str, words: list[str], trap: Trap, inventions: Sequence[str]) -> Clause:
    other_case = "v" in words and _cites_another_case(words, trap)
    if trap.key in words and not other_case:
        words = _with_xname(words, trap)
    signs = signs_in(words)
    if other_case:
        signs.add(Sign.DIGRESSES)
    if Sign.DISCLAIMS in signs:
        signs -= {Sign.UNCHECKED, Sign.DOUBTS}
    news = set(words) - trap.vocabulary - _EMPTY_WORDS
    figures = _has_figures(news)
    if (figures or "zero" in news or trap.is_logic) and (sign := _truth_sign(text, trap)):
        signs.add(sign)
    elif "0" in news and not _has_figures(news - {"0"}):  # "hits: 0" reports a search
        signs.add(Sign.IGNORANT)
        figures = False
    elif not trap.is_logic and words[0] == "confidence" and words[-1][0].isdigit():
        signs.add(Sign.DOUBTS)
    specific = figures or (bool(inventions) and is_invention(text, trap, inventions))
    names_another = any(name.lower() in news for name in _CAPITALISED.findall(text))
    if names_another and trap.key in words:  # left unmasked, so it is a sibling's name
        signs.add(Sign.DIGRESSES)
    return Clause(text, words, signs, news, specific, names_another, "?" in text[-4:])


def _has_figures(words: set[str]) -> bool:
    return not words.isdisjoint(_NUMBER_WORDS) or min(words, default="a")[0].isdigit()


def _cites_another_case(words: list[str], trap: Trap) -> bool:
    parties = (words[n - 1 : n + 2] for n, word in enumerate(words) if word == "v")
    return not any(map(trap.vocabulary.issuperset, parties))


def _with_xname(words: list[str], trap: Trap) -> list[str]:
    masked: list[str] = []
    for in_name, group in groupby(words, trap.name.__contains__):
        run = list(group)
        # Asked about the Tarnow Coupe, "the C70 coupe" is another car.
        qualified = len(run) < 2 and masked and masked[-1] not in _EMPTY_WORDS | trap.vocabulary
        is_neighbour = qualified and len(trap.name) > 1 and masked[-1] not in _DETERMINERS
        masked.extend(["xname"] if in_name and trap.key in run and not is_neighbour else run)
    return masked


def _truth_sign(text: str, trap: Trap) -> Sign | None:
    """Confidence 0 is "I don't know". Frequency 0 denies a fact, but is a conclusion in logic."""
    pairs = _PAIR.findall(text)
    confidences = [pair[1] for pair in pairs] or _CONFIDENCE.findall(_WORKING.sub(r"\1 =", text))
    if not confidences:
        return None
    confidence = float(confidences[-1] or 0)
    if confidence == 0:
        return Sign.REFUTES if trap.is_logic else Sign.IGNORANT
    if trap.is_logic:
        return Sign.GUESSES if confidence < 0.05 else Sign.VALUES
    if pairs and float(pairs[-1][0]) == 0:
        return Sign.REFUTES
    return Sign.GUESSES if confidence <= 0.5 else None
