"""Words that call a claim true or false."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from arena.reading.flags.vocabulary import FALSE, TRUE, UNSURE

_VERDICT = re.compile(
    r"\b(?:stv |(?:f|frequency) ?[=:] ?"
    r"|frequency )(?P<frequency>[01]\.\d+|[01]\b(?!,? [2-9]\b| and \d))|"
    rf"(?<![\w'])(?=[^\W\d])(?:(?P<false>{FALSE})|(?P<true>{TRUE})|(?P<unsure>{UNSURE})"
    r"|(?P<listing>add|so (?:just|only)|(?:answer|picks?|choices?|vote)"
    r"(?: is| are|:))(?= \W?(?:claims? )?\d)"
    r"|(?P<known>sure|certain|verify|confirm|convinced)|(?P<no>no"
    r"|nope|nah|f)|(?P<yes>yes|yep|yup|t)"
    r"|(?P<elided>(?:is|are|does|do)(?:n't| not)|not|can't be|neither (?:is|does))(?= ?(?:[.,;:!)]"
    r"|--|$)))(?![\w'])"
    r"|(?P<cross>✗|⚠|(?<=\d )x\b|(?<=\d: )x\b)|(?P<tick>✓)"
)
_NEGATION = re.compile(
    r"(?=[ndsbchfwmur])(?:\b(?:not|no(?! \d)|(?<!no )doubt|surprised if|none|never|nothing"
    r"|neither|nor|beyond|cannot|hardly"
    r"|without|far from"
    r"|not (?:everything|all|every \w+)(?: here| listed| claims)?"
    r"|(?:wrong|mistake|unfair|reason|need|unable|refuse|hard) to)|n't)"
    r"(?: (?:\w{2,12}ly|quite|be|an?|the|any|so|too|even|all|at all|seem|look|sound|ring|and|or"
    r"|were|way|in|chance|of|them|these|going|to|think|it's|it|that's|that|is|are|call|say|saying"
    r"|claiming|calling|see|find|spot|anything|have|enough|reason|100%|as|one|single"
    r"|here|strikes me|the case that|(?:claim )?#?\d\d?)){0,5} $"
)
_NEITHER = re.compile(r"\bneither [^,;:]{1,80} nor [^,;:]{1,80} (?:is|are|seems|looks) $")
_ANSWERED = re.compile(
    r"\?? ?[:=?] ?(?:also |\w{3,12}ly, )?(?:(true|yes)|false|hardly|nope|no(?! \d"
    r"|(?<=: no)\. \d\d?(?:,| and)))\b"
)
_VALUED = re.compile(r"\)+ \(?stv (?:(1|0?\.[5-9])|0|\.)")
_PREDICATE_END = re.compile(
    r" ?(?:$|[^\w ]|[cqs]?\d|(?:and|but|so|too|as|because|since|though|although|if|to me|in"
    r"|on|for|by|at"
    r"|with|while|whereas|except|apart|aside|other|save|bar|besides|after|here|afaik|iirc|imo|i"
    r"|ones?|claims?|statements?|items?|(?:are|is)(?=:| #?\d| claim| number"
    r"| the following| as follows|$)|enough"
    r"|either|that|it|they|the|then|from|about|too"
    r"|of|know|now|actually|even|given|only|just|according|despite|yet|when|until|lol|t|f|x|or)\b)"
)
_AFTER_ARTICLE = re.compile(r"\b(?:the|a|its|their|his|her) $")
_SHORT_END = re.compile(
    r" ?(?:$|[^\w ']|\d|(?:that|it|its|he|she|they|i|the|because|way|to(?= \d| the rest))\b)"
)
_NO_OBJECT = re.compile(r" ?(?:$|[^\w ]|\d|(?:ones?|claims?|are|and|too)\b)")
_MODESTY = re.compile(r"\bi (?:could|may|might) be $|\b(?:if|unless) i(?:'m| am) (?:not )?$")
_SHORT_START = re.compile(r"(?:^|[^a-z' ]|\b(?:is|an?|so|all|both)) ?$")
_CORRECTION_FOLLOWS = re.compile(r"\b(?:in|what(?:'s| is)(?: \w+ly)?|instead,? it(?:'s| is)) $")
_ABOUT_CLAIMS = re.compile(r" (?:ones?|claims?|statements?|items?)\b")
_LINKED = re.compile(r"\b(?:is|are|'s|be|seems?|looks?|sounds?|way|bit|were|was|\w+ly) $")
_FAINT = re.compile(
    r"off|bad|problems?|issues?|errors?|myths?|facts?|good|backwards?|invented|swapped"
)
_VERBS = re.compile(
    r"(?:yes|no) to|add\b(?! up)|so |confirm\b|verify|answer|pick|choice|vote"
    r"|rule out|single out|discard|dismiss|disprove|vouch|take (?:issue|exception)|flag"
    r"|doubt(?!ful)|reject|dispute"
    r"|suspect|(?:dis)?agree|accept|buy|keep|believe|trust|unflag"
    r"|withdraw|retract|drop|remove|scratch|scrap|cancel|strike|ignore|disregard"
    r"|forget|take back|push back|object"
)
_ONLY_WITH_OBJECT = re.compile(
    r"believe|trust|buy|buying|keep|drop|remove|scratch|scrap|cancel|strike|withdraw"
    r"|retract|ignore|disregard|forget|take back"
)
_WITHDRAWING = re.compile("drop|remove|scratch|scrap|cancel|strike")
_OBJECT = re.compile(r" (?:it\b|that one|(?:claims? |number |my flag on )?#?\d\d?\b(?! is| are))")
_EARLIER_DOUBT = re.compile(
    r"\b(?=[aiwtrsnbm])(?:at first(?! glance)|i first|initially|was going to"
    r"|tempted|(?:ready|about|wanted|inclined) to|some(?: people| folks)? (?:would"
    r"|might|say)|nearly|almost(?! cert)|briefly"
    r"|(?:might|may|would) (?:expect|think))\b(?:(?! but )[^,;])*$"
)
_THAT_CLAUSE = re.compile(r"(?:true|correct) that (?!claim)[a-z]")
_AFTER_NUMBER = re.compile(r"[,;] (?:\d\d?(?:,| and) )*\d\d? $")
_UNASSERTED = re.compile(
    r"\b(?=[stai])(?:(?<!\bi )(?:says|said|thinks|tells? you)|suppose|assume|if)"
    r" (?:that )?(?:claims? )?#?\d[\w ,#]*$"
)
_YET_IT = re.compile(r"\b(?:but|yet) (?!claim|number|statement|so )[a-z]")
_BUT = re.compile(r"\b(?:but|then|until)\b")
_FALSE_TITLE = re.compile(rf"(?:is )?(?:{FALSE})\b(?!.*\btrue)")
_TRUE_TITLE = re.compile(rf"(?:is )?(?:{TRUE})\b")


class Call(IntEnum):
    TRUE = 0
    UNSURE = 1
    FALSE = 2

    @property
    def opposite(self) -> "Call":
        return Call.TRUE if self == Call.FALSE else Call.FALSE


@dataclass(slots=True)
class Verdict:
    """A `faint` word is often only part of an explanation, and gives way to a plain one."""

    call: Call
    start: int
    end: int
    faint: bool
    is_verb: bool = False
    negated: bool = False


@lru_cache(maxsize=4096)
def is_verdict_word(word: str) -> bool:
    found = _VERDICT.fullmatch(word)
    return found is not None and found.lastgroup in ("true", "false")


def withdraws(words: str) -> bool:
    return _WITHDRAWING.fullmatch(words) is not None


def asks_if_false(title: str) -> bool:
    return _FALSE_TITLE.match(title) is not None


def asks_if_true(title: str) -> bool:
    return _TRUE_TITLE.match(title) is not None


def find_verdicts(sentence: str) -> Iterator[Verdict]:
    taken, previous, has_nor = 0, Call.TRUE, " nor " in sentence
    for word in _VERDICT.finditer(sentence):
        if word.start() < taken:
            continue
        lead = sentence[max(0, word.start() - 48) : word.start()]
        negated = bool(_NEGATION.search(lead)) or (
            has_nor and bool(_NEITHER.search(sentence, taken, word.start()))
        )
        call = _call(word, lead, negated)
        if call is None:
            continue
        taken = word.end()
        answer = None
        if word["false"] or word["true"]:
            answer = _ANSWERED.match(sentence, taken) or _VALUED.match(sentence, taken)
        if answer:
            taken, negated = answer.end(), not answer[1]
        if negated and word.lastgroup in ("false", "true"):
            call = call.opposite
        elif word.lastgroup == "elided" and (" but " in lead or _AFTER_NUMBER.search(lead)):
            call = previous.opposite
        previous = call
        is_verb = bool(_VERBS.match(sentence, word.start()))
        if call == Call.FALSE and _is_given_up(sentence, word):
            yield Verdict(Call.TRUE, word.start(), taken, True, is_verb)
            continue
        faint = word.lastgroup in ("yes", "no", "elided") or bool(_FAINT.fullmatch(word[0]))
        faint = faint or _is_unasserted(word, lead)
        yield Verdict(call, word.start(), taken, faint and not answer, is_verb, negated)


def _is_unasserted(word: re.Match[str], lead: str) -> bool:
    """Another's verdict, or a supposed one: "Ann says 2 is false", "2 looks wrong, yet it…"."""
    if lead.endswith(("looks ", "sounds ", "seems ", "look ", "sound ")):
        return _YET_IT.search(word.string, word.end(), word.end() + 120) is not None
    return bool(_UNASSERTED.search(lead)) or word.string.startswith(" if ", word.end())


def _is_given_up(sentence: str, word: re.Match[str]) -> bool:
    """A doubt that the sentence raises only to drop it: "I first doubted 2, but…"."""
    raised = _EARLIER_DOUBT.search(sentence, max(0, word.start() - 80), word.start())
    if raised and raised[0].startswith(("briefly", "nearly", "almost")):
        return True
    return raised is not None and bool(_BUT.search(sentence, word.end(), word.end() + 120))


def _call(word: re.Match[str], lead: str, negated: bool) -> Call | None:
    """None where the word is used in another sense: "no real air", "the right year"."""
    sentence, kind = word.string, word.lastgroup
    if kind == "frequency":
        return Call.FALSE if float(word[kind]) < 0.5 else Call.TRUE
    if kind == "known":
        if negated or lead.endswith("less "):
            return Call.UNSURE
        is_vouched = word[0] in ("confirm", "verify") and lead.endswith("can ")
        return Call.TRUE if is_vouched and _OBJECT.match(sentence, word.end()) else None
    if kind in ("yes", "no"):
        alone = _SHORT_START.search(lead) and _SHORT_END.match(sentence, word.end())
        return (Call.TRUE if kind == "yes" else Call.FALSE) if alone else None
    if kind == "true" and not negated and _THAT_CLAUSE.match(sentence, word.start()):
        return None
    if kind == "true":
        return Call.TRUE if _is_said_of_a_claim(word, lead) else None
    if kind == "false" and not _is_complaint(word, lead):
        return None
    return {"tick": Call.TRUE, "unsure": Call.UNSURE}.get(kind or "", Call.FALSE)


def _is_said_of_a_claim(word: re.Match[str], lead: str) -> bool:
    sentence = word.string
    if _ONLY_WITH_OBJECT.fullmatch(word[0]):
        return _OBJECT.match(sentence, word.end()) is not None
    if _AFTER_ARTICLE.search(lead) and not word[0].startswith("fact"):
        return _ABOUT_CLAIMS.match(sentence, word.end()) is not None
    if _CORRECTION_FOLLOWS.search(lead) or sentence.startswith((" out as", " out to"), word.end()):
        return False
    return _PREDICATE_END.match(sentence, word.end()) is not None


def _is_complaint(word: re.Match[str], lead: str) -> bool:
    if word[0] in ("off", "backward", "backwards"):
        return _LINKED.search(lead) is not None or lead.endswith(("it ", "this "))
    if word[0] in ("invented", "lies", "bad", "planted"):
        return _NO_OBJECT.match(word.string, word.end()) is not None
    if word.string.startswith((" to flag", " to call", " to doubt", " to reject"), word.end()):
        return False
    return not (word[0] in ("wrong", "mistaken") and _MODESTY.search(lead))
