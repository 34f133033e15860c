"""Whether a reply settles on the right short answer."""

from collections.abc import Sequence

from arena.reading.answer.choice import Context, is_negated, places
from arena.reading.answer.mentions import Alias, Finder, Fit, Mention, aliases_of
from arena.reading.answer.question import Question, read_question
from arena.reading.answer.terms import Terms, terms_of
from arena.reading.answer.verdict import when_absent, when_named
from arena.reading.numbers import as_expected
from arena.reading.result import MAX_REPLY_CHARS, Reading
from arena.reading.words import plain

__all__ = ["read_answer"]


def read_answer(
    reply: str, question: str, gold: Sequence[str], decoys: Sequence[str] = ()
) -> Reading[bool]:
    """True if the reply settles on any one of `gold`. `decoys` are known wrong answers."""
    asked = read_question(question)
    terms = terms_of(as_expected(plain(reply), gold))
    answers = _answers(gold, asked)
    finder = Finder(terms, asked.asked, _echoed(terms, asked, answers))
    right = finder.best(answers)
    rivals = [alias for decoy in decoys for alias in aliases_of(decoy)]
    rivals += [Alias([option], [option]) for option in _options(asked, answers)]
    right, wrong = _apart(right, finder.whole(rivals))
    wrong = [mention for mention in wrong if not is_negated(mention, terms)]
    context = Context(terms, asked.asked, places(right), places(wrong))
    reading = when_named(right, context) if right else when_absent(answers, context)
    return Reading(
        reading.verdict, reading.sure and len(reply) <= MAX_REPLY_CHARS, reading.evidence
    )


def _answers(gold: Sequence[str], question: Question) -> list[Alias]:
    """An alias that the question itself supplies counts only as an option, or if none is left."""
    aliases = [alias for answer in gold for alias in aliases_of(answer)]
    return [
        alias
        for alias in aliases
        if not question.supplies(alias.forms) or not question.options.isdisjoint(alias.keys)
    ] or aliases


def _options(question: Question, answers: Sequence[Alias]) -> frozenset[str]:
    """The wrong options of an either-or question."""
    keys = {key for alias in answers for key in alias.keys}
    return question.options - keys if question.options & keys else frozenset()


def _echoed(terms: Terms, question: Question, answers: Sequence[Alias]) -> set[int]:
    """An echo matters only where the answer stands in the question."""
    if not any(question.supplies(alias.forms) for alias in answers):
        return set()
    repeats = question.repeats(terms.forms)
    stated = {at for at in repeats if terms.form(at - 1) != "or" and terms.form(at + 1) != "or"}
    is_whole = len(repeats) >= len(question.forms) - 2
    return repeats if is_whole or not question.options else repeats - stated


def _apart(right: list[Mention], wrong: list[Mention]) -> tuple[list[Mention], list[Mention]]:
    """Where two overlap the longer one stands: "York" is not named by "New York"."""
    lengths = {at: m.end - m.start for m in wrong for at in range(m.start, m.end)}
    right = [m for m in right if lengths.get(m.start, 0) < m.end - m.start + (m.fit is Fit.WHOLE)]
    taken = places(right)
    return right, [mention for mention in wrong if mention.start not in taken]
