"""The WebSocket side: sessions, their events in sequence, resuming, and faults on the way."""

import asyncio
import json
import secrets
from collections import deque
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum

from aiohttp import WSMsgType, web

from adapters.local.discord import wire
from adapters.local.discord.model import PRIVILEGED, Guild, Intent, User
from adapters.local.platform import Json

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


class _Socket:
    """One WebSocket. Frames queue here, so that they leave in order and no sender waits."""

    def __init__(self, websocket: web.WebSocketResponse) -> None:
        self._websocket = websocket
        self._frames: asyncio.Queue[str | int] = asyncio.Queue()

    def send(self, op: Op, data: object = None, **more: object) -> None:
        self._frames.put_nowait(json.dumps({"op": op, "d": data, **more}))

    def close(self, code: int) -> None:
        self._frames.put_nowait(code)

    async def write(self) -> None:
        with suppress(ConnectionError):
            while isinstance(frame := await self._frames.get(), str):
                await self._websocket.send_str(frame)
            await self._websocket.close(code=frame)


@dataclass(eq=False, slots=True)
class _Session:
    bot: User
    intents: int
    socket: _Socket | None
    id: str = field(default_factory=lambda: secrets.token_hex(16))
    sequence: int = 0
    events: deque[tuple[int, str, Json]] = field(default_factory=lambda: deque(maxlen=_REPLAYABLE))

    def dispatch(self, name: str, data: Json) -> None:
        self.sequence += 1
        self.events.append((self.sequence, name, data))
        if self.socket:
            self.socket.send(Op.DISPATCH, data, t=name, s=self.sequence)


class Gateway:
    def __init__(self, speed: float, bots: dict[str, User], guilds: dict[int, Guild]) -> None:
        self.url = ""
        self._speed = speed
        self._bots = bots
        self._guilds = guilds
        self._sessions: list[_Session] = []
        self._sockets: set[_Socket] = set()

    def send(self, users: Collection[User], intent: Intent | None, name: str, data: Json) -> None:
        """Send an event about the server or a command. No fault is applied to these."""
        for session in self._sessions_of(users, intent):
            session.dispatch(name, data)

    def send_unreliably(
        self, users: Collection[User], intent: Intent, name: str, data: Json
    ) -> None:
        """Send an event about a message, which may come twice, late or never."""
        for session in self._sessions_of(users, intent):
            hidden = "content" in data and not session.intents & Intent.MESSAGE_CONTENT
            shown = wire.without_content(data, session.bot) if hidden else data
            self._dispatch_with_faults(session, name, shown)

    def disconnect(self, bot: User, *, resumable: bool) -> None:
        for session in self._sessions_of([bot]):
            if session.socket:
                session.socket.close(4000 if resumable else 4009)
                session.socket = None
            if not resumable:
                self._sessions.remove(session)
        bot.online.clear()

    async def close(self, _app: web.Application) -> None:
        for socket in self._sockets:
            socket.close(1001)

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        websocket = web.WebSocketResponse(compress=False, timeout=0.5)
        await websocket.prepare(request)
        socket = _Socket(websocket)
        self._sockets.add(socket)
        writing = asyncio.create_task(socket.write())
        socket.send(Op.HELLO, {"heartbeat_interval": 41250})
        ended = False
        try:
            while (frame := await websocket.receive()).type is WSMsgType.TEXT:
                try:
                    self._handle(socket, json.loads(frame.data))
                except (ValueError, KeyError, TypeError, AttributeError):
                    socket.close(4002)
            ended = frame.type is WSMsgType.CLOSE and frame.data in (1000, 1001)
            if frame.type is WSMsgType.CLOSING:
                await writing
        finally:
            writing.cancel()
            self._sockets.discard(socket)
            self._detach(socket, ended=ended)
        return websocket

    def _sessions_of(self, users: Collection[User], intent: Intent | None = None) -> list[_Session]:
        own = (session for session in self._sessions if session.bot in users)
        return [session for session in own if not intent or session.intents & intent]

    def _dispatch_with_faults(self, session: _Session, name: str, data: Json) -> None:
        bot, faults = session.bot, session.bot.faults
        if bot.events_to_lose:
            bot.events_to_lose -= 1
            return
        # Only a drop by chance cuts the gateway. One that a test ordered is kept for the next REST
        # call.
        if session.socket and not faults.next:
            if faults.strikes("drop_before"):
                self.disconnect(bot, resumable=True)
            elif faults.strikes("drop_after"):
                self.disconnect(bot, resumable=False)
        if faults.strikes("late"):
            delay = LATE_BY / self._speed
            asyncio.get_running_loop().call_later(delay, session.dispatch, name, data)
            return
        session.dispatch(name, data)
        if faults.strikes("repeat"):
            session.dispatch(name, data)

    def _handle(self, socket: _Socket, frame: Json) -> None:
        op = frame["op"]
        if op == Op.HEARTBEAT:
            asyncio.get_running_loop().call_later(_ROUND_TRIP, socket.send, Op.HEARTBEAT_ACK)
        elif op == Op.REQUEST_MEMBERS:
            self._send_members(socket, frame["d"])
        elif op in (Op.IDENTIFY, Op.RESUME):
            bot = self._bots.get(frame["d"]["token"].removeprefix("Bot "))
            if bot is None:
                socket.close(4004)
            elif op == Op.IDENTIFY:
                self._identify(socket, bot, int(frame["d"]["intents"]))
            else:
                self._resume(socket, bot, frame["d"]["session_id"], frame["d"]["seq"] or 0)

    def _identify(self, socket: _Socket, bot: User, intents: int) -> None:
        if intents & (PRIVILEGED ^ bot.switched_on).value:
            socket.close(4014)
            return
        cut_off = [each for each in self._sessions_of([bot]) if not each.socket]
        for old in cut_off[:-_SESSIONS_KEPT]:
            self._sessions.remove(old)
        session = _Session(bot, intents, socket)
        self._sessions.append(session)
        guilds = [wire.guild(guild, bot) for guild in self._guilds.values() if bot in guild.members]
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

    def _resume(self, socket: _Socket, bot: User, wanted: str, after: int) -> None:
        session = next((each for each in self._sessions_of([bot]) if each.id == wanted), None)
        if session is None or session.sequence - after > len(session.events):
            socket.send(Op.INVALID_SESSION, False)
            return
        session.socket = socket
        for sequence, name, data in session.events:
            if sequence > after:
                socket.send(Op.DISPATCH, data, t=name, s=sequence)
        session.dispatch("RESUMED", {})
        bot.online.set()

    def _send_members(self, socket: _Socket, asked: Json) -> None:
        prefix = (asked.get("query") or "").lower()
        ids = {str(each) for each in asked.get("user_ids") or []}
        for session in self._sessions_on(socket):
            members = [
                wire.member(guild, who)
                for guild in self._guilds.values()
                if str(guild.id) == str(asked["guild_id"]) and session.bot in guild.members
                for who in guild.members
                if who.author.handle[1:].startswith(prefix) and (not ids or who.author.id in ids)
            ]
            echo = {"guild_id": str(asked["guild_id"]), "nonce": asked.get("nonce")}
            chunk = {**echo, "members": members, "chunk_index": 0, "chunk_count": 1}
            session.dispatch("GUILD_MEMBERS_CHUNK", chunk)

    def _sessions_on(self, socket: _Socket) -> list[_Session]:
        return [session for session in self._sessions if session.socket is socket]

    def _detach(self, socket: _Socket, *, ended: bool) -> None:
        for session in self._sessions_on(socket):
            session.socket = None
            if ended:
                self._sessions.remove(session)
            if not any(each.socket for each in self._sessions_of([session.bot])):
                session.bot.online.clear()
