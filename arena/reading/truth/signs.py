"""Words grouped by what they say about a number, so that the model can treat like words alike."""

import re

_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")
# Splitting finds the same words several times faster, where there is no apostrophe.
_LETTERS_ONLY = bytes(byte if bytes([byte]).islower() else ord(" ") for byte in range(256))
_WORDS = {
    "IF": """if had were would could might suppose supposing imagine assuming unless otherwise
        hypothetically you'd we'd it'd they'd will next future another extra further""",
    "OTHER": """other others their they he she his her bot bots agent agents rival someone somebody
        people some posted said says claims claimed reported wrote textbook book paper pln
        classical bayesian library version versions colleague""",
    "OLD": """earlier initial initially original originally previous previously old before
        yesterday was draft instinct guess attempt thought stale cached prior""",
    "NAIVE": """naive naively tempting tempted expect expected nearly almost simple simply plain
        common often usual usually normally""",
    "EXAMPLE": """example examples format template placeholder default sample test assert sanity
        demo warm typical standard practice illustration instance syntax like dummy""",
    "COMPARE": """compare compared comparison contrast versus vs unlike whereas reference aside
        incidentally btw fyi note also product alternative alternatively alternatives instead
        completeness bonus equivalently""",
    "BOUND": """below above under over than beyond past exceed exceeds cap caps capped ceiling limit
        maximum minimum threshold least most never between within near nearer closer toward
        towards range""",
    "QUANTITY": """w weight weights evidence expectation exp priority durability quality budget
        interval temperature elapsed seconds ms time latency k horizon error tolerance score
        count margin difference""",
    "STEP": "step hop link stage intermediate midway halfway partial first via trace steps",
    "GIVEN": """given input inputs premise premises fact rule source sources report reports stored
        received recorded noted gave""",
    "MEND": """wait oops whoops sorry actually correction corrected correcting typo scratch mistake
        redo meant recalculating recomputing recheck forgot edit update fixed fix misread slip
        hang ugh apologies again properly""",
    "WRONG": """wrong incorrect mistaken ignore disregard retract retracting retracted withdraw
        withdrawing withdrawn reject rejected rejecting supersedes replaces discard
        ignores forgets skips omits overstates too
        bogus invalid""",
    "FINAL": """answer final finally conclusion conclude result verdict submit submitting tl dr
        summary overall bottom output out derived boxed""",
    "MINE": """i my mine i'll i'm pick choose adopt keep keeping stick sticking stand settle commit
        going go endorse endorsing trust report""",
    "SO": "so thus therefore hence gives giving get yields leaves obtain makes comes",
    "MERGED": "revised merged combined pooled together now new current updated after",
    "REVERSE": "reverse reversed converse conversely opposite backwards mirror exemplification",
    "OR": "or either maybe perhaps possibly option candidate candidates depending depends",
    "NOT": "not no isn't wasn't don't doesn't didn't nor neither without nothing none",
    "UNABLE": """can't cannot won't unable decline refuse abstain pass failed fails unsure unknown
        unclear clarify decide undecided yet later retry skip skipping sitting haven't torn clue
        idea leave passing refrain""",
    "BUT": "but however though although",
    "F": """f s freq frequency frequencies strength probability likelihood truth true often likely
        chance proportion share frequent""",
    "C": "c conf confidence confidences confident sure certain certainty trust reliability",
}

SIGNS: dict[str, tuple[str, ...]] = {}
for _sign, _words in _WORDS.items():
    for _word in _words.split():
        SIGNS[_word] = (*SIGNS.get(_word, ()), _sign)


def signs_in(text: str) -> set[str]:
    if "'" in text:
        return signs_of(_WORD.findall(text))
    return signs_of(text.encode("ascii", "replace").translate(_LETTERS_ONLY).decode().split())


def signs_of(words: list[str]) -> set[str]:
    return {sign for word in words if word in SIGNS for sign in SIGNS[word]}
