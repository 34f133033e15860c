import pytest

from arena.errors import ArenaError
from arena.scoring.season import select
from tests.support.seasons import opened

OPENINGS = {
    1: opened(purpose="demo", exhibition=True),
    2: opened(purpose="demo"),
    3: opened(purpose="roll_call"),
    4: opened(purpose="practice"),
    5: opened(exhibition=True),
    6: opened(),
    7: opened(),
    8: opened(),
}
FINISHED = range(1, 8)


def up_to(last):
    return {n: one for n, one in OPENINGS.items() if n <= last}


def test_ranked_tournaments_count_and_every_other_is_accounted_for():
    assert select(OPENINGS, FINISHED) == (
        (6, 7),
        (
            "Left out tournaments 1 and 2: demos do not count beside real tournaments.",
            "Left out tournament 3: a roll call has no scores.",
            "Left out tournament 4: practice never counts.",
            "Left out tournament 5: exhibitions do not count beside ranked tournaments.",
            "Left out tournament 8: play did not reach the end.",
        ),
    )


@pytest.mark.parametrize(("last", "numbers"), [(5, (5,)), (4, (2,)), (1, (1,))])
def test_the_next_best_kind_stands_in(last, numbers):
    assert select(up_to(last), FINISHED).numbers == numbers


def test_with_nothing_to_report_it_says_why_and_what_to_play():
    with pytest.raises(ArenaError, match=r"practice never counts.*arena run --repeat"):
        select({4: OPENINGS[4]}, FINISHED)


def test_named_tournaments_count_once_and_may_be_exhibitions():
    assert select(OPENINGS, FINISHED, [7, 5, 7]) == ((5, 7), ())


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ([6, 9], "no tournament 9"),
        ([4], "practice never counts"),
        ([3], "roll call"),
        ([6, 8], "Tournament 8 .* did not reach the end"),
        ([2, 6], "Tournament 2 had house bots"),
    ],
)
def test_some_cannot_be_named(asked, words):
    with pytest.raises(ArenaError, match=words):
        select(OPENINGS, FINISHED, asked)


def test_tournaments_in_one_sitting_and_in_two_are_reported_apart():
    masters = opened().model_copy(update={"deal": {"sittings": {}}})
    openings = {1: masters, 2: opened(), 3: masters}
    numbers, (left_out,) = select(openings, (1, 2, 3))
    assert numbers == (1, 3)
    assert left_out.startswith("Left out tournament 2: tournaments in one sitting get a report")
    with pytest.raises(ArenaError, match="cannot share a report"):
        select(openings, (1, 2, 3), (1, 2))
