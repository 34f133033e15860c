"""The value claimed for one statement: the rules propose, and the model weighs every figure."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf

from arena.reading.truth import cues
from arena.reading.truth.belief import Truth
from arena.reading.truth.choice import Choice, choose
from arena.reading.truth.features import Scene
from arena.reading.truth.figures import is_operand, numbers_of
from arena.reading.truth.listing import is_bare_list
from arena.reading.truth.offers import Offer
from arena.reading.truth.ranker import best_candidate, is_close, shipped_weights
from arena.reading.truth.reply import IsAsked, Reply
from arena.reading.truth.signs import signs_in
from arena.reading.truth.values import Value

# The model's chance that a sure verdict needs, by what the rules read: the same, nothing, or
# something else. Below _OVERRULING, rules that are sure keep the best guess.
_SURE_TOGETHER = 0.8
_SURE_ALONE = 0.9
_SURE_DISPUTED = 0.98
_OVERRULING = 0.8
_LEAD_CHARS = 60
_UNSETTLING = frozenset(
    ["IF", "OTHER", "OLD", "NAIVE", "EXAMPLE", "MEND", "WRONG", "REVERSE", "OR", "NOT", "UNABLE"]
)
_DECIMAL = re.compile(r"\d\.\d+")
_IN_HUNDREDTHS = re.compile(r"(?<![\w.])[1-9]\d ?[/,;] ?[1-9]\d\b(?![.,]\d)")


@dataclass(slots=True)
class Verdict:
    """One value, several if the reply does not choose, or none. `span` is where they stand."""

    truths: tuple[Truth, ...]
    sure: bool
    span: tuple[int, int] | None


def by_rules(read: Reply, is_asked: IsAsked) -> Choice:
    own = read.offered(is_asked)
    if not own:
        return Choice((), sure=True)
    choice = choose(read.text, own, read.offers.is_chain)
    given = {premise.truth for premise in read.premises}
    is_copied = any(offer.truth in given and not offer.beside for offer in choice.offers)
    return replace(choice, sure=False) if is_copied else choice


def verdict(read: Reply, is_asked: IsAsked) -> Verdict:
    found, own = _weighed(read, is_asked), read.offered(is_asked)
    if len(found.truths) == 1 and is_bare_list(read, own):
        return Verdict(tuple(dict.fromkeys(offer.truth for offer in own)), False, span_of(own))
    return found


def _weighed(read: Reply, is_asked: IsAsked) -> Verdict:
    choice = by_rules(read, is_asked)
    ruled = tuple(offer.truth for offer in choice.offers)
    if _is_plain(read, choice, is_asked):
        return Verdict(ruled, True, span_of(choice.offers))
    best = best_candidate(Scene(read, choice, is_asked), shipped_weights())
    is_disputed = bool(ruled) and not is_close(ruled[0] if len(ruled) == 1 else None, best.truth)
    if is_disputed and choice.sure and best.chance < _OVERRULING:
        return Verdict(ruled, False, span_of(choice.offers))
    sure = best.chance >= _chance_needed(read, choice, best.truth, is_disputed)
    if best.truth is None:
        return Verdict(ruled if len(ruled) > 1 else (), sure, span_of(choice.offers))
    start = min(seen.figure.start for seen in best.figures)
    end = max(seen.figure.end for seen in best.figures)
    opening = read.text.rfind(" ", 0, max(0, start - _LEAD_CHARS)) + 1
    return Verdict((best.truth,), sure, (max(opening, read.text.rfind("\n", 0, start) + 1), end))


def _is_plain(read: Reply, choice: Choice, is_asked: IsAsked) -> bool:
    """The rules stand alone where the reply leaves the model nothing to weigh."""
    if not read.figures and not read.values:
        return not _leaves_a_number(read)
    if not read.placed and _only_echoes(read):
        return True
    if not choice.sure or len(choice.offers) != 1 or choice.offers[0].doubtful:
        return False
    chosen = choice.offers[0]
    if _is_last_word(read, chosen):
        return True
    return _is_calm(read.text) and _accounts_for_all(read, chosen, is_asked)


def _only_echoes(read: Reply) -> bool:
    """Every premise is repeated equally often, and no other number is given."""
    if read.offers.revised and not signs_in(read.text).isdisjoint(("MINE", "OLD")):
        return False  # the words may prefer one premise to the other
    counts = Counter(echo.truth for echo in read.offers.echoes)
    given = Counter(premise.truth for premise in read.premises)
    times = counts.total() // max(1, given.total())
    is_even = times > 0 and counts == {truth: n * times for truth, n in given.items()}
    return is_even and len(read.figures) <= 2 * counts.total() and not _leaves_a_number(read)


def _is_last_word(read: Reply, chosen: Offer) -> bool:
    """A line such as "ANSWER: …" holds the value, and no other figure is in it or follows it."""
    own = numbers_of([chosen.truth])
    later = {figure.value for figure in read.figures if figure.start >= chosen.start}
    is_declared = cues.DECLARED.match(read.text, chosen.start) is not None
    return is_declared and later <= own and _is_calm(read.text[chosen.start :])


def _is_calm(text: str) -> bool:
    return "?" not in text and _UNSETTLING.isdisjoint(signs_in(text))


def _accounts_for_all(read: Reply, chosen: Offer, is_asked: IsAsked) -> bool:
    """Every figure is the value's own, a premise's, another statement's or an operand."""
    others = [o for o in read.placed if o.beside and o.statement and not is_asked(o.statement)]
    if not chosen.beside and (others or any(e.end > chosen.end for e in read.offers.echoes)):
        return False
    known = numbers_of(
        [chosen.truth, *(o.truth for o in others), *(p.truth for p in read.premises)]
    )
    return all(figure.value in known or is_operand(read.text, figure) for figure in read.figures)


def _chance_needed(read: Reply, choice: Choice, truth: Truth | None, is_disputed: bool) -> float:
    """The less the rules support the model's verdict, the more the model must."""
    if truth is None:
        if not is_disputed and (choice.offers or not _leaves_a_number(read)):
            return _SURE_ALONE
        return _SURE_DISPUTED if "UNABLE" in signs_in(read.text) else inf
    if max(truth.f, truth.c) > 1 or any(o.doubtful and o.truth == truth for o in choice.offers):
        return inf
    if is_disputed:
        return _SURE_DISPUTED
    return _SURE_TOGETHER if choice.offers and choice.sure else _SURE_ALONE


def _leaves_a_number(read: Reply) -> bool:
    """A number outside any value that was read may be half of one in a notation unknown here."""
    if cues.WITHDRAWN.search(read.text):
        return False
    if read.offers.revised and len({echo.truth for echo in read.offers.echoes}) == 1:
        return True  # the agent may be keeping that premise
    truths = [value.truth for value in read.values if isinstance(value, Value)]
    known = numbers_of([*truths, *(premise.truth for premise in read.premises)])
    is_left = any(figure.value not in known for figure in read.figures)
    is_left = is_left or len(_DECIMAL.findall(read.text)) > len(read.figures)
    return is_left or _IN_HUNDREDTHS.search(read.text) is not None


def span_of(offers: Sequence[Offer]) -> tuple[int, int] | None:
    return (offers[0].start, offers[-1].end) if offers else None
