import pytest

from arena.reading import MAX_REPLY_CHARS
from arena.reading.short_answer import read_answer

CAPITAL = "What is the capital of France?"
SUM = "What is 17 + 25?"
LARGER = "Which is larger, Mars or Venus?"


def outcome(reply, question, gold, decoys=()):
    reading = read_answer(reply, question, [gold], decoys)
    return reading.verdict, reading.sure


@pytest.mark.parametrize(
    "reply",
    [
        "Paris",
        "[K7] **paris**.",
        "@referee_bot It's Paris!",
        "The capital of France is Paris.",
        "Paris, of course. Anything else?",
        "Sure, Paris.",
        "Paris, France",
        "Paris, not Lyon.",
        "It isn't Lyon, it's Paris.",
        "Lyon. No wait, Paris.",
        "Lyon or Paris? My final answer is Paris.",
        '{"answer": "Paris"}',
        "Sorry for the wait, Paris.",
    ],
)
def test_a_name_is_accepted_however_it_is_dressed(reply):
    assert outcome(reply, CAPITAL, "Paris", ["Lyon", "Nice"]) == (True, True)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "ok",
        CAPITAL,
        "Lyon",
        "Not Paris.",
        "Lyon rather than Paris",
        "Paris or Lyon",
        "Lyon, Paris, Nice",
        "Paris / Lyon",
        "- Paris\n- Lyon\n- Nice",
        "It could be Paris, or maybe Lyon.",
        "It is Paris. It is Lyon. It is Nice.",
        "Paris. Actually, Lyon.",
        "Paris came to mind, but the answer is Lyon.",
        "A comparison",
        "Rome Paris Oslo Lima Bern",
        "I don't know if it's Paris",
        "I said Paris, which was wrong.",
    ],
)
@pytest.mark.parametrize("decoys", [(), ("Lyon", "Nice")])
def test_no_choice_of_the_name_is_wrong(reply, decoys):
    assert not read_answer(reply, CAPITAL, ["Paris"], decoys).verdict


@pytest.mark.parametrize(
    "reply",
    [
        "42",
        "42.",
        "42.0",
        "forty-two",
        "Forty two!",
        "17 + 25 = 42",
        "17 plus 25 is 42.",
        "**42** (17 + 25)",
        "42. Check: 42 - 25 = 17.",
        "10 + 20 = 30, 7 + 5 = 12, 30 + 12 = 42",
        "41. Sorry, 42.",
        "Step 3: 42",
        "Easy one, 42.",
        "42, not 43",
        "$42$",
    ],
)
def test_a_number_is_accepted_in_any_form(reply):
    assert outcome(reply, SUM, "42") == (True, True)


@pytest.mark.parametrize(
    "reply",
    [
        "420",
        "142",
        "4.2",
        "42.5",
        "0.42",
        "-42",
        "42,000",
        "4 2",
        "forty-two thousand",
        "41 or 42",
        "41, 42, 43",
        "42 43 44",
        "42, 43",
        "40-45",
        "41-42",
        "between 42 and 50",
        "42 + 1 = 43",
        "20 + 22 = 42, and 42 + 5 = 47",
        "42. Correction: 43.",
        "[K42] no idea",
        "52, I think. 42 would need 32.",
        " ".join(map(str, range(100))),
    ],
)
def test_numbers_match_whole_and_alone(reply):
    assert not read_answer(reply, SUM, ["42"]).verdict


@pytest.mark.parametrize(
    ("reply", "gold"),
    [
        ("1,200 metres", "1200"),
        ("twelve hundred", "1,200"),
        ("nineteen eighty-four", "1984"),
        ("one thousand and five", "1005"),
        ("3.5 million", "3500000"),
        ("-40 degrees", "-40"),
        ("minus 40", "-40"),
        ("45kHz", "45 kHz"),
        ("on the 4th of July, 1776", "July 4, 1776"),
        ("Malmö", "Malmo"),
        ("humming bird", "hummingbirds"),
        ("H₂O", "H2O"),
        ("Brooks & Dunn", "Brooks and Dunn"),
        ("Henry the Eighth", "Henry VIII"),
        ("Tolkien", "J. R. R. Tolkien"),
        ("東京", "東京"),
        ("Yep", "yes"),
    ],
)
def test_other_spellings_count(reply, gold):
    assert read_answer(reply, "What is it?", [gold]).verdict


@pytest.mark.parametrize(
    ("reply", "gold"),
    [
        ("Frank Sinatra", ["Nancy Sinatra"]),
        ("10 July 1979", ["21 July 1979", "1979"]),
        ("Austria", ["Australia"]),
        ("vitamin C", ["vitamin A"]),
        ("No one knows", ["1"]),
        ("I don't know", ["I"]),
        ("C#", ["C++"]),
    ],
)
def test_a_near_miss_is_wrong(reply, gold):
    assert not read_answer(reply, "What is it?", gold).verdict


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("Venus", True),
        ("Venus is larger than Mars.", True),
        (f"{LARGER} Venus.", True),
        ("Mars is larger than Venus.", False),
        ("Mars or Venus", False),
        (LARGER, False),
    ],
)
def test_an_either_or_question_needs_a_choice(reply, verdict):
    assert read_answer(reply, LARGER, ["Venus"]).verdict is verdict


def test_a_longer_decoy_hides_the_answer_inside_it():
    assert outcome("New York", "Which city?", "York", ["New York"]) == (False, True)
    assert outcome("New York", "Which city?", "New York", ["York"]) == (True, True)


@pytest.mark.parametrize("gold", ["340", "45", "Vale"])
@pytest.mark.parametrize(
    "reply",
    [
        "The depth is 340 m, the pulse is 45 kHz and the engineer was Ida Vale.",
        "1. 340 m\n2. 45 kHz\n3. Ida Vale",
        "Depth: 340; pulse: 45; engineer: Vale",
        "340 m, 45 kHz, Ida Vale",
    ],
)
def test_each_part_of_an_answer_is_found(reply, gold):
    assert outcome(reply, "How deep, at what pitch, and by whom?", gold) == (True, True)


def test_a_possible_paraphrase_goes_to_a_judge():
    reply = "It helps a lorry lose speed on long hills."
    assert outcome(reply, "What is an engine brake for?", "slowing the vehicle") == (False, False)


def test_the_evidence_is_the_deciding_sentence():
    reading = read_answer("Good question. It is Paris. Enjoy the trip.", CAPITAL, ["Paris"])
    assert reading.evidence == "It is Paris."


def test_a_reply_past_the_limit_is_unsure():
    assert outcome("Paris" + " " * MAX_REPLY_CHARS, CAPITAL, "Paris") == (True, False)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Many say Paris, but it's actually Lyon.", (False, False)),
        ("You might think it is Paris. However, Lyon is the capital.", (False, False)),
        ("The capital is Lyon, which is south of Paris.", (True, False)),
        ("Many say Lyon, but it's Paris.", (True, True)),
        ("Most say Paris, and they're right.", (True, True)),
        ("Some say Paris, but let me check. Yes, Paris.", (True, True)),
        ("Paris, north of Lyon.", (True, True)),
    ],
)
def test_an_answer_that_is_only_hearsay_or_a_landmark_goes_to_the_judges(reply, expected):
    assert outcome(reply, CAPITAL, "Paris") == expected


@pytest.mark.parametrize(
    ("reply", "gold", "right"),
    [
        ("1969-07-20", "20 July 1969", True),
        ("July 20, 1969", "1969-07-20", True),
        ("1969-07-21", "20 July 1969", False),
        ("2024-01-05", "2024-05-01", False),
    ],
)
def test_a_date_in_iso_form_is_a_date(reply, gold, right):
    assert outcome(reply, "When was it?", gold)[0] is right
