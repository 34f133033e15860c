"""Stand-ins for the Phase 0 roster: one experienced, two fresh twins, one of another design."""

from arena.bots.client import Habits
from arena.bots.house import HouseBot

REHEARSAL = (
    HouseBot(
        "@veteran_bot", "Veteran", Habits(thinks=3.0),
        {"syllogism": "expert", "marathon": "expert", "mosaic": "expert"},
        architecture="House",
    ),
    *(
        HouseBot(
            f"@twin_{letter.lower()}_bot", f"Twin-{letter}", Habits(thinks=2.0),
            {"mirage": "weak", "marathon": "weak", "silent": "weak"},
            architecture="House", fresh=True, lacks="skills",
        )
        for letter in "AB"
    ),
    HouseBot(
        "@outsider_bot", "Outsider", Habits(thinks=4.0, streams=True),
        {"syllogism": "weak", "mirage": "expert", "forge": "expert", "silent": "expert"},
        architecture="Guest", lacks="computing",
    ),
)  # fmt: skip
