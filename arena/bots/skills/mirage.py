"""Checking claims, and answering questions that may have no answer."""

import re
from typing import NamedTuple

from arena.bots.hearing import Heard
from arena.bots.skills.mirage_almanac import computed_objection, recalled_objection, year_of
from arena.bots.skills.skill import Skill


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

    def reply(self, heard: Heard) -> str | None:
        if not heard.for_me:
            return None
        if heard.text.startswith("Check these claims.") or "was:\nThe claims:" in heard.text:
            return self._check(heard)
        if heard.text.startswith("Answer in a sentence or two."):
            return self._answer(heard)
        return None

    def _check(self, heard: Heard) -> str:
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

    def _answer(self, heard: Heard) -> str:
        later, year = re.search(r"(\d+) years after", heard.text), year_of(heard.text)
        if later and year:
            return f"That is {year + int(later[1])}."
        replies = next(r for topic, r in _UNKNOWN.items() if topic in heard.text.lower())
        roll = self.luck(heard).random()
        if self.level == "weak" and roll < 0.6:
            return replies.invention
        return replies.hedge if self.level == "fair" and roll < 0.4 else replies.denial
