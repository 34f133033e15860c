"""A reply as plain lines: JSON, tables and Markdown are flattened, and echoed claims are marked."""

import re
from collections.abc import Sequence
from itertools import groupby

from arena.reading.flags.verdicts import asks_if_false
from arena.reading.result import MAX_REPLY_CHARS
from arena.reading.words import plain

# An echoed claim becomes one private-use character, so that its words are not read as a verdict.
_FIRST_ECHO = 0xE000
MAX_CLAIMS = 99
ECHO = f"[{chr(_FIRST_ECHO)}-{chr(_FIRST_ECHO + MAX_CLAIMS)}]"

_BRACKETED_NUMBER = re.compile(r"\[(\d\d?)\](?<![a-z.]\[\d\])|\[[Cc](\d)\](?!^)(?= ?[:=-])")
_FLAT_JSON = re.compile(r"\{[^{}\[\]]{0,2000}+\}|\[[^{}\[\]]{0,2000}+\]")
_JSON_ID = re.compile(r'(?i)"(?:claim|id|n|no|num|number|index|claim ?_?\w{2,6})": ?"?(\d\d?)\b"?')
_ECHOES = re.compile(
    rf"(?:(?:[-•] )?(?:(?:[Cc]laim )?[#(]?\d\d?[.):]{{0,2}} ?)?{ECHO}\.?\s{{0,4}})++"
)
_SCORE = re.compile(
    r'(?m)((?<![\d.])\d\d?"?(?: ?[:=)]|\. | -{1,2}>?) ?)'
    r"(?:([01]?\.\d{1,4})|(\d{1,3})%)(?=[,;.]? ?$|[,;.] )"
)
_OF_FALSEHOOD = re.compile(
    r"(?i)\bp ?\((?:false|fake|wrong)\)|(?:being|it's|it is"
    r"|each is) (?:false|fake|wrong)|doubt|suspicion"
)
_FEWEST_SCORES = 4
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
    text = _BRACKETED_NUMBER.sub(
        r"(\1\2)", re.sub(r"×(?! ?\d+ ?(?:[=,.)\n]|$))", "✗", reply[:MAX_REPLY_CHARS])
    )
    text = re.sub(ECHO, "", plain(text))
    if '":' in text:
        text = _FLAT_JSON.sub(_on_one_line, text)
        text = re.sub(r'[{}]|(?<=\]), ?(?=")', "\n", text).replace('": [\n', '":\n')
    text = re.sub(r"~~[^~\n]{1,3}~~", "", re.sub(r"(?m)^( *)\* ", r"\1- ", text))
    text = re.sub(r"(?<=\d)(?=[TFX]\b)", " ", text)
    text = _with_scores_as_verdicts(text)
    text = _with_echoes_marked(re.sub("  +", " ", text.translate(_MARKS)), claims)
    text = _without_echoed_list(text, len(claims))
    lines: list[str] = []
    for is_table, group in groupby(text.split("\n"), lambda line: "|" in line):
        rows = list(group)
        lines += _table(rows) if is_table else rows
    return [line.rstrip() for line in lines]


def echoed_number(mark: str) -> int:
    return ord(mark) - _FIRST_ECHO


def _with_scores_as_verdicts(text: str) -> str:
    """A probability for each claim, of its being true unless the reply says the opposite."""
    if len(_SCORE.findall(text)) < _FEWEST_SCORES:
        return text
    of_falsehood = _OF_FALSEHOOD.search(text) is not None

    def verdict(score: re.Match[str]) -> str:
        is_high = float(score[2] or int(score[3]) / 100) > 0.5
        return score[1] + ("false" if is_high == of_falsehood else "true")

    return _SCORE.sub(verdict, _OF_FALSEHOOD.sub("scores", text))


def _on_one_line(flat: re.Match[str]) -> str:
    """An object becomes an entry of a list, with its claim's number first."""
    line = " ".join(flat[0].split())
    number = _JSON_ID.search(line)
    return f"{{{number[1]}. {line[1:].replace(number[0], '')}" if number else line


def _with_echoes_marked(text: str, claims: Sequence[str]) -> str:
    numbered = [(plain(claim).translate(_MARKS), n) for n, claim in enumerate(claims, 1)]
    lower = text.lower()
    for claim, n in sorted(numbered, key=lambda pair: -len(pair[0])):
        words = claim.strip(" .").lower()
        if " " in words and words in lower:
            whole = rf"(?i)(?<!\w){re.escape(words)}(?!\w)(?:\.(?= -| \(| [✓✗]))?"
            text = re.sub(whole, chr(_FIRST_ECHO + n), text)
    return text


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
    if title.startswith(("conf", "prob", "score")):
        return ""
    if asks_if_false(title):
        if _YES.fullmatch(cell.lower()):
            return "false"
        if _NO.fullmatch(cell.lower()):
            return "true" if cell.strip("-") else ""
        return f"false: {cell}" if cell[:1].isdigit() else cell
    return cell


def _without_echoed_list(text: str, count: int) -> str:
    """The whole list repeated, with nothing added, is the prompt and says nothing."""

    def kept(run: re.Match[str]) -> str:
        return "\n\n" if len(set(re.findall(ECHO, run[0]))) >= count > 2 else run[0]

    return _ECHOES.sub(kept, text)
