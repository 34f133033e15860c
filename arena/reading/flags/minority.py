"""A last resort that needs no grammar: the claims that a reply singles out are its flags."""

import re
from collections.abc import Collection

from arena.reading.flags import cues
from arena.reading.flags.outline import Outline

_NUMBER = r"(?<![\w.,/-])#?[1-9]\d?\b(?![.,/]\d|%|-[a-z])"
_GROUP = re.compile(rf"{_NUMBER}(?:(?:,? (?:and|or|&) |[,;] | ){_NUMBER})*+")
_QUANTITY_BEFORE = re.compile(
    r"(?:\b(?:ha[sd]|have|was|be|only|(?:is|s) about|by|of|all|the|these|other|than"
    r"|round|not|not on|means|took)|[=*/]) ?$"
)


def singled_out(outline: Outline, cleared: Collection[int]) -> frozenset[int]:
    """The few numbers that are named, apart from a long list and those `cleared`."""
    groups = [
        {n for n in map(int, re.findall(r"\d+", group[0])) if n <= outline.count}
        for passage in outline.passages
        if not cues.PROMISE.search(passage.text)
        for group in _GROUP.finditer(passage.text)
        if not _is_quantity(group)
    ]
    majority = [group for group in groups if len(group) > outline.count / 2]
    named = frozenset(n for group in groups for n in group).difference(cleared, *majority)
    if len(named) > outline.count / 2:
        named &= _named_first(outline)
    return named if len(named) <= outline.count / 2 else frozenset()


def _named_first(outline: Outline) -> set[int]:
    """The answer tends to come before the remarks."""
    for passage in outline.passages:
        if named := {claim for m in passage.mentions if m.named for claim in m.claims}:
            return named
    return set()


def _is_quantity(group: re.Match[str]) -> bool:
    if not group[0].isdigit():
        return False
    lead = group.string[max(0, group.start() - 12) : group.start()]
    return bool(_QUANTITY_BEFORE.search(lead) or cues.COUNTED.match(group.string, group.end()))
