"""The machine marks that the scripted answers must earn, worked out from the rules.

Judged parts are left out: a rubric stands in for them only until people have judged.
"""

from typing import Any

# Points of an event's 100, in the order of the answers.
EXPECTED: dict[str, dict[tuple[str, str], float]] = {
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
_ROUNDING = 0.006


def differences(
    results: dict[str, Any], agents: list[str], events: list[str]
) -> tuple[int, list[str]]:
    """How many marks were compared with those of `arena run --json`, and all that is amiss."""
    played = {standing["agent"]: standing["events"] for standing in results["standings"]}
    checked, faults = 0, [f"Unscored: {item}" for item in results["unscored"]]
    for agent in agents:
        earned = played.get(f"@{agent}_bot", {})
        faults += (f"{agent} has no result in {event}" for event in events if event not in earned)
        for (event, part), expected in EXPECTED.get(agent, {}).items():
            if event in earned:
                checked += 1
                points = earned[event]["parts"][part]
                if abs(points - expected) > _ROUNDING:
                    faults.append(f"{agent}, {event} {part}: {points:g} instead of {expected:.2f}")
    return checked, faults
