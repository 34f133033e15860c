import asyncio

import pytest

from adapters.chat import Command, RefusedError


@pytest.fixture
async def asking(stage, referee):
    await referee.chat.offer_commands({"standings": "The table " * 20}, stage.room)
    return stage.local.command(stage.room, stage.organiser, stage.referee, "/standings")


async def test_a_long_answer_stays_out_of_the_room(stage, referee, asking):
    answer = asyncio.create_task(asking)
    [command] = await referee.hear(Command)
    assert (command.name, command.argument) == ("standings", "")
    stage.local.faults(stage.referee).next.append("server_error")
    await referee.chat.answer(command, "a" * 1500 + "\n" + "b" * 3000)
    assert await answer == "a" * 1500
    assert stage.texts() == []


async def test_a_command_from_before_a_restart_cannot_be_answered(stage, referee, asking):
    answer = asyncio.create_task(asking)
    [command] = await referee.hear(Command)
    await stage.restart(referee, stage.referee)
    with pytest.raises(RefusedError, match="Give it again"):
        await referee.chat.answer(command, "Too late.")
    answer.cancel()
