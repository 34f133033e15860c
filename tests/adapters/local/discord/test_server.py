"""The local Discord as clients other than this project's adapter meet it."""

import asyncio

import aiohttp
import discord
import pytest

from adapters.local.discord.model import Right
from tests.support.discord_bot import plain_client
from tests.support.platforms import PATIENCE, staged


@pytest.fixture
async def slow_stage():
    async with staged("discord", speed=0.1) as made:
        yield made


@pytest.fixture
async def call(slow_stage):
    """A raw request to the room's messages, as the agent."""
    url = f"{slow_stage.local.url}/api/v10/channels/{slow_stage.room}/messages"
    headers = {"Authorization": f"Bot {slow_stage.agent.token}"}
    async with aiohttp.ClientSession(headers=headers) as session:

        async def request(method, **options):
            async with session.request(method, url, **options) as response:
                return response, await response.json()

        yield request


async def test_the_sixth_send_in_a_period_must_wait(slow_stage, call):
    answers = [await call("POST", json={"content": str(n)}) for n in range(6)]
    assert [response.status for response, _ in answers] == [200] * 5 + [429]
    assert [r.headers["X-RateLimit-Remaining"] for r, _ in answers[:5]] == list("43210")
    assert 5 < answers[-1][1]["retry_after"] <= 50
    assert slow_stage.texts() == list("01234")


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ('{"content": " "}', 50006),
        (f'{{"content": "{"x" * 2001}"}}', 50035),
        (f'{{"content": "x", "nonce": "{"n" * 26}"}}', 50035),
        ('{"content": "x", "message_reference": {"message_id": 1}}', 50035),
        ("[]", 50035),
        ("not json", 50035),
    ],
    ids=["empty", "long", "long nonce", "no such reply", "list", "not json"],
)
async def test_a_bad_message_gets_discords_error(slow_stage, call, body, code):
    response, error = await call("POST", data=body)
    assert (response.status, error["code"], slow_stage.texts()) == (400, code, [])


async def test_history_pages_both_ways_and_is_empty_without_the_right(slow_stage, call):
    ids = [slow_stage.say(str(n)) for n in range(5)]
    for query, expected in (({}, "43"), ({"after": ids[0]}, "21"), ({"before": ids[2]}, "10")):
        _, page = await call("GET", params={"limit": 2, **query})
        assert [message["content"] for message in page] == list(expected)
    slow_stage.local.deny(slow_stage.room, slow_stage.agent, Right.READ_MESSAGE_HISTORY)
    assert (await call("GET"))[1] == []


async def test_a_plain_client_resumes_and_gets_what_it_missed(slow_stage):
    stage = slow_stage
    async with plain_client(stage.local, stage.agent, members=True) as client:
        guild = client.guilds[0]
        assert [member.name for member in await guild.query_members("ol")] == ["olga"]
        await guild.text_channels[0].typing()
        hearing = asyncio.ensure_future(client.wait_for("message", timeout=PATIENCE))
        stage.local.disconnect(stage.agent, resumable=True)
        stage.say("@logic_bot hello")
        message = await hearing
        assert message.content == f"{client.user.mention} hello"
        assert message.mentions == [client.user]


async def test_without_the_intent_only_a_mention_has_content(slow_stage):
    stage = slow_stage
    async with plain_client(stage.local, stage.agent, message_content=False) as client:
        for text, readable in (("chatter", False), ("@logic_bot hello", True)):
            stage.say(text)
            assert bool((await client.wait_for("message", timeout=PATIENCE)).content) is readable


async def test_a_plain_client_serves_a_slash_command_in_public(slow_stage):
    stage = slow_stage
    async with plain_client(stage.local, stage.agent) as client:
        with pytest.raises(LookupError, match="not published /echo"):
            await stage.local.command(stage.room, stage.organiser, stage.agent, "echo hi")
        tree = discord.app_commands.CommandTree(client)

        @tree.command(description="Says it back")
        async def echo(interaction, words: str):
            await interaction.response.send_message(words)

        await tree.sync()
        assert (
            await stage.local.command(stage.room, stage.organiser, stage.agent, "echo hi") == "hi"
        )
        assert stage.texts() == ["hi"]
