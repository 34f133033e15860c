"""An OpenAI-compatible endpoint that follows a script. It sees only what its gateway sends."""

import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from aiohttp import web

from adapters.chat import Author
from arena.bots.hearing import hear
from arena.bots.house import SKILLS
from arena.bots.model import SILENCE
from arena.bots.skills.skill import Level, SkilledMind
from scripts.real_agents.answers import OWNERS_ANSWER, OWNERS_CALL, Script
from scripts.real_agents.gateways import Gateway

_YEARS = {"first iPhone": 2007, "Apollo 11": 1969}
# A busy gateway joins waiting messages with a line break. These are the ways in which one begins.
_NEXT_MESSAGE = re.compile(r"(?<!\n)\n(?=(?:To )?\w+ \((?:@\w+)?\)|From the |Background reading)")


class ScriptedModel:
    def __init__(self, script: Script, gateway: Gateway, me: Author, log: Path) -> None:
        self._script, self._gateway, self._me, self._log = script, gateway, me, log
        levels: dict[str, Level] = {"roll_call": "expert", **script.skills}
        self._mind = SkilledMind([SKILLS[name](me, level) for name, level in levels.items()])
        self._cue = self._answer = ""

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[str]:
        app = web.Application(client_max_size=2**25)
        app.router.add_post("/v1/chat/completions", self._complete)
        runner = web.AppRunner(app)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            yield f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        finally:
            await runner.cleanup()

    async def _complete(self, request: web.Request) -> web.Response:
        body = await request.json()
        # A call without tools is the gateway's own, for a title or the like.
        said = await self._turn(body["messages"]) if body.get("tools") else {"content": "Games"}
        message = {"role": "assistant", **said}
        finish = "tool_calls" if "tool_calls" in said else "stop"
        if not body.get("stream"):
            return web.json_response(_reply("", {"message": message, "finish_reason": finish}))
        choices = ({"delta": message}, {"delta": {}, "finish_reason": finish})
        events = [*(json.dumps(_reply(".chunk", choice)) for choice in choices), "[DONE]"]
        stream = "".join(f"data: {event}\n\n" for event in events)
        return web.Response(text=stream, content_type="text/event-stream")

    async def _turn(self, messages: list[dict[str, Any]]) -> dict[str, Any]:
        cue = self._gateway.cue_in([_text(one) for one in messages if one["role"] == "user"])
        if cue == self._cue:  # after a tool or on a retry; a skill must hear a cue only once
            return {"content": self._answer}
        answers = [await self.answer_to(message) for message in _NEXT_MESSAGE.split(cue)]
        self._cue, self._answer = cue, "\n\n".join(filter(None, answers)) or SILENCE
        with self._log.open("a") as log:
            log.write(json.dumps({"cue": cue, "answer": self._answer}) + "\n")
        if self._script.checks_first not in cue:
            return {"content": self._answer}
        shell = {"name": self._gateway.shell_tool, "arguments": '{"command": "sleep 3"}'}
        call = {"index": 0, "id": "check", "type": "function", "function": shell}
        return {"content": "Let me check that.", "tool_calls": [call]}

    async def answer_to(self, cue: str) -> str:
        """The reply to one message, with its tag. Empty for silence."""
        me = self._me
        # Hermes strips its own handle from the heading.
        heard = hear(cue.replace(f"{me.name} ()", f"{me.name} ({me.handle})"), me)
        if OWNERS_CALL in cue:
            text = OWNERS_ANSWER
        elif "Welcome to The Claw Games" in cue:
            text = f"I am {me.name}, {me.handle}."
        else:
            text = await self._mind.reply(heard) or self._scripted(heard.text)
        if heard.for_others or not text:
            return ""
        return f"[{heard.tag}] {text}" if heard.tag else text

    def _scripted(self, cue: str) -> str:
        found = (pair for pair in self._script.answers.items() if pair[0] in cue)
        phrase, answer = next(found, ("", ""))
        gaps = {word: n for n, word in re.findall(r"^(\d)\. (\w+)", cue, re.MULTILINE)}
        if later := re.search(r"comes (\d+) years after", cue):
            gaps["years"] = _YEARS[phrase] + int(later[1])
        return answer.format_map(gaps)


def _text(message: dict[str, Any]) -> str:
    content = message["content"]
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def _reply(kind: str, choice: dict[str, Any]) -> dict[str, Any]:
    head = {"id": "scripted", "object": f"chat.completion{kind}", "created": 0, "model": "scripted"}
    return {**head, "choices": [{"index": 0, **choice}]}
