"""Tells a number that points at a claim from one that counts moons or legs."""

import re
from collections.abc import Container

from arena.reading.flags.counts import (
    ABOUT_VERDICTS,
    CLAUSE_END,
    LEAD_CHARS,
    has_a_verdict,
    is_a_count,
    is_a_field,
    is_in_a_sum,
    word_after,
    word_before,
)
from arena.reading.flags.runs import CARDINALS, NAME, SINGULAR, Run
from arena.reading.flags.verdicts import is_verdict_word
from arena.reading.words import COMMON_WORDS

_BEFORE = re.compile(
    r"(?:^|[^\w ~']|\d|\b(?:and|or|nor|but|so|also|plus|then|only|just|maybe|perhaps|\w{3,12}ly"
    r"|that|except|for|from|than|bar|save|besides|with|on|about|out|back|not|of|to|in|as|if|both"
    r"|while|whereas|though|although|however|because|since|neither|either|now"
    r"|think|thought|say|said|meant?|reckon|guess|see|let|put|rate|count|had|makes?|leaves|keep"
    r"|flag\w*|mark\w*|call\w*|doubt|reject|dispute|suspect|pick|choose|sinks?|kills?|add|adding"
    r"|believe|trust|buy|buying|accept|consider|considered|ignore|disregard|forget"
    r"|drop|remove|scrap|cancel|scratch|strike|withdraw|retract|unflag"
    r"|yes|no|true|false|ok|t|f|wrong|fake|correct|incorrect|fine|answering|picking|verify|confirm"
    r"|withdrawing|dropping|removing|retracting"
    r"|def|prob|fix|delete|so's|ditto|likewise|does|toss|nix|veto|challenge|contest|bin|endorse"
    r"|question|questioning|rejecting|doubting"
    r"|wait|hmm|oh|well|sure|lol|ya|yeah|yep|y|et|und|son|sind|sont|las?|los)) ?$"
)
AFTER = re.compile(
    r" ?(?:$|[^\w ]|(?:is|are|was|were|isn't|aren't|seems?|looks?|sounds?|appears?|and|or"
    r"|but|as|too|also|both|because|since|which|has|have|does|do|doesn't|don't|can't|cannot|can"
    r"|should|must|might|may|could|would|gets?|says?|claims|checks?|holds?|fails?|stands?|feels?"
    r"|strikes?|smells?|contains?|confuses|contradicts?|mixes|true|false|yes|no|nope|yep|ok|okay"
    r"|wrong|fake|correct|incorrect|fine|right|not|t|f|x|i|to me|for|\w{3,12}ly|only|though|bogus"
    r"|excepted|aside|along|plus|cuz|cos|coz|bc|cause|obv|def|defo|prob|probs|yeah|nah|belongs?"
    r"|maybe|imo|lol|stv|gave|made|threw|all|r|y|et|und|son|es|ist|sind|sont|est|being|after|with"
    r"|either|that is|that's|then|if|from the list|on the list|in the list|here"
    r"|[a-z]{3,12}ed|through|while|even|when|unless|again|so|mate|tho"
    r"|myth|instead|out|stays?|down|alone"
    r"|falls?|joins?|needs?|names?|gives?|puts?|goes|since)\b)"
)
_MEASURING = re.compile(
    r"\b(?:about|only|just|than|of|to|in|by|at|for|from|with|on|not"
    r"|all|make|makes) $|n't $|(?<!\) )(?<![a-z✓✗] (?=/))[=*+/^] ?$|\) [=*] $"
)
_COPULA = re.compile(
    r"\b(?:is|are|be|was|were|it's|its|it is|that's|they're|should (?:say|read)|(?<!\bi )had)"
    r" (?:only |just )?$"
)
_ON_A_CLAIM = re.compile(
    r"(?<!not )\b(?:in|on|for|with|against|object to|on top of|(?:no|yes) to|(?:so"
    r"|what|how|less|as|say|know|sure|wondered|think\w*|thought) about) $"
)
_COUNTED_OFF = re.compile(rf"(?: is| being|:) (?:{NAME}\d|\d\d?\b|the (?:one|claim)|that\b)")
_ASIDE = re.compile(
    r"\((?![^()]*\b(?:claims?|also|and|maybe|flag\w*|false|true)\b)[^()]*[a-z][^()]*$"
)
_TALLIED = re.compile(
    r"of|out|in|more|claims?|statements?|items?|things?|errors?|mistakes?|problems?|issues?|myths?"
    r"|fakes?|lies|hallucinations?|fabrications?|falsehoods?|flags?|seconds?|sec|minutes?|min"
)
_COUNTING = re.compile(
    r"\b(?:(?:is|was) \w+|ha(?:s|ve|d)|got|(?:mean|equal|give|take|need"
    r"|contain|span|say|get|total|count|number)s?"
    r"|wrote|won|around|roughly|exactly|nearly|over|under|times|least|most|round|the|a|other|every"
    r"|these|those|of|like|remaining|\w+(?:'s|'re|ed)) $"
)
_LAST_WORD = re.compile(r" (?:as |to be )?(\w{1,20})(?:$|[.,;!])")
_JUDGED = re.compile(
    r" (?P<link>is|are|being|to be|seems|looks|sounds|as|also|an?)"
    r" (?:(?:both|an?|also|\w{3,12}ly) )?(?P<word>\w{1,20})"
)
_SINGULAR_LINKS = ("is", "being", "to be", "seems", "looks", "sounds")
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
_LABELLED = re.compile(r"(?: is| =|:) (?:false|true|wrong)\b")
_PARTICLES = COMMON_WORDS - {"in", "of"} | {"off", "up", "over"}
_NO_NAMES = COMMON_WORDS | {"only", "means", "makes", "says", "shows", "because", "while", "both"}
_ASKING = ("is ", "are ", "was ", "does ", "do ", "should ", "can ", "could ", "would ", "will ")
_NAMING_IT = re.compile(r"\bone (?:\w+ ){0,4}\w+, and (?:it|that)'s $|\bnot \d that[\w' ]+, it's $")
_OPENERS = (" and ", " but ", " so ", " while ")
_VERB_CHARS = 20


def points_at_claims(sentence: str, run: Run, vocabulary: Container[str]) -> bool:
    first, end = run[0], run[-1].end()
    word = first["number"]
    lead = _lead(sentence, run)
    if first["name"]:
        return word not in ("last", "final") and not re.search(r"\b(?:atomic|prime|the) $", lead)
    if is_in_a_sum(sentence, run, lead) or is_a_field(sentence, run, lead, vocabulary):
        return False
    if lead.endswith("your ") and not word.isdigit() and word not in CARDINALS:
        return True
    if _is_judged(sentence, run, lead, vocabulary):
        return True
    if lead in _ASKING and word.isdigit() and "?" in sentence:
        return True
    if not (AFTER.match(sentence, end) or _counts_nothing(sentence, run, lead, vocabulary)):
        return False
    if word.isdigit() or word in CARDINALS:
        if len(run) == 1 and is_a_count(sentence, first, lead):
            return False
    elif _is_ordinal_of_a_claim(sentence, run, lead):
        lead = lead.removesuffix("very ").removesuffix("the ").removesuffix("your ")
        if _ON_A_CLAIM.search(lead) or _is_an_object(sentence, run, lead, vocabulary):
            return True
    else:
        return False
    return _fits_after(lead, sentence, run, vocabulary)


def may_point_at_a_claim(sentence: str, run: Run, vocabulary: Container[str]) -> bool:
    """A digit that counts nothing after it, and that no word before it makes a quantity."""
    lead = _lead(sentence, run)
    if is_in_a_sum(sentence, run, lead):
        return False
    if not run[0][0].isdigit() or _ASIDE.search(lead) or is_a_count(sentence, run[0], lead):
        return False
    if _ON_A_CLAIM.search(lead):
        return AFTER.match(sentence, run[-1].end()) is not None
    is_counted = any(words.search(lead) for words in (_COPULA, _MEASURING, _COUNTING))
    if lead.endswith(_OPENERS):
        verb = word_after(sentence, run[-1].end())
        if verb.endswith("s") and verb not in vocabulary and not _TALLIED.fullmatch(verb):
            return True
    is_object = CLAUSE_END.match(sentence, run[-1].end()) is not None
    return is_object and not is_counted and word_before(lead) not in vocabulary


def _is_judged(sentence: str, run: Run, lead: str, vocabulary: Container[str]) -> bool:
    """Whatever comes before "the fifth is untrue" or "the fourth a fabrication", it is a claim."""
    word = run[0]["number"]
    judged = _JUDGED.match(sentence, run[-1].end())
    if not (judged and is_verdict_word(judged["word"])):
        return False
    before = word_before(lead)
    if before in vocabulary and before not in _NO_NAMES:
        return False
    if word.isdigit() or word in CARDINALS:
        return len(run) > 1 or (word != "one" and judged["link"] in _SINGULAR_LINKS)
    return before in ("the", "") or before.endswith(",")


def _is_an_object(sentence: str, run: Run, lead: str, vocabulary: Container[str]) -> bool:
    """An ordinal with no noun after it and no name before it: "ditto the seventh"."""
    before = word_before(lead)
    is_bare = sentence.endswith("the ", 0, run[0].start()) and CLAUSE_END.match(
        sentence, run[-1].end()
    )
    is_placed = before in vocabulary or _COPULA.search(lead) or _MEASURING.search(lead)
    return bool(is_bare and not is_placed)


def _lead(sentence: str, run: Run) -> str:
    return sentence[max(0, run[0].start() - LEAD_CHARS) : run[0].start()]


def _counts_nothing(sentence: str, run: Run, lead: str, vocabulary: Container[str]) -> bool:
    """The next word could be a noun: one that the claims use is being counted."""
    following = word_after(sentence, run[-1].end())
    opens = run[0]["number"].isdigit() and not lead.strip("-• ")
    is_list = len(run) > 1 and not re.search("or|to|-", sentence[run[0].end() : run[-1].start()])
    if (following in vocabulary and following not in _PARTICLES) or _TALLIED.fullmatch(following):
        return len(run) > 1 and (opens or (is_list and is_verdict_word(following)))
    return opens or is_list or is_verdict_word(following) or word_before(lead) in _FLAGGING


def _is_ordinal_of_a_claim(sentence: str, run: Run, lead: str) -> bool:
    """Not "First, …", "he was the first" or "the first is claim 4"."""
    word = run[0]["number"]
    is_noun = (
        lead.endswith(("the ", "your ", "very "))
        or len(run) > 1
        or run[0][0] != word
        or word[0].isdigit()
    )
    if lead.endswith(("was the ", "were the ", "was ", "came ")):
        return False
    is_label = not lead and _LABELLED.match(sentence, run[-1].end()) is not None
    is_noun = is_noun or (word != "final" and (is_label or sentence.strip(" .!") == word))
    return is_noun and not _COUNTED_OFF.match(sentence, run[-1].end())


def _fits_after(lead: str, sentence: str, run: Run, vocabulary: Container[str]) -> bool:
    before = word_before(lead)
    if is_verdict_word(before):
        return before != "error"
    if sentence.startswith((" false)", " true)"), run[-1].end()):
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
    if _NAMING_IT.search(lead):
        return True
    is_list = length > 1 and clause in (lead, " it's ", " are ", " are the ")
    return bool(opens or is_list or ABOUT_VERDICTS.search(clause) or has_a_verdict(clause))
