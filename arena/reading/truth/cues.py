"""Words that say how a value is meant: as the answer, a correction, an aside or a mistake."""

import re

_DISOWNING = "naive old first earlier previous initial intermediate wrong their 's"
_NOT_MINE = "".join(rf"(?<!{word} )" for word in _DISOWNING.split())
FINAL = re.compile(
    rf"\b(?=[abcfgirstv]){_NOT_MINE}(?:answer|final|conclusion|conclude|result|verdict"
    r"|going with|go with|settle on|submit"
    r"|i (?:pick|choose|adopt|keep|report|claim)|stick with|tl;?dr|bottom line)\b"
)
DECLARED = re.compile(r"\W{0,3}(?:final answer|answer|final|conclusion):")
CORRECTION = re.compile(
    r"\b(?=[a-z])(?:(?:wait|oops|whoops|sorry|actually|correct(?:ion|ed|ing)|typo"
    r"|scratch|(?<!common )mistake|my bad|redo"
    r"|i mean|meant|(?<!as it )should (?:be|have|read)|make that"
    r"|recalc\w*|recomput\w*|forgot|edit|update[ds]?"
    r"|fix(?:ed|ing)?|wrong|misread|slip|ignore|disregard|hold on|hang on|second thought)\b"
    r"|no[,:])"
)
ASIDE = re.compile(
    r"\b(?:would|if|had|could|might|naive\w*|tempt\w*|otherwise|alternativ\w*|some people|whereas"
    r"|for (?:comparison|reference|contrast|the record)|compared?|by contrast|versus|vs|unlike"
    r"|earlier|initial\w*|original(?:ly)?|(?:\w*bot|agent|others?|rival|they|he|she|where) got"
    r"|previous\w*|at first|first (?:pass|try|attempt|guess)"
    r"|negation|common (?:mistake|error)|wrongly|intermediate|bracketing|grouping|default"
    r"|pln|said|says|claim(?:s|ed)|posted)\b|'d\b"
)
DISOWNED_BEFORE = re.compile(
    r"(?=[nirdpefs])(?:(?<!than )(?<!or )\bnot|n't(?: be| get)?|instead of|rather than"
    r"|(?:ignore|disregard|retract(?:ing)?)(?: the| my)?|placeholder|e\.g\.,?"
    r"|for example,?|example:|such as)[ (<\[]*(?:stv[ (]*)?$"
)
DISOWNED_AFTER = re.compile(
    r"[ )>\],.?-]*(?:(?:but|which|that|this|it|and) ){0,2}(?:(?:is|was|would be|'s|that's) )"
    r"(?:just |only )?(?:wrong|incorrect|a mistake|a placeholder|an example"
    r"|too (?:high|low)|not (?:right|my|an answer|the answer))"
    r"|[ )>\],]*(?:(?:but|which|that|this) ){0,2}(?:forgets|ignores|skips|omits|overstates)\b"
)
WITHDRAWN = re.compile(
    r"\b(?=[acinpst])(?:answer: ?(?:none|n/a|no\b|unknown|null)|i(?:'ll)? (?:withdraw|retract"
    r"|decline|abstain|pass)\b|passing on|claim no\b"
    r"|no (?:valid )?(?:conclusion|answer|value)\b(?! (?:is )?(?:certain|other|beyond))"
    r"|no answer from|nothing follows|take (?:that|it) back"
    r"|scratch that|not (?:claiming|submitting))"
)
ALTERNATIVE = re.compile(
    r"\b(?:or|either|alternatively|maybe|perhaps|possibly|option|candidate|could (?:also )?be)\b"
)
_UNDECIDED = re.compile(
    r"\b(?:can't|cannot|won't) (?:decide|choose|pick|tell which)|(?:take your|you) pick"
    r"|one of (?:these|those|them)|not sure which|don't know which"
)
REVERSE = re.compile(
    r"\b(?:reverse[d]?|converse(?:ly)?|other (?:way|direction)|opposite direction|swapp|flipp)"
)
DENIED = re.compile(r"\b(?:not|cannot|never|no|need|needs|requires?|lack)\b|n't\b")
VALUE_NEXT = re.compile(r"[^\w\n]{0,8}(?:\d|stv|with|has|[fc]\b|freq)")
NOT_CONCLUDED = re.compile(
    r"\b(?:not|cannot|whether|if|no|never|what|how|unable|about|asked|asks)\b|n't\b"
)
VALUE_FIRST = re.compile(
    r"[ )>\],:|]*(?:(?:for|that|on|to|in|is (?:(?:the|my"
    r"|what) (?:[a-z']+ ){1,3})?(?:of|for|give|assign)|(?:belongs|goes"
    r"|applies) (?:to|with)|an?|the|statement|term"
    r"|conclusion)[ :]+){1,4}[(<\[]*"
)
_WHICH = (
    r"((?:first|former|second|latter|third|last|earlier|previous)\b"
    r"|[a-d](?![\w']| (?!(?:is|as|and|because)\b)\w))"
)
PICKED = re.compile(
    r"\b(?:go(?:ing)? with|pick(?:ing)?|choos(?:e|ing)|prefer|tak(?:e|ing)|adopt|use|stand by|trust"
    r"|endors(?:e|ing)|submit(?:ting)?|stick(?:ing)? with|keep(?:ing)?|answer(?: is|:))"
    rf" (?:the |option |method )?\(?{_WHICH}(?! (?:premise|number|link|source|report))"
    rf"|\b{_WHICH}\)?(?: one| case)? is (?:the )?(?:right|correct|my answer|one)"
)
DROPPED = re.compile(r"\b(?:ignore|disregard) (?:the|my) (?:(second|latter|last)|first|former)\b")
CONSEQUENCE = re.compile(
    r"\b(?:so|thus|therefore|hence|then|after|now|round\w*|step|hop|second|next)\b"
)
GIVEN = re.compile(r"\b(?:given|inputs?|from|evidence|rule|fact|with|using|have|p\d)\b")
QUESTION = re.compile(r"[ )>\],]*(?:right|maybe|perhaps)?\?")
SENTENCE_END = re.compile(r"\n|\. |! |\? |; ")


def is_undecided(text: str) -> bool:
    may_be = "n't " in text or "not " in text or "pick" in text or "one of" in text
    return may_be and _UNDECIDED.search(text) is not None
