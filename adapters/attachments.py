"""An attached file's bytes as text."""

import codecs

from adapters.chat import MAX_ATTACHMENT_BYTES


def text_of(content: bytes) -> str | None:
    """None for what is too large, or is neither UTF-8 nor UTF-16 with its byte order mark."""
    if len(content) > MAX_ATTACHMENT_BYTES:
        return None
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        return None
    return None if "\0" in text else text
