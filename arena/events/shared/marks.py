"""Builds marks and their levels, and compares an agent's results with their keys.

Most marks are a share of what their part is worth, and their levels divide that worth evenly. In
the others, such as those that can be negative, each level has points of its own.
"""

from collections.abc import Sequence
from typing import NamedTuple

from arena.log.entries import Level, Mark, rounded
from arena.reading.results import Claim, Wanted

NO_ANSWER = "No answer."


class Item(NamedTuple):
    """What all of one agent's marks for one item have in common."""

    name: str
    key: str
    evidence: tuple[int, ...]
    is_unanswered: bool = False  # if so, every mark gives NO_ANSWER as its reason

    def mark(
        self,
        part: str,
        share: float | None,
        out_of: float,
        reason: str,
        levels: Sequence[str] = (),
        *,
        sure: bool = True,
        judged: bool = False,
    ) -> Mark:
        """A mark that earns `share` of `out_of`, or is unscored if `share` is None.

        `levels` has the text of each level that judges may choose, from no points to full marks.
        """
        return Mark(
            item=self.name,
            part=part,
            value=None if share is None else share * out_of,
            out_of=out_of,
            reason=NO_ANSWER if self.is_unanswered else reason,
            key=self.key,
            evidence=self.evidence,
            sure=sure,
            judged=judged,
            levels=even_levels(out_of, levels),
        )

    def mark_among(
        self, levels: Sequence[Level], part: str, value: float, reason: str, *, sure: bool = True
    ) -> Mark:
        """A mark of `value` points, with these levels for the judges. The last is full marks."""
        mark = self.mark(part, None, levels[-1].value, reason, sure=sure)
        return mark.model_copy(update={"value": value, "levels": tuple(levels)})


def even_levels(out_of: float, texts: Sequence[str]) -> tuple[Level, ...]:
    """Levels at equal steps from no points to all of them."""
    steps = len(texts) - 1
    return tuple(Level(value=rounded(out_of * n / steps), text=t) for n, t in enumerate(texts))


def levels_near(mark: Mark, count: int, wording: str) -> tuple[Level, ...]:
    """For a mark that is shared among many tests or queries. `wording` has a {} for how many.

    A dispute is mostly about one or two of them, so the levels lie close around the mark.
    """
    right = round(count * (mark.value or 0) / (mark.out_of or 1))
    near = range(max(0, right - 2), min(count, right + 2) + 1)
    return tuple(
        Level(value=rounded(mark.out_of * n / count), text=wording.format(f"{n} of {count}"))
        for n in sorted({0, count // 2, count, *near})
    )


def levels_by_count(count: int, noun: str) -> list[str]:
    return [f"{n} of the {count} {noun} right." for n in range(count + 1)]


def accuracy(parts: Sequence[Wanted], claims: Sequence[Claim | None]) -> tuple[float, str, bool]:
    """The share of the parts that are right, why, and whether all were read for sure."""
    pairs = list(zip(parts, claims, strict=True))
    right = sum(gives_key(part, claim) for part, claim in pairs)
    reason = " ".join(f"({part.label}) {outcome(part, claim)}" for part, claim in pairs)
    return right / len(parts), reason, all(claim.sure for claim in claims if claim)


def gives_key(wanted: Wanted, claim: Claim | None) -> bool:
    return claim is not None and claim.value == wanted.key


def outcome(wanted: Wanted, claim: Claim | None) -> str:
    if claim is None:
        return f"Does not give {wanted.key}."
    if claim.value == wanted.key:
        return f"Gives {wanted.key}, which is right."
    return f"Gives {claim.value} instead of {wanted.key}."


def keys_of(parts: Sequence[Wanted]) -> str:
    return ", ".join(f"({part.label}) {part.key}" for part in parts)
