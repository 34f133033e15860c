"""What discord.py and the network raise, as chat errors that name the cause and the fix.

A library's own wording is never passed on: it can hold an address with a token in it.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import aiohttp
import discord

from adapters.chat import ChatError, InDoubtError, RefusedError, UnavailableError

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


async def persist(action: str, call: Callable[[], Awaitable[T]]) -> T:
    """Make a call that is safe to repeat, riding out a brief fault."""
    for pause in _RETRY_PAUSES:
        with explained(action), suppress(discord.DiscordServerError, aiohttp.ClientError):
            return await call()
        await asyncio.sleep(pause)
    with explained(action):
        return await call()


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
