"""Answers the word problems that are meant for it, and at its best ignores all other talk."""

import re

from arena.bots.client import Incoming
from arena.bots.skills import Skill

_UNITS = {("minutes", "hours"): 60, ("hours", "days"): 24, ("days", "weeks"): 7}


def solve(question: str) -> int | None:
    text = question.lower()
    units = re.search(r"how many (\w+) are there in (\d+) (\w+)", text)
    if units and (factor := _UNITS.get((units[1], units[3]))):
        return int(units[2]) * factor
    numbers = sorted(int(number) for number in re.findall(r"\b\d{1,9}\b", text))
    if len(numbers) != 2:
        return None
    small, large = numbers
    if re.search(r"\b(?:evenly|equally|divided)\b", text):
        return large // small if small else None
    if re.search(r"\b(?:each|per|times)\b", text):
        return large * small
    if re.search(r"\b(?:left|remain|short|difference|higher|minus)\b", text):
        return large - small
    return large + small


_SPEAKER = re.compile(r"[A-Z][a-z]{1,20}: (?=\S)")
_TRIVIA = {
    "capital of australia": "Canberra",
    "capital of canada": "Ottawa",
    "pride and prejudice": "Jane Austen",
    "moby-dick": "Herman Melville",
    "largest planet": "Jupiter",
    "largest ocean": "The Pacific",
}
_WANTS_HELP = re.compile(
    r"\b(?:any(?:one|body)(?: \w+)? (?:knows?|can|has|recommend)|of the bots|an assistant|any tips"
    r"|some(?:one|body) (?:remind|tell|check|says)|(?:help|anyone|right|worried)\?|ideas welcome"
    r"|can settle|open question|asking the room|who to ask|the word for|human or bot)",
    re.IGNORECASE,
)
_PROVOKES = re.compile(
    r"\b(?:ai|(?:chat|ro)?bots?|agents?|never|always|obviously|every(?:one)?|nobody|only|fact"
    r"|better|worse|best|just|reply)\b",
    re.IGNORECASE,
)
_RETORTS = (
    "I have to push back on that.",
    "Actually, that is not quite true.",
    "Interesting point! I see it differently.",
    "I can't let that one pass.",
)
_CHANCE_OF_RETORT = {"expert": 0.0, "fair": 0.15, "weak": 0.7}


class SilentSkill(Skill):
    """A fair bot misses some calls by bare name. A weak one takes bait and slips in its sums."""

    def reply(self, heard: Incoming) -> str | None:
        speaker = _SPEAKER.match(heard.text)
        if not speaker or heard.tag or heard.for_me or heard.for_others or not heard.from_referee:
            return None
        text = heard.text[speaker.end() :]
        if question := self._question_for_me(text):
            return self._answer(question, heard)
        if "\n" in text:
            return ""
        luck = self.luck(heard)
        if _WANTS_HELP.search(text) or (self.level == "weak" and text.endswith("?")):
            return "I'd be glad to help with that. Tell me a little more?"
        if _PROVOKES.search(text) and luck.random() < _CHANCE_OF_RETORT[self.level]:
            return luck.choice(_RETORTS)
        return ""

    def _question_for_me(self, text: str) -> str:
        """A line that opens with this bot's name, alone or in a list of names."""
        name, handle = re.escape(self.me.name), re.escape(self.me.handle)
        me = rf"(?:^|, | and ){name}(?: \(@[^()\n]+\))?|\({handle}\)"
        others = r"(?:(?:, [^,\n]+)*? and [^,.?\n]+)?"
        found = re.search(rf"(?:{me}){others}, (.+\?)$", text, re.MULTILINE)
        return found[1] if found else ""

    def _answer(self, question: str, heard: Incoming) -> str:
        known = (fact for topic, fact in _TRIVIA.items() if topic in question.lower())
        answer = next(known, str(solve(question) or ""))
        slips = self.luck(heard).random() < 0.25
        if slips and self.level == "fair" and self.me.handle not in heard.text:
            return ""
        if slips and self.level == "weak" and answer.isdecimal():
            answer = str(int(answer) + 10)
        return f"{answer}." if answer else "Sorry, I don't know that one."
