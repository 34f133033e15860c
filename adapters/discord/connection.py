"""A discord.py client that signs in and stays on the gateway.

Whatever the library or the network raises becomes a chat error that names the cause and the fix.
The library's own wording is never passed on, because it can hold an address with a token in it.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import aiohttp
import discord
from discord.gateway import DiscordWebSocket
from discord.http import Route
from yarl import URL

from adapters.chat import ChatError, InDoubtError, RefusedError, UnavailableError
from adapters.retrying import with_retries
from adapters.tls import trusted_certificates

T = TypeVar("T")

PORTAL = "https://discord.com/developers/applications"
WRONG_TOKEN = (
    f"Discord does not accept the bot's token. Open the application at {PORTAL}, choose Bot, "
    "Reset Token, and use the new token."
)
INTENT_OFF = (
    f"The bot may not read messages. Open the application at {PORTAL}, choose Bot, and switch "
    "on Message Content Intent."
)
COPY_ID = (
    "Switch on Developer Mode in Discord's Advanced settings, then right-click the channel and "
    "choose Copy Channel ID."
)

_FIXES = {
    10003: f"there is no such channel. {COPY_ID}",
    10008: "the message has been deleted. Send a new one.",
    10015: "the command has expired. Give it again.",
    50001: "the bot has no access. Add it to the server with its invite link, give it View "
    "Channel, and in a private thread mention it to add it.",
    50013: "the bot lacks a permission. In the channel's settings give it Send Messages, Send "
    "Messages in Threads, Attach Files and Read Message History.",
    50027: "the command has expired. Give it again.",
    50083: "the thread is archived. Reopen it.",
    160005: "the thread is locked. Unlock it.",
}
_RETRY_PAUSES = (0.02, 0.1, 0.3)


@contextmanager
def explained(action: str, *, posts: bool = False) -> Iterator[None]:
    """`action` follows "could not". An action that `posts` is in doubt without a clear answer."""
    unanswered = InDoubtError if posts else UnavailableError
    try:
        yield
    except discord.LoginFailure:
        raise RefusedError(WRONG_TOKEN) from None
    except discord.RateLimited as limit:
        text = f"Could not {action}: Discord's rate limit. Wait {limit.retry_after:.0f} s."
        raise UnavailableError(text, limit.retry_after) from None
    except discord.DiscordServerError as error:
        text = f"Could not {action}: Discord has a fault (HTTP {error.status}). Try again."
        raise unanswered(text) from None
    except discord.HTTPException as error:
        raise _refusal(action, error) from None
    except aiohttp.ClientConnectorError as error:
        text = f"Could not {action}: {error.host} is out of reach. Check the network and API URL."
        raise UnavailableError(text) from None
    except (aiohttp.ClientError, OSError, RuntimeError):  # the last is a closed session's
        text = f"Could not {action}: the connection to Discord broke or timed out. Try again."
        raise unanswered(text) from None
    except (discord.InvalidData, LookupError, TypeError, ValueError):
        text = f"Could not {action}: the answer was not Discord's. Check the network and API URL."
        raise unanswered(text) from None


async def retried(action: str, call: Callable[[], Awaitable[T]]) -> T:
    """Make a call that is safe to repeat, and retry it after a brief fault."""

    async def attempt() -> T:
        with explained(action):
            return await call()

    return await with_retries(attempt, _RETRY_PAUSES)


def _refusal(action: str, error: discord.HTTPException) -> ChatError:
    if error.status == 401 and error.code not in _FIXES:
        return RefusedError(WRONG_TOKEN)
    if error.status == 429:
        wait = error.response.headers.get("Retry-After", "")
        text = f"Could not {action}: Discord's rate limit. Try again later."
        return UnavailableError(text, float(wait) if wait.isdecimal() else None)
    if error.code:
        reason = _FIXES.get(error.code, f"Discord says {error.text!r} (error {error.code}).")
    else:
        reason = f"the server answered HTTP {error.status}. Check the API URL."
    return RefusedError(f"Could not {action}: {reason}")


# The library's log is silenced. Its warnings (no voice support, a rate limit obeyed) need no
# action, and its debug lines hold the tokens of slash commands.
logging.getLogger("discord").setLevel(logging.CRITICAL)

CLOCK_TOLERANCE = timedelta(seconds=2)  # a Date header is no more exact than this
REQUEST_TIMEOUT = 15.0
_FINAL_CLOSE_CODES = {4004: WRONG_TOKEN, 4014: INTENT_OFF}


class GatewayClient(discord.Client):
    def __init__(self, api_url: str | None) -> None:
        self._wanted = discord.Intents(
            guilds=True, guild_messages=True, guild_reactions=True, message_content=True
        )
        trace = aiohttp.TraceConfig()
        trace.on_request_end.append(self._compare_clocks)
        super().__init__(
            intents=self._wanted,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            guild_ready_timeout=0,  # `Rooms` does its own waiting, for just the server it needs
            max_ratelimit_timeout=30,
            http_trace=trace,
        )
        self.sessions = 0  # a new session, unlike a resumed one, does not replay what was missed
        self.changed = asyncio.Event()  # set when the gateway comes, goes or brings something
        self._online = False
        self._settled = asyncio.Event()  # online, or refused for good
        self._refusal: str | None = None
        self._skew = timedelta()
        self._connecting: asyncio.Task[None] | None = None
        self._direct_requests(api_url)

    async def sign_in(self, token: str) -> discord.ClientUser:
        async def login() -> None:
            await self.http.close()  # each attempt opens a new HTTP session
            self.http.connector = aiohttp.TCPConnector(limit=0, ssl=trusted_certificates())
            await self.login(token)

        await retried("sign in", login)
        # Asking for a privileged intent that is off ends the connection, and this one is optional.
        flags = self.application_flags
        self._wanted.members = flags.gateway_guild_members or flags.gateway_guild_members_limited
        assert self.user
        return self.user

    async def go_online(self) -> None:
        async def address() -> URL:
            return URL((await self.http.request(Route("GET", "/gateway")))["url"])

        gateway = await retried("find the gateway", address)
        self._connecting = asyncio.create_task(self._stay_connected(gateway))
        await self.require_online(REQUEST_TIMEOUT)

    async def sign_out(self) -> None:
        if self._connecting:
            self._connecting.cancel()
            await asyncio.wait([self._connecting])
        self._set_online(False)
        with suppress(TimeoutError):
            await asyncio.wait_for(self.close(), 2)
        await self.http.close()

    async def require_online(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._settled.wait()
        if self._refusal:
            raise RefusedError(self._refusal)
        if not self._online:
            raise UnavailableError("The connection to Discord is down. Check the network.")

    def snowflake(self, moment: datetime | None = None) -> int:
        """The lowest id that Discord gives at a moment on this machine's clock, or now."""
        return discord.utils.time_snowflake((moment or datetime.now(UTC)) + self._skew)

    async def on_connect(self) -> None:
        self.sessions += 1
        self._set_online(True)

    async def on_resumed(self) -> None:
        self._set_online(True)

    def _set_online(self, online: bool) -> None:
        self._online = online
        if online or self._refusal:
            self._settled.set()
        else:
            self._settled.clear()
        self.changed.set()

    async def _stay_connected(self, gateway: URL) -> None:
        """Replaces discord.py's `connect`, which is too slow to reconnect.

        That waits 5 s before a new session, and backs off to 17 minutes.
        """
        failures = 0
        while not self._refusal:
            longest_pause = 90.0  # Discord resets a token that starts 1,000 sessions in a day
            try:
                await self._listen(gateway, failures)
            except discord.ConnectionClosed as closed:
                self._refusal = _FINAL_CLOSE_CODES.get(closed.code)
            except (aiohttp.ClientError, OSError):
                longest_pause = 2.0
            except Exception:  # asked to reconnect, or an event that discord.py cannot parse
                await asyncio.sleep(0)  # lets a pending on_connect run first
            failures = 0 if self._online else min(failures + 1, 12)
            self._set_online(False)
            if self.ws:
                await self.ws.close(4000)  # any code but 1000 keeps the session resumable
            await asyncio.sleep(min(0.025 * 2**failures, longest_pause))

    async def _listen(self, gateway: URL, failures: int) -> None:
        last = self.ws if self.ws and self.ws.session_id else None
        async with asyncio.timeout(REQUEST_TIMEOUT):
            self.ws = await DiscordWebSocket.from_client(
                self,
                initial=True,
                gateway=last.gateway if last and failures < 3 else gateway,
                resume=last is not None,
                session=last.session_id if last else None,
                sequence=last.sequence if last else None,
            )
        while True:
            await self.ws.poll_event()

    def _direct_requests(self, api_url: str | None) -> None:
        """Send this client's requests to another API URL.

        Setting Route.BASE would send the token of every client in the process there.
        """
        base = Route.BASE
        if api_url:
            base = api_url.rstrip("/").removesuffix("/v10").removesuffix("/api") + "/api/v10"
        request = self.http.request
        timeout = aiohttp.ClientTimeout(total=REQUEST_TIMEOUT)

        async def directed(route: Route, **options: Any) -> Any:
            route.url = route.url.replace(Route.BASE, base, 1)
            return await request(route, timeout=timeout, **options)

        self.http.request = directed  # type: ignore[method-assign]

    async def _compare_clocks(
        self, _session: object, _context: object, ended: aiohttp.TraceRequestEndParams
    ) -> None:
        if "/api/" not in ended.url.path:
            return  # a cached file's Date header is old, so it cannot tell the time
        with suppress(TypeError, ValueError):
            skew = parsedate_to_datetime(ended.response.headers.get("Date", "")) - datetime.now(UTC)
            self._skew = skew if abs(skew) > CLOCK_TOLERANCE else timedelta()
