"""Rewrites the many notations of a chat into the few that the rules read."""

import re

from arena.reading.flags.echo import ECHO_MARK
from arena.reading.words import plain

_BRACKETED_NUMBER = re.compile(r"\[(\d\d?)\](?<![a-z.]\[\d\])|\[[Cc](\d)\](?= ?[:=-])")
_CITATIONS = re.compile(r"(?<=[a-z.]) ?(?:\[\d\d?\])++")
_FENCE = re.compile(r"```[a-z]{2,12}(?=\n)")
_CROSS = re.compile(r"×(?! ?-?\d+ ?(?:[=,./)\n]|$))")
_FLAT_JSON = re.compile(r"\{[^{}\[\]]{0,2000}+\}|\[[^{}\[\]]{0,2000}+\]")
_JSON_ID = re.compile(r'(?i)"(?:claim|id|n|no|num|number|index|claim ?_?\w{2,6})": ?"?(\d\d?)\b"?')
_JSON_BREAK = re.compile(r'[{}]|(?<=\]), ?(?=")')
_STRUCK = re.compile(r"~~[^~\n]{1,30}~~")
_UNSTRUCK_NUMBER = re.compile(r"\b\d\d?\b")
_STAR_BULLET = re.compile(r"(?m)^( *)\* ")
_JOINED = re.compile(r"[0-9m](?=[TFX0-9])(?:(?<=\b\d)(?=[TFX]\b)|(?<=[Cc]laim)(?=\d))")
_NO_APOSTROPHE = re.compile(
    r"nt\b(?:(?<=\bcant)|(?<=\bisnt)|(?<=\bdont)|(?<=\bwont)"
    r"|(?<=\barent)|(?<=\bwasnt)|(?<=\bdidnt)|(?<=\bdoesnt))"
)
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_HAS_ROMAN = re.compile(r"[iI](?:[iI]|(?<!\w.)[vV]\b|(?<=\b[vV].)\b)")
_NUMERAL = rf"\b(?:{'|'.join(_ROMAN)})\b(?!')"
# Only where a number would stand: "Henry VIII" and "I" are left alone.
_ROMAN_LIST = re.compile(
    rf"(?im)(?:^|(?<=[(:])|(?<=: )|(?<=claim )|(?<=claims ))(?!i [a-z]){_NUMERAL}"
    rf"(?:\)?(?:,| and| &) \(?(?!i [a-z]){_NUMERAL})*+"
)
_MARKS = {
    **dict.fromkeys("✔✅☑👍🟢🟩", "✓"),
    **dict.fromkeys("✘❌✖❎👎🚩🔴🟥⛔🚫☒", "✗"),
    "\ufe0f": "",
    "·": ",",
    "│": "|",
}
_MARK = re.compile(f"[{''.join(_MARKS)}]")
_INITIAL = re.compile(r"([0-9][.:=)-]? ?)([YyNn])\b(?!')")
_FEWEST_INITIALS = 4
_NOTHING_BUT = re.compile(r"(?i)\b(?:none|nothing) but\b")
_IDIOM = re.compile(r"(?i),? ?believe it or not")
_BOX_LEGEND = re.compile(r"(?i)\[x\] (?:=|means|marks) (true|false|fake|flagged|wrong)")
_SPACES = re.compile("  +")


def simplified(text: str) -> str:
    """Plain words, digits, ticks and crosses. Each object of JSON gets a line."""
    if "```" in text:
        text = _FENCE.sub("", text)
    if "\\text" in text:
        text = text.replace("{", "").replace("}", "")
    if legend := "[x]" in text and _BOX_LEGEND.search(text):
        ticked, empty = "✓✗" if legend[1].lower() == "true" else "✗✓"
        text = text.replace(legend[0], "").replace("[x]", ticked).replace("[ ]", empty)
    if "][" in text:
        text = _CITATIONS.sub("", text)
    if "[" in text:
        text = _BRACKETED_NUMBER.sub(r"(\1\2)", text)
    text = plain(_CROSS.sub("✗", text) if "×" in text else text)
    if not text.isascii():
        text = _MARK.sub(lambda mark: _MARKS[mark[0]], ECHO_MARK.sub("", text))
    if '":' in text:
        text = _JSON_BREAK.sub("\n", _FLAT_JSON.sub(_on_one_line, text)).replace('": [\n', '":\n')
    if "~~" in text:
        text = _without_struck_numbers(text).replace("~~", "")
    if "*" in text:
        text = _STAR_BULLET.sub(r"\1- ", text).replace("*", "")
    if _HAS_ROMAN.search(text):
        text = _ROMAN_LIST.sub(_in_digits, text)
    if len(_INITIAL.findall(text)) >= _FEWEST_INITIALS:
        text = _INITIAL.sub(_spelt_initial, text)
    text = _NO_APOSTROPHE.sub("n't", _JOINED.sub(lambda end: end[0] + " ", text))
    text = text.replace('"', "").replace("_", " ").replace("\t", " ").replace("not-", "not ")
    text = _NOTHING_BUT.sub("only", text) if " but " in text else text
    text = _IDIOM.sub("", text) if " or not" in text else text
    return _SPACES.sub(" ", text) if "  " in text else text


def _spelt_initial(entry: re.Match[str]) -> str:
    return entry[1].replace("-", ": ") + ("true" if entry[2] in "Yy" else "false")


def _on_one_line(flat: re.Match[str]) -> str:
    """An object becomes an entry of a list, with its claim's number first."""
    line = " ".join(flat[0].split())
    number = _JSON_ID.search(line)
    return f"{{{number[1]}. {line[1:].replace(number[0], '')}" if number else line


def _without_struck_numbers(text: str) -> str:
    """Struck out beside other numbers they are withdrawn; alone they are the flags."""
    if not _UNSTRUCK_NUMBER.search(_STRUCK.sub("", text)):
        return text
    return _STRUCK.sub(
        lambda struck: "" if struck[0].strip("~#")[:1].isdigit() else struck[0], text
    )


def _in_digits(numerals: re.Match[str]) -> str:
    return re.sub(_NUMERAL, lambda one: str(_ROMAN.index(one[0]) + 1), numerals[0].casefold())
