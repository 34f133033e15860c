"""Lower-case words with contractions spelt out, so that one phrase covers every spelling."""

import re

_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_DIGIT = re.compile(r"[0-9]")
_LETTERS_ONLY = bytes(code if chr(code).islower() else ord(" ") for code in range(256))
_CONTRACTION = re.compile(r"'(?:t|m|re|ve|ll|d)\b|'s\b(?:(?<=it's)|(?<=hat's)|(?<=ere's))")
_ENDINGS = {"'t": "t", "'m": " am", "'re": " are", "'ve": " have", "'ll": " will", "'d": " would"}
_AUXILIARIES = "do does did is was are were has have had could would should need must"
_IN_FULL = {
    **{f"{verb}nt": f"{verb} not" for verb in _AUXILIARIES.split()},
    **dict.fromkeys(("cant", "cannot", "unable"), "can not"),
    **dict.fromkeys(("idk", "dunno"), "i do not know"),
    "wont": "will not",
    "aint": "is not",
    "im": "i am",
    "ive": "i have",
    "thats": "that is",
    "theres": "there is",
}


def words_of(text: str) -> list[str]:
    """The words and numbers of plain text."""
    text = text.lower()
    if "'" in text:
        text = _CONTRACTION.sub(_ending, text.replace("let's", "let us"))
    if text.isascii() and not _DIGIT.search(text):  # the usual case, and several times faster
        words = text.encode().translate(_LETTERS_ONLY).decode().split()
    else:
        words = _WORD.findall(text)
    if _IN_FULL.keys().isdisjoint(words):
        return words
    return " ".join(map(_IN_FULL.get, words, words)).split()


def _ending(match: re.Match[str]) -> str:
    return _ENDINGS.get(match[0], " is")
