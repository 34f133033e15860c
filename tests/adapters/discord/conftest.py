import pytest

from tests.support.discord_bot import plain_client
from tests.support.platforms import staged


@pytest.fixture
async def stage():
    async with staged("discord") as made:
        yield made


@pytest.fixture
async def referee(stage):
    return await stage.client(stage.referee)


@pytest.fixture
async def channel(stage):
    """The room as the agent's own discord.py client sees it."""
    async with plain_client(stage.local, stage.agent) as client:
        yield client.get_channel(int(stage.room))
