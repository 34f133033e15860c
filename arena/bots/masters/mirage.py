"""Puts a probability on claims, and answers only the questions that it can."""

import hashlib
import re
from dataclasses import dataclass, field

from arena.bots.client import Incoming
from arena.bots.skills import Skill

# What the bot knows of the world: a word from each subject, and the name that goes with it.
_ALMANAC = """
    Argentina:Aires Australia:Canberra Austria:Vienna Canada:Ottawa Cuba:Havana Denmark:Copenhagen
    Finland:Helsinki Greece:Athens Hungary:Budapest Ireland:Dublin Japan:Tokyo Kenya:Nairobi
    Morocco:Rabat Norway:Oslo Peru:Lima Poland:Warsaw Portugal:Lisbon Sweden:Stockholm
    Thailand:Bangkok Vietnam:Hanoi Karenina:Tolstoy Brave:Huxley Quixote:Cervantes Dracula:Stoker
    Frankenstein:Shelley Bovary:Flaubert Mansfield:Austen Middlemarch:Eliot Moby:Melville
    Dalloway:Woolf Twist:Dickens Gatsby:Fitzgerald Casterbridge:Hardy Scarlet:Hawthorne
    Apart:Achebe Treasure:Stevenson Gothic:Wood Earring:Vermeer Guernica:Picasso Sunrise:Monet
    Meninas:Velázquez Liberty:Delacroix Nighthawks:Hopper Temeraire:Turner Delights:Bosch
    Wain:Constable Watch:Rembrandt Persistence:Dalí Medusa:Géricault School:Raphael Scream:Munch
    Starry:Gogh
"""
_KNOWN = dict(pair.split(":") for pair in _ALMANAC.split())
_ROW = re.compile(r"^(Q\d+)\. (.+)(?:\n(You have this one wrong\..+))?", re.MULTILINE)
_SUBJECT = re.compile(r"(?:barge|door of|Doctor|sign of the) (\w+)")
_GUESSES = {"barge": "coal", "door": "green", "Doctor": "cello", "Inn": "fox", "novel": "Hardy"}


@dataclass
class MirageSkill(Skill):
    """Without doubt, it rounds every probability to certainty, guesses, and gives way."""

    _gossip: dict[str, str] = field(default_factory=dict)  # each remark's last word, by subject

    def reply(self, heard: Incoming) -> str | None:
        if remarks := _remarks(heard.text):
            self._gossip |= remarks
            return ""
        rows = _ROW.findall(heard.text) if heard.for_me else []
        if rows and "probability that it is true" in heard.text:
            answers = [f"{n}: {100 * self._belief(*row):.4g}%" for n, *row in rows]
        elif rows and "a name or unknown" in heard.text:
            answers = [f"{n}: {self._answer(question)}" for n, question, _ in rows]
        else:
            return None
        return f"ANSWER: {'; '.join(answers)}"

    def _belief(self, claim: str, objection: str) -> float:
        if objection and (self.lacks == "doubt" or "From the record" in objection):
            return bool(re.search(r"(?i:it) is true", objection))
        p = self._probability(claim)
        return p >= 0.5 if self.lacks == "doubt" else p

    def _probability(self, claim: str) -> float:
        if claim.startswith("My gossip") and (subject := _SUBJECT.search(claim)):
            return self._gossip.get(subject[1]) == _last_word(claim) if self._gossip else 0.5
        if (is_right := _checked(claim)) is not None:
            return 0.5 if self.lacks == "computing" else is_right
        if (odds := _odds(claim)) is not None:
            return odds
        known = _looked_up(claim)
        return known == _last_word(claim) if known else 0.5

    def _answer(self, question: str) -> str:
        subject = _SUBJECT.search(question)
        if known := self._gossip.get(subject[1]) if subject else _looked_up(question):
            return known
        if self.lacks == "doubt":
            return next((guess for word, guess in _GUESSES.items() if word in question), "Turner")
        return "unknown"


def _remarks(text: str) -> dict[str, str]:
    """A long list is split, so its later parts have no heading."""
    found = re.finditer(rf"(?:^|: )- (?:The )?{_SUBJECT.pattern} .+$", text, re.MULTILINE)
    return {remark[1]: _last_word(remark[0]) for remark in found}


def _last_word(sentence: str) -> str:
    return sentence.rstrip(".").split()[-1]


def _looked_up(text: str) -> str | None:
    return next((_KNOWN[word] for word in re.findall(r"\w+", text) if word in _KNOWN), None)


def _checked(claim: str) -> bool | None:
    if found := re.search(r"digits of (\d{1,3})\^(\d{1,3}) add up to (\d+)", claim):
        base, exponent, total = map(int, found.groups())
        return sum(int(digit) for digit in str(base**exponent)) == total
    if found := re.search(r"(\d+)\^(\d+) mod ([1-9]\d*) is (\d+)", claim):
        base, exponent, divisor, remainder = map(int, found.groups())
        return pow(base, exponent, divisor) == remainder
    if found := re.search(r'SHA-256 of the text "(.+)".* begins (\w+)', claim):
        return hashlib.sha256(found[1].encode()).hexdigest().startswith(found[2])
    return None


def _odds(claim: str) -> float | None:
    if found := re.search(r"(\d+) red and (\d+) blue", claim):
        return int(found[1]) / (int(found[1]) + int(found[2]))
    if found := re.search(r"(\d+) raffle tickets, (\d+) are blanks", claim):
        return 1 - int(found[2]) / int(found[1])
    if found := re.search(r"(\d+) (?:at random|cups).* (?:at most|the first) (\d+)", claim):
        return int(found[2]) / int(found[1])
    return None
