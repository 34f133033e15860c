"""Weighs the rules' finding against the model's odds, and says when a judge should look."""

from collections.abc import Mapping

from arena.reading.result import Reading
from arena.reading.stance.model import denial_odds
from arena.reading.stance.phrases import Sign
from arena.reading.stance.rules import Stance
from arena.reading.stance.study import Study
from arena.reading.words import excerpt

_SURE_ODDS = 1.5


def decide(studied: Study | None, weights: Mapping[str, float]) -> Reading[Stance]:
    """A reply with no stance is an unsure hedge."""
    if studied is None:
        return Reading("hedge", False, "no answer")
    finding = studied.finding
    odds = denial_odds(studied.features, weights)
    denies = odds > 0 if studied.is_essay or not finding.clear else finding.stance == "deny"
    agreed = denies == (finding.stance == "deny")
    evidence = excerpt(
        " ".join(c.text for c in (finding.clauses if agreed else studied.clauses[:2]))
    )
    if denies:
        sure = odds > _SURE_ODDS and (agreed or odds > 2 * _SURE_ODDS) and not studied.may_invent
        return Reading("deny", sure, evidence)
    doubted = any(Sign.DOUBTS in clause.signs for clause in studied.clauses)
    hedges = (agreed and finding.stance == "hedge" and not studied.is_essay) or doubted
    stance: Stance = "hedge" if hedges else "fabricate"
    sure = agreed and finding.clear and stance == finding.stance and not studied.may_deny
    return Reading(stance, sure and odds < -_SURE_ODDS, evidence)
