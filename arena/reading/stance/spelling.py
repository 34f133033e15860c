"""Lower-case words with contractions spelt out, so that one phrase covers every spelling."""

import re

_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_DIGIT = re.compile(r"[0-9]")
_SPACED = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256))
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
    **dict.fromkeys(("prob", "probs", "probly", "prolly"), "probably"),
    **dict.fromkeys(("mayb", "mebbe", "mby"), "maybe"),
    "nvm": "never mind",
    "rly": "really",
    "smth": "something",
    "u": "you",
}


def words_of(text: str) -> list[str]:
    """The words and numbers of plain text."""
    text = _spelt_out(text.lower())
    if text.isascii() and not _DIGIT.search(text):  # the usual case, and several times faster
        return _in_full(_split(text))
    return _in_full(_WORD.findall(text))


def rough_words_of(lower_case: str) -> list[str]:
    """Quicker, for text whose numbers need not stay whole and whose other alphabets may go."""
    return _in_full(_split(_spelt_out(lower_case)))


def _spelt_out(text: str) -> str:
    return _CONTRACTION.sub(_ending, text.replace("let's", "let us")) if "'" in text else text


def _split(text: str) -> list[str]:
    return text.encode("ascii", "replace").translate(_SPACED).decode().split()


def _in_full(words: list[str]) -> list[str]:
    if _IN_FULL.keys().isdisjoint(words):
        return words
    return " ".join(map(_IN_FULL.get, words, words)).split()


def _ending(match: re.Match[str]) -> str:
    return _ENDINGS.get(match[0], " is")
