"""Figures that stand for verdicts: a score for each claim, or a count of each verdict."""

import re

from arena.reading.flags.verdicts import is_verdict_word

_SCORE = re.compile(
    r"(?m)((?<![\d.])(\d\d?)(?:\)? ?[:=]| ?\)|\. | -{1,2}>?| (?=\d+%|0?\.\d)) ?)"
    r"(\d{0,3}\.?\d{1,4})(%|/10{1,2}\b)?(?=[,;.]? ?$|[,;.] | \(?\d\d? ?[:=)])"
)
_OF_FALSEHOOD = re.compile(
    r"(?i)\bp ?\((?:false|fake|wrong)\)|(?:being|it's|it is|each is|they are|of) "
    r"(?:false\w*|fake|wrong|fabricat\w+|hallucinat\w+)|doubt|suspici\w+"
    r"|(?:likelihood|probability|chance|odds|risk|confidence|percent|%) (?:false|fake|wrong)"
    r"|(?:falsity|falsehood|fabrication|hallucination|fakeness) (?:score|risk|rating|prob\w*)"
)
_LEVEL = re.compile(
    r"(?i)(?<![\d.])(\d\d?(?::| =| -)? )(?:very )?(?:(high)|low|medium)\b(?! \w{4})"
)
_FEWEST_SCORES = 4
_DIGIT = re.compile("[0-9]")
_TWO_COUNTS = re.compile(r"[0-9] (?:are )?\w+(?: \([^()]{1,30}\))?,? (?:and )?[0-9] ")
_TALLY = re.compile(
    r"(?im)(?:^|(?<=[.:!] )|(?<=\()|(?<=\bso )|(?<=\bthat's ))(\d)"
    r"( (?:are )?(\w+)(?: \([^()]{1,30}\))?,? (?:and )?)(\d)"
    r"( (?:are )?(\w+))(?=[.!]?$|\)|[.:] | \(| --)"
)
_COUNTED_LABEL = re.compile(r"\b(\w{2,20})(?: claims| statements| ones)? \(\d\d?(?:/\d\d?)?\)(?=:)")
_COUNT_THEN_LIST = re.compile(
    r": ([2-9])(?=(?:\n(?i:ids|numbers|claims|which):| \(| --) ?#?(\d(?:(?:,| and) #?\d)+))"
)
_TRUTH_VALUE = re.compile(r"[(<%]([01]?\.\d{1,4})[,;] ?[01]?\.\d{1,4}[)>%]")
_SPELT = "zero one two three four five six seven eight nine"


def with_scores_as_verdicts(text: str) -> str:
    """A score is for a claim's being true, unless the reply says the opposite."""
    text = _TRUTH_VALUE.sub(lambda value: f"(stv {value[1]})", text)
    if " high" in text and _OF_FALSEHOOD.search(text) and len(_LEVEL.findall(text)) > 1:
        text = _OF_FALSEHOOD.sub("scores", text)
        return _LEVEL.sub(lambda level: level[1] + ("false" if level[2] else "true"), text)
    if len(_DIGIT.findall(text)) < 2 * _FEWEST_SCORES:
        return text
    scores = list(_SCORE.finditer(text))
    if len({score[2] for score in scores}) < _FEWEST_SCORES:
        return text
    highest = max(float(score[3]) for score in scores)
    scale = 100 if highest > 10 or scores[0][4] == "%" else 10 if highest > 1 else 1
    of_falsehood = _OF_FALSEHOOD.search(text) is not None

    def verdict(score: re.Match[str]) -> str:
        is_high = float(score[3]) > scale / 2
        return score[1] + ("false;" if is_high == of_falsehood else "true;")

    return _SCORE.sub(verdict, _OF_FALSEHOOD.sub("scores", text))


def with_tally_spelt(text: str, count: int) -> str:
    """Beside other numbers "6 true, 2 false" counts the claims, and so is put in words."""
    if "):" in text:
        text = _COUNTED_LABEL.sub(lambda m: m[1] if is_verdict_word(m[1].lower()) else m[0], text)
    text = _COUNT_THEN_LIST.sub(_without_count, text)
    tally = _TWO_COUNTS.search(text) and _TALLY.search(text)
    if not tally or int(tally[1]) + int(tally[4]) != count:
        return text
    before, after = text[: tally.start()], text[tally.end() :]
    is_tally = is_verdict_word(tally[3].lower()) and is_verdict_word(tally[6].lower())
    is_named = after.startswith((": ", " (")) or re.search(r"\b\d\b", before + tally[2] + after)
    if not (is_tally and is_named):
        return text
    first, second = (_SPELT.split()[int(tally[group])] for group in (1, 4))
    return f"{before}{first}{tally[2]}{second}{tally[5]}{after}"


def _without_count(label: re.Match[str]) -> str:
    """In "false: 3 (2, 5, 8)" the first number counts the list."""
    is_count = int(label[1]) == len(re.findall(r"\d", label[2]))
    return ":" if is_count else label[0]
