"""Words that say how a verdict is meant: as the answer, a correction or a guess."""

import re

FINAL = re.compile(
    r"\b(?:answer|final|summary|in short|tl;?dr|to sum up|conclusion|bottom line|overall"
    r"|make that|i meant?|correction|revised|updated|go(?:ing)? with)\b"
    r"|^\W*(?:so\b(?! is| are)|just\b|only\b)"
)
CORRECTION = re.compile(
    r"\b(?:wait|actually|correction|sorry|oops|second thought|on reflection|scratch|i meant?|edit"
    r"|my (?:bad|mistake)|take (?:that|it) back|after all|missed|also|too|add|changed?|update)\b"
)
RETRACTION = re.compile(
    r"\b(?:wait|oops|scratch that|second thought|on reflection|my (?:bad|mistake)|i was wrong"
    r"|take (?:that|it) back|never ?mind|i misread)\b"
)
ADDITION = re.compile(r"\b(?:also|too|add|as well|plus|another|missed)\b")
TENTATIVE = re.compile(
    r"\b(?:maybe|perhaps|possibly|might|may be|could be|either \d)\b|^[^']{0,40}\d or \d"
)
SWAPPED = re.compile(
    r"\b(?:not|instead of|rather than) (?:claim |number |#)?(\d\d?)\b(?! [a-z]{4})"
)
ONLY_TRUE = re.compile(r"^\W*(?:the )?only\b[^.]{0,60}(?<!not )\b(?:true|correct|right|real)\b")
POINTING = re.compile(r"\b(?:ones?|claims?|statements?|thing|bit|about)\b")
CONCESSION = re.compile(r"\b(?:but|though|although|indeed|really (?:do|does|is|are)|surpris\w+)\b")
COUNTS = ["one", "two", "three", "four"]
STATED_COUNT = re.compile(
    rf"(?<!claim )(?<!number )(?<!and )\b({'|'.join(COUNTS)}) (?:of (?:these|them"
    r"|the claims) )?(?:claims )?(?:are |look |seem )?"
    r"(?:false|wrong|incorrect|don't|do not|aren't|fail|off\b|errors|mistakes"
    r"|fakes?|myths|hallucinations|problems)"
)
PROMISE = re.compile(
    r"\b(?:let me|checking|looking|look up|searching|i(?:'ll"
    r"| will) (?:check|look|verify|get)|one moment)\b"
)
FILLER = re.compile(
    r"\b(?:i|i'd|i'm|i'll|think|say|guess|pick|go|going|with|my|picks?|answer|final|is|are|it's|its"
    r"|and|the|ones?|claims?|numbers?|nos?|statements?|items?|only|just|so|probably|definitely|imo"
    r"|would|be|for|me|sure|both|ok|okay|hmm|easy|lol|those|these|two|first|second|third|last"
    r"|\w+th|st|nd|rd|th|y|et|und|maybe|also|or|to|that|make|meant?|sorry|wait|not|correction)\b"
    r"|\([^()]{0,200}\)|[\W\d_]"
)
