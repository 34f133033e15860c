"""What a message says: a call's markup and limits, and the same content as plain text."""

from collections.abc import Callable

from adapters.local.telegram.entities import Styled
from adapters.local.telegram.html import parse_html
from adapters.local.telegram.markdown import parse_legacy_markdown, parse_markdown_v2
from adapters.local.telegram.rich import html_blocks, markdown_blocks
from adapters.local.telegram.wire import Json, Params, bad_request
from adapters.telegram.text import entity_text, rich_text
from adapters.utf16 import utf16_length

_MAX_TEXT = 4096
_MAX_CAPTION = 1024
_MAX_RICH_TEXT = 32768
_MAX_SOURCE = 65536  # markup included; anything longer is refused before it is parsed
_MAX_JSON_DEPTH = 80  # ample for the 16 levels that Telegram allows
_PARSERS: dict[str, Callable[[str], Styled]] = {
    "": Styled,
    "none": Styled,
    "html": parse_html,
    "markdown": parse_legacy_markdown,
    "markdownv2": parse_markdown_v2,
}


def text_content(params: Params, too_long: str = "message is too long") -> Json:
    content = _formatted(params, "text", "entities", _MAX_TEXT, too_long)
    if not content:
        raise bad_request("message text is empty")
    return content


def caption_content(params: Params) -> Json:
    too_long = "message caption is too long"
    return _formatted(params, "caption", "caption_entities", _MAX_CAPTION, too_long)


def rich_content(params: Params) -> Json:
    rich = params.nested("rich_message", dict) or {}
    try:
        source = rich.get("markdown") or rich.get("html") or ""
        if len(source) > _MAX_SOURCE:
            raise bad_request("RICH_MESSAGE_TEXT_TOO_LONG")
        parse = markdown_blocks if rich.get("markdown") else html_blocks
        blocks = parse(source) if source else rich.get("blocks", [])
        text = _encodable(rich_text(blocks))
    except (AttributeError, TypeError, ValueError, RecursionError):
        raise bad_request("can't parse rich message") from None
    if not blocks:
        raise bad_request("rich message must be non-empty")
    if _too_deep(blocks, _MAX_JSON_DEPTH):
        raise bad_request("rich message is nested too deeply")
    if len(text) > _MAX_RICH_TEXT:
        raise bad_request("RICH_MESSAGE_TEXT_TOO_LONG")
    return {"rich_message": {"blocks": blocks}}


def plain_text(content: Json) -> str:
    if "rich_message" in content:
        return rich_text(content["rich_message"]["blocks"])
    entities = content.get("entities") or content.get("caption_entities", ())
    return entity_text(content.get("text") or content.get("caption", ""), entities)


def _formatted(params: Params, field: str, entities_field: str, limit: int, too_long: str) -> Json:
    source, mode = _encodable(params.text(field)), params.text("parse_mode").lower()
    if len(source) > _MAX_SOURCE:
        raise bad_request(too_long)
    if mode not in _PARSERS:
        raise bad_request("unsupported parse_mode")
    styled = _PARSERS[mode](source)
    if utf16_length(styled.text.strip()) > limit:
        raise bad_request(too_long)
    if not mode:
        styled.entities = [_entity(e) for e in params.nested(entities_field, list) or ()]
    text, entities = styled.finished()
    if not text.strip():
        return {}
    return {field: text, entities_field: entities} if entities else {field: text}


def _entity(given: object) -> Json:
    """Checked, because one bot's malformed entity would break the others' parsers."""
    match given:
        case {"type": str(kind), "offset": int(offset), "length": int(length), **rest}:
            details = {k: v for k, v in rest.items() if k in ("language", "url") and type(v) is str}
            return {"type": kind, "offset": offset, "length": length, **details}
    raise bad_request("can't parse MessageEntity")


def _too_deep(node: object, levels: int) -> bool:
    if not isinstance(node, dict | list):
        return False
    children = node.values() if isinstance(node, dict) else node
    return levels == 0 or any(_too_deep(child, levels - 1) for child in children)


def _encodable(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise bad_request("strings must be encoded in UTF-8") from None
    return text
