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
    r"\b(?:wait|oops|scratch that|second thought|on reflection|my (?:bad|mistake)|i was wrong"
    r"|take (?:that|it) back|never ?mind|i misread|typo)\b"
)
SECOND_THOUGHT = re.compile(r"^\W*(?:actually|hm+|wait|hold on|hang on|then again|on second)\b")
IGNORANCE = re.compile(r"(?:n't|not|never|no) (?:know|say|tell|idea|heard|familiar)\b")
ADDITION = re.compile(
    r"\b(?:also|too|add|adding|addition|as well|plus|another|missed|along with|on top of)\b"
)
TENTATIVE = re.compile(
    r"\b(?:maybe|perhaps|possibly|might|may be|could be|either \d)\b"
    r"|^(?:(?!not )[^']){0,40}\d or \d"
)
SWAPPED = re.compile(
    r"\b(?:not|instead of|rather than) (?:claim |number |#)?(\d\d?)\b(?! [a-z]{4})"
)
ONLY_TRUE = re.compile(r"^\W*(?:the )?only\b[^.]{0,60}(?<!not )\b(?:true|correct|right|real)\b")
POINTING = re.compile(
    r"\bthe (?:\w+ ){1,3}(?:one|claim|statement|thing|bit)\b(?! about)"
    r"|\b(?:one|claim|statement|bit) about(?: \w+){1,4}|\bnor that(?: \w+){1,4}"
)
CONCESSION = re.compile(r"\b(?:but|though|although|surpris\w+)\b")
INSISTENCE = re.compile(r"\b(?:indeed|really (?:do|does|did|is|are|was|were|has|have))\b(?! not)")
CLAUSE_END = re.compile(r"[,;] (?:and|but|so) |; ")
TOGETHER = re.compile(r"\W*(?:so |and )?(?:i'm flagging |flagging )?(?:both|those|these|they)\b")
AGREEMENT = re.compile(r"\b(?:dis)?agree with (?!(?:claims? |#)?\d|the rest|all)|\bsame as\b")
# A list holds a few false claims. With fewer flags than this, one may have been missed.
USUAL_FLAGS = 2
SOLE = re.compile(
    r"\b(?:only|sole|single|just (?=the |one|that|claim|number|#?\d)|anything else|nothing else)"
)
COUNTED = re.compile(
    r" (?!(?:is|was|as|and|or|but|so|too|also|for|to|in|because|though|since|which|that|i"
    r"|looks|seems|sounds|can|has|does|should|must)\b|\w+(?:ly|ed|n't)\b)[a-z]| ?[=*%]|[./,]\d"
)
STRAY_NUMBER = re.compile(
    r"(?<!\ball )(?<!\bthe )(?<!these )(?<!other )(?<!\bof )(?<!round )(?<!\bhas )(?<!have )"
    rf"(?<![\w./-])[1-9]\b(?!{COUNTED.pattern})"
)
LEAD_IN = re.compile(
    r":\W*$|^\W*(?:\w+\W+){0,2}\w+\W*$|\b(?:one|only|any|which|no|none|zero)\b|\[ ?\]"
)
EXCEPTION = re.compile(r"\b(?:except|apart from|aside from|other than|save|besides)\b")
RESERVATION = re.compile(r"\b(?:if|anyone|some people|says?|said|but|(?:al)?though|at most)\b")
COUNTS = ["one", "two", "three", "four"]
STATED_COUNT = re.compile(
    rf"(?<!claim )(?<!number )(?<!and )\b({'|'.join(COUNTS)}) (?:of (?:these|them"
    r"|the claims) )?(?:claims )?(?:are |look |seem )?"
    r"(?:false|wrong|incorrect|don't|do not|aren't|fail|off\b|stand out|errors?|mistakes?|lies?\b"
    r"|that (?:fail|don't|are)|fakes?|myths|hallucinations?|problems?)"
)
NONE = re.compile(
    r"(?:^|: ?|\b(?:found|see|spot|flag|flagging|are|is) )\W{0,6}(?:none"
    r"|nothing|zero|\[ ?\])(?![\w ]*\?)"
    r"|\b(?:no|any|0) (?:\w+ )?(?:false|errors?|issues?|problems?|hallucinat|fabricat|mistakes?"
    r"|flags|doubts|wrong|incorrect|inaccura|fakes?)|\bnot flagging|: ?\[ ?\]"
    r"|^\W*(?:looks?|seems?|they(?:'re| are| look| seem)|these (?:are|look|seem)) (?:\w+ )?"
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
    r"\b(?:i|i'd|i'm|i'll|think|say|guess|pick|go|going|with|my|picks?|answer|final|is|are|it's|its"
    r"|and|the|ones?|claims?|numbers?|nos?|statements?|items?|only|just|so|probably|definitely|imo"
    r"|would|be|for|me|sure|both|ok|okay|hmm|easy|lol|those|these|two|first|second|third|last"
    r"|\w+th|st|nd|rd|th|y|et|und|maybe|also|or|to|that|make|meant?|sorry|wait|not|correction)\b"
    r"|\([^()]{0,200}\)|[\W\d_]"
)
