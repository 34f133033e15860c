"""Kills, starves and cuts off real referee processes, and checks that nothing was lost.

python -m tests.fault_run [--short] [--pack NAME] [--seed N]

It needs Linux, and talks only to servers that it starts on loopback.
"""

import argparse
import asyncio
import gc
import signal
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from arena import sandbox
from arena.log.entries import Cue, Delivery
from tests.fault_run import checks, scenarios
from tests.fault_run.harness import Game, Harness, Record, harness_for

Scenario = Callable[[Harness], Awaitable[None]]

PLATFORMS = ("telegram", "discord")
AT_ONCE = 4  # tournaments, each hosted by a process of its own
LONGEST_SCENARIO = 600.0  # real seconds, after which a referee counts as hung


@dataclass(frozen=True)
class Size:
    packs: tuple[str, ...]
    events: str
    speed: float
    kills: int
    every_pairing: bool  # of a game and a scenario; otherwise each scenario comes once


FULL = Size(("classic", "masters", "ranked"), "", 20, kills=50, every_pairing=True)
# Every window of these events lasts seconds even at speed, so a busy machine changes no mark.
SHORT = Size(("ranked",), "syllogism,mirage", 20, kills=6, every_pairing=False)


def play(game: Game, scenario: Scenario) -> Record:
    async def in_a_harness() -> Record:
        async with harness_for(game) as harness:
            try:
                await asyncio.wait_for(scenario(harness), LONGEST_SCENARIO)
            except scenarios.EndedEarlyError as error:
                harness.problems.append(f"A referee ended early: {error}")
            except TimeoutError:
                harness.problems.append("A referee hung.")
            return await harness.record()

    # A run in the background inherits an ignored Ctrl-C, and would hand it on to the referees.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.freeze()  # a long collection would stall the bots
    return asyncio.run(in_a_harness())


def scenarios_for(calm: dict[Game, Record], size: Size) -> Iterator[tuple[str, Game, Scenario]]:
    """The kills are shared out over the games, to be followed by `resume` or by `serve`."""
    # A bot hears a repeated text only once.
    cues = {game: len({cue.text for cue in checks.of_kind(calm[game], Cue)}) for game in calm}
    pair = product if size.every_pairing else zip
    for game, name in pair(list(calm)[-len(PLATFORMS) :], ("stopped", "cut off")):
        cut_off = partial(scenarios.cut_off, cues=cues[game], seed=str(game))
        yield name, game, scenarios.stopped if name == "stopped" else cut_off
    pairs = list(pair(calm, ("resume", "serve")))
    for n, (game, again) in enumerate(pairs):
        share, seed = len(range(n, size.kills, len(pairs))), f"{game}/{again}"
        killed = partial(scenarios.killed, kills=share, cues=cues[game], again=again, seed=seed)
        yield f"killed {share} times, {again}", game, killed
    for game, again in pair((game for game in calm if game.two_sittings), ("resume", "serve")):
        between = partial(scenarios.killed_between_sittings, again=again)
        yield f"killed between sittings, {again}", game, between


def judge(name: str, record: Record, calm: Record, totals: Counter[str]) -> list[str]:
    deliveries = checks.of_kind(record, Delivery)
    counts = {
        "agents' messages": len(checks.spoken(record)),
        "cues": len(checks.of_kind(record, Cue)),
        "doubts": sum(one.outcome == "in_doubt" for one in deliveries),
        f"repeats on {record.game.platform}": checks.repeats(record).total(),
        "marks": len(checks.marks(record)),
    }
    totals.update({"tournaments": 1, **counts, **record.counts})
    name = f"{record.game.platform}, {record.game.pack}, {name}"
    print(f"{name}: {', '.join(f'{n} {what}' for what, n in counts.items())}", flush=True)
    return [f"{name}: {problem}" for check in checks.CHECKS for problem in check(record, calm)]


def fault_run(size: Size, seed: int, totals: Counter[str]) -> Iterator[str]:
    """Yields the differences."""
    pairs = product(size.packs, PLATFORMS)
    games = [Game(platform, pack, seed, size.speed, size.events) for pack, platform in pairs]
    with ProcessPoolExecutor(AT_ONCE) as pool:
        played = pool.map(partial(play, scenario=scenarios.undisturbed), games)
        calm = dict(zip(games, played, strict=True))
        found = [p for one in calm.values() for p in judge("undisturbed", one, one, totals)]
        for game, record in calm.items():
            twin = calm[replace(game, platform=PLATFORMS[0])]
            found += [f"Between platforms: {p}" for p in checks.same_marks(record, twin)]
        if found:
            yield from found
            return
        for record in calm.values():
            for check, forged in checks.forgeries(record):
                totals["forged records"] += 1
                if not any(check(forged, record)):
                    yield f"The check {check.__name__} passed a forged record."
        running = [(n, g, pool.submit(play, g, o)) for n, g, o in scenarios_for(calm, size)]
        for name, game, future in running:
            yield from judge(name, future.result(), calm[game], totals)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--short", action="store_true", help="two events and a few kills, for CI")
    parser.add_argument("--pack", help="play only this pack")
    parser.add_argument("--seed", type=int, default=7, help="of the deal, the kills and the faults")
    arguments, began = parser.parse_args(), time.monotonic()
    if not arguments.short:
        sandbox.build(print)
    totals: Counter[str] = Counter()
    differences = 0
    size = SHORT if arguments.short else FULL
    if arguments.pack:
        size = replace(size, packs=(arguments.pack,))
    for difference in fault_run(size, arguments.seed, totals):
        differences += 1
        print(f"! {difference}", flush=True)
    print("", *(f"{count:7,} {what}" for what, count in sorted(totals.items())), sep="\n")
    print(f"\n{differences} differences in {time.monotonic() - began:.0f} s.")
    return bool(differences)


if __name__ == "__main__":
    sys.exit(main())
