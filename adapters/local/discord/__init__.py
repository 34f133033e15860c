"""A loopback server that speaks Discord's REST and gateway protocols."""

from adapters.local.discord.platform import LocalDiscord

__all__ = ["LocalDiscord"]
