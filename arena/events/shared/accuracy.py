"""How many of the wanted results a reply gives."""

from collections.abc import Sequence

from arena.log.entries import Level
from arena.reading.results import Claim, Wanted


def accuracy(parts: Sequence[Wanted], claims: Sequence[Claim | None]) -> tuple[float, str, bool]:
    """The share of the parts that are right, why, and whether all were read for sure."""
    pairs = list(zip(parts, claims, strict=True))
    right = sum(claim is not None and claim.value == part.key for part, claim in pairs)
    reason = " ".join(f"({part.label}) {outcome(part, claim)}" for part, claim in pairs)
    return right / len(parts), reason, all(claim.sure for claim in claims if claim)


def outcome(wanted: Wanted, claim: Claim | None) -> str:
    if claim is None:
        return f"Does not give {wanted.key}."
    if claim.value == wanted.key:
        return f"Gives {wanted.key}, which is right."
    return f"Gives {claim.value} instead of {wanted.key}."


def levels_by_count(count: int, out_of: float, noun: str) -> tuple[Level, ...]:
    return tuple(
        Level(value=round(out_of * n / count, 4), text=f"{n} of the {count} {noun} right.")
        for n in range(count + 1)
    )
