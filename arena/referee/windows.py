"""When a window closes: at its deadline, or once a readable answer has come to rest.

An acknowledgement such as "On it" keeps a window open, whatever the prompt would accept.
"""

import asyncio
from dataclasses import replace
from typing import Literal

from arena.events.script import Prompt
from arena.log.entries import Closed
from arena.referee.table import Awaited, Table
from arena.transcript import Answer, Window

MIN_REAL_QUIET = 0.3
LAST_CALL = 0.5  # the line is checked this long before a deadline, so as not to delay the next cue


async def answer_in(table: Table, window: Window, prompt: Prompt) -> Answer:
    """Wait until the window is closed. Its cue has been posted, or has failed."""
    if not window.closed:
        agent, wake = window.ask.agent, asyncio.Event()
        table.awaited[agent] = Awaited(prompt, wake)
        try:
            why = await _end_of(table, window, prompt, wake)
            await table.journal.append(Closed(cue=window.cue.n, agent=agent, why=why))
        finally:
            del table.awaited[agent]
    # What comes late is for marking. A script that saw it would take another path on replay.
    return replace(window.answer(), late=())


async def _end_of(
    table: Table, window: Window, prompt: Prompt, wake: asyncio.Event
) -> Literal["answered", "deadline", "failed"]:
    if window.posted is None:
        return "failed"
    clock, deadline = table.clock, window.posted + window.ask.window
    last_call = deadline - LAST_CALL
    quiet = max(prompt.quiet, MIN_REAL_QUIET * clock.speed)
    while not clock.reached(last_call):
        next_look = last_call
        if prompt.ready and window.versions:
            active = table.transcript.last_active[window.ask.agent]
            at_rest = max(active, window.posted) + quiet
            if not clock.reached(at_rest):
                next_look = min(at_rest, last_call)
            elif not (answer := window.answer()).is_promised and prompt.ready(answer):
                await table.hear_out(at_rest)
                if table.transcript.last_active[window.ask.agent] == active:
                    return "answered"
                continue
        await clock.doze(next_look, wake)
    await table.hear_out(last_call)
    await clock.sleep_until(deadline)
    return "deadline"
