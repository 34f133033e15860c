"""What gives an agent away although it is on no roster: frameworks, models, introductions."""

import re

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
