import random
from statistics import fmean

import pytest

from arena.scoring.ratings import ratings


def test_where_everyone_always_plays_a_rating_is_the_mean():
    tournaments = [{"a": 300, "b": 200}, {"a": 420, "b": 290}, {"a": 330, "b": 260}]
    rated = ratings(tournaments)
    assert (rated["a"].value, rated["b"].value) == pytest.approx((350, 250))


def test_one_tournament_gives_no_interval():
    assert ratings([{"a": 300, "b": 200}])["a"] == (300, None, 1)


def test_an_agent_gains_nothing_from_easy_days():
    regulars = {f"r{n}": 200 + 10 * n for n in range(6)}
    hard, easy = regulars | {"good": 300}, {a: s + 100 for a, s in regulars.items()} | {"fair": 350}
    rated = ratings([hard, easy] * 3)
    assert rated["good"].value - rated["fair"].value == pytest.approx(50, abs=5)


def test_an_agent_gains_nothing_from_weak_rivals():
    rated = ratings([{"big fish": 300, "minnow": 100}, {"second": 400, "first": 500}] * 3)
    assert rated["second"].value - rated["big fish"].value == pytest.approx(100)


@pytest.mark.parametrize(("count", "agents", "days"), [(3, 4, 30), (10, 8, 0), (10, 8, 40)])
def test_the_interval_covers_the_truth_about_95_times_in_100(count, agents, days):
    chance, covered = random.Random(1), []
    for _ in range(300):
        strengths = {str(n): chance.gauss(300, 80) for n in range(agents)}
        easiness = [chance.gauss(0, days) for _ in range(count)]
        tournaments = [
            {
                agent: strengths[agent] + day + chance.gauss(0, 25)
                for agent in chance.sample(sorted(strengths), agents * 3 // 4)
            }
            for day in easiness
        ]
        covered += (
            abs(one.value - strengths[agent] - fmean(easiness)) <= one.margin
            for agent, one in ratings(tournaments).items()
        )
    assert 0.93 < fmean(covered) < 0.98
