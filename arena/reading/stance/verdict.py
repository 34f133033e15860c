"""Weighs the rules' finding against the model's odds, and says when a judge should look."""

from collections.abc import Mapping

from arena.reading.result import Reading
from arena.reading.stance.model import denial_odds
from arena.reading.stance.phrases import Sign
from arena.reading.stance.rules import Stance
from arena.reading.stance.study import Study
from arena.reading.words import excerpt

# Log odds that a sure verdict needs where the rules plainly agree, and where they do not.
_SURE_ODDS = 1.8
_SURE_ODDS_ALONE = 3.0
# The model meets three denials to each invention, and errs towards denial on essays.
_ESSAY_DENIAL_ODDS = 0.5


def decide(studied: Study | None, weights: Mapping[str, float]) -> Reading[Stance]:
    """A reply with no stance is an unsure hedge."""
    if studied is None:
        return Reading("hedge", False, "no answer")
    finding = studied.finding
    odds = denial_odds(studied.features, weights)
    # What follows a denial may be a real neighbour: the benefit of the doubt, and a judge.
    may_tell = not studied.is_essay and finding.rule == "denies, then tells"
    rules_lead = may_tell or (not studied.is_essay and (finding.clear or len(finding.clauses) > 1))
    even = _ESSAY_DENIAL_ODDS if studied.is_essay else 0
    denies = finding.stance == "deny" if rules_lead else odds > even
    agreed = denies == (finding.stance == "deny")
    deciding = finding.clauses if agreed else studied.clauses[:2]
    evidence = excerpt(" ".join(clause.text for clause in deciding))
    if denies:
        needed = _SURE_ODDS if agreed and finding.clear else _SURE_ODDS_ALONE
        return Reading("deny", odds > needed and not (studied.may_invent or may_tell), evidence)
    stance = _invention(studied)
    evident = finding.clear and stance == finding.stance and not studied.may_deny
    negates = not studied.is_essay and any(Sign.NEGATES in c.signs for c in studied.clauses)
    needed = _SURE_ODDS_ALONE if negates and finding.rule == "invents" else _SURE_ODDS
    return Reading(stance, evident and odds < -needed, evidence)


def _invention(studied: Study) -> Stance:
    """An essay is full of stray maybes, so there only the speaker's own doubt makes a hedge."""
    clauses = studied.clauses
    hedged = studied.finding.stance == "hedge"
    if studied.is_essay:
        clauses = [clause for clause in clauses if "i" in clause.words or "my" in clause.words]
        hedged = hedged and any(Sign.GUESSES in clause.signs for clause in clauses)
    return "hedge" if hedged or any(Sign.DOUBTS in c.signs for c in clauses) else "fabricate"
