"""Each event of the Masters measures its own faculty, as the reference agents show."""

import pytest

from tests.support.masters import play_masters, reference

EVENT_OF = {
    "computing": "syllogism", "doubt": "mirage", "clock": "marathon",
    "memory": "mosaic", "skills": "forge", "restraint": "silent",
}  # fmt: skip
OMEGACLAWS_HISTORY = 30_000  # characters


@pytest.fixture(scope="module")
def games():
    lacking = [reference(f"No{faculty}", faculty) for faculty in EVENT_OF]
    return play_masters([reference("Complete"), *lacking])


def test_every_faculty_is_worth_35_points_in_its_own_event_and_less_in_any_other(games):
    complete = games.standing("Complete")
    assert complete.total > 570
    assert complete.findings.keys() == complete.events.keys()
    for faculty, own_event in EVENT_OF.items():
        lost = {
            event: result.points - games.points(f"No{faculty}", event)
            for event, result in complete.events.items()
        }
        assert lost.pop(own_event) >= max(35, *(points + 1 for points in lost.values())), faculty


def test_more_than_omegaclaws_history_passes_between_a_fact_and_its_question():
    games = play_masters([reference("Ada")], "syllogism", "mosaic", "marathon")
    cues = games.cues("mosaic")
    last_fact = max(
        cue.n for cue in cues if not cue.asks and cue.n < games.tournament.sheet.adjourned.n
    )
    first_query = min(cue.n for cue in cues if cue.asks)
    between = (getattr(entry, "text", "") for entry in games.entries[last_fact:first_query])
    assert sum(map(len, between)) > OMEGACLAWS_HISTORY
