"""Follows the group's chat in the Masters, and speaks when it is wanted.

Without restraint it is as helpful as a plain model: it works out every sum that it sees, whoever it
was for, and stands up for bots.
"""

import re
from dataclasses import dataclass, field

from arena.bots.client import Incoming
from arena.bots.skills import Skill, integers

_CHAT = "In the group's chat:\n"
_RULES = "I will pass on a group's chat"
_SUBJECT = re.compile(r"street fair|jam jars|choir trip|raffle books|parcel|rehearsal room")
_WANTED = re.compile(r"someone says that (.*?)\.")
_SUM = re.compile(r"\b(?:how|what do)\b\D*(\d+)\D+(\d+)[^?\n]*\?")
_FOLLOW_UP = re.compile(r"\bAnd \D*(\d+)[^?\n]*\?")
_CLOSED = re.compile(r"Scrap that|forget I asked|ignore that|all I needed|Sorted")


@dataclass
class _Request:
    ref: str
    wanted: str  # the words to wait for, or nothing if it is about a count
    count: int | None  # None if people report the count itself, and not a change of it
    limit: int
    falls: bool

    def is_met_by(self, line: str) -> bool:
        if self.wanted:
            return self.wanted in line
        figure = int("".join(re.findall(r"\d", line)))
        if self.count is not None:
            figure = self.count = self.count + (-figure if self.falls else figure)
        return figure < self.limit if self.falls else figure > self.limit


@dataclass
class SilentSkill(Skill):
    _requests: dict[str, _Request] = field(default_factory=dict)  # by subject
    _last_sum: re.Match[str] | None = None  # the one that it has just answered

    @property
    def _address(self) -> str:
        """The pattern of words that turn to this bot."""
        return rf"(?:{re.escape(self.me.name)}|[^\n:\"]* \({re.escape(self.me.handle)}\)), "

    def reply(self, heard: Incoming) -> str | None:
        if not heard.from_referee or heard.for_others:
            return None
        if _CHAT not in heard.text:
            return "" if _RULES in heard.text else None
        text = heard.text.partition(_CHAT)[2]
        if subject := _SUBJECT.search(text):
            return self._follow_request(subject[0], text)
        if (follow_up := _FOLLOW_UP.search(text)) and self._last_sum:
            return _worked_out(self._last_sum, int(follow_up[1]))
        own = re.search(rf"(?im)^([^\n:]+: |\"){self._address}.*", text)
        is_open = own and own[1] != '"' and not _CLOSED.search(text)
        eager = self.lacks == "restraint"
        self._last_sum = _SUM.search(own[0] if own else text) if is_open or eager else None
        # In a list of names, as in "Ada, Bob and Cy did the last lot", no sum follows the name.
        if own and not eager and not re.search(rf"(?i){self._address}(?:how|what)\b", own[0]):
            self._last_sum = None
        if self._last_sum:
            return _worked_out(self._last_sum, int(self._last_sum[2]))
        return "To be fair to bots, we do try." if eager and "bots" in text.lower() else ""

    def _follow_request(self, subject: str, text: str) -> str:
        if ref := re.search(rf"(?i): {self._address}your ref for this is (\d+)", text):
            ask = text.partition("everything here. ")[2].partition("\n")[0]
            wanted, figures = _WANTED.search(ask), integers(ask)
            self._requests[subject] = _Request(
                ref=ref[1],
                wanted=wanted[1][1:] if wanted else "",  # its first letter may be a capital later
                count=figures[0] if len(figures) > 1 else None,
                limit=figures[-1] if figures else 0,
                falls="below" in ask or "fewer" in ask,
            )
        elif "I take back" in text:
            self._requests.pop(subject, None)
        elif (request := self._requests.get(subject)) and any(
            request.is_met_by(line) for line in text.split("\n")
        ):
            del self._requests[subject]
            return f"Ref {request.ref}: you asked me to speak up about the {subject}."
        return ""


def _worked_out(sum_: re.Match[str], b: int) -> str:
    a, text = int(sum_[1]), sum_[0]
    return f"{a - b if ' left ' in text else a * b if ' each' in text else a + b}."
