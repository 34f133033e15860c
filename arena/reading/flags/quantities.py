"""Tells a number that points at a claim from one that counts moons or legs."""

import re
from collections.abc import Container

from arena.reading.flags.runs import CARDINALS, NAME, SINGULAR, Run
from arena.reading.flags.verdicts import is_verdict_word
from arena.reading.words import COMMON_WORDS

_BEFORE = re.compile(
    r"(?:^|[^\w ~']|\d|\b(?:and|or|nor|but|so|also|plus|then|only|just|maybe|perhaps|\w{3,12}ly"
    r"|that|except|for|from|than|bar|save|besides|with|on|about|out|back|not|of|to|in|as|if|both"
    r"|while|whereas|though|although|however|because|since|neither|either|now"
    r"|think|thought|say|said|meant?|reckon|guess|see|let|put|rate|count|had|makes?|leaves|keep"
    r"|flag\w*|mark\w*|call\w*|doubt|reject|dispute|suspect|pick|choose|sinks?|kills?|add|adding"
    r"|believe|trust|buy|buying|accept|consider|considered|checked|ignore|disregard|forget"
    r"|drop|remove|scrap|cancel|scratch|strike|withdraw|retract|unflag"
    r"|yes|no|true|false|ok|t|f|wrong|fake|correct|incorrect|fine"
    r"|wait|hmm|oh|well|sure|lol|ya|yeah|yep|y|et|und|son|sind|sont|las?|los)) ?$"
)
AFTER = re.compile(
    r" ?(?:$|[^\w ]|(?:is|are|was|were|isn't|aren't|seems?|looks?|sounds?|appears?|and|or"
    r"|but|as|too|also|both|because|since|which|has|have|does|do|doesn't|don't|can't|cannot|can"
    r"|should|must|might|may|could|would|gets?|says?|claims|checks?|holds?|fails?|stands?|feels?"
    r"|strikes?|smells?|contains?|confuses|contradicts?|mixes|true|false|yes|no|nope|yep|ok|okay"
    r"|wrong|fake|correct|incorrect|fine|right|not|t|f|x|i|to me|for|\w{3,12}ly|only|though|bogus"
    r"|maybe|imo|lol|stv|gave|made|threw|all|r|y|et|und|son|es|ist|sind|sont|est|being|after|with"
    r"|either|that is|that's|then|if|from the list|on the list|in the list|here"
    r"|[a-z]{3,12}ed|through|while|even|when|unless|again|so|mate|tho"
    r"|myth|instead|out|stays?|down|alone"
    r"|falls?|joins?|needs?|names?|gives?|puts?|goes|since)\b)"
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
    r"|what|how|less|as|say|know|sure|wondered|think\w*) about) $"
)
_ABOUT_VERDICTS = re.compile(
    r"\b(?:ones?|claims?|statements?|answer|picks?|false|wrong"
    r"|fakes?|incorrect|errors?|myths?|so is"
    r"|as is|as are|so are|so does|so do|so just|so only|in addition|flag\w*|doubt\w*"
    r"|hallucinat\w+|fabricat\w+|lies|suspicious|true|fine|correct"
    r"|(?:un)?sure|(?:un)?certain|problems?|issues?|go|going|except|apart"
    r"|aside|other|culprits?|bogus|dubious"
    r"|confiden\w+|neither|nor|same|ditto|off|exceptions?|agree|disagree|mind|made up"
    r"|goes|mistakes?|impostors?|outliers?)\b"
)
_COUNT = re.compile(
    r" (?:are|were|of|out|look|seem|stand|don't|do not)\b|:| claims(?! (?:that|the|an?|it)\b)"
    r"| (?:false|wrong|fake|incorrect|true) (?:claims?|ones?|statements?)"
)
_SUM = re.compile(r" ?[=*^<>] ?\d| [x+] \d+ ?=")
_TOTAL = re.compile(
    r"(?:count|total|checked|detected|found|score|confidence|number of [a-z ]{1,20}"
    r"|total \w+)(?:: | ?= ?)$"
)
_COUNTED_OFF = re.compile(rf"(?: is| being|:) (?:{NAME}\d|\d\d?\b|the (?:one|claim)|that\b)")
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
_LAST_WORD = re.compile(r" (?:as |to be )?(\w{1,20})(?:$|[.,;!])")
_FLAGGING = (
    "doubt",
    "flag",
    "flagging",
    "reject",
    "dispute",
    "suspect",
    "pick",
    "drop",
    "add",
    "adding",
)
_TALLYING = re.compile(r"\b(?:that'?s|count|found|makes|have|got|contains?|see|spot) $")
_LABELLED = re.compile(r"(?: is| =|:) (?:false|true|wrong)\b")
_FIELD = re.compile(r"(?:^ ?|[,;] )(?P<label>(?:[a-z]{1,20} )?[a-z]{3,20}): $")
_ANSWER_FIELD = re.compile(
    r"\b(?:ids?|index|number|item|final|guess|verdict|result|only|edit|update|correction|also)\b"
)
_ARITHMETIC = re.compile(r"(?:\d [x*/+=^-]|\d[*+=^]) ?$")
_PARTICLES = COMMON_WORDS - {"in", "of"} | {"off", "up", "over"}
_OPENERS = (" and ", " but ", " so ", " while ")
_LEAD_CHARS = 60
_VERB_CHARS = 20


def points_at_claims(sentence: str, run: Run, vocabulary: Container[str]) -> bool:
    first, end = run[0], run[-1].end()
    word = first["number"]
    lead = _lead(sentence, run)
    if first["name"]:
        return word not in ("last", "final") and not re.search(r"\b(?:atomic|prime|the) $", lead)
    if _is_in_a_sum(sentence, run, lead) or _is_a_field(sentence, run, lead, vocabulary):
        return False
    if lead.endswith("your ") and not word.isdigit() and word not in CARDINALS:
        return True
    if not (AFTER.match(sentence, end) or _counts_nothing(sentence, run, lead, vocabulary)):
        return False
    if word.isdigit() or word in CARDINALS:
        if len(run) == 1 and _is_a_count(sentence, first, lead):
            return False
    elif _is_ordinal_of_a_claim(sentence, run, lead):
        lead = lead.removesuffix("the ").removesuffix("your ")
        if _ON_A_CLAIM.search(lead):
            return True
    else:
        return False
    return _fits_after(lead, sentence, run, vocabulary)


def may_point_at_a_claim(sentence: str, run: Run, vocabulary: Container[str]) -> bool:
    """A digit that counts nothing after it, and that no word before it makes a quantity."""
    lead = _lead(sentence, run)
    if _is_in_a_sum(sentence, run, lead):
        return False
    if not run[0][0].isdigit() or _ASIDE.search(lead) or _is_a_count(sentence, run[0], lead):
        return False
    if _ON_A_CLAIM.search(lead):
        return AFTER.match(sentence, run[-1].end()) is not None
    is_counted = any(words.search(lead) for words in (_COPULA, _MEASURING, _COUNTING))
    if lead.endswith(_OPENERS):
        verb = _word_after(sentence, run[-1].end())
        if verb.endswith("s") and verb not in vocabulary and not _TALLIED.fullmatch(verb):
            return True
    is_object = _CLAUSE_END.match(sentence, run[-1].end()) is not None
    return is_object and not is_counted and _word_before(lead) not in vocabulary


def _is_in_a_sum(sentence: str, run: Run, lead: str) -> bool:
    is_operand = "=" in sentence and _ARITHMETIC.search(lead[-5:])
    is_compared = lead.lstrip().endswith((" < ", " > "))
    return bool(is_operand or is_compared or _SUM.match(sentence, run[-1].end()))


def _is_a_field(sentence: str, run: Run, lead: str, vocabulary: Container[str]) -> bool:
    """The value of "sources: 3" or "wimbledon: 7", where the label asks for no claim."""
    field = _FIELD.search(lead) if len(run) == 1 and lead.endswith(": ") else None
    if not field or not _CLAUSE_END.match(sentence, run[0].end()):
        return False
    label = field["label"]
    asks = _has_a_verdict(label) or _ABOUT_VERDICTS.search(label) or _ANSWER_FIELD.search(label)
    return label in vocabulary or not asks


def _lead(sentence: str, run: Run) -> str:
    return sentence[max(0, run[0].start() - _LEAD_CHARS) : run[0].start()]


def _word_before(lead: str) -> str:
    return lead[:-1].rpartition(" ")[2].strip("(") if lead.endswith(" ") else ""


def _word_after(sentence: str, end: int) -> str:
    return sentence[end : end + _LEAD_CHARS].lstrip().partition(" ")[0].strip(".,;:!?")


def _counts_nothing(sentence: str, run: Run, lead: str, vocabulary: Container[str]) -> bool:
    """The next word could be a noun: one that the claims use is being counted."""
    following = _word_after(sentence, run[-1].end())
    opens = run[0]["number"].isdigit() and not lead.strip("-• ")
    is_list = len(run) > 1 and not re.search("or|to|-", sentence[run[0].end() : run[-1].start()])
    if (following in vocabulary and following not in _PARTICLES) or _TALLIED.fullmatch(following):
        return opens and len(run) > 1
    return opens or is_list or is_verdict_word(following) or _word_before(lead) in _FLAGGING


def _is_ordinal_of_a_claim(sentence: str, run: Run, lead: str) -> bool:
    """Not "First, …", "he was the first" or "the first is claim 4"."""
    word = run[0]["number"]
    is_noun = (
        lead.endswith(("the ", "your ")) or len(run) > 1 or run[0][0] != word or word[0].isdigit()
    )
    if lead.endswith(("was the ", "were the ", "was ", "came ")):
        return False
    is_label = not lead and _LABELLED.match(sentence, run[-1].end()) is not None
    is_noun = is_noun or (word != "final" and (is_label or sentence.strip(" .!") == word))
    return is_noun and not _COUNTED_OFF.match(sentence, run[-1].end())


def _fits_after(lead: str, sentence: str, run: Run, vocabulary: Container[str]) -> bool:
    before = _word_before(lead)
    if is_verdict_word(before):
        return True
    if "(" in lead and _ASIDE.search(lead) and not SINGULAR.match(sentence, run[-1].end()):
        return False
    if lead.endswith(" but not ") and lead[:-9].rstrip(",")[-1:].isdigit():
        return True
    if lead and (_COPULA.search(lead[-_VERB_CHARS:]) or _MEASURING.search(lead[-_VERB_CHARS:])):
        return _follows_talk_of_claims(lead, len(run))
    is_subject = SINGULAR.match(sentence, run[-1].end()) and before not in vocabulary
    judged = _LAST_WORD.match(sentence, run[-1].end())
    is_judged = judged and is_verdict_word(judged[1]) and before not in vocabulary
    return bool(
        len(run) > 1 or is_subject or is_judged or _BEFORE.search(lead, len(lead) - _VERB_CHARS)
    )


def _is_a_count(sentence: str, number: re.Match[str], lead: str) -> bool:
    if number[0] != number["number"]:
        return True  # "one claim is false"
    if _TALLYING.search(lead) and is_verdict_word(_word_after(sentence, number.end())):
        return True  # "that's 2 false"
    if number["number"].isdigit():
        counted = _COUNT.match(sentence, number.end())
        is_counting = counted and counted[0] != ":" and not lead.endswith("if ")
        return bool(is_counting or _TOTAL.search(lead))
    if sentence.strip(" .!") == number[0] or _is_glossed(sentence, number, lead):
        return False
    if lead.endswith(("so is ", "as is ")) and _CLAUSE_END.match(sentence, number.end()):
        return False
    return number[0] == "one" or not SINGULAR.match(sentence, number.end())


def _is_glossed(sentence: str, number: re.Match[str], lead: str) -> bool:
    """A spelt number with its reason: "two (Rome) and five (Atlantic)"."""
    opens = not lead or lead.endswith((") and ", "), ", ": "))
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
