"""The Bot API's methods that post, change and fetch messages."""

from adapters.local.telegram.call import Call
from adapters.local.telegram.content import caption_content, rich_content, text_content
from adapters.local.telegram.wire import Json, Upload, bad_request

_MAX_DOWNLOAD_BYTES = 20 * 1024 * 1024


def send_message(call: Call) -> Json:
    return _send(call, text_content(call.params))


def send_rich_message(call: Call) -> Json:
    return _send(call, rich_content(call.params))


def send_document(call: Call) -> Json:
    files = call.world.files
    file = call.params.upload("document") or files.get(call.params.text("document"))
    if file is None:
        raise bad_request("there is no document in the request")
    if not file.content:
        raise bad_request("file must be non-empty")
    file_id = f"file_{call.world.first_id}_{len(files)}"
    document = _file_json(file_id, file) | {"file_name": file.name}
    sent = _send(call, {"document": document} | caption_content(call.params), file)
    files[file_id] = file
    return sent


def get_file(call: Call) -> Json:
    file_id = call.params.text("file_id")
    file = call.world.files.get(file_id)
    if file is None:
        raise bad_request("invalid file_id")
    if len(file.content) > _MAX_DOWNLOAD_BYTES:
        raise bad_request("file is too big")
    return _file_json(file_id, file) | {"file_path": f"documents/{file_id}"}


def edit_message_text(call: Call) -> Json:
    message = call.message("edit")
    if message.sender is not call.bot or message.service:
        raise bad_request("message can't be edited")
    if message.file:
        raise bad_request("there is no text in the message to edit")
    if call.params.nested("rich_message", dict):
        content = rich_content(call.params)
    else:
        content = text_content(call.params, too_long="MESSAGE_TOO_LONG")
    if content == message.content:
        raise bad_request(
            "message is not modified: specified new message content and reply markup are "
            "exactly the same as a current content and reply markup of the message"
        )
    call.world.edit(message, content)
    return message.json()


def delete_message(call: Call) -> bool:
    """No bot is told of a deletion."""
    message = call.message("delete")
    if message.sender is not call.bot:
        raise bad_request("message can't be deleted")
    del message.group.messages[message.id]
    return True


def set_message_reaction(call: Call) -> bool:
    """Checked and dropped: no bot is told of another's reaction."""
    call.message("react")
    return True


def send_chat_action(call: Call) -> bool:
    """Checked and dropped: no bot sees another typing."""
    call.group()
    return True


def create_forum_topic(call: Call) -> Json:
    group, name = call.group(), call.params.text("name")
    if not group.forum:
        raise bad_request("the chat is not a forum")
    if not group.may_manage_topics(call.bot):
        raise bad_request("not enough rights to create a topic")
    topic = {"name": name[:128], "icon_color": 0x6FB9F0}
    opening = call.world.post(group, call.bot, {"forum_topic_created": topic}, service=True)
    call.bot.faults.on_new_room()
    return topic | {"message_thread_id": opening.id}


def _send(call: Call, content: Json, file: Upload | None = None) -> Json:
    group = call.group()
    if group.statuses[call.bot] == "restricted":
        raise bad_request("not enough rights to send text messages to the chat")
    parent, topic = call.parent(group), call.topic(group)
    call.world.count_send(group, call.bot)
    return call.world.post(group, call.bot, content, parent=parent, topic=topic, file=file).json()


def _file_json(file_id: str, file: Upload) -> Json:
    return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(file.content)}


METHODS = (
    send_message,
    send_rich_message,
    send_document,
    get_file,
    edit_message_text,
    delete_message,
    set_message_reaction,
    send_chat_action,
    create_forum_topic,
)
