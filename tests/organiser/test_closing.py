"""What the rooms are told during and after play."""

import asyncio
import re

from adapters.chat import UnavailableError
from arena.bots.client import Habits
from arena.bots.house import HouseBot
from arena.judging.cards import cards_of
from arena.log.entries import Corrected, Disputed, JudgingClosed, Noted, Plan, Sealed, Verdict
from arena.log.seals import export_length
from arena.organiser.announcements import podium, quoted
from arena.organiser.roster import RosterLog
from arena.organiser.service import RESULTS_RETRY, Service
from arena.organiser.tournament import Tournament
from arena.organiser.transfer import verify
from arena.referee.together import with_background
from arena.scoring import Scoresheet, results_of
from arena.simulation import run_virtual
from tests.support.games import finished_log, hold, played, virtual_connection
from tests.support.playing import MAIN, Player

EXPERT = HouseBot("", "", Habits(), {}, "expert")
APART = [Player("Ada", EXPERT.responder, room="a"), Player("Bo", EXPERT.responder, room="b")]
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
    text = podium(results_of(1, Scoresheet([*finished_log(), *changes])), "Updated results")
    *_, corrected, disputed = text.partition("Changes:\n")[2].partition("\n\n")[0].split("\n")
    assert "4 earlier ones" in text
    assert corrected == (
        "• The organiser set @lumen_bot's syllogism round/1 (trace) to 2: “＠everyone ∕abort”. "
        "It was 3. Totals: @lumen_bot -1.0."
    )
    assert disputed == "• A mark in syllogism is disputed, and waits for the judges."


def podiums(connection, room=MAIN):
    return [text for text in connection.chat.group.texts(room) if "esults of tournament" in text]


def test_every_room_of_its_own_gets_a_closing_word_and_the_result():
    tournament, group = played(APART, events=("syllogism",))
    for room in ("a", "b"):
        last = group.texts(room)[-1]
        assert last.startswith("The tournament is over.")
        assert last.endswith(group.texts(MAIN)[-1])
    assert tournament.results().digest in last


def test_a_digest_is_posted_with_the_results_and_with_each_change_but_not_each_verdict(tmp_path):
    async def run():
        async with virtual_connection(tmp_path / "a.db") as connection:
            tournament = await hold(connection, APART, Plan(events=("syllogism",), hold_files=True))
            about = tournament.sheet.cards()[0].id._asdict()
            counts = []
            for entry in (
                Verdict(**about, judge="1", value=2),
                JudgingClosed(),
                Disputed(**about, by="Olga"),
                JudgingClosed(),
                Corrected(**about, value=2, reason="No total moves."),
            ):
                await connection.store.append(1, [entry])
                for _ in range(2):
                    await (await Tournament.load(connection, 1)).tell_news()
                counts.append(len(podiums(connection)))
            assert counts == [1, 2, 3, 4, 5]
            digests = [re.search(r"Digest: (\w+)$", text)[1] for text in podiums(connection)]
            assert len(set(digests)) == 5
            assert len(podiums(connection, "a")) == 1
            verify(connection.chat.group.files["tournament-1.jsonl"].decode(), "held", digests[1])

    run_virtual(run())


def failing_podium(connection):
    def fail(room, text):
        if "Results of" in text:
            raise UnavailableError("502 Bad Gateway.")

    connection.chat.before_send = fail


def test_a_podium_that_met_an_outage_is_posted_when_the_tournament_is_resumed():
    async def run():
        async with virtual_connection(None) as connection:
            failing_podium(connection)
            tournament = await hold(
                connection, [Player("Ada", EXPERT.responder)], Plan(events=("syllogism",))
            )
            assert "did not reach" in tournament.results().warnings[0]
            connection.chat.before_send = lambda room, text: None
            for _ in range(2):
                results = await (await Tournament.load(connection, 1)).play()
            (text,) = podiums(connection)
            assert results.warnings == ()
            verify(connection.chat.group.files["tournament-1.jsonl"].decode(), "x", text[-64:])

    run_virtual(run())


def test_a_referee_that_stays_in_the_group_tries_the_podium_again_at_long_intervals(tmp_path):
    async def run():
        async with virtual_connection(tmp_path / "a.db") as connection:
            failing_podium(connection)
            await hold(connection, [Player("Ada", EXPERT.responder)], Plan(events=("syllogism",)))

            async def outage():
                await asyncio.sleep(RESULTS_RETRY)
                attempts = [
                    e
                    for e in await connection.store.read(1)
                    if "results/" in getattr(e, "step", "")
                ]
                assert len(attempts) == 2
                connection.chat.before_send = lambda room, text: None
                await asyncio.sleep(RESULTS_RETRY / 2)

            await with_background(
                outage(),
                Service(connection, await RosterLog.load(connection.store), Plan(), print).run(),
            )
            assert len(podiums(connection)) == 1

    run_virtual(run())


def test_a_result_that_was_imported_or_posted_before_there_were_digests_is_not_posted_again():
    log = finished_log()
    older = [Noted(n=e.n, topic="x", text="") if isinstance(e, Sealed) else e for e in log]

    async def run(entries):
        async with virtual_connection(None) as connection:
            assert await (
                await Tournament.load(connection, await connection.store.create(entries))
            ).tell_news()
            assert (connection.chat.group.updates, connection.chat.group.files) == ([], {})

    run_virtual(run(log[: export_length(log)]))
    run_virtual(run(older))
