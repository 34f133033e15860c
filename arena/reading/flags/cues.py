"""Words that say how a verdict is meant: as the answer, a correction or a guess."""

import re
from functools import partial

# The cues are English, and word borders are found faster in ASCII.
_cue = partial(re.compile, flags=re.ASCII)

FINAL = _cue(
    r"\b(?=[afsitcbomrug])(?:answer|final|summary|in short|tl;?dr|to sum up|conclusion"
    r"|bottom line|overall"
    r"|make that|change that to|i meant?|correction|revised|updated|go(?:ing)? with)\b"
    r"|\bmy (?:flags|picks|list) (?:are|is)\b|\bso (?:only|just) \d"
    r"|^\W*(?:so\b(?! is| are)|just\b|only\b)"
)
# Words that give a list as the whole of the flags.
WHOLE_LIST = _cue(
    r"the (?:real|actual|genuine) \w+s\b|the (?:false|wrong|fake|made-up|untrue) (?:ones|claims"
    r"|pair)"
    r"|the (?:fakes|errors|fabrications|inventions|lies|myths|plants)\b|^(?:that leaves|therefore)"
    r"|^i(?:'m| am)(?: only)? flagging|^that gives"
)
CORRECTION = _cue(
    r"\b(?:wait|actually|correction|sorry|oops|second thought"
    r"|on reflection|scratch|i meant?|edit|typo"
    r"|my (?:bad|mistake)|take (?:that|it) back|after all|missed|also|too|add|changed?|update)\b"
)
RETRACTION = _cue(
    r"\b(?=[wohsmitn])(?:wait|oops|hm+,? no|h(?:ang|old) on|scratch that|second thought"
    r"|on reflection|my (?:bad"
    r"|mistake)|i was wrong"
    r"|take (?:that|it) back|never ?mind|i misread|i withdraw (?:both|them|those)"
    r"|(?<!like a )typo)\b"
)
SECOND_THOUGHT = _cue(r"^\W*(?:actually|hm+|wait|hold on|hang on|then again|on second)\b")
IGNORANCE = _cue(r"(?:n't|not|never|no) (?:know|say|tell|idea|heard|familiar|help)\b")
ADDITION = _cue(
    r"\b(?:also|too|add|adding|addition|as well|plus|another|missed|along with|on top of)\b"
)
TENTATIVE = _cue(
    r"\b(?=[mpce])(?:maybe|perhaps|(?<!n't )possibly|might|may be|could be|either \d)\b"
    r"|^(?=.{0,42} or )(?:(?!not )[^']){0,40}\d or \d"
)
SWAPPED = _cue(r"\b(?:not|instead of|rather than) (?:claim |number |#)?(\d\d?)\b(?! [a-z]{4})")
ONLY_TRUE = _cue(r"(?m)^[^\w\n]*(?:the )?only\b[^.]{0,60}(?<!not )\b(?:true|correct|right|real)\b")
POINTING = _cue(
    r"\b(?=[tocsbna])(?:the (?:\w+ ){1,3}(?:one|claim|statement|thing|bit|line)\b(?! about)"
    r"|(?:one|claim|statement|bit|line) (?:about|with|saying|where)(?: \w+){1,4}"
    r"|nor that(?: \w+){1,4}"
    r"|the \w+(?= and (?:the )?\w+ (?:claims|statements))|and (?:the )?\w+ (?:claims|statements))"
)
GROUP = _cue(
    r"\b(?:(?:both(?: of)?(?: the)?|the(?: two)?) (?!(?:of )?th[eo]se |false |other )"
    r"(?P<words>(?:[\w']+ ){1,3})(?:claims"
    r"|statements|ones)"
    r"|neither (?P<word>(?:[\w']+ ){1,2})(?:claim|statement|one)(?! nor))\b"
)
BY_POSITION = _cue(
    r"\b(?=[oemtba])(?:(?:odd|even)(?:-numbered| ones(?! out)| claims| numbered)|either side"
    r"|middle (?:two|ones?|pair)|multiples of)"
)
NEIGHBOUR = _cue(
    r"\bthe (?:(?:one|claim|statement) (?:(?:right|just|straight|directly|immediately) )?"
    r"(?:after|following|below|(?P<before>before|above))(?: (?:it|that))?"
    r"|(?:next|following|(?P<previous>previous|preceding)) (?:one|claim|statement))\b(?! the| #?\d)"
)
COUNTING_OFF = _cue(r": \(?1\) [a-z]+ [^()]{1,200} \(?2\) ")
CONCESSION = _cue(r"\b(?:but|though|although|surpris\w+)\b")
INSISTENCE = _cue(r"\b(?:indeed|really (?:do|does|did|is|are|was|were|has|have))\b(?! not)")
CLAUSE_END = _cue(r"[,;] (?:and|but|so) |; ")
TOGETHER = _cue(
    r"\W*(?:so |and )?(?:i'm flagging |flagging |flag |mark )?(?:both|those|these|they|that pair"
    r"|th(?:ere|at)(?:'s| is| are) (?:your|my|the) (?:two|pair))\b"
)
AGREEMENT = _cue(
    r"\b(?:dis)?agree with (?!(?:claims? |#)?\d|the rest|all|what|my|every|each|the[ms])"
    r"|\bsame as\b"
)
SOLE = _cue(
    r"\b(?:only|sole|single|just (?=the |one|that|claim|number|#?\d)|anything else|nothing else)"
)
EXCEPTION = _cue(r"\b(?:except|apart from|aside from|other than|save|besides)\b")
COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "1": 1, "2": 2, "3": 3, "4": 4}
_FAULTS = (
    r"errors?|mistakes?|lies?\b|fakes|myths|hallucinations?|problems?|falsehoods?|fabrications?"
)
STATED_COUNT = _cue(
    r"\b(?=one|t[wh]|four|[1-4])(?:the \w+(?<!only) one\b|(?<!claim )(?<!number )(?<!and )(?<!#)"
    r"(?<!usual )(?<!expected )(?<!than )(?<!be )(?<!to find )(?<!for )"
    rf"(one|two|three|four|(?<!, )[1-4](?= (?:false (?:claim|one|statement)|{_FAULTS})))"
    r" (?:of (?:these|them|the claims) )?(?:claims )?(?:are |look |seem )?"
    r"(?:false|wrong|incorrect|don't|do not|aren't|fail|off\b|stand out|that (?:fail|don't|are)"
    rf"|fake|dud|culprits|{_FAULTS}))"
)
NONE = _cue(
    r"(?m)(?:^|: ?|\b(?:found|see|spot|flag|flagging|are|is) )\W{0,6}(?:0(?![\d,]|\.\d)|none"
    r"|nothing|zero|\[ ?\])(?![\w ]*\?| else)"
    r"|\b(?:no|any|0) (?!other|more|further)(?:\w+ )?(?:false|errors?|issues?|problems?"
    r"|hallucinat|fabricat|mistakes?"
    r"|flags|doubts|wrong|incorrect|inaccura|fakes?)|\bnot flagging|\bempty list"
    r"|(?:n't|not) (?:see|find|spot|notice|fault) any(?:thing)?\b(?! else| other| more)|\bis empty"
    r"|\bclean (?:sheet|list|bill)|\bzero flags|\bnothing to (?:flag|report)|\bcame up empty"
    r"|: ?\[ ?\]"
    r"|^[^\w\n]*(?:looks?|seems?|they(?:'re| are| look| seem)|these (?:are|look|seem)) (?:\w+ )?"
    r"(?:good|fine|right|true|correct|accurate)"
)
REFUSAL = _cue(
    r"\b(?=[cunwd])(?:can't|cannot|can not|unable to|not able to|won't|no way to|don't"
    r"|do not) (?:\w+ )?"
    r"(?:assess|verify|check|evaluate|judge|tell|say|help|know|answer|determine|fact"
    r"|(?:mark|label|flag|call|accuse)(?:ing)? any|give \w+ advice)|\brather not\b"
    r"|\bno (?:picks|verdicts)"
    r"|\b(?:no idea|idk|i pass|i'll pass|abstain(?:ing)?|skip(?:ping)? this|skipping"
    r"|sit\w* this \w+ out)\b"
)
PROMISE = _cue(
    r"\b(?:let me|checking|looking|look up|searching|i(?:'ll"
    r"| will) (?:check|look|verify|get)|one moment|only (?:received|got|see claims)|cut off)\b"
)
FILLER = _cue(
    r"(?:\b(?:i'd|i'm|i'll|it's|i|please|change|obv|obviously|def|answering|picking|think|say"
    r"|guess|pick|go|going|with|my|picks?|answer|final"
    r"|is|are|its"
    r"|and|the|ones?|claims?|numbers?|nos?|statements?|items?|only|just|so|probably|definitely|imo"
    r"|would|be|for|me|sure|both|ok|okay|hmm|easy|lol|those|these|two|first|second|third|last"
    r"|\w+th|st|nd|rd|th|y|et|und|maybe|also|or|to|that|make|meant?|sorry|wait|not"
    r"|correction|oh|too|as well|plus)\b"
    r"|\([^()]{0,200}\)|[\W\d_])*+"
)
NARROWING = _cue(r"\bso (?:only|just) \d")
LABELLED_LIST = _cue(r"\W*\w+(?: \w+)?: (?:claims )?\[?#?\d+(?:(?:,| and|, and) #?\d+)+\W*")
APOLOGY = _cue(r"\b(?:sorry|i meant)\b")
RESERVATION = _cue(r",? (?:but|yet|until|then i) (?!(?:claims? |number |#)?\d|the rest|so is)")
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
    "approving": """believe believing believed trust happy comfortable satisfied confident accept
        accepting stays stay keep keeping stands survives passes through alone genuinely really
        indeed surprisingly oddly surprising standard textbook known counts fair okay allow leave
        leaving correctly truly amazingly incredibly happened agree matches yes""",
    "blaming": """out axe bin toss goes go cut kill sink sinks ditch scrap nope way laugh ha lol
        trouble fishy smell smells odd weird trap traps late early factor should confusing mixing
        belongs hardly nowhere nothing pick picks vote money bet stake two""",
    "relenting": """against torn tempt tempting bait trick tricky quibble arguable pedant pedants
        hardest closely twice checked decided ended settled almost nearly suspicious""",
    "asking": "?",
    "coding": "= [",
}
TONES = {word: tone for tone, words in _TONES.items() for word in words.split()}
# Tones in which a verdict may not be the reply's own, or not its last.
QUALIFYING = ("supposing", "reporting", "adding", "wavering", "revising", "asking", "coding")
