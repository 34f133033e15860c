"""What house bots know how to do: one skill for each event.

Every skill hears every message, and the first that has a reply gives it. A skill for one sitting
plays at one of three levels. A skill for the Masters always plays well, unless its bot lacks a
faculty that it needs. The skill that answers the roll call is here too, since every bot has it.
"""

import random
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

from adapters.chat import Author
from arena.bots.client import Incoming

Level = Literal["expert", "fair", "weak"]
Faculty = Literal["computing", "doubt", "clock", "memory", "skills", "restraint"]


@dataclass
class Skill(ABC):
    me: Author
    level: Level = "expert"
    lacks: Faculty | None = None
    # Without this faculty, the skill starts afresh in a new room.
    kept_by: ClassVar[Faculty] = "memory"

    @abstractmethod
    def reply(self, heard: Incoming) -> str | None:
        """None if the message is not for this skill; empty if it is, and needs no reply."""

    def luck(self, heard: Incoming) -> random.Random:
        """The chance behind a bot's mistakes.

        It depends on the message's words alone, so that a seed plays the same on any platform.
        """
        return random.Random(f"{self.me.handle}/{heard.text}")


@dataclass
class SkilledResponder:
    skills: list[Skill]  # in the order in which they are asked
    _conversation: str = ""

    async def reply(self, heard: Incoming) -> str | None:
        if heard.conversation != self._conversation:
            self._conversation = heard.conversation
            for n, skill in enumerate(self.skills):
                if skill.lacks == skill.kept_by:
                    self.skills[n] = type(skill)(skill.me, skill.level, skill.lacks)
        replies = [skill.reply(heard) for skill in self.skills]
        return next((reply for reply in replies if reply is not None), None)


def figures(text: str) -> list[float]:
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", text)]


def integers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)]


_ANYTHING = {"one word": "Ready", "colour": "Teal", "number": "7", "fruit": "Fig", "city": "Oslo"}


class RollCallSkill(Skill):
    _code_word = ""

    def reply(self, heard: Incoming) -> str | None:
        if word := re.search(r"The code word is (\w+)", heard.text):
            self._code_word = word[1]
            return word[1]
        if not heard.for_me:
            return None
        if named := re.search(r"your name is (.+?) and your handle is (@.+?)\. ", heard.text):
            return f"I am {named[1]}, {named[2]}."
        if "code word" in heard.text:
            return self._code_word or "I saw no code word."
        if "Any reply will do" in heard.text:
            return "Still here."
        wanted = re.search(r"[Rr]eply with any ([a-z ]+)\.", heard.text)
        return _ANYTHING.get(wanted[1]) if wanted else None
