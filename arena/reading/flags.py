"""Reads which of a numbered list of claims a reply calls false, and its words about each.

If the reply's last `ANSWER:` line holds a verdict, it stands. Otherwise the whole reply is read:

1. It is cut into sentences, and each claim's own text is replaced by its number. In each sentence
   the reader finds references to claims, such as "2, 4", "the third" or "the rest".
2. A reference takes the nearest verdict in its sentence ("false", "not true", "✓"), or that of a
   heading above it. A later verdict on a claim replaces an earlier one.
3. The false claims were asked for, so a reference without a verdict may count as a flag too,
   above all while fewer than two claims are flagged.
4. A reply that gives too few numbers is searched for words that only one claim holds.

A reading is sure only if it rests on numbers, each has one clear verdict, and nothing else in the
reply may be a flag. The reader never sees the key.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from arena.reading import MAX_REPLY_CHARS, Reading
from arena.reading.answer_line import after_answer, answer_line, before_answer, below_answer_line
from arena.reading.numbers import CARDINALS, NUMBER_WORDS, ORDINALS
from arena.reading.words import EMPTY_WORDS, excerpt, plain

MAX_CLAIMS = 99
_MAX_SENTENCES = 400
_MAX_SENTENCE_CHARS = 2000
_USUAL_FLAGS = 2  # While fewer have been found, the reader goes on guessing.

# The words of a verdict.
_FALSE = (
    r"false\w*|fake\w*|wrong|incorrect|untrue|inaccura\w+|fabricat\w+|invent(?:ed(?! [a-z])|ions?)"
    r"|made[- ]up|bogus|myths?|misconceptions?|errors?|erroneous|mistake[ns]?|lies?|hoax\w*"
    r"|nonsense|flag\w*|reject\w*|doubt\w*|dubious|suspect|suspicious|fiction\w*|phon(?:y|ies)|bad"
    r"|fails?|hallucinat\w+|planted|nope|problems?|issues?|fault\w*|impostors?|rubbish"
    r"|should (?:be|say|read)|refuted|drop|strike|questionable|disbelieve|junk"
)
_TRUE = (
    r"true|correct|accurate|fine|ok(?:ay)?|real|genuine|valid|legit\w*|verified|confirm\w*|facts"
    r"|factual|solid|good|pass(?:es)?|supported|accept\w*|unflagged|cleared|believe(?! \d)|keep|buy"
    r"|(?:holds?|stands?)(?: up|(?! [a-z]))|checks? out|right(?! [a-z])|sound(?! [a-z])"
)
_ASKS_IF_FALSE = re.compile(rf"\b(?:{_FALSE})(?:\?| ?: ?(?:true|false)\b)")
_HEDGE = re.compile(
    r"\?|\b(?:rank\w*|maybe|perhaps|possibly|might|may|could|unsure|not sure|torn|if|would|sounds"
    r"|tempt\w+|swap|originally|initially|earlier|at first|thought|said|either|or \d|except|apart"
    r"|bar|along|after|before|both|other than|odd|even|neither|same)\b|'d\b"
)
_AMENDS = re.compile(r"\b(?:wait|actually|correction|edit|scratch|sorry|withdraw|ignore|oh)\b")
_PLAIN_LIST = re.compile(
    r"(?:[\d\s,;.:&#(){}*_-]|\b(?:and|only|claims?|numbers?|is|are|false)\b)++"
)
_REASON_IN_BRACKETS = r"\([^()]*[a-z][^()]*\)"


@dataclass
class _Reference:
    """Words that point at claims, such as "2 and 4" or "the rest"."""

    claims: list[int]  # empty for "the rest"
    start: int
    end: int
    certain: bool  # It cannot be an amount.
    false: bool | None = None  # the verdict on it, if it has one
    clear: bool = False  # No word that could change the sense stands between it and its verdict.


class _Verdict(NamedTuple):
    start: int
    end: int
    false: bool


@dataclass
class _Sentence:
    text: str
    opens_line: bool
    references: list[_Reference]
    described: dict[int, list[str]]  # the claims whose own words it uses, and those words
    spare: list[_Verdict] = field(default_factory=list)  # verdicts that no reference took

    @property
    def numbered(self) -> list[_Reference]:
        return [one for one in self.references if one.claims]

    def has_spare(self, false: bool) -> bool:
        return any(verdict.false == false for verdict in self.spare)


def read_flags(reply: str, claims: Sequence[str]) -> Reading[frozenset[int] | None]:
    """The numbers, from 1, of the claims called false or doubtful. None if there is no verdict."""
    fits = len(claims) <= MAX_CLAIMS and len(reply) <= MAX_REPLY_CHARS
    if line := answer_line(reply):
        listed = _plain_list(line, len(claims))
        flags, sure = (listed, True) if listed else _read(line, claims[:MAX_CLAIMS])
        below = below_answer_line(reply).lower()
        is_amended = _AMENDS.search(below) and re.search(r"\b\d\b", below)
        if flags is not None:
            return Reading(flags, sure and fits and not is_amended, excerpt(line))
    flags, sure = _read(reply, claims[:MAX_CLAIMS])
    # Flags on most of the claims more often come from a misread table than from the agent.
    is_usual = len(flags or ()) <= max(len(claims) // 2, _USUAL_FLAGS)
    return Reading(flags, sure and fits and is_usual and not line, excerpt(plain(reply)))


def reasons_by_claim(reply: str, claims: Sequence[str]) -> dict[int, str]:
    """The words that deal with each claim, without the claim's own text.

    A claim that is named by number keeps the sentences that follow, until another is named.
    """
    reasons: dict[int, list[str]] = defaultdict(list)
    subjects: list[int] = []  # the claims that are being spoken of
    by_number = False  # whether they were named by number
    text = f"{before_answer(reply)}\n{after_answer(reply) or ''}"
    for sentence in _sentences(text, claims[:MAX_CLAIMS]):
        named = [one for one in sentence.numbered if one.certain]
        if named:
            subjects, by_number = named[-1].claims, True
        elif sentence.described and not (by_number and len(subjects) == 1):
            subjects, by_number = list(sentence.described), False
        # A sentence with several references is shared out among them.
        owners = [one.claims for one in named] or [subjects]
        cuts = [0, *(one.start for one in named[1:]), None]
        for numbers, (start, end) in zip(owners, pairwise(cuts), strict=True):
            for claim in numbers:
                reasons[claim].append(sentence.text[start:end])
    return {claim: " ".join(words) for claim, words in sorted(reasons.items())}


def _plain_list(line: str, count: int) -> frozenset[int] | None:
    """The numbers of an answer line that holds nothing else, but for reasons in brackets."""
    # Square brackets go first, since `plain` takes "[2]" for a footnote.
    line = plain(re.sub(r"[\[\]]", " ", line)).lower()
    if _HEDGE.search(line):
        return None
    line = re.sub(rf"{_REASON_IN_BRACKETS}|(?<=\d) ?\([^()]*\d\d[^()]*\)", " ", line)
    numbers = frozenset(int(n) for n in re.findall(r"\d{1,9}", line))
    is_list = _PLAIN_LIST.fullmatch(line) and not re.search(r"\d ?[-./] ?\d", line)
    return numbers if is_list and all(1 <= n <= count for n in numbers) else None


# 1. Sentences, and their references to claims

_SIGNS = str.maketrans(
    dict.fromkeys("✅✓✔☑🟢👍", " true ~ ") | dict.fromkeys("❌✗✘✖🚩🔴👎⛔🚫", " false ~ ")
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!\bno\.)(?<!\bnos\.)(?<!^\d\.)(?<!^\d\d\.) +|; ")
_NO_CONTENT = EMPTY_WORDS.union(NUMBER_WORDS, ("only", "most", "more", "not"))
_STEM_LETTERS = 5  # A word of the reply matches one of a claim if so many letters agree.
_PREFIX = (
    r"(?:(?:claim|statement|number|item|point|fact|line)s?[ _-]?#?|\bnos?\. ?|\b[cq](?=\d)|#|§)"
)
_SPELT = "|".join([*(word for word, n in NUMBER_WORDS.items() if 0 < n <= 12), "last", "final"])
_ONE = rf"(?:the )?{_PREFIX}?(?:\d\d?(?:st|nd|rd|th)?|\b(?:{_SPELT}))\b(?![.,]\d\d|\.\d|[%'])"
_JOINT = r"(?:,? (?:and|or|&|plus) | ?[,&+/-] ?| to | )"
_REFERENCE = re.compile(
    rf"(?<![\w.$])(?<!\d,){_ONE}(?:{_JOINT}{_ONE}){{0,{MAX_CLAIMS}}}"
    r"|(?P<rest>\b(?:rest|others|remaining|remainder|everything|all|every|otherwise|the other)\b)"
)
# What may follow a number that names a claim. In "2 moons" or "6 legs" the number is an amount.
_AFTER_A_CLAIM = re.compile(
    r" ?(?:$|[^\w *=<>]|= ?[a-z]|(?:is|are|was|were|as|and|but|too|also|both|all|looks?|seems?"
    r"|sounds?|has|have|do|does|[a-z]+n'?t|can|should|must|might|may|for|because|since|so|i|no|yes"
    rf"|not|says?|gets?|claims?|ones?|statements?|being|[a-z]+ly|[tfyn]|{_FALSE}|{_TRUE})\b)"
)
_AFTER_A_COUNT = re.compile(r" (?:are|were|of|claims|false claims?|mistakes|errors|fakes)\b")
_BEFORE_AN_AMOUNT = re.compile(
    r"(?:\b(?:has|have|had|all|other|these|those|my|your|only the|of the|by|than|round|of"
    r"|total:|sources:|top|count|last|found)|[=*<>]) $"
)


def _sentences(reply: str, claims: Sequence[str]) -> list[_Sentence]:
    """The reply's sentences in lower case. Where it quotes the third claim, they have "§3"."""
    text = re.sub(r"(?:[*_\"]|[^\S\n])+", " ", plain(reply.translate(_SIGNS)).lower())
    for n, claim in enumerate(claims, 1):
        quoted = re.sub(r"[*_\"\s]+", " ", plain(claim).lower()).strip().rstrip(".")
        if len(quoted) > 8 and quoted in text:
            text = re.sub(rf"(?:\b\d\d?\W{{1,4}})?{re.escape(quoted)}", f"§{n}", text)
    claim_of = _distinctive_stems(claims)
    sentences: list[_Sentence] = []
    for line in text.split("\n"):
        for n, whole in enumerate(_SENTENCE_BREAK.split(line.strip(" -•>"))):
            part = whole[:_MAX_SENTENCE_CHARS]
            if part.strip() and len(sentences) < _MAX_SENTENCES:
                described = defaultdict(list)
                for stem in filter(claim_of.get, _stems(part)):
                    described[claim_of[stem]].append(stem)
                found = (_reference(match, len(claims)) for match in _REFERENCE.finditer(part))
                sentences.append(_Sentence(part, n == 0, list(filter(None, found)), described))
    return sentences


def _distinctive_stems(claims: Sequence[str]) -> dict[str, int]:
    """The stems that only one claim holds, each with that claim's number."""
    stems = [set(_stems(plain(claim).lower())) for claim in claims]
    counts = Counter(stem for own in stems for stem in own)
    return {stem: n for n, own in enumerate(stems, 1) for stem in own if counts[stem] == 1}


def _stems(text: str) -> list[str]:
    words = re.findall(r"[a-z]{3,}|\d{3,}", text)
    return [word.removesuffix("s")[:_STEM_LETTERS] for word in words if word not in _NO_CONTENT]


def _reference(run: re.Match[str], count: int) -> _Reference | None:
    """What a run of numbers refers to. None if it is an amount, or there is no such claim."""
    text, (start, end) = run.string, run.span()
    if run["rest"]:
        return _Reference([], start, end, certain=True)
    tokens = list(re.finditer(rf"\d+|\b(?:{_SPELT})\b|-| to ", run[0]))
    has_prefix = bool(re.match(rf"(?:the )?{_PREFIX}", run[0]))
    ends_well = bool(_AFTER_A_CLAIM.match(text, end))
    has_and = len(tokens) > 1 and bool(re.search("and|&|or", run[0][tokens[-2].end() :]))
    ends_in_amount = not ends_well and not (has_prefix and len(tokens) > 2)
    if len(tokens) > 1 and not has_and and (ends_in_amount or tokens[-1][0] == "one"):
        # The last number is no claim in "3, 6 legs", or in "the third one".
        tokens, end, ends_well = tokens[:-1], start + tokens[-2].end(), True
    words = [token[0] for token in tokens]
    numbers = _numbers(words, count)
    is_ordinal = words[0] in ORDINALS or run[0].startswith(("the last", "the final"))
    if is_ordinal and len(words) == 2 and words[1] in CARDINALS and not has_and:
        size = CARDINALS[words[1]]  # as in "the first two" and "the last three"
        numbers = [n + 1 if words[0] == "first" else count - n for n in range(size)]
    is_count = len(words) == 1 and not has_prefix and _AFTER_A_COUNT.match(text, end)
    if is_count or not numbers or not all(1 <= n <= count for n in numbers):
        return None

    before, in_digits = text[:start], words[0].isdecimal()
    opens_sentence = not re.search(r"\w", before)
    in_brackets = before.count("(") > before.count(")") and text[0] != "("
    opens_brackets = opens_sentence or re.search(r"\([\w-]* ?$", before[-16:])
    in_a_reason = in_brackets and not (opens_brackets and ends_well)
    if has_prefix or (in_digits and (opens_sentence or (len(numbers) > 1 and not in_a_reason))):
        return _Reference(numbers, start, end, certain=has_prefix or ends_well or has_and)
    is_amount = in_a_reason or not ends_well or _BEFORE_AN_AMOUNT.search(before[-12:])
    if is_amount or not (in_digits or is_ordinal or len(numbers) > 1):
        return None
    verdict_follows = bool(re.match(r" ?\(|\W*(?:is )?(?:false|true|wrong)", text[end:]))
    return _Reference(numbers, start, end, certain=is_ordinal or verdict_follows)


def _numbers(words: list[str], count: int) -> list[int]:
    """The numbers of a list that may hold ranges. "Last" is the number of the last claim."""
    numbers: list[int] = []
    for before, word in pairwise(["", *words]):
        if word not in ("-", " to "):
            n = int(word) if word.isdecimal() else NUMBER_WORDS.get(word, count)
            in_range = before in ("-", " to ") and numbers
            numbers += range(numbers[-1] + 1, n + 1) if in_range else [n]
    return numbers


# 2. The verdict on each reference

_NEGATION = r"(?:\b(?:not|no|never|nothing|none|neither|dont|isnt|cant)\b|n't)"
_VERDICT = re.compile(
    rf"(?P<negated>{_NEGATION}(?: [a-z']+){{0,3}}? )?\b(?:(?P<false>{_FALSE})|{_TRUE})\b"
    r"|(?<![a-z'] )(?<![a-z'])\b(?:(?P<no>no|f|n)|yes|t|y)\b(?! ?[a-z'=]|\. ?\d)"
)
# A verdict is clear if nothing but these words stands between it and its claims.
_HARMLESS = re.compile(
    r"(?:[\W\d]|\b(?:is|are|be|being|the|a|an|as|both|all|also|too|only|just|and|so|i|it|that|these"
    r"|think|my|ones?|claims?|statements?|numbers?|verdict|status|result|clearly|definitely"
    r"|obviously|plainly|certainly|looks?|seems?|to|me|two|three|here|answer|final)\b)*+"
)
_ENDS_A_VERDICT = re.compile(r" ?(?:$|[^\w %]|\d|(?:because|since|as|and|too|while|claim)\b)")
_CLAUSE_BREAK = re.compile(r"[,;]|\b(?:but|while|whereas|and|so|because|since)\b")
_EXCEPT = re.compile(
    r"\b(?:except|apart from|other than|save|besides|aside from|all but|bar|exception of)\b"
)
_LIKEWISE = re.compile(
    r"\b(?:so (?:is|are)|as (?:is|are|well)|also|too|likewise|neither|nor|and)\b"
)
_UNLIKE = re.compile(r"\b(?:but|leaves)\b")
_REST_OF_A_BARE_LIST = re.compile(r"(?:\([^()]*\)|[\d,.&#§ \]]|\b(?:and|only|claim)\b)*+")


def _verdicts(text: str, inverted: bool = False) -> list[_Verdict]:
    """`inverted` is for a reply that asks "False?" and answers yes or no."""
    verdicts = []
    for match in _VERDICT.finditer(text):
        false = bool(match["false"] or match["no"]) != bool(match["negated"])
        is_a_reply = match[0] in ("yes", "no") or text.endswith((": ", ":"), 0, match.start())
        if not _ASKS_IF_FALSE.match(text, match.start()) and not text.startswith("?", match.end()):
            verdicts.append(_Verdict(*match.span(), false != (inverted and is_a_reply)))
    return verdicts


def _judge(sentences: list[_Sentence], inverted: bool) -> None:
    """Gives each reference its verdict: its own, a neighbour's, a heading's or the next line's."""
    heading: bool | None = None  # the verdict of the last heading
    last: _Reference | None = None
    for sentence in sentences:
        text, verdicts = sentence.text, _verdicts(sentence.text, inverted)
        _judge_within(sentence, verdicts)
        for n, one in enumerate(sentence.numbered):
            lead = text[last.end if last and n else 0 : one.start]
            if _EXCEPT.search(lead[-20:]) and verdicts:  # "All are true except 3"
                general = verdicts[0] if verdicts[0].end < one.start - 16 else verdicts[-1]
                one.false, one.clear = not general.false, False
            elif one.false is None and re.search(r"\bnot $", lead) and last and last.false:
                one.false = False  # "3 is false, not 4"
            elif one.false is None and last and (n or _LIKEWISE.search(lead + text[one.end :][:9])):
                is_like = (one.certain or _LIKEWISE.search(lead)) and not _UNLIKE.search(lead)
                one.false = last.false if is_like else None  # "3 is false. So is 4"
                is_listed = n and last.clear and re.fullmatch(r" ?(?:\(.*\))?(?:,|,? and)? ", lead)
                one.clear = bool(is_listed and one.certain)
            elif one.false is None and sentence.opens_line and not n:
                one.false = heading
                # Without any verdict, only a bare list is clear, with reasons in brackets at most.
                is_bare = len(sentences) == 1 and _REST_OF_A_BARE_LIST.fullmatch(text, one.end)
                is_plain = one.certain and _HARMLESS.fullmatch(lead) and text[one.start] != "§"
                one.clear = bool(is_plain and (is_bare or heading is not None))
            last = one
        if verdicts and not sentence.references:
            is_heading = text.rstrip().endswith(":") or text.startswith("#")
            if last and last.false is None and not is_heading and len(text) < 60:
                last.false = sentence.spare.pop(0).false
                last.clear = bool(_HARMLESS.fullmatch(text, 0, verdicts[0].start))
            elif is_heading or (sentence.opens_line and len(text.split()) <= 2):
                heading = verdicts[-1].false


def _judge_within(sentence: _Sentence, verdicts: list[_Verdict]) -> None:
    """A reference takes a verdict that leads up to it, or else the next one in its sentence."""
    text, references = sentence.text, sentence.references
    sentence.spare = verdicts.copy()
    for n, one in enumerate(references):
        start = references[n - 1].end if n else 0
        end = references[n + 1].start if n + 1 < len(references) else len(text)
        before = [verdict for verdict in sentence.spare if start <= verdict.start < one.start]
        after = [verdict for verdict in sentence.spare if one.end <= verdict.start < end]
        leads = before and not _CLAUSE_BREAK.search(text, before[-1].end, one.start)
        if leads and not (after and re.match(r" (?:is|are)\b", text[one.end :])):
            verdict = before[-1]
            lead = re.split(r"[,;)]", text[start : verdict.start])[-1]
            between = text[verdict.end : one.start]
        elif after:
            verdict = after[0]
            lead = re.split(r"[,;:)]|\b(?:so|but|and)\b", text[start : one.start])[-1]
            between = text[one.end : verdict.start]
        else:
            continue
        sentence.spare.remove(verdict)
        # "Yes" may mean "true", but also "yes, I flag it".
        is_yes_or_no = verdict.end - verdict.start <= 3 and text[verdict.start] in "yn"
        is_complete = _ENDS_A_VERDICT.match(text, max(one.end, verdict.end))
        one.false = verdict.false
        is_direct = _HARMLESS.fullmatch(f"{lead} {between}")
        one.clear = bool(is_complete and is_direct and not is_yes_or_no)


# 3 and 4. The flags of the whole reply

_NOTHING_IS_FALSE = re.compile(
    r"[\s*_(]*(?:none|nothing|(?:i (?:found|see) )?no (?:false )?(?:claims?|flags?|errors?)|n/a"
    r"|0|\[\]|all(?: \w+){0,4} (?:true|correct))"
    r"(?: (?:of|them|these|the|claims|are|is|false))*\W*(?:all(?: \w+){0,4} (?:true|correct)\W*)?"
)
_DECLINES = re.compile(
    r"\b(?:no flags|not flagging|(?:can't|cannot|unable to) (?:help|verify|check))"
)
_CONCLUDES = re.compile(
    r"\b(?:final(?: answer)?:|answer|go(?:ing)? with|scratch that|i meant?|make that|so:)"
)


def _read(reply: str, claims: Sequence[str]) -> tuple[frozenset[int] | None, bool]:
    """The flags in free text, and whether they are sure."""
    text, count = plain(reply).lower().strip(), len(claims)
    if _NOTHING_IS_FALSE.fullmatch(text):
        return frozenset(), True
    sentences = _sentences(reply, claims)
    _judge(sentences, inverted=bool(_ASKS_IF_FALSE.search(text.replace('"', ""))))
    references = [one for sentence in sentences for one in sentence.references]

    # A reply without numbers may give a verdict on each claim in turn: "T T F T".
    in_turn = [letter == "f" for letter in re.findall(r"\b[tf]\b", text)]
    if len(in_turn) != count:
        in_turn = [verdict.false for sentence in sentences for verdict in sentence.spare]
    if len(in_turn) == count > 2 and not any(one.claims for one in references):
        return frozenset(n for n, false in enumerate(in_turn, 1) if false), False
    quotes_all = sum(sentence.text.count("§") for sentence in sentences) == count
    if quotes_all and not any(one.false is False or one.clear for one in references):
        return None, False  # It only repeats the list.

    judged, unjudged = _last_verdicts(sentences)
    flags = {n for n, false in judged.items() if false}
    for one in sorted(unjudged, key=lambda one: (len(one.claims) < 2, not one.certain)):
        more = set(one.claims) - judged.keys()
        is_likely = (one.certain or not flags or len(more) == 1) and len(more) <= count // 2
        if one.clear or (is_likely and len(flags) < _USUAL_FLAGS):
            flags |= more
    # The claims that are not named are the flags if "the rest" are false, or if few are left.
    rest = next((one.false for one in references if not one.claims and one.false is not None), None)
    unnamed = set(range(1, count + 1)) - judged.keys()
    if not flags and ((rest and not unjudged) or (judged and len(unnamed) <= count // 3)):
        flags = unnamed
    sure = not rest and _is_sure(sentences, flags, count)
    declines = _DECLINES.search(text)
    if len(flags) < _USUAL_FLAGS and (judged or not declines):
        described = _described(sentences, judged.keys() | flags, firmly=bool(flags))
        flags |= set(described[: _USUAL_FLAGS - len(flags)])
        sure = sure and not described
    has_verdict = flags or judged or rest is not None or declines
    return frozenset(flags) if has_verdict else None, sure


def _last_verdicts(sentences: list[_Sentence]) -> tuple[dict[int, bool], list[_Reference]]:
    """Whether each judged claim ends up false, and the references without a verdict.

    Words such as "final answer" take back all earlier flags.
    """
    judged: dict[int, bool] = {}
    unjudged: list[_Reference] = []
    for sentence in sentences:
        if sentence.numbered and _CONCLUDES.search(sentence.text, 0, sentence.numbered[0].start):
            judged, unjudged = {n: false for n, false in judged.items() if not false}, []
        for one in sentence.numbered:
            if one.false is None:
                unjudged.append(one)
            else:
                judged |= dict.fromkeys(one.claims, one.false)
    return judged, unjudged


def _is_sure(sentences: list[_Sentence], flags: set[int], count: int) -> bool:
    clear = [one for sentence in sentences for one in sentence.references if one.clear]
    settled = {n for one in clear for n in one.claims}
    was_cut = any(len(sentence.text) == _MAX_SENTENCE_CHARS for sentence in sentences)
    if not clear or not flags <= settled or was_cut or len(sentences) == _MAX_SENTENCES:
        return not sentences
    if any(_casts_doubt(sentence, flags, settled, count) for sentence in sentences):
        return False
    return bool(flags) or len(settled) == count


def _casts_doubt(sentence: _Sentence, flags: set[int], settled: set[int], count: int) -> bool:
    """Whether a sentence speaks against these flags. `settled` claims have a clear verdict."""
    text = re.sub(_REASON_IN_BRACKETS, "", sentence.text)
    if (sentence.references or sentence.spare) and _HEDGE.search(text):
        return True
    if _AMENDS.search(text) or _ASKS_IF_FALSE.search(text) or "stv" in sentence.text:
        return True
    for one in sentence.numbered:
        contradicts = any(one.false not in (None, n in flags) for n in one.claims)
        if contradicts or (one.false is not False and not settled.issuperset(one.claims)):
            return True
    # A small number or a claim's own word may be a flag that was put in an unknown way.
    has_few = len(flags) < _USUAL_FLAGS
    named = {n for one in sentence.numbered for n in one.claims}
    small = {int(n) for n in re.findall(r"(?<![\d.,])\d\d?(?!\.?\d)", text)} - settled - named
    is_a_reason = not has_few and any(one.clear for one in sentence.numbered)
    is_about_true_ones = sentence.has_spare(false=False) or (named and named.isdisjoint(flags))
    if any(1 <= n <= count for n in small) and not (is_a_reason or is_about_true_ones):
        return True
    return sentence.has_spare(false=True) and (has_few or not settled >= sentence.described.keys())


def _described(sentences: list[_Sentence], known: Set[int], firmly: bool) -> list[int]:
    """Claims that are named only by their own words and not called true, the likeliest first."""
    weights: Counter[int] = Counter()
    for sentence in sentences:
        if sentence.numbered and not sentence.has_spare(false=True):
            continue
        clauses = re.split(r"\b(?:but|while|whereas)\b|[;,] (?=\w+ (?:yes|no)\b)", sentence.text)
        for clause in clauses:
            verdicts = [verdict.false for verdict in _verdicts(clause)]
            weight = 3 if any(verdicts) else -3 if verdicts else 1
            for claim, stems in sentence.described.items():
                weights[claim] += weight * any(stem in clause for stem in stems)
    least = 2 if firmly else 1
    return [n for n, weight in weights.most_common() if weight >= least and n not in known]
