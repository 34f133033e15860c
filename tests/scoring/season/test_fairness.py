import pytest

from arena.log.entries import Corrected, Mark, Unscored
from arena.scoring.season import report_of
from tests.support.seasons import outcome


def fairness(*tournaments, entries=()):
    """Each tournament lists the agents' points in the Mirage and the Forge."""
    outcomes = [
        outcome(n, {f"P{i}": {"mirage": m, "forge": f} for i, (m, f) in enumerate(one)}, *entries)
        for n, one in enumerate(tournaments, 1)
    ]
    return report_of(outcomes).fairness


def test_a_sweep_takes_an_outright_win_in_every_event():
    sweeps = fairness([(9, 9), (1, 1)], [(9, 5), (1, 5)], [(1, 9), (5, 1)]).sweeps
    assert (sweeps.tournaments, sweeps.season) == ({"@p0": (1,)}, "@p0")
    assert fairness([(9, 1), (1, 9)]).sweeps.answer[0].startswith("No")
    assert fairness([(9, 9)]).sweeps.answer[0].startswith("Cannot say")


@pytest.mark.parametrize(
    ("points", "start"),
    [
        ([(n * 10, n * 9 + n % 2) for n in range(8)], "Yes"),
        ([(n * 10, n * 10) for n in range(3)], "Cannot say"),
        ([(n * 10, 50) for n in range(8)], "Cannot say"),
        ([(10, 12), (40, 55), (60, 50), (90, 85)], "Too few agents"),
        ([(n * 10, 90 - n * 10) for n in range(8)], "No pair"),
    ],
)
def test_events_that_order_agents_alike(points, start):
    assert fairness(points).overlap.answer[0].startswith(start)


def test_more_tournaments_of_the_same_agents_do_not_confirm_an_overlap():
    points = [(10, 12), (40, 55), (60, 50), (90, 85)]
    assert fairness(*[points] * 20).overlap.answer == fairness(points).overlap.answer


def test_items_count_as_finally_marked_and_without_judged_or_unscored_ones():
    values = {"easy": (2, 2), "hard": (0, 1), "fair": (2, 0), "fixed": (2, 0), "lost": (0, 0)}
    entries = [
        Mark(
            event="mirage", item=item, agent=f"@p{n}", part="trap", value=value, out_of=2,
            reason="", judged=item == "essay",
        )
        for item, pair in {**values, "essay": (2, 2)}.items()
        for n, value in enumerate(pair)
    ]  # fmt: skip
    entries += [
        Corrected(event="mirage", item="fixed", agent="@p1", part="trap", value=2, reason="Right."),
        Unscored(event="mirage", item="lost", reason="Lost."),
    ]
    items = fairness([(1, 1), (1, 1)], entries=entries).items
    found = {item.item: item.right for item in items.undivided}
    assert found == {"easy": "everyone", "hard": "no_one", "fixed": "everyone"}
    assert [(part.items, part.everyone, part.no_one) for part in items.parts] == [(4, 2, 1)]
