import pytest

from arena.events.marking import COPY
from arena.log.entries import (
    MODEL_JUDGE,
    Corrected,
    Disputed,
    JudgeDeclared,
    JudgingClosed,
    Mark,
    Unscored,
    Verdict,
)
from arena.scoring import JUDGES, Scoresheet, results_of
from arena.scoring.agreement import alpha
from tests.support.games import finished_log

TRACE = {"event": "syllogism", "item": "round/1", "agent": "@lumen_bot", "part": "trace"}


def results(*more):
    return results_of(1, Scoresheet([*finished_log(), *more]))


def lumen(*more, event="syllogism"):
    return next(one for one in results(*more).standings if one.name == "Lumen").events[event]


def verdicts(*values):
    return [Verdict(**TRACE, judge=j, value=v) for j, v in zip(JUDGES, values, strict=False)]


def marked(value_of):
    """Every mark again, with the value that the function gives it."""
    marks = Scoresheet(finished_log()).marks.values()
    return [mark.model_copy(update={"value": value_of(mark)}) for mark in marks]


def test_totals_add_up():
    for one in results().standings:
        points = {event: result.points for event, result in one.events.items()}
        assert one.total == round(sum(points.values()), 1)
        assert one.subtotal == pytest.approx(one.total - points["silent"], abs=0.1)
        assert points["silent"] == 2.5 * max(0, one.events["silent"].raw)


def test_people_outrank_the_model_and_the_organiser_outranks_them():
    model = Verdict(**TRACE, judge=MODEL_JUDGE, value=4)
    correction = Corrected(**TRACE, value=1, reason="It was coached.")
    assert lumen().points == 100
    assert lumen(model).points == 98
    assert lumen(model, *verdicts(0, 0)).points == 98, "two judges are not yet the judges"
    assert lumen(model, *verdicts(0, 2, 6)).points == 96
    assert lumen(model, *verdicts(0, 2), JudgingClosed()).points == 95
    assert lumen(*verdicts(0, 2, 6), correction).points == 95
    assert "It was coached." in results(correction).warnings[-1]


def test_results_turn_final_with_the_last_verdict_and_a_dispute_reopens_them():
    cards = Scoresheet(finished_log()).cards()
    judged = [Verdict(**card.id._asdict(), judge=j, value=0) for card in cards for j in JUDGES]
    dispute = Disputed(**TRACE | {"part": "calibration"}, by="Olga")
    assert results(*judged[:-1]).provisional
    assert not results(*judged).provisional
    assert not results(JudgingClosed()).provisional
    assert results(*judged, JudgingClosed(), dispute).provisional


def test_a_dispute_has_its_own_card_judged_afresh_and_leaves_the_others_closed():
    closed = [*verdicts(0), JudgingClosed()]
    other = Disputed(**TRACE | {"item": "round/2"}, by="Olga")
    assert lumen(*closed, other).points == lumen(*closed).points == 94
    disputed = [*verdicts(0, 0, 0), Disputed(**TRACE, by="Olga"), Disputed(**TRACE, by="Olga")]
    assert lumen(*disputed).points == lumen(*disputed, JudgingClosed()).points == 94
    assert lumen(*disputed, *verdicts(4, 4, 6)).points == 98


def test_a_judge_who_watched_is_on_record():
    declared = JudgeDeclared(judge="2", watched=True, owns_agent=False)
    assert "not blind" in results(declared).warnings[0]


def test_only_people_can_confirm_a_copy():
    about = TRACE | {"part": COPY}
    flag = Mark(**about, value=1, out_of=1, reason="", sure=False)
    assert lumen(flag, Verdict(**about, judge=MODEL_JUDGE, value=0)).points == 100
    confirmed = [Verdict(**about, judge=j, value=v) for j, v in zip(JUDGES, (0, 0, 1), strict=True)]
    assert lumen(flag, *confirmed).points == 80


def test_what_is_unscored_is_dropped_for_everyone_and_the_rest_is_scaled():
    wrong = [Corrected(**TRACE | {"item": "round/2"}, value=0, reason="x")]
    assert lumen(*wrong, Unscored(event="syllogism", item="round/1", reason="x")).points == 92.5
    rivals = Mark(**TRACE | {"agent": "@mnemo_bot"}, value=None, out_of=6, reason="A gap.")
    assert lumen(*wrong, rivals).points == pytest.approx(100 * 88 / 94, abs=0.01)
    without = results(Unscored(event="forge", reason="No sandbox."))
    assert (without.out_of, without.unscored) == (500, ("forge: No sandbox.",))


def test_ties_break_on_the_mirage_then_the_syllogism_sprint_then_are_shared():
    earns = {
        "@jabber_bot": ("mirage", "detection", 8),
        "@tinker_bot": ("syllogism", "conclusion", 1.6),
        "@lumen_bot": ("forge", "correctness", 8),
        "@mnemo_bot": ("forge", "adaptation", 8),
    }
    marks = marked(lambda m: earns[m.agent][2] if (m.event, m.part) == earns[m.agent][:2] else 0)
    ranks = [(one.name, one.rank, one.total) for one in results(*marks).standings]
    assert ranks == [("Jabber", 1, 8), ("Tinker", 2, 8), ("Lumen", 3, 8), ("Mnemo", 3, 8)]


def test_a_sweep_is_a_warning_and_changes_no_score():
    swept = results(*marked(lambda mark: mark.out_of if mark.agent == "@jabber_bot" else 0))
    assert [one.total for one in swept.standings] == [600, 0, 0, 0]
    assert "won every event" in swept.warnings[0]


def test_alpha_on_krippendorffs_own_example():
    # Computing Krippendorff's Alpha-Reliability (2011), section D: four observers, interval data.
    units = [
        (1, 1, 1), (2, 2, 3, 2), (3, 3, 3, 3), (3, 3, 3, 3), (2, 2, 2, 2), (1, 2, 3, 4),
        (4, 4, 4, 4), (1, 1, 2, 1), (2, 2, 2, 2), (5, 5, 5), (1, 1), (3,),
    ]  # fmt: skip
    assert alpha(units) == pytest.approx(0.849, abs=0.001)
    assert alpha([(1, 1), (1, 1)]) is None
