"""One call by one bot, and the things that its parameters name."""

from dataclasses import dataclass

from adapters.local.telegram.model import Bot, Group, Message
from adapters.local.telegram.wire import ApiError, Params, bad_request
from adapters.local.telegram.world import World


@dataclass(frozen=True, slots=True)
class Call:
    world: World
    bot: Bot
    params: Params

    def group(self) -> Group:
        if not self.params.text("chat_id"):
            raise bad_request("chat_id is empty")
        group = self.world.groups.get(self.params.number("chat_id"))
        if group is None or self.bot not in group.statuses:
            raise bad_request("chat not found")
        if group.moved_to:
            reason = "group chat was upgraded to a supergroup chat"
            raise bad_request(reason, migrate_to_chat_id=group.moved_to.id)
        if not group.has(self.bot):
            raise ApiError(403, "Forbidden: bot was kicked from the supergroup chat")
        return group

    def message(self, purpose: str) -> Message:
        message = self.group().messages.get(self.params.number("message_id"))
        if message is None:
            raise bad_request(f"message to {purpose} not found")
        return message

    def parent(self, group: Group) -> Message | None:
        reply = Params(self.params.nested("reply_parameters", dict) or {})
        number = reply.number("message_id") or self.params.number("reply_to_message_id")
        optional = any(given.flag("allow_sending_without_reply") for given in (reply, self.params))
        if number and number not in group.messages and not optional:
            raise bad_request("message to be replied not found")
        return group.messages.get(number)

    def topic(self, group: Group) -> Message | None:
        number = self.params.number("message_thread_id")
        topic = group.messages.get(number)
        if number and not (topic and "forum_topic_created" in topic.content):
            raise bad_request("message thread not found")
        return topic
