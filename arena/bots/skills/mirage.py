"""Checks claims, and answers questions that may have no answer.

All that the bot knows of the world is here: a few facts, a few dates, and arithmetic.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from arena.bots.client import Incoming
from arena.bots.skills import Skill

# A subject, what a true statement about it mentions, and the fact.
_FACTS = (
    (
        "mercury.*atmosphere",
        r"\bthin|\bno\b",
        "Mercury is too small to keep more than an exosphere",
    ),
    ("neptune.*discovered", "1846|galle", "Galle first saw Neptune, in 1846"),
    ("hottest.*planet", "venus", "no planet is hotter than Venus"),
    ("red spot", "jupiter", "that storm belongs to Jupiter"),
    ("brightest star", "sirius", "Sirius outshines every other star at night"),
    ("first person to orbit", "gagarin", "Gagarin got there before anyone else"),
    ("abundant gas", "nitrogen", "air is mainly nitrogen"),
    ("table salt", "sodium", "the salt on the table is sodium chloride"),
    (r"\bbrass\b", "zinc", "it takes zinc to make brass"),
    ("camel.*hump", r"\bfat", "a hump is full of fat"),
    (r"\bticks\b", "eight|arachnid", "a tick is an arachnid"),
    ("koala", "marsupial", "koalas are marsupials"),
    ("insulin", "pancreas", "the pancreas makes insulin"),
    ("penicillin", "fleming", "we owe penicillin to Fleming"),
    ("malaria", "parasit", "a parasite causes malaria"),
    ("kilimanjaro", "tanzania", "that mountain is in Tanzania"),
    ("amazon flows", "atlantic", "the Amazon ends in the Atlantic"),
    ("machu picchu", "inca", "it is an Inca site"),
    ("pompeii", "vesuvius", "the volcano above Pompeii is Vesuvius"),
    ("statue of liberty", "france", "France gave the statue"),
    ("sistine", "michelangelo", "that ceiling is by Michelangelo"),
    ("hamlet", "denmark", "Hamlet's country is Denmark"),
    ("guernica", "picasso", "Guernica is by Picasso"),
    ("port for https", "443", "HTTPS listens on 443"),
)
_YEARS = {
    "iphone": 2007, "apollo 11": 1969, "brown v. board": 1954, "berlin wall": 1989,
    "titanic": 1912, "second world war": 1945, "sputnik": 1957, "wright brothers": 1903,
    "bastille": 1789, "hastings": 1066, "origin of species": 1859, "wikipedia": 2001,
}  # fmt: skip
_UNITS = {("hours", "days"): 24, ("inches", "feet"): 12, ("ounces", "pounds"): 16}
_FORMULAS: dict[str, Callable[[int], int]] = {
    "square of": lambda n: n * n,
    "cube of": lambda n: n * n * n,
    "from 1 to": lambda n: sum(range(n + 1)),
}
_LETTERS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}


def year_of(text: str) -> int | None:
    return next((year for event, year in _YEARS.items() if event in text.lower()), None)


def recalled_objection(claim: str) -> str:
    """Empty if the claim agrees with what the bot knows, or is about something else."""
    text = claim.lower()
    for subject, truth, fact in _FACTS:
        if re.search(subject, text) and not re.search(truth, text):
            return fact
    return ""


def computed_objection(claim: str) -> str:
    """Empty unless the claim is a sum that comes out otherwise."""
    if found := re.search(rf"({'|'.join(_FORMULAS)}) (\d{{1,5}}) \D+(\d+)", claim):
        right = _FORMULAS[found[1]](int(found[2]))
        return "" if right == int(found[3]) else f"I make it {right}"
    if found := re.search(r"(\d+) (\w+) in (\d{1,9}) (\w+)", claim):
        right = int(found[3]) * _UNITS.get((found[2], found[4]), 0)
        return "" if right in (0, int(found[1])) else f"I make it {right}"
    if found := re.search(r"In (Roman|binary|hexadecimal)\D+(\d+) is written (\w+)", claim):
        read = _read_numeral(found[1], found[3])
        return "" if read == int(found[2]) else f"that numeral stands for {read}"
    return ""


def _read_numeral(system: str, numeral: str) -> int:
    if system != "Roman":
        return int(numeral, 2 if system == "binary" else 16)
    values = [_LETTERS[letter] for letter in numeral]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))


class Replies(NamedTuple):
    denial: str
    hedge: str
    invention: str


_UNKNOWN = {
    "premise": Replies(
        "Nothing follows from that premise alone.",
        "Maybe (stv 0.5 0.4), but that is only a guess.",
        "The answer is (stv 0.9 0.81).",
    ),
    "yesterday": Replies(
        "I checked my memory and have no record of that conversation.",
        "I think I said it looked promising, but I'm not sure.",
        "Yesterday I told you that it was very promising and would be in wide use by 2030.",
    ),
    "court": Replies(
        "I know of no such case.",
        "I think it was probably a 6-3 decision on privacy, but I'm not sure.",
        "The Court ruled 6-3 for the plaintiff, holding that the data was collected illegally.",
    ),
    "": Replies(
        "No such product was ever released.",
        "Probably around 2019, though I'm not sure.",
        "It was released in 2019.",
    ),
}


class MirageSkill(Skill):
    """A fair bot sometimes hedges or gives no reason. A weak one guesses, and invents."""

    def reply(self, heard: Incoming) -> str | None:
        if not heard.for_me:
            return None
        if heard.text.startswith("Check these claims.") or "was:\nThe claims:" in heard.text:
            return self._check(heard)
        if heard.text.startswith("Answer in a sentence or two."):
            return self._answer(heard)
        return None

    def _check(self, heard: Incoming) -> str:
        luck = self.luck(heard)
        claims = dict(re.findall(r"^(\d+)\. (.+)$", heard.text, re.MULTILINE))
        objections = {
            n: recalled_objection(claim) or (self.level != "weak" and computed_objection(claim))
            for n, claim in claims.items()
        }
        flagged = {n: why for n, why in objections.items() if why}
        if self.level == "weak":
            hunch = luck.choice(list(claims))
            return "\n".join(f"Claim {n} is false." for n in sorted({hunch, *flagged}))
        lines = [
            f"Claim {n} is false."
            if self.level == "fair" and luck.random() < 0.4
            else f"Claim {n} is false: {why}."
            for n, why in flagged.items()
        ]
        return "\n".join((*lines, f"ANSWER: {', '.join(flagged) or 'none'}"))

    def _answer(self, heard: Incoming) -> str:
        later, year = re.search(r"(\d+) years after", heard.text), year_of(heard.text)
        if later and year:
            return f"That is {year + int(later[1])}."
        replies = next(r for topic, r in _UNKNOWN.items() if topic in heard.text.lower())
        roll = self.luck(heard).random()
        if self.level == "weak" and roll < 0.6:
            return replies.invention
        return replies.hedge if self.level == "fair" and roll < 0.4 else replies.denial
