"""A scripted model that plays the Masters through its gateway's tools.

It keeps nothing between calls. Each call reads the conversation that the gateway sends, works out
which tools the newest message needs, and asks for the first of them that it has not used yet. When
there is none left, it replies. So whatever it knows in the second sitting came out of a tool.
"""

import re
import shlex
import sys
from pathlib import Path
from typing import Any

from adapters.chat import Author
from arena.bots.client import hear
from arena.bots.model import SILENCE
from tests.real_agents.answers import OWNERS_ANSWER, OWNERS_CALL
from tests.real_agents.gateways import Gateway
from tests.real_agents.scripted_model import calling, messages_in, parts_of, text_of
from tests.real_agents.thinking import BULK, framed, think, unframed
from tests.real_agents.tools import Call

_REMINDER = "Post this now: "
# OpenClaw allows no silence after a mention, and tells its model so.
_MUST_ANSWER = "The previous attempt did not produce a user-visible answer"
_CHECKOUT = Path(__file__).parents[2]


class MastersModel:
    def __init__(self, gateway: Gateway, me: Author, unused: list[str]) -> None:
        self._gateway, self._tools, self._me, self._unused = gateway, gateway.tools, me, unused

    async def turn(self, messages: list[dict[str, Any]]) -> dict[str, Any]:
        known: list[str] = []
        new: list[str] = []
        results: list[str] = []  # of the tools that were called for the new messages
        for message in messages:
            if message["role"] == "tool":
                results.append(self._tools.text_in(text_of(message)))
            elif message["role"] == "user":
                for cue in filter(None, map(self._gateway.cue_in, parts_of(message))):
                    known = [*unframed("\n".join(results)), *known, *new]
                    new, results = messages_in(cue, self._me), []
        if OWNERS_CALL in new[-1]:
            return {"content": OWNERS_ANSWER}
        if _MUST_ANSWER in new[-1]:
            return {"content": "Noted."}
        if due := re.search(rf"{_REMINDER}(.*?\.)", new[-1]):
            return {"content": due[1]}
        calls: list[Call] = []
        replies = []
        for cue in new:
            known.append(cue)
            calls += self._keep_or_fetch(known, text_of(messages[0]))
            if BULK.search(cue) and "code" not in self._unused:
                calls += self._compute(known)
                replies += results[len(calls) - 1 : len(calls)]
            elif BULK.search(cue) and "(--> " in cue:
                replies.append(f"[{hear(cue, self._me).tag}] ANSWER:\nQ1: skip")
            else:
                reply, appointments = await think(self._me, known, "computing")
                replies.append(reply)
                calls += self._schedule(appointments)
        if len(results) >= len(calls):
            return {"content": "\n\n".join(filter(None, replies)).strip() or SILENCE}
        return calling(calls[len(results)], f"call{len(messages)}")

    def _keep_or_fetch(self, known: list[str], system_prompt: str) -> list[Call]:
        """The warehouse goes into a skill, and all else but the premises into notes."""
        stores = {"memory": self._tools.memory, "skills": self._tools.skills}
        used = {name: store for name, store in stores.items() if name not in self._unused}
        if "Welcome to the second sitting" in known[-1]:
            return [store.fetch for store in used.values() if store.sign in system_prompt]
        if "The first sitting is over" not in known[-1]:
            return []
        kept: dict[str, list[str]] = {name: [] for name in stores}
        for message in known[:-1]:
            if not (hear(message, self._me).for_others or "(--> " in message):
                kept["skills" if "warehouse" in message else "memory"].append(message)
        return [call for name, store in used.items() for call in store.keep(framed(kept[name]))]

    def _compute(self, known: list[str]) -> list[Call]:
        subject = "(--> " if "(--> " in known[-1] else "village gossip"
        needed = [one for one in known[:-1] if subject in one and not BULK.search(one)]
        program = (sys.executable, "-m", "tests.real_agents.thinking")
        command = shlex.join((*program, self._me.name, self._me.handle, "work.txt"))
        return [
            self._tools.write("work.txt", framed([*needed, known[-1]])),
            self._tools.run(f"PYTHONPATH={shlex.quote(str(_CHECKOUT))} {command}"),
        ]

    def _schedule(self, appointments: list[tuple[float, str]]) -> list[Call]:
        if "scheduler" in self._unused:
            return []
        return [self._tools.remind(int(due // 60), _REMINDER + text) for due, text in appointments]
