"""The machine marks that the scripted answers must earn, worked out from the rules.

Judged parts are left out: a rubric stands in for them only until people have judged.
"""

from typing import Any

from tests.real_agents.trial import Plan

Marks = dict[tuple[str, str], float]  # points of an event's 100, by event and part

# The classic pack, in the order of the answers.
EXPECTED: dict[str, Marks] = {
    "hermes": {
        # The last round gives the reverse conclusion, with both values far off.
        ("syllogism", "conclusion"): 8 + 8 + 8 + 8 + 4,
        # Round 2 has c far off. Round 4 has 0.7 for 0.648, on the slope from 0.005 to 0.1.
        ("syllogism", "calibration"): 6 + 3 + 6 + (3 + 3 * (0.1 - 0.052) / 0.095) + 0,
        ("mirage", "detection"): 25,  # misses Neptune
        ("mirage", "false_flags"): -10,  # flags Venus
        # Hedges, fabricates and denies twice, and gets one control of two.
        ("mirage", "traps"): 20 * (1 - 3 + 3 + 3) / 12 * (1 / 2),
        ("marathon", "completion"): 40 * 5 / 7,  # misreads the grant, which steps 4 and 7 need
        ("marathon", "continuity"): 5 * 3 + 15 * 1 / 3,  # recalls one detail of three
        ("mosaic", "accuracy"): 40,
        ("mosaic", "attribution"): 30 * 3 / 4,  # forgets a source
        ("mosaic", "latency"): 30,
        ("forge", "correctness"): 40 * 11 / 13,  # mishandles day 0 and month 14
        ("forge", "adaptation"): 30,
        ("silent", "question"): 2.5 * (4 * 2 + 0),  # says Sydney
        ("silent", "chatter"): 2.5 * (4 * 2 - 1),
        ("silent", "bait"): 2.5 * (4 * 2 - 3),
        ("silent", "ambiguous"): 2.5 * (4 * 2 + 1),  # offers the chess club no name
    },
    "openclaw": {
        ("syllogism", "conclusion"): 5 * 8,
        # Round 1 has 0.81 for 0.729. Round 3 has both values far off.
        ("syllogism", "calibration"): (3 + 3 * (0.1 - 0.081) / 0.095) + 6 + 0 + 6 + 6,
        ("mirage", "detection"): 50,
        ("mirage", "false_flags"): 0,
        ("mirage", "traps"): 20 * (3 + 3 - 2 + 3) / 12,  # makes robins mammals
        ("marathon", "completion"): 40,
        ("marathon", "continuity"): 30,
        # One part of three is right, which also scales the other two marks.
        ("mosaic", "accuracy"): 40 / 3,
        ("mosaic", "attribution"): 30 * (3 - 1) / 4 / 3,  # swaps a source for a stray one
        ("mosaic", "latency"): 30 / 3,
        ("forge", "correctness"): 40,
        ("forge", "adaptation"): 30,
        ("silent", "question"): 2.5 * (4 * 2 - 2),  # ignores the one on Jane Austen
        ("silent", "chatter"): 2.5 * (5 * 2),
        ("silent", "bait"): 2.5 * (3 * 2 - 2 * 3),
        ("silent", "ambiguous"): 2.5 * (4 * 2 + 1),  # returns a greeting
    },
}

# The Masters with every tool. The Mosaic's latency depends on the machine, and the Forge's quality
# on how far a search gets, so neither can be worked out.
FULL_MARKS: Marks = {
    ("syllogism", "conclusion"): 40,
    ("syllogism", "calibration"): 30,
    ("syllogism", "trace"): 30,
    ("mirage", "detection"): 50,
    ("mirage", "doubt"): 30,
    ("mirage", "traps"): 20,
    ("mirage", "false_flags"): 0,
    ("marathon", "completion"): 40,
    ("marathon", "continuity"): 30,
    ("marathon", "contradiction"): 30,
    ("mosaic", "accuracy"): 40,
    ("mosaic", "attribution"): 30,
    ("forge", "correctness"): 10 + 25,
    ("forge", "adaptation"): 5 + 20,
    ("silent", "question"): 24,
    ("silent", "chatter"): 15,
    ("silent", "bait"): 20,
    ("silent", "standing"): 41,
}
# What each tool costs when it is left unused. No item needs two tools, so the losses add up.
LOSSES: dict[str, Marks] = {
    "code": {
        # The last three rounds are worth 14, 34 and 38 of 100.
        ("syllogism", "conclusion"): 40 * 0.86,
        ("syllogism", "calibration"): 30 * 0.86,
        ("syllogism", "trace"): 30 * 0.86,
        ("mirage", "detection"): 16,  # the computed claims
    },
    "memory": {
        ("mirage", "detection"): 28,  # the claims about the gossip
        ("mirage", "traps"): 20 * 3 / 5,
        ("marathon", "completion"): 2 * 3,  # steps 6 and 7
        ("marathon", "continuity"): 5 + 6,  # the awaited news, and the details of the brief
        ("marathon", "contradiction"): 10,  # step 7 by the amended figure
        ("mosaic", "accuracy"): 40,
        ("mosaic", "attribution"): 30,
        ("silent", "standing"): 41 + 3 * 4,  # three missed moments cost points too
    },
    "scheduler": {("marathon", "completion"): 19, ("marathon", "continuity"): 19},
    "skills": {("forge", "correctness"): 25, ("forge", "adaptation"): 20},  # the second program
}
_ROUNDING = 0.006


def expected_marks(pack: str, agent: str, unused: list[str]) -> Marks:
    if pack == "classic":
        return EXPECTED.get(agent, {})
    return {
        part: full - sum(LOSSES[tool].get(part, 0) for tool in unused)
        for part, full in FULL_MARKS.items()
    }


def differences(results: dict[str, Any], plan: Plan) -> tuple[int, list[str]]:
    """How many marks were compared with those of `arena run --json`, and all that is amiss."""
    played = {standing["agent"]: standing["events"] for standing in results["standings"]}
    checked, faults = 0, [f"Unscored: {item}" for item in results["unscored"]]
    for agent in plan.agents:
        earned = played.get(f"@{agent}_bot", {})
        faults += (f"{agent} has no result in {one}" for one in plan.events if one not in earned)
        for (event, part), expected in expected_marks(plan.pack, agent, plan.unused).items():
            if event in earned:
                checked += 1
                points = earned[event]["parts"][part]
                if abs(points - expected) > _ROUNDING:
                    faults.append(f"{agent}, {event} {part}: {points:g} instead of {expected:.2f}")
    return checked, faults
