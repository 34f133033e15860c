"""Reads which of a numbered list of claims a reply calls false, and its words about each.

If the reply's last `ANSWER:` line holds a verdict, it stands. Otherwise the whole reply is read:

1. It is cut into sentences, and each claim's own text is replaced by its number.
2. In each sentence the reader finds references to claims ("2, 4", "the third", "the rest") and
   verdicts ("false", "not true", "✓"). A reference takes the nearest verdict in its sentence, or
   that of a heading above it. A later verdict on a claim replaces an earlier one.
3. The false claims were asked for, so a reference without a verdict is a flag if little else is.
4. A reply that gives too few numbers is searched for words that only one claim holds.

A reading is sure only if it rests on numbers, each has one clear verdict, and nothing else in the
reply may be a flag. The reader never sees the key.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.reading import MAX_REPLY_CHARS, Reading
from arena.reading.answer_line import after_answer, answer_line, before_answer, below_answer_line
from arena.reading.numbers import CARDINALS, NUMBER_WORDS, ORDINALS
from arena.reading.words import EMPTY_WORDS, excerpt, plain

Flags = Reading[frozenset[int] | None]

MAX_CLAIMS = 99
_MAX_SENTENCES = 400
_MAX_SENTENCE_CHARS = 2000
_USUAL_FLAGS = 2  # a best guess looks further while it has fewer
_STEM = 5  # letters by which a word of the reply is matched with one of a claim

_SIGNS = str.maketrans(
    dict.fromkeys("✅✓✔☑🟢👍", " true ~ ") | dict.fromkeys("❌✗✘✖🚩🔴👎⛔🚫", " false ~ ")
)
_FALSE = (
    r"false\w*|fake\w*|wrong|incorrect|untrue|inaccura\w+|fabricat\w+|invent(?:ed(?! [a-z])|ions?)"
    r"|made[- ]up|bogus|myths?|misconceptions?|errors?|erroneous|mistake[ns]?|lies?|hoax\w*"
    r"|nonsense"
    r"|flag\w*|reject\w*|doubt\w*|dubious|suspect|suspicious|fiction\w*|phon(?:y|ies)|bad|fails?"
    r"|hallucinat\w+|planted|nope|problems?|issues?|fault\w*|impostors?|rubbish|should (?:be"
    r"|say|read)"
    r"|refuted|drop|strike|questionable|disbelieve|junk"
)
_TRUE = (
    r"true|correct|accurate|fine|ok(?:ay)?|real|genuine|valid|legit\w*|verified|confirm\w*|facts"
    r"|factual|solid|good|pass(?:es)?|supported|accept\w*|unflagged|cleared|believe(?! \d)|keep|buy"
    r"|(?:holds?|stands?)(?: up|(?! [a-z]))|checks? out|right(?! [a-z])|sound(?! [a-z])"
)
_NEGATION = r"(?:\b(?:not|no|never|nothing|none|neither|dont|isnt|cant)\b|n't)"
_VERDICT = re.compile(
    rf"(?P<negated>{_NEGATION}(?: [a-z']+){{0,3}}? )?\b(?:(?P<false>{_FALSE})|{_TRUE})\b"
    r"|(?<![a-z'] )(?<![a-z'])\b(?:(?P<no>no|f|n)|yes|t|y)\b(?! ?[a-z'=]|\. ?\d)"
)

_PREFIX = (
    r"(?:(?:claim|statement|number|item|point|fact|line)s?[ _-]?#?|\bnos?\. ?|\b[cq](?=\d)|#|§)"
)
_WORDS = "|".join(word for word, n in NUMBER_WORDS.items() if 0 < n <= 12)
_ONE = (
    rf"(?:the )?{_PREFIX}?(?:\d\d?(?:st|nd|rd|th)?|\b(?:{_WORDS}|last|final))\b"
    r"(?![.,]\d\d|\.\d|[%'])"
)
_JOINT = r"(?:,? (?:and|or|&|plus) | ?[,&+/-] ?| to | )"
_REFERENCE = re.compile(
    rf"(?<![\w.$])(?<!\d,){_ONE}(?:{_JOINT}{_ONE}){{0,{MAX_CLAIMS}}}"
    r"|(?P<rest>\b(?:rest|others|remaining|remainder|everything|all|every|otherwise|the other)\b)"
)
# What may follow a number that names a claim. After "2 moons" or "6 legs" it is an amount.
_AFTER_A_NAME = re.compile(
    r" ?(?:$|[^\w *=<>]|= ?[a-z]|(?:is|are|was|were|as|and|but|too|also|both|all|looks?|seems?"
    r"|sounds?"
    r"|has|have|do|does|[a-z]+n'?t|can|should|must|might|may|for|because|since|so|i|no|yes|not"
    r"|says?"
    rf"|gets?|claims?|ones?|statements?|being|[a-z]+ly|[tfyn]|{_FALSE}|{_TRUE})\b)"
)
_AFTER_A_COUNT = re.compile(
    r" (?:are|were|of|(?:false )?claims|mistakes|errors|fakes|false claim)\b"
)
_BEFORE_AN_AMOUNT = re.compile(
    r"(?:\b(?:has|have|had|all|other|these|those|my|your|only the|of the|by|than|round|of"
    r"|total:|sources:|top|count|last|found)|[=*<>]) $"
)
# A verdict is clear if nothing but these words stands between it and its claims.
_GLUE = re.compile(
    r"(?:[\W\d]|\b(?:is|are|be|being|the|a|an|as|both|all|also|too|only|just|and|so|i|it|that|these"
    r"|think|my|ones?|claims?|statements?|numbers?|verdict|status|result|clearly|definitely"
    r"|obviously|plainly|certainly|looks?|seems?|to|me|two|three|here|answer|final)\b)*+"
)
_EXCEPT = re.compile(
    r"\b(?:except|apart from|other than|save|besides|aside from|all but|bar|exception of)\b"
)
_LIKEWISE = re.compile(
    r"\b(?:so (?:is|are)|as (?:is|are|well)|also|too|likewise|neither|nor|and)\b"
)
_ENDS_A_VERDICT = re.compile(r" ?(?:$|[^\w %]|\d|(?:because|since|as|and|too|while|claim)\b)")
_UNLIKE = re.compile(r"\b(?:but|leaves)\b")
_BARE = re.compile(r"(?:\([^()]*\)|[\d,.&#§ \]]|\b(?:and|only|claim)\b)*+")
_CLAUSE_BREAK = re.compile(r"[,;]|\b(?:but|while|whereas|and|so|because|since)\b")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!\bno\.)(?<!\bnos\.)(?<!^\d\.)(?<!^\d\d\.) +|; ")
_HEDGE = re.compile(
    r"\?|\b(?:rank\w*|maybe|perhaps|possibly|might|may|could|unsure|not sure|torn|if|would"
    r"|sounds|tempt\w+"
    r"|swap|originally|initially|earlier|at first|thought|said"
    r"|either|or \d|except|apart|bar|along|after|before|both|other than|odd|even|neither"
    r"|same)\b|'d\b"
)
_AMENDS = re.compile(r"\b(?:wait|actually|correction|edit|scratch|sorry|withdraw|ignore|oh)\b")
_ASKS_IF_FALSE = re.compile(rf"\b(?:{_FALSE})(?:\?| ?: ?(?:true|false)\b)")
_CONCLUDES = re.compile(
    r"\b(?:final(?: answer)?:|answer|go(?:ing)? with|scratch that|i meant?|make that|so:)"
)
_NOTHING = re.compile(
    r"[\s*_(]*(?:none|nothing|(?:i (?:found|see) )?no (?:false )?(?:claims?|flags?|errors?)|n/a"
    r"|0|\[\]"
    r"|all(?: \w+){0,4} (?:true|correct))"
    r"(?: (?:of|them|these|the|claims|are|is|false))*\W*(?:all(?: \w+){0,4} (?:true|correct)\W*)?"
)
_LIST = re.compile(r"(?:[\d\s,;.:&#(){}*_-]|\b(?:and|only|claims?|numbers?|is|are|false)\b)++")
_DECLINES = re.compile(
    r"\b(?:no flags|not flagging|(?:can't|cannot|unable to) (?:help|verify|check))"
)
_NO_CONTENT = EMPTY_WORDS.union(NUMBER_WORDS, ("only", "most", "more", "not"))


@dataclass
class _Reference:
    claims: list[int]  # empty for "the rest"
    start: int
    end: int
    certain: bool  # it cannot be an amount
    false: bool | None = None  # the verdict on it
    clear: bool = False  # no word stands between it and its verdict that could change the sense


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
    unused: list[bool] = field(default_factory=list)  # verdicts that no reference took

    @property
    def numbered(self) -> list[_Reference]:
        return [one for one in self.references if one.claims]


def read_flags(reply: str, claims: Sequence[str]) -> Flags:
    """The numbers, from 1, of the claims called false or doubtful. None if there is no verdict."""
    fits = len(claims) <= MAX_CLAIMS and len(reply) <= MAX_REPLY_CHARS
    if line := answer_line(reply):
        listed = _plain_list(line, len(claims))
        reading = Reading(listed, True, "") if listed else _read(line, claims[:MAX_CLAIMS])
        below = below_answer_line(reply).lower()
        is_amended = bool(_AMENDS.search(below) and re.search(r"\b\d\b", below))
        if reading.verdict is not None:
            return Reading(reading.verdict, reading.sure and fits and not is_amended, excerpt(line))
    reading = _read(reply, claims[:MAX_CLAIMS])
    # Flags on most of the claims more often come from a misread table than from the agent.
    is_usual = len(reading.verdict or ()) <= max(len(claims) // 2, _USUAL_FLAGS)
    return Reading(
        reading.verdict, reading.sure and fits and is_usual and not line, reading.evidence
    )


def reasons_by_claim(reply: str, claims: Sequence[str]) -> dict[int, str]:
    """The words that deal with each claim, without the claim's own text.

    A claim that is named by number keeps the sentences that follow, until another is named.
    """
    reasons: dict[int, list[str]] = {}
    holders: list[int] = []
    numbered = False  # whether the holders were named by number
    text = f"{before_answer(reply)}\n{after_answer(reply) or ''}"
    for sentence in _sentences(text, claims[:MAX_CLAIMS]):
        named = [one for one in sentence.references if one.claims and one.certain]
        shares = [(one.claims, one.start) for one in named]
        if named:
            holders, numbered = named[-1].claims, True
        elif sentence.described and not (numbered and len(holders) == 1):
            holders, numbered = list(sentence.described), False
        shares = [(shares[0][0] if shares else holders, 0), *shares[1:]]
        ends = [start for _, start in shares[1:]]
        for (owners, start), end in zip(shares, [*ends, None], strict=True):
            for claim in owners:
                reasons.setdefault(claim, []).append(sentence.text[start:end])
    return {claim: " ".join(words) for claim, words in sorted(reasons.items())}


def _plain_list(line: str, count: int) -> frozenset[int] | None:
    """The numbers of an answer line that holds nothing else, but for reasons in brackets."""
    # Brackets are set aside first, since `plain` takes "[2]" for a footnote.
    line = plain(re.sub(r"[\[\]]", " ", line)).lower()
    if _HEDGE.search(line):
        return None
    line = re.sub(r"\([^()]*[a-z][^()]*\)|(?<=\d) ?\([^()]*\d\d[^()]*\)", " ", line)
    numbers = frozenset(int(n) for n in re.findall(r"\d{1,9}", line))
    is_list = _LIST.fullmatch(line) and not re.search(r"\d ?[-./] ?\d", line)
    return numbers if is_list and all(1 <= n <= count for n in numbers) else None


def _read(reply: str, claims: Sequence[str]) -> Flags:
    text, evidence = plain(reply).lower().strip(), excerpt(plain(reply))
    if _NOTHING.fullmatch(text):
        return Reading(frozenset(), True, evidence)
    sentences = _sentences(reply, claims)
    _judge(sentences, inverted=bool(_ASKS_IF_FALSE.search(text.replace('"', ""))))
    references = [one for sentence in sentences for one in sentence.references]
    verdicts = [verdict for sentence in sentences for verdict in sentence.unused]
    letters = re.findall(r"\b[tf]\b", text)
    in_order = [letter == "f" for letter in letters] if len(letters) == len(claims) else verdicts
    if len(in_order) == len(claims) > 2 and not any(one.claims for one in references):
        return Reading(
            frozenset(n for n, false in enumerate(in_order, 1) if false), False, evidence
        )
    if sum(sentence.text.count("§") for sentence in sentences) == len(claims) and not any(
        one.false is False or one.clear for one in references
    ):
        return Reading(None, False, evidence)  # it only repeats the list

    judged, unjudged = _last_verdicts(sentences)
    flags = {n for n, false in judged.items() if false}
    for candidates in sorted(unjudged, key=lambda one: (len(one.claims) < 2, not one.certain)):
        more = set(candidates.claims) - judged.keys()
        is_wanted = len(flags) < _USUAL_FLAGS and (
            candidates.certain or not flags or len(more) == 1
        )
        if candidates.clear or (is_wanted and len(more) <= len(claims) // 2):
            flags |= more
    rest = next((one.false for one in references if not one.claims and one.false is not None), None)
    others = set(range(1, len(claims) + 1)) - judged.keys()
    if not flags and ((rest and not unjudged) or (judged and len(others) <= len(claims) // 3)):
        flags = others
    sure = not rest and _is_sure(sentences, flags, len(claims))
    if len(flags) < _USUAL_FLAGS and not (_DECLINES.search(text) and not judged):
        described = _described(sentences, judged.keys() | flags, firmly=bool(flags))
        flags, sure = flags | set(described[: _USUAL_FLAGS - len(flags)]), sure and not described
    has_verdict = flags or judged or rest is not None or _DECLINES.search(text)
    return Reading(frozenset(flags) if has_verdict else None, sure, evidence)


def _last_verdicts(sentences: list[_Sentence]) -> tuple[dict[int, bool], list[_Reference]]:
    """Whether each judged claim ends up false, and the references without a verdict."""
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
    for sentence in sentences:
        outside = re.sub(r"\([^()]*[a-z][^()]*\)", "", sentence.text)  # of reasons in brackets
        if (sentence.references or sentence.unused) and _HEDGE.search(outside):
            return False
        if _AMENDS.search(outside) or _ASKS_IF_FALSE.search(outside) or "stv" in sentence.text:
            return False
        for one in sentence.numbered:
            if any(one.false not in (None, n in flags) for n in one.claims):
                return False
            if not settled.issuperset(one.claims) and one.false is not False:
                return False
        # A small number or a claim's own word may be a flag that was put in an unknown way.
        gives_a_reason = any(one.clear for one in sentence.numbered)
        small = {int(n) for n in re.findall(r"(?<![\d.,])\d\d?(?!\.?\d)", outside)} - settled
        named = {n for one in sentence.numbered for n in one.claims}
        if len(flags) < _USUAL_FLAGS or not gives_a_reason:
            is_cleared = False in sentence.unused or (named and named.isdisjoint(flags))
            if any(1 <= n <= count for n in small - named) and not is_cleared:
                return False
        if True in sentence.unused and (set(sentence.described) - settled or len(flags) < 2):
            return False
    return bool(flags) or len(settled) == count


def _described(sentences: list[_Sentence], known: Set[int], firmly: bool) -> list[int]:
    """Claims that are named only by their own words and not called true, the likeliest first."""
    weights: Counter[int] = Counter()
    for sentence in sentences:
        if sentence.numbered and True not in sentence.unused:
            continue
        clauses = re.split(r"\b(?:but|while|whereas)\b|[;,] (?=\w+ (?:yes|no)\b)", sentence.text)
        for clause in clauses:
            verdicts = {verdict.false for verdict in _verdicts(clause)}
            weight = 3 if True in verdicts else -3 if verdicts else 1
            for claim, stems in sentence.described.items():
                weights[claim] += weight * any(stem in clause for stem in stems)
    least = 2 if firmly else 1
    return [n for n, weight in weights.most_common() if weight >= least and n not in known]


def _sentences(reply: str, claims: Sequence[str]) -> list[_Sentence]:
    text = re.sub(r"[*_\"]+", " ", plain(reply.translate(_SIGNS)).lower())
    text = re.sub(r"[^\S\n]+", " ", text)
    for n, claim in enumerate(claims, 1):
        quoted = " ".join(re.sub(r"[*_\"]+", " ", plain(claim).lower()).split()).rstrip(".")
        if len(quoted) > 8 and quoted in text:
            text = re.sub(rf"(?:\b\d\d?\W{{1,4}})?{re.escape(quoted)}", f"§{n}", text)
    telling = _telling_words(claims)
    sentences: list[_Sentence] = []
    for line in text.split("\n"):
        for n, whole in enumerate(_SENTENCE_BREAK.split(line.strip(" -•>"))):
            part = whole[:_MAX_SENTENCE_CHARS]
            if part.strip() and len(sentences) < _MAX_SENTENCES:
                described: dict[int, list[str]] = {}
                for stem in (word[:_STEM] for word in _content(part)):
                    if stem in telling:
                        described.setdefault(telling[stem], []).append(stem)
                references = list(_references(part, len(claims)))
                sentences.append(_Sentence(part, n == 0, references, described))
    return sentences


def _telling_words(claims: Sequence[str]) -> dict[str, int]:
    """The stems that only one claim holds, each with that claim's number."""
    stems = [{word[:_STEM] for word in _content(plain(claim).lower())} for claim in claims]
    counts = Counter(stem for own in stems for stem in own)
    return {stem: n for n, own in enumerate(stems, 1) for stem in own if counts[stem] == 1}


def _content(text: str) -> list[str]:
    words = re.findall(r"[a-z]{3,}|\d{3,}", text)
    return [word.removesuffix("s") for word in words if word not in _NO_CONTENT]


def _references(text: str, count: int) -> Iterator[_Reference]:
    for match in _REFERENCE.finditer(text):
        start, end = match.span()
        if match["rest"]:
            yield _Reference([], start, end, certain=True)
            continue
        tokens = list(re.finditer(rf"\d+|\b(?:{_WORDS}|last|final)\b|-| to ", match[0]))
        is_named = bool(re.match(rf"(?:the )?{_PREFIX}", match[0]))
        is_followed = bool(_AFTER_A_NAME.match(text, end))
        opens = not re.search(r"\w", text[:start])
        is_joined = len(tokens) > 1 and re.search("and|&|or", match[0][tokens[-2].end() :])
        is_loose = not (is_followed or is_joined or (is_named and len(tokens) > 2))
        if len(tokens) > 1 and (is_loose or (tokens[-1][0] == "one" and not is_joined)):
            # The run ends in an amount, as in "3, 6 legs", or in the "one" of "the third one".
            tokens, end, is_followed = tokens[:-1], start + tokens[-2].end(), True
        numbers = _numbers([token[0] for token in tokens], count)
        in_digits = tokens[0][0].isdecimal()
        is_ordinal = tokens[0][0] in ORDINALS or match[0].startswith(("the last", "the final"))
        is_count = len(tokens) == 1 and _AFTER_A_COUNT.match(text, end) and not is_named
        if is_ordinal and len(tokens) == 2 and tokens[1][0] in CARDINALS and not is_joined:
            size = CARDINALS[tokens[1][0]]  # as in "the first two" and "the last three"
            numbers = [n + 1 if tokens[0][0] == "first" else count - n for n in range(size)]
        in_brackets = text.count("(", 0, start) > text.count(")", 0, start)
        in_a_reason = (
            in_brackets and not opens and not re.search(r"\([\w-]* ?$", text[:start][-16:])
        )
        in_a_reason = (in_a_reason or (in_brackets and not is_followed)) and text[0] != "("
        is_amount = _BEFORE_AN_AMOUNT.search(text[max(start - 12, 0) : start]) or in_a_reason
        if is_count or not numbers or not all(1 <= n <= count for n in numbers):
            continue
        if is_named or (in_digits and (opens or (len(numbers) > 1 and not in_a_reason))):
            yield _Reference(
                numbers, start, end, certain=is_named or is_followed or bool(is_joined)
            )
        elif is_followed and not is_amount and (in_digits or is_ordinal or len(numbers) > 1):
            is_verdict_next = bool(re.match(r" ?\(|\W*(?:is )?(?:false|true|wrong)", text[end:]))
            yield _Reference(numbers, start, end, certain=is_ordinal or is_verdict_next)


def _numbers(tokens: list[str], count: int) -> list[int]:
    numbers: list[int] = []
    for before, token in zip(["", *tokens], tokens, strict=False):
        if token not in ("-", " to "):
            n = int(token) if token.isdecimal() else NUMBER_WORDS.get(token, count)
            in_range = before in ("-", " to ") and numbers
            numbers += range(numbers[-1] + 1, n + 1) if in_range else [n]
    return numbers


def _verdicts(text: str, inverted: bool = False) -> list[_Verdict]:
    """`inverted` is for a reply that asks "False?" and answers yes or no."""
    verdicts = []
    for match in _VERDICT.finditer(text):
        false = bool(match["false"] or match["no"]) != bool(match["negated"])
        is_a_reply = match[0] in ("yes", "no") or text[: match.start()].endswith((": ", ":"))
        if not _ASKS_IF_FALSE.match(text, match.start()) and not text.startswith("?", match.end()):
            verdicts.append(_Verdict(*match.span(), false != (inverted and is_a_reply)))
    return verdicts


def _judge(sentences: list[_Sentence], inverted: bool) -> None:
    """Gives each reference its verdict: its own, a neighbour's, a heading's or the next line's."""
    heading: bool | None = None
    last: _Reference | None = None
    for sentence in sentences:
        text, verdicts = sentence.text, _verdicts(sentence.text, inverted)
        unused = _judge_within(sentence, verdicts)
        for n, one in enumerate(sentence.numbered):
            lead = text[sentence.numbered[n - 1].end if n else 0 : one.start]
            is_plain = bool(_GLUE.fullmatch(lead))
            if _EXCEPT.search(lead[-20:]) and verdicts:
                general = verdicts[0] if verdicts[0].end < one.start - 16 else verdicts[-1]
                one.false, one.clear = not general.false, False
            elif one.false is None and re.search(r"\bnot $", lead) and last and last.false:
                one.false = False
            elif one.false is None and last and (n or _LIKEWISE.search(lead + text[one.end :][:9])):
                is_like = (one.certain or _LIKEWISE.search(lead)) and not _UNLIKE.search(lead)
                one.false = last.false if is_like else None
                is_listed = n and last.clear and re.fullmatch(r" ?(?:\(.*\))?(?:,|,? and)? ", lead)
                one.clear = bool(is_listed and one.certain)
            elif one.false is None and sentence.opens_line and not n:
                one.false = heading
                # Without any verdict, only a bare list is clear, with reasons in brackets at most.
                is_bare = len(sentences) == 1 and _BARE.fullmatch(text, one.end)
                one.clear = is_plain and one.certain and bool(is_bare or heading is not None)
                one.clear &= text[one.start] != "§"
            last = one
        sentence.unused = [verdict.false for verdict in unused]
        if verdicts and not sentence.references:
            is_heading = text.rstrip().endswith(":") or text.startswith("#")
            if last and last.false is None and not is_heading and len(text) < 60:
                last.false, sentence.unused = verdicts[0].false, sentence.unused[1:]
                last.clear = bool(_GLUE.fullmatch(text, 0, verdicts[0].start))
            elif is_heading or (sentence.opens_line and len(text.split()) <= 2):
                heading = verdicts[-1].false


def _judge_within(sentence: _Sentence, verdicts: list[_Verdict]) -> list[_Verdict]:
    """A reference takes a verdict that leads up to it, or else the next. Returns the others."""
    text, references, unused = sentence.text, sentence.references, verdicts[:]
    for n, one in enumerate(references):
        start = references[n - 1].end if n else 0
        end = references[n + 1].start if n + 1 < len(references) else len(text)
        before = [verdict for verdict in unused if start <= verdict.start < one.start]
        after = [verdict for verdict in unused if one.end <= verdict.start < end]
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
        unused.remove(verdict)
        is_terse = len(text[verdict.start : verdict.end]) <= 3 and text[verdict.start] in "yn"
        one.false = verdict.false
        is_complete = _ENDS_A_VERDICT.match(text, max(one.end, verdict.end))
        one.clear = bool(_GLUE.fullmatch(f"{lead} {between}") and is_complete) and not is_terse
    return unused
