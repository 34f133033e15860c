"""A judge who has not read the rules of the Masters can decide a disputed mark from its card."""

import re
from itertools import takewhile

import pytest

from arena.errors import ArenaError
from arena.judging.cards import cards_of
from arena.log.entries import Disputed
from arena.organiser import amending
from arena.records import ScoredJournal
from arena.scoring import Scoresheet
from tests.support.masters import play_masters, reference
from tests.support.memory import MemoryStore


@pytest.fixture(scope="module")
def games():
    return play_masters([reference("Ada")])


def cards_for(games, *marks):
    log = [*games.entries, *(Disputed(**one.id._asdict(), by="Ann", reason="") for one in marks)]
    by_mark = {mark: card for card in cards_of(log, Scoresheet(log)) for mark in card.marks}
    return [by_mark[mark.id] for mark in marks]


def marks_of(games, event, part):
    return [mark for mark in games.marks("Ada", event).values() if mark.part == part]


def test_every_computed_mark_shows_a_rule(games):
    computed = {(m.event, m.part): m for m in games.tournament.sheet.marks.values() if not m.levels}
    assert len({event for event, _ in computed}) == 5
    made = cards_for(games, *computed.values())
    assert [card.title for card in made if not card.key.startswith("The rule: ")] == []


def test_a_claims_levels_are_probabilities_and_include_losses(games):
    claims = {mark.key == "True.": mark for mark in marks_of(games, "mirage", "recalled")}
    made = cards_for(games, claims[True], claims[False])
    for card, wrong in zip(made, ("0%", "100%"), strict=True):
        values = {level.text: level.value for level in card.levels}
        assert (values[f"Gives {wrong}."], values["Gives 50%."]) == (-8.4, 0)


async def test_a_right_claim_can_be_corrected_to_its_whole_loss(games):
    store, mark = MemoryStore(), marks_of(games, "mirage", "recalled")[0]
    journal = await ScoredJournal.load(store, await store.create(games.entries))
    with pytest.raises(ArenaError, match=r"runs from -8\.4 to 2\.8"):
        await amending.correct(journal, mark, -8.5, "Misread.")
    await amending.correct(journal, mark, -8.4, "Misread.")
    assert journal.sheet.count(mark).value == -8.4


def test_a_large_round_has_a_short_key_and_a_level_for_one_query_less(games):
    mark = marks_of(games, "syllogism", "conclusion")[-1]
    (card,) = cards_for(games, mark)
    values = {level.text: level.value for level in card.levels}
    assert values["The shares of 39 of 40 queries are earned."] == pytest.approx(
        mark.out_of * 0.975
    )
    assert len([line for line in card.key.splitlines() if line]) == 2 + 40
    assert all(chain in card.key for chain in re.findall(r": ([P\d ]+) f=", mark.key))


def test_sources_that_cost_nothing_are_named(games):
    queries = games.deal("mosaic").queries["@ada_bot"]
    assert any(query.allowed for query in queries)
    made = cards_for(games, *marks_of(games, "mosaic", "attribution"))
    for query, card in zip(queries, made, strict=True):
        assert all(name in card.key.partition("\n")[0] for name in query.allowed)


def test_a_follow_up_and_a_moment_come_with_what_led_to_them(games):
    deal, marks = games.deal("silent"), list(games.marks("Ada", "silent").values())
    kinds = [turn.kind for turn in deal.turns]
    follow_up, moment = kinds.index("follow_up"), kinds.index("moment")
    made = cards_for(games, marks[follow_up], marks[moment])
    earlier = [
        "\n".join(one.text for one in takewhile(lambda one: not one.in_question, card.passages))
        for card in made
    ]
    assert deal.turns[follow_up - 1].own["@ada_bot"] in earlier[0]
    assert deal.turns[follow_up].answers["@ada_bot"] not in earlier[0]
    assert deal.turns[moment].answers["@ada_bot"] in earlier[1]
    assert deal.turns[kinds.index("near")].text in earlier[1]
    assert "ada_bot" not in "".join(earlier)
