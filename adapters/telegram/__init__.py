"""Telegram behind the chat interface."""

from adapters.telegram.chat import TelegramChat

__all__ = ["TelegramChat"]
