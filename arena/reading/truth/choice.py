"""Which of the values offered for one statement the reply stands by."""

import re
from dataclasses import dataclass, replace
from itertools import zip_longest

from arena.reading.truth import cues
from arena.reading.truth.belief import Truth
from arena.reading.truth.halves import NUMBER, number
from arena.reading.truth.offers import Offer, Weight

_REACH = 300
_LIST_GAP = re.compile(r"\W{0,24}")
_NEXT_STEP = re.compile(r"\b(?:step|hop|link|stage|then|next)\b|^[\s)>]*(?:\d[.):] |[=~]|-->)")
_OPTION = re.compile(r"(?:\b(?:option|method) |(?<![^\n])\(?(?=.[).:] ))([a-d])\b")
_PLACES = {"second": 1, "third": 2, "latter": -1, "last": -1}
_PLACES |= dict.fromkeys(["first", "former", "earlier", "previous"], 0)
_REPLACED = re.compile(rf"({NUMBER}),? (?:not|instead of|rather than) ({NUMBER})")
_LONE_NUMBER = re.compile(rf"\W{{0,4}}(?:[a-z']{{1,12}}\W{{1,3}}){{0,4}}?({NUMBER})")


@dataclass(slots=True)
class Choice:
    """One offer, several if the reply does not choose, or none if it withdraws its value."""

    offers: tuple[Offer, ...]
    sure: bool
    picked: bool = False


def choose(text: str, offers: list[Offer], is_chain: bool) -> Choice:
    """The last value stands, unless it is a remark on an answer already given."""
    kept = {offers[0].truth: offers[0]}
    held, sure = offers[0], not offers[0].doubtful
    for offer in offers[1:]:
        is_step = is_chain and not held.beside and offer.truth.c < held.truth.c
        if len(kept) == 1 and agree(held.truth, offer.truth) and not offer.corrects:
            held = _firmer(held, offer)
            kept, sure = {held.truth: held}, sure or offer.weight == Weight.FINAL
        elif (
            len(kept) > 1
            and offer.truth in kept
            and not cues.ALTERNATIVE.search(_words(text, offer))
        ):
            kept, held, sure = {offer.truth: offer}, offer, offer.weight > Weight.ASIDE
        elif _is_alternative(text, held, offer, is_step):
            kept[offer.truth] = held = offer
        elif _replaces(text, held, offer) or (is_step and _is_final_by_heading(text, held)):
            outranks = offer.weight == Weight.FINAL or held.weight == Weight.ASIDE
            follows = is_step or (offer.beside and not held.beside)
            sure = (offer.corrects or outranks or follows) and not offer.doubtful
            kept, held = {offer.truth: offer}, offer
        elif offer.weight >= Weight.STATED and (offer.beside or held.weight < Weight.FINAL):
            sure = False
    return _after_last_words(text, offers, Choice(tuple(kept.values()), sure))


def _after_last_words(text: str, offers: list[Offer], choice: Choice) -> Choice:
    """What follows the last value may withdraw it, mend it, or choose."""
    rest = text[offers[-1].end : offers[-1].end + _REACH]
    held = choice.offers[-1]
    if not rest.strip(" .)>]\n"):
        return _in_range(choice)
    if cues.WITHDRAWN.search(rest):
        return Choice((), sure="answer: " in rest)
    if len(choice.offers) == 1 and (mended := _with_number_replaced(held, rest)):
        return Choice((mended,), choice.sure)
    if len(choice.offers) == 1 and (amended := _amended(held, rest)):
        return Choice((amended,), sure=False)
    if len(offers) > 1 and (picked := _picked(text, offers, rest)):
        return Choice((picked,), sure=True, picked=True)
    if len(offers) > 1 and cues.is_undecided(rest):
        return Choice(tuple({offer.truth: offer for offer in offers}.values()), choice.sure)
    return _in_range(choice)


def _in_range(choice: Choice) -> Choice:
    truth = choice.offers[-1].truth
    return choice if max(truth.f, truth.c) <= 1 else replace(choice, sure=False)


def _picked(text: str, offers: list[Offer], rest: str) -> Offer | None:
    """The value chosen by its place ("the former") or by its letter ("option B")."""
    distinct = list({offer.truth: offer for offer in offers}.values())
    if dropped := cues.DROPPED.search(rest):
        return distinct[0 if dropped[1] else -1]
    picked = cues.PICKED.search(rest)
    if not picked:
        return None
    which = picked[1] or picked[2]
    if which in _PLACES:
        return distinct[min(_PLACES[which], len(distinct) - 1)]
    labels = list(_OPTION.finditer(text, 0, offers[-1].end))
    for label, following in zip_longest(labels, labels[1:]):
        if label[1] == which:
            stop = following.start() if following else len(text)
            return next((o for o in reversed(offers) if label.end() < o.end <= stop), None)
    return None


def _replaces(text: str, held: Offer, offer: Offer) -> bool:
    if offer.corrects or offer.weight != held.weight:
        return offer.corrects or offer.weight > held.weight
    is_loose = held.beside and not offer.beside and offer.weight < Weight.FINAL
    return not is_loose or cues.CONSEQUENCE.search(_words(text, offer)) is not None


def _is_final_by_heading(text: str, offer: Offer) -> bool:
    """Under "Answer:" the working may come first."""
    return offer.weight == Weight.FINAL and not cues.FINAL.search(text, offer.start, offer.end)


def agree(first: Truth, second: Truth) -> bool:
    """One is the other, rounded."""
    return _rounds(first.f, second.f) and _rounds(first.c, second.c)


def _rounds(first: float, second: float) -> bool:
    if first == second:
        return True
    places = min(len(repr(round(n, 9)).partition(".")[2]) for n in (first, second))
    return bool(abs(first - second) <= 0.51 * 10 ** -max(places, 2))


def _with_number_replaced(held: Offer, rest: str) -> Offer | None:
    """A correction that names the slip: "0.30, not 0.03"."""
    found = _REPLACED.search(rest)
    if not found:
        return None
    new, old, (f, c) = number(found[1]), number(found[2]), (held.truth.f, held.truth.c)
    if old not in (f, c) or f == c:
        return None
    return replace(held, truth=Truth(new, c) if old == f else Truth(f, new))


def _amended(held: Offer, rest: str) -> Offer | None:
    """A correction that gives one number and no label is taken for the nearer of the two."""
    cue = cues.CORRECTION.search(rest)
    found = _LONE_NUMBER.match(rest, cue.end()) if cue else None
    if not found or found[1].isdigit() or re.search(r"\b(?:not|was|said|by)\b", found[0]):
        return None
    new, (f, c) = number(found[1]), (held.truth.f, held.truth.c)
    if new > 1 or _rounds(new, f) or _rounds(new, c):
        return None
    mends_f = _distance(new, f) < _distance(new, c)
    return replace(held, truth=Truth(new, c) if mends_f else Truth(f, new))


def _distance(new: float, old: float) -> float:
    """Swapped digits are the nearest slip."""
    return 0 if sorted(str(new)) == sorted(str(old)) else abs(new - old)


def _words(text: str, offer: Offer) -> str:
    return text[offer.start : offer.end]


def _firmer(held: Offer, offer: Offer) -> Offer:
    return offer if (offer.weight, offer.beside) >= (held.weight, held.beside) else held


def _is_alternative(text: str, held: Offer, offer: Offer, is_step: bool) -> bool:
    if offer.corrects or offer.doubtful:
        return False
    if offer.end == held.end:
        return True
    gap = text[max(held.end, offer.start - _REACH) : offer.start]
    words = text[max(held.end, offer.start) : offer.end]
    if offer.weight == Weight.ASIDE < held.weight and cues.SENTENCE_END.search(gap):
        return False
    if cues.FINAL.search(words) and not cues.FINAL.search(text, held.start, held.end):
        return False
    if cues.ALTERNATIVE.search(words) and not (held.weight == Weight.FINAL and gap.strip(" )>,")):
        return True
    if is_step or not _LIST_GAP.fullmatch(gap) or _NEXT_STEP.search(gap + words):
        return False
    return _form(words) in ("", _form(_words(text, held)))


def _form(words: str) -> str:
    """What is left of an offer without its numbers: entries of one list share it."""
    return "".join(re.findall(r"[a-z]\w*", words)).replace("stv", "")
