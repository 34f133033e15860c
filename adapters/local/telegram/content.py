"""What a message says: a call's markup as text with entities, or as the blocks of a rich message.

The parse modes are HTML, MarkdownV2 and the older Markdown. Telegram is far stricter with them than
a browser, and agents' programs rely on its errors. Offsets count UTF-16 units.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser
from itertools import groupby
from typing import Any, NamedTuple

from markdown_it import MarkdownIt

from adapters.local.platform import Json
from adapters.local.telegram.model import ApiError, Params, bad_request
from adapters.telegram.text import entity_text, rich_text
from adapters.text import utf16_length

_DETECTED = re.compile(
    r"(?P<url>https?://[^\s<>]*[^\s<>.,;:!?)])"
    r"|(?<![\w/<>])(?P<bot_command>/\w{1,64}(?:@\w{3,32})?)(?![\w/<>])"
    r"|(?<!\w)(?P<mention>@\w{3,32})(?!\w)",
    re.ASCII,
)
# Nothing is detected inside these entities.
_OPAQUE = ("code", "pre", "text_link", "text_mention", "url", "mention", "bot_command")


def unparsable(reason: str) -> ApiError:
    return bad_request(f"can't parse entities: {reason}")


def byte_offset(source: str, position: int) -> int:
    return len(source[:position].encode())


class Styled:
    """Text and its entities, as a parser builds them up."""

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


_TAG = re.compile(r"""<(/?)([^\s>]*+)((?:"[^"]*"|'[^']*'|[^>])*+)(>?)""")
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
_REFERENCE = re.compile(r"&(?:lt|gt|amp|quot|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_KINDS = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em"), "italic"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **dict.fromkeys(("s", "strike", "del"), "strikethrough"),
    **dict.fromkeys(("span", "tg-spoiler"), "spoiler"),
    **dict.fromkeys(("tg-emoji", "tg-time"), ""),  # these keep their text and nothing else
    **{name: name for name in ("code", "pre", "blockquote")},
    "a": "text_link",
}


class _OpenTag(NamedTuple):
    name: str
    start: int
    attributes: dict[str, str]


def parse_html(source: str) -> Styled:
    styled, done = Styled(), 0
    opened: list[_OpenTag] = []
    for tag in _TAG.finditer(source):
        styled.write(_unescaped(source[done : tag.start()]))
        done, name = tag.end(), tag[2].lower()
        if fault := _fault(tag, opened):
            where = f"at byte offset {byte_offset(source, tag.start())}"
            raise unparsable(f"{fault[0]} {where}{fault[1]}")
        if tag[1]:
            _close(styled, opened.pop(), opened[-1] if opened else None)
        else:
            pairs = _ATTRIBUTE.findall(tag[3])
            attributes = {key.lower(): _unescaped("".join(value)) for key, *value in pairs}
            opened.append(_OpenTag(name, styled.length, attributes))
    if opened:
        raise unparsable(f'Can\'t find end tag corresponding to start tag "{opened[-1].name}"')
    styled.write(_unescaped(source[done:]))
    return styled


def _unescaped(text: str) -> str:
    return _REFERENCE.sub(lambda reference: unescape(reference[0]), text)


def _fault(tag: re.Match[str], opened: list[_OpenTag]) -> tuple[str, str] | None:
    """What is wrong with a tag, as the words before and after its position."""
    name = tag[2].lower()
    if not tag[1] and name not in _KINDS:
        return f'Unsupported start tag "{name}"', ""
    if not tag[4]:
        return f"Unclosed {'end' if tag[1] else 'start'} tag", ""
    if not tag[1]:
        plain_span = name == "span" and "tg-spoiler" not in tag[3]
        return ('Tag "span" must have class "tg-spoiler"', "") if plain_span else None
    if not opened:
        return "Unexpected end tag", ""
    if name not in ("", opened[-1].name):
        return "Unmatched end tag", f', expected "</{opened[-1].name}>", found "</{name}>"'
    return None


def _close(styled: Styled, tag: _OpenTag, parent: _OpenTag | None) -> None:
    kind = _KINDS[tag.name]
    if kind == "code" and parent and parent.name == "pre":
        parent.attributes["class"] = tag.attributes.get("class", "")
    elif kind == "pre":
        language = tag.attributes.get("class", "").partition("language-")[2]
        styled.mark(kind, tag.start, language=language)
    elif kind == "text_link":
        if url := tag.attributes.get("href"):
            styled.mark(kind, tag.start, url=url)
    elif kind:
        styled.mark("expandable_blockquote" if "expandable" in tag.attributes else kind, tag.start)


_TOKEN = re.compile(
    r"\\(?P<escaped>[\x01-\x7e])"
    r"|(?P<plain>[^\\_*\[\]()~`>#+\-=|{}.!\n]+|\\)"
    r"|```|__|\|\||!\[|.",
    re.DOTALL,
)
_LANGUAGE = r"(?:(?P<language>[^\s`]+)(?=\s))?(?:\r?\n)?"
_CODE = {
    "```": ("pre", re.compile(_LANGUAGE + r"(?P<code>(?:\\.|[^\\`])*+)```", re.DOTALL)),
    "`": ("code", re.compile(r"(?P<code>(?:\\.|[^\\`])*+)`", re.DOTALL)),
}
_URL = re.compile(r"\(((?:\\.|[^\\)])*+)\)", re.DOTALL)
_ESCAPE = re.compile(r"\\([\x01-\x7e])")
# Each opening mark, with its closing mark, its entity, and its name in an error.
_MARKDOWN_STYLES = {
    "*": ("*", "bold", "Bold"),
    "_": ("_", "italic", "Italic"),
    "__": ("__", "underline", "Underline"),
    "~": ("~", "strikethrough", "Strikethrough"),
    "||": ("||", "spoiler", "Spoiler"),
    "[": ("]", "text_link", "TextUrl"),
    "![": ("]", "custom_emoji", "CustomEmoji"),
}
_LEGACY = re.compile(
    r"\\(?P<escaped>[_*`\[])|\*(?P<bold>[^*]*)\*|_(?P<italic>[^_]*)_"
    rf"|```{_LANGUAGE}(?P<pre>.*?)```|`(?!``)(?P<code>[^`]*)`"
    r"|\[(?P<text_link>[^\]]*)\](?:\((?P<url>[^)]*)\))?|(?P<unclosed>[_*`\[])|[^\\_*`\[]+|\\",
    re.DOTALL,
)


class _OpenMark(NamedTuple):
    mark: str
    start: int
    position: int


class _MarkdownV2Parser:
    def __init__(self, source: str) -> None:
        self._source = source
        self._at = 0
        self._styled = Styled()
        self._open: list[_OpenMark] = []
        self._quote: int | None = None

    def parse(self) -> Styled:
        while token := _TOKEN.match(self._source, self._at):
            self._at = token.end()
            if text := token["escaped"] or token["plain"]:
                self._styled.write(text)
            else:
                self._take(token[0], token.start())
        if self._open:
            mark, _, position = self._open[-1]
            raise self._unclosed(_MARKDOWN_STYLES[mark][2], position)
        self._end_quote("blockquote")
        return self._styled

    def _take(self, mark: str, position: int) -> None:
        following = self._source[self._at : self._at + 1]
        if mark == "\n":
            if following != ">":
                self._end_quote("blockquote")
            self._styled.write(mark)
        elif mark in _CODE:
            self._code(mark, position)
        elif self._open and mark == _MARKDOWN_STYLES[self._open[-1].mark][0]:
            self._close(self._open.pop())
        elif mark == "||" and self._quote is not None and following in ("", "\n"):
            self._end_quote("expandable_blockquote")
        elif mark in _MARKDOWN_STYLES:
            self._open.append(_OpenMark(mark, self._styled.length, position))
        elif mark == ">" and self._styled.text[-1:] in ("", "\n"):
            self._quote = self._styled.length if self._quote is None else self._quote
        else:
            raise unparsable(
                f"Character '{mark}' is reserved and must be escaped with the preceding '\\'"
            )

    def _code(self, mark: str, position: int) -> None:
        kind, pattern = _CODE[mark]
        found = pattern.match(self._source, self._at)
        if found is None:
            raise self._unclosed(kind.title(), position)
        self._at, start = found.end(), self._styled.length
        self._styled.write(_ESCAPE.sub(r"\1", found["code"]))
        self._styled.mark(kind, start, language=found.groupdict().get("language"))

    def _close(self, opened: _OpenMark) -> None:
        closing, kind, _ = _MARKDOWN_STYLES[opened.mark]
        if closing != "]":
            self._styled.mark(kind, opened.start)
        elif url := _URL.match(self._source, self._at):
            self._at = url.end()
            if kind == "text_link":
                self._styled.mark(kind, opened.start, url=_ESCAPE.sub(r"\1", url[1]))
        elif self._source.startswith("(", self._at):
            offset = byte_offset(self._source, self._at + 1)
            raise unparsable(f"Can't find end of a URL at byte offset {offset}")

    def _end_quote(self, kind: str) -> None:
        if self._quote is not None:
            self._styled.mark(kind, self._quote)
            self._quote = None

    def _unclosed(self, name: str, position: int) -> Exception:
        offset = byte_offset(self._source, position)
        return unparsable(f"Can't find end of {name} entity at byte offset {offset}")


def parse_legacy_markdown(source: str) -> Styled:
    styled = Styled()
    for token in _LEGACY.finditer(source):
        if token["unclosed"]:
            offset = byte_offset(source, token.start())
            raise unparsable(f"Can't find end of the entity starting at byte offset {offset}")
        start = styled.length
        kinds = ("bold", "italic", "pre", "code", "text_link")
        kind = next((kind for kind in kinds if token[kind] is not None), None)
        styled.write(token[kind] if kind else token["escaped"] or token[0])
        if kind and (kind != "text_link" or token["url"]):
            styled.mark(kind, start, language=token["language"], url=token["url"])
    return styled


# A rich message is parsed as HTML, into a tree whose elements become its blocks.
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = ("p", "pre", "ul", "ol", "table", "blockquote", "details", "hr", *_HEADINGS)
_VOID = ("br", "hr", "img", "input")
_RICH_STYLES = {"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "code": "code"}


@dataclass(slots=True)
class _Element:
    tag: str
    attributes: dict[str, str | None] = field(default_factory=dict)
    children: list["_Element | str"] = field(default_factory=list)

    def find(self, *tags: str) -> list["_Element"]:
        """The outermost elements below this one that have one of these tags."""
        elements = (child for child in self.children if isinstance(child, _Element))
        return [hit for e in elements for hit in ([e] if e.tag in tags else e.find(*tags))]


class _Tree(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.path = [_Element("")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = _Element(tag, dict(attrs))
        self.path[-1].children.append("\n" if tag == "br" else element)
        if tag not in _VOID:
            self.path.append(element)

    def handle_endtag(self, tag: str) -> None:
        if self.path[-1].tag == tag:
            self.path.pop()

    def handle_data(self, data: str) -> None:
        self.path[-1].children.append(data)


def markdown_blocks(source: str) -> list[Json]:
    markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return html_blocks(markdown.render(source))


def html_blocks(source: str) -> list[Json]:
    tree = _Tree()
    tree.feed(source)
    tree.close()
    return _blocks(tree.path[0])


def _blocks(parent: _Element) -> list[Json]:
    blocks = []
    for is_block, group in groupby(parent.children, lambda c: getattr(c, "tag", "") in _BLOCKS):
        children = list(group)
        if is_block:
            blocks += [_block(child) for child in children if isinstance(child, _Element)]
        elif any(isinstance(child, _Element) or child.strip() for child in children):
            if isinstance(children[-1], str):
                children[-1] = children[-1].rstrip("\n")
            blocks.append({"type": "paragraph", "text": [_inline(child) for child in children]})
    return blocks


def _block(element: _Element) -> Json:
    match element.tag:
        case "pre":
            code = next(iter(element.find("code")), element)
            language = (code.attributes.get("class") or "").partition("language-")[2]
            return {"type": "pre", "text": _inside(code), "language": language}
        case "ul" | "ol":
            return {"type": "list", "items": _items(element)}
        case "table":
            rows = [row.find("td", "th") for row in element.find("tr")]
            return {"type": "table", "cells": [[{"text": _inside(c)} for c in row] for row in rows]}
        case "blockquote" | "details":
            return {"type": element.tag, "blocks": _blocks(element)}
        case "hr":
            return {"type": "divider"}
        case "p":
            return {"type": "paragraph", "text": _inside(element)}
    return {"type": "heading", "text": _inside(element), "size": int(element.tag[1])}


def _items(element: _Element) -> list[Json]:
    first = int(element.attributes.get("start") or 1)
    return [
        {"label": f"{number}." if element.tag == "ol" else "•", "blocks": _blocks(item)}
        for number, item in enumerate(element.find("li"), first)
    ]


def _inside(element: _Element) -> list[Any]:
    return [_inline(child) for child in element.children]


def _inline(node: _Element | str) -> Any:
    if isinstance(node, str):
        return node
    style = _RICH_STYLES.get(node.tag)
    return {"type": style, "text": _inside(node)} if style else _inside(node)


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
    "markdownv2": lambda source: _MarkdownV2Parser(source).parse(),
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
