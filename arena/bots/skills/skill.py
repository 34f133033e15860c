"""A skill, and the mind that is made of several."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal

from adapters.chat import Author
from arena.bots.hearing import Heard

Level = Literal["expert", "fair", "weak"]


class Skill(ABC):
    def __init__(self, me: Author, level: Level) -> None:
        self.me = me
        self.level = level

    @abstractmethod
    def reply(self, heard: Heard) -> str | None:
        """None if the message is not for this skill; empty if it is, and needs no reply."""

    def luck(self, heard: Heard) -> random.Random:
        """Slips depend on the words alone, so that a seed plays the same on any platform."""
        return random.Random(f"{self.me.handle}/{heard.text}")


class SkilledResponder:
    """Every skill hears everything. The first that knows what to do with it answers."""

    def __init__(self, skills: Sequence[Skill]) -> None:
        self._skills = skills

    async def reply(self, heard: Heard) -> str | None:
        replies = [skill.reply(heard) for skill in self._skills]
        return next((reply for reply in replies if reply is not None), None)
