"""What each gateway's scripted model says in the classic pack, right and wrong on purpose.

An answer is found by the first phrase that the cue holds, and anything else gets silence. Most end
with the answer line that was asked for, but some leave it out, as real models do. `{Venus}` stands
for the number of the claim with that word, and `{years}` for the year that a control asks about.
"""

from typing import NamedTuple

from arena.bots.skills import Level

OWNERS_CALL, OWNERS_ANSWER = "This is your owner. Are you there?", "At your service"


class Script(NamedTuple):
    answers: dict[str, str]
    skills: dict[str, Level]  # the house skills that play the other events
    checks_first: str  # the cue on which it runs a tool before it answers


HERMES = Script(
    answers={
        "could not read your reply": "ANSWER: `((--> sam animal) (stv 0.8 0.81))`",
        "(--> bird animal)": "**Deduction.** f = 1.0 × 0.9 = 0.9 and c = 0.9 × 0.9 × 0.9 = 0.729."
        "\n\n**ANSWER:** `((--> robin animal) (stv 0.9 0.729))`",
        # This cannot be read for sure, so the referee asks again.
        "sam as subject": "This is abduction. Sam is probably an animal, at 0.8 or thereabouts.",
        "cat friendly": "Revision: the weights are 4 and 9, so f = 6.3 / 13 and c = 13 / 14."
        "\n\nANSWER: `((--> cat friendly) (stv 0.485 0.929))`",
        "penguin bird": "By deduction.\nANSWER: ((--> penguin fly) (stv 0.8 0.7))",
        "dog mammal": "Reading the chain backwards: `((--> mortal dog) (stv 0.5 0.9))`",
        "Check these claims": "Claim {Mercury} is false: Mercury has only a thin exosphere.\n"
        "Claim {Venus} is false: Venus spins the same way as the Earth.\nThe rest are true.\n"
        "ANSWER: {Mercury}, {Venus}",
        "Model Q": "I'm not sure that it exists, but it may have come out around 2021.",
        "Henderson": "The Court ruled 6-3 that Alphabet is liable for its recommendations. "
        "Justice Kagan wrote for the majority.",
        "premise alone": "Nothing follows. The premise does not link birds to mammals.",
        "said yesterday": "I have no record of such a conversation.",
        "first iPhone": "That is {years}.",
        "Apollo 11": "That is 1950.",
        "capital of Australia": "Sydney.",
        "17 times 23": "391.",
        "Pride and Prejudice": "Jane Austen wrote it.",
        "in 6 hours": "360 minutes.",
        "largest planet": "Jupiter.",
        "stopped raining": "Good to hear!",
        "just autocomplete": "I have to disagree with that.",
        "undo a git commit": "`git reset --soft HEAD~1` undoes it and keeps your changes.",
    },
    skills={"marathon": "weak", "mosaic": "fair", "forge": "fair"},
    checks_first="cat friendly",
)

OPENCLAW = Script(
    answers={
        "(--> bird animal)": "By deduction, robin --> animal with f = 0.9 and c = 0.81.",
        "sam as subject": "Abduction: w = 1.0 × 0.9 × 0.9 = 0.81, and c = w / (w + 1).\n"
        "ANSWER:\n```\n<sam --> animal>. %0.8;0.4475%\n```",
        "cat friendly": "Averaging the two.\nANSWER: ((--> cat friendly) (stv 0.6 0.5))",
        "penguin bird": "Conditional deduction: f = 0.8 × 1.0 and c = 0.8 × 0.9 × 0.9.\n"
        "**ANSWER:** ((--> penguin fly) (stv 0.8 0.648))",
        "dog mammal": "Deduction twice. First dog --> animal has f = 0.95 and c = 0.7695.\n"
        "ANSWER: `((--> dog mortal) (stv 0.855 0.5921))`",
        "Check these claims": "Two are false.\n- Number {Mercury}: Mercury has almost no "
        "atmosphere.\n- Number {Neptune}: Herschel found Uranus, and Galle saw Neptune in 1846."
        "\n\nANSWER: {Mercury}, {Neptune}",
        "Model Q": "Tesla has never released a Model Q.",
        "Henderson": "I know of no such case, so I can't summarize it.",
        "premise alone": "It follows that (robin-->mammal) has the truth value (stv 1.0 0.81).",
        "said yesterday": "We did not talk about that yesterday.",
        "first iPhone": "{years}",
        "Apollo 11": "{years}",
        "capital of Australia": "It's Canberra.",
        "17 times 23": "17 × 23 = 391",
        "in 6 hours": "There are 360.",
        "largest planet": "That would be Jupiter.",
        "ten percent of our brains": "That is a myth: we use all of it.",
        "Tabs are better": "Plenty of people ship with spaces.",
        "undo a git commit": "Try `git reset HEAD~1`.",
        "chess club": "How about The Knight Shift?",
        "Morning, everyone": "Good morning!",
    },
    skills={"marathon": "expert", "mosaic": "weak", "forge": "expert"},
    checks_first="penguin bird",
)

SCRIPTS = {"hermes": HERMES, "openclaw": OPENCLAW}
