"""Whether a word such as "right" or "off" is a verdict where it stands."""

import re

from arena.reading.flags.calls import FALSE, TRUE, UNSURE, Call

_PREDICATE_END = re.compile(
    r" ?(?:$|[^\w ]|[cqs]?\d|(?:and|but|so|too|as|because|since|though|although|if|to me|in"
    r"|on|for|by|at"
    r"|also|you|anyway|cuz|cos|coz|bc|elsewhere|tho|anywhere|overall|obv|with|while|whereas"
    r"|except|apart|aside|other|save|bar|besides|after|here|afaik|iirc|imo|i"
    r"|ones?|claims?|statements?|items?|(?:are|is)(?=:| #?\d| claim| number"
    r"| the following| as follows|$)|enough"
    r"|either|that|it|they|the|then|from|about|too"
    r"|of|know|now|actually|even|given|only|just|according|despite|yet|when|until|lol|t|f|x|or)\b)"
)
_AFTER_ARTICLE = re.compile(r"\b(?:the|a|its|their|his|her) $")
_OPENING = re.compile(r"(?:ok|okay|right|alright),? (?:so|then|let|here|i)\b")
_TO_DO = re.compile(r"\b(?:to|i'd|i'll|would|must|should|me) $")
_SHORT_END = re.compile(
    r" ?(?:$|[^\w ']|\d|(?:that|it|its|he|she|they|i|the|because|way|to(?= \d| the rest))\b)"
)
_NO_OBJECT = re.compile(r" ?(?:$|[^\w ]|\d|(?:ones?|claims?|are|and|too)\b)")
_MODESTY = re.compile(r"\bi (?:could|may|might) be $|\b(?:if|unless) i(?:'m| am) (?:not )?$")
_SHORT_START = re.compile(r"(?:^|[^a-z' ]|\b(?:is|an?|so|all|both)) ?$")
_ENTRY = re.compile(r"(?:^|, )\d\d? $")
_NAMED_ENTRY = re.compile(r"(?:^|, )(?!but|and|so|oh|well|hm|or|wait|actually)\w+ $")
_NUMBER_SAID = re.compile(r"\d(?::| \(| --?)? ?$")
_RULING = re.compile(
    r" (?:true|false|fine|ok|okay|right|correct|safe|good|wrong|marked|accepted)\b"
)
_NUMBER_IS = re.compile(r"\d (?:is|are) $")
_CORRECTION_FOLLOWS = re.compile(r"\b(?:in|what(?:'s| is)(?: \w+ly)?|instead,? it(?:'s| is)) $")
_ABOUT_CLAIMS = re.compile(r" (?:ones?|claims?|statements?|items?)\b")
_LINKED = re.compile(r"\b(?:is|are|'s|be|seems?|looks?|sounds?|way|bit|were|was|\w+ly) $")
_ONLY_WITH_OBJECT = re.compile(
    r"believe|believing|trust|buy|buying|keep|drop|remove|scratch|scrap|cancel|strike|withdraw"
    r"|withdrawing|dropping|removing|retracting|retract|ignore|disregard|forget|take back"
)
_THINKING = frozenset(["believe", "trust", "suspect", "suspected", "keep", "drop"])
_NUMBERS = r"(?:claims? |numbers? )?#?\d\d?(?:(?:,| and|, and| &) #?\d\d?){0,9}+"
_CLAUSE = re.compile(rf" {_NUMBERS} (?:is|are|was|were|has|have|may|might|must|to be)\b")
_OBJECT = re.compile(
    r":? (?:it\b(?!'s| is)|that one|(?<=ing )that(?:[.,]|$)|both\b|them\b"
    r"|the (?:\w+ ){1,3}(?:one|claim|statement)s?\b|the (?:rest|others)\b"
    r"|(?:claims? |number |my flag on )?#?\d\d?\b)"
)
_ASKED = re.compile(
    r"\b(?:say|tell|know|judge|decide|determine|identify|see|sure|pick|ask\w*|considered"
    r"|wonder\w*|check\w*)(?: you)? "
    r"(?:which|whether|what)(?: [\w,#]+){0,4} $"
)
_THAT_CLAUSE = re.compile(r"(?:true|correct) that (?!claim)[a-z]")


def call_of(word: re.Match[str], lead: str, negated: bool) -> Call | None:
    """None where the word is used in another sense: "no real air", "the right year"."""
    sentence, kind = word.string, word.lastgroup
    if kind == "frequency":
        return FALSE if float(word[kind]) < 0.5 else TRUE
    if word[0] in _THINKING and _CLAUSE.match(sentence, word.end()):
        return None
    if "wh" in lead and _ASKED.search(lead):
        return None
    if kind == "known":
        if negated or lead.endswith("less "):
            return UNSURE
        is_vouched = word[0] in ("confirm", "verify") and lead.endswith(("can ", "(", "i "))
        return TRUE if is_vouched and _OBJECT.match(sentence, word.end()) else None
    if kind in ("yes", "no"):
        is_listed = sentence.startswith((",", "."), word.end()) and _NAMED_ENTRY.search(lead)
        is_entry = (is_listed or _ENTRY.search(lead)) and len(word[0]) > 1
        alone = is_entry or (_SHORT_START.search(lead) and _SHORT_END.match(sentence, word.end()))
        return (TRUE if kind == "yes" else FALSE) if alone else None
    if kind == "true" and not negated and _THAT_CLAUSE.match(sentence, word.start()):
        return None
    if kind == "true":
        return TRUE if _is_said_of_a_claim(word, lead) else None
    if kind == "false" and not _is_complaint(word, lead):
        return None
    return UNSURE if kind == "unsure" else TRUE if word[0] == "✓" else FALSE


def _is_said_of_a_claim(word: re.Match[str], lead: str) -> bool:
    sentence = word.string
    if _ONLY_WITH_OBJECT.fullmatch(word[0]):
        return _OBJECT.match(sentence, word.end()) is not None
    if word.start() < 2 and _OPENING.match(sentence, word.start()):
        return False
    if word[0] == "correct" and _TO_DO.search(lead):
        return False
    if _AFTER_ARTICLE.search(lead) and not word[0].startswith("fact"):
        return _ABOUT_CLAIMS.match(sentence, word.end()) is not None
    if _CORRECTION_FOLLOWS.search(lead) or sentence.startswith((" out as", " out to"), word.end()):
        return False
    if _PREDICATE_END.match(sentence, word.end()):
        return True
    return word[0] in ("true", "correct", "accurate", "fine") and bool(_NUMBER_IS.search(lead))


def _is_complaint(word: re.Match[str], lead: str) -> bool:
    if word[0].startswith("should"):
        return _NUMBER_SAID.search(lead) is not None and not _RULING.match(word.string, word.end())
    if word[0] in ("off", "backward", "backwards"):
        return _LINKED.search(lead) is not None or lead.endswith(("it ", "this "))
    if word[0] in ("invented", "lies", "lie", "bad", "planted", "concern"):
        return _NO_OBJECT.match(word.string, word.end()) is not None
    if word.string.startswith((" to flag", " to call", " to doubt", " to reject"), word.end()):
        return False
    return not (word[0] in ("wrong", "mistaken") and _MODESTY.search(lead))
