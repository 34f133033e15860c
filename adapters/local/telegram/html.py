"""Telegram's HTML parse mode. It is far stricter than a browser, and gateways count on that."""

import re
from html import unescape
from typing import NamedTuple

from adapters.local.telegram.entities import Styled, byte_offset, unparsable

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


class _Open(NamedTuple):
    name: str
    start: int
    attributes: dict[str, str]


def parse_html(source: str) -> Styled:
    styled, done = Styled(), 0
    opened: list[_Open] = []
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
            opened.append(_Open(name, styled.length, attributes))
    if opened:
        raise unparsable(f'Can\'t find end tag corresponding to start tag "{opened[-1].name}"')
    styled.write(_unescaped(source[done:]))
    return styled


def _unescaped(text: str) -> str:
    return _REFERENCE.sub(lambda reference: unescape(reference[0]), text)


def _fault(tag: re.Match[str], opened: list[_Open]) -> tuple[str, str] | None:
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


def _close(styled: Styled, tag: _Open, parent: _Open | None) -> None:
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
