"""Takes out of a text whatever tells which agent wrote it, or was asked.

There are two kinds of clue. The names, handles and ids of a tournament's agents come from its log,
and are matched in any case and spacing. Frameworks, models and self-introductions are on no roster,
so they are listed below. A word of the second kind stays if the task itself uses it.
"""

import builtins
import re
import unicodedata
from collections.abc import Iterable

from arena.log.entries import Agent

HIDDEN = "[hidden]"

FRAMEWORKS = (
    "OmegaClaw", "OpenClaw", "NanoClaw", "MeTTaClaw", "ZeroClaw", "PicoClaw", "IronClaw",
    "Clawdbot", "Moltbot", "Hermes Agent", "Nous Research",
)  # fmt: skip
# A task may be about Claude Monet or a llama, so these stay wherever the task uses them.
MAKERS = (
    "Hermes", "Hyperon", "OpenCog", "SingularityNET", "AtomSpace", "MeTTa", "PeTTa", "LangChain",
    "AutoGPT", "Claude", "Anthropic", "ChatGPT", "GPT", "OpenAI", "Gemini", "Gemma", "Llama",
    "Qwen", "DeepSeek", "Mistral", "Grok", "Kimi", "MiniMax", "SmolLM",
)  # fmt: skip
MASCOTS = "🦞🦀☤⚕"

# These build up to INTRODUCTION, which finds such phrases as "As an AI model made by Acme" and
# "my name is Ada". Names that have been hidden already count as names.
_HIDDEN = re.escape(HIDDEN)
_PROPER = rf"(?:(?-i:[A-Z])[\w-]{{1,30}}(?:\.\d+)?|{_HIDDEN})"
_NAME = rf"{_PROPER}(?: {_PROPER}){{0,2}}"
_SORT = rf"(?:{_HIDDEN}|(?:agent|assistant|(?:chat)?bot|AI|LLM|language model|instance)\b)"
_MADE = r"(?:made|built|trained|developed|created|powered|running|based) (?:by|on|with)"
_ROLE = (
    rf"(?:an?|the|your) (?:(?!not )[\w-]{{1,20}} ){{0,3}}?{_SORT}(?:[ -]{_SORT}){{0,3}}"
    rf"(?:,? (?:{_MADE}|from|named|called) {_NAME}){{0,2}}"
)
_I_AM = r"\bI(?: am|['’]m)"
INTRODUCTION = re.compile(
    "|".join(
        (
            rf"(?:\b(?-i:As|Being)|(?<=, )as|\bspeaking as|{_I_AM}) (?:{_NAME}, )?{_ROLE}",
            rf"\b(?:my name is|{_I_AM} called|you can call me) {_NAME}",
            rf"{_I_AM} (?-i:(?![A-Z]+\b)){_NAME}(?=[,.!])",
            rf"(?:\bI(?: am|['’]m| was) {_MADE}|\bI run on) {_NAME}",
        )
    ),
    re.IGNORECASE,
)


SHORT_NAME = 2  # letters; "Al" or "Q" is a name only as it is spelt
LONG_NAME = 7  # letters; a name this long is hidden even inside another word
MIN_ID = 4  # characters; a shorter id could not be told from a number in an answer
_COMMON = frozenset({"the", "and", "bot", "agent", "assistant"})
_PLAIN_KINDS = _COMMON | {"model", "house", "custom", "other"}  # tasks and answers need these words

_LETTER, _LOWER = "A-Za-zÀ-ÖØ-öø-ÿ", "a-zß-öø-ÿ"
# A word also begins and ends where an identifier changes case or meets "_" or a digit.
_START = rf"(?-i:(?<![{_LETTER}])|(?<=[{_LOWER}])(?=[A-Z]))"
_END = rf"(?:s?(?![{_LETTER}])|(?-i:(?=[A-Z][{_LOWER}])))"
_GAP = r"[\s_*`\\.-]{0,3}"
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|\d+")
_TAG = re.compile(r"(?<!\w)[\[(【] ?([A-Za-z]\d{1,2}) ?[\])】]|(?<![^\W_])([A-Z]\d{1,2})(?![^\W_])")
_STYLED = re.compile("[Ａ-Ｚａ-ｚ＠＿\U0001d400-\U0001d6a3]")
_UNSEEN = re.compile(
    f"[\0-\x08\x0b-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff{MASCOTS}]"
)
_SEVERAL = re.compile(rf"{_HIDDEN}(?:,? ?{_HIDDEN}| ?\({_HIDDEN}\))+")


class Mask:
    """Hides the names of all agents in every text, so what is hidden does not show who wrote it."""

    def __init__(self, agents: Iterable[Agent], tags: Iterable[str] = ()) -> None:
        """An agent may come several times, once for each name that it went by."""
        # A word is one part of a name. A stem is a handle without its "bot", if that is a word.
        names, words, ids, stems = {*FRAMEWORKS}, set[str](), set[str](), set[str]()
        for agent in agents:
            handle, name = agent.handle.removeprefix("@"), _plain(agent.name)
            stem = re.sub(r"[_.]?bot$", "", handle)
            names |= {handle, name, _unaccented(name)}
            names |= {k for k in (agent.kind, agent.architecture) if k.lower() not in _PLAIN_KINDS}
            (stems if stem.isalpha() else names).add(stem)
            words |= {*re.findall(r"[^\W\d_]{3,}", f"{name} {_unaccented(name)}")}
            ids |= {agent.id} if len(agent.id) >= MIN_ID else set()
        words = {word for word in words if word.lower() not in _COMMON}
        self._tags = frozenset(tags)
        self._always = _any_of(
            *(rf"(?<![\d.]){re.escape(one)}(?!\d)" for one in _longest_first(ids)),
            r"@\w{1,40}bot\b",
            *(f"@?{_spellings(name)}" for name in _longest_first(names)),
            *(_part_of_name(word) for word in _longest_first(words)),
        )
        # "@memory_bot" may sign as "Memory", but the ordinary word "memory" in a sentence stays.
        self._unless_in_task = _any_of(
            *(rf"{_spellings(name)}(?:-?\d[\w-]*(?:\.\d+)?)?" for name in MAKERS),
            *(
                rf"(?-i:(?!(?<=[a-z] ){stem}\b)){_spellings(stem)}"
                for stem in _longest_first(stems)
            ),
        )

    def __call__(self, text: str, task: str = "") -> str:
        """`task` is what the referee said. Its words are no sign of any one agent."""
        task = task.casefold()

        def unless_in_task(found: re.Match[str]) -> str:
            used = re.search(rf"\b{re.escape(found[0].casefold())}\b", task)
            return found[0] if used else HIDDEN

        def tag(found: re.Match[str]) -> str:
            if (found[1] or found[2]).upper() not in self._tags:
                return found[0]
            return HIDDEN if found[1] else unless_in_task(found)

        text = self._always.sub(_unless_builtin, _plain(text))
        text = self._unless_in_task.sub(unless_in_task, _TAG.sub(tag, text))
        return _SEVERAL.sub(HIDDEN, INTRODUCTION.sub(unless_in_task, text))


def _unless_builtin(found: re.Match[str]) -> str:
    """If an agent is called Max, the calls of max() in programs must still be readable."""
    is_call = found.string.startswith("(", found.end()) and hasattr(builtins, found[0])
    return found[0] if is_call else HIDDEN


def _spellings(name: str) -> str:
    """The name in any case, with its words run together or set apart in any usual way."""
    words = _WORD.findall(name)
    letters = len("".join(words))
    if letters <= SHORT_NAME:
        return rf"(?<![A-Za-z\d])(?-i:{re.escape(name)})(?![A-Za-z\d])"
    body = _GAP.join(map(re.escape, words))
    return body if letters >= LONG_NAME else f"{_START}{body}{_END}"


def _part_of_name(word: str) -> str:
    """A short part is left alone inside an identifier, such as MAX_YEAR."""
    return _spellings(word) if len(word) > 4 else rf"(?<![^\W_])(?<!\w_){word}(?!_?[^\W_])"


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


def _longest_first(names: Iterable[str]) -> list[str]:
    return sorted(filter(str.strip, names), key=lambda name: (-len(name), name))


def _plain(text: str) -> str:
    """Without the invisible characters and styled letters that would hide a name from a search."""
    text = _STYLED.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return unicodedata.normalize("NFC", _UNSEEN.sub("", text))


def _unaccented(name: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name))
