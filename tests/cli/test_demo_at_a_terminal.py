import asyncio
import os
import re
import signal

import aiohttp
import pytest

from tests.support.command_line import start_at_a_terminal

pytest.importorskip("pty")


async def at_a_terminal(folder, *options):
    """The demo's process, and what it has shown by the time it ends or waits for Ctrl-C."""
    quick = ("--events", "mosaic", "--speed", 200, "--port", 0)
    demo, ours = await start_at_a_terminal(folder, "demo", *quick, *options)

    def read():
        shown = b""
        try:
            while not re.search(rb"Ctrl-C: http\S+\s", shown) and (more := os.read(ours, 4096)):
                shown += more
        except OSError:  # on Linux, this is how the end of a terminal is read
            pass
        return shown.decode()

    return demo, await asyncio.to_thread(read)


async def test_the_pages_stay_up_until_ctrl_c(tmp_path):
    demo, shown = await at_a_terminal(tmp_path)
    try:
        link = re.search(r"Ctrl-C: (http://[\d.:]+/1)", shown)[1]
        async with aiohttp.ClientSession() as session, session.get(link) as page:
            assert page.status == 200
    finally:
        demo.send_signal(signal.SIGINT)
    assert await demo.wait() == 0


async def test_with_json_it_exits(tmp_path):
    demo, shown = await at_a_terminal(tmp_path, "--json")
    if "Ctrl-C" in shown:
        demo.kill()
    assert await demo.wait() == 0
    assert '"standings"' in shown
