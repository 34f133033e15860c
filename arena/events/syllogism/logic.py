"""The truth functions of Non-Axiomatic Logic, as OmegaClaw's engine computes them."""

from collections.abc import Sequence

from arena.reading.truth import Truth

MAX_REVISED_CONFIDENCE = 0.99


def confidence(weight: float) -> float:
    return weight / (weight + 1)


def weight(truth: Truth) -> float:
    return truth.c / (1 - truth.c)


def deduction(a: Truth, b: Truth) -> Truth:
    """S→M, M→P ⊢ S→P. Also A⇒B, A ⊢ B."""
    return Truth(a.f * b.f, a.f * b.f * a.c * b.c)


def abduction(a: Truth, b: Truth) -> Truth:
    """P→M, S→M ⊢ S→P."""
    return Truth(b.f, confidence(a.f * a.c * b.c))


def induction(a: Truth, b: Truth) -> Truth:
    """M→P, M→S ⊢ S→P."""
    return abduction(b, a)


def exemplification(a: Truth, b: Truth) -> Truth:
    """S→M, M→P ⊢ P→S."""
    return Truth(1.0, confidence(a.f * b.f * a.c * b.c))


def comparison(a: Truth, b: Truth) -> Truth:
    """Two statements with a shared term ⊢ S↔P."""
    either = a.f + b.f - a.f * b.f
    return Truth(a.f * b.f / either if either else 0.0, confidence(either * a.c * b.c))


def revision(a: Truth, b: Truth) -> Truth:
    total = weight(a) + weight(b)
    frequency = (weight(a) * a.f + weight(b) * b.f) / total
    return Truth(frequency, min(MAX_REVISED_CONFIDENCE, max(confidence(total), a.c, b.c)))


def chain(links: Sequence[Truth]) -> list[Truth]:
    """Deduction along a chain, under every bracketing, left to right first."""
    if len(links) == 1:
        return [links[0]]
    return [
        deduction(left, right)
        for cut in reversed(range(1, len(links)))
        for left in chain(links[:cut])
        for right in chain(links[cut:])
    ]
