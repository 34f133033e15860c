"""Questions that a reply puts to itself: "Anything wrong with 5? No. With 7? Yes."."""

import re

from arena.reading.flags.calls import FALSE, TRUE, Verdict
from arena.reading.flags.verdicts import asks_if_false

_ANSWER = re.compile(r"(?:(yes|yep|yup|yeah)|no|nope|nah|none|nothing|not at all)\b(?![ -][a-z])")
_ELLIPTIC_WORDS = 4


class Questions:
    """A yes or no takes its meaning from the question, which a short one shares with the last."""

    def __init__(self) -> None:
        self._asks_if_false = False

    def resolved(self, text: str, verdicts: list[Verdict]) -> list[Verdict]:
        question, _, rest = text.partition("? ")
        asked = [verdict for verdict in verdicts if verdict.start < len(question)]
        if asked:
            self._asks_if_false = asks_if_false(question[asked[-1].start :])
        elif question.count(" ") >= _ELLIPTIC_WORDS:
            self._asks_if_false = False
        answer = _ANSWER.match(rest)
        if not (self._asks_if_false and answer) or (asked and asked[-1].end > len(question)):
            return verdicts
        start, end = (len(text) - len(rest) + at for at in answer.span())
        later = [verdict for verdict in verdicts if verdict.start >= end]
        return [Verdict(FALSE if answer[1] else TRUE, start, end, False), *later]
