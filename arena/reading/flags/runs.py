"""Small numbers in digits or words, and the lists and ranges that they form."""

import re
from collections.abc import Iterator

Run = list[re.Match[str]]

_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
CARDINALS = frozenset(_CARDINALS.split())
SPELT = {word: n for words in (_CARDINALS, _ORDINALS) for n, word in enumerate(words.split(), 1)}
NAME = (
    r"(?:(?:claim|statement|assertion|sentence|item|number"
    r"|no(?<!(?<!\d)\d no)(?<!a no)(?=s?\.? ?#?\d)|nr|fact|line|point|id"
    r"|index)s?(?:-|[.:]? ?#?)|#|[cqs](?=\d))"
)
SINGULAR = re.compile(r"(?: (?:is|was|seems|looks|sounds|isn't|checks|holds)|'s)\b")
_ONE = (
    r"(?:(?<![\d$])(?<!\d[.:])(?<![(=]-)(?!\d-\d-\d)(?<!\d-\d-)(?!(?<=\d-)\d-\d)"
    r"(?:(?<![a-z]{2}-)|(?<=claim-))\d\d?(?:st|nd|rd|th)?\b(?![%°]"
    r"|'(?!s\b)|[.:]\d"
    r"|,\d{3}|-[a-z]{2})"
    r"|\b(?:second[ -](?:to[ -])?last|next[ -]to[ -]last|last but one|penultimate"
    r"|second from (?:the )?(?:bottom|end|last)|opener|closer(?<=the closer)(?= is| and|[.,])|last"
    r"|(?:opening|closing|top|bottom)(?= (?:one|claim|statement|item|entry|line|of the list"
    r"|two|three|four)\b)"
    rf"|final|{'|'.join(SPELT)})\b(?!-))"
    r"(?! answer| verdict| round| time| word)"
)
# How names and numbers begin: most words are passed over at a glance.
_INITIALS = "cl|as|st|it|n[eioru]|f[aio]|l[ai]|p[eo]|i[dn]|on|t[ehw]|s[ei]|e[il]|op|(?:to|bo)[pt]"
_NUMBER = re.compile(
    rf"(?<![a-z])(?=[\d#]|[cqs]\d|{_INITIALS})(?P<name>{NAME})?(?P<number>{_ONE})(?: (?:one"
    rf"|claim|statement|item|fact|bullet|entry|assertion|sentence|of the list|from the top)\b"
    r"|(?<=[a-z]) (?:ones|claims|statements|items|entries)\b)?"
)
_JOINER = re.compile(r"\)?(?: ?[,&+/] ?| )(?:(?:and|n|or|nor|plus|y|et|und|и|&) )?(?:the )?\(?")
_RANGE = re.compile(r" ?(?:-|to|through|thru|\.\.) ?")


def find_runs(sentence: str, start: int) -> Iterator[Run]:
    """Numbers that form one list. In "3, 7, and 5 is fine" the list ends before the 5."""
    run: Run = []
    for number in _NUMBER.finditer(sentence, start):
        if run:
            gap = sentence[run[-1].end() : number.start()]
            alone = "," in gap and SINGULAR.match(sentence, number.end()) is not None
            alone = alone or (
                gap == ", and " and len(run) == 1 and sentence.startswith(" ", number.end())
            )
            closes_aside = gap.startswith(")") and sentence[run[-1].start() - 1] != "("
            opens_aside = gap.endswith("(") and not gap.startswith(")")
            mixed = run[-1]["number"][0].isdigit() != number["number"][0].isdigit()
            mixed = (mixed and "and" not in gap) or (gap == " " and _is_counted(run[-1], number))
            mixed = mixed or (run[-1]["number"] in CARDINALS) != (number["number"] in CARDINALS)
            closes_aside = closes_aside or (gap.startswith(")") and _glosses(sentence, run[-1]))
            if (
                alone
                or mixed
                or closes_aside
                or opens_aside
                or not (_JOINER.fullmatch(gap) or _RANGE.fullmatch(gap))
            ):
                yield run
                run = []
        run.append(number)
    if run:
        yield run


def claims_of(sentence: str, run: Run, count: int) -> tuple[int, ...]:
    claims: list[int] = []
    for i, match in enumerate(run):
        word = match["number"]
        if word[0].isdigit():
            n = int(word.rstrip("stndrh"))
        else:
            n = SPELT.get(word) or _place(word, count)
        if not 1 <= n <= count:
            return tuple(claims) if len(claims) > 1 else ()
        if i and _RANGE.fullmatch(sentence, run[i - 1].end(), match.start()):
            claims += range(claims[-1] + 1, n)
        claims.append(n)
    return tuple(dict.fromkeys(claims))


def _place(word: str, count: int) -> int:
    if word in ("opening", "opener", "top"):
        return 1
    return count if word in ("last", "final", "closing", "closer", "bottom") else count - 1


def _glosses(sentence: str, number: re.Match[str]) -> bool:
    """The 28 of "3 (28) and 8" is no part of the list."""
    return sentence[max(0, number.start() - 3) : number.start() - 2].isdigit()


def _is_counted(number: re.Match[str], following: re.Match[str]) -> bool:
    """The 2 of "2 claims: 1 and 8" is no part of the list."""
    return not number["name"] and (following["name"] or "").startswith(("claims", "statements"))
