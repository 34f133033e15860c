"""An attached file's bytes as text."""

from adapters.chat import MAX_ATTACHMENT_BYTES
from adapters.decoding import NotTextError, text_from


def text_of(content: bytes) -> str | None:
    """None for what is too large, or is not text."""
    try:
        return text_from(content) if len(content) <= MAX_ATTACHMENT_BYTES else None
    except NotTextError:
        return None
