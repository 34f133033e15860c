"""Many notations made one: LaTeX, Markdown, Narsese, JSON, tables and spelt-out numbers.

Line breaks are kept, so a line of the result is the same line of the reply.
"""

import html
import re

from arena.reading.truth.halves import CONFIDENCE, FREQUENCY
from arena.reading.truth.spelt import with_digits, with_pairs_in_decimals
from arena.reading.truth.tables import without_tables

_LATEX = {
    **dict.fromkeys(["to", "rightarrow", "longrightarrow", "mapsto", "subseteq"], " --> "),
    **dict.fromkeys(["leftrightarrow", "longleftrightarrow"], " <-> "),
    **dict.fromkeys(["implies", "vdash", "therefore"], " ==> "),
    **dict.fromkeys(["times", "cdot", "ast"], " * "),
    **dict.fromkeys(["approx", "simeq", "sim"], " ~ "),
    **dict.fromkeys(["frac", "dfrac", "tfrac"], "frac"),
    "langle": "<",
    "rangle": ">",
    "boxed": " answer: ",
    "min": "min",
    "max": "max",
    "div": "/",
}
_SIGNS = str.maketrans(
    {
        **dict.fromkeys("⟶➔➜➝➞➡⭢↦⇢⇾⇨⇀↝⤳⟼⊂⊆⊑∈", " --> "),
        **dict.fromkeys("↔⟷⇔", " <-> "),
        **dict.fromkeys("⇒⟹⊢∴", " ==> "),
        **dict.fromkeys("·⋅∙∗✕", "*"),
        **dict.fromkeys("≃≅", "~"),
        **dict.fromkeys("〈‹", "<"),
        **dict.fromkeys("〉›", ">"),
        "\ufe0f": "",
        "。": ". ",
        "′": "",
        "−": "-",
        "⁄": "/",
    }
)
_N = r"\d{0,3}\.?\d{1,20}"

# Each rewrite runs only when one of its signs is in the text.
_REWRITES = [
    (signs, re.compile(pattern, re.MULTILINE), replacement)
    for signs, pattern, replacement in [
        (["\t", "  "], r"[ \t](?:[ \t]+|(?<=\t))", " "),
        (["</"], r"<(\w{1,20})>([^<>\n]{0,20}(?:--> ?\w{1,40})?)</\1>", r" \1: \2, "),
        (["$0", "$1."], r"\$[01]\.\d+(?:;[01]\.\d+){1,2}\$", ""),  # a Narsese budget
        (["...."], r" ?\.{4,} ?", ": "),
        (["1. ", "0. ", ".)"], r"(?<=stv [01])\.(?= )|(?<=\d [01])\.(?=\))", ".0"),
        (["_f", "_c"], r"\b[a-z]{3,12}_([fc])(?= ?[=:])", r"\1"),
        (["priority="], r"\bpriority=[\d.]++ (?:truth: )?", ""),  # OpenNARS for Applications
        (["):", ") ="], rf"\(({FREQUENCY}|{CONFIDENCE})\)(?=:| =)", r"\1"),
        (["10-", "10^"], r"(?<=\d) ?[*x] ?10\^?[({]?-(\d)[)}]?", r"e-\1"),
        (["conf", "c="], r"(\.\d{1,9}+)(?=conf|c=)", r"\1 "),
        (["~~"], r"~~[^~\n]{1,200}~~", " "),
        (["$"], r"\$(?![a-z1-9]\b ?(?:-|[a-z]{2}|[,)]))", ""),
        (["frac"], r"frac\{ ?([\d.]{1,20}) ?\}\{ ?([\d.]{1,20}) ?\}", r"\1/\2"),
        (["{"], r"(?<![c}])\{ ?([\d.]{1,20}%?) ?\}", r"\1"),
        (["{"], r"\{ ?([a-z][a-z _-]{0,30}:?|,) ?\}", r"\1"),
        (["_{"], r"_\{ ?(\w{1,20}) ?\}", r"_\1"),
        (["_ "], r"(?<=\b[fc]_) ", ""),
        (["**", "__"], r"\*\*|__", ""),
        (["*f*", "*c*"], r"(?<![\w)])\*([fc])\*(?!\w)", r"\1"),
        (["\n*"], r"(?<=\n)\*(?=[^* ][^*\n]{0,200}$)", "correction: "),
        (["- ", "* ", "•", "#", "> "], r"\A ?(?:[-*•>]|#{1,6}) ", ""),
        (["\n"], r"\n ?(?:[-*•>]|#{1,6}) ", "\n"),
        (["*"], r"(?<![\w)(])(?<![\w)] )\*|(?<!\()\*(?! ?[\w(.])|(?<= )\*(?=[a-z]{3})", ""),
        (["_"], r"\b_(?=[a-z]|\d?\.\d)|(?<=[a-z\d%])_\b", ""),
        (['"'], '"', ""),
        (["'"], r"(?<![a-z])'|'(?![a-z])", ""),
        (["percent", "per cent", " %"], r"(?<=\d) ?per ?cent\b|(?<=\d) %(?![\d.])", "%"),
        (
            [","],
            r",(?=\d)(?:(?<=(?<![\d.])[01],)(?=\d++(?!\.\d))|(?<=(?<![\d.])\d\d,)(?=\d\d?%))",
            ".",
        ),
        (["%"], rf"(?<!\d)% ?({_N}) ?[;,] ?({_N}) ?%", r" (stv \1 \2)"),
        (["-0.", "-."], r"(?<![\d.])(0?\.\d{1,9}+)-(0?\.\d{1,9}+)(?! ?[=)*])", r"\1 or \2"),
        (["= c", "=c"], rf"\bf ?= ?c ?= ?({_N})(?! ?[*/\d])", r"f = \1, c = \1"),
        (["f.", "c.", "f0", "c0"], r"([fc])(?=0?\.\d)(?<=\b.)", r"\1="),
        (
            [" c"],
            r"f(?<=\bf)[ =:]{0,3}([1-9]\d),? c[ =:]{0,3}([1-9]\d)\b(?![%.]\d|%)",
            r"f=0.\1 c=0.\2",
        ),
        (["fifty", "50"], r"\b(?:fifty.fifty|50[/-]50)\b", "0.5"),
        (
            ["and c"],
            rf"\b(?:f|frequency) and c(?:onfidence)? (?:are |both |come to ){{1,3}}(?>({_N}))"
            r"(?=\.?$|[.;] )",
            r"f = \1, c = \1",
        ),
        (["ish"], r"(?<=\d)-?ish\b", ""),
        (["full f"], r"\bfull frequency\b(?! ?[(\d])", "frequency 1.0"),
        (["q.", "f."], r"\b(freq|conf)\.(?= ?[=:~\d]| \.\d)", r"\1"),
        (["*"], rf"(?<=[\d%]) \* (?=(?:[fc]|{FREQUENCY}|{CONFIDENCE})[ :]+[01]?\.\d)", ", "),
        (["/"], rf"(?<=[\d%]) ?/ ?(?=(?:[fc]|{FREQUENCY}|{CONFIDENCE})[ =:~]+\.?\d)", ", "),
        (["between"], rf"\bbetween (0?\.\d{{1,9}}) and ({_N})", r"\1 or \2"),
        (["<-", "<="], r"<(?:-{1,3}|=)>", " <-> "),
        (["->", "- >"], r"-(?<![<-]-)-{0,2} ?>", " --> "),
        (["=>"], r"={1,2}>", " ==> "),
        (["{"], r"\{", "("),
        (["}"], r"\}", ")"),
        (["  "], r"  +", " "),
        (["(f)", "(c)", "(s)"], rf"\b({FREQUENCY}|{CONFIDENCE}) ?\([fcs]\)", r"\1"),
        (
            ["c"],
            rf"(?=[flps\u0100-\uffff])\b(?<!')(?:f|s|{FREQUENCY})"
            rf"(?: ?[,;/&] ?| and (?:the |a )?| )(?:c|{CONFIDENCE})\b",
            "stv",
        ),
    ]
]


def unified(plain_text: str) -> str:
    text = plain_text.lower()
    if "&" in text:
        text = re.sub(r"&(?:lt|gt|amp|quot);", lambda entity: html.unescape(entity[0]), text)
    if not text.isascii():
        text = text.translate(_SIGNS)
    if "\\" in text:
        text = re.sub(r"\\(?:begin|end)\{\w{1,20}\*?\}|\\\\|&", " ", text)
        text = re.sub(r"\\([a-z]*)", lambda command: _LATEX.get(command[1], ""), text)
    text = without_tables(with_digits(text))
    for signs, pattern, replacement in _REWRITES:
        for sign in signs:
            if sign in text:
                if pattern.search(text):  # several times quicker than a `sub` that finds nothing
                    text = pattern.sub(replacement, text)
                break
    return with_pairs_in_decimals(text)
