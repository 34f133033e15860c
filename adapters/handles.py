"""Handles as people paste them."""

import re

_LINK = re.compile(r"(?:https?://)?(?:www\.)?(?:t|telegram)\.me/(?:@)?([^/?#\s]+).*", re.IGNORECASE)
_DISCORD_ID = re.compile(r"<@!?(\d+)>|(?:https?://)?(?:www\.)?discord(?:app)?\.com/users/(\d+)/?")
# On Discord a name may begin with a dot, and a bot's may have spaces and a #1234.
_NAME = re.compile(r"\.?\w[\w .\-]{0,62}(?:#\d{4})?")


def parse_handle(pasted: str) -> str:
    """Return "@name" in lower case, or "@<id>" for a Discord mention or profile link."""
    text = pasted.strip().strip("\ufeff\u200b\u200e\u200f\"',;").strip()
    if by_id := _DISCORD_ID.fullmatch(text):
        return f"@{by_id[1] or by_id[2]}"
    link = _LINK.fullmatch(text)
    name = link[1] if link else text.removeprefix("@")
    if not _NAME.fullmatch(name):
        raise ValueError(f"{pasted!r} is not a handle. Write it as @name_bot or t.me/name_bot.")
    return f"@{name.lower()}"
