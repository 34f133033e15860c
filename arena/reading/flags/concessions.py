"""Doubts that a reply only reports, supposes, or raises in order to drop them."""

import re

_EARLIER_DOUBT = re.compile(
    r"\b(?=[aiwtrsnbmlfopcedhg])(?:at first(?! glance)|i first|initially|was going to"
    r"|tempt\w*|toyed|easy to|gut (?:said|says)|instinct|pencil\w+"
    r"|(?:often|people|many|folks|others) (?:insist|believe|claim|reckon|think|assume|call|say"
    r"|flag|doubt)|could"
    r"|(?:made|had|led|makes?) (?:me|you)|expected|assum(?:ed|ing)|i thought|originally"
    r"|considered|meant to|designed to|looked|sounded"
    r"|(?:ready|about|wanted|inclined) to|some(?: people| folks)? (?:would"
    r"|might|say)|nearly|almost(?! cert)|briefly"
    r"|(?:might|may|would) (?:expect|think|flag|call|doubt|look|seem|sound)|would be"
    r"|(?:look|sound|read|feel|seem|smell)(?:s|ed)? like)\b(?:(?! but )[^,;])*$"
)
_UNASSERTED = re.compile(
    r"\b(?=[stai])(?:(?<!\bi )(?:says|said|thinks|tells? you)|suppose|assume|if)"
    r" (?:that )?(?:claims? )?#?\d[\w ,#]*$"
)
_YET_IT = re.compile(r"\b(?:but|yet) (?!claim|number|statement|so )[a-z]| and is(?:n't| not)[.,]")
_APPEARANCE = re.compile(
    r"(?:look|sound|seem|smell|feel|read)(?:s|ed)? (?:like )?(?:an? )?(?:\w+ )?$"
    r"|you'd|you m|thought|every(?:one|body)|people|at first"
)
_YET_NOT = re.compile(
    r",? (?:and|but|yet) (?:(?:it |they )?(?:is|are)(?:n't| not)|neither is)(?:[.,;!]|$)"
)
_HEARSAY = re.compile(
    r"(?:people|folks|many|others|some)(?: \w+)? (?:say|claim|insist|think|call|assume) "
    r"(?:that )?(?:claim |number |#)?\d\d? (?:is )?(?:an? )?$"
    r"|(?:people|folks|many|others|some|agents?|everyone)(?: will| might| may| would)"
    r"(?: \w+ly)? $|which (?:only|merely) (?:looks|sounds|seems) $"
    r"|(?:'d|would) have (?:marked|called|said) (?:claim |number |#)?\d\d? (?:is |was |as )?$"
)
_MAY_GIVE_UP = re.compile("but|then|until|changed|briefly|nearly|almost|only|merely")
_SEEMING = re.compile(r"(?:\d|it|one|claim) (?:only|merely) (?:looks|sounds|seems) $")
_BUT = re.compile(r"\b(?:but|then|until|changed my)\b")


def is_unasserted(word: re.Match[str], lead: str) -> bool:
    """Another's verdict, or a supposed one: "Ann says 2 is false", "2 looks wrong, yet it…"."""
    if lead.endswith("would be ") and word.lastgroup == "true":
        return True
    if lead.endswith(("looks ", "sounds ", "seems ", "look ", "sound ")):
        return _YET_IT.search(word.string, word.end(), word.end() + 120) is not None
    return bool(_UNASSERTED.search(lead)) or word.string.startswith(" if ", word.end())


def is_taken_back(word: re.Match[str]) -> bool:
    """As in "3 sounds wrong and isn't"."""
    return _YET_NOT.match(word.string, word.end()) is not None


def is_only_seeming(lead: str) -> bool:
    return _APPEARANCE.search(lead) is not None


def is_given_up(sentence: str, word: re.Match[str]) -> bool:
    """A doubt that the sentence raises only to drop it: "I first doubted 2, but…"."""
    if _HEARSAY.search(sentence, max(0, word.start() - 48), word.start()):
        return True
    if not _MAY_GIVE_UP.search(sentence, max(0, word.start() - 80), word.end() + 120):
        return False
    if _SEEMING.search(sentence, max(0, word.start() - 30), word.start()):
        return True
    raised = _EARLIER_DOUBT.search(sentence, max(0, word.start() - 80), word.end())
    if raised and raised[0].startswith(("briefly", "nearly", "almost")):
        return True
    return raised is not None and bool(_BUT.search(sentence, word.end(), word.end() + 120))
