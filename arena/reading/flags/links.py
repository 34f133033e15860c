"""The words that join claims to their verdicts and to each other."""

import re
from dataclasses import replace

from arena.reading.flags.calls import TRUE, Verdict
from arena.reading.flags.references import Reference

OTHERS = re.compile(
    r"\b(?=a[ln]|e[av]|left|no|other|re[sm]|the [ro])(?:(?P<rest>the rest|rest(?= (?:are|is"
    r"|look|seem|true|ok|fine|check|good)|:)"
    r"|others(?! (?:sa|think|claim|flag|have))|all else|(?:every|any)thing else|nothing else"
    r"|(?:the|all|every|any|no) (?:other|remaining)\b(?! way| hand|(?: \w+)? (?:one"
    r"|claim) is #?\d| is\b|[.,!]|$)|remainder|left over"
    r"|(?<!says )(?<!suggests )otherwise(?: all| everything)?)"
    r"|(?<!not )(?P<all>all(?! (?:the )?(?:other|remaining|else))(?<!at all)(?<!after all)"
    r"(?<!\d all)(?<!\d[.):] all)(?:(?<!are all)|(?<=they are all)"
    r"|(?<=these are all)|(?<=claims are all))"
    r"(?= (?:\d|eight|of the[ms]|of it|the claims|claims|statements|but|except|are|look|seem|check"
    r"|true|false|correct|fine|good|accurate|wrong|these|appear|sound|hold"
    r"|ring|match|agree|stand|pass|read)|$|[.,!])"
    r"|every (?:claim|one|statement|single)|everything(?! (?:after|from|before|up to) \d)"
    r"|each (?:claim|one|of the)))",
    re.ASCII,
)
EXCEPT = re.compile(
    r"\b(?:except(?:ions?)?|apart from|aside from|other than|besides|save|barring|bar|excluding)"
    r"\b(?: (?:for|of|is|are|being|the|maybe"
    r"|perhaps|that|one|two|three|these|following|claims?|about)\b)*\W*$"
)
NEW_SUBJECT = re.compile(r"(?:,| but| and) (?:the|my) (?:\w+ )?$")
SET_ASIDE = re.compile(r" (?:excepted|aside)\b(?! from)")
LIKEWISE = re.compile(
    r"\b(?:so (?:is|are|does|do)|so's|as (?:is|are|do|does)|(?:neither|nor) (?:is|are|can|does"
    r"|that)|too|(?:along|together) with|either|similarly"
    r"|also|as well|same(?= for| with| goes| as| again| applies| story|[^\w ]|$)|likewise|ditto)\b"
)
ELIDED = re.compile(r"(?:\w+ )?#?\d\d?(?:(?:,| and) #?\d\d?)* (?:is|are|does|do)(?:, though)?[.!]")
NEW_CLAUSE = re.compile(
    r"\b(?:but|while|whereas)\b|, (?:with|(?:al|even )?though|yet|unlike|so(?! is| are| do))\b"
)
_CONNECTIVE = re.compile(
    r"and|or|nor|with|on|to|in|for|from|plus|also|maybe|perhaps|then|the|even|\w+ly|claims?"
    r"|numbers?"
)
UNLIKE = re.compile(r"(?:n't|not) say the same|\bnot so\b|\bunlike\b")
_LINK = (
    r"(?:\W|\b(?:it|its|that|this|which|they|these|those|both|one"
    r"|claims?|statements?|is|are|was|s|re|be"
    r"|an?|also|too|not|isn|t|won|don|i|ll|m|d|think|say|would|will|call|counts?|as"
    r"|rate|mark|let|in|fact|indeed|all|after"
    r"|doesn|aren|can|so|def|both|though|being"
    r"|seems?|looks?|sounds?|\w{2,12}ly|just|quite|does|do|to|me|common|popular|classic|verdict)\b)"
)
DIRECT = re.compile(rf"{_LINK}*+")
ADJOINING = re.compile(rf"(?:{_LINK}|\d|\b(?:and|or|numbers?|the|stv|eight|of|them|here)\b)*+")
_PAUSE = re.compile(r"[,:.?(]|--? ")
_FILLER = re.compile(
    r"but|so|and|yet|rest|others|else|were|pretty|very|looked|seemed|sounded|about|still|out"
)
# A number that was not taken for a claim may still be what the verdict is about.
ANOTHER_CLAIM = re.compile(r"(?<![\w.,])[1-9] (?:but|is|was|said|says)\b")
TURN = re.compile(
    r"\b(?:but|however|actually|wait|yet|still|so|therefore|verdict|status|on reflection|turns out"
    rf"|second thoughts?|correction|overall|thus|hence|no|scra(?:p|tch) that)\b{_LINK}*+$"
)
INTRODUCES = re.compile(
    r"(?: (?:ones?|claims?|statements?|items?|numbers?|ids?|indices|list|pair"
    r"|two|three|here|are|is|were|would|be"
    r"|i|found|see|or|and|doubtful|false|likely|only|just|the|to|me|about|on|of|with|as|in|for|that"
    r"|lie|sit|at|go|actually|really))*"
    r" ?(?:\([^()]{0,30}\))? ?(?P<colon>[:=]|--?>?)? ?[\[({]? ?(?:the |only |just )*"
)


def links(word: str) -> bool:
    """The word can stand between a claim and its verdict."""
    return bool(DIRECT.fullmatch(word) or _FILLER.fullmatch(word))


def as_heard(verdict: Verdict, lead: str) -> Verdict:
    """In "they see fine" the word is not said of the claim, though it may be."""
    is_direct = verdict.call != TRUE or DIRECT.fullmatch(_PAUSE.split(lead)[-1])
    return verdict if is_direct else replace(verdict, faint=True)


def has_a_verb_of_its_own(reference: Reference, gap: str) -> bool:
    """In "keep 1 and toss 2" the second number is no part of the first list."""
    word = re.search(r"(?:,| and) (?:i'd |i'll |i )?([a-z]+) $", gap[-40:])
    return bool(reference.named and word and not _CONNECTIVE.fullmatch(word[1]))
