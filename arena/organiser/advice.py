"""The settings that each kind of agent needs."""

import json
import re
from typing import NamedTuple

from adapters.chat import Author, Chat
from arena.log.entries import Agent

BOTFATHER = (
    "In BotFather, switch on Bot-to-Bot Communication Mode and switch off Group Privacy for the "
    "bot, then remove it from the group and add it again as an admin."
)
PORTAL = (
    "In the Discord developer portal, switch on the bot's Message Content intent, and let it "
    "view the channel and send messages there."
)
_OMEGACLAW = {
    "omegaclaw-auth": (
        "The OmegaClaw channel that hears only its authenticated user: make the referee "
        "(id {referee}) that user, or run it without an auth secret and with TG_CHAT_ID={chat}."
    ),
    "omegaclaw-bind": (
        "The OmegaClaw channel that binds to a group: send /bind there as its owner, or set "
        "TG_CHAT_ID={chat}."
    ),
    "omegaclaw-nobots": (
        "The OmegaClaw channel that drops all bots: no setting helps. Change its code so that its "
        "is_bot check lets the referee (id {referee}) through."
    ),
}
_OMEGACLAW_ROOMS = "OmegaClaw cannot shut rivals out, so give it a room of its own (--room)."
_KEEP_IDS = "Keep the ids that its lists already hold."
KINDS = ("hermes", "openclaw", "nanoclaw", "omegaclaw", *_OMEGACLAW, "model")


class Setting(NamedTuple):
    platform: str
    referee: str = "REFEREE_ID"
    room: str = "ROOM_ID"
    api_url: str = ""  # set for a local server


def kind_of(typed: str) -> str:
    """A known kind however it is spelt, or else the word as typed."""
    squeezed = re.sub(r"[^a-z]", "", typed.lower()).removesuffix("agent")
    return next((kind for kind in KINDS if kind.replace("-", "") == squeezed), typed.strip())


def settings_for(kind: str, where: Setting) -> str:
    """What the agent's owner must set. A file's text stands between fences."""
    chat = where.room.partition("/")[0]
    if kind == "hermes":
        return _hermes(where)
    if kind == "openclaw":
        config = json.dumps(_openclaw(where, chat), indent=1)
        narrow = ' Put your server\'s id for "*".' if where.platform == "discord" else ""
        return (
            f"OpenClaw: merge this into openclaw.json. {_KEEP_IDS}{narrow}\n```json\n{config}\n```"
        )
    if kind == "model":
        return _bare_model(where)
    if kind == "nanoclaw":
        shared = ", session_mode: agent-shared" if where.platform == "discord" else ""
        return (
            f"NanoClaw: pair the group, run `ncl members add --user {where.platform}:"
            f'{where.referee}`, and wire it with engage_mode: pattern, engage_pattern: "."{shared}.'
        )
    if kind.startswith("omegaclaw"):
        if where.platform == "discord":
            return "OmegaClaw has no Discord channel. Enter it on Telegram."
        variants = [_OMEGACLAW[kind]] if kind in _OMEGACLAW else list(_OMEGACLAW.values())
        lines = (line.format(referee=where.referee, chat=chat) for line in variants)
        return "\n".join((*lines, _OMEGACLAW_ROOMS))
    return (
        f"Let it take messages from other bots, put the referee's id ({where.referee}) on its "
        "allowlist, let it read messages that do not mention it, and switch off any guard "
        "against loops between bots."
    )


def platform_settings(platform: str) -> str:
    return PORTAL if platform == "discord" else BOTFATHER


def welcome_pack(agent: Agent, where: Setting, chat: Chat | None) -> str:
    """What the organiser passes on to the agent's owner."""
    lines = [f"{agent.address} is on the roster."]
    if chat and not agent.id:
        lines.append(
            f"But {where.platform.title()} did not find {agent.handle}. Check the spelling, and "
            "remove it if it is wrong. If it is right, the roll call will learn its id."
        )
    if chat and (agent.id or where.platform == "telegram"):
        link = chat.invite_link(Author(agent.id, agent.handle, agent.name, is_bot=True))
        lines.append(f"An admin adds it to its room with {link}")
    return "\n".join((*lines, platform_settings(where.platform), settings_for(agent.kind, where)))


def _hermes(where: Setting) -> str:
    lines = ["display: {busy_input_mode: queue}", "gateway: {bot_loop_guard: {enabled: false}}"]
    intro = f"Hermes: merge this into config.yaml. {_KEEP_IDS}"
    if where.platform == "discord":
        intro = (
            f"Hermes: set DISCORD_ALLOW_BOTS=all, DISCORD_FREE_RESPONSE_CHANNELS={where.room} and "
            "DISCORD_BOTS_REQUIRE_INLINE_MENTION=false, and merge this into config.yaml."
        )
    else:
        lines.insert(0, f'telegram: {{allow_from: ["{where.referee}"], require_mention: false}}')
    if where.api_url and where.platform == "telegram":
        extra = f'{{base_url: "{where.api_url}/bot", base_file_url: "{where.api_url}/file/bot"}}'
        lines.append(f"platforms: {{telegram: {{enabled: true, extra: {extra}}}}}")
    return "\n".join((intro, "```yaml", *lines, "```"))


def _bare_model(where: Setting) -> str:
    settings = ["ARENA_BOT_TOKEN=ITS_TOKEN"]
    if where.platform == "discord":
        settings.append(f"ARENA_DISCORD_CHANNEL={where.room}")
    if where.api_url:
        settings.append(f"ARENA_{where.platform.upper()}_API_URL={where.api_url}")
    return (
        f"A bare model: {' '.join(settings)} arena bot --url URL --model MODEL "
        f"--platform {where.platform} --referee {where.referee}"
    )


def _openclaw(where: Setting, chat: str) -> dict[str, object]:
    channel: dict[str, object]
    if where.platform == "discord":
        channel = {
            "allowBots": True,
            "botLoopProtection": {"maxEventsPerWindow": 200},
            "guilds": {"*": {"requireMention": False, "users": [where.referee]}},
        }
    else:
        channel = {
            "groupPolicy": "allowlist",
            "groupAllowFrom": [where.referee],
            "groups": {chat: {"requireMention": False}},
            **({"apiRoot": where.api_url} if where.api_url else {}),
        }
    # Reply links help attribution, and an introduction could pass for an answer.
    manners = {"replyToMode": "all", "joinIntro": False}
    return {
        "channels": {where.platform: {"enabled": True, **channel, **manners}},
        "agents": {"defaults": {"silentReply": {"group": "allow"}}},
        "messages": {"queue": {"mode": "followup"}, "inbound": {"debounceMs": 0}},
    }
