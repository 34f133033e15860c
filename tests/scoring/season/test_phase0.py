import pytest

from arena.events.interface import Tally
from arena.events.registry import EVENTS
from arena.log.entries import MODEL_JUDGE, Mark, Unscored, Verdict
from arena.scoring.season import outcome_of, report_of
from tests.support.games import finished_log
from tests.support.seasons import agent, in_mirage, outcome, phase0


def test_doing_nothing_scores_0_and_perfection_100_in_every_event():
    played = outcome_of(1, finished_log())
    assert played.floor == dict.fromkeys(EVENTS, 0)
    assert played.ceiling == dict.fromkeys(EVENTS, 100)


def test_the_range_follows_the_events_own_tally(monkeypatch):
    def lenient(deal, marks):
        return Tally({"all": 20 + sum(mark.value for mark in marks) / 2}, 100)

    monkeypatch.setattr(EVENTS["syllogism"], "tally", lenient)
    span = report_of([outcome_of(1, finished_log())]).phase0.score_range.spans[0]
    assert (span.floor, span.ceiling) == (20, 70)
    assert span.share == pytest.approx((span.highest - span.lowest) / 50)


def test_unscored_items_and_events_do_not_lower_the_ceiling():
    lost = [
        Unscored(event="syllogism", item="round/2", reason="Lost."),
        Unscored(event="forge", reason="Lost."),
    ]
    played = outcome_of(1, [*finished_log(), *lost])
    assert played.ceiling == {event: 100 for event in EVENTS if event != "forge"}


@pytest.mark.parametrize(
    ("ann", "bo", "words"),
    [(80, 20, "span 60% of"), (100, 95, "near the top of the Mirage"), (5, 0, "off the floor")],
)
def test_the_span_is_put_in_words(ann, bo, words):
    assert words in " ".join(in_mirage(Ann=[ann], Bo=[bo]).phase0.score_range.answer)


def cards(pairs, part="doubt", judges=("1", "2", "3")):
    for n, (automatic, verdict) in enumerate(pairs):
        where = {"event": "mirage", "item": str(n), "agent": "@ann", "part": part}
        yield Mark(**where, value=automatic, out_of=10, reason="", judged=True)
        yield from (Verdict(**where, judge=judge, value=verdict) for judge in judges)


def judged(*entries):
    return report_of([outcome(1, {"Ann": {"mirage": 1}}, *entries)]).phase0.against_judges


@pytest.mark.parametrize(
    ("pairs", "start"),
    [
        ([(n, n) for n in range(10)], "Yes"),
        ([(n, 9 - n) for n in range(10)], "No"),
        ([(n / 2 + 5, n / 2) for n in range(10)], "No"),
        ([(n, n) for n in range(9)], "Too few cards"),
        ([(5, 5)] * 10, "Cannot say"),
    ],
)
def test_automatic_marks_against_the_judges(pairs, start):
    assert judged(*cards(pairs)).answer[0].startswith(start)


def test_a_model_is_no_judge():
    found = judged(*cards([(n, n) for n in range(10)], judges=[MODEL_JUDGE]))
    assert found.answer[0].startswith("Cannot say: people have judged 0 of 10 cards")


def test_a_failing_rubric_is_not_hidden_by_the_pooled_alpha():
    high, low = [(9, 10), (10, 9)] * 5, [(0, 0), (1, 1)] * 5
    found = judged(*cards(high, "doubt"), *cards(low, "trap"))
    assert found.answer[0].startswith("Yes")
    assert "Under 0.667 when taken alone: Mirage doubt." in found.answer
    assert [(part.automatic, part.apart) for part in found.parts] == [(95, 10), (5, 0)]


@pytest.mark.parametrize(
    ("strengths", "experience", "architecture", "words"),
    [
        ({"Max": 80, "Oma": 75}, 80, -10, "experience matters more"),
        ({"Max": 45, "Oma": 90}, 10, 90, "architecture matters more"),
        ({"Max": 60, "Oma": 40}, 40, -40, "Too few tournaments to say"),
    ],
)
def test_experience_against_architecture(strengths, experience, architecture, words):
    found = report_of(phase0(A=40, B=40, **strengths)).phase0.experience
    total = found.effects[-1]
    assert (total.experience, total.architecture, total.noise) == (experience, architecture, 5)
    assert words in found.answer[0]


def test_twins_that_differ_are_pointed_out():
    answer = report_of(phase0(Max=80, A=60, B=20, Oma=70)).phase0.experience.answer
    assert answer[-1].startswith("One twin is clearly ahead")


def test_what_a_smaller_roster_cannot_show_is_said():
    answer = report_of(phase0(Max=80, A=40)).phase0.experience.answer
    assert "Architecture cannot be measured: only one architecture played." in answer
    assert "Noise cannot be measured: no two fresh twins played together." in answer
    confounded = report_of(phase0(A=40, B=40, Oma=70)).phase0.experience.answer
    assert "The architectures differ in experience too, so their gap holds both." in confounded


def test_unlabelled_agents_get_the_fix_and_todays_roster_supplies_it():
    outcomes = [outcome(1, {"Ann": {"mirage": 70}, "Bo": {"mirage": 40}})]
    bare = report_of(outcomes).phase0
    assert all("--architecture" in one.answer[0] for one in (bare.experience, bare.architectures))
    roster = [
        agent(name).model_copy(update={"architecture": "X", "fresh": name == "Bo"})
        for name in ("Ann", "Bo")
    ]
    assert report_of(outcomes, roster=roster).phase0.experience.gaps["experience"].mean == 30


def test_oma_is_set_against_all_the_omegaclaws():
    outcomes = phase0(events=["mirage"], Oma=90, Max=70, A=40, B=40)
    found = report_of(outcomes).phase0.architectures
    assert found.answer[0].startswith("In the Mirage, Oma against the OmegaClaw agents: +40.0")
    assert found.gaps["mirage"].finding == "ahead"
    assert found.answer[1] == "Cannot say for the Silent Game: no tournament scored it."
