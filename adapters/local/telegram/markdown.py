"""Telegram's MarkdownV2, and the older Markdown that it still takes."""

import re
from typing import NamedTuple

from adapters.local.telegram.entities import Styled, byte_offset, unparsable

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
_STYLES = {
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


class _Open(NamedTuple):
    mark: str
    start: int
    position: int


class _Parser:
    def __init__(self, source: str) -> None:
        self._source = source
        self._at = 0
        self._styled = Styled()
        self._open: list[_Open] = []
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
            raise self._unclosed(_STYLES[mark][2], position)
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
        elif self._open and mark == _STYLES[self._open[-1].mark][0]:
            self._close(self._open.pop())
        elif mark == "||" and self._quote is not None and following in ("", "\n"):
            self._end_quote("expandable_blockquote")
        elif mark in _STYLES:
            self._open.append(_Open(mark, self._styled.length, position))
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

    def _close(self, opened: _Open) -> None:
        closing, kind, _ = _STYLES[opened.mark]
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


def parse_markdown_v2(source: str) -> Styled:
    return _Parser(source).parse()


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
