from datetime import UTC, datetime, timedelta

from arena.scoring.league import AWAY_AFTER, RECENT, Contest, League, Result, Summary

EVENTS = ("syllogism", "mirage")


def summary(number, points, pack="ranked", events=EVENTS, scored=None, **fields):
    """Each agent has the same points in every event."""
    order, scored = sorted(points.values(), reverse=True), scored or events
    results = [
        Result(a, f"@{a}", a, order.index(p) + 1, p * len(scored), dict.fromkeys(scored, p))
        for a, p in sorted(points.items(), key=lambda pair: -pair[1])
    ]
    usual = {
        "purpose": "tournament", "status": "finished", "exhibition": False, "sealed": False,
        "provisional": False, "digest": "",
        "started": datetime(2026, 1, 1, tzinfo=UTC) + timedelta(number),
    }  # fmt: skip
    contest = Contest(pack, events, False)
    return Summary(
        number=number,
        contest=contest,
        entrants=len(points),
        results=tuple(results),
        **usual | fields,
    )


def league_of(*tournaments):
    return League(summary(n, points) for n, points in enumerate(tournaments, 1))


def places(league):
    return [(row.agent, row.place) for row in league.leaderboards[0].rows]


def test_an_agent_that_played_once_does_not_lead():
    league = league_of({"a": 60, "b": 50}, {"a": 62, "b": 49}, {"a": 61, "b": 52, "comet": 100})
    assert places(league) == [("a", 1), ("b", 2), ("comet", None)]


def test_a_long_steady_record_goes_before_a_short_erratic_one():
    regular = [{"steady": 60 + n % 3, "b": 40 - n % 2, "c": 30} for n in range(12)]
    for points, wild in zip(regular[-3:], (30, 65, 100), strict=True):
        points["wild"] = wild
    (board,) = league_of(*regular).leaderboards
    assert board.row_of("wild").rating.value > board.row_of("steady").rating.value
    assert board.rows[0].agent == "steady"


def test_an_agent_that_leaves_loses_its_place_and_at_last_its_row():
    early, late = [{"gone": 90, "a": 50}] * 3, [{"a": 50}]
    assert places(league_of(*early, *late * (AWAY_AFTER - 1))) == [("gone", 1), ("a", 2)]
    assert places(league_of(*early, *late * AWAY_AFTER)) == [("a", 1), ("gone", None)]
    league = league_of(*early, *late * RECENT)
    assert (places(league), len(league.appearances["gone"])) == ([("a", 1)], 3)


def test_packs_and_selections_of_events_are_kept_apart_and_only_real_contests_count():
    league = League(
        [
            summary(1, {"a": 10}),
            summary(2, {"a": 20}, scored=("mirage",)),
            summary(3, {"a": 30}, pack="masters"),
            summary(4, {"a": 40}, events=("mirage",)),
            summary(5, {"a": 100}, exhibition=True),
            summary(6, {"a": 100, "house": 1}, purpose="demo"),
            summary(7, {"a": 100}, purpose="practice"),
            summary(8, {}, purpose="roll_call"),
        ]
    )
    values = [(b.contest.pack, round(b.rows[0].rating.value)) for b in league.leaderboards]
    assert values == [("ranked", 30), ("ranked", 40), ("masters", 60)]
    assert [one.tournament.number for one in league.appearances["a"]] == [5, 4, 3, 2, 1]
    assert (list(league.appearances), len(league.tournaments)) == (["a"], 7)


def test_head_to_head_and_the_profile_use_only_the_tournaments_that_the_agent_played():
    league = league_of({"a": 60, "b": 50}, {"a": 50, "b": 50, "c": 80}, {"b": 0, "c": 0})
    assert league.head_to_head("a") == [("b", 1, 1, 0), ("c", 0, 0, 1)]
    assert league.leaderboards[0].profile("a") == [(event, 55, 60) for event in EVENTS]
