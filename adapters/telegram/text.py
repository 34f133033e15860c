"""A received message's text, with the marks put back that Telegram turned into formatting."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

Json = Mapping[str, Any]
_MARKED = ("pre", "code", "text_mention", "strikethrough")
_AROUND_TIMES = re.compile(r"[0-9A-Za-z)][0-9A-Za-z(]| {2}")  # what is left of a*b or a * b


class _Run(NamedTuple):
    kind: str
    text: str
    language: str = ""


def entity_text(text: str, entities: Iterable[Json]) -> str:
    units = text.encode("utf-16-le", "surrogatepass")

    def cut(start: int, end: int | None = None) -> str:
        return units[2 * start : None if end is None else 2 * end].decode("utf-16-le", "replace")

    runs, done = [], 0
    for entity in _marked(list(entities)):
        start, end = entity["offset"], entity["offset"] + entity["length"]
        if start >= done:
            runs += [_Run("plain", cut(done, start)), _run(entity, cut(start, end))]
            done = end
    return _joined([*runs, _Run("plain", cut(done))])


def rich_text(blocks: Iterable[Json]) -> str:
    """Blocks as Markdown-like lines. A kind not known here still yields the text that it holds."""
    return "\n\n".join(filter(None, map(_block, blocks)))


def _marked(entities: list[Json]) -> list[Json]:
    """The entities that change the text, in order. Italics give way to code inside them."""
    marked = [e for e in entities if e["type"] in _MARKED]
    starts = [entity["offset"] for entity in marked]
    marked += [
        e
        for e in entities
        if e["type"] == "italic" and not any(0 <= s - e["offset"] < e["length"] for s in starts)
    ]
    return sorted(marked, key=lambda e: (e["offset"], -e["length"], e["type"] != "strikethrough"))


def _run(node: Json, text: str) -> _Run:
    if username := node.get("user", {}).get("username"):
        return _Run("plain", f"@{username.lower()}")
    return _Run(node.get("type", "plain"), text, node.get("language") or "")


def _joined(runs: Iterable[_Run]) -> str:
    filled = [*(run for run in runs if run.text), _Run("plain", "")]
    parts = [""]
    for run, following in pairwise(filled):
        parts.append(_written(run, parts[-1][-1:], following.text[:1]))
    return "".join(parts)


def _written(run: _Run, before: str, after: str) -> str:
    text = run.text
    if run.kind == "pre":
        fence = _backticks(text, least=3)
        code = text.removesuffix("\n")
        lead, tail = ("" if edge in ("", "\n") else "\n" for edge in (before, after))
        return f"{lead}{fence}{run.language}\n{code}\n{fence}{tail}"
    if run.kind == "code":
        ticks = _backticks(text, least=1)
        pad = " " if len(ticks) > 1 else ""
        return f"{ticks}{pad}{text}{pad}{ticks}"
    if run.kind == "strikethrough" and (struck := text.strip()):
        return text.replace(struck, f"~~{struck}~~")
    if run.kind == "italic" and _is_factor(before, text, after):
        return f"*{text}*"
    return text


def _is_factor(before: str, text: str, after: str) -> bool:
    """Gateways read 0.9*0.8*0.7 as italics, and the digits would otherwise run together."""
    return all(_AROUND_TIMES.fullmatch(edge) for edge in (before + text[0], text[-1] + after))


def _backticks(code: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def _runs(node: Any) -> Iterator[_Run]:
    if isinstance(node, str):
        yield _Run("plain", node)
    elif isinstance(node, list):
        for child in node:
            yield from _runs(child)
    elif isinstance(node, Mapping):
        inner = node.get("text") or node.get("expression") or node.get("alternative_text")
        runs = list(_runs(inner))
        marks = node.get("type") in _MARKED
        if marks or (node.get("type") == "italic" and all(r.kind == "plain" for r in runs)):
            yield _run(node, "".join(run.text for run in runs))
        else:
            yield from runs


def _block(block: Json) -> str:
    rows = [
        "| " + " | ".join(_joined(_runs(cell)) for cell in row) + " |"
        for row in block.get("cells", ())
    ]
    items = [
        f"{_label(item)} {rich_text(item.get('blocks', ()))}" for item in block.get("items", ())
    ]
    lines = [
        _joined(_runs(block.get("summary"))),
        _joined(_runs(block)),
        *rows,
        *items,
        rich_text(block.get("blocks", ())),
        _joined(_runs(block.get("caption"))),
    ]
    text = "\n".join(filter(None, lines))
    return f"<think>{text}</think>" if block.get("type") == "thinking" else text


def _label(item: Json) -> str:
    return f"{item['value']}." if "value" in item else str(item.get("label") or "-")
