"""Signs of a denial in the part of a long reply that the rules do not follow."""

import re

# Each phrase is led by plain letters, which a pattern finds far sooner than a choice of words.
_UNKNOWN = re.compile(
    r"n(?:(?:ot|'t) (?:exist|aware|familiar|recognize|appear to|standard"
    r"|an? (?:real|known|standard|recognized|established))"
    r"|o (?:such|established|recognized)|on-standard)"
)
_UNREAL = "fictional|made up|made-up|nonsens|pseudo|meaningless|jargon|buzzword|category error"
_PHRASES = {"unreal": _UNREAL.split("|"), "asks": ["more context", "clarify", "you mean"]}


def late_signs(lower_case: str) -> set[str]:
    """Any of "unknown", "unreal" and "asks"."""
    if not lower_case:
        return set()
    found = {sign for sign, them in _PHRASES.items() if any(map(lower_case.__contains__, them))}
    return found | {"unknown"} if _UNKNOWN.search(lower_case) else found
