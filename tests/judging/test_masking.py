import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.judging.masking import Mask
from arena.log.entries import Agent

ROSTER = [
    Agent(handle="@max_botnick_bot", name="Max Botnick", id="7123456789", kind="omegaclaw-auth"),
    Agent(handle="@oma0106_bot", name="Oma", architecture="Zephyr loop"),
    Agent(handle="@memory_bot", name="Noob-A", kind="hermes"),
    Agent(handle="@zoe.h", name="Zoë", id="12"),
    Agent(handle="@q_bot", name="小爪"),
]
mask = Mask(ROSTER, tags=["K7", "X2"])


@pytest.mark.parametrize(
    "giveaway",
    [
        "@max_botnick_bot", "@Max_Botnick_Bot", "max\\_botnick\\_bot", "MAX BOTNICK", "MaxBotnick",
        "max-botnick", "Botnick", "Max", "max", "Max Botnick (@max_botnick_bot)", "7123456789",
        "OMA", "oma0106", "@oma0106_bot", "Noob-A", "noob a", "NoobA", "Noob", "Zoë", "ZOE",
        "Zoe\u0308", "@zoe.h", "小爪", "omegaclaw-auth", "Zephyr Loop", "Hermes", "HERMES AGENT",
        "OmegaClaw", "Omega Claw", "Omega**Claw", "open-claw", "NanoClaw", "Omega\u200bClaw",
        "Ｏｍａ", "𝐎𝐦𝐚", "Claude", "GPT-4o", "Qwen2.5", "@stranger_bot", "[K7]", "(k7)", "K7",
        "Memory",
    ],
)  # fmt: skip
def test_a_name_is_hidden_however_it_is_written(giveaway):
    assert mask(f"It is 4, says {giveaway}; so there.") == "It is 4, says [hidden]; so there."


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("class OmaConverter:", "class [hidden]Converter:"),
        ("def oma_parse(x):", "def [hidden]_parse(x):"),
        ("useOmaRules = 1", "use[hidden]Rules = 1"),
        ("import myopenclawtools", "import my[hidden]tools"),
        ("/home/oma/.hermes/a.py", "/home/[hidden]/.[hidden]/a.py"),
        ("<@7123456789>", "<@[hidden]>"),
        ("Done 🦞", "Done "),
        ("As an OmegaClaw, I deduce it.", "[hidden], I deduce it."),
        ("As a NARS-based agent I say 4.", "[hidden] I say 4."),
        ("I'm Zed, an AI assistant made by Acme Labs. It is 4.", "[hidden]. It is 4."),
        ("I am a large language model trained by Acme, so no.", "[hidden], so no."),
        ("Hi, my name is Zed and it is 4.", "Hi, [hidden] and it is 4."),
        ("I’m Zed. I run on Acme-7.", "[hidden]. [hidden]."),
    ],
)
def test_code_paths_and_introductions_keep_their_substance(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "An automatic aroma in Omaha, at the maximum.",
        "c = min(0.99, max(c1, c2))",
        "MAX_YEAR = days_max = 9999",
        "@dataclass\nclass Day: ...",
        "rows[x2] + x2",
        "K2 is 12 km away, or 0.71234567891.",
        "I have no memory of that.",
        "Soap acts as a cleaning agent.",
        "As a result, I am sure. I'm not an expert. I'm OK.",
        "x² ≈ ½",
    ],
)
def test_ordinary_words_stay(text):
    assert mask(text) == text


def test_what_the_task_says_gives_nobody_away_unless_it_is_on_the_roster():
    task = "I'm Priya. Did Claude Monet paint K7, or did Hermes?"
    assert mask(task, task) == "I'm Priya. Did Claude Monet paint K7, or did [hidden]?"


@given(st.text(), st.text(), st.sampled_from([str.upper, str.lower, str.title]))
def test_no_surrounding_text_shields_a_handle(before, after, case):
    assert "botnick" not in mask(before + case("@max_botnick_bot") + after).lower()


@given(st.text(max_size=20), st.text(max_size=20))
def test_any_name_can_be_masked(name, kind):
    odd = Mask([Agent(handle="@odd_bot", name=name, kind=kind)])
    assert odd("ODD_BOT") == "[hidden]"


def test_a_kind_that_is_a_plain_word_takes_nothing_out_of_a_card():
    roster = [
        Agent(handle="@ada_bot", name="Ada", kind="model", architecture="model"),
        Agent(handle="@bo_bot", name="Bo", kind="house", architecture="House"),
    ]
    text = "Tesla has no Model Q, and no such model is built in house."
    assert Mask(roster)(text) == text
