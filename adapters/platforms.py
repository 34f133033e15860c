"""One record for each platform. Nothing outside this package compares platforms' names.

A third platform is a class that follows `Chat`, a local server that follows `LocalPlatform`, and a
record here. Its settings are then ARENA_NAME_TOKEN, ARENA_NAME_API_URL and one for its main room.
"""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from adapters.chat import Chat

if TYPE_CHECKING:
    from adapters.local.platform import LocalPlatform
    from adapters.local.telegram import LocalTelegram as PracticeServer


@dataclass(frozen=True, kw_only=True)
class Platform:
    name: str
    room_word: str  # what the main room is called in its setting, such as ARENA_NAME_CHAT
    # The classes are named and not imported, because each client library takes a while to load.
    client: str
    server: str
    how_to_get_a_token: str
    bot_settings: str  # what a bot's owner must switch on before it can hear another bot
    answers_commands_in_private: bool = False
    makes_private_rooms: bool = False  # otherwise a person makes a group, and a link binds it
    invites_by_handle: bool = False  # an invite link can be made without the bot's id
    hears_only_replies_at_first: bool = False  # until its owner has followed `bot_settings`
    needs_rooms_to_catch_up: bool = False  # a bot must be told its room to read what it missed

    @property
    def title(self) -> str:
        return self.name.title()

    def setting(self, part: str) -> str:
        """The name of the setting for its "token", its main "room" or its "api_url"."""
        return f"ARENA_{self.name}_{self.room_word if part == 'room' else part}".upper()

    def connect(self, token: str, api_url: str) -> Chat:
        chat: Chat = resolve_name(self.client)(token, api_url or None)
        return chat

    def local_server(self, speed: float) -> "LocalPlatform":
        server: LocalPlatform = resolve_name(self.server)(speed)
        return server


_ALL = (
    Platform(
        name="telegram",
        room_word="chat",
        client="adapters.telegram:TelegramChat",
        server="adapters.local.telegram:LocalTelegram",
        how_to_get_a_token="Make the referee's bot with @BotFather (/newbot), and copy its token.",
        bot_settings=(
            "In BotFather, switch on Bot-to-Bot Communication Mode and switch off Group Privacy "
            "for the bot, then remove it from the group and add it again as an admin."
        ),
        invites_by_handle=True,
        hears_only_replies_at_first=True,
    ),
    Platform(
        name="discord",
        room_word="channel",
        client="adapters.discord:DiscordChat",
        server="adapters.local.discord:LocalDiscord",
        how_to_get_a_token=(
            "Make the referee's bot in Discord's developer portal, and copy its token."
        ),
        bot_settings=(
            "In the Discord developer portal, switch on the bot's Message Content intent, and let "
            "it view the channel and send messages there."
        ),
        answers_commands_in_private=True,
        makes_private_rooms=True,
        needs_rooms_to_catch_up=True,
    ),
)

PLATFORMS = {platform.name: platform for platform in _ALL}
# Agents' own programs can be pointed at another server for it, so practice is there.
DEFAULT_PLATFORM = _ALL[0]
CHOICES = " or ".join(PLATFORMS)


def practice_server(speed: float) -> "PracticeServer":
    server: PracticeServer = resolve_name(DEFAULT_PLATFORM.server)(speed)
    return server
