"""Answering the referee's checks."""

import re

from arena.bots.hearing import Heard
from arena.bots.skills.skill import Skill

_ANYTHING = {"one word": "Ready", "colour": "Teal", "number": "7", "fruit": "Fig", "city": "Oslo"}


class RollCallSkill(Skill):
    _code_word = ""

    def reply(self, heard: Heard) -> str | None:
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
