"""Reads the statements that a reply concludes, and the truth value that it gives each.

If the reply's last `ANSWER:` line holds a value, that line alone is read. Otherwise the whole reply
is, in four steps:

1. The text is tidied. Arrows, LaTeX and percentages get one spelling, and working is cut down to
   its result, so that "f = 0.9 * 0.8 = 0.72" becomes "f = 0.72".
2. Statements and values are found. A value is two figures side by side, or a frequency and a
   confidence that carry their labels.
3. Each value goes to the statement beside it. Those that only repeat a premise are dropped.
4. For each statement, the last value stands.

A reading is sure only if nothing speaks against it: no other value for the same statement, no
unexplained figure after it, and no word of doubt. The reader never sees the key.
"""

import html
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from arena.reading import MAX_REPLY_CHARS, Reading
from arena.reading.answer_line import answer_line, below_answer_line
from arena.reading.numbers import in_digits, in_plain_notation
from arena.reading.words import excerpt, plain


@dataclass(frozen=True, slots=True)
class Truth:
    f: float
    c: float


@dataclass(frozen=True, slots=True)
class Statement:
    """Inheritance (`-->`) or similarity (`<->`) between two lower-case terms."""

    subject: str
    predicate: str
    copula: str = "-->"


@dataclass(frozen=True, slots=True)
class Belief:
    statement: Statement | None
    truth: Truth | None


Beliefs = Reading[tuple[Belief, ...]]

# A reply with more statements or figures than this is read from its end, and is unsure.
_MAX_FINDS = 300
_ROUNDING = 0.0051
_ELSEWHERE = Statement("", "")  # any statement about other terms, or about compound ones

_FIGURE = r"(?<![\w.$])(?:\d?\.\d+|[01])(?!\w|\.\d)"
_CORRECTS = re.compile(
    r"\b(?:wait|oops|sorry|actually|correct\w+|typo|redo|edit|should be|mistake|i meant?"
    r"|scratch|final\w*)\b"
)
_NO_CONCLUSION = re.compile(r"\W*(?:none|nothing|no (?:valid )?conclusion)\b\D*")


@dataclass(frozen=True, slots=True)
class _Named:
    """A statement, where the text names it."""

    statement: Statement
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class _Value:
    """A value, where the text gives it."""

    truth: Truth
    start: int
    end: int
    firm: bool = True  # False if the reader had to piece it together, or to guess its meaning
    statement: Statement | None = None
    beside: bool = False  # its statement is on the same line


class _Question:
    """What the premises tell the reader."""

    def __init__(self, premises: Sequence[str], terms: Collection[str]) -> None:
        texts = [_tidied(premise) for premise in premises]
        words = set(re.findall(r"[a-z][\w-]*", " ".join(texts))) - {"stv", "inheritance"}
        self.terms = {term.lower() for term in terms} | words
        self.statements = {one.statement for text in texts for one in _statements(text, self.terms)}
        self.truths = [value.truth for text in texts for value in _values(text)[0]]
        # A revision concludes the very statement of its premises.
        is_revision = len(texts) > 1 and len(self.statements) == 1
        self.revised = self.statements.pop() if is_revision else None
        # Any other conclusion joins the two terms that only one premise holds.
        counts = Counter(
            word for text in texts for word in words & set(re.findall(r"[\w-]+", text))
        )
        self.ends = {word for word, count in counts.items() if count == 1} or words

    def is_conclusion(self, statement: Statement | None) -> bool:
        return statement is not None and {statement.subject, statement.predicate} == self.ends


def read_truth(reply: str, premises: Sequence[str], ask: str) -> Reading[Truth | None]:
    """The value claimed for `ask`; None if there is none, or several with no choice among them."""
    terms = set(re.findall(r"[a-z][\w-]*", ask.lower())).difference(_COPULAS)
    asked = [one.statement for one in _statements(_tidied(ask), terms)][:1]
    reading = read_beliefs(reply, premises, terms)
    valued = [belief for belief in reading.verdict if belief.truth]
    truths = [belief.truth for belief in valued if belief.statement in asked]
    truths = truths or [belief.truth for belief in valued if belief.statement is None]
    sure = reading.sure and bool(asked)
    return Reading(truths[0] if len(truths) == 1 else None, sure, reading.evidence)


def read_beliefs(reply: str, premises: Sequence[str], terms: Collection[str]) -> Beliefs:
    """What the reply concludes. A belief may lack its statement or its value.

    A statement is listed with several values if the reply offers them and chooses none.
    """
    question = _Question(premises, terms)
    line = answer_line(reply)
    if line and _NO_CONCLUSION.fullmatch(line.lower()):
        return Reading((), True, excerpt(line))
    on_the_line = _read(line or "", question, is_answer_line=True)
    below = below_answer_line(reply).lower()
    is_amended = _CORRECTS.search(below) and re.search(_FIGURE, below)
    if any(belief.truth for belief in on_the_line.verdict) and not is_amended:
        if all(belief.statement for belief in on_the_line.verdict):
            return on_the_line
        return _with_statement(on_the_line, reply, question)
    whole = _read(reply, question, is_answer_line=False)
    is_settled = line is None or any(belief.truth for belief in whole.verdict)
    return replace(whole, sure=whole.sure and is_settled and len(reply) <= MAX_REPLY_CHARS)


def _with_statement(line: Beliefs, reply: str, question: _Question) -> Beliefs:
    """A line that gives only the value takes its statement from the working."""
    named = [one.statement for one in _statements(_tidied(reply), question.terms)]
    concluded = [statement for statement in named if question.is_conclusion(statement)]
    statement = concluded[0] if concluded else None
    beliefs = tuple(Belief(one.statement or statement, one.truth) for one in line.verdict)
    return Reading(beliefs, line.sure and len(set(concluded)) <= 1, line.evidence)


def _read(reply: str, question: _Question, is_answer_line: bool) -> Beliefs:
    text = _tidied(reply)
    named, (values, strays) = _statements(text, question.terms), _values(text)
    sure = max(len(named), len(values), len(strays)) <= _MAX_FINDS
    named, values, strays = named[-_MAX_FINDS:], values[-_MAX_FINDS:], strays[-_MAX_FINDS:]
    attached = list(_attached(text, named, values, question))
    placed = _concluding(attached, question, is_answer_line)
    concluded = [one.statement for one in named if question.is_conclusion(one.statement)]
    valued = [value.statement for value in placed if question.is_conclusion(value.statement)]
    # A value that stands by itself belongs to the conclusion that the reply names first.
    owner = next(iter(valued + concluded), question.revised)
    groups: dict[Statement | None, list[_Value]] = {}
    for value in placed:
        groups.setdefault(value.statement or owner, []).append(value)
    if len(set(concluded)) > 1 and any(value.statement is None for value in placed):
        sure = False

    beliefs: list[Belief] = []
    for statement, group in groups.items():
        standing = _standing(text, group)
        beliefs += [Belief(statement, value.truth) for value in standing]
        if statement is None or question.is_conclusion(statement):
            sure &= all(value.firm and _agree(value.truth, standing[0].truth) for value in group)
            sure &= not _is_doubted(text, standing[0], is_answer_line)
    final = [group[-1] for key, group in groups.items() if not key or question.is_conclusion(key)]
    # A later figure that is neither a premise's nor the conclusion's may be the real result.
    known = [x for one in (*question.truths, *(v.truth for v in final)) for x in (one.f, one.c)]
    since = min((value.start for value in final), default=0)
    sure &= not any(at > since and not _among(figure, known) for at, figure in strays)
    if not final:
        beliefs += [Belief(statement, None) for statement in dict.fromkeys(concluded)]
        # There is surely no value only if the reply does no more than repeat the premises.
        only_repeats = all(v.statement in question.statements and v.beside for v in attached)
        sure &= only_repeats and not (concluded or strays or re.search("freq|confiden", text))
    line_start = text.rfind("\n", 0, final[0].start if final else 0) + 1
    return Reading(tuple(beliefs), sure, excerpt(reply if is_answer_line else text[line_start:]))


# 1. Tidying

_OPERAND = r"[(\[]{0,3}(?:\d{0,9}+\.\d{1,30}+|\d{1,9}+|[fcwk]\w{0,5}\b)[)\]]{0,3}"
_OPERATOR = r"(?: ?[*+/^] ?| [x-] |-(?=[\d.c])|(?<=\))(?=\())"
_SUM = rf"(?:(?:min|max|w2c)\([^()\n]{{1,40}}\)|{_OPERAND}(?:{_OPERATOR}{_OPERAND}){{1,12}})"
# What tidying replaces, in this order.
_SPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r"<-{1,4}>|↔|\\leftrightarrow", " <-> "),
        (r"(?<![<-])(?:-{1,4} ?>|⟶|\\(?:to|(?:long)?rightarrow)\b)", " --> "),
        (r"\\times|\\cdot|[·⋅]", "*"),
        (r"\\approx|(?<=[\d)] )~(?= ?[\d.])", "="),
        (r"\\[dt]?frac\{([^{}]{1,60})\}\{([^{}]{1,60})\}", r"\1/\2"),
        (r"(?<=[fcw])_\{?(\d)\}?", r"\1"),  # f_1
        (r"\\[a-z]+|\*\*|[{}\"~\\]|\$(?!1\b)|(?<![a-z])_|_(?![a-z])", " "),  # other markup
        (r"%([\d.]{1,20}) ?; ?([\d.]{1,20})%", r"(stv \1 \2)"),  # Narsese
        (r"(?<![\d.,])1,(0+)(?![.\d])", "1.0"),
        (r"\b(f|c|stv)(?=0?\.\d)", r"\1 "),  # f0.9
        (r"[ \t]+", " "),
        (rf"(?<![\w.]){_SUM} ?(?:=|,? which is|\bgives\b|, or|\n ?=) ?", ""),  # a worked sum
        (r"(?<== )(?:[fcw][\w*]{0,11}|[\d.]{1,30}) ?= ?(?=[\d.])", ""),  # the f2 of "f = f2 = 0.8"
    )
]
_SHARE = re.compile(  # 72%, 7/20 or 9 in 10
    r"(?<![\w.])(\d{1,4}(?:\.\d{1,9})?)"
    r"(?: ?(?:%|percent\b)|(?:/| in | out of )([1-9]\d{0,3})\b(?!\.\d))"
)


def _tidied(text: str) -> str:
    text = re.sub(r"\\(?=[-_>.%=])", "", html.unescape(text[-MAX_REPLY_CHARS:]))
    text = in_plain_notation(plain(text).lower())
    # Beside decimals, words such as "one" and "first" are no figures.
    text = text if re.search(r"\.\d|half|quarter|third", text) else in_digits(text)
    for pattern, spelling in _SPELLINGS:
        text = pattern.sub(spelling, text)
    return _SHARE.sub(lambda share: f"{float(share[1]) / int(share[2] or 100):.6f}", text)


# 2. Statements and values

_COPULAS = ("-->", "<->", "inheritance", "similarity")
_WORD = re.compile(r"\b[a-z]\w*")
_F = r"(?:f|fre[qc]\w{0,7}|strength|s(?= ?=))"
_C = r"(?:c|conf|[ck]onfi\w{4,6}|certainty)"
_LABEL = rf"(?<![a-z0-9'])(?:(?P<f>{_F})|{_C})(?:_[a-z]{{1,12}})?\b"
_FILLER = rf"(?:(?!\b(?:{_F}|{_C})\b|\. [a-z])[^\d\n]){{0,36}}?"
_VALUE_PART = re.compile(
    # "frequency and confidence are 0.9 and 0.72"
    rf"{_F} ?(?:,|and|/) ?{_C}\b[^\d\n]{{0,12}}(?P<f1>{_FIGURE}) ?(?:,|and|/) ?(?P<c1>{_FIGURE})"
    # "a confidence of 0.72"
    rf"|(?<!\(c, ){_LABEL}{_FILLER}\n?(?P<labelled>{_FIGURE})"
    # "0.9, 0.72", unless more figures follow
    rf"|(?P<f2>{_FIGURE})(?P<joint> ?(?:[,;|/]|::?|and)? ?)(?P<c2>{_FIGURE})"
    rf"(?P<more>(?: ?[,;|/]? ?{_FIGURE})*)"
    # "0.72 confidence", or a figure by itself
    rf"|(?P<figure>{_FIGURE})(?: (?:on |for |as the |\()?"
    r"(?P<after>freq\w*|strength|conf\w*|certain\w*)\b(?! ?(?:[=:]|of|is)? ?[\d.]\d?[\d.]))?"
)
_SWAPPED = re.compile(rf"\b{_C} ?(?:[,|/;]|and)? ?{_F}\b(?! ?[=:]? ?[\d.])")  # "(c, f)"


def _statements(text: str, terms: Collection[str]) -> list[_Named]:
    """In MeTTa, with an arrow, in JSON, or in prose such as "robins are animals"."""
    forms = {
        form: term
        for term in sorted(terms, key=len)
        for stem in (term, term.replace("_", " "))
        for form in (f"{stem}s", f"{stem}es", f"{stem[:-1]}ies", stem)
    } | {term: term for term in terms}
    # Compiling a pattern takes far longer than reading a reply. So a term of one word is marked
    # in the text with a capital, and only the rare longer ones make the pattern differ.
    marked = _WORD.sub(lambda word: word[0].capitalize() if word[0] in forms else word[0], text)
    longer = sorted((form for form in forms if not _WORD.fullmatch(form)), key=len, reverse=True)
    term = rf"\b(?:(?ai:{'|'.join(map(re.escape, longer)) or '(?!)'})|[A-Z]\w*)\b"
    any_term = rf"(?:{term}|\$?\w{{1,40}})"
    pattern = (
        rf"(?:\( ?(?:(-->|<->)|--(?= ))|\b((?ai:inheritance|similarity)) ?\(?)"
        rf" ?({any_term}),? ({any_term})"
        rf"|(?<![\w$])({any_term}) (-->|<->) (?:{term} --> ){{0,3}}({any_term})"
        rf"|\b[Ss]ubject ?: ?({term})[\s,]+(?:[Cc]opula ?: ?--> ,\s*)?[Pp]redicate ?: ?({term})"
        rf"|({term}) (?ai:is|are|can|=>|⇒)(?! [Nn]ot\b)(?: (?!{term})[a-z]+){{0,3}} ({term})"
        r"|\( ?(?:-->|<->|==>) ?\("  # one whose subject is a compound
    )
    found = []
    for match in re.finditer(pattern, marked):
        words = [word.lower() for word in match.groups() if word]
        is_similarity = "<->" in words or "similarity" in words
        ends = [forms.get(word, "") for word in words if word not in _COPULAS]
        if len(set(ends)) == 2 and all(ends):
            subject, predicate = sorted(ends) if is_similarity else ends
            statement = Statement(subject, predicate, "<->" if is_similarity else "-->")
        elif match[5] and not any(ends):
            continue  # an arrow that only points at a result, or joins letters that stand for terms
        else:
            statement = _ELSEWHERE
        found.append(_Named(statement, *match.span()))
    return found


def _values(text: str) -> tuple[list[_Value], list[tuple[int, float]]]:
    """The values in order, and the decimals that are part of none, each with its place."""
    values: list[_Value] = []
    strays: list[tuple[int, float]] = []
    halves: dict[str, tuple[int, float]] = {}  # a frequency or confidence that awaits the other
    swapped = bool(_SWAPPED.search(text))

    for match in _VALUE_PART.finditer(text):
        start, end = match.span()
        first, second = match["f1"] or match["f2"], match["c1"] or match["c2"]
        is_marked = text.endswith(("stv ", "(", "<"), 0, start)
        if first and not match["more"] and ("." in first + second or is_marked):
            f, c = (second, first) if swapped and match["f2"] else (first, second)
            is_firm = (
                not swapped and match["joint"] not in ("/", " and ") and ("." in first or is_marked)
            )
            values.append(_Value(Truth(float(f), float(c)), start, end, is_firm))
        elif match["labelled"] or match["after"]:
            is_f = match["f"] or (match["after"] or "c")[0] != "c"
            name, figure = "f" if is_f else "c", float(match["labelled"] or match["figure"])
            strays += [halves[name]] if name in halves else []
            halves[name] = start, figure
            if len(halves) == 2:
                truth = Truth(halves["f"][1], halves["c"][1])
                values.append(_Value(truth, min(halves["f"][0], halves["c"][0]), end))
                halves = {}
        else:
            strays += [(start, float(x)) for x in re.findall(_FIGURE, match[0]) if "." in x]

    for name, (at, figure) in halves.items():  # At most one half is left over.
        earlier = [value for value in values if value.end <= at]
        before = [stray for stray in strays if 0 < at - stray[0] < 60]
        if name == "c" and before and not (earlier and earlier[-1].end > before[-1][0]):
            # A lone confidence takes the figure just before it for its frequency.
            values.append(_Value(Truth(before[-1][1], figure), before[-1][0], at, firm=False))
        elif earlier and not _among(figure, [getattr(earlier[-1].truth, name)]):
            # A lone half after a whole value may correct it.
            truth = replace(earlier[-1].truth, **{name: figure})
            values.append(_Value(truth, at, at, firm=False))
        else:
            strays.append((at, figure))
    return sorted(values, key=lambda value: value.start), strays


# 3. The statement of each value


def _attached(
    text: str, named: list[_Named], values: list[_Value], question: _Question
) -> Iterator[_Value]:
    """Each value with the statement before it on its line, or else after it, or else above it."""
    taken = 0  # where the last value, or a statement that followed it, ends
    for value, following in zip(values, [*values[1:], None], strict=False):
        line_start = text.rfind("\n", 0, value.start) + 1
        line_end = (text + "\n").find("\n", value.end)
        is_last = following is None or following.start > line_end
        before = [one for one in named if taken <= one.start < value.end]
        after = [one for one in named if value.end <= one.start < line_end and is_last]
        beside = [one for one in before if one.start >= line_start][-1:] or after[:1]
        taken = max([value.end, *(one.end for one in beside)])
        statement = next((one.statement for one in beside or before[-1:]), None)
        is_new = value.truth not in question.truths
        if statement in question.statements and is_new:
            # As in "since robins are birds, we get (0.9, 0.72)".
            is_its_own = beside and abs(value.start - beside[0].end) < 10
            statement, value = None, replace(value, firm=value.firm and not is_its_own)
        elif statement and not question.is_conclusion(statement) and not beside and is_new:
            statement, value = None, replace(value, firm=False)
        yield replace(value, statement=statement, beside=bool(beside and statement))


def _concluding(values: list[_Value], question: _Question, is_answer_line: bool) -> list[_Value]:
    """Without the values of premises and of statements about other terms."""
    own = [
        v for v in values if v.statement != _ELSEWHERE and v.statement not in question.statements
    ]
    new = [value for value in own if is_answer_line or value.truth not in question.truths]
    repeats = sum(value.truth in question.truths for value in values)
    if not new and repeats != len(question.truths):
        # This is no plain echo of the premises, so the reply may have kept one of their values.
        return [replace(value, firm=False) for value in own[-1:]]
    return new


# 4. The value that stands

_ASIDE = re.compile(
    r"\b(?:would|might|naive\w*|alternativ\w+|whereas|prior|instead|if|not|than|from|versus|vs"
    r"|initially|reverse|converse|other (?:way|direction)|negation|compared|pln|example"
    r"|intermediate|previous\w*|by-product|default|via)\b"
)
_DOUBT = re.compile(
    r"\?|\b(?:no (?:valid |single |truth )?(?:value|conclusion|answer|result)|nothing follows"
    r"|(?:can't|cannot|won't|unable to|don't|do not) (?:\w+ )?(?:say|give|claim|derive|know|tell)"
    r"|format|decline|withdraw\w*|retract\w*|disregard|ignore|placeholder|example|e\.g|wrong"
    r"|said|says|claims|either|between|at (?:least|most)|below|above|under|nothing about)\b"
)
_ALTERNATIVE = re.compile(r"\W{0,4}(?:or|to|maybe|-)\W{1,3}\d")


def _standing(text: str, group: list[_Value]) -> list[_Value]:
    """The last value that is no aside, or all of a list from which none is chosen."""
    meant = [value for value in group if not _is_aside(text, value)] or group
    for is_better in (attrgetter("firm"), attrgetter("beside")):
        # A better value gives way to a later, worse one only after "or" or a word of correction.
        if better := list(filter(is_better, meant)):
            corrected = _CORRECTS.search(text, better[-1].end, meant[-1].start)
            offered = re.search(r"\bor\b", text[better[-1].end :][:6])
            meant = meant if corrected or offered else better
    last = meant[-1]
    listed = [last]
    joints = {"stv", "or", "and", "also", "maybe"}
    joints |= {last.statement.subject, last.statement.predicate} if last.statement else set()
    for earlier in reversed(meant[:-1]):
        between = text[earlier.end : listed[0].start]
        only_joins = joints.issuperset(re.findall(r"[a-z]+", between))
        if "=>" in between or not (only_joins or re.search(r"\bor\b", between[:12])):
            break
        listed.insert(0, earlier)
    return [last] if all(_agree(one.truth, last.truth) for one in listed) else listed


def _is_aside(text: str, value: _Value) -> bool:
    """As in "a naive product would give (0.9, 0.81)"."""
    clause = re.split(r"[.;!] |\n|\d\)|\bbut\b", text[max(value.start - 60, 0) : value.start])[-1]
    return bool(_ASIDE.search(clause)) and not _CORRECTS.search(clause)


def _is_doubted(text: str, value: _Value, is_answer_line: bool) -> bool:
    if max(value.truth.f, value.truth.c) > 1 or _ALTERNATIVE.match(text, value.end):
        return True
    if re.match(r" ?[*+/] ?[\d(.]", text[value.end : value.end + 4]):
        return True  # a sum whose result is not given
    if is_answer_line:
        return False
    line_start = text.rfind("\n", 0, value.start) + 1
    doubts = _DOUBT.search(text, line_start) or _CORRECTS.search(text, value.end)
    return bool(doubts) or _is_aside(text, value)


def _agree(a: Truth, b: Truth) -> bool:
    return _among(a.f, [b.f]) and _among(a.c, [b.c])


def _among(figure: float, others: Sequence[float]) -> bool:
    return any(abs(figure - other) <= _ROUNDING for other in others)
