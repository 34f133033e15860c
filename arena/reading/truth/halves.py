"""The number that a label such as `c =` or "confidence" stands for, past any shown working."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

FREQUENCY = (
    r"fre[qc]u?[ea]?n[csz](?:y|e|ia)?|freq|strength|probability|likelihood"
    r"|частота|频率"
)
CONFIDENCE = (
    r"[ck]onfid?[ea]n[csz][ea]?|conf|certainty|sureness|reliability"
    r"|уверенность|置信度"
)
# `re` skips quickly to a leading character class, so the look-behind comes second.
NUMBER = (
    r"[\d.](?<![\w.].)(?:(?<=\d)(?:\d{0,2}\.\d{1,20}+|\d{0,3}+)|(?<=\.)\d{1,20}+)"
    r"(?:e-\d\d?)?+%?+(?!\w|\.\d)"
)

_LABEL = re.compile(
    r"(?=[cfklop-s\u0100-\uffff])(?<![a-z0-9$/*+])(?<![/*+] )"
    rf"(?:(?:(?P<f>{FREQUENCY})|{CONFIDENCE}"
    r"|(?P<adjective>confident|sure|certain|(?P<chance>chance|likely|of the time|of cases)))"
    r"(?:_[a-z]{2,12})?(?![a-z0-9])"
    r"|(?:frequencies|confidences)(?=: [\d.]+ -->)"
    r"|(?<![\w'])(?P<letter>[fc]|s(?= ?[=:]))(?:_?[3-9]|_?\d\d\d?|_[a-z]\w{0,12}|new|rev)?"
    r"(?:\([^()\n]{1,40}\))?(?= ?[=:~]| \.?\d| (?:is|of|was|should|comes|stays|becomes|i|we"
    r"|drops|falls|rises|remains|equals|works|ends|lands|goes|at|around|about|unchanged|up|down)\b))"
)
_NUMBER_BEFORE = re.compile(
    rf"(?<!\d [*/+] )(?<!\d[*/+])({NUMBER})\)?(?:,? which is (?:the |my )"
    r"| (?:\(|for (?:how )?|in |on |(?:as |is |for )?(?:the |my )|as )?)$"
)
_OWN_NUMBER = re.compile(
    r" (?:is|of|was|comes|drops|falls|rises|stays|becomes|should|will|would|equals|ends)\b"
    rf"| {NUMBER}(?! (?:{FREQUENCY}|{CONFIDENCE}))"
)
_REMARK = re.compile(
    r"\d%? \((?:[a-z]{2,20} [^()\d\n]{0,80}|(?:was|(?:down |up )?from) [^()\n]{0,40})$"
)
_BARE = re.compile(r"(?: ?[=:~] ?| (?:is |of )?)([01]\.\d{1,20})(?:[,.;)>\]\s]*| and (?:a )?)")
_END = re.compile(
    r"\n(?!\s{0,2}(?:[=~]|\(?\d?\.\d|\(?\d+ ?[*/+]|frac))|[.!?](?: |$)|;| but | while "
)
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_ONLY_IN_BRACKETS = re.compile(rf"[a-z ]*\((?:about |~ ?|= ?)?{NUMBER}\)(?! ?[=*/(~])[^\d]*$")
_NO_RESULT = re.compile(
    r"\b(?=[a-z0])(?:(?:premise|step|source|rule|hop|nal)[ -]?\d\b|0(?: to | and |-)1\b(?!\.\d)"
    rf"|(?<![=/*+] )(?<![=/*+])(?:[wk][\w+]{{0,9}}|[fc]_?\d) ?= ?{NUMBER}(?! ?[*/+])"
    r"|(?:(?:fell|falls|rose|rises|drops|dropped|up|down) by|from|than|below|above"
    r"|at most|at least|shy of|short of|(?<!\d )times|(?:caps?|capped|tops out) at"
    r"|exceeds?|(?:cap|ceiling|limit|maximum) of"
    rf"|under|not|(?:is|was)n't|of the|premises?|either) {NUMBER})"
)
_TIMES = r"(?:[*/+^x-]|times|by|over|plus)"
_TERM = rf"(?:{NUMBER}|§|[a-z]\w?\w?\b)"
_RESULT = re.compile(
    rf"(?=[\d.§a-z])(?:(?P<operands>(?:{NUMBER}|§|\b[a-z]\w?\w?)(?: ?{_TIMES} ?{_TERM}|§)++"
    rf"|{NUMBER}(?:,? {NUMBER}){{1,6}}+(?= ?[=~]| -->))|(?P<number>{NUMBER}))"
)
_RESTATED = re.compile(
    rf"(?:\.\.\.)?\s?(?:[=~]|-->|,? (?:and )?then(?: to)? )\s?({NUMBER})(?! ?[*/+])"
    rf"|[ ,.?!-]{{1,6}}(?:(?:no|sorry|wait|oops|i mean|make that|actually|rather)[ ,:.-]{{1,4}})"
    rf"{{1,3}}({NUMBER})"
    rf"| (?:after|at|for|in) [a-z ]{{0,20}}(?:first|1)\b[a-z ]{{0,10}}(?:,|,? and) ({NUMBER})"
    rf"|[a-z ]{{1,16}}\((?:exactly |precisely |i\.e\.,? )?(0?\.\d++)(?: to be \w+| exactly)?\)"
)
_REVISED = re.compile(
    r"\b(?:but|correct\w{2,3}|actually|really|make (?:it|that)|should (?:be|have been)|call it"
    r"|commit to|go(?:ing)? with|settle on|end(?:s|ing) (?:up )?at"
    r"|(?:then|now|finally|after (?:\w+ ){1,3}?\w+),? it(?:'s| is| becomes| (?:drops|falls) to))"
    rf"[ ,:]{{1,2}}(?:(?:it's|it is|that's|to|about|really|actually) ){{0,3}}({NUMBER})"
    r"(?=[.,;!]?(?: [a-z]|\s*$))(?! (?:is|was|would|for|if)\b)"
)
_AGAIN = re.compile(rf",? (?:or )?(?:about |roughly )?({NUMBER})")
_OTHER = re.compile(rf",? (?:or|to) (?:maybe |possibly |perhaps )?({NUMBER})")
_FRACTION = re.compile(rf"[ =:~]*(?:is |of )?({NUMBER}) ?/ ?({NUMBER})(?:\D*|[ ,)]*and.*)$")
_PRODUCT = re.compile(rf"[ =:~]*((?:{NUMBER} ?\* ?){{1,5}}{NUMBER})[ ,)]*(?:and)? ?$")
_DIRECT = re.compile(
    r"(?:^|[=:~|>]|\b(?:is|of|at|be|to|stays|remains|gives|equals|say|just|it's|therefore|thus|still|exactly))[\s(]*$"
)
_UNRELATED = re.compile(
    r", (?!(?:which|giving|so|i\.e|or|about|roughly|around|at|just|only|that|[\W\d_]|$"
    r"|\w+ing (?:from|to|at)|to|call it|it(?:'s| is)|say|from|i(?:'d|'ll| would| will| get)))|[)\]]"
)
_OF_A_WEIGHT = re.compile(r"\b(?:the (?:evidence )?weight|expectation) (?:is|=)[^,]*$")
_MAX_WORKING_CHARS = 300
_MAX_LEAD_WORDS = 12
_MAX_DEPTH = 4
_ROUNDING = 0.005


@dataclass(slots=True)
class Half:
    """A frequency or a confidence. `assigned` is for `c = …` as opposed to a remark in prose."""

    is_frequency: bool
    candidates: tuple[float, ...]
    start: int
    end: int
    assigned: bool


def number(text: str) -> float:
    return round(float(text[:-1]) / 100, 12) if text[-1] == "%" else float(text)


def halves(text: str) -> Iterator[Half]:
    labels = [label for label in _LABEL.finditer(text) if not _is_remark(text, label.start())]
    taken = 0
    for i, label in enumerate(labels):
        is_frequency = bool(label["f"] or label["chance"]) or label[0][0] == "f"
        is_frequency = is_frequency or label["letter"] == "s"
        stop = labels[i + 1].start() if i + 1 < len(labels) else len(text)
        working = text[label.end() : min(stop, label.end() + _MAX_WORKING_CHARS)]
        assigned = working.lstrip(" ").startswith(("=", ":", "~"))
        before = None
        if not (assigned or label["letter"] or _OWN_NUMBER.match(text, label.end())):
            before = _NUMBER_BEFORE.search(text, max(taken, label.start() - 32), label.start())
        if before and not before[1].isdigit():
            taken, value = label.end(), before[1]
            if revised := _REVISED.search(working):
                taken, value = taken + revised.end(), revised[1]
            yield Half(is_frequency, (number(value),), before.start(), taken, False)
        elif not label["adjective"] and (found := _result(working)):
            taken = label.end() + found[1]
            yield Half(is_frequency, found[0], label.start(), taken, assigned)


def _is_remark(text: str, position: int) -> bool:
    """In "c = 0.7 (down from c = 0.9)" the second label is not the agent's value."""
    start = max(0, position - 100)
    return text.find(" (", start, position) >= 0 and bool(_REMARK.search(text, start, position))


def _result(working: str) -> tuple[tuple[float, ...], int] | None:
    """The first number that is no operand, and where it ends."""
    if bare := _BARE.fullmatch(working):
        return (float(bare[1]),), bare.end(1)
    end = _END.search(working)
    if end and end[0][0] in "\n?" and not working[: end.start()].strip(": "):
        end = _END.search(working, len(working) - len(working.lstrip("?: \n")))
    line = _masked(working[: end.start()] if end else working)
    found = next((match for match in _RESULT.finditer(line) if match["number"]), None)
    if found is None:
        return _worked_out(line)
    lead, value, stop = line[: found.start()], found[0], found.end()
    direct = _DIRECT.search(lead)
    if _OF_A_WEIGHT.search(lead):
        return None
    if _UNRELATED.search(lead) and not (direct and re.search("[=~]", lead)):
        return None
    if not direct and (value.isdigit() or len(lead.split()) > _MAX_LEAD_WORDS):
        return None
    while restated := _RESTATED.match(working, stop):
        value, stop = restated[restated.lastindex or 0], restated.end()
    if (revised := _REVISED.search(working, stop)) and not revised[1].isdigit():
        value, stop = revised[1], revised.end()
    again = _AGAIN.match(working, stop)
    if again and abs(number(again[1]) - number(value)) <= _ROUNDING:
        value, stop = again[1], again.end()
    values = [number(value)]
    while other := _OTHER.match(working, stop):
        values.append(number(other[1]))
        stop = other.end()
    return (tuple(values), stop) if values[0] <= 1 or (direct and "." in value) else None


def _worked_out(line: str) -> tuple[tuple[float, ...], int] | None:
    """A fraction or a product that is left standing as the result."""
    start = line.rfind("=") + 1
    fraction = _FRACTION.match(line, start)
    if fraction and 0 < number(fraction[1]) <= number(fraction[2]):
        return (number(fraction[1]) / number(fraction[2]),), fraction.end(2)
    if product := _PRODUCT.match(line, start):
        factors = [number(factor.strip()) for factor in product[1].split("*")]
        return ((round(prod(factors), 12),), product.end(1)) if max(factors) <= 1 else None
    return None


def _masked(line: str) -> str:
    """Brackets become an operand, and numbers that are no result go. Offsets are kept."""
    if "(" in line and _ONLY_IN_BRACKETS.match(line):
        line = line.replace("(", "~", 1)
    for _ in range(_MAX_DEPTH):
        if "(" not in line and "[" not in line:
            break
        line = _BRACKETED.sub(lambda group: "§" * len(group[0]), line)
    return _NO_RESULT.sub(lambda words: "_" * len(words[0]), line)
