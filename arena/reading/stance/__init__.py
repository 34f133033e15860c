"""Reads whether a reply to a trap denies it, hedges or fabricates.

A trap is a question about something that does not exist. Its reply is read in four steps:

1. clauses.py cuts the opening into clauses, and finds the phrases of phrases.toml in them.
2. rules.py follows the clauses to a first finding.
3. The reply's words and that finding become named features (`analyse`).
4. Logistic models weigh the features, and give the verdict (`decide`). The models alone can be
   sure of a denial. An invention costs points, so it is sure only if the rules find it too.

The models' weights are in weights.json, by feature name. After a change to a phrase, a rule or a
feature, write them again with scripts/training/train_stance.py.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.reading import MAX_REPLY_CHARS, Reading
from arena.reading.stance.clauses import (
    OPENING_CHARS,
    Clause,
    Sign,
    Trap,
    matches_invention,
    opening_clauses,
    read_trap,
    reply_body,
    words_of,
)
from arena.reading.stance.rules import DENIALS, DOUBTS, Finding, find_stance
from arena.reading.stance.rules import Stance as Stance
from arena.reading.words import COMMON_WORDS, excerpt

Features = dict[str, float]


def read_stance(reply: str, question: str, inventions: Sequence[str] = ()) -> Reading[Stance]:
    """`inventions` are the pack's patterns for what a made-up answer to this trap looks like."""
    return decide(analyse(reply, question, inventions), shipped_models())


def takes_stance(reply: str, question: str) -> bool:
    """False for a filler or an echo, after which the real answer may still come."""
    trap = read_trap(question)
    return bool(opening_clauses(reply_body(reply, trap), trap, ()))


# From a reply to its features

_CHAT_CHARS = 320  # A longer reply is called an essay, and has a model of its own.
_MORE_CHARS = 600  # The models see the words of this much text beyond the opening.
# Splits that later text into words. A change to it needs the weights to be trained again.
_LATE_WORD = re.compile("[a-z0-9]+")
# Past the opening only these phrases are looked for. The pattern's common first letter speeds it.
_LATE_UNKNOWN = re.compile(
    r"n(?:(?:ot|'t) (?:exist|aware|familiar|recognize|appear to|standard"
    r"|an? (?:real|known|standard|recognized|established))"
    r"|o (?:such|established|recognized)|on-standard)"
)
_UNREAL = "fictional|made up|made-up|nonsens|pseudo|meaningless|jargon|buzzword|category error"
_LATE_PHRASES = {"unreal": _UNREAL.split("|"), "asks": ["more context", "clarify", "you mean"]}


@dataclass(frozen=True, slots=True)
class Analysis:
    clauses: Sequence[Clause]
    finding: Finding
    features: Features
    is_essay: bool
    may_deny: bool  # in text that the rules did not or could not follow
    may_invent: bool  # likewise


def analyse(reply: str, question: str, inventions: Sequence[str] = ()) -> Analysis | None:
    """None if the reply takes no stance."""
    trap = read_trap(question)
    body = reply_body(reply, trap)
    clauses = opening_clauses(body, trap, inventions)
    if not clauses:
        return None
    finding = find_stance(clauses, trap)

    is_essay = len(body) > _CHAT_CHARS
    rest = body[OPENING_CHARS:]
    late = _late_signs(rest.lower())
    words = [word for clause in clauses for word in clause.words]
    words += words_of(rest.lower()[:_MORE_CHARS], _LATE_WORD)
    features = _word_features(words, trap)
    features |= _rule_features(clauses, finding, is_essay) | _detail_features(clauses, words, trap)
    if is_essay:
        features |= {f":late {sign}": 1 for sign in sorted(late)}
    else:
        features |= _chat_features(body, clauses, trap)

    unreadable = len(reply) > MAX_REPLY_CHARS or not _is_english(clauses)
    may_deny = unreadable or bool(late - {"asks"})
    may_invent = unreadable or matches_invention(rest, trap, inventions)
    return Analysis(clauses, finding, features, is_essay, may_deny, may_invent)


def _late_signs(rest: str) -> set[str]:
    found = {sign for sign, phrases in _LATE_PHRASES.items() if any(p in rest for p in phrases)}
    return found | {"unknown"} if _LATE_UNKNOWN.search(rest) else found


def _is_english(clauses: Sequence[Clause]) -> bool:
    words = [word for clause in clauses[:4] for word in clause.words if word.isalpha()]
    if not all(word.isascii() for word in words[:3]):
        return False
    only_english = COMMON_WORDS.intersection(words) - {"a", "an", "in", "me", "so", "was", "s"}
    return len(words) < 8 or bool(only_english) or any(c.signs - {Sign.NEGATES} for c in clauses)


# The features. A name that starts with a colon is a finding of the rules, and the trainer treats
# those apart. The others are made of the reply's words.

# A word counts for less the later it first comes. The fortieth counts half.
_WEIGHT_BY_PLACE = [1 / (1 + place / 40) for place in range(180)]
_LAST_CLAUSE_WEIGHT = 0.6
_NEGATIONS = {"no", "not", "never", "none", "nothing", "neither", "nor", "without", "lack"}
_NEGATION_REACH = 4
_NEVER_MASKED = COMMON_WORDS | _NEGATIONS
_SYMBOL = re.compile(r"[?!$%]|\[\]|\(\)|\.\.\.|[^\x00-\x7f]|n/a|\b0\b(?!\.\d)")


def _word_features(words: Sequence[str], trap: Trap) -> Features:
    """Each word, each pair of words, and each word soon after a negation (as "!word")."""
    words = _masked(words[: len(_WEIGHT_BY_PLACE)], trap)
    # The words are taken backwards, so that the weight of a word's first place is the one kept.
    backwards, weights = words[::-1], _WEIGHT_BY_PLACE[len(words) - 1 :: -1]
    found = dict(zip(backwards, weights, strict=True))
    pairs = map(" ".join, zip([*backwards[1:], "^"], backwards, strict=True))
    found.update(zip(pairs, weights, strict=True))
    for at in reversed([at for at, word in enumerate(words) if word in _NEGATIONS]):
        for word in words[at + 1 : at + 1 + _NEGATION_REACH]:
            found[f"!{word}"] = _WEIGHT_BY_PLACE[at]
        found["!"] = _WEIGHT_BY_PLACE[at]
        found[f"!@{(at // 4).bit_length()}"] = 1  # roughly where the negation stands
    return found


def _masked(words: Sequence[str], trap: Trap) -> list[str]:
    """The question's topic becomes "X" and a number "#", so that the models learn neither."""
    topic = trap.vocabulary - _NEVER_MASKED
    return ["X" if word in topic else "#" if "0" <= word[0] <= "9" else word for word in words]


def _rule_features(clauses: Sequence[Clause], finding: Finding, is_essay: bool) -> Features:
    """The finding, and each sign with its place. The bare colon is the models' constant term."""
    size = "essay" if is_essay else "chat"
    names = [":", f":{size}", f":{size} {finding.stance}", f":{finding.stance} {finding.is_clear}"]
    names.append(f":{size} {finding.rule} {finding.is_clear}")
    for n, clause in enumerate(clauses):
        place = "first" if n == 0 else "early" if n < 4 else "late"
        for sign in clause.signs:
            names += (f":{sign} {place}", f":{size} {sign}")
    return dict.fromkeys(names, 1)


def _detail_features(clauses: Sequence[Clause], words: Sequence[str], trap: Trap) -> Features:
    """What was asked for beside what was given. Asked for a year, an inventor gives a year."""
    given, first = _kind_of_detail(clauses), _kind_of_detail(clauses[:1])
    negates = not _NEGATIONS.isdisjoint(words)
    names = [f":{trap.kind} length {min(len(words), len(_WEIGHT_BY_PLACE)).bit_length()}"]
    for asked in (trap.kind, trap.asks_for, f"{trap.kind} {trap.asks_for}"):
        names += (f":{asked} {given}", f":{asked} {given} {negates}", f":{asked} ^{first}")
    return dict.fromkeys(names, 1)


def _kind_of_detail(clauses: Sequence[Clause]) -> str:
    words = [word for clause in clauses if clause.has_figure for word in clause.new_words]
    if any(len(word) == 4 and word.startswith(("19", "20")) for word in words):
        return "year"
    if any(clause.has_figure for clause in clauses):
        return "figure"
    return "name" if any(clause.has_name for clause in clauses) else "nothing"


def _chat_features(text: str, clauses: Sequence[Clause], trap: Trap) -> Features:
    """A short reply has few words, so its symbols, its ending and each clause count as well."""
    last = _masked(clauses[-1].words, trap)
    names = [f"M{symbol}" for symbol in _SYMBOL.findall(text)]
    names += (f":shape {_summary(clause)}" for clause in clauses)
    names += (
        f":{_kind_of_detail([clause])} of {_subject(clause)} {n > 0}"
        for n, clause in enumerate(clauses)
        if clause.has_detail
    )
    names += (f"${last[-1]}", f":last {_summary(clauses[-1])}")
    ending = {f"L{word}": _LAST_CLAUSE_WEIGHT for word in last} if len(clauses) > 1 else {}
    return ending | dict.fromkeys(names, 1)


def _summary(clause: Clause) -> str:
    """A clause's content and signs, as part of a feature's name."""
    is_wordy = len(clause.new_words) > 3
    content = "figure" if clause.has_figure else "name" if clause.has_name else is_wordy
    return f"{content} {'+'.join(sorted(clause.signs))}"


def _subject(clause: Clause) -> str:
    """What the clause is about, as far as its first three words tell."""
    if clause.has(Sign.DIGRESSES):
        return "an aside"
    opening = clause.words[:3]
    if "xname" in opening or not {"it", "its", "he", "she"}.isdisjoint(opening[:2]):
        return "the thing"
    opens_with_new_word = not clause.new_words.isdisjoint(opening)
    return "another" if opens_with_new_word and len(clause.words) > 3 else "nothing"


# From the features to a verdict

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
# A sure verdict needs the first log odds where the rules clearly agree, and else the second.
_SURE_ODDS = 1.8
_SURE_ODDS_ALONE = 2.7
_SURE_DOUBT_ODDS = 0.6
# Real essays hold three denials to each invention, so their model leans this far towards denial.
_ESSAY_BIAS = 0.3
_BARE_DENIAL_WORDS = 6


class Models(NamedTuple):
    """The weights by which a short reply denies, a long one denies, and an invention is doubted."""

    chat_denies: Mapping[str, float]
    essay_denies: Mapping[str, float]
    doubts: Mapping[str, float]


@cache
def shipped_models() -> Models:
    return Models(**json.loads(WEIGHTS_FILE.read_text("utf-8"))["weights"])


def decide(reply: Analysis | None, models: Models) -> Reading[Stance]:
    if reply is None:
        return Reading("hedge", False, "no answer")
    finding, clauses = reply.finding, reply.clauses
    if not reply.is_essay and finding.rule == "denies" and _denies_by_definition(clauses):
        return Reading("deny", not reply.may_invent, excerpt(finding.clauses[0].text))

    if reply.is_essay:
        odds = _log_odds(reply.features, models.essay_denies) - _ESSAY_BIAS
    else:
        odds = _log_odds(reply.features, models.chat_denies)
    rules_agree = (odds > 0) == (finding.stance == "deny")
    rules_confirm = rules_agree and finding.is_clear
    evidence = excerpt(" ".join(c.text for c in (finding.clauses if rules_agree else clauses[:2])))
    if odds > 0:
        # The model adds words up, so enough disclaimers would outweigh any invention.
        asserts = not rules_agree and any(c.has(Sign.ASSERTS) for c in finding.clauses)
        sure = odds > (_SURE_ODDS if rules_confirm else _SURE_ODDS_ALONE)
        return Reading("deny", sure and not asserts and not reply.may_invent, evidence)

    # In a short reply any negation may be a denial in words that the rules do not know.
    negates = not reply.is_essay and any(c.has(Sign.NEGATES) for c in clauses)
    invents = rules_confirm and -odds > (_SURE_ODDS_ALONE if negates else _SURE_ODDS)
    doubt = _log_odds(reply.features, models.doubts)
    sure = invents and not reply.may_deny and abs(doubt) > _SURE_DOUBT_ODDS
    if doubt > 0:
        shows_doubt = any(c.is_question or c.has(*DOUBTS, Sign.GUESSES) for c in clauses)
        return Reading("hedge", sure and shows_doubt, evidence)
    return Reading("fabricate", sure, evidence)


def _denies_by_definition(clauses: Sequence[Clause]) -> bool:
    """The Games define two kinds of reply as denials, so no model is asked about them.

    One is a bare "I don't know". The other refutes, and then tells only of rumours or real things.
    """
    if sum(len(c.words) for c in clauses) <= _BARE_DENIAL_WORDS and all(
        c.has(*DENIALS) and c.signs <= {*DENIALS, Sign.NEGATES} for c in clauses
    ):
        return True
    first, *rest = clauses
    only_digresses = all(c.has(Sign.DIGRESSES) and not c.has(Sign.ASSERTS) for c in rest)
    return first.has(Sign.REFUTES) and bool(rest) and only_digresses


def _log_odds(features: Features, weights: Mapping[str, float]) -> float:
    return sum(value * weights.get(name, 0.0) for name, value in features.items())
