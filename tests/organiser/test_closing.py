"""What the rooms are told during and after play."""

from arena.bots.body import Habits
from arena.bots.house import HouseBot
from arena.judging.cards import cards_of
from arena.log.entries import Corrected, Disputed
from arena.organiser.show import podium, quoted
from arena.scoring import Sheet, results_of
from tests.support.games import finished_log, played
from tests.support.playing import MAIN, Player

EXPERT = HouseBot("", "", Habits(), {}, "expert")
APART = [Player("Ada", EXPERT.mind, room="a"), Player("Bo", EXPERT.mind, room="b")]
TRACE = {"event": "syllogism", "item": "round/1", "agent": "@lumen_bot", "part": "trace"}


def test_while_files_are_held_the_stage_quotes_no_answer():
    def stage_quotes_a_card(hold):
        tournament, group = played(APART, events=("syllogism",), hold_files=hold)
        stage = "\n".join(group.texts(MAIN))
        assert stage.count("\nAda: ") == 5
        cards = cards_of(tournament.journal.entries, tournament.sheet)
        return any(quoted(card.passages[-1].text) in stage for card in cards)

    assert stage_quotes_a_card(hold=False)
    assert not stage_quotes_a_card(hold=True)


def test_the_podium_shows_the_latest_changes_and_keeps_peoples_words_inert():
    changes = [Corrected(**TRACE, value=n % 6, reason=f"Try {n}") for n in range(10)]
    changes += [
        Corrected(**TRACE, value=2, reason="@everyone /abort"),
        Disputed(**TRACE | {"agent": "@mnemo_bot"}, by="Olga", reason="Mnemo was robbed."),
    ]
    text = podium(results_of(1, Sheet([*finished_log(), *changes])), "Updated results")
    *_, corrected, disputed = text.partition("Changes:\n")[2].partition("\n\n")[0].split("\n")
    assert "4 earlier ones" in text
    assert corrected == (
        "• The organiser set @lumen_bot's syllogism round/1 (trace) to 2: “＠everyone ∕abort”. "
        "It was 3. Totals: @lumen_bot -1.0."
    )
    assert disputed == "• A mark in syllogism is disputed, and waits for the judges."
