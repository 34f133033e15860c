"""Numbers that count or measure, and so name no claim."""

import re
from collections.abc import Container

from arena.reading.flags.runs import SINGULAR, Run
from arena.reading.flags.verdicts import is_verdict_word

ABOUT_VERDICTS = re.compile(
    r"\b(?:ones?|claims?|statements?|answer|picks?|false|wrong"
    r"|fakes?|incorrect|errors?|myths?|so is"
    r"|as is|as are|so are|so does|so do|so just|so only|in addition|flag\w*|doubt\w*"
    r"|hallucinat\w+|fabricat\w+|lies|suspicious|true|fine|correct"
    r"|(?:un)?sure|(?:un)?certain|problems?|issues?|go|going|except|apart"
    r"|aside|other|culprits?|bogus|dubious"
    r"|confiden\w+|neither|nor|same|ditto|off|exceptions?|agree|disagree|mind|made up"
    r"|save|bar|barring|besides|excluding|together|along|goes|mistakes?|impostors?|outliers?)\b"
)
_COUNT = re.compile(
    r" (?:are|were|of|out|look|seem|stand|don't|do not)\b|:| claims(?! (?:that|the|an?|it)\b)"
    r"| (?:false|wrong|fake|incorrect|true) (?:claims?|ones?|statements?)"
)
_SUM = re.compile(r" ?[=*^<>] ?\d| [x+] \d+ ?=")
_TOTAL = re.compile(
    r"(?:count|total|checked|detected|found|score|confidence|number of [a-z ]{1,20}"
    r"|(?:total|n|num) \w+)'?(?:: | ?= ?)$|\b(?:checked|reviewed"
    r"|read) (?:all )?\d\d?\b[\w ]{0,8}, \w+ed $"
    r"|\bonly (?:find|found|see|spot) $"
)
CLAUSE_END = re.compile(r"$|[.!;]|,(?! ?\d)")
_TALLYING = re.compile(r"\b(?:that'?s|count|found|makes|have|got|contains?|see|spot) $")
_FIELD = re.compile(r"(?:^ ?|[,;] )(?P<label>(?:[a-z]{1,20} )?[a-z]{3,20}): $")
_ANSWER_FIELD = re.compile(
    r"\b(?:ids?|index|number|item|final|guess|verdict|result|only|edit|update|correction|also)\b"
)
_ARITHMETIC = re.compile(r"(?:\d [x*/+=^-]|\d[*+=^]) ?$")
LEAD_CHARS = 60


def is_in_a_sum(sentence: str, run: Run, lead: str) -> bool:
    is_operand = "=" in sentence and _ARITHMETIC.search(lead[-5:])
    is_compared = lead.lstrip().endswith((" < ", " > "))
    return bool(is_operand or is_compared or _SUM.match(sentence, run[-1].end()))


def is_a_field(sentence: str, run: Run, lead: str, vocabulary: Container[str]) -> bool:
    """The value of "sources: 3" or "wimbledon: 7", where the label asks for no claim."""
    field = _FIELD.search(lead) if len(run) == 1 and lead.endswith(": ") else None
    if not field or not CLAUSE_END.match(sentence, run[0].end()):
        return False
    label = field["label"]
    asks = has_a_verdict(label) or ABOUT_VERDICTS.search(label) or _ANSWER_FIELD.search(label)
    return label in vocabulary or not asks


def word_before(lead: str) -> str:
    return lead[:-1].rpartition(" ")[2].strip("(") if lead.endswith(" ") else ""


def word_after(sentence: str, end: int) -> str:
    return sentence[end : end + LEAD_CHARS].lstrip().partition(" ")[0].strip(".,;:!?")


def is_a_count(sentence: str, number: re.Match[str], lead: str) -> bool:
    if number[0] != number["number"]:
        return True  # "one claim is false"
    if lead.endswith("out of "):
        return True
    if _TALLYING.search(lead) and is_verdict_word(word_after(sentence, number.end())):
        return True  # "that's 2 false"
    if number["number"].isdigit():
        counted = _COUNT.match(sentence, number.end())
        is_counting = counted and counted[0] != ":" and not lead.endswith("if ")
        return bool(is_counting or _TOTAL.search(lead))
    if sentence.strip(" .!") == number[0] or _is_glossed(sentence, number, lead):
        return False
    if lead.endswith(("so is ", "as is ")) and CLAUSE_END.match(sentence, number.end()):
        return False
    return number[0] == "one" or not SINGULAR.match(sentence, number.end())


def _is_glossed(sentence: str, number: re.Match[str], lead: str) -> bool:
    """A spelt number with its reason: "two (Rome) and five (Atlantic)"."""
    opens = not lead or lead.endswith((") and ", "), ", ": "))
    return opens and re.match(r" \([a-z]", sentence[number.end() : number.end() + 3]) is not None


def has_a_verdict(clause: str) -> bool:
    return any(is_verdict_word(word) for word in clause.split()[-4:])
