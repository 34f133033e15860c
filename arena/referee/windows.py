"""When a window closes: at its deadline, or once a readable answer has come to rest.

An acknowledgement such as "On it" keeps a window open, whatever the prompt would accept.
"""

import asyncio
from dataclasses import replace
from typing import Literal

from arena.events.script import Prompt
from arena.log.entries import Closed
from arena.referee.inbox import Inbox
from arena.referee.play_state import Awaited, PlayState
from arena.transcript import Answer, Window

MIN_REAL_QUIET = 0.3
LAST_CALL = 0.5  # the connection is checked this long before a deadline, to delay no later cue


async def answer_in(state: PlayState, inbox: Inbox, window: Window, prompt: Prompt) -> Answer:
    """Wait until the window is closed. Its cue has been posted, or has failed."""
    if not window.closed:
        agent, wake = window.ask.agent, asyncio.Event()
        state.awaited[agent] = Awaited(prompt, wake)
        try:
            why = await _end_of(state, inbox, window, prompt, wake)
            await state.log(Closed(cue=window.cue.n, agent=agent, why=why))
        finally:
            del state.awaited[agent]
    # What comes late is for marking. A script that saw it would take another path on replay.
    return replace(window.answer(), late=())


async def _end_of(
    state: PlayState, inbox: Inbox, window: Window, prompt: Prompt, wake: asyncio.Event
) -> Literal["answered", "deadline", "failed"]:
    if window.posted is None:
        return "failed"
    clock, deadline = state.clock, window.posted + window.ask.window
    last_call = deadline - LAST_CALL
    quiet = max(prompt.quiet, MIN_REAL_QUIET * clock.speed)
    while not clock.reached(last_call):
        next_look = last_call
        if prompt.ready and window.versions:
            active = state.transcript.last_active[window.ask.agent]
            at_rest = max(active, window.posted) + quiet
            if not clock.reached(at_rest):
                next_look = min(at_rest, last_call)
            elif not (answer := window.answer()).is_promised and prompt.ready(answer):
                await inbox.stored_up_to(at_rest)
                if state.transcript.last_active[window.ask.agent] == active:
                    return "answered"
                continue
        await clock.doze(next_look, wake)
    await inbox.stored_up_to(last_call)
    await clock.sleep_until(deadline)
    return "deadline"
