"""Tournaments with points of a test's choosing, for the season's statistics."""

from arena.events.registry import EVENTS
from arena.log.entries import Agent, Attendance, Finished, Opened
from arena.scoring import EventResult, Scoresheet, Standing, results_of
from arena.scoring.season import Outcome, report_of

PHASE0 = {
    "Max": {"architecture": "OmegaClaw"},
    "A": {"architecture": "omegaclaw", "fresh": True},
    "B": {"architecture": "Omega Claw", "fresh": True},
    "Oma": {"architecture": "Oma"},
}
# Added to points, tournament by tournament, so that no gap is constant.
WOBBLES = {"Max": (0, 2, -1, -1), "A": (1, -2, 1, 0), "B": (-1, 0, -2, 3), "Oma": (2, -1, 0, -1)}


def agent(name):
    return Agent(handle=f"@{name.lower()}", name=name, **PHASE0.get(name, {}))


def opened(agents=(), **fields):
    usual = {"pack": "ranked", "seed": "1", "exhibition": False, "events": (), "deal": {}}
    return Opened(
        uuid="", platform="telegram", referee="1", room="main", agents=tuple(agents),
        pack_digest="", commitment="", own_questions=True, **usual | fields,
    )  # fmt: skip


def outcome(number, points, *entries, absent=(), **fields):
    """`points` is by name and event."""
    agents = [agent(name) for name in (*points, *absent)]
    away = [Attendance(agent=agent(name).handle, present=False, hears=False) for name in absent]
    sheet = Scoresheet(
        [opened(agents, **{"seed": str(number)} | fields), *away, *entries, Finished()]
    )
    events = tuple(e for e in EVENTS if any(e in own for own in points.values()))
    standings = tuple(
        Standing(
            agent=agent(name).handle, name=name, total=sum(own.values()), subtotal=0,
            events={e: EventResult(points=p, parts={"all": p}) for e, p in own.items()},
        )
        for name, own in points.items()
    )  # fmt: skip
    changes = {"events": events, "standings": standings}
    results = results_of(number, sheet).model_copy(update=changes)
    floor, ceiling = dict.fromkeys(events, 0.0), dict.fromkeys(events, 100.0)
    return Outcome(sheet, results, tuple(agents), floor, ceiling)


def in_mirage(**points):
    """A report on each agent's points by tournament. None is a tournament that it missed."""
    return report_of(
        [
            outcome(
                n, {a: {"mirage": p} for a, p in zip(points, row, strict=True) if p is not None}
            )
            for n, row in enumerate(zip(*points.values(), strict=True), 1)
        ]
    )


def phase0(tournaments=4, events=("mirage", "silent"), **strengths):
    """Outcomes in which each agent scores near its strength in every event."""
    return [
        outcome(
            n + 1,
            {a: dict.fromkeys(events, own + WOBBLES[a][n]) for a, own in strengths.items()},
        )
        for n in range(tournaments)
    ]
