"""What `arena serve` prints about the console, from one start to the next."""

import asyncio
import re
from contextlib import asynccontextmanager

import aiohttp

from tests.support.command_line import finish, start
from tests.support.platforms import staged


@asynccontextmanager
async def served(stage, folder, *options):
    """Yields the address that is printed for the console."""
    process = await start(
        folder, "serve", "--port", 0, *options, ARENA_TELEGRAM_TOKEN=stage.referee.token,
        ARENA_TELEGRAM_API_URL=stage.local.url, ARENA_TELEGRAM_CHAT=stage.room,
    )  # fmt: skip
    try:
        printed = await asyncio.wait_for(process.stdout.readuntil(b"is serving"), 110)
        yield re.search(r"http://127\.0\.0\.1:\d+/console\S*", printed.decode())[0]
    finally:
        process.terminate()
        await finish(process)


async def test_the_link_is_printed_once_and_lasts_until_a_new_one_is_asked_for(tmp_path):
    async with staged("telegram") as stage, aiohttp.ClientSession() as session:

        async def opens(console, link):
            url = f"{console.partition('/console')[0]}/console{link.partition('/console')[2]}"
            async with session.get(url, allow_redirects=False) as response:
                return response.status == 303

        async with served(stage, tmp_path) as first:
            assert await opens(first, first)
        async with served(stage, tmp_path) as again:
            assert again.endswith("/console")
            assert await opens(again, first)
        async with served(stage, tmp_path, "--new-link") as new:
            assert await opens(new, new)
            assert not await opens(new, first)
