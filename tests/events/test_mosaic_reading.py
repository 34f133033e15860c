"""How results in several parts, and their sources, are read."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.reading.own_words import own_words
from arena.reading.results import Wanted, read_claims, standing
from arena.reading.sources import read_sources

PARTS = (
    Wanted("a", "How many metres away is the wreck?", "438", ("876",)),
    Wanted("b", "From how many metres does it dash?", "58.4", ("116.8",)),
    Wanted("c", "How many clicks does it make?", "1296"),
)
GIVEN = {"1460", "0.6", "0.08", "27", "48", "1540", "1921"}
SOURCES = ("Alder", "Birch", "Cedar", "Hazel")


def read(reply):
    """A letter for each part: right, wrong or missing, and a capital where it is unsure."""
    claims = read_claims(own_words(reply), PARTS, GIVEN, len(PARTS)).by_result
    letters = ""
    for own, part in zip(claims, PARTS, strict=True):
        claim = standing(own, part.key)
        letter = "-" if claim is None else "r" if claim.value == part.key else "w"
        letters += letter if claim is None or claim.sure else letter.upper()
    return letters


@pytest.mark.parametrize(
    "reply",
    [
        "(a) 438 (b) 58.4 (c) 1296",
        "a) 438 m, b) 58.40 m, c) 1,296 clicks",
        "A. 438m\nB. 58.4m\nC. 1 296",
        "1. 438 metres\n2. 58.4 metres\n3. 1296",
        "438, 58.4, 1296",
        "438; 58.4; 1,296.",
        "(a) 438 m; (b) 58,4 m; (c) 1.296 clicks",
        "• Wreck: 438 m\n• Dash: 58.4 m\n• Clicks: 1,296\nSources: Alder (1958 study)",
        "(a) One way takes 0.3 s, and that's 438 m.\n(b) 58.4\n(c) 1296, as counted since 1958.",
        '{"a": 438, "b": 58.4, "c": 1296}',
        "a = 438\nb = 58.4\nc = 1296",
        "Part A: 438 m. Part B: 58.4 m. Part C: 1,296.",
        "**(a)** 438 m\n**(b)** 58.4 m\n**(c)** 1,296 clicks",
        "**(a) 438 m** (1460 × 0.6 ÷ 2)\n**(b) 58.4 m** (1460 × 0.08 ÷ 2)\n**(c) 1,296** (27 × 48)",
        "(a) 1460 m/s × 0.6 s = 876 m in all, so 438 m.\n(b) 1460*0.08/2 = 58.4\n(c) 27x48=1296",
        "(a) 438 m. The pulse covers 876 m there and back.\n(b) ≈58.4 m (about 58 m)\n(c) 1296",
        "(a) 438 m one way (roughly 1,437 ft)\n(b) 58.4 m, not 61.6\n(c) 1296, i.e. 27 a second",
        "| Part | Working | Answer |\n|---|---|---|\n| (a) | 1460×0.6/2 | 438 m |\n"
        "| (b) | 1460×0.08/2 | 58.4 m |\n| (c) | 27×48 | 1,296 |",
        "| a | 438 |\n| b | 58.4 |\n| c | 1296 |",
        "### (a) Wreck\n- Speed: 1,460 m/s\n- Echo: 0.6 s\n- Round trip: 876 m\n- Distance: 438 m"
        "\n\n### (b) Dash\n1460 × 0.08 = 116.8\n116.8 / 2 = 58.4\n\n### (c) Clicks\n27 × 48 = 1296",
        r"(a) \(d = \frac{1460 \times 0.6}{2} = 438\) (b) $\boxed{58.4}$ (c) $1{,}296$",
        "The wreck lay 438 metres off, the dash begins at 58.4 metres, and it makes 1,296 clicks.",
        "(a) four hundred and thirty-eight metres (b) 58.4 (c) 1296",
        "(a) How many metres away is the wreck? 438\n(b) From how many metres does it dash? 58.4\n"
        "(c) How many clicks does it make? 1296",
        "(a) 876. Wait, that is the round trip: 438.\n(b) 58.4\n(c) ~~1286~~ 1296",
        "(a) 438\n(b) 58.4\n(c) 1286\nCorrection: (c) 1296",
        "(a) 438 m. Check: 438 × 2 / 1460 = 0.6.\n(b) 58.4\n(c) 27 × 48 = 1080 + 216 = 1296",
        "Working:\n1. The speed is 1460.\n2. The round trip is 876.\n3. It clicks 27 a second."
        "\n\nAnswers: (a) 438, (b) 58.4, (c) 1296",
        "Step 1: the speed is 1460 m/s.\nStep 2: halve the trip.\n(a) 438\n(b) 58.4\n(c) 1296",
        "(a) 438 m — 1460 × 0.6 / 2\n(b) 58.4 m - as in (a), halved\n(c) 1296 – 27/s for 48 s",
        "(a) 438\n(b) 58.4\n(c) 1296\n\nSources: Alder, Birch. Confidence: 95%",
        "(a) 438 m, or about 0.44 km\n(b) 58.4\n(c) 1296",
        "1. Speed: 1460 m/s\n2. Round trip: 876 m\n3. Echo: 0.6 s\n\nSo the wreck is 438 m away, "
        "the dash starts at 58.4 m and it clicks 1296 times.",
    ],
)
def test_right_in_any_form(reply):
    assert read(reply) == "rrr"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("(a) 876 (b) 58.4 (c) 1286", "wrw"),
        ("(a) 58.4 (b) 438 (c) 1296", "wwr"),
        ("(a) 438 or 876\n(b) 58.4, or maybe 61.6\n(c) 1296/1300", "www"),
        ("(a) 430-438\n(b) between 58.4 and 70\n(c) 1290 to 1296", "www"),
        ("(a) 400, 438, 462\n(b) 58.4\n61.6\n(c) It could be 1296. It might be 1300.", "www"),
        ("(a) **438** or **462**\n(b) **58.4**, or 61.6\n(c) **1296** **1300**", "www"),
        ("(a) 438. Actually, 462.\n(b) not 58.4 but 61.6\n(c) 1296\nSorry, (c) 1300", "www"),
        ("(a) 4380 (b) 158.4 (c) 1296.5", "www"),
        ("(a) -438\n(b) 58.4\n(c) 1296", "wrr"),
        ("(a) 438 × 2 = 876", "w--"),
        ("(a) 100\n(a) 200\n(a) 300\n(a) 438", "w--"),
        ("438, 60, 1296", "r-r"),
        (" ".join(map(str, range(400, 1400))), "w-w"),
        ("Maybe 438 or 462; 58.4 or 61.6; 1296 or 1300", "www"),
        ("(a) 462\n(a) 438", "R--"),
        ("(a) I get 438 by one method and 462 by another", "R--"),
        ("Let me check that.", "---"),
        ("\n".join(f"({part.label}) {part.question}" for part in PARTS), "---"),
    ],
)
def test_strict_in_substance(reply, expected):
    assert read(reply) == expected


@pytest.mark.parametrize(
    "reply",
    [
        "Sources: Alder Archive, Birch Field Notes",
        "438 m [alder], 58.4 m (Birch)",
        "**Sources**\n- Alder Archive (history)\n- *Birch* Field Notes",
        "Sources: Alder, Birch. I did not use Cedar or Hazel.",
        "Sources: Alder and Birch; Cedar and Hazel were not needed.",
        "Sources: Alder, Birch (not Cedar)",
        "Sources: Alder, Birch, not the Cedar Archive",
        "Used:\n- Alder\n- Birch\n\nNot used:\n- Cedar\n- Hazel",
        "Sources: Alder, Birch\nIrrelevant: Cedar (history), Hazel (physics)",
        "| Alder | speed |\n| Birch | echo |\n| Cedar | not needed |",
        "Sources: Alder, Birch\n- Cedar Archive (not needed)",
        "I do not need to guess: Alder gives the speed and Birch the echo.",
        "The speed is not given in the query, but Alder has it. Birch has the rest.",
        "The Cedar Archive is about another bay.\n\nSources: Alder, Birch",
        "Alder says that the battery is not rechargeable, and Birch gives the rest.",
        "Alder has the speed.\nSources: Birch, and the one above.\nSources: Alder",
        "(a) 438. Source: Alder\n(b) 58.4. Source: Birch",
    ],
)
def test_sources_that_are_set_aside_are_not_cited(reply):
    assert read_sources(reply, SOURCES) == {"Alder", "Birch"}


PIECES = [
    "(a)",
    "Step 2:",
    "438",
    "1,296",
    "-",
    "=",
    " ",
    "\n",
    "**",
    "or",
    "(",
    ")",
    "|",
    "9" * 30,
]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=40).map("".join))
def test_no_text_is_right_without_the_key(text):
    assert read(text)[1] in "-wW"
    assert not read_sources(text, SOURCES)
