"""A message's text in both directions: mentions as handles or as ids, and Discord's limit."""

import re
from collections.abc import Iterator, Mapping, Sequence

from adapters.chat import Author, RefusedError
from adapters.text import utf16_length

MAX_CONTENT = 2000

# Code comes first in each pattern, so that what looks like a mention inside it is left alone.
_CODE = r"```.*?```|`[^`\n]+`"
_MENTION = re.compile(rf"{_CODE}|<@[!&]?(\d{{1,20}})>", re.DOTALL)


def mentioned_ids(text: str) -> set[int]:
    return {int(found) for found in _MENTION.findall(text) if found}


def with_handles(text: str, handles: Mapping[int, str]) -> str:
    return _MENTION.sub(lambda found: handles.get(int(found[1] or -1), found[0]), text)


def with_mentions(text: str, mentions: Sequence[Author]) -> str:
    """The content to post. If not every mention fits, each account's first one is kept."""
    for every in (True, False):
        content = _expand(text, mentions, every=every)
        if utf16_length(content) <= MAX_CONTENT:
            return content
    raise RefusedError(
        f"The message is too long: Discord takes {MAX_CONTENT} characters. Split it."
    )


def _expand(text: str, mentions: Sequence[Author], *, every: bool) -> str:
    ids = {author.handle: author.id for author in mentions if author.handle}
    if not ids:
        return text
    handles = "|".join(map(re.escape, sorted(ids, key=len, reverse=True)))
    take = ids.get if every else ids.pop

    def mention(found: re.Match[str]) -> str:
        account = take((found[1] or "").lower(), None)
        return f"<@{account}>" if account else found[0]

    return re.sub(
        rf"{_CODE}|(?<!\w)({handles})(?!\.?\w)", mention, text, flags=re.DOTALL | re.IGNORECASE
    )


def pieces(text: str) -> Iterator[str]:
    """Cut text into messages that fit, at line ends where it can."""
    while utf16_length(text) > MAX_CONTENT:
        fits = text.encode("utf-16-le", "replace")[: 2 * MAX_CONTENT].decode("utf-16-le", "ignore")
        end = fits.rfind("\n") + 1 or len(fits)
        yield text[:end]
        text = text[end:]
    yield text
