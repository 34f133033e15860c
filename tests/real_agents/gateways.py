"""Sets each gateway up as its owner would: with its own wizard, and then as `arena invite` says.

The wizard gives it a model, a bot token and an owner, and tool progress is on. A few switches keep
it from looking for the internet. After that come the commands that `arena invite` printed, and
nothing else. All of it is written to setup.sh in the gateway's folder, and run from there.
"""

import json
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tests.real_agents.processes import Command
from tests.real_agents.tools import HERMES_TOOLS, OPENCLAW_TOOLS, Tools

_CONTEXT = 200_000  # tokens; large, so that Hermes does not stop to summarise

# Hermes's whole wizard needs a terminal. These two parts of it also take answers from a pipe.
_HERMES_DEFAULTS = (
    "from hermes_cli import config, setup; "
    "setup._apply_default_agent_settings(config.load_config())"
)
_HERMES_CHANNEL = "from plugins.platforms.{}.adapter import interactive_setup; interactive_setup()"
# discord.py has no setting for another server. Python imports this file as it starts.
_LOCAL_DISCORD = """\
import discord.gateway, discord.http, yarl
discord.http.Route.BASE = "{url}/api/v10"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL("{url}")
"""


class Setup(NamedTuple):
    installed: Path
    home: Path
    platform: str
    server_url: str
    token: str
    owner: str  # the id of the owner's account
    model_url: str


class Installation(NamedTuple):
    usual_setup: list[str]  # lines of shell
    gateway: Command


class Gateway(NamedTuple):
    install: Callable[[Setup], Installation]
    cue_in: Callable[[str], str]  # from a user message that it sends its model
    tools: Tools


def set_up_command(installation: Installation, printed: str, home: Path) -> Command:
    """Runs the usual set-up, and then does what an owner would do with the printed settings."""
    lines = [*installation.usual_setup, "# From here on, only what `arena invite` printed."]
    blocks = re.finditer(r"([^\n]*)\n```(sh|json)\n(.*?)```", printed, re.DOTALL)
    for instruction, language, text in (block.groups() for block in blocks):
        if language == "json":
            (home / "games.json").write_text(text)
            lines += re.findall(r"`([^`]+)`", instruction)
        else:
            lines += text.splitlines()
    (home / "setup.sh").write_text("\n".join(lines) + "\n")
    return Command(("sh", "-ec", ". ./setup.sh > setup.log 2>&1"), installation.gateway.env)


def _hermes(setup: Setup) -> Installation:
    settings = {
        "model.provider": "custom",
        "model.default": "scripted",
        "model.base_url": setup.model_url,
        "model.api_key": "unused",
        "model.context_length": _CONTEXT,
        "model_catalog.enabled": False,
        "security.tirith_enabled": False,
        "security.allow_lazy_installs": False,
    }
    offline = ("HERMES_TELEGRAM_DISABLE_FALLBACK_IPS", "HERMES_DISABLE_LAZY_INSTALLS")
    env = _environment(setup, [setup.installed / "bin"], offline)
    replies = ["2", setup.token, setup.owner, "y"]  # a token made by hand, and a home channel
    if setup.platform == "discord":
        replies = [setup.token, setup.owner, ""]
        (setup.home / "sitecustomize.py").write_text(_LOCAL_DISCORD.format(url=setup.server_url))
        env["PYTHONPATH"] = str(setup.home)
    wizard = _HERMES_CHANNEL.format(setup.platform)
    lines = [
        f"python -c {shlex.quote(_HERMES_DEFAULTS)}",
        f"printf '%s\\n' {shlex.join(replies)} | python -c {shlex.quote(wizard)}",
        *(f"hermes config set {key} {value}" for key, value in settings.items()),
    ]
    return Installation(lines, Command((setup.installed / "bin" / "hermes", "gateway", "run"), env))


def _openclaw(setup: Setup) -> Installation:
    # What its wizard writes for a bot with one owner, which it asks only at a terminal.
    telegram = {
        "dmPolicy": "allowlist",
        "allowFrom": [setup.owner],
        "groups": {"*": {"requireMention": True}},
        "streaming": {"progress": {"toolProgress": True}},
    }
    settings = {
        "channels": {"telegram": telegram},
        "commands": {"ownerAllowFrom": [f"telegram:{setup.owner}"]},
        "models": {"catalogRefresh": {"enabled": False}},
        "update": {"checkOnStart": False},
        "logging": {"file": str(setup.home / "detail.log")},
    }
    lines = [
        "openclaw onboard --non-interactive --accept-risk --skip-health --mode local "
        f"--gateway-bind loopback --auth-choice custom-api-key --custom-base-url {setup.model_url} "
        "--custom-model-id scripted --custom-api-key unused",
        f"openclaw channels add --channel telegram --token {setup.token}",
        f"echo {shlex.quote(json.dumps(settings))} | openclaw config patch --stdin",
    ]
    programs = [setup.installed / "node_modules" / ".bin", setup.installed / "node" / "bin"]
    offline = ("OPENCLAW_DISABLE_BONJOUR", "OPENCLAW_NO_AUTO_UPDATE", "DO_NOT_TRACK")
    env = _environment(setup, programs, (*offline, "OPENCLAW_NO_RESPAWN"))
    return Installation(lines, Command((programs[0] / "openclaw", "gateway", "run"), env))


def _hermes_cue(message: str) -> str:
    """In a group with topics it names the sender first."""
    return message.partition("\n\n[System note:")[0].removeprefix("[Referee] ")


def _openclaw_cue(message: str) -> str:
    """One of its user messages is only context, which repeats earlier cues."""
    if message.startswith("<<<BEGIN_OPENCLAW"):
        return ""
    return message.split("\n```\n\n", 1)[-1].partition("\n\nRuntime: agent=")[0]


GATEWAYS = {
    "hermes": Gateway(_hermes, _hermes_cue, HERMES_TOOLS),
    "openclaw": Gateway(_openclaw, _openclaw_cue, OPENCLAW_TOOLS),
}


def _environment(setup: Setup, programs: list[Path], switches: tuple[str, ...]) -> dict[str, str]:
    """Nothing is inherited, so that a real agent's keys and state stay out of reach."""
    return {
        "PATH": ":".join((*map(str, programs), "/usr/bin", "/bin")),
        "HOME": str(setup.home),
        **dict.fromkeys(switches, "1"),
    }
