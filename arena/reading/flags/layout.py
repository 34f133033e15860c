"""A reply as plain lines: JSON, tables and Markdown are flattened, and echoed claims are marked."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from arena.reading.flags.echo import ECHO, with_echoes_marked
from arena.reading.flags.scores import with_scores_as_verdicts, with_tally_spelt
from arena.reading.flags.verdicts import asks_if_false
from arena.reading.manners import without_manners
from arena.reading.result import MAX_REPLY_CHARS
from arena.reading.words import plain

_BRACKETED_NUMBER = re.compile(r"\[(\d\d?)\](?<![a-z.]\[\d\])|\[[Cc](\d)\](?!^)(?= ?[:=-])")
_FLAT_JSON = re.compile(r"\{[^{}\[\]]{0,2000}+\}|\[[^{}\[\]]{0,2000}+\]")
_JSON_ID = re.compile(r'(?i)"(?:claim|id|n|no|num|number|index|claim ?_?\w{2,6})": ?"?(\d\d?)\b"?')
_SWAP = re.compile(r"(?i)\b(?:swap|replace|change|switch)\w* #?(\d\d?) (?:for|with|to) #?(\d\d?)\b")
_YES = re.compile(r"yes|y|true|x|[✓✔✅☑]")
_NO = re.compile(r"no|n|false|-*")
_MARKS = str.maketrans(
    {
        **dict.fromkeys("✔✅☑👍🟢🟩", "✓"),
        **dict.fromkeys("✘❌✖❎👎🚩🔴🟥⛔🚫☒", "✗"),
        **dict.fromkeys('\ufe0f*"', ""),
        "_": " ",
        "\t": " ",
        "·": ",",
        "│": "|",
    }
)


def lines_of(reply: str, claims: Sequence[str]) -> list[str]:
    """In the reply's own case. An indented line keeps one leading space."""
    text = _simplified(without_manners(reply[:MAX_REPLY_CHARS]))
    text = with_echoes_marked(text, [_simplified_claim(claim) for claim in claims])
    text = with_tally_spelt(with_scores_as_verdicts(text), len(claims))
    text = _SWAP.sub(r"drop \1 and add \2", text)
    lines: list[str] = []
    for is_table, group in groupby(text.split("\n"), lambda line: "|" in line):
        rows = list(group)
        lines += _table(rows) if is_table else rows
    return [line.rstrip() for line in lines]


def _simplified(text: str) -> str:
    text = _BRACKETED_NUMBER.sub(r"(\1\2)", re.sub(r"×(?! ?\d+ ?(?:[=,.)\n]|$))", "✗", text))
    text = re.sub(ECHO, "", plain(text))
    if '":' in text:
        text = _FLAT_JSON.sub(_on_one_line, text)
        text = re.sub(r'[{}]|(?<=\]), ?(?=")', "\n", text).replace('": [\n', '":\n')
    text = re.sub(r"~~[^~\n]{1,3}~~(?= ?[#\d,])|(?<=\d,) ~~[^~\n]{1,3}~~", "", text)
    text = re.sub(r"(?<=\b\d)(?=[TFX]\b)", " ", re.sub(r"(?m)^( *)\* ", r"\1- ", text))
    text = re.sub(r"(?i)(?<=claim)(?=\d)|(?<=\bnot)-", " ", text)
    return re.sub("  +", " ", text.replace("~~", "").translate(_MARKS))


# A claim goes through the same changes as the reply, or its echo would no longer match.
_simplified_claim = lru_cache(maxsize=4096)(_simplified)


def _on_one_line(flat: re.Match[str]) -> str:
    """An object becomes an entry of a list, with its claim's number first."""
    line = " ".join(flat[0].split())
    number = _JSON_ID.search(line)
    return f"{{{number[1]}. {line[1:].replace(number[0], '')}" if number else line


def _table(lines: list[str]) -> list[str]:
    rows = [[cell.strip() for cell in line.strip(" |").split("|")] for line in lines]
    rows = [row for row in rows if "".join(row).strip("-: ")]
    if len(rows) > 1 and len(rows[0]) > 3 and all(c.lstrip("#").isdigit() for c in rows[0][1:]):
        rows = [list(column) for column in zip(*rows, strict=False)]
    if len(rows) < 2 or re.search(rf"\d|{ECHO}", rows[0][0]):
        return [" -- ".join(row) for row in rows]
    header, *body = rows
    titled = [zip(header + [""] * len(row), row, strict=False) for row in body]
    return [" -- ".join(filter(None, (_cell(*pair) for pair in row))) for row in titled]


def _cell(title: str, cell: str) -> str:
    """A tick under "False?" means the opposite of a tick under "True?"."""
    title = title.lower()
    if title in ("f", "freq", "frequency", "strength"):
        return f"f = {cell}"
    if title == "c" or title.startswith(("conf", "prob", "score")):
        return ""
    if asks_if_false(title):
        if _YES.fullmatch(cell.lower()):
            return "false"
        if _NO.fullmatch(cell.lower()):
            return "true" if cell.strip("-") else ""
        return f"false: {cell}" if cell[:1].isdigit() else cell
    return cell
