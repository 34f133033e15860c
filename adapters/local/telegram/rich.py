"""A rich message sent as Markdown or HTML, turned into the blocks that its receivers get."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import groupby
from typing import Any

from markdown_it import MarkdownIt

from adapters.local.telegram.wire import Json

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = ("p", "pre", "ul", "ol", "table", "blockquote", "details", "hr", *_HEADINGS)
_VOID = ("br", "hr", "img", "input")
_STYLES = {"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "code": "code"}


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
    style = _STYLES.get(node.tag)
    return {"type": style, "text": _inside(node)} if style else _inside(node)
