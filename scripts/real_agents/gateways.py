"""Sets each gateway up from what `arena invite` printed, adding only a model and "stay offline"."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from scripts.real_agents.processes import Command, TrialError

_CONTEXT = 200_000  # tokens; large, so that neither gateway stops to summarise


class Setup(NamedTuple):
    installed: Path
    home: Path
    printed: str
    token: str
    model_url: str


class Gateway(NamedTuple):
    command: Callable[[Setup], Command]
    cue_in: Callable[[list[str]], str]  # from the user messages that it sends its model
    shell_tool: str


def _hermes(setup: Setup) -> Command:
    model = {"provider": "custom", "default": "scripted", "base_url": setup.model_url}
    added = {
        "model": {**model, "api_key": "unused", "context_length": _CONTEXT},
        "model_catalog": {"enabled": False},
        "security": {"tirith_enabled": False, "allow_lazy_installs": False},
    }
    lines = (f"{key}: {json.dumps(value)}\n" for key, value in added.items())
    (setup.home / "config.yaml").write_text(_fenced(setup.printed, "yaml") + "".join(lines))
    offline = ("HERMES_TELEGRAM_DISABLE_FALLBACK_IPS", "HERMES_DISABLE_LAZY_INSTALLS")
    env = {**_environment(setup, setup.installed, offline), "HERMES_HOME": str(setup.home)}
    return Command((setup.installed / "bin" / "hermes", "gateway", "run"), env)


def _openclaw(setup: Setup) -> Command:
    model = {"id": "scripted", "name": "scripted", "contextWindow": _CONTEXT, "maxTokens": 4096}
    provider = {"baseUrl": setup.model_url, "apiKey": "unused", "api": "openai-completions"}
    added = {
        "agents": {"defaults": {"model": {"primary": "local/scripted"}}},
        "models": {
            "providers": {"local": {**provider, "models": [model]}},
            "catalogRefresh": {"enabled": False},
        },
        "gateway": {"mode": "local", "bind": "loopback"},
        "update": {"checkOnStart": False},
        "plugins": {"allow": ["telegram"], "slots": {"memory": "none"}},
        "logging": {"file": str(setup.home / "detail.log")},
    }
    config = setup.home / "openclaw.json"
    printed = json.loads(_fenced(setup.printed, "json"))
    config.write_text(json.dumps(_merged(added, printed), indent=1))
    node = setup.installed / "node"
    offline = ("OPENCLAW_DISABLE_BONJOUR", "OPENCLAW_NO_AUTO_UPDATE", "DO_NOT_TRACK")
    env = {
        **_environment(setup, node, (*offline, "OPENCLAW_NO_RESPAWN")),
        "OPENCLAW_CONFIG_PATH": str(config),
        "OPENCLAW_STATE_DIR": str(setup.home / "state"),
    }
    program = setup.installed / "node_modules" / "openclaw" / "openclaw.mjs"
    return Command((node / "bin" / "node", program, "gateway", "run"), env)


def _hermes_cue(messages: list[str]) -> str:
    return messages[-1].partition("\n\n[System note:")[0]


def _openclaw_cue(messages: list[str]) -> str:
    """Its last user message is context that repeats earlier cues."""
    newest = [text for text in messages if not text.startswith("<<<BEGIN_OPENCLAW")][-1]
    return newest.partition("\n```\n\n")[2].partition("\n\nRuntime: agent=")[0]


GATEWAYS = {
    "hermes": Gateway(_hermes, _hermes_cue, "terminal"),
    "openclaw": Gateway(_openclaw, _openclaw_cue, "exec"),
}


def _environment(setup: Setup, prefix: Path, switches: tuple[str, ...]) -> dict[str, str]:
    """Nothing is inherited, so that a real agent's keys and state stay out of reach."""
    return {
        "PATH": f"{prefix / 'bin'}:/usr/bin:/bin",
        "HOME": str(setup.home),
        "TELEGRAM_BOT_TOKEN": setup.token,
        **dict.fromkeys(switches, "1"),
    }


def _fenced(printed: str, language: str) -> str:
    block = re.search(rf"^```{language}\n(.*?)^```", printed, re.DOTALL | re.MULTILINE)
    if block is None:
        raise TrialError(f"`arena invite` printed no {language} block:\n{printed}")
    return block[1]


def _merged(under: Any, over: Any) -> Any:
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    return under | {key: _merged(under.get(key), value) for key, value in over.items()}
