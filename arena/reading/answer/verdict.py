"""Weighs a reply's mentions into a verdict, and says when a judge should look."""

from collections.abc import Sequence

from arena.reading.answer.asides import is_hearsay, is_only_an_aside
from arena.reading.answer.choice import Context, Standing, standing
from arena.reading.answer.last_word import last_word
from arena.reading.answer.mentions import Alias, Fit, Mention
from arena.reading.answer.terms import Terms
from arena.reading.result import Reading
from arena.reading.words import COMMON_WORDS, MANNERS, excerpt

# Between a reply's opening and its close, an answer may have been named in passing.
_OPENING_TERMS = 35
_CLOSING_TERMS = 8
_BARE_WORDS = 4
_FILLERS = COMMON_WORDS | MANNERS | {"yes", "no", "easy", "think", "believe"}
_MAX_SENTENCE_TERMS = 40
_MAX_MENTIONS = 12


def when_absent(answers: Sequence[Alias], context: Context) -> Reading[bool]:
    """Wrong. Unsure if the answer is a description, which the reply may have put otherwise."""
    terms = context.terms
    said = set(terms.forms) - context.asked - COMMON_WORDS
    described = all(alias.is_description for alias in answers)
    shared = any(len(said.intersection(alias.keys)) > (not described) for alias in answers)
    phrased = len(said) > _BARE_WORDS or (said and all(len(a.keys) > 1 for a in answers))
    reworded = not context.wrong and (shared or (described and phrased))
    return Reading(False, not reworded, excerpt(terms.text(0, _MAX_SENTENCE_TERMS)) or "no answer")


def when_named(mentions: Sequence[Mention], context: Context) -> Reading[bool]:
    """Right if the reply stands by the answer."""
    terms = context.terms
    mentions = sorted(mentions, key=lambda mention: (mention.start, -mention.end))
    final = last_word(context, terms.is_number(mentions[0].start))
    counted = [mention for mention in mentions if mention.end > final][:_MAX_MENTIONS]
    if not counted or (final and final not in context.right):
        return Reading(False, not counted, _sentence(final, terms))
    standings = [standing(mention, context) for mention in counted]
    best = min(standings, key=lambda found: found.value)
    mention = counted[standings.index(best)]
    verdict, sure = _by_standing(best, mention, context)
    if verdict and not final:
        verdict, alone = _against_rest(mention, context)
        sure = sure and alone and Standing.OFFERED not in standings
    if verdict and all(is_hearsay(named, context) for named in counted):
        verdict, sure = False, False
    sure = sure and not (verdict and all(is_only_an_aside(named, context) for named in counted))
    verdict = verdict and mention.fit is not Fit.MISDATED
    closes = counted[-1].end + _CLOSING_TERMS >= len(terms.forms)
    in_passing = mention.start - final > _OPENING_TERMS and not closes
    sure = sure and mention.fit > Fit.PART and not in_passing
    return Reading(verdict, sure, _sentence(mention.start, terms))


def _by_standing(found: Standing, mention: Mention, context: Context) -> tuple[bool, bool]:
    terms = context.terms
    if found is Standing.STATED:
        return True, True
    if found in (Standing.OFFERED, Standing.NEGATED):
        return False, True
    if found in (Standing.OPERAND, Standing.GLOSSED):
        return found is Standing.GLOSSED, False
    if not context.wrong.isdisjoint(range(mention.start - 4, mention.end + 4)):
        return False, True
    is_number = terms.is_number(mention.start)
    bare = _is_bare_list(context)
    if found is Standing.PAIRED:
        return not (bare and is_number), not bare and not is_number
    return not (bare or is_number), bare and is_number


def _is_bare_list(context: Context) -> bool:
    """Whether the reply is little but its candidates: marks part most of its new words."""
    terms = context.terms
    news = [
        at
        for at, form in enumerate(terms.forms)
        if form not in context.asked and form not in COMMON_WORDS
    ]
    parted = sum(
        terms.gaps[at + 1] != " " or terms.form(at + 1) in ("and", "or") or terms.is_number(at)
        for at in news
    )
    listed = parted >= 0.5 * len(news) or len(news) == len(terms.forms)
    return listed and len(news) >= 0.4 * len(terms.forms)


def _against_rest(mention: Mention, context: Context) -> tuple[bool, bool]:
    """The verdict once the rest of the reply is heard, and whether nothing there competes."""
    terms = context.terms
    if _has_twin(mention, context):
        return False, bool(context.wrong)
    if context.wrong:
        first, last = min(context.right), max(context.right)
        leads = first < min(context.wrong)
        concludes = last > max(context.wrong) and _bounds(last, terms)[0] > max(context.wrong)
        concludes = concludes or not {"so", "therefore", "but"}.isdisjoint(
            terms.forms[max(context.wrong) : last]
        )
        return leads or concludes, False
    if _opens_with_another(mention, context):
        return not terms.is_number(mention.start), False
    if terms.is_number(mention.start) and mention.end - mention.start == 1:
        return _against_numbers(mention.start, context)
    return True, True


def _opens_with_another(mention: Mention, context: Context) -> bool:
    """Whether the first sentence is a bare answer of the same kind, as in "Six. Crabs have ten"."""
    terms = context.terms
    end = _bounds(0, terms)[1]
    news = [n for n in range(end) if terms.forms[n] not in context.asked | _FILLERS]
    if end > mention.start or len(news) != 1 or news[0] > 1:
        return False
    return terms.is_number(news[0]) if terms.is_number(mention.start) else terms.is_name(news[0])


def _has_twin(mention: Mention, context: Context) -> bool:
    """Whether the next or the last sentence says the same of another candidate."""
    terms = context.terms
    start, end = _bounds(mention.start, terms)
    before, after = terms.forms[start : mention.start], terms.forms[mention.end : end]
    for at in (start - 1, end):
        if not terms.form(at):
            continue
        first, last = _bounds(at, terms)
        place = first + len(before)
        length = last - len(after) - place
        same = terms.forms[first:place] == before and terms.forms[place + length : last] == after
        if same and 0 < length <= 2 and place not in context.right:
            figures = terms.is_number(place) and terms.is_number(mention.start)
            if place in context.wrong or figures or (before and terms.is_name(place)):
                return True
    return False


def _against_numbers(at: int, context: Context) -> tuple[bool, bool]:
    """A figure that working goes on from is not the result."""
    terms = context.terms
    results = [
        n for n in range(at, len(terms.forms)) if "=" in terms.gaps[n] and terms.is_number(n)
    ]
    leads = not any("=" in gap for gap in terms.gaps[: at + 1])
    if results and not leads and max(context.right) < results[-1]:
        return False, False
    start, _ = _bounds(at, terms)
    earlier = any(terms.is_number(n) and terms.forms[n] not in context.asked for n in range(start))
    concludes = not any(map(terms.is_number, range(max(context.right) + 1, len(terms.forms))))
    return True, not earlier or concludes


def _bounds(at: int, terms: Terms) -> tuple[int, int]:
    start, end = at, at + 1
    while at - start < _MAX_SENTENCE_TERMS and not terms.opens_sentence(start):
        start -= 1
    while end - at < _MAX_SENTENCE_TERMS and not terms.opens_sentence(end):
        end += 1
    return start, end


def _sentence(at: int, terms: Terms) -> str:
    start, end = _bounds(at, terms)
    return excerpt(terms.text(max(start, at - 20), end))
