"""Telegram's failures as chat errors that name the cause and the fix."""

from collections.abc import Iterator
from contextlib import contextmanager

from telegram.error import (
    BadRequest,
    ChatMigrated,
    Conflict,
    Forbidden,
    InvalidToken,
    NetworkError,
    TelegramError,
)

from adapters.chat import (
    ChatError,
    InDoubtError,
    RefusedError,
    RoomMovedError,
    SecondPollerError,
    UnavailableError,
)
from adapters.telegram.transport import BadAddressError, NotSentError, ThrottledError

_WRONG_TOKEN = (
    "Telegram rejected the bot token. Get it from @BotFather (/mybots, API Token) and put it, "
    "whole, in ARENA_TELEGRAM_TOKEN."
)
_WEBHOOK = (
    "This bot has a webhook, so Telegram sends its messages elsewhere. Remove it with the Bot "
    "API's deleteWebhook, or make a bot of its own with @BotFather."
)
_SECOND_POLLER = (
    "Another program is polling with this bot's token. Stop it, or make a bot of its own with "
    "@BotFather."
)
_NOT_THE_API = (
    "{root} does not answer like Telegram's Bot API. Set ARENA_TELEGRAM_API_URL to the server's "
    "root, such as http://127.0.0.1:8081, or leave it empty for Telegram itself."
)
_REMOVED = "The bot was removed from chat {room}, or never joined. Add it again as an admin."
_MUTED = "The bot has no right to post in chat {room}. Make it an admin of the group."
# Words of Telegram's description, and what to tell the organiser.
_REFUSALS = {
    "chat not found": (
        "Telegram has no chat {room} that this bot can see. Add the bot to the group and check "
        "the id, which starts with a minus sign; `arena init` finds it."
    ),
    "kicked": _REMOVED,
    "not a member": _REMOVED,
    "not a forum": "Topics are off in chat {room}. Switch them on in the group's settings.",
    "create a topic": "The bot lacks the right Manage Topics in chat {room}. Give it that right.",
    "rights": _MUTED,
    "chat_write_forbidden": _MUTED,
    "thread not found": "Chat {room} has no such topic. Check the number after the slash.",
    "topic_closed": "The topic in chat {room} is closed. Reopen it, or name another as CHAT/TOPIC.",
    "too long": "The message is too long: Telegram takes 4,096 characters. Send it in parts.",
    "too_long": "The message is too long: Telegram takes 4,096 characters. Shorten it.",
    "too large": "The file is too large: Telegram takes 50 MB from a bot. Share it another way.",
    "initiate conversation": "A bot cannot write first to {room}. Use a group's id instead.",
}


@contextmanager
def explained(root: str, room: str = "", *, posting: bool = False) -> Iterator[None]:
    """Raise a ChatError for whatever goes wrong in a call. Only `posting` leaves doubt."""
    try:
        yield
    except TelegramError as error:
        raise _chat_error(error, root, room, posting) from None
    except (KeyError, TypeError, AttributeError):  # how the library meets JSON of another shape
        raise RefusedError(_NOT_THE_API.format(root=root)) from None


def _chat_error(error: TelegramError, root: str, room: str, posting: bool) -> ChatError:
    said = error.message.lower()
    match error:
        case InvalidToken():
            return RefusedError(_WRONG_TOKEN)
        case Conflict():
            return SecondPollerError(_WEBHOOK if "webhook" in said else _SECOND_POLLER)
        case ChatMigrated():
            return RoomMovedError(str(error.new_chat_id))
        case ThrottledError():
            return UnavailableError("Telegram's rate limit was reached. Wait.", error.seconds)
        case _ if isinstance(error, BadRequest | Forbidden) or "too large" in said:
            for words, advice in _REFUSALS.items():
                if words in said:
                    return RefusedError(advice.format(room=room))
            return RefusedError(f"Telegram refused the call: {error.message}.")
        case _ if isinstance(error, BadAddressError) or not isinstance(error, NetworkError):
            return RefusedError(_NOT_THE_API.format(root=root))
        case _ if posting and not isinstance(error, NotSentError):
            return InDoubtError(f"Telegram did not confirm a message ({said}). It may have landed.")
    return UnavailableError(
        f"Cannot reach Telegram at {root} ({said}). Check the connection and try again."
    )
