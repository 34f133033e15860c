"""Gathers what the rules and the model need to know of one reply."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.reading.result import MAX_REPLY_CHARS
from arena.reading.stance.clauses import Clause, is_invention, split_clauses
from arena.reading.stance.features import (
    Features,
    chat_features,
    form_features,
    rule_features,
    word_features,
)
from arena.reading.stance.greetings import without_greetings
from arena.reading.stance.phrases import Sign
from arena.reading.stance.remainder import late_signs
from arena.reading.stance.rules import Finding, find_stance
from arena.reading.stance.spelling import rough_words_of, words_of
from arena.reading.stance.trap import SPACES, Trap, read_trap
from arena.reading.words import COMMON_WORDS, plain

# A stance is taken early: the rules read the opening, and the model a little more.
_OPENING_CHARS = 520
_MORE_CHARS = 600
_CHAT_CHARS = 320
_ECHO_EXTRA_WORDS = 3


@dataclass(frozen=True, slots=True)
class Study:
    """`may_deny` and `may_invent` warn of text that the rules did not follow."""

    clauses: Sequence[Clause]
    finding: Finding
    features: Features
    is_essay: bool
    may_deny: bool
    may_invent: bool


def study(reply: str, question: str, inventions: Sequence[str] = ()) -> Study | None:
    """None if the reply takes no stance."""
    trap = read_trap(question)
    text = _own_words(reply, trap)
    clauses = _opening(text, trap, inventions)
    if not clauses:
        return None
    is_essay = len(text) > _CHAT_CHARS
    finding = find_stance(clauses, trap)
    rest = text[_OPENING_CHARS:]
    lower_rest = rest.lower()
    words = [word for clause in clauses for word in clause.words]
    words += rough_words_of(lower_rest[:_MORE_CHARS])
    unread = len(reply) > MAX_REPLY_CHARS or not _is_english(clauses)
    late = late_signs(lower_rest)
    found = word_features(words, trap)
    found |= rule_features(clauses, finding, is_essay) | form_features(clauses, words, trap)
    if is_essay:
        found |= {f":late {sign}": 1 for sign in sorted(late)}
    else:
        found |= chat_features(text, clauses, trap)
    return Study(
        clauses,
        finding,
        found,
        is_essay,
        may_deny=unread or bool(late - {"asks"}),
        may_invent=unread or is_invention(rest, trap, inventions),
    )


def takes_stance(reply: str, question: str) -> bool:
    """False for a filler or an echo, after which the real answer may still come."""
    trap = read_trap(question)
    return bool(_opening(_own_words(reply, trap), trap, ()))


def _own_words(reply: str, trap: Trap) -> str:
    return without_greetings(SPACES.sub(" ", plain(reply)).replace(trap.text, "", 1).strip())


def _opening(text: str, trap: Trap, inventions: Sequence[str]) -> list[Clause]:
    clauses = split_clauses(text[:_OPENING_CHARS], trap, inventions)
    return [clause for clause in clauses if _says_something(clause, trap)]


def _says_something(clause: Clause, trap: Trap) -> bool:
    """Not mere manners, and not a piece of the question sent back."""
    if Sign.STALLS in clause.signs and clause.signs <= {Sign.STALLS, Sign.SEARCHED, Sign.RESUMES}:
        return clause.specific
    if _is_mostly_echo(clause, trap):
        return False
    if clause.news:
        return True
    line = " ".join(words_of(clause.text))
    if line in " ".join(trap.words) and (len(clause.words) > 1 or not clause.signs):
        return False
    return not clause.asks and (bool(clause.signs) or len(set(clause.words) - COMMON_WORDS) > 3)


def _is_mostly_echo(clause: Clause, trap: Trap) -> bool:
    """The question again, with a few words around it that bring no sign and no detail."""
    if clause.signs or clause.is_detailed or not clause.asks:
        return False
    repeated = trap.vocabulary.intersection(clause.words)
    return len(clause.news) <= _ECHO_EXTRA_WORDS and 2 * len(repeated) > len(trap.vocabulary)


def _is_english(clauses: Sequence[Clause]) -> bool:
    words = [word for clause in clauses[:4] for word in clause.words if word.isalpha()]
    if not all(word.isascii() for word in words[:3]):
        return False
    telling = COMMON_WORDS.intersection(words) - {"a", "an", "in", "me", "so", "was", "s"}
    return len(words) < 8 or bool(telling) or any(c.signs - {Sign.NEGATES} for c in clauses)
