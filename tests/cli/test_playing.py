"""The commands that play, against the local Telegram server."""

import asyncio
import re
from functools import partial

from adapters.telegram import TelegramChat
from arena.bots.client import BotClient, Habits
from arena.bots.house import HouseBot
from arena.referee.together import with_background
from tests.support.command_line import arena, finish, in_a_process, start
from tests.support.platforms import staged

SPEED = 30
QUICK = ("--events", "syllogism", "--speed", SPEED, "--port", 0)


async def agent_at(url, token):
    chat = TelegramChat(token, url)
    try:
        me = await chat.open()
        responder = HouseBot("", "", Habits(), {}, "expert").responder(me)
        await BotClient(chat, me, responder, Habits(), "", SPEED).live([])
    finally:
        await chat.close()


async def test_from_set_up_to_results_and_the_token_is_nowhere_else(tmp_path):
    async with staged("telegram", SPEED) as stage:
        token, run = stage.referee.token, partial(in_a_process, tmp_path)
        stage.say("Hello")
        ran = [
            await run("init", ARENA_TELEGRAM_TOKEN=token, ARENA_TELEGRAM_API_URL=stage.local.url)
        ]
        assert f"ARENA_TELEGRAM_CHAT={stage.room}\n" in (tmp_path / ".env").read_text()
        ran.append(await run("invite", "t.me/Logic_Bot", "--kind", "OpenClaw", "--fresh"))
        assert all(words in ran[-1].out for words in ("startgroup", "allowFrom", stage.room))
        season = run("run", *QUICK, "--repeat", 2, "--pause", 0, "--json")
        ran.append(await with_background(season, agent_at(stage.local.url, stage.agent.token)))
    first, second = ran[-1].json
    assert (first["pack"], first["exhibition"], first["provisional"]) == ("ranked", False, True)
    assert first["seed"] != second["seed"]
    assert second["standings"][0]["events"]["syllogism"] == {
        "points": 100,
        "parts": {"conclusion": 40, "calibration": 30, "trace": 30},
    }
    assert "Reset @logic_bot now" in ran[-1].err
    secret = token.partition(":")[2]
    assert not any(secret in one.out + one.err for one in ran)
    assert [f.name for f in tmp_path.iterdir() if secret.encode() in f.read_bytes()] == [".env"]


async def test_mistakes_in_the_set_up_get_one_message_with_the_fix(tmp_path):
    async with staged("telegram", SPEED) as stage:
        good = {
            "ARENA_TELEGRAM_TOKEN": stage.referee.token,
            "ARENA_TELEGRAM_CHAT": stage.room,
            "ARENA_TELEGRAM_API_URL": stage.local.url,
        }
        run = partial(arena, tmp_path, **good)
        wrong = await run("doctor", ARENA_TELEGRAM_TOKEN="1001:not-the-right-token")
        assert wrong.refused("rejected the bot token", "BotFather")
        assert "not-the-right-token" not in wrong.err + wrong.out
        assert (await run("run", ARENA_TELEGRAM_CHAT="-5")).refused("no chat -5", "arena init")
        assert (await run("run")).refused("roster is empty", "arena invite")
        assert "did not find @nobody_bot" in (await run("invite", "nobody_bot")).out
        assert (await run("run", "--agents", "x_bot")).refused("@x_bot is not", "@nobody_bot")
        assert (await run("doctor", "--speed", 200)).refused("@nobody_bot did not pass")


async def test_the_demo_plays_through_the_real_adapter(tmp_path):
    results = (await in_a_process(tmp_path, "demo", *QUICK, "--seed", 7, "--json")).json
    assert (results["tournament"], results["pack"], results["seed"]) == (1, "classic", 7)
    assert [one["total"] for one in results["standings"]] == [100, 80.6, 27.2, 27.2]
    assert results["standings"][0]["agent"] == "@logic_bot"


async def test_practice_prints_settings_that_work_and_explains_the_marks(tmp_path):
    process = await start(tmp_path, "practice", *QUICK, "--api-port", 0)
    printed = (await asyncio.wait_for(process.stdout.readuntil(b"Waiting"), 100)).decode()
    url, token = re.search(r"root: (\S+)", printed)[1], re.search(r"TOKEN=(\S+)", printed)[1]
    outcome = await with_background(finish(process), agent_at(url, token))
    assert outcome.status == 0
    assert "Challenger (@challenger_bot): 100.0" in outcome.out
    assert outcome.out.count("calibration 6 of 6") == 5
    assert "Someone other than the agents" not in outcome.out
