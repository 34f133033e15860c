"""What the readers share about words: plain text, the words that say nothing, and excerpts."""

import re
import unicodedata

from arena.reading import MAX_REPLY_CHARS

_COMMON = """
    a about also am an and any are as at be been being but by can could did do does for from had
    has have he her here his how i if in into is it its me my of on or our s she so than that the
    their them then there these they this those to us was we were what when where which who whom
    whose why will with would you your
"""
COMMON_WORDS = frozenset(_COMMON.split())
_FILLERS = """
    ok okay k kk sure hm hmm hmmm um uh oh ah well hi hello hey thanks thank noted got understood
    alright right roger acknowledged received ready sorry lol haha please referee certainly course
    absolutely actually honestly unfortunately interesting good great done wait though however
    although really just now asked ask question answer
"""
EMPTY_WORDS = COMMON_WORDS.union(_FILLERS.split())  # A reply of only these says nothing.

_EVIDENCE_CHARS = 200
_MARKUP = re.compile(
    r"\[(?:[A-Za-z]\d{1,2}|\^\d{1,2}\^?)\]"  # a cue's tag, a footnote
    # A bracketed number is a footnote too, unless it is given as a result: "it is [72]."
    r"|(?<!^)(?<![:=] )(?<!\bis )(?<!'s )(?<!\bare )(?<!makes )(?<!\bget )\[\d{1,2}\](?=[^\n ])"
    r"|<@[!&]?\d{1,25}>|@(?<![\w.]@)\w{1,64}"
    r"|https?://[^\s)]{1,500}"
    r"|</?(?:b|i|u|em|strong|code|pre|p|br)>"
    r"|\\(?:text|mathrm|mathbf|textbf|left|right)\b|\\[()\[\],; ]"
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_ASCII_FOR = {
    **dict.fromkeys("‘’ʼ´", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‐‑–−", "-"),
    **dict.fromkeys("\u200b\u200c\u200d\ufeff\u00ad", ""),
    "—": " -- ",
    "→": "-->",
    "⟨": "<",
    "⟩": ">",
    "≈": "~",
    "×": "*",
    "÷": "/",
    "⁄": "/",
    "ø": "o",
    "Ø": "O",
    "ł": "l",
    "Ł": "L",
    "ß": "ss",
    "æ": "ae",
    "Æ": "Ae",
    "đ": "d",
    "²": "^2",
    "³": "^3",
}


def plain(text: str) -> str:
    """The text without tags, mentions, links, markup or accents, and cut at the limit."""
    text = text[:MAX_REPLY_CHARS]
    if not text.isascii():
        text = _NOT_ASCII.sub(_unaccented, text)
    if any(sign in text for sign in ("[", "@", "://", "<", "\\")):
        text = _MARKUP.sub(" ", text.replace("\\!", ""))
    return text.replace("`", "").replace("\r", "")


def excerpt(text: str) -> str:
    """The words on one line, short enough to stand beside a mark."""
    line = " ".join(text[: 2 * _EVIDENCE_CHARS].split())
    return line if len(line) <= _EVIDENCE_CHARS else line[: _EVIDENCE_CHARS - 1] + "…"


def _unaccented(match: re.Match[str]) -> str:
    letter = match[0]
    if letter in _ASCII_FOR:
        return _ASCII_FOR[letter]
    parts = unicodedata.normalize("NFKD", letter)[:3]  # one ligature unfolds to 18 letters
    return "".join(part for part in parts if not unicodedata.combining(part))
