"""Discord behind the chat interface, on discord.py."""

from adapters.discord.chat import DiscordChat

__all__ = ["DiscordChat"]
