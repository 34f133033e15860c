"""Install Hermes Agent and OpenClaw, and play them on a local Telegram or Discord server.

Run it from the checkout, on Linux: python -m tests.real_agents
The gateways have scripted models, and the trial fails unless they earn the expected marks.
"""

import argparse
import asyncio
import os
import shutil
import signal
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from arena.events.registry import EVENTS
from tests.real_agents.expected import LOSSES, differences
from tests.real_agents.gateways import GATEWAYS
from tests.real_agents.install import INSTALLERS, install
from tests.real_agents.processes import TrialError
from tests.real_agents.trial import SERVERS, Plan, play


def main() -> None:
    options = _options()
    plan = Plan(options.platform, options.pack, options.agents, options.events, options.without)
    try:
        if not options.isolated:
            install(options.folder, options.agents)
            if options.install_only:
                return
            _restart_isolated()
        work = options.folder / "trials" / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{options.platform}"
        work.mkdir(parents=True)
        print(f"Logs, settings and arena.db are in {work}", flush=True)
        results = asyncio.run(_until_stopped(options.folder, work, plan))
    except TrialError as error:
        sys.exit(str(error))
    except (KeyboardInterrupt, asyncio.CancelledError):
        sys.exit("Stopped.")
    _report(results, plan)


def _options() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parser = argparse.ArgumentParser("python -m tests.real_agents", description=__doc__)
    parser.add_argument(
        "--folder",
        type=lambda typed: Path(typed).expanduser().absolute(),
        default=cache / "claw-games" / "real-agents",
        help="where to install and keep the trials (default: %(default)s)",
    )
    known = {"agents": list(INSTALLERS), "events": list(EVENTS), "without": list(LOSSES)}
    notes = {
        "agents": "default: all but smollm",
        "events": "default: all",
        "without": "tools to leave unused in the Masters",
    }
    for name, choices in known.items():
        parser.add_argument(
            f"--{name}",
            type=lambda typed: list(dict.fromkeys(typed.lower().replace(",", " ").split())),
            default=[],
            help=f"some of {','.join(choices)} ({notes[name]})",
        )
    parser.add_argument("--pack", choices=("classic", "masters"), default="classic")
    parser.add_argument("--platform", choices=SERVERS, default="telegram")
    parser.add_argument("--install-only", action="store_true", help="install, and do not play")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    # OpenClaw's Discord channel is a separate plug-in, which the trial does not install.
    gateways = ["hermes"] if options.platform == "discord" else list(GATEWAYS)
    options.agents, options.events = options.agents or gateways, options.events or list(EVENTS)
    if options.platform == "discord" and options.agents != gateways:
        parser.error("only hermes plays on discord")
    if options.pack == "masters" and "smollm" in options.agents:
        parser.error("only the gateways play the masters")
    if options.pack != "masters" and options.without:
        parser.error("--without needs --pack masters")
    for name, choices in known.items():
        if not set(getattr(options, name)) <= set(choices):
            parser.error(f"--{name} takes some of {','.join(choices)}")
    return options


def _restart_isolated() -> None:
    """Both gateways look up outside hosts as they start, so they get loopback and nothing else."""
    if not (shutil.which("unshare") and shutil.which("ip")):
        raise TrialError("The trial needs Linux's unshare and ip. Install util-linux and iproute2.")
    again = [sys.executable, "-m", "tests.real_agents", *sys.argv[1:], "--isolated"]
    shell = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    sys.stdout.flush()
    os.execvp("unshare", ["unshare", "-n", "--map-root-user", *shell, *again])


async def _until_stopped(folder: Path, work: Path, plan: Plan) -> dict[str, Any]:
    """The agents have sessions of their own, so they end only if the trial unwinds."""
    trial = asyncio.create_task(play(folder, work, plan))
    for request in (signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(request, trial.cancel)
    return await trial


def _report(results: dict[str, Any], plan: Plan) -> None:
    checked, faults = differences(results, plan)
    if faults:
        sys.exit("\n".join(("The trial failed:", *faults)))
    print(f"Every agent played, and all {checked} machine marks are as expected.")


if __name__ == "__main__":
    main()
