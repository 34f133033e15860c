"""Where a text names a statement: in MeTTa, in Narsese, with an arrow, in JSON or in prose."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from arena.reading.truth.belief import Statement
from arena.reading.truth.signs import SIGNS

TERM = r"[$?]?[^\W_]\w{0,40}+(?:-\w{1,20}+){0,3}"

_OPENING = (
    r"[(\[] ?(?P<copula>-->|<->|--?|inheritance|similarity|isa|inh|sim)(?:link)?(?!(?<=\w)\w)"
)
_TERMS = (
    rf"(?:\(concept(?:node)? |[(\[])?(?P<s>{TERM})[)\]]?,? "
    rf"(?:\(concept(?:node)? |[(\[])?(?P<p>{TERM})"
)
_BRACKETED_PREFIX = re.compile(rf"{_OPENING} ?{_TERMS}")
_ARROW_FIRST = re.compile(r"\n ?(?:-->|<->)")
_ANY_PREFIX = re.compile(
    rf"(?=[(\[is <-])(?:{_OPENING}"
    r"|\b(?P<call>inheritance|similarity|isa|inherits)(?:link)? ?\(|^ ?(?P<bare>-->|<->)) ?"
    rf"{_TERMS}(?(bare)(?! ?[=:]))",
    re.MULTILINE,
)
_WORD = re.compile(TERM)
_FOREIGN = re.compile(rf"[<(]({TERM}) (-->|<->) ({TERM})[>)]")
_UNBRACKETED = re.compile(r"\b([a-z]{3,20}+) --> ([a-z]{3,20}+)(?=(?: has)?[ :]+[(<](?:stv )?\d)")
_ADVERB = (
    r"(?:\w{2,14}ly|also|therefore|thus|then|indeed|still|often|most|very|all|to|be|an?|the|some"
    r"|(?:kind|type|sort|form|subset|subclass|instance|member|case|species)s? of)"
)
_SIMILAR = re.compile(
    rf"[)\]]? ?(?:<->|~) ?[(\[]?"
    rf"| (?:(?:is|are) )?(?:{_ADVERB} ){{0,2}}(?:similar to|resembles?) (?:an? |the )?"
)
_INHERITS = re.compile(
    r"[)\]]? ?(?:--?>?|==>|>|is[-_]?a) ?[(\[]?"
    r"|[,\s]{1,4}(?:(?:copula|relation): ?[^\n,]{1,15}[,\s]{1,4})?"
    r"(?:predicate|pred|p|object|to|target): ?"
    rf"| (?:{_ADVERB} ){{0,2}}(?:is|are|can|may|might|must|should|will|would|could|being|do|does"
    r"|has|have|seems?|appears?|tends?|inherits?(?: from)?|belongs?|counts? as|implies|to|ist?|es"
    rf"|est|sind|son|sont)(?: (?:{_ADVERB}|eine?|une?|una)){{0,5}} "
    rf"|'s (?:{_ADVERB} ){{1,3}}| (?:\w{{2,14}}ly )?"
)
_ALIKE = re.compile(r" (?:are|is) (?:\w+ )?(?:similar|alike)")
_ABBREVIATION = re.compile(rf"\b([a-z]) = ({TERM})")
_BETWEEN_LETTERS = re.compile(r"\b([a-z]) --> ([a-z])\b")
_ARTICLES = (" a ", " an ", " the ", " one ")  # "a crowded ferry" is no statement
_IRREGULAR = {"mouse": "mice", "goose": "geese", "person": "people", "child": "children"}
_PLURAL_ENDS = {"y": "ies", "f": "ves", "us": "i", "um": "a"}
_MAX_LINK_CHARS = 60


@dataclass(slots=True)
class Mention:
    statement: Statement
    start: int
    end: int
    formal: bool = True


def spellings(terms: Iterable[str]) -> dict[str, str]:
    """Each way of writing a term (plural, or a doer's verb), to the term."""
    found: dict[str, str] = {}
    exact = {term: term for term in sorted(terms)}
    for term in exact:
        stems = {term, term.replace("_", "-"), term.replace("-", "_"), term.removesuffix("s")}
        if term.endswith("er") and len(term) > 4:
            stems |= {term[:-2], term[:-1], term[:-3] if term[-3] == term[-4] else term}
        for stem in stems if len(term) > 2 else ():
            found[stem] = found[stem + "s"] = found[stem + "es"] = term
            if stem in _IRREGULAR:
                found[_IRREGULAR[stem]] = term
            elif (end := stem[-1:]) in _PLURAL_ENDS or (end := stem[-2:]) in _PLURAL_ENDS:
                found[stem.removesuffix(end) + _PLURAL_ENDS[end]] = term
    return found | exact


def with_terms_written_out(text: str, terms: dict[str, str]) -> str:
    """After "k = kayak, b = boat", `k --> b` names a statement."""
    if "-->" not in text or " = " not in text:
        return text
    short = {letter: word for letter, word in _ABBREVIATION.findall(text) if word in terms}

    def written_out(arrow: re.Match[str]) -> str:
        is_known = arrow[1] in short and arrow[2] in short
        return f"{short[arrow[1]]} --> {short[arrow[2]]}" if is_known else arrow[0]

    return _BETWEEN_LETTERS.sub(written_out, text) if short else text


def formal_mentions(text: str) -> list[Mention]:
    """Statements that their brackets give away, whatever their terms."""
    is_called = "inherit" in text or "similarity" in text or "isa" in text
    prefix = _ANY_PREFIX if is_called or _ARROW_FIRST.search("\n" + text) else _BRACKETED_PREFIX
    found = [
        Mention(
            Statement(m["s"], m["p"], _copula(m["copula"] or m["call"] or m["bare"])), *m.span()
        )
        for m in prefix.finditer(text)
    ]
    found += [Mention(Statement(m[1], m[3], m[2]), *m.span()) for m in _FOREIGN.finditer(text)]
    return sorted(found, key=lambda mention: mention.start)


def find_mentions(text: str, terms: dict[str, str]) -> list[Mention]:
    """In the order written. Statements over other terms count, since values belong to them too."""
    found: list[Mention] = []
    pieces: list[str] = []
    read_to = 0
    for mention in formal_mentions(text):
        start = max(read_to, mention.start)
        pieces += text[read_to:start], "\n" * (mention.end - start)
        read_to = max(read_to, mention.end)
        s, p = mention.statement.subject, mention.statement.predicate
        if s in terms or p in terms or min(len(s), len(p)) > 2:  # S --> P is only a scheme
            s = f"${s}" if len(s) == 1 and s not in terms else s  # a variable
            statement = Statement(terms.get(s, s), terms.get(p, p), mention.statement.copula)
            found.append(Mention(statement, mention.start, mention.end))
    unread = "".join(pieces) + text[read_to:]
    found += _with_chains_joined(_linked(unread, terms))
    if "-->" in unread:
        found += [
            Mention(Statement(m[1], m[2]), *m.span())
            for m in _UNBRACKETED.finditer(unread)
            if not (m[1] in terms or m[2] in terms or m[1] in SIGNS or m[2] in SIGNS)
        ]
    return sorted(found, key=lambda mention: mention.start)


def _with_chains_joined(mentions: Iterable[Mention]) -> list[Mention]:
    """`robin --> bird --> animal` says that robins are animals."""
    joined: list[Mention] = []
    for mention in mentions:
        last = joined[-1] if joined else None
        if last and last.end > mention.start and _is_arrow(last) and _is_arrow(mention):
            ends = Statement(last.statement.subject, mention.statement.predicate)
            joined[-1] = Mention(ends, last.start, mention.end)
        else:
            joined.append(mention)
    return joined


def _is_arrow(mention: Mention) -> bool:
    return mention.formal and mention.statement.copula == "-->"


def _copula(sign: str) -> str:
    """A gateway that eats angle brackets leaves one dash of `<->`, and two of `-->`."""
    return "<->" if sign in ("<->", "-", "sim", "similarity") else "-->"


def _linked(text: str, terms: dict[str, str]) -> Iterator[Mention]:
    words = [word for word in _WORD.finditer(text) if word[0] in terms or word[0][0] == "$"]
    for first, second in pairwise(words):
        link = text[first.end() : second.start()]
        s, p = terms.get(first[0], first[0]), terms.get(second[0], second[0])
        if s == p or len(link) > _MAX_LINK_CHARS:
            continue
        span = first.start(), second.end()
        if link == " --> ":
            yield Mention(Statement(s, p), *span)
        elif _SIMILAR.fullmatch(link) or (link == " and " and _ALIKE.match(text, second.end())):
            yield Mention(Statement(s, p, "<->"), *span, formal="<" in link)
        elif _INHERITS.fullmatch(link) and not (
            link == " " and text.endswith(_ARTICLES, 0, span[0])
        ):
            yield Mention(Statement(s, p), *span, formal="--" in link or ":" in link)
        elif link.strip() in ("<--", "<-", "←"):
            yield Mention(Statement(p, s), *span)
