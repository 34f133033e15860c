"""Numbers that point at claims, as opposed to numbers that count moons or legs."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

from arena.reading.flags.echo import ECHO, echoed_number
from arena.reading.flags.verdicts import is_verdict_word

_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_SPELT = {word: n for words in (_CARDINALS, _ORDINALS) for n, word in enumerate(words.split(), 1)}
_NAME = (
    r"(?:(?:claim|statement|item|number|no|nr|fact|line|point|id|index)s?[.:]? ?#?|#|[cqs](?=\d))"
)
_ONE = (
    r"(?:(?<![\d$])(?<!\d[.:])\d\d?(?:st|nd|rd|th)?\b(?![%°']|[.:]\d|,\d{3}|-[a-z]{2})"
    rf"|\b(?:second[ -]to[ -]last|penultimate|last|final|{'|'.join(_SPELT)})\b(?!-))"
)
_NUMBER = re.compile(
    rf"(?<![a-z])(?P<name>{_NAME})?(?P<number>{_ONE})(?: (?:one|claim|statement"
    r"|item|fact|bullet|entry|assertion)\b|(?<=[a-z]) (?:ones|claims|statements|items|entries)\b)?"
)
_JOINER = re.compile(r"\)?(?: ?[,&+/] ?| )(?:(?:and|n|or|nor|plus|y|et|und|и|&) )?(?:the )?\(?")
_RANGE = re.compile(r" ?(?:-|to|through|thru|\.\.) ?")
_BEFORE = re.compile(
    r"(?:^|[^\w ~']|\d|\b(?:and|or|but|so|also|plus|then|lol|put|rate|count|had|sinks?|kills?"
    r"|out|only|just|maybe|perhaps|possibly|probably"
    r"|that|think|say|except|for|from|than|bar|save|besides|with|on|about|flag\w*|doubt|reject|pick"
    r"|dispute|suspect|believe|trust|buy|accept|guess|choose|mark\w*|call\w*|add|drop|remove|nor"
    r"|see|considered|checked|buying|let|ignore|disregard|forget|back|leaves"
    r"|scrap|cancel|scratch|strike|withdraw|retract|unflag"
    r"|meant?|actually|wait|while|whereas|though|although"
    r"|however|because|since|yes|no|true|false|ok|t|f|wrong|fake|correct|incorrect|fine|as|if|both"
    r"|definitely|likely|namely|neither|either|leaves|hmm|oh|well|sure|reckon|said|thought|y|et"
    r"|und|son|sind|sont|las?|los|not|of|to|in|make|makes|consider|keep|now|ya|yeah|yep)) ?$"
)
_MEASURING = re.compile(
    r"\b(?:about|only|just|than|of|to|in|by|at|for|from|with|on|not"
    r"|all|make|makes) $|n't $|(?<!\) )[=*+/^] ?$|\) [=*/] $"
)
_COPULA = re.compile(
    r"\b(?:is|are|be|was|were|it's|its|it is|that's|they're|should (?:say|read)|(?<!\bi )had)"
    r" (?:only |just )?$"
)
_ON_A_CLAIM = re.compile(
    r"(?<!not )\b(?:in|on|for|with|against|object to|on top of|(?:no|yes) to|(?:so"
    r"|what|how|less|as|wondered|think\w*) about) $"
)
_ENDS = re.compile(r" (two|three|four|2|3|4)\b(?! of)")
_ABOUT_VERDICTS = re.compile(
    r"\b(?:ones?|claims?|statements?|answer|picks?|false|wrong"
    r"|fakes?|incorrect|errors?|myths?|so is"
    r"|as is|so are|flag\w*|doubt\w*|hallucinat\w+|fabricat\w+|lies|suspicious|true|fine|correct"
    r"|(?:un)?sure|(?:un)?certain|problems?|issues?|go|going|except|apart"
    r"|aside|other|culprits?|bogus|dubious"
    r"|confiden\w+|neither|nor|same|ditto|off|exceptions?|agree|disagree|mind|made up"
    r"|goes|mistakes?|impostors?|outliers?)\b"
)
_AFTER = re.compile(
    r" ?(?:$|[^\w ]|(?:is|are|was|were|isn't|aren't|seems?|looks?|sounds?|appears?|and|or"
    r"|but|as|too|also|both|because|since|which|has|have|does|do|doesn't|don't|can't|cannot|can"
    r"|should|must|might|may|could|would|gets?|says?|claims|checks?|holds?|fails?|stands?|feels?"
    r"|strikes?|smells?|contains?|confuses|contradicts?|mixes|true|false|yes|no|nope|yep|ok|okay"
    r"|wrong|fake|correct|incorrect|fine|right|not|t|f|x|i|to me|for|\w{3,12}ly|only|though|bogus"
    r"|maybe|imo|lol|stv|gave|made|threw|all|r|y|et|und|son|es|ist|sind|sont|est|being|after|with"
    r"|either|that is|that's|then|if|from the list|on the list|in the list|here"
    r"|[a-z]{3,12}ed|through|so|mate|tho|myth|instead|out|stays?|down|alone"
    r"|needs?|names?|gives?|puts?|goes|since)\b)"
)
_COUNT = re.compile(
    r" (?:are|were|of|out|look|seem|stand|don't|do not)\b|:| claims(?! (?:that|the|an?|it)\b)"
    r"| (?:false|wrong|fake|incorrect|true) (?:claims?|ones?|statements?)"
)
_SUM = re.compile(r" ?[=*^] ?\d")
_TOTAL = re.compile(
    r"(?:count|total|checked|detected|found|score|confidence|number of [a-z ]{1,20}|total \w+): $"
)
_ITEM = re.compile(
    rf" ?(?:[-•>#]{{1,4}} )?(?:[✓✗⚠] ?)?{_NAME}?\(?(\d\d?)"
    rf"(?:[.):]\)?(?!\d)| ?(?:--?>?|=) | (?={ECHO}))"
)
_COUNTED_OFF = re.compile(rf"(?: is| being|:) (?:{_NAME}\d|\d\d?\b|the (?:one|claim)|that\b)")
_ASIDE = re.compile(
    r"\((?![^()]*\b(?:claims?|also|and|maybe|flag\w*|false|true)\b)[^()]*[a-z][^()]*$"
)
_TALLIED = re.compile(
    r"of|out|in|more|claims?|statements?|items?|things?|errors?|mistakes?|problems?|issues?|myths?"
    r"|fakes?|lies|hallucinations?|fabrications?|falsehoods?|flags?|seconds?|sec|minutes?|min"
)
_CLAUSE_END = re.compile(r"$|[.!;]|,(?! ?\d)")
_COUNTING = re.compile(
    r"\b(?:(?:is|was) \w+|ha(?:s|ve|d)|got|(?:mean|equal|give|take|need"
    r"|contain|span|say|get|total|count|number)s?"
    r"|wrote|won|around|roughly|exactly|nearly|over|under|times|least|most|round|the|a|other|every"
    r"|these|those|of|like|remaining|\w+(?:'s|'re|ed)) $"
)
_LEAD_CHARS = 60
_ECHO = re.compile(ECHO)
_SINGULAR = re.compile(r" (?:is|was|seems|looks|sounds|isn't|checks|holds)\b")


@dataclass(frozen=True, slots=True)
class Reference:
    """`named` is for a number or the claim's full text, as opposed to a word of its content.

    A `loose` number may as well be a figure or part of a name: "in 2", "Vostok 1".
    """

    claims: tuple[int, ...]
    start: int
    end: int
    named: bool = True
    loose: bool = False


def item_number(line: str, count: int) -> Reference | None:
    """The number that opens an entry of a list."""
    item = _ITEM.match(line)
    if item and 1 <= int(item[1]) <= count:
        return Reference((int(item[1]),), item.start(1), item.end())
    return None


def echoes(sentence: str) -> list[Reference]:
    return [Reference((echoed_number(m[0]),), *m.span()) for m in _ECHO.finditer(sentence)]


def numbered(
    sentence: str, count: int, start: int, vocabulary: Container[str]
) -> Iterator[Reference]:
    for run in _runs(sentence, start):
        claims = _claims(sentence, run, count)
        if ends := _first_or_last_few(sentence, run, count):
            yield ends
        elif claims and _points_at_claims(sentence, run, vocabulary):
            yield Reference(claims, run[0].start(), run[-1].end())
        elif claims and _may_point_at_a_claim(sentence, run, vocabulary):
            yield Reference(claims, run[0].start(), run[-1].end(), loose=True)


def _first_or_last_few(sentence: str, run: list[re.Match[str]], count: int) -> Reference | None:
    word = run[0]["number"]
    few = _ENDS.match(sentence, run[0].end()) if word in ("first", "last", "final") else None
    if not few or not (_AFTER.match(sentence, few.end()) or " claims" in sentence[few.end() :][:7]):
        return None
    size = min(count, _SPELT.get(few[1]) or int(few[1]))
    start = 1 if word == "first" else count - size + 1
    return Reference(tuple(range(start, start + size)), run[0].start(), few.end())


def _runs(sentence: str, start: int) -> Iterator[list[re.Match[str]]]:
    """Numbers that form one list. In "3, 7, and 5 is fine" the list ends before the 5."""
    run: list[re.Match[str]] = []
    for number in _NUMBER.finditer(sentence, start):
        if run:
            gap = sentence[run[-1].end() : number.start()]
            alone = "," in gap and _SINGULAR.match(sentence, number.end())
            closes_aside = gap.startswith(")") and sentence[run[-1].start() - 1] != "("
            opens_aside = gap.endswith("(") and not gap.startswith(")")
            mixed = run[-1]["number"][0].isdigit() != number["number"][0].isdigit()
            mixed = (mixed and "and" not in gap) or (gap == " " and _is_counted(run[-1], number))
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


def _is_counted(number: re.Match[str], following: re.Match[str]) -> bool:
    """The 2 of "2 claims: 1 and 8" is no part of the list."""
    return not number["name"] and (following["name"] or "").startswith(("claims", "statements"))


def _claims(sentence: str, run: list[re.Match[str]], count: int) -> tuple[int, ...]:
    claims: list[int] = []
    for i, match in enumerate(run):
        word = match["number"]
        if word[0].isdigit():
            n = int(word.rstrip("stndrh"))
        else:
            n = _SPELT.get(word, count if word in ("last", "final") else count - 1)
        if not 1 <= n <= count:
            return tuple(claims) if len(claims) > 1 else ()
        if i and _RANGE.fullmatch(sentence, run[i - 1].end(), match.start()):
            claims += range(claims[-1] + 1, n)
        claims.append(n)
    return tuple(dict.fromkeys(claims))


def _points_at_claims(sentence: str, run: list[re.Match[str]], vocabulary: Container[str]) -> bool:
    first, end = run[0], run[-1].end()
    word = first["number"]
    lead = _lead(sentence, run)
    if _SUM.match(sentence, end) and not first["name"]:
        return False
    if first["name"]:
        return word not in ("last", "final") and not re.search(r"\b(?:atomic|prime|the) $", lead)
    if not (_AFTER.match(sentence, end) or _counts_nothing(sentence, run, lead, vocabulary)):
        return False
    if word.isdigit() or word in _CARDINALS.split():
        if len(run) == 1 and _is_a_count(sentence, first, lead):
            return False
    elif _is_ordinal_of_a_claim(sentence, run, lead):
        lead = lead.removesuffix("the ")
    else:
        return False
    return _fits_after(lead, sentence, run, vocabulary)


def _may_point_at_a_claim(
    sentence: str, run: list[re.Match[str]], vocabulary: Container[str]
) -> bool:
    """A digit that counts nothing after it, and that no word before it makes a quantity."""
    lead = _lead(sentence, run)
    if _SUM.match(sentence, run[-1].end()):
        return False
    if not run[0][0].isdigit() or _ASIDE.search(lead) or _is_a_count(sentence, run[0], lead):
        return False
    if _ON_A_CLAIM.search(lead):
        return _AFTER.match(sentence, run[-1].end()) is not None
    is_counted = any(words.search(lead) for words in (_COPULA, _MEASURING, _COUNTING))
    is_object = _CLAUSE_END.match(sentence, run[-1].end()) is not None
    return is_object and not is_counted and _word_before(lead) not in vocabulary


def _lead(sentence: str, run: list[re.Match[str]]) -> str:
    return sentence[max(0, run[0].start() - _LEAD_CHARS) : run[0].start()]


def _word_before(lead: str) -> str:
    return lead[:-1].rpartition(" ")[2].strip("(") if lead.endswith(" ") else ""


def _counts_nothing(
    sentence: str, run: list[re.Match[str]], lead: str, vocabulary: Container[str]
) -> bool:
    """The next word could be a noun: one that the claims use is being counted."""
    following = sentence[run[-1].end() :].split(maxsplit=1)[0].strip(".,;:!?")
    opens = run[0]["number"].isdigit() and not lead.strip("-• ")
    is_list = len(run) > 1 and not re.search("or|to|-", sentence[run[0].end() : run[-1].start()])
    if following in vocabulary or _TALLIED.fullmatch(following):
        return opens and len(run) > 1
    return opens or is_list or is_verdict_word(following)


def _is_ordinal_of_a_claim(sentence: str, run: list[re.Match[str]], lead: str) -> bool:
    """Not "First, …", "he was the first" or "the first is claim 4"."""
    word = run[0]["number"]
    is_noun = lead.endswith("the ") or len(run) > 1 or run[0][0] != word or word[0].isdigit()
    if lead.endswith(("was the ", "were the ", "was ", "came ")):
        return False
    is_noun = is_noun or sentence.strip(" .!") == word != "final"
    return is_noun and not _COUNTED_OFF.match(sentence, run[-1].end())


def _fits_after(
    lead: str, sentence: str, run: list[re.Match[str]], vocabulary: Container[str]
) -> bool:
    before = _word_before(lead)
    if is_verdict_word(before):
        return True
    if _ASIDE.search(lead) and not _SINGULAR.match(sentence, run[-1].end()):
        return False
    if re.search(r"\d,? but not $", lead):
        return True
    if _COPULA.search(lead) or _MEASURING.search(lead):
        return _follows_talk_of_claims(lead, len(run))
    is_subject = _SINGULAR.match(sentence, run[-1].end()) and before not in vocabulary
    return bool(len(run) > 1 or is_subject or _BEFORE.search(lead))


def _is_a_count(sentence: str, number: re.Match[str], lead: str) -> bool:
    if number[0] != number["number"]:
        return True  # "one claim is false"
    if number["number"].isdigit():
        counted = _COUNT.match(sentence, number.end())
        is_counting = counted and counted[0] != ":" and not lead.endswith("if ")
        return bool(is_counting or _TOTAL.search(lead))
    if sentence.strip(" .!") == number[0] or _is_glossed(sentence, number, lead):
        return False
    return number[0] == "one" or not _SINGULAR.match(sentence, number.end())


def _is_glossed(sentence: str, number: re.Match[str], lead: str) -> bool:
    """A spelt number with its reason: "two (Rome) and five (Atlantic)"."""
    opens = not lead or lead.endswith((") and ", "), "))
    return opens and re.match(r" \([a-z]", sentence[number.end() : number.end() + 3]) is not None


def _has_a_verdict(clause: str) -> bool:
    return any(is_verdict_word(word) for word in clause.split()[-4:])


def _follows_talk_of_claims(lead: str, length: int) -> bool:
    """After "is" or "only" a number is a quantity, unless the clause is about verdicts."""
    if lead.endswith(("not ", "n't ", "all ")):
        return False
    clause = re.split(r"[,:(]|--|\b(?:because|since)\b", lead)[-1]
    if re.search(r"\b(?:true|correct|real|right) (?!ones|claims)\w+ (?:is|was) ", clause):
        return False
    opens = clause == lead and re.fullmatch(
        r"\W*(?:is|(?:\w+ )?(?:only|just|it's|its|they're|for|on)) ", lead
    )
    is_list = length > 1 and clause in (lead, " it's ", " are ", " are the ")
    return bool(opens or is_list or _ABOUT_VERDICTS.search(clause) or _has_a_verdict(clause))
