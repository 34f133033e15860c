"""The first Ctrl-C stops a command that waits for a person or for a pipe."""

import asyncio
import os
import shutil
import signal

import pytest

from tests.support.command_line import ROOT, start, start_at_a_terminal
from tests.support.platforms import staged

pytest.importorskip("pty")


async def interrupted(process):
    """Its exit status after one Ctrl-C."""
    await asyncio.sleep(0.3)  # Python misses a signal that comes just before it begins to read
    process.send_signal(signal.SIGINT)
    try:
        return await asyncio.wait_for(process.wait(), 20)
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()


async def interrupted_at(prompt, folder, *arguments, **settings):
    process, ours = await start_at_a_terminal(folder, *arguments, **settings)
    with os.fdopen(ours, "rb", buffering=0) as terminal:
        shown = b""
        while prompt.encode() not in shown:
            more = await asyncio.to_thread(terminal.read, 4096)
            assert more, shown
            shown += more
        return await interrupted(process)


@pytest.mark.parametrize("command", [["import"], ["invite", "--from"]])
async def test_while_a_file_is_read(tmp_path, command):
    os.mkfifo(tmp_path / "pipe")
    process = await start(tmp_path, *command, "pipe")
    # Opening a pipe waits until the command has opened its other end.
    with await asyncio.to_thread(open, tmp_path / "pipe", "w"):
        assert await interrupted(process) == 130


async def test_when_rescore_asks_whether_to_apply(tmp_path):
    shutil.copy(ROOT / "tests/fixtures/format-1/arena.sqlite", tmp_path / "arena.db")
    assert await interrupted_at("Apply this?", tmp_path, "rescore", "1") != 0


async def test_when_init_asks_for_the_main_room(tmp_path):
    async with staged("telegram") as stage:
        other = stage.local.add_room("Other")
        for account in (stage.referee, stage.organiser):
            stage.local.join(other, account, admin=True)
        for room in (stage.room, other):
            stage.local.say(room, stage.organiser, "Hello")
        settings = {
            "ARENA_TELEGRAM_TOKEN": stage.referee.token,
            "ARENA_TELEGRAM_API_URL": stage.local.url,
        }
        assert await interrupted_at("The main room", tmp_path, "init", **settings) != 0
    assert "ARENA_TELEGRAM_CHAT" not in (tmp_path / ".env").read_text()
