"""Knows an acknowledgement: words that promise an answer and give none, such as "On it".

Text is taken clause by clause from its start. A clause is a promise ("Give me a second", "Let me
check that"), or a courtesy that may stand beside one ("Sure", "Good question"). The first clause
that is neither ends the acknowledgement. A courtesy alone is not one, since "Got it" may be all
that an agent has to say.
"""

import re

_MAX_CHARS = 600
_CLAUSE = re.compile(r"(?P<words>.*?)(?P<end>(?:[.,;:!?…]++(?=[\s*_]|\Z)|[—–\n]| - |\Z)[\s*_]*+)")
_ORNAMENT = re.compile(r"@\w+|\[[a-z]\d{1,2}\]|[^\w'=?]|_")
_COURTESY = re.compile(
    r"|ok|okay|sure|sure thing|alright|all right|got it|understood|noted|roger|will do|certainly"
    r"|of course|absolutely|thanks|thank you|hi|hello|hey|hm+|um+|ah|oh|well|please|sorry|referee"
    r"|acknowledged|received|right|yep|no problem|(?:good|great|interesting) question"
)
_A_WHILE = (
    r"(?:a|one|two|a few|a couple of|\d{1,2}) (?:quick |more )?"
    r"(?:sec|second|moment|mo|min|minute|bit|tick)s?"
)
_SOON = rf"(?:shortly|soon|right away|in {_A_WHILE})"
_WAITING = (
    rf"(?:just )?(?:give me|gimme|allow me|i need|wait|hold on|hang on) (?:just )?{_A_WHILE}"
    r"|just (?:a|one) (?:sec|second|moment|mo|minute)|(?:i'll|i will) get (?:right )?on it"
    r"|one (?:sec|second|moment|minute)|a moment|hold on|hang on|hang tight|stand by|bear with me"
    rf"|please (?:wait|hold)|(?:i'm |i am )?on it|coming right up|brb"
    r"|(?:i'll |i will )?be right (?:back|with you)(?: with (?:the|an|my) answer)?"
    rf"|(?:i'll |i will )?(?:be back|get back to you|answer|reply|respond) {_SOON}"
    rf"|(?:i'll|i will) get back to you|back {_SOON}"
)
_FINDING_OUT = (
    r"(?:check|double check|look|take a (?:quick |closer )?look|have a look|see|think|search"
    r"|verify|find|dig|pull up|recall|consult|run|work|calculate|compute|figure|review|research"
    r"|reason|analy[sz]e|write|have a go|query|read"
    r"|go through|do (?:the|a|some|that)|get (?:that|started|to work))"
)
_BUSY = (
    r"(?:checking|double checking|looking|searching|thinking|working|calculating|computing"
    r"|verifying|reviewing|consulting|querying|running|crunching|processing|figuring|digging"
    r"|analy[sz]ing)"
)
# What may follow a word such as "checking". The list is closed, because "Checking the records
# shows a launch in 2022" is an answer.
_BUSY_WITH = (
    r"(?:that|this|it|these|them|my|the|your|a|some|and|for|you|on|at|into|up|out|over|through|about"
    r"|now|first|quick|quickly|real|memory|memories|notes|records|files|sources|history|web|online"
    r"|numbers|math|maths|answer|question|request|task|claims|facts|details|code|search|tests)"
)
_PROMISE = re.compile(
    rf"(?:(?:ok|okay|sure|first|now|and|just) )?(?:"
    rf"(?:{_WAITING})(?: (?:please|now|here))?(?P<purpose> (?:while i|to) .*)?"
    rf"|(?:let me|lemme|let's|i'll|i will|i'm going to|i need to) (?:just |quickly |first |now )?"
    rf"{_FINDING_OUT}(?P<object> .*)?"
    rf"|(?:i'm |i am )?(?:still )?{_BUSY}(?: {_BUSY_WITH})++"
    rf"|(?:still )?(?:checking|searching|calculating|computing|thinking))"
)
# With one of these, the rest of a promise states something, or turns to somebody else.
_SAYS_MORE = re.compile(
    r"=|n't\b|\b(?:is|are|was|were|it's|that's|no|not|never|but|so|because|with|gives|equals)\b"
)
# "Let me see if that is in my notes" states nothing, in spite of its "is".
_WHAT_TO_CHECK = re.compile(r" (?:if|whether|what|when|who|how|which) [^=]*")


def without_acknowledgement(text: str) -> str:
    """The text from where its opening acknowledgement ends. It is all kept if nothing follows."""
    rest = text[_end_of_acknowledgement(text) :]
    return rest if _has_words(rest) else text


def is_acknowledgement(text: str) -> bool:
    """Whether the text promises an answer and says nothing else."""
    end = _end_of_acknowledgement(text)
    return end > 0 and not _has_words(text[end:])


def _end_of_acknowledgement(text: str) -> int:
    end = 0
    for clause in _CLAUSE.finditer(text[:_MAX_CHARS]):
        if "`" in clause["words"] or clause.end() == _MAX_CHARS:
            break
        words = _bare_words(clause["words"])
        is_courtesy = _COURTESY.fullmatch(words)
        if not is_courtesy and not _is_promise(words, clause["end"][:1]):
            break
        if end or not is_courtesy:
            end = clause.start("end") + len(clause["end"].rstrip("*_"))
    return end


def _is_promise(words: str, ending: str) -> bool:
    promise = _PROMISE.fullmatch(words)
    if not promise:
        return False
    rest = promise["purpose"] or promise["object"] or ""
    # "Let me check claim 2: false" and "Checking my memory: nothing" need their first halves.
    introduces = ending == ":" or (ending in (",", "—") and re.search(r"\d", rest))
    if introduces and not re.fullmatch(_WAITING, words):
        return False
    return not _SAYS_MORE.search(_WHAT_TO_CHECK.sub("", rest))


def _bare_words(words: str) -> str:
    """In lower case, and without mentions, tags, emoji or markup."""
    return " ".join(_ORNAMENT.sub(" ", words.lower().replace("’", "'")).split())


def _has_words(text: str) -> bool:
    return any(letter.isalnum() for letter in text)
