"""What protects a real tournament without anyone asking for it."""

import pytest

from arena.log.entries import Opened
from arena.log.lock import sole_poller
from arena.log.store import open_store
from arena.records import find
from arena.web.broadcaster import Broadcaster
from tests.support.command_line import arena
from tests.support.platforms import PLATFORMS, staged


@pytest.mark.parametrize("platform", PLATFORMS)
async def test_a_bot_that_referees_elsewhere_is_refused_before_it_polls(platform, tmp_path):
    async with staged(platform) as stage:
        referee = await stage.client(stage.referee)
        stage.say("an answer in flight")
        name = f"ARENA_{platform.upper()}"
        settings = {
            f"{name}_TOKEN": stage.referee.token,
            f"{name}_API_URL": stage.local.url,
            f"{name}_{'CHAT' if platform == 'telegram' else 'CHANNEL'}": stage.room,
        }
        with sole_poller(stage.referee.token):
            outcome = await arena(tmp_path, "doctor", **settings)
        assert outcome.refused("already running", "another folder")
        assert [message.text for message in await referee.hear()] == ["an answer in flight"]


@pytest.mark.parametrize(
    ("purposes", "meant"),
    [
        (["tournament", "tournament", "demo", "practice", "roll_call"], 2),
        (["demo", "practice", "roll_call"], 2),
        (["roll_call", "roll_call"], 2),
    ],
)
async def test_nothing_hides_a_real_tournament_from_commands_and_pages(tmp_path, purposes, meant):
    async with open_store(tmp_path / "arena.db") as store:
        for n, purpose in enumerate(purposes):
            opened = Opened(
                uuid=str(n), purpose=purpose, platform="telegram", referee="1", room="main",
                agents=(), pack="test", pack_digest="", seed="1", commitment="", exhibition=True,
                own_questions=False, events=() if purpose == "roll_call" else ("mirage",), deal={},
            )  # fmt: skip
            await store.create([opened])
        broadcaster = Broadcaster(store)
        await broadcaster.numbers()
        assert (await find(store, None)).tournament == broadcaster._latest == meant
