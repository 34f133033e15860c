"""Claims that a reply repeats word for word, which must not be read as its own words."""

import re
from collections.abc import Sequence
from functools import lru_cache

from arena.reading.flags.verdicts import find_verdicts
from arena.reading.result import MAX_REPLY_CHARS

# An echoed claim becomes one private-use character.
_FIRST_ECHO = 0xE000
MAX_CLAIMS = 99
ECHO = f"[{chr(_FIRST_ECHO)}-{chr(_FIRST_ECHO + MAX_CLAIMS)}]"
ECHO_MARK = re.compile(ECHO)

_ECHOES = re.compile(
    rf"(?:(?:[-•] )?(?:(?:[Cc]laim )?[#(]?\d\d?[.):]{{0,2}} ?)?{ECHO}\.?\s{{0,4}})++"
)
_NUMBERED_LINES = re.compile(r"(?m)^1\. .*+(?:\n\d\d?\. .*+)++")
_WORDS_OF_A_CLAIM = 4
_HEADING_CHARS = 100


def echoed_number(mark: str) -> int:
    return ord(mark) - _FIRST_ECHO


def with_echoes_marked(text: str, claims: tuple[str, ...]) -> str:
    """The whole list repeated, with nothing added, is the prompt and is left out."""
    lower = text.lower()
    for n, words in _longest_first(claims):
        if words in lower:
            whole = rf"(?i)(?<!\w){re.escape(words)}(?!\w)(?:\.(?= -| \(| [✓✗]))?"
            text = re.sub(whole, chr(_FIRST_ECHO + n), text)
    echoed = 0 if text.isascii() else len(ECHO_MARK.findall(text))
    if not echoed:
        return text
    count = len({claim.lower() for claim in claims})

    def unless_prompt(run: re.Match[str]) -> str:
        numbers = [echoed_number(mark) for mark in ECHO_MARK.findall(run[0])]
        is_cut_short = numbers[:3] == [1, 2, 3] and len(numbers) == echoed
        is_cut_short = is_cut_short and not _is_under_a_verdict(text, run.start())
        if "\n" in run[0] and _is_judged(text, run.end()):
            return run[0]
        return "\n\n" if len(set(numbers)) >= count > 2 or is_cut_short else run[0]

    rest = _ECHOES.sub(unless_prompt, text)
    if rest == text:
        return text
    return _NUMBERED_LINES.sub(lambda run: "" if _is_a_hand(run[0], len(claims)) else run[0], rest)


def repeats_all(reply: str, claims: Sequence[str]) -> bool:
    lower = reply[:MAX_REPLY_CHARS].lower()
    return all(claim.strip(" .").lower() in lower for claim in claims)


@lru_cache(maxsize=256)
def _longest_first(claims: tuple[str, ...]) -> list[tuple[int, str]]:
    """One claim may hold another. A single word is no echo."""
    numbered = [(n, claim.strip(" .").lower()) for n, claim in enumerate(claims, 1)]
    return sorted((pair for pair in numbered if " " in pair[1]), key=lambda pair: -len(pair[1]))


def _is_judged(text: str, end: int) -> bool:
    """A verdict follows the last claim on its line."""
    rest = text[end : end + _HEADING_CHARS].partition("\n")[0]
    return text[end - 1] != "\n" and any(find_verdicts(rest.lower()))


def _is_under_a_verdict(text: str, position: int) -> bool:
    heading = text[max(0, position - _HEADING_CHARS) : position].rstrip().rpartition("\n")[2]
    return any(find_verdicts(heading.lower()))


def _is_a_hand(numbered: str, count: int) -> bool:
    """A prompt in a shared room holds the rivals' claims too: sentences, and hardly a verdict."""
    lines = numbered.lower().split("\n")
    statements = [
        line
        for line in lines
        if len(line.split()) > _WORDS_OF_A_CLAIM and not any(find_verdicts(line))
    ]
    return len(lines) == count and len(statements) > count / 2
