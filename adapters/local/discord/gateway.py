"""The WebSocket side: sessions, their events in sequence, resuming, and mishaps on the way."""

import asyncio
import json
import secrets
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum

from aiohttp import WSMsgType, web

from adapters.local.discord import wire
from adapters.local.discord.model import PRIVILEGED, Intent, Json, User

LATE_BY = 1.0  # seconds at speed 1, in which later events overtake a late one
# discord.py notes the time of a heartbeat only after it has sent it. An answer that comes sooner
# looks a whole interval late, and Hermes then drops its connection.
_ROUND_TRIP = 0.5
_REPLAYABLE = 1000
_SESSIONS_KEPT = 4  # for each bot, of those that are cut off


class Op(IntEnum):
    DISPATCH = 0
    HEARTBEAT = 1
    IDENTIFY = 2
    RESUME = 6
    REQUEST_MEMBERS = 8
    INVALID_SESSION = 9
    HELLO = 10
    HEARTBEAT_ACK = 11


class _Line:
    """One socket. Frames queue here, so that they leave in order and no sender waits."""

    def __init__(self, socket: web.WebSocketResponse) -> None:
        self._socket = socket
        self._frames: asyncio.Queue[str | int] = asyncio.Queue()

    def send(self, op: Op, data: object = None, **more: object) -> None:
        self._frames.put_nowait(json.dumps({"op": op, "d": data, **more}))

    def close(self, code: int) -> None:
        self._frames.put_nowait(code)

    async def write(self) -> None:
        with suppress(ConnectionError):
            while isinstance(frame := await self._frames.get(), str):
                await self._socket.send_str(frame)
            await self._socket.close(code=frame)


@dataclass(eq=False, slots=True)
class _Session:
    bot: User
    intents: int
    line: _Line | None
    id: str = field(default_factory=lambda: secrets.token_hex(16))
    sequence: int = 0
    events: deque[tuple[int, str, Json]] = field(default_factory=lambda: deque(maxlen=_REPLAYABLE))

    def dispatch(self, name: str, data: Json) -> None:
        self.sequence += 1
        self.events.append((self.sequence, name, data))
        if self.line:
            self.line.send(Op.DISPATCH, data, t=name, s=self.sequence)


class Gateway:
    def __init__(
        self, speed: float, bots: dict[str, User], guilds_of: Callable[[User], list[Json]]
    ) -> None:
        self.url = ""
        self.to_lose: dict[User, int] = {}  # how many of a bot's next events never come
        self._speed = speed
        self._bots = bots
        self._guilds_of = guilds_of
        self._sessions: dict[User, list[_Session]] = {}
        self._lines: set[_Line] = set()

    def tell(self, users: Iterable[User], intent: Intent | None, name: str, data: Json) -> None:
        """Send an event about the server or a command. No fault is applied to these."""
        for user in users:
            for session in self._listening(user, intent):
                session.dispatch(name, data)

    def relay(self, users: Iterable[User], intent: Intent, name: str, data: Json) -> None:
        """An event about a message, which may come twice, late or never."""
        for user in users:
            for session in self._listening(user, intent):
                hidden = "content" in data and not session.intents & Intent.MESSAGE_CONTENT
                self._relay(session, name, wire.without_content(data, user) if hidden else data)

    def disconnect(self, bot: User, *, resumable: bool) -> None:
        for session in self._sessions.get(bot, []):
            if session.line:
                session.line.close(4000 if resumable else 4009)
                session.line = None
        if not resumable:
            self._sessions.pop(bot, None)
        bot.online.clear()

    def close(self) -> None:
        for line in self._lines:
            line.close(1001)

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False, timeout=0.5)
        await socket.prepare(request)
        line = _Line(socket)
        self._lines.add(line)
        writing = asyncio.create_task(line.write())
        line.send(Op.HELLO, {"heartbeat_interval": 41250})
        ended = False
        try:
            while (frame := await socket.receive()).type is WSMsgType.TEXT:
                try:
                    self._obey(line, json.loads(frame.data))
                except (ValueError, KeyError, TypeError, AttributeError):
                    line.close(4002)
            ended = frame.type is WSMsgType.CLOSE and frame.data in (1000, 1001)
            if frame.type is WSMsgType.CLOSING:
                await writing
        finally:
            writing.cancel()
            self._lines.discard(line)
            self._detach(line, ended=ended)
        return socket

    def _listening(self, user: User, intent: Intent | None) -> list[_Session]:
        return [s for s in self._sessions.get(user, []) if not intent or s.intents & intent]

    def _relay(self, session: _Session, name: str, data: Json) -> None:
        bot, faults = session.bot, session.bot.faults
        if self.to_lose.get(bot):
            self.to_lose[bot] -= 1
            return
        # Only a drop by chance cuts the gateway. One that a test ordered is kept for the next REST
        # call.
        if session.line and not faults.next:
            if faults.strikes("drop_before"):
                self.disconnect(bot, resumable=True)
            elif faults.strikes("drop_after"):
                self.disconnect(bot, resumable=False)
        if faults.strikes("late"):
            asyncio.get_running_loop().call_later(
                LATE_BY / self._speed, session.dispatch, name, data
            )
            return
        session.dispatch(name, data)
        if faults.strikes("repeat"):
            session.dispatch(name, data)

    def _obey(self, line: _Line, frame: Json) -> None:
        op = frame["op"]
        if op == Op.HEARTBEAT:
            asyncio.get_running_loop().call_later(_ROUND_TRIP, line.send, Op.HEARTBEAT_ACK)
        elif op == Op.REQUEST_MEMBERS:
            self._send_members(line, frame["d"])
        elif op in (Op.IDENTIFY, Op.RESUME):
            bot = self._bots.get(frame["d"]["token"].removeprefix("Bot "))
            if bot is None:
                line.close(4004)
            elif op == Op.IDENTIFY:
                self._identify(line, bot, int(frame["d"]["intents"]))
            else:
                self._resume(line, bot, frame["d"]["session_id"], frame["d"]["seq"] or 0)

    def _identify(self, line: _Line, bot: User, intents: int) -> None:
        if intents & (PRIVILEGED ^ bot.switched_on).value:
            line.close(4014)
            return
        session = _Session(bot, intents, line)
        earlier = self._sessions.get(bot, [])
        cut_off = [each for each in earlier if not each.line][-_SESSIONS_KEPT:]
        self._sessions[bot] = [*cut_off, *(each for each in earlier if each.line), session]
        guilds = self._guilds_of(bot)
        ready = {
            "v": 10,
            "user": wire.user(bot),
            "application": wire.application(bot),
            "guilds": [{"id": guild["id"], "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": self.url,
        }
        session.dispatch("READY", ready)
        for guild in guilds:
            session.dispatch("GUILD_CREATE", {**guild, "unavailable": False})
        bot.online.set()

    def _resume(self, line: _Line, bot: User, wanted: str, after: int) -> None:
        session = next((each for each in self._sessions.get(bot, []) if each.id == wanted), None)
        if session is None or session.sequence - after > len(session.events):
            line.send(Op.INVALID_SESSION, False)
            return
        session.line = line
        for sequence, name, data in session.events:
            if sequence > after:
                line.send(Op.DISPATCH, data, t=name, s=sequence)
        session.dispatch("RESUMED", {})
        bot.online.set()

    def _send_members(self, line: _Line, asked: Json) -> None:
        prefix = (asked.get("query") or "").lower()
        ids = {str(each) for each in asked.get("user_ids") or []}
        for session in self._sessions_on(line):
            members = [
                member
                for guild in self._guilds_of(session.bot)
                if guild["id"] == str(asked["guild_id"])
                for member in guild["members"]
                if member["user"]["username"].startswith(prefix)
                and (not ids or member["user"]["id"] in ids)
            ]
            echo = {"guild_id": str(asked["guild_id"]), "nonce": asked.get("nonce")}
            chunk = {**echo, "members": members, "chunk_index": 0, "chunk_count": 1}
            session.dispatch("GUILD_MEMBERS_CHUNK", chunk)

    def _sessions_on(self, line: _Line) -> list[_Session]:
        return [each for own in self._sessions.values() for each in own if each.line is line]

    def _detach(self, line: _Line, *, ended: bool) -> None:
        for session in self._sessions_on(line):
            session.line = None
            own = self._sessions[session.bot]
            if ended:
                own.remove(session)
            if not any(each.line for each in own):
                session.bot.online.clear()
