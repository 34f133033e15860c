"""Text with its entities, built piece by piece. Offsets count UTF-16 units."""

import re

from adapters.local.telegram.wire import ApiError, Json, bad_request
from adapters.utf16 import utf16_length

_DETECTED = re.compile(
    r"(?P<url>https?://[^\s<>]*[^\s<>.,;:!?)])"
    r"|(?<![\w/<>])(?P<bot_command>/\w{1,64}(?:@\w{3,32})?)(?![\w/<>])"
    r"|(?<!\w)(?P<mention>@\w{3,32})(?!\w)",
    re.ASCII,
)
_OPAQUE = ("code", "pre", "text_link", "text_mention", "url", "mention", "bot_command")


def unparsable(reason: str) -> ApiError:
    return bad_request(f"can't parse entities: {reason}")


def byte_offset(source: str, position: int) -> int:
    return len(source[:position].encode())


class Styled:
    def __init__(self, text: str = "") -> None:
        self.text = text
        self.length = utf16_length(text)
        self.entities: list[Json] = []

    def write(self, text: str) -> None:
        self.text += text
        self.length += utf16_length(text)

    def mark(self, kind: str, start: int, **details: object) -> None:
        """Style everything written since `start`."""
        entity = {"type": kind, "offset": start, "length": self.length - start}
        self.entities.append(entity | {name: value for name, value in details.items() if value})

    def finished(self) -> tuple[str, list[Json]]:
        """Trimmed as Telegram trims it, with the mentions, commands and links that it detects."""
        in_code = any(e["type"] == "pre" and e["offset"] == 0 for e in self.entities)
        text = self.text if in_code else self.text.lstrip(" \n")  # code keeps its indent
        shift = len(self.text) - len(text)
        text = text.rstrip(" \n")
        size = utf16_length(text)
        entities = []
        for entity in self.entities:
            start = max(entity["offset"] - shift, 0)
            end = min(entity["offset"] + entity["length"] - shift, size)
            if start < end:
                entities.append(entity | {"offset": start, "length": end - start})
        entities += _detected(text, [e for e in entities if e["type"] in _OPAQUE])
        return text, sorted(entities, key=lambda entity: (entity["offset"], -entity["length"]))


def _detected(text: str, opaque: list[Json]) -> list[Json]:
    found = []
    for match in _DETECTED.finditer(text):
        start, length = utf16_length(text[: match.start()]), utf16_length(match[0])
        if not any(-length < start - e["offset"] < e["length"] for e in opaque):
            found.append({"type": match.lastgroup, "offset": start, "length": length})
    return found
