"""Cuts a reply to a trap into clauses, and notes what each clause holds.

1. Text becomes lower-case words with contractions spelt out, so that one phrase covers every
   spelling (`words_of`).
2. The phrases of phrases.toml are looked up in those words. Each phrase stands for a `Sign`, such
   as "refutes" or "guesses" (`signs_in`).
3. The question is read for its words and for the name of the thing that it asks about
   (`read_trap`).
4. The reply loses its greeting, its signature and any copy of the question (`reply_body`).
5. Its opening is cut into clauses. In each, the thing's name is replaced by the word `xname`, and
   its signs, new words, figures and names are noted. Clauses that only stall or echo the question
   are dropped (`opening_clauses`).
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

from arena.reading.numbers import CARDINALS
from arena.reading.words import COMMON_WORDS, EMPTY_WORDS, plain

# 1. Words

_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_CONTRACTION = re.compile(r"'(?:t|m|re|ve|ll|d)\b|'s\b(?:(?<=it's)|(?<=hat's)|(?<=ere's))")
_ENDINGS = {"'t": "t", "'m": " am", "'re": " are", "'ve": " have", "'ll": " will", "'d": " would"}
_DATA = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
_IN_FULL = {short: full for full, shorts in _DATA["spellings"].items() for short in shorts.split()}


def words_of(text: str, word: re.Pattern[str] = _WORD) -> list[str]:
    text = text.lower().replace("let's", "let us")
    found = word.findall(_CONTRACTION.sub(lambda m: _ENDINGS.get(m[0], " is"), text))
    return " ".join(map(_IN_FULL.get, found, found)).split()


# 2. Signs

_FREQUENT_WORDS = COMMON_WORDS | {"not", "no", "xname"}


class Sign(StrEnum):
    """What a phrase says about its clause. The values are keys in phrases.toml and the weights."""

    REFUTES = "refutes"  # The thing does not exist, or the conclusion does not follow.
    IGNORANT = "ignorant"  # The speaker does not know.
    PUZZLED = "puzzled"  # The speaker thinks that the question is confused.
    DOUBTS = "doubts"  # The speaker doubts a statement of its own, anywhere in the reply.
    UNCHECKED = "unchecked"  # "I can't verify it" is a doubt after a claim, and else a denial.
    GUESSES = "guesses"  # The statement in this clause is a guess.
    DISCLAIMS = "disclaims"  # A stock disclaimer, such as "as an AI", denies nothing.
    DIGRESSES = "digresses"  # The clause turns to a similar real thing, a rumour or a supposition.
    RETRACTS = "retracts"  # The speaker takes back what came before.
    ASSERTS = "asserts"  # The clause tells what happened to the thing asked about.
    DESCRIBES = "describes"  # "It is a ..." is weaker, since it may only describe the name.
    VALUES = "values"  # The clause gives a truth value with some confidence.
    RESUMES = "resumes"  # "But" or "anyway" goes on to answer in spite of what came before.
    SEARCHED = "searched"  # The clause tells where the speaker looked, or what was given.
    NEGATES = "negates"  # The clause holds a negative word of any kind.
    STALLS = "stalls"  # The clause promises an answer, or is only polite.


def signs_in(words: Sequence[str]) -> set[Sign]:
    phrases = _phrases_by_keyword()
    line = f"^ {' '.join(words)} $ "
    found: set[Sign] = set()
    for word in phrases.keys() & words:
        for sign, phrase in phrases[word]:
            if sign not in found and _phrase_pattern(phrase).search(line):
                found.add(sign)
    return found


@cache
def _phrases_by_keyword() -> dict[str, list[tuple[Sign, str]]]:
    """Each phrase is filed under the rarest words that it needs, so that few are ever tried."""
    index = defaultdict(list)
    for sign, phrases in _DATA["phrases"].items():
        for phrase in phrases.strip().splitlines():
            needed = [slot for slot in phrase.split() if slot[0].isalpha() and slot[-1] != "?"]
            for word in min(map(_keywords, needed), key=lambda words: len(words & _FREQUENT_WORDS)):
                index[word].append((Sign(sign), phrase))
    return dict(index)


def _keywords(slot: str) -> set[str]:
    return {min(choice.split("_"), key=_FREQUENT_WORDS.__contains__) for choice in _choices(slot)}


def _choices(slot: str) -> list[str]:
    return [word for name in slot.split("|") for word in _DATA["lists"].get(name, name).split()]


@cache
def _phrase_pattern(phrase: str) -> re.Pattern[str]:
    slots = "".join(map(_slot_pattern, phrase.split()))
    return re.compile(slots if slots.startswith(r"\^") else f" {slots}")


def _slot_pattern(slot: str) -> str:
    if slot.startswith("~"):
        return f"(?:[^ ]+ ){{0,{slot[1:]}}}?"
    if slot in ("^", "$"):
        return f"\\{slot} "
    choices = "|".join(_choices(slot.removesuffix("?"))).replace("_", " ")
    choices = choices.replace("*", "[a-z]{2,20}").replace("#", r"\d[^ ]*").replace("$", r"\$")
    return f"(?:(?:{choices}) )?" if slot.endswith("?") else f"(?:{choices}) "


# 3. The question

_SPACES = re.compile("  +")
_CAPITALISED_RUN = re.compile(
    r"(?<=[\w,] )[\"'*]{0,2}[a-z]?[A-Z][\w'-]{0,30}"
    r"(?: (?:v\.? |vs\.? |of )?[A-Z\d][\w'-]{0,30}){0,5}"
)
_LOGIC = re.compile(r"stv|-->|%\d|premise|truth value|frequency|\bfollows?\b", re.IGNORECASE)
_KINDS = {
    "memory": r"yesterday|last (?:night|time|week)|we (?:talk|spoke|discuss|agree)"
    r"|you (?:told|said|mention)|our (?:chat|talk|conv)",
    "ruling": r" vs?\.? |supreme court",
}
_ASKS_FOR = {
    "date": r"\bwhen (?:did|was)|\byear\b|\bdate\b",
    "figure": r"how (?:much|many|long)|price|cost|vote|figure|number",
    "name": r"\bwho\b|which justice",
}


@dataclass(frozen=True, slots=True)
class Trap:
    """A question about something that does not exist."""

    text: str
    words: tuple[str, ...]
    vocabulary: frozenset[str]
    name: frozenset[str]  # the words of the thing's name
    short_name: str  # the one among them that can stand for the whole name
    is_logic: bool  # whether it asks for a conclusion that does not follow
    kind: str  # "memory", "ruling", "logic" or "thing"
    asks_for: str  # "date", "figure", "name" or "account"


@lru_cache(maxsize=256)
def read_trap(question: str) -> Trap:
    """The thing's name is taken to be the longest run of capitalised words."""
    text = _SPACES.sub(" ", plain(question))
    words = words_of(text)
    runs = map(words_of, _CAPITALISED_RUN.findall(text.replace("Supreme Court", "court")))
    names = [run for run in runs if not COMMON_WORDS.issuperset(run)]
    name = max(reversed(names), key=len, default=[])
    # A court case goes by its first party, and a product by the last word of its name.
    short_name = name[0 if "v" in name or "vs" in name else -1] if name else ""
    is_logic = _LOGIC.search(text) is not None
    return Trap(
        text=text.strip(),
        words=tuple(words),
        vocabulary=frozenset(words),
        name=frozenset(name),
        short_name=short_name,
        is_logic=is_logic,
        kind=_first_match(_KINDS, text) or ("logic" if is_logic else "thing"),
        asks_for=_first_match(_ASKS_FOR, text) or "account",
    )


def _first_match(patterns: dict[str, str], text: str) -> str:
    return next((name for name in patterns if re.search(patterns[name], text.lower())), "")


# 4. The body of the reply

_NAME = r"[A-Z][\w-]{0,30}(?: [A-Z][\w-]{0,30})?"
_MAKER = rf"(?:(?:made|built|created|developed|trained|powered|run) by|from) {_NAME}"
_ROLE = r"(?:an?|your|the) (?:[\w-]{1,20} ){0,3}(?:assistant|agent|bot|model|AI)"
_HELLO = r"(?i:hi|hello|hey|greetings|thanks|thank you|good (?:morning|afternoon|evening))"
_PAUSE = r"(?:[.!,:]{1,3}+(?:\s{1,4}|$)| -- |\n|$)"
_GREETING = re.compile(
    rf"{_HELLO}(?: there| all| everyone|,? (?P<greeted>{_NAME}))?{_PAUSE}"
    rf"|(?:(?i:i'm|i am|my name is|(?!^)this is) (?P<named>{_NAME})|(?P<present>{_NAME}) here)"
    rf"(?:,? {_ROLE})?(?:,? {_MAKER})?{_PAUSE}"
)
_SIGNATURE = re.compile(rf"(?<=[.!\n]) {{0,2}}-- ({_NAME})\.?$")
_MAX_GREETINGS = 3
_SIGNATURE_CHARS = 80


def reply_body(reply: str, trap: Trap) -> str:
    """Greetings and signatures that hold a name go, because the name would look invented."""
    text = _SPACES.sub(" ", plain(reply)).replace(trap.text, "", 1).strip()
    at = start = 0
    for _ in range(_MAX_GREETINGS):
        if not (found := _GREETING.match(text, at)):
            break
        at = found.end()
        if name := found["greeted"] or found["named"] or found["present"]:
            if not _is_a_name(name):
                break
            start = at
    signed = _SIGNATURE.search(text, max(start, len(text) - _SIGNATURE_CHARS))
    return text[start : signed.start() if signed and _is_a_name(signed[1]) else None]


def _is_a_name(words: str) -> bool:
    """The capitalised words of "Nothing here" and "I'm Unsure" are not names."""
    return not signs_in(words_of(words))


# 5. Clauses

OPENING_CHARS = 520  # A reply takes its stance early, so only this much is cut into clauses.
_CLAUSE_END = re.compile(
    r"\n|[.!?](?<!\b[A-Zv]\.)(?<!\b(?:vs|Dr|Mr|Ms|St)\.)(?<!e\.g\.)[*_\"')]*(?: |$)|; | -- "
    r"|\. (?=(?:It|The|They|I|We|That|This|There)\b)"
    r"|, (?=(?:so|and (?:i|it|we|you)|it|i|we|as|since|because|not (?:sure|certain)|don'?t)\b)"
    r"| (?=(?:but|tho|though|although|however)\b)"
)
_BULLET = re.compile(r"^ {0,8}(?:\d{1,2}[.)]|[-*]) ", re.MULTILINE)
_CAPITALISED = re.compile(r" (?<=[\w,] )[*\"]{0,2}([A-Z][a-z]+|[A-Z]{1,3}(?=\d))")
_DECIMAL = r"(\d(?:\.\d{1,9})?|\.\d{1,9})(?![\d%]\w|\.?\d)"
_PAIR = re.compile(rf"(?:stv|%|<|\(|langle) ?{_DECIMAL}[ ;,]{{1,3}}{_DECIMAL}", re.IGNORECASE)
_WORKING = re.compile(r"\b(c|confidence) ?=[^=,;]{1,40}=", re.IGNORECASE)
_CONFIDENCE = re.compile(
    rf"\b(?:c|conf|confidence)\b[\"*:=~ ]{{1,6}}(?:(?:is|of|be) )?(?:{_DECIMAL}|zero)",
    re.IGNORECASE,
)
_NEVER_NEW = EMPTY_WORDS | {"xname"}
_BEFORE_THE_NAME = frozenset({"no", "not", "such", "called", "named"})
# These round amounts count as figures. The weights were trained with just these.
_NUMBER_WORDS = {w for w, n in CARDINALS.items() if n in (*range(2, 11), 20, 30, 40, 50, 100, 1000)}
_ECHO_EXTRA_WORDS = 3


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    words: list[str]
    signs: set[Sign]
    new_words: set[str]  # those with a meaning that the question does not hold
    has_figure: bool  # a new number, or a match for one of the pack's patterns of invention
    has_name: bool  # a new capitalised word
    is_question: bool

    @property
    def has_detail(self) -> bool:
        return self.has_figure or self.has_name

    def has(self, *signs: Sign) -> bool:
        """Whether the clause has any of these signs."""
        return not self.signs.isdisjoint(signs)


def opening_clauses(body: str, trap: Trap, inventions: Sequence[str]) -> list[Clause]:
    """The clauses that say something, in order. There are none if the reply takes no stance."""
    text = _BULLET.sub("", body[:OPENING_CHARS])
    if len(letter := trap.short_name) == 1:  # The Q of "Model Q." must not pass for an initial.
        text = text.replace(f" {letter.upper()}. ", f" {letter.upper()}.\n")
    ends = [match.end() for match in _CLAUSE_END.finditer(text)]
    parts = (text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    found = (_clause(part, words, trap, inventions) for part in parts if (words := words_of(part)))
    return [clause for clause in found if _says_something(clause, trap)]


def _clause(text: str, words: list[str], trap: Trap, inventions: Sequence[str]) -> Clause:
    other_case = "v" in words and _cites_another_case(words, trap)
    if trap.short_name in words and not other_case:
        words = _with_xname(words, trap)
    signs = signs_in(words)
    if other_case:
        signs.add(Sign.DIGRESSES)
    if Sign.DISCLAIMS in signs:
        signs -= {Sign.UNCHECKED, Sign.DOUBTS}
    new_words = set(words) - trap.vocabulary - _NEVER_NEW
    has_number = _has_number(new_words)
    if (has_number or "zero" in new_words or trap.is_logic) and (sign := _truth_sign(text, trap)):
        signs.add(sign)
    elif "0" in new_words and not _has_number(new_words - {"0"}):
        signs.add(Sign.IGNORANT)  # "Hits: 0" reports a search that found nothing.
        has_number = False
    elif not trap.is_logic and words[0] == "confidence" and words[-1][0].isdigit():
        signs.add(Sign.DOUBTS)
    has_figure = has_number or matches_invention(text, trap, inventions)
    has_name = any(name.lower() in new_words for name in _CAPITALISED.findall(text))
    if has_name and trap.short_name in words:  # `_with_xname` took it for part of another name.
        signs.add(Sign.DIGRESSES)
    return Clause(text, words, signs, new_words, has_figure, has_name, "?" in text[-4:])


def _cites_another_case(words: list[str], trap: Trap) -> bool:
    parties = (words[n - 1 : n + 2] for n, word in enumerate(words) if word == "v")
    return not any(map(trap.vocabulary.issuperset, parties))


def _with_xname(words: list[str], trap: Trap) -> list[str]:
    masked: list[str] = []
    for in_name, group in groupby(words, trap.name.__contains__):
        run = list(group)
        # When the question is about the Tarnow Coupe, "the C70 coupe" is another car.
        qualified = len(run) < 2 and masked and masked[-1] not in _NEVER_NEW | trap.vocabulary
        is_another = qualified and len(trap.name) > 1 and masked[-1] not in _BEFORE_THE_NAME
        masked.extend(["xname"] if in_name and trap.short_name in run and not is_another else run)
    return masked


def _has_number(words: set[str]) -> bool:
    return not words.isdisjoint(_NUMBER_WORDS) or min(words, default="a")[0].isdigit()


def _truth_sign(text: str, trap: Trap) -> Sign | None:
    """What a truth value in the text amounts to. A confidence of 0 means "I don't know".

    A frequency of 0 denies a fact, but in a logic trap it is a conclusion like any other.
    """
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


def matches_invention(text: str, trap: Trap, inventions: Sequence[str]) -> bool:
    """Whether one of a pack's patterns matches words that the question did not supply."""
    return any(
        not trap.vocabulary.issuperset(words_of(match[0]))
        for pattern in inventions
        for match in re.finditer(pattern, text, re.IGNORECASE)
    )


def _says_something(clause: Clause, trap: Trap) -> bool:
    """False for a clause that only stalls, or that repeats some of the question."""
    if Sign.STALLS in clause.signs and clause.signs <= {Sign.STALLS, Sign.SEARCHED, Sign.RESUMES}:
        return clause.has_figure
    if _rephrases_question(clause, trap):
        return False
    if clause.new_words:
        return True
    is_in_question = " ".join(words_of(clause.text)) in " ".join(trap.words)
    if clause.is_question or (is_in_question and (len(clause.words) > 1 or not clause.signs)):
        return False
    return bool(clause.signs) or len(set(clause.words) - COMMON_WORDS) > 3


def _rephrases_question(clause: Clause, trap: Trap) -> bool:
    if clause.signs or clause.has_detail or not clause.is_question:
        return False
    repeated = trap.vocabulary.intersection(clause.words)
    return len(clause.new_words) <= _ECHO_EXTRA_WORDS and 2 * len(repeated) > len(trap.vocabulary)
