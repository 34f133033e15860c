"""Whether a reply gives a short answer."""

import re
from collections.abc import Sequence

from arena.reading.result import MAX_REPLY_CHARS, Reading
from arena.reading.words import excerpt, plain


def read_answer(
    reply: str, question: str, gold: Sequence[str], decoys: Sequence[str] = ()
) -> Reading[bool]:
    """True if the reply settles on any one of `gold`. `decoys` are known wrong answers."""
    text = _spaced(reply).replace(_spaced(question), " ")
    right = any(_spaced(alias) in text for alias in gold)
    wrong = any(_spaced(alias) in text for alias in decoys)
    return Reading(right and not wrong, len(reply) <= MAX_REPLY_CHARS, excerpt(reply))


def _spaced(text: str) -> str:
    words = re.findall(r"\d+(?:\.\d+)?|\w+", plain(text).lower())
    return f" {' '.join(words)} "
