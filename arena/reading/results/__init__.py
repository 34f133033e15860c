"""The results that a reply gives for a task in several parts or steps."""

import re
from collections.abc import Sequence, Set
from typing import NamedTuple

from arena.reading.answer import read_answer
from arena.reading.numbers import as_expected, numbers_in
from arena.reading.results.claims import CORRECTION, SEVERAL, Candidates, Claim
from arena.reading.results.passages import Passage, passages_of
from arena.reading.words import plain

__all__ = ["SEVERAL", "Claim", "Claims", "Wanted", "numbers_in", "read_claims", "standing"]

MAX_CHANGES = 2  # of mind about one result; more is guessing
MAX_PASSAGES = 100  # under labels, from the end of a reply
OTHER = "something else"
_SMALL = frozenset(map(str, range(11)))  # "one way" and "all three" offer no results


class Wanted(NamedTuple):
    """One result. A key that is a number is in its shortest form."""

    label: str  # "a", or "1" for a step
    question: str
    key: str
    working: tuple[str, ...] = ()  # the numbers on the way to the key
    decoys: tuple[str, ...] = ()  # the wrong words that it might be

    @property
    def is_number(self) -> bool:
        return self.key.replace(".", "").isdecimal()


class Claims(NamedTuple):
    by_result: tuple[tuple[Claim, ...], ...]  # each in the order of saying
    loose: tuple[Claim, ...]  # new numbers that stand under no label and match no key


def read_claims(reply: str, wanted: Sequence[Wanted], given: Set[str], due: int) -> Claims:
    """`given` holds the material's numbers, which are no results. `due` results are expected."""
    text = as_expected(plain(reply), [one.key for one in wanted if one.is_number])
    passages = passages_of(text, [one.label for one in wanted])
    whole = Candidates("\n\n".join(passage.text for passage in passages), given)
    keys, said = {one.key for one in wanted}, {figure.value for figure in whole.all}
    working = {value for one in wanted for value in one.working} | _SMALL
    corrects = bool(CORRECTION.search(text))
    claims: list[list[Claim]] = [[] for _ in wanted]
    for passage in passages[-MAX_PASSAGES:]:
        if passage.place is not None:
            one = wanted[passage.place]
            claim = _labelled(passage, one, given, keys - {one.key}, working)
            if claim and (passage.explicit or claim.value == one.key or one.key not in said):
                claims[passage.place].append(claim._replace(corrects=claim.corrects or corrects))

    # A key still counts outside its label, unless that label offers something else.
    explained = keys | working | {claim.value for own in claims for claim in own}
    missing = [n for n, own in enumerate(claims) if not own]
    spare = sum(wanted[n].is_number and wanted[n].key not in said for n in missing)
    spare = min(spare, max(0, due - len(said & keys)))
    for n in missing:
        one = wanted[n]
        if one.is_number:
            claim = whole.mention(one.key, explained, spare)
        else:
            claim = _word(_without_others(text, one, wanted), one)
        if claim and claim.value != OTHER:
            claims[n].append(claim)
    taken = {claim.value for own in claims for claim in own} | keys
    loose = {f.value: Claim(f.value, firm=f.worked) for f in whole.all if f.value not in taken}
    return Claims(tuple(map(tuple, claims)), tuple(loose.values()))


def standing(claims: Sequence[Claim], key: str) -> Claim | None:
    """The claim that counts among all those made for one result: as a rule the last."""
    weighty = [claim for claim in claims if claim.firm or claim.value == key]
    if not weighty:
        return claims[-1] if claims else None
    last, values = weighty[-1], {claim.value for claim in weighty}
    if len(values) > MAX_CHANGES + 1:
        return Claim(SEVERAL)
    if len(values) > 1 and key in values and not any(claim.corrects for claim in weighty[1:]):
        return last._replace(sure=False)
    return last._replace(sure=any(claim.sure for claim in weighty if claim.value == last.value))


def _labelled(
    passage: Passage, wanted: Wanted, given: Set[str], other_keys: Set[str], working: Set[str]
) -> Claim | None:
    if wanted.is_number:
        # Other results may be quoted on the way, but one that stands alone is in the wrong place.
        quoted = other_keys if len(numbers_in(passage.text)) > 1 else set()
        working = {*working, *other_keys} - {wanted.key}
        claim = Candidates(passage.text, given | quoted).claim(wanted.key, working)
        return claim and claim._replace(firm=claim.firm and passage.explicit)
    # A label over the bare question is an echo or a heading.
    return _word(passage.text, wanted) if _words(passage.text) - _words(wanted.question) else None


def _word(text: str, wanted: Wanted) -> Claim:
    reading = read_answer(text, wanted.question, [wanted.key], wanted.decoys)
    return Claim(wanted.key if reading.verdict else OTHER, reading.sure, firm=reading.verdict)


def _without_others(text: str, own: Wanted, wanted: Sequence[Wanted]) -> str:
    """In a bare list of answers, those to other questions are no rival candidates."""
    words = {word for one in wanted if not one.is_number for word in (one.key, *one.decoys)}
    others = "|".join(map(re.escape, sorted(words - {own.key, *own.decoys}))) or "(?!)"
    return re.sub(rf"(?:\b[A-Z][a-z]{{1,3}}\.? )?\b(?i:{others})\b[,;]?", "", text)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
