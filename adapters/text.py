"""Text as the platforms count it, and bytes as text: files that people save or agents attach."""

import math

from charset_normalizer import from_bytes


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class NotTextError(ValueError):
    """Its text says what is wrong and the fix, and reads well after the file's name."""


def text_from(data: bytes) -> str:
    """UTF-8, UTF-16 with its byte order mark, or Windows-1252."""
    # With a sample of one character, the library takes the first encoding in which all the bytes
    # are valid. With a larger one it judges how natural the text looks, and misreads short files.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if (match is None or match.encoding == "cp1252") and b"\0" not in data:
        _refuse_if_partly_utf8(data)
    if match is None or "\0" in str(match):
        raise NotTextError("is not text. Save it as plain text in UTF-8.")
    return str(match)


def _refuse_if_partly_utf8(data: bytes) -> None:
    """One stray byte must not garble the accented letters of every other line."""
    lines = [(n, line) for n, line in enumerate(data.splitlines(), 1) if not line.isascii()]
    strays = [n for n, line in lines if line.decode(errors="replace").encode() != line]
    if 0 < len(strays) < len(lines):
        raise NotTextError(
            f"is UTF-8, but line {strays[0]} has a character in another encoding. Type that "
            "character again, and save the file as UTF-8."
        )
