import random

import pytest

from arena.scoring.season.fairness import correlated
from arena.scoring.season.paired import Side, critical_t, gap, gaps, holm, two_sided_p
from tests.support.simulated_seasons import FIELDS, measure


@pytest.fixture
def stats():
    """It takes a second to import, which only the worker that runs these tests need spend."""
    from scipy import stats

    return stats


def side(*points):
    return Side("", dict(enumerate(points)))


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 5, 9, 30, 501])
def test_the_t_distribution_matches_scipy(freedom, stats):
    for t in (0, 0.01, -0.7, 2, 4.3, -12, 300):
        assert two_sided_p(t, freedom) == pytest.approx(2 * stats.t.sf(abs(t), freedom), abs=1e-12)
    for p in (0.5, 0.05, 0.001):
        assert critical_t(p, freedom) == pytest.approx(stats.t.isf(p / 2, freedom), rel=1e-9)


@pytest.mark.parametrize("count", [3, 4, 5, 12, 60])
def test_a_gap_matches_scipy(count, stats):
    chance = random.Random(count)
    first, second = ([chance.gauss(mean, 40) for _ in range(count)] for mean in (400, 370))
    expected, found = stats.ttest_rel(first, second), gap(side(*first), side(*second))
    assert found.p == pytest.approx(expected.pvalue)
    assert found.interval == pytest.approx(tuple(expected.confidence_interval()))


@pytest.mark.parametrize("count", [3, 5, 6, 9])
def test_a_constant_gap_gets_the_sign_test_and_no_interval(count, stats):
    steps = [0.1 * n for n in range(count)]
    (found,) = gaps([(side(*(step + 7 for step in steps)), side(*steps))], 100)
    assert found.p == pytest.approx(stats.binomtest(count, count).pvalue)
    assert (found.interval, found.finding) == (None, "ahead" if count >= 6 else "too_few")


def test_a_correlation_matches_scipy(stats):
    chance = random.Random(1)
    xs = [chance.uniform(0, 100) for _ in range(9)]
    ys = [x + chance.gauss(0, 40) for x in xs]
    found = correlated(("x", "y"), {"x": dict(enumerate(xs)), "y": dict(enumerate(ys))})
    assert (found.r, found.p) == pytest.approx(tuple(stats.pearsonr(xs, ys)))


def test_holm_steps_down_and_never_reverses_the_order():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.9, 0.6]) == [1, 1]


def test_a_gap_that_is_clear_alone_need_not_be_in_a_family():
    pair, dull = (side(57, 64, 68, 62), side(55, 55, 55, 55)), (side(1, 9, 5), side(9, 1, 6))
    assert gaps([pair], 100)[0].finding == "ahead"
    assert gaps([pair[::-1]], 100)[0].finding == "behind"
    assert gaps([pair, dull, dull], 100)[0].finding == "too_few"


@pytest.mark.parametrize(
    ("first", "second", "finding"),
    [
        (side(90), side(10), "too_few"),
        (side(90, 91), side(10, 10), "too_few"),
        (side(5, 6, 7), side(5, 6, 7), "level"),
        (side(50, 50.2, 49.8, 50), side(50, 50, 50, 50), "level"),
        (side(50, 70, 30, 50), side(50, 50, 50, 50), "too_few"),
        (side(50), Side("", {9: 50}), "never_met"),
    ],
)
def test_findings_without_a_clear_gap(first, second, finding):
    assert gaps([(first, second)], 100)[0].finding == finding


@pytest.mark.parametrize("tournaments", [3, 5])
def test_each_interval_covers_the_truth_93_to_97_times_in_100(tournaments):
    rates = measure(FIELDS["unequal"], tournaments, seasons=1500, seed=1)
    assert all(0.93 <= share <= 0.97 for share in rates.covered), rates


def test_equal_agents_are_seldom_told_apart():
    assert measure(FIELDS["equal"], 4, seasons=1000, seed=1).misled < 0.065
