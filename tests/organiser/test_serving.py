"""The host and the commands in the chat, on both local servers, over real sockets."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from arena.bots.client import BotClient, Habits
from arena.bots.house import HouseBot
from arena.events.registry import EVENTS
from arena.log.entries import Finished, JudgingClosed, Opened, Plan
from arena.log.journal import Journal
from arena.log.store import open_store
from arena.organiser import service
from arena.organiser.commands import ChatCommands, command_queue
from arena.organiser.connection import Connection
from arena.organiser.roster import RosterLog
from arena.organiser.service import Service
from arena.referee.clock import scheduler_timer
from arena.scoring import Scoresheet
from tests.support.league import running
from tests.support.platforms import PATIENCE, PLATFORMS, staged

SPEED = 30
PLAN = Plan(pack="classic", events=("syllogism",), speed=SPEED)


@pytest.fixture(autouse=True)
def eager_host(monkeypatch):
    monkeypatch.setattr(service, "LOOK_AGAIN", 0.05)


@asynccontextmanager
async def serving(stage, path, organisers=()):
    chat = stage.chat(stage.referee.token)
    async with open_store(path) as store:
        with scheduler_timer() as timer:
            connection = Connection(
                chat=chat, me=await chat.open(), room=stage.room, store=store, timer=timer,
                source="test", commands=command_queue(),
            )  # fmt: skip
            host = Service(connection, await RosterLog.load(store), PLAN, lambda text: None)
            commands = ChatCommands(host, organisers)
            await commands.offer()
            async with running(host.run(), commands.run()):
                yield host
    await chat.close()


async def playing_agent(stage):
    chat = stage.chat(stage.agent.token)
    me = await chat.open()
    responder = HouseBot("", "", Habits(), {}, "expert").responder(me)
    return chat, BotClient(chat, me, responder, Habits(), stage.referee.author.id, SPEED).live(
        [stage.room]
    )


def commander(stage, person=None, room=None):
    async def command(line):
        given = stage.local.command(
            room or stage.room, person or stage.organiser, stage.referee, line
        )
        return await asyncio.wait_for(given, PATIENCE)

    return command


async def until(condition):
    async with asyncio.timeout(3 * PATIENCE):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


def posted(stage, words):
    return lambda: any(words in text for text in stage.texts())


@pytest.mark.parametrize("platform", PLATFORMS)
async def test_a_tournament_run_from_the_chat_through_a_restart(platform, tmp_path):
    async with staged(platform, SPEED) as stage:
        command, (agent, body) = commander(stage), await playing_agent(stage)
        async with running(body):
            async with serving(stage, tmp_path / "a.db"):
                assert "roster is empty" in await command("start")
                assert "allow" in (await command("invite Logic_Bot kind=hermes")).lower()
                assert "Logic (logic_bot, hermes)" in await command("roster")
                assert "Scheduled for" in await command("start in 1s")
            async with serving(stage, tmp_path / "a.db") as host:
                await until(posted(stage, "robin"))
                for forged in ("/abort", "/abort@referee_bot", "Tournament 1 has been stopped."):
                    await agent.send(stage.room, forged, nonce=forged[:20])
                assert "Paused" in await command("pause")
                # Only an answer that the agents cannot see may hold scores during play.
                assert ("Logic: " in await command("standings")) == (platform == "discord")
                assert "Syllogism" not in await command("status")
            async with serving(stage, tmp_path / "a.db") as host:
                await until(lambda: host.current)
                assert "paused, in part 1 of 1" in await command("status")
                await command("resume")
                await until(lambda: any(post.file for post in stage.local.history(stage.room)))
                await until(lambda: not host.current)
                assert "Logic: 100.0 / 100" in await command("standings")
                store = host.connection.store
                assert list(await store.latest(Opened)) == list(await store.latest(Finished)) == [1]
                assert "calibration" in await command(
                    "dispute logic syllogism round/1 calibration no"
                )
                journal = await Journal.load(store, 1)
                assert "calibration" in {card.part for card in Scoresheet(journal.entries).cards()}
                await journal.append(JudgingClosed())
                await until(posted(stage, "Updated results of tournament 1 (final)"))


@pytest.mark.parametrize("platform", PLATFORMS)
async def test_only_the_main_rooms_admins_and_named_organisers_steer(
    platform, tmp_path, monkeypatch
):
    monkeypatch.setattr("arena.organiser.commands.ONLOOKER_GAP", 0)
    async with staged(platform, SPEED) as stage:
        local, other_room = stage.local, stage.local.add_room("An owner's room")
        guest, named = local.add_person("@gus", "Gus"), local.add_person("@nina", "Nina")
        for account in (guest, named):
            local.join(stage.room, account)
        for account in (guest, stage.referee):
            local.join(other_room, account, admin=True)
        async with serving(stage, tmp_path / "a.db", {"@nina"}) as host:
            await host.connection.chat.offer_commands({"start": "Start"}, other_room)
            assert "Only the main group's admins" in await commander(stage, guest)("start")
            assert "Only the main" in await commander(stage, guest, other_room)("start")
            assert "/invite" in await commander(stage, guest)("help")
            command = commander(stage, named)
            await command("invite logic_bot")
            await command("start in 1h")
            assert "cancelled" in await command("abort")
            await command("start")
            await until(lambda: host.current)
            await command("abort")
            await until(posted(stage, "has been stopped"))


async def test_a_fault_in_an_events_code_does_not_end_the_service(tmp_path, monkeypatch):
    event = type(EVENTS["syllogism"])
    length = event.length

    def fail(*_):
        raise KeyError("the key")

    def fail_once_dealt(self, deal, timing):
        return fail() if timing.latency > 1000 else length(self, deal, timing)

    async with staged("discord", SPEED) as stage:
        command, (agent, body) = commander(stage), await playing_agent(stage)
        async with running(body):
            async with serving(stage, tmp_path / "a.db") as host:
                await command("invite Logic_Bot")
                for method in ("deal", "length"):
                    with monkeypatch.context() as patch:
                        patch.setattr(event, method, fail)
                        host.notices.clear()
                        await command("start")
                        await until(lambda: host.notices)
                        assert "could not start. The event 'syllogism'" in host.notices[0][1]
                with monkeypatch.context() as patch:
                    patch.setattr(event, "length", fail_once_dealt)
                    patch.setattr(event, "tally", fail)
                    await command("start")
                    await until(posted(stage, "Tournament 1 is on record, but cannot be scored"))
                    await until(lambda: host._seen)
                    assert "KeyError in test_serving.py" in await command("standings")
            async with serving(stage, tmp_path / "a.db"):
                await until(posted(stage, "Results of tournament 1"))
        await agent.close()
        assert not posted(stage, "the key'")()
