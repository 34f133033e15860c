"""A Bot API server on loopback that hosts several bots in several groups."""

from adapters.local.telegram.platform import LocalTelegram

__all__ = ["LocalTelegram"]
