"""Commands in the chat, at moments that a whole tournament rarely hits."""

import asyncio
import re

import pytest

from adapters.chat import Author, Command, RefusedError
from arena.log.entries import Finished, Plan, RoomMoved
from arena.organiser.commands import ChatCommands
from arena.organiser.opening import open_tournament
from arena.organiser.roster import RosterLog
from arena.organiser.service import Service
from arena.organiser.tournament import Tournament
from arena.referee.together import with_background
from arena.simulation import run_virtual
from tests.support.games import HOUSE_PLAYERS, virtual_connection
from tests.support.playing import MAIN

OLGA = Author("42", "@olga", "Olga", is_bot=False)


def answer_to(names, *entries, author=OLGA, room=MAIN, playing=True, platform="telegram"):
    """Olga is an organiser by her id. The tournament's log ends with `entries`."""

    async def refuse(*_, **__):
        raise RefusedError("Files are not allowed here.")

    async def run():
        async with virtual_connection(None) as connection:
            connection.chat.platform, connection.chat.send_file = platform, refuse
            plan = Plan(pack="classic", events=("syllogism",))
            number = await open_tournament(connection, plan, [HOUSE_PLAYERS[0].agent], "tournament")
            tournament = await Tournament.load(connection, number)
            await tournament.journal.append(*entries)
            host = Service(connection, await RosterLog.load(connection.store), plan, print)
            host.current = tournament if playing else None
            commands = ChatCommands(host, {"@42"})
            for name in names.split():
                connection.commands.waiting.put_nowait(
                    Command(
                        key=name, room=room, id=name, author=author, name=name, argument="",
                        by_admin=False,
                    )
                )  # fmt: skip
            await with_background(asyncio.sleep(60), commands.run())
            return "".join(connection.chat.answers)

    return run_virtual(run())


def test_standings_stay_out_of_an_agents_room_that_has_moved():
    moved = RoomMoved(key="m", room=MAIN, to="super")
    assert "agents would read them" in answer_to("standings", moved, room="super")


def test_a_handle_that_spells_an_organisers_id_does_not_steer():
    namesake = Author("7", "@42", "Gus", is_bot=False)
    assert "Only the main" in answer_to("pause", author=namesake, platform="discord")
    assert "Paused" in answer_to("pause", platform="discord")


@pytest.mark.parametrize("name", ["pause", "abort"])
def test_the_posting_of_results_cannot_be_paused_or_aborted(name):
    assert "Play is over" in answer_to(name, Finished())


def test_a_replay_that_could_not_be_posted_says_so():
    assert "could not be posted. Files are not" in answer_to("replay", Finished(), playing=False)


def test_a_fault_in_one_command_is_reported_and_the_next_is_obeyed(monkeypatch, capsys):
    def fail(_):
        return {}["a se" + "cret"]

    monkeypatch.setattr(Service, "status", fail)
    answers, printed = answer_to("status pause"), capsys.readouterr().out
    assert re.search(r"a fault in the referee's code.*Paused", answers)
    assert re.search(r"KeyError.*test_commands\.py.*in fail", printed, re.DOTALL)
    assert "secret" not in answers + printed


def test_answers_give_commands_in_the_form_that_only_the_referee_takes():
    lines = answer_to("help").splitlines()
    assert len(lines) > 10
    assert all(re.match(r"• /\w+@\w+: ", line) for line in lines)
    assert re.search(r"until /resume@\w+", answer_to("pause"))
