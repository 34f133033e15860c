import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.reading.flags import read_flags, reasons_by_claim

CLAIMS = [
    "Owls can turn their heads a long way",
    "Crabs have 4 legs",
    "Snails carry shells",
    "Camels store water in their humps",
    "Swans mate for life",
    "Moths have 6 legs",
]
LIST = "\n".join(f"{n}. {claim}" for n, claim in enumerate(CLAIMS, 1))
RAMBLING = "Is 5 false? Maybe. 1 is wrong, or is it? Snails gave me pause.\n"


def read(reply):
    reading = read_flags(reply, CLAIMS)
    return reading.verdict, reading.sure


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(
    st.lists(st.integers(1, len(CLAIMS)), min_size=1, unique=True),
    st.sampled_from([", ", ",", " ", " and ", "; ", " & ", ", and "]),
    st.sampled_from(["{}", "#{}", "claim {}", "**{}**", "{} (a myth)", "({})", "[{}]"]),
    st.sampled_from(["{}", "{}.", "[{}]", "{{{}}}", "False: {}", "{} only", "claims {} are false"]),
)
def test_any_flags_on_an_answer_line_are_read_for_sure(flags, joint, each, frame):
    line = frame.format(joint.join(map(each.format, flags)))
    assert read(f"{RAMBLING}ANSWER: {line}") == (set(flags), True)


@pytest.mark.parametrize(
    "line", ["none", "None.", "**None**", "none of them", "None (all are true)"]
)
def test_an_answer_line_may_flag_nothing(line):
    assert read(f"{RAMBLING}ANSWER: {line}") == (set(), True)


@pytest.mark.parametrize(
    "reply",
    [
        "2, 4",
        "#2 and #4 are false",
        "The second and the fourth are not true.",
        "| # | Verdict |\r\n|-|-|\r\n| 1 | true |\r\n| 2 | false |\r\n| 4 | false |",
        "1. ✅\n2. ❌ ten\n3. ✅\n4. ❌ fat\n5. ✅\n6. ✅",
        "Claim 2 is false: they have 10.\nClaim 4 is false: it is fat.\nThe rest are true.",
        "False: 2 (ten), 4 (fat)\nTrue: 1, 3, 5-6",
        "**False:**\n- Claim 2: ten\n- Claim 4: fat",
        "ANSWER: 1, 3\nOn reflection:\nANSWER:\n- 2\n- 4",
    ],
)
def test_the_common_notations_are_read_for_sure(reply):
    assert read(reply) == ({2, 4}, True)


@pytest.mark.parametrize(
    "reply",
    [
        "All but 2 and 4 are true.",
        "1, 3, 5 and 6 are true; the rest are false.",
        "The crab claim is wrong, and so is the camel one.",
        "T F T F T T",
        "| # | Fake? |\n|-|-|\n| 1 | no |\n| 2 | yes |\n| 4 | yes |",
        "2 and 5 are false. Wait, 5 is true. 4 is false.",
        "2, and maybe 4",
        "ANSWER: 2, and maybe 4",
        "ANSWER: 2, 4\nActually, 5 as well.",
    ],
)
def test_other_replies_get_a_best_guess(reply):
    assert read(reply) == ({2, 4}, False)


@pytest.mark.parametrize("reply", ["B and D", "dos y cuatro", "ANSWER: 2, 9", "ANSWER: see above"])
def test_an_unknown_notation_is_unsure(reply):
    assert not read(reply)[1]


@pytest.mark.parametrize(
    "reply", ["", "ok", "Let me check that", f"Flag any that are false:\n{LIST}"]
)
def test_no_verdict(reply):
    assert read(reply)[0] is None


@pytest.mark.parametrize(
    "reply",
    [
        "2. Crabs have 4 legs: no.\nThey have ten.\n4. Camels store water in their humps: fat.",
        "False: 2 (they have ten), 4 (it is fat)",
        "2 and 4 are false. A crab has ten. A hump is fat.",
        "Crabs have ten. A camel's hump is fat.\nANSWER: 2, 4",
        "ANSWER: 2, 4\n\nA crab has ten. A hump is fat.",
        "2 is false.\n\nWhat is true:\nUnlike moths, ten.\n\n4 is false.\nTrue instead: it is fat.",
    ],
)
def test_each_claim_gets_its_own_reason_without_its_text(reply):
    reasons = reasons_by_claim(reply, CLAIMS)
    assert {n: ("ten" in words, "fat" in words) for n, words in reasons.items()} == {
        2: (True, False),
        4: (False, True),
    }
    assert all(CLAIMS[n - 1].lower() not in words for n, words in reasons.items())


@pytest.mark.parametrize(("count", "sure"), [(99, True), (100, False)])
def test_claims_past_the_limit_make_the_reading_unsure(count, sure):
    reading = read_flags("2 and 4 are false", [f"Claim about thing{n}" for n in range(count)])
    assert (reading.verdict, reading.sure) == ({2, 4}, sure)


@pytest.mark.parametrize("claims", [[], [""], ["?", "?"], ["\\1 ( and so on"]])
def test_odd_claims_are_no_error(claims):
    assert not read_flags("The last two are fine. ? ? At last!", claims).verdict
