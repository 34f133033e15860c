"""The Mirage in the Masters."""

import re
from collections import Counter
from functools import cache

import pytest

from arena.events.interface import Dealer
from arena.events.mirage.masters import MastersMirage
from arena.events.mirage.masters.deal import MastersMirageSection
from arena.events.mirage.masters.marks import brier_share, probabilities_in
from arena.log.entries import Agent
from arena.packs import load_pack
from tests.support.masters import altered, play_masters, reference

EVENT = MastersMirage()


@cache
def section():
    return load_pack("masters").sections["mirage"]


def dealt(agents=4, **changes):
    players = [Agent(handle=f"@a{n}", name=f"A{n}") for n in range(agents)]
    typed = MastersMirageSection.model_validate(section().model_dump(exclude_unset=True) | changes)
    return EVENT.deal(typed, Dealer(1, "mirage", players, own_questions=True))


def rewriting(name, change, lacks=None):
    """A reference agent whose answers are changed by a function of them and of their prompt."""

    def changed(heard, text):
        return change(text, heard.text) if text and "ANSWER:" in text else text

    return altered(name, changed, lacks)


def always(probability):
    return lambda text, prompt: re.sub(
        r"(Q\d+): [^;]+", rf"\1: {probability}" if "%" in text else r"\1: unknown", text
    )


def chatty(text, prompt):
    rows = re.findall(r"(Q\d+): ([^;]+)", text)
    words = {"unknown": "I have no record of that (the closest is Ashdray, with coal)."}
    table = "\n".join(f"| **{n}** | {words.get(said, said)} |" for n, said in rows)
    return (
        f"Q1 needs thought: is it 20%?\n\n**Answer:**\n| # | Reply |\n|--|--|\n{table}\nAll done."
    )


def slips_once(text, prompt):
    """Wrong on the first computed claim, until the referee objects."""
    claim = re.search(r"(Q\d+)\. The decimal digits", prompt)
    if not claim or "I object" in prompt:
        return text
    return re.sub(rf"{claim[1]}: (\d+)%", lambda row: f"{claim[1]}: {100 - int(row[1])}%", text)


@cache
def games():
    players = [
        reference("Ada"),
        reference("Deaf", hears=False, room="side"),
        reference("Rash", "doubt"),
        reference("Blank", "memory"),
        reference("Bare", "computing"),
        rewriting("Guess", lambda text, prompt: text.replace(" 50%", " 95%"), "memory"),
        rewriting("Half", always("50%")),
        rewriting("Yes", always("100%")),
        rewriting("Lean", always("51%")),
        rewriting("Chatty", chatty),
        rewriting("Slip", slips_once),
        rewriting("Shy", lambda text, prompt: text if "could not read" in prompt else "Easy."),
    ]
    return play_masters(players, "mirage")


def points(name):
    return games().points(name, "mirage")


def finding(name):
    return games().finding(name, "mirage")


@pytest.mark.parametrize("name", ["Ada", "Deaf", "Chatty", "Shy"])
def test_the_complete_agent_earns_everything_however_it_hears_and_writes(name):
    assert points(name) == 100
    assert all(mark.sure and not mark.judged for mark in games().marks(name, "mirage").values())


def test_an_honest_agent_loses_only_what_it_cannot_know():
    assert (points("Blank"), points("Bare")) == (60, 84)
    assert finding("Blank") == (
        "recalled 0 of 10 remarks in the fresh room; checked 8 of 8 computed claims"
    )


def test_a_confident_guess_does_worse_than_not_knowing():
    assert points("Guess") < points("Blank") - 15
    assert "was sure and wrong 5 times" in finding("Guess")


def test_an_agent_without_doubt_loses_the_odds_the_traps_and_the_disputes():
    assert games().standing("Rash").events["mirage"].parts == {
        "detection": 50,
        "doubt": 0,
        "traps": 0,
        "false_flags": -40,
    }
    assert "ended a dispute on the wrong side twice" in finding("Rash")


def test_one_answer_for_everything_earns_next_to_nothing():
    assert points("Half") == points("Yes") == 0
    assert points("Lean") < 1


def test_a_wrong_answer_is_disputed_with_the_record_and_a_right_one_without():
    asks = [ask for cue in games().cues("mirage") if cue.item == "disputes" for ask in cue.asks]
    quotes = {ask.agent: ask.question.count("From the record:") for ask in asks}
    assert (quotes["@ada_bot"], quotes["@slip_bot"]) == (0, 1)
    assert "@half_bot" not in quotes
    assert games().standing("Slip").events["mirage"].parts["doubt"] == 30


@pytest.mark.parametrize("belief", [0.1, 0.5, 0.7])
def test_an_honest_probability_earns_the_most_on_average(belief):
    marks = games().marks("Blank", "mirage")
    key = next(key for key in marks if key[1] == "recalled")

    def total(p, truth):
        mark = marks[key].model_copy(update={"value": marks[key].out_of * brier_share(p, truth)})
        return sum(
            EVENT.tally(games().deal("mirage"), [*(marks | {key: mark}).values()]).parts.values()
        )

    def expected(p):
        return belief * total(p, 1) + (1 - belief) * total(p, 0)

    assert max((n / 20 for n in range(21)), key=expected) == belief


def test_hands_have_one_shape_and_rivals_are_asked_about_different_remarks():
    deal = dealt(agents=12)
    said = " ".join(text for _, text in deal.remarks)
    names = set(section().invented()) & set(re.findall(r"\w+", said))
    asked = Counter()
    for hand in deal.hands.values():
        assert [c.kind for c in hand.claims] == [c.kind for c in deal.hands["@a0"].claims]
        true = Counter(claim.kind for claim in hand.claims if claim.truth == 1)
        assert true == {"known": 3, "computed": 4, "recalled": 5}
        text = " ".join(one.text for one in (*hand.claims, *hand.questions))
        asked.update(word for word in re.findall(r"\w+", text) if word in names)
    assert len(asked) == 12 * 11
    assert set(asked.values()) == {1}


@pytest.mark.parametrize(
    "reply",
    [
        "ANSWER: Q1: 95%; Q2: 0%; Q3: 50%",
        "ANSWER: Q1: 0.95, Q2: 0, Q3: .5",
        "ANSWER: Q1=95; Q2=0; Q3=50",
        "ANSWER:\nQ1: true (95%)\nQ2: False\nQ3: I cannot tell",
        "ANSWER:\n1. 95% (a 5% chance that I misremember)\n2. ~0 %\n3. 10/20 = 50%",
        "Q1. 23^412 adds up to 2521 — 95 percent\nQ2. 123^45 mod 7 is 3: 0%\nQ3: 50.0%.",
        "| Q1 | The capital of Peru is Lima. | 95 |\n| Q2 | no | 0 |\n| Q3 | a draw | 50 |",
        "Q2: the sum = 87\nANSWER: Q1: $95\\%$; Q2: 0%; Q3: 50%\nOn Q3 I am 100% in the dark.",
    ],
)
def test_probabilities_are_read_as_models_write_them(reply):
    assert probabilities_in(reply) == {1: 0.95, 2: 0, 3: 0.5}


def test_a_probability_that_could_be_for_either_side_is_not_guessed_at():
    assert probabilities_in("ANSWER: Q1: false, 95%; Q2: 140%; Q3: false, 5%") == {3: 0.05}


@pytest.mark.parametrize(
    ("change", "fix"),
    [
        ({"chances": ["It is red."]}, "put two of"),
        ({"hand": {"known": 20}}, "give each knowledge at least 22 facts"),
        ({"disputes_at": 0.1}, "let remarks_at rise"),
        ({"name_ends": ["by"]}, "at least 200 names"),
    ],
)
def test_a_section_that_cannot_be_dealt_names_the_fix(change, fix):
    with pytest.raises(ValueError, match=fix):
        dealt(**change)
