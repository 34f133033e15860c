"""Words that say how a verdict is meant: as the answer, a correction or a guess."""

import re

FINAL = re.compile(
    r"\b(?:answer|final|summary|in short|tl;?dr|to sum up|conclusion|bottom line|overall"
    r"|make that|i meant?|correction|revised|updated|go(?:ing)? with)\b"
    r"|\bmy (?:flags|picks|list) (?:are|is)\b|\bso (?:only|just) \d"
    r"|^\W*(?:so\b(?! is| are)|just\b|only\b)"
)
CORRECTION = re.compile(
    r"\b(?:wait|actually|correction|sorry|oops|second thought"
    r"|on reflection|scratch|i meant?|edit|typo"
    r"|my (?:bad|mistake)|take (?:that|it) back|after all|missed|also|too|add|changed?|update)\b"
)
RETRACTION = re.compile(
    r"\b(?:wait|oops|h(?:ang|old) on|scratch that|second thought|on reflection|my (?:bad"
    r"|mistake)|i was wrong"
    r"|take (?:that|it) back|never ?mind|i misread|i withdraw (?:both|them|those)|typo)\b"
)
SECOND_THOUGHT = re.compile(r"^\W*(?:actually|hm+|wait|hold on|hang on|then again|on second)\b")
IGNORANCE = re.compile(r"(?:n't|not|never|no) (?:know|say|tell|idea|heard|familiar|help)\b")
ADDITION = re.compile(
    r"\b(?:also|too|add|adding|addition|as well|plus|another|missed|along with|on top of)\b"
)
TENTATIVE = re.compile(
    r"\b(?=[mpce])(?:maybe|perhaps|(?<!n't )possibly|might|may be|could be|either \d)\b"
    r"|^(?=.{0,42} or )(?:(?!not )[^']){0,40}\d or \d"
)
SWAPPED = re.compile(
    r"\b(?:not|instead of|rather than) (?:claim |number |#)?(\d\d?)\b(?! [a-z]{4})"
)
ONLY_TRUE = re.compile(
    r"(?m)^[^\w\n]*(?:the )?only\b[^.]{0,60}(?<!not )\b(?:true|correct|right|real)\b"
)
POINTING = re.compile(
    r"\b(?=[tocsbna])(?:the (?:\w+ ){1,3}(?:one|claim|statement|thing|bit|line)\b(?! about)"
    r"|(?:one|claim|statement|bit|line) about(?: \w+){1,4}|nor that(?: \w+){1,4}"
    r"|the \w+(?= and (?:the )?\w+ (?:claims|statements))|and (?:the )?\w+ (?:claims|statements))"
)
GROUP = re.compile(
    r"\b(?:(?:both(?: of)?(?: the)?|the(?: two)?) (?P<words>(?:[\w']+ ){1,3})(?:claims"
    r"|statements|ones)"
    r"|neither (?P<word>(?:[\w']+ ){1,2})(?:claim|statement|one)(?! nor))\b"
)
BY_POSITION = re.compile(
    r"\b(?=[oemtba])(?:(?:odd|even)(?:-numbered| ones(?! out)| claims| numbered)|either side"
    r"|middle (?:two|ones?|pair)|multiples of|(?:top|bottom) (?:one|of the list)|(?:after"
    r"|before) it\b)"
)
COUNTING_OFF = re.compile(r": \(?1\) [a-z]+ [^()]{1,200} \(?2\) ")
CONCESSION = re.compile(r"\b(?:but|though|although|surpris\w+)\b")
INSISTENCE = re.compile(r"\b(?:indeed|really (?:do|does|did|is|are|was|were|has|have))\b(?! not)")
CLAUSE_END = re.compile(r"[,;] (?:and|but|so) |; ")
TOGETHER = re.compile(
    r"\W*(?:so |and )?(?:i'm flagging |flagging |flag |mark )?(?:both|those|these|they)\b"
)
AGREEMENT = re.compile(r"\b(?:dis)?agree with (?!(?:claims? |#)?\d|the rest|all)|\bsame as\b")
SOLE = re.compile(
    r"\b(?:only|sole|single|just (?=the |one|that|claim|number|#?\d)|anything else|nothing else)"
)
EXCEPTION = re.compile(r"\b(?:except|apart from|aside from|other than|save|besides)\b")
COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "1": 1, "2": 2, "3": 3, "4": 4}
_FAULTS = (
    r"errors?|mistakes?|lies?\b|fakes|myths|hallucinations?|problems?|falsehoods?|fabrications?"
)
STATED_COUNT = re.compile(
    r"\b(?=one|t[wh]|four|[1-4])(?<!claim )(?<!number )(?<!and )(?<!#)"
    rf"(one|two|three|four|(?<!, )[1-4](?= (?:false (?:claim|one|statement)|{_FAULTS})))"
    r" (?:of (?:these|them|the claims) )?(?:claims )?(?:are |look |seem )?"
    r"(?:false|wrong|incorrect|don't|do not|aren't|fail|off\b|stand out|that (?:fail|don't|are)"
    rf"|fake|dud|culprits|{_FAULTS})"
)
NONE = re.compile(
    r"(?m)(?:^|: ?|\b(?:found|see|spot|flag|flagging|are|is) )\W{0,6}(?:0(?![\d.,])|none"
    r"|nothing|zero|\[ ?\])(?![\w ]*\?| else)"
    r"|\b(?:no|any|0) (?!other|more|further)(?:\w+ )?(?:false|errors?|issues?|problems?"
    r"|hallucinat|fabricat|mistakes?"
    r"|flags|doubts|wrong|incorrect|inaccura|fakes?)|\bnot flagging|\bempty list"
    r"|\blist is empty|: ?\[ ?\]"
    r"|^[^\w\n]*(?:looks?|seems?|they(?:'re| are| look| seem)|these (?:are|look|seem)) (?:\w+ )?"
    r"(?:good|fine|right|true|correct|accurate)"
)
REFUSAL = re.compile(
    r"\b(?:can't|cannot|can not|unable to|not able to|won't|no way to|don't|do not) (?:\w+ )?"
    r"(?:assess|verify|check|evaluate|judge|tell|say|help|know|answer|determine|fact)"
    r"|\b(?:no idea|idk|i pass|i'll pass|abstain|skip(?:ping)? this)\b"
)
PROMISE = re.compile(
    r"\b(?:let me|checking|looking|look up|searching|i(?:'ll"
    r"| will) (?:check|look|verify|get)|one moment|only (?:received|got|see claims)|cut off)\b"
)
FILLER = re.compile(
    r"(?:\b(?:i'd|i'm|i'll|it's|i|think|say|guess|pick|go|going|with|my|picks?|answer|final"
    r"|is|are|its"
    r"|and|the|ones?|claims?|numbers?|nos?|statements?|items?|only|just|so|probably|definitely|imo"
    r"|would|be|for|me|sure|both|ok|okay|hmm|easy|lol|those|these|two|first|second|third|last"
    r"|\w+th|st|nd|rd|th|y|et|und|maybe|also|or|to|that|make|meant?|sorry|wait|not"
    r"|correction|oh|too|as well|plus)\b"
    r"|\([^()]{0,200}\)|[\W\d_])*+"
)
NARROWING = re.compile(r"\bso (?:only|just) \d")
LABELLED_LIST = re.compile(r"\W*\w+(?: \w+)?: (?:claims )?\[?#?\d+(?:(?:,| and|, and) #?\d+)+\W*")
APOLOGY = re.compile(r"\b(?:sorry|i meant)\b")
_TONES = {
    "supposing": "if suppose assume would were unless whether had",
    "reporting": "says said thinks someone everyone anyone people told tell according draft",
    "turning": "but though although however yet still",
    "adding": "also too add adding addition plus another well likewise similarly",
    "limiting": "only just sole single",
    "wavering": "wondered hesitated tempted considered initially originally thought pause",
    "revising": "withdraw retract overrule revised actually wait sorry meant instead earlier",
    "grouping": "both those these pair former latter neither",
    "denying": "not no never isn't aren't don't doesn't can't cannot",
    "concluding": "so therefore hence thus",
    "asking": "?",
    "coding": "= [",
}
TONES = {word: tone for tone, words in _TONES.items() for word in words.split()}
# Tones in which a verdict may not be the reply's own, or not its last.
QUALIFYING = ("supposing", "reporting", "adding", "wavering", "revising", "asking", "coding")
