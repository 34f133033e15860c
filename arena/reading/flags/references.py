"""Numbers that point at claims, as opposed to numbers that count moons or legs."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

from arena.reading.flags.layout import ECHO, echoed_number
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
    r"|item|fact|bullet|entry|assertion)\b)?"
)
_JOINER = re.compile(r"\)?(?: ?[,&+/] ?| )(?:(?:and|or|nor|plus|y|et|und|и|&) )?(?:the )?\(?")
_RANGE = re.compile(r" ?(?:-|to|through|thru|\.\.) ?")
_BEFORE = re.compile(
    r"(?:^|[^\w ~']|\d|\b(?:and|or|but|so|also|plus|then|only|just|maybe|perhaps|possibly|probably"
    r"|that|think|say|except|for|from|than|bar|save|besides|with|on|about|flag\w*|doubt|reject|pick"
    r"|dispute|suspect|believe|trust|buy|accept|guess|choose|mark\w*|call\w*|add|drop|remove|nor"
    r"|see|considered|checked|buying|let|ignore|disregard|forget|back|leaves"
    r"|scratch|strike|withdraw|retract|unflag"
    r"|meant?|actually|wait|while|whereas|though|although"
    r"|however|because|since|yes|no|true|false|ok|t|f|wrong|fake|correct|incorrect|fine|as|if|both"
    r"|definitely|likely|namely|neither|either|leaves|hmm|oh|well|sure|reckon|said|thought|y|et"
    r"|und|son|sind|sont|las?|los|not|of|to|in|make|makes|consider|keep|now|ya|yeah|yep)) ?$"
)
_MEASURING = re.compile(
    r"\b(?:about|only|just|than|of|to|in|by|at|for|from|with|on|not"
    r"|all|make|makes) $|n't $|[=*+/^] ?$"
)
_COPULA = re.compile(r"\b(?:is|are|be|was|were|it's|its|it is|that's|they're) (?:only |just )?$")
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
    r"|mate|tho|myth|instead|out|stays?)\b)"
)
_COUNT = re.compile(
    r" (?:are|were|of|out|look|seem|stand|don't|do not)\b|:| (?:false|wrong|fake|incorrect|true)"
    r" (?:claims?|ones?|statements?)"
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
_ECHO = re.compile(ECHO)
_SINGULAR = re.compile(r" (?:is|was|seems|looks|isn't|checks|holds)\b")


@dataclass(frozen=True, slots=True)
class Reference:
    """`named` is for a number or the claim's full text, as opposed to a word of its content."""

    claims: tuple[int, ...]
    start: int
    end: int
    named: bool = True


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
        if claims and _points_at_claims(sentence, run, vocabulary):
            yield Reference(claims, run[0].start(), run[-1].end())


def _runs(sentence: str, start: int) -> Iterator[list[re.Match[str]]]:
    """Numbers that form one list. In "3, 7, and 5 is fine" the list ends before the 5."""
    run: list[re.Match[str]] = []
    for number in _NUMBER.finditer(sentence, start):
        if run:
            gap = sentence[run[-1].end() : number.start()]
            alone = "," in gap and _SINGULAR.match(sentence, number.end())
            closes_aside = gap.startswith(")") and sentence[run[-1].start() - 1] != "("
            opens_aside = gap.endswith("(") and not gap.startswith(")")
            mixed = run[-1]["number"] in _SPELT and number["number"].isdigit()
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
    lead = sentence[max(0, first.start() - 60) : first.start()]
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
    if lead.endswith(("was the ", "were the ")):
        return False
    is_noun = is_noun or sentence.strip(" .!") == word
    return is_noun and not _COUNTED_OFF.match(sentence, run[-1].end())


def _fits_after(
    lead: str, sentence: str, run: list[re.Match[str]], vocabulary: Container[str]
) -> bool:
    before = lead[:-1].rpartition(" ")[2].strip("(") if lead.endswith(" ") else ""
    if is_verdict_word(before):
        return True
    if _ASIDE.search(lead):
        return False
    if _COPULA.search(lead) or _MEASURING.search(lead):
        return _follows_talk_of_claims(lead, len(run))
    is_subject = _SINGULAR.match(sentence, run[-1].end()) and before not in vocabulary
    return bool(len(run) > 1 or is_subject or _BEFORE.search(lead))


def _is_a_count(sentence: str, number: re.Match[str], lead: str) -> bool:
    if number[0] != number["number"]:
        return True  # "one claim is false"
    if number["number"].isdigit():
        counted = _COUNT.match(sentence, number.end())
        return bool(counted and counted[0] != ":") or bool(
            re.search(r"(?:count|total|detected|found|number of [a-z ]{1,20})\w*: $", lead)
        )
    return number[0] == "one" or not _SINGULAR.match(sentence, number.end())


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
    is_list = length > 1 and (clause == lead or clause == " it's ")
    return bool(opens or is_list or _ABOUT_VERDICTS.search(clause))
