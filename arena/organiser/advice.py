"""What an agent's owner must set.

An agent's *kind* is the name of its framework, or of a variant of one. The advice for each
framework comes from its data file. An organiser can add such files in the folder frameworks/,
beside .env.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from adapters.chat import Author, Chat
from adapters.platforms import DEFAULT_PLATFORM, PLATFORMS
from arena.errors import ArenaError
from arena.files import read_toml, validated
from arena.frameworks import COMMON, Framework, shipped
from arena.frameworks.setup import Setting, Setup, filled
from arena.log.entries import Agent

FOLDER = Path("frameworks")
BARE_MODEL = "model"  # the kind of a model that plays through `arena bot`


def added_frameworks() -> dict[str, Framework]:
    """The organiser's own files, by name."""
    added = {}
    for path in sorted(FOLDER.iterdir()) if FOLDER.is_dir() else ():
        if path.name.lower().endswith(".toml.txt"):
            raise ArenaError(f"{path} would be passed over. Take .txt off its name.")
        if path.suffix.lower() != ".toml" or path.name.startswith("."):
            continue
        name = path.stem.lower()
        if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name) or name in added:
            raise ArenaError(
                f"{path}: name each file once after its framework, in letters, digits and "
                "hyphens, such as picoclaw.toml."
            )
        added[name] = _read(path)
    return added


def _read(path: Path) -> Framework:
    framework = validated(Framework, read_toml(path), str(path))
    if unknown := sorted((framework.setup.model_extra or {}).keys() - PLATFORMS):
        known = ", ".join((*PLATFORMS, *Setup.model_fields))
        raise ArenaError(f"{path}, setup, {unknown[0]}: there is no such setting; use {known}.")
    return framework


def known_frameworks() -> dict[str, Framework]:
    """Every framework that `--kind` can name.

    An organiser's file for a shipped framework replaces only the tables that it has.
    """
    known = dict(shipped())
    for name, added in added_frameworks().items():
        tables = {table: getattr(added, table) for table in added.model_fields_set}
        known[name] = known.get(name, added).model_copy(update=tables)
    del known[COMMON]
    return known


def kinds_in(frameworks: Mapping[str, Framework]) -> dict[str, str]:
    """Every word that `--kind` knows, with the name of the framework that it belongs to."""
    kinds: dict[str, str] = {}
    for name, framework in frameworks.items():
        if name != COMMON:
            variants = (f"{name}-{variant}" for variant in framework.setup.variants)
            kinds |= dict.fromkeys((name, *variants), name)
    return kinds | {BARE_MODEL: BARE_MODEL}


def known_kinds() -> dict[str, str]:
    return kinds_in(known_frameworks())


def kind_labels() -> dict[str, str]:
    """Every known kind, with its label for a form's list of choices."""
    titles = {name: one.title or name for name, one in known_frameworks().items()}
    titles[BARE_MODEL] = "A bare model (arena bot)"
    return {
        kind: titles[name] + ("" if kind == name else f" ({kind.removeprefix(f'{name}-')})")
        for kind, name in known_kinds().items()
    }


def kind_of(typed: str) -> str:
    """A known kind however it is spelt, or else the word as typed."""
    same = (kind for kind in known_kinds() if _squeezed(kind) == _squeezed(typed))
    return next(same, typed.strip())


def settings_for(kind: str, where: Setting) -> str:
    """What the agent's owner must set. Commands and a file's text stand between fences."""
    if kind == BARE_MODEL:
        return _bare_model(where)
    setup, general = setup_of(kind), shipped()[COMMON].setup
    text = setup.on(where.platform) or general.on(where.platform)
    if where.platform != DEFAULT_PLATFORM.name:
        return filled(text, where)
    own_variant = [text for name, text in setup.variants.items() if kind.endswith(f"-{name}")]
    texts = [*(own_variant or setup.variants.values()), text]
    if where.api_url:
        texts.append(setup.other_server or general.other_server)
    return filled("\n".join(texts), where)


def practice_settings_for(kind: str, where: Setting) -> str:
    setup = setup_of(kind)
    if setup.through_gateway:
        return filled(setup.through_gateway, where)
    return f"{filled(setup.practice, where)}\n{settings_for(kind, where)}".strip()


def welcome_pack(agent: Agent, where: Setting, chat: Chat | None) -> str:
    """What the organiser passes on to the agent's owner."""
    platform = PLATFORMS[where.platform]
    lines = [f"{agent.address} is on the roster."]
    if chat and not agent.id:
        lines.append(
            f"But {platform.title} did not find {agent.handle}. Check the spelling, and "
            "remove it if it is wrong. If it is right, the roll call will learn its id."
        )
    if link := chat and invite_link(agent, chat):
        lines.append(f"An admin adds it to its room with {link}")
    return "\n".join((*lines, platform.bot_settings, settings_for(agent.kind, where)))


def invite_link(agent: Agent, chat: Chat) -> str:
    """The address at which an admin adds the agent to a room, or "" if that needs an unknown id."""
    bot = Author(agent.id, agent.handle, agent.name, is_bot=True)
    return chat.invite_link(bot) if agent.id or PLATFORMS[chat.platform].invites_by_handle else ""


def setup_of(kind: str) -> Setup:
    frameworks = known_frameworks()
    return frameworks.get(kinds_in(frameworks).get(kind, ""), Framework()).setup


def _squeezed(kind: str) -> str:
    """The same for all usual spellings, such as "Hermes Agent" and "hermes"."""
    return re.sub(r"[^a-z0-9]", "", kind.lower()).removesuffix("agent")


def _bare_model(where: Setting) -> str:
    platform, settings = PLATFORMS[where.platform], [f"ARENA_BOT_TOKEN={where.token}"]
    if platform.needs_rooms_to_catch_up:
        settings.append(f"{platform.setting('room')}={where.room}")
    if where.api_url:
        settings.append(f"{platform.setting('api_url')}={where.api_url}")
    return (
        f"A bare model: {' '.join(settings)} arena bot --url URL --model MODEL "
        f"--platform {where.platform} --referee {where.referee}"
    )
