from dataclasses import replace

import pytest

from arena.errors import ArenaError
from arena.log.entries import Noted, Unscored
from arena.scoring.season import report_of
from tests.support.seasons import in_mirage, outcome


def ranks(board):
    return {row.name: row.ranks for row in board.rows}


def test_rank_ranges_follow_the_clear_gaps():
    report = in_mirage(
        Ann=[90, 92, 88, 91], Bo=[50, 60, 45, 55], Cy=[55, 50, 52, 49], Di=[10, 12, 9, 14]
    )
    assert ranks(report.total) == {"Ann": (1, 1), "Bo": (2, 3), "Cy": (2, 3), "Di": (4, 4)}
    assert report.headline == "Ann is clearly first, with a mean of 90.2 of 100."
    bo = report.events[0].rows[1]
    assert (bo.mean, bo.low, bo.high) == (52.5, 45, 60)
    assert report.notes == ()


@pytest.mark.parametrize("tournaments", [1, 2])
def test_one_or_two_tournaments_settle_nothing(tournaments):
    report = in_mirage(Ann=[100, 99][:tournaments], Bo=[0, 0][:tournaments])
    assert ranks(report.total) == {"Ann": (1, 2), "Bo": (1, 2)}
    assert report.total.gaps[0].interval is None
    assert "Too few tournaments to say" in report.headline


def test_a_tie_is_not_given_to_the_first_on_the_roster():
    assert in_mirage(Ann=[0, 0, 0], Bo=[0, 0, 0]).headline.startswith("Ann and Bo share")


def test_a_missed_tournament_is_no_zero_and_gaps_use_shared_ones():
    report = in_mirage(Ann=[80, 70, 60, 10], Bo=[70, 61, 49, None])
    assert {row.name: row.mean for row in report.total.rows} == {"Bo": 60, "Ann": 55}
    (gap,) = report.total.gaps
    assert (gap.tournaments, gap.mean, gap.finding) == (3, -10, "behind")
    assert ranks(report.total) == {"Ann": (1, 1), "Bo": (2, 2)}
    assert report.headline.startswith("Ann is clearly first")
    assert "Bo did not enter tournament 4." in report.notes


def test_an_agent_that_sat_out_is_named_and_not_ranked():
    report = report_of([outcome(1, {"Ann": {"mirage": 50}}, absent=["Bo"])])
    assert ranks(report.total) == {"Ann": (1, 1)}
    assert report.headline == "Ann played alone, for a mean of 50.0 of 100."
    assert "Bo failed the roll call and sat out tournament 1." in report.notes


def test_a_tournament_that_lacks_an_event_counts_for_its_others_but_not_for_the_total():
    lost = Unscored(event="forge", reason="No sandbox.")
    report = report_of(
        [
            outcome(1, {"Ann": {"mirage": 40, "forge": 60}}),
            outcome(2, {"Ann": {"mirage": 80}}, lost),
        ]
    )
    assert (report.total.out_of, report.total.rows[0].points) == (200, {1: 100})
    assert [board.rows[0].mean for board in report.events] == [60, 60]
    assert report.notes == (
        "Totals leave out tournament 2, which did not score the Forge. The other events count.",
        "Tournament 2: Unscored: forge: No sandbox.",
    )


def test_a_tournament_without_scores_is_left_out():
    empty = outcome(2, {}, absent=["Ann"])
    report = report_of([outcome(1, {"Ann": {"mirage": 40}}), empty])
    assert report.tournaments == (1,)
    assert report.notes[0] == "Left out tournament 2: nothing was scored."
    with pytest.raises(ArenaError, match="Nothing was scored in tournament 2"):
        report_of([empty])


def test_repeated_seeds_mixed_packs_and_warnings_are_noted():
    points, deaf = {"Ann": {"mirage": 40}}, Noted(topic="deaf", text="Ann went deaf.")
    same = [outcome(n, points, deaf, seed="7") for n in (1, 2, 3)]
    notes = "\n".join(report_of([*same, outcome(4, points, pack="own")]).notes)
    assert "Tournaments 1 to 3 had the same seed" in notes
    assert "The packs ranked and own are mixed" in notes
    assert "Tournaments 1 to 3: Ann went deaf." in notes


def test_two_agents_with_one_name_are_kept_apart():
    first, second = (outcome(n, {name: {"mirage": n}}) for n, name in enumerate(("Ann", "Bo"), 1))
    renamed = second.agents[0].model_copy(update={"name": "Ann"})
    second = replace(second, agents=(renamed,))
    assert list(ranks(report_of([first, second]).total)) == ["Ann (@bo)", "Ann (@ann)"]


def test_a_profile_measures_an_agent_against_its_rivals():
    points = {
        "Ann": {"mirage": 40, "forge": 90},
        "Bo": {"mirage": 10, "forge": 100},
        "Cy": {"mirage": 20, "forge": 90},
    }
    ann = report_of([outcome(1, points)]).profiles[0]
    assert {event: one.lead for event, one in ann.events.items()} == {"mirage": 25, "forge": -5}
    assert "best in the Mirage (+25.0) and worst in the Forge (−5.0)" in ann.summary


def test_an_agent_is_its_id_whatever_its_handle():
    def played(number, **ids):
        one = outcome(number, {name: {"mirage": 10 * n} for name, n in ids.items()})
        agents = (a.model_copy(update={"id": str(ids[a.name])}) for a in one.agents)
        return replace(one, agents=tuple(agents))

    report = report_of([played(1, Old=9, Bo=2), played(2, New=9, Bo=2)])
    assert [(row.agent, row.mean) for row in report.total.rows] == [("@new", 90), ("@bo", 20)]
    assert report.notes == ()
    report = report_of([played(1, Ada=9, Bo=2), played(2, Ada=5, Bo=2)])
    assert [row.agent for row in report.total.rows] == ["@bo", "@ada (id 9)", "@ada"]


def test_an_agent_that_played_once_does_not_lead():
    report = in_mirage(Max=(80, 82, 79, 81), A=(40, 45, 41, 43), Guest=(None, None, None, 99))
    assert [row.name for row in report.total.rows] == ["Max", "A", "Guest"]
    assert report.headline == (
        "Max is clearly first, with a mean of 80.5 of 100. "
        "Guest has played too little to be placed."
    )


def test_a_group_is_compared_though_its_members_never_played_together():
    report = in_mirage(
        Max=(80, 82, 79, 81), A=(40, 45, None, None), B=(None, None, 41, 43), Oma=(60, 61, 63, 60)
    )
    experience = report.phase0.experience.gaps["experience"]
    assert (experience.tournaments, experience.finding) == (4, "ahead")
    assert report.phase0.architectures.gaps["mirage"].tournaments == 4


def test_an_open_gap_says_how_many_more_tournaments_would_settle_it():
    # The gaps are 2, 10 and 18: a mean of 10 and a deviation of 8. With five tournaments t is
    # 2.80, just over the 2.78 that it needs, and with four it is 2.50 against 3.18.
    report = in_mirage(Max=(52, 60, 68), A=(50, 50, 50))
    assert report.total.gaps[0].more == 2
    assert report.headline.endswith("About 2 more tournaments like these would settle it.")


def test_the_headline_says_why_a_higher_mean_is_out_of_the_contest():
    report = in_mirage(Ann=[80, 82, 78, 81], Bo=[70, 71, 68, 72], Cy=[95, 30, 90, 35])
    assert (
        "First place is open between Ann and Cy. Bo is listed above Cy but clearly behind a "
        "rival, while no gap against Cy is clear yet."
    ) in report.headline
    assert "listed" not in in_mirage(Ann=[80, 82, 78], Bo=[1, 2, 0], Cy=[95, 30, 90]).headline
