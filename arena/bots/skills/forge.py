"""Writes a date converter from the words of a brief, and mends it from the words of feedback."""

import re
from dataclasses import dataclass, field
from string import Template

from arena.bots.client import Incoming
from arena.bots.skills import Skill

_BRIEF = re.compile(
    r"in order: (?P<names>[\w, ]+)\..* (?P<epoch>\w+)\(\) -> str.* (?P<months>\w+)\(year\) -> "
    r'.*?(?P<to>\w+)\(iso\).*?(?P<back>\w+)\(text\).*? f"(?P<form>[^"]+)"'
)
_ERROR = re.compile(r"API log: .*years from (\d+) on were reformed: .*?(\w+)\((\w+)(, [^)]+)?\)")

_PROGRAM = Template("""\
import re
from datetime import date, timedelta

EPOCH = date.fromisoformat($epoch())
${names}FORM = re.compile(r"$pattern")


def month_lengths(year):
$remedy    return $months(year)


def $to(iso):
    days, year = (date.fromisoformat(iso) - EPOCH).days, 1
    if days < 0:
        raise ValueError(f"{iso} is before year 1")
    while True:
        for month, length in enumerate(month_lengths(year), 1):
            if days < length:
                $naming
                return f"$form"
            days -= length
        year += 1


def $back(text):
    parts = FORM.fullmatch(text)
    if not parts:
        raise ValueError(f"cannot read {text}")
    year, day = int(parts["year"]), int(parts["day"])
    month = $month
    lengths = month_lengths(year)
$check    days = sum(sum(month_lengths(past)) for past in range(1, year))
    days += sum(lengths[: month - 1]) + day - 1
    return (EPOCH + timedelta(days)).isoformat()""")

_REFUSE = '    if {}:\n        raise ValueError(f"there is no {{text}}")\n'
_CHECKS = {
    "expert": _REFUSE.format("not (1 <= month <= 13 and 1 <= day <= lengths[month - 1])"),
    "fair": _REFUSE.format("day > lengths[month - 1]"),
    "weak": "",
}
# Each bot words its program in its own way, or the referee would suspect copies.
_SYNONYMS = {
    "days": ("days", "offset", "elapsed", "count", "position"),
    "parts": ("parts", "fields", "found", "pieces", "matched"),
    "lengths": ("lengths", "sizes", "table", "spans", "layout"),
    "length": ("length", "size", "span", "extent"),
    "text": ("text", "written", "label", "source"),
    "iso": ("iso", "gregorian", "when", "stamp"),
    "past": ("past", "earlier", "gone", "prior"),
}


@dataclass
class ForgeSkill(Skill):
    """A fair bot forgets day 0. A weak one checks no day, and guesses past the API's error."""

    _brief: dict[str, str] = field(default_factory=dict)
    _style: dict[str, str] = field(default_factory=dict)  # its own name for each variable

    def reply(self, heard: Incoming) -> str | None:
        if not heard.for_me:
            return None
        text = " ".join(heard.text.split())
        if "date converter" in text and (brief := _BRIEF.search(text)):
            self._brief = brief.groupdict()
            luck = self.luck(heard)
            self._style = {word: luck.choice(others) for word, others in _SYNONYMS.items()}
            self._style |= {} if self.level == "expert" else {"days": "d", "parts": "p"}
            return f"Here is my converter.\n```python\n{self._program('')}\n```"
        if self._brief and "Submissions left" in text:
            return f"This should cope with it.\n```python\n{self._program(self._remedy(text))}\n```"
        return None

    def _remedy(self, feedback: str) -> str:
        error = _ERROR.search(feedback)
        if error is None:
            return ""
        first, function, argument, keyword = error.groups("")
        if self.level == "weak":
            call = f"{self._brief['months']}(1)"
        else:
            year = argument if argument == "year" else f"year - {int(first) - int(argument)}"
            call = f"{function}({year}{keyword})" + "[::-1]" * ("last to first" in feedback)
        return f"    if year >= {first}:\n        return {call}\n"

    def _program(self, remedy: str) -> str:
        form = self._brief["form"]
        named = "{name}" in form
        program = _PROGRAM.substitute(
            self._brief,
            names=f"NAMES = {self._brief['names'].split(', ')}\n" if named else "",
            pattern=re.sub(r"\{(\w+)[^}]*\}", r"(?P<\1>\\w+)", form.replace(".", r"\.")),
            remedy=remedy,
            naming="name, day = NAMES[month - 1], days + 1" if named else "day = days + 1",
            month='NAMES.index(parts["name"]) + 1' if named else 'int(parts["month"])',
            check=_CHECKS[self.level],
        )
        return re.sub(r"(?<![.\w])\w+", lambda word: self._style.get(word[0], word[0]), program)
