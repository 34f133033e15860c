"""Telegram's rules for which bot hears which message."""

from dataclasses import dataclass

from adapters.local.telegram.model import Bot, Message


@dataclass(slots=True)
class Delivery:
    """Telegram does not say whether a bot's edits and rich messages reach other bots."""

    edits: bool
    rich: bool

    def deliver(self, message: Message) -> None:
        kind = "edited_message" if message.edit_date else "message"
        shown = message.json()
        for bot in message.group.bots():
            if self._reaches(message, bot):
                bot.inbox.put(kind, shown)

    def _reaches(self, message: Message, bot: Bot) -> bool:
        if message.service:
            return True
        sender, group = message.sender, message.group
        target = _command_target(message)
        replied_to = message.parent is not None and message.parent.sender is bot
        addressed = replied_to or target == bot.username.lower()
        hears_all = group.is_admin(bot) or not bot.privacy
        if not isinstance(sender, Bot):
            return hears_all or addressed or (target == "" and group.last_bot is bot)
        if sender is bot or self._withheld(message):
            return False
        return (bot.bot_to_bot or sender.bot_to_bot) if addressed else bot.bot_to_bot and hears_all

    def _withheld(self, message: Message) -> bool:
        if message.edit_date and not self.edits:
            return True
        return "rich_message" in message.content and not self.rich


def _command_target(message: Message) -> str | None:
    """The bot named in a leading command, "" if it names none, or None if it is no command."""
    for entity in message.content.get("entities", ()):
        if entity["type"] == "bot_command" and entity["offset"] == 0:
            command: str = message.content["text"][: entity["length"]]
            return command.partition("@")[2].lower()
    return None
