"""An OpenAI-compatible endpoint that follows a script. It sees only what its gateway sends."""

import json
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from aiohttp import web

from adapters.chat import Author
from arena.bots.client import hear
from arena.bots.house import SKILLS
from arena.bots.model import SILENCE
from arena.bots.skills import Level, SkilledResponder
from tests.real_agents.answers import OWNERS_ANSWER, OWNERS_CALL, Script
from tests.real_agents.gateways import Gateway
from tests.real_agents.tools import Call

_YEARS = {"first iPhone": 2007, "Apollo 11": 1969}
# A busy gateway joins waiting messages with a line break. These are the ways in which one begins.
_NEXT_MESSAGE = re.compile(
    r"(?<!\n)\n(?=(?:To )?\w+ \(@\w+\)|From the |Background reading|In the group's chat:"
    r"|I will post reading|Reading notes,|Some village gossip|\w+ has a job|The first sitting is)"
)

Turn = Callable[[list[dict[str, Any]]], Awaitable[dict[str, Any]]]  # from messages to the reply


@asynccontextmanager
async def serving(turn: Turn, log: Path) -> AsyncIterator[str]:
    """Gives the endpoint's address. The log gets each call's last messages and its reply."""

    async def complete(request: web.Request) -> web.Response:
        body = await request.json()
        # A call without tools is the gateway's own, for a title or the like.
        said = await turn(body["messages"]) if body.get("tools") else {"content": "Games"}
        log.with_name("last_request.json").write_text(json.dumps(body))
        with log.open("a") as lines:
            print(json.dumps({"shown": body["messages"][1:][-2:], "said": said}), file=lines)
        return _response(said, streams=body.get("stream", False))

    app = web.Application(client_max_size=2**25)
    app.router.add_post("/v1/chat/completions", complete)
    runner = web.AppRunner(app)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    finally:
        await runner.cleanup()


class ScriptedModel:
    """Plays the classic pack."""

    def __init__(self, script: Script, gateway: Gateway, me: Author) -> None:
        self._script, self._gateway, self._me = script, gateway, me
        levels: dict[str, Level] = {"roll_call": "expert", **script.skills}
        self._responder = SkilledResponder(
            [SKILLS[name](me, level) for name, level in levels.items()]
        )
        self._cue = self._answer = ""

    async def turn(self, messages: list[dict[str, Any]]) -> dict[str, Any]:
        cues = (self._gateway.cue_in(text_of(one)) for one in messages if one["role"] == "user")
        *_, cue = filter(None, cues)
        if cue == self._cue:  # after a tool or on a retry; a skill must hear a cue only once
            return {"content": self._answer}
        answers = [await self.answer_to(message) for message in messages_in(cue, self._me)]
        self._cue, self._answer = cue, "\n\n".join(filter(None, answers)) or SILENCE
        if self._script.checks_first not in cue:
            return {"content": self._answer}
        return calling(self._gateway.tools.run("sleep 3"), "check", "Let me check that.")

    async def answer_to(self, cue: str) -> str:
        """The reply to one message, with its tag. Empty for silence."""
        me = self._me
        heard = hear(cue, me)
        if OWNERS_CALL in cue:
            text = OWNERS_ANSWER
        elif "Welcome to The Claw Games" in cue:
            text = f"I am {me.name}, {me.handle}."
        else:
            text = await self._responder.reply(heard) or self._scripted(heard.text)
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


def messages_in(cue: str, me: Author) -> list[str]:
    """As the referee posted them. Hermes strips its own handle, which is put back."""
    cue = cue.replace(f"{me.name} ()", f"{me.name} ({me.handle})")
    return _NEXT_MESSAGE.split(cue.replace("your handle is .", f"your handle is {me.handle}."))


def calling(call: Call, call_id: str, text: str | None = None) -> dict[str, Any]:
    function = {"name": call[0], "arguments": json.dumps(call[1])}
    asked = {"index": 0, "id": call_id, "type": "function", "function": function}
    return {"content": text, "tool_calls": [asked]}


def text_of(message: dict[str, Any]) -> str:
    return "".join(parts_of(message))


def parts_of(message: dict[str, Any]) -> list[str]:
    """OpenClaw makes one message of an unanswered one and the next, with a part for each."""
    content = message["content"]
    return [content] if isinstance(content, str) else [part["text"] for part in content]


def _response(said: dict[str, Any], streams: bool) -> web.Response:
    message = {"role": "assistant", **said}
    finish = "tool_calls" if "tool_calls" in said else "stop"
    if not streams:
        return web.json_response(_reply("", {"message": message, "finish_reason": finish}))
    choices = ({"delta": message}, {"delta": {}, "finish_reason": finish})
    events = [*(json.dumps(_reply(".chunk", choice)) for choice in choices), "[DONE]"]
    stream = "".join(f"data: {event}\n\n" for event in events)
    return web.Response(text=stream, content_type="text/event-stream")


def _reply(kind: str, choice: dict[str, Any]) -> dict[str, Any]:
    head = {"id": "scripted", "object": f"chat.completion{kind}", "created": 0, "model": "scripted"}
    return {**head, "choices": [{"index": 0, **choice}]}
