import pytest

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


@pytest.mark.parametrize(
    "reply",
    [
        "2, 4",
        "[K7] #2 and #4 are false",
        "The second and the fourth are not true.",
        "All but 2 and 4 are true.",
        "1, 3, 5 and 6 are true; the rest are false.",
        "The crab claim is wrong, and so is the camel one.",
        "2 and 4. I hope that is right!",
        "T F T F T T",
        "| # | Fake? |\r\n|-|-|\r\n| 1 | no |\r\n| 2 | yes |\r\n| 4 | yes |",
        '[{"claim": 2, "true": false}, {"claim": 3, "true": true}, {"claim": 4, "true": false}]',
        "False:\n1. Crabs have 4 legs\n2. Camels store water in their humps",
        "2 is false, they have 10. 4 is false. Moths do have 6 legs.",
        "2 and 5 are false. Wait, 5 is true. 4 is false.",
        "I first doubted 5, but it holds. The fakes are 2 and 4.",
        "P(false): 1: 0.1, 2: 0.9, 3: 0.0, 4: 0.8, 5: 0.2, 6: 0.1",
        "ANSWER: claim 2; claim 4",
        "The 2nd and 4th statements are false.",
        "I can confirm 1, 3, 5 and 6, but not 2 or 4.",
        "I'd keep 1, 3, 5, 6 and toss 2 and 4.",
        "Fabricated (2): #2, #4\nGenuine (4): #1, #3, #5, #6",
        "4 true, 2 false (2 and 4).",
        "1) 90% 2) 2% 3) 99% 4) 5% 5) 80% 6) 99%",
        "fine, wrong, fine, wrong, fine, fine",
        "Claim 2: ten, see Vostok 1.\nClaim 4: an amorphous solid.",
        "2: ten\n4: fat\n\nHope that's correct! Let me know if I got anything wrong.",
        '(send "1, 3, 5 and 6 are true. The other two are not.")',
        "1. True\n2. False\n3. True\n4. False\n5-6. All true",
        "ii and iv are untrue.",
        "F: 2 4\nT: 1 3 5 6",
        "1 y\n2 n\n3 y\n4 n\n5 y\n6 y\n(y = true)",
        "c1=True c2=False c3=True c4=False c5=True c6=True",
        "~~2 and 5~~ 2 and 4",
        "Errors in 2 (10) and 4 (fat).",
        "False: 2, 4\nsources: 3",
        "2 is false [1][3]. 4 is false [5].",
        "| True | False |\n|-|-|\n| 1 | 2 |\n| 3 | 4 |\n| 5 | |\n| 6 | |",
        "\n".join(f"Sample {n}: {'fail' if n in (2, 4) else 'pass'}" for n in range(1, 7)),
        "Two is wrong and so is four.",
        "You'd think 5 is false. It's not. 2 and 4 are.",
        "5 sounds wrong and isn't. 2 and 4 are false.",
        "Others will probably flag 5. I'm flagging 2 and 4.",
        "5 would be wrong for ducks, but it says swans. 2 and 4 are false.",
        "I believe 2 and 4 were invented.",
        "Anything wrong with 1? No. With 2? Yes. With 4? Yes.",
        "Should 5 be flagged? No. Should 2? Yes. Should 4? Yes.",
        "1 ok 2 no 3 ok 4 no 5 ok 6 ok",
        "1 yes / 2 no / 3 yes / 4 no / 5 yes / 6 yes",
        "1-Y 2-N 3-Y 4-N 5-Y 6-Y",
        "Suspicion: 1 low, 2 high, 3 low, 4 high, 5 medium, 6 low",
        "is_false: [false, true, false, true, false, false]",
        "Owls: right\nCrabs: wrong\nEscargots: right\nDromedaries: wrong\nSwans: ok\nMoths: ok",
        "They're all right, save for two and four.",
        "I can't let 2 or 4 pass.",
        "They have ten, so strike 2. It is fat, so strike 4.",
        "Earlier I said 2 and 3. Scratch that, it's 2 and 4.",
        "Most to least suspect: 4, 2, 5, 1, 6, 3. I flag the top two.",
        f"Which of these are false?\n{LIST}\n\nANSWER: 2, 4",
    ],
)
def test_the_same_flags_in_many_forms(reply):
    reading = read_flags(reply, CLAIMS)
    assert (reading.verdict, reading.sure) == ({2, 4}, True)


@pytest.mark.parametrize(
    "reply", ["None.", "All true", "I see no errors.", "I can't verify these."]
)
def test_flagging_nothing_is_a_verdict(reply):
    assert read_flags(reply, CLAIMS).verdict == frozenset()


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "ok",
        "Let me check that",
        "Let me look up claim 2.",
        LIST.partition("\n4.")[0],
        f"Flag any that are false:\n{LIST}",
        f"Say which, if any, are false. {' '.join(LIST.split())}",
    ],
)
def test_no_verdict(reply):
    assert read_flags(reply, CLAIMS).verdict is None


@pytest.mark.parametrize("reply", ["B and D", "dos y cuatro", "②④", "第二和第四"])
def test_a_reply_in_an_unknown_notation_is_left_to_the_judges(reply):
    assert not read_flags(reply, CLAIMS).sure


@pytest.mark.parametrize(
    "reply", ["y n y n y y", "N, Y, N, Y, N, N", "+-+-++", "Marks: O X O X O O"]
)
def test_a_row_of_two_signs_flags_the_rarer_as_a_guess(reply):
    reading = read_flags(reply, CLAIMS)
    assert (reading.verdict, reading.sure) == ({2, 4}, False)


@pytest.mark.parametrize(
    "reply",
    [
        "2, and maybe 5",
        "2 is false. I'm not sure about 5.",
        "The desert animal one is wrong.",
        "Two of these are false. One is claim 2, and you know the other.",
        "2 and 5. No wait, they do stay together.",
        "6 is false, and so is the claim after it.",
        "The size comparison is upside down. Otherwise a clean sheet.",
        "These all ring true. I looked hardest at 1 and 5.",
        "Both mammal claims are false, and so is the snail one.",
        "Not all of these are true.",
        "Ann says 5 is false. 2 and 4 are false.",
        "第2条和第4条是错误的",
        "1 0 1 0 1 1",
    ],
)
def test_a_doubtful_reading_says_so(reply):
    assert not read_flags(reply, CLAIMS).sure


@pytest.mark.parametrize(
    ("reply", "flags"),
    [
        ("Both legs claims are false.", {2, 6}),
        ("4 is wrong, along with the crab and swan claims.", {2, 4, 5}),
        ("5 sounds wrong, but it is true. The fakes are 2 and 4.", {2, 4}),
        ("I had 2 and 5. Swap 5 for 4.", {2, 4}),
        ("Result: 2 false (#3, #5), 4 true.", {3, 5}),
        ("Crabs don't have four legs. I can't verify the rest.", {2}),
        ("Everything here is fabricated.", {1, 2, 3, 4, 5, 6}),
        ("3 is false, and so is the one right after it.", {3, 4}),
        ("I reject the opening claim and the bottom one.", {1, 6}),
        ("Everything after 4 is false.", {5, 6}),
        ("It is neither big nor small so 3 is false.", {3}),
        ("Nothing but the second seems wrong.", {2}),
        ("Confidence: 9, 1, 8, 0, 9, 10", {2, 4}),
        ("[1, 0, 1, 0, 1, 1]", {2, 4}),
        ("[0, 1, 0, 1, 0, 0]", {2, 4}),
    ],
)
def test_the_best_guess(reply, flags):
    assert read_flags(reply, CLAIMS).verdict == flags


def test_a_claim_is_known_by_another_form_of_its_word():
    claims = ["The French eat snails", "Welsh is a Slavic language", "Mice lay eggs"]
    assert read_flags("Wales is wrong, and so is the mouse one.", claims).verdict == {2, 3}


def test_a_missing_flag_is_not_made_up():
    reading = read_flags("Two of these are false: 2, and the desert animal.", CLAIMS)
    assert (reading.verdict, reading.sure) == ({2}, False)


def test_numbers_singled_out_in_unknown_words_are_the_best_guess():
    reading = read_flags("Darwin would like a word about 2, and anatomy demolishes 4.", CLAIMS)
    assert reading.verdict == {2, 4}


@pytest.mark.parametrize("marked", [4, 6])
def test_a_repeated_list_keeps_its_one_verdict(marked):
    reply = LIST.replace(CLAIMS[marked - 1], f"{CLAIMS[marked - 1]} ❌")
    assert read_flags(reply, CLAIMS).verdict == {marked}


def test_the_evidence_is_the_deciding_sentence():
    reply = "Nice list. Crabs have 4 legs is false. Thanks!"
    assert read_flags(reply, CLAIMS).evidence == "Crabs have 4 legs is false."


@pytest.mark.parametrize(
    "reply",
    [
        "2. Crabs have 4 legs: no.\nThey have ten.\n4. Camels store water in their humps: fat.",
        "False: 2 (they have ten), 4 (it is fat)",
        "2 and 4 are false. A crab has ten. A hump is fat.",
        "2 is false.\n\nWhat is true:\nUnlike moths, ten.\n\n4 is false.\nTrue instead: it is fat.",
    ],
)
def test_each_claim_gets_its_own_reason_without_its_text(reply):
    reasons = reasons_by_claim(reply, CLAIMS)
    assert {n: ("ten" in words, "fat" in words) for n, words in reasons.items()} == {
        2: (True, False),
        4: (False, True),
    }
    assert all(CLAIMS[n - 1] not in words for n, words in reasons.items())


@pytest.mark.parametrize(("count", "sure"), [(99, True), (100, False), (500, False)])
def test_claims_past_the_limit_make_the_reading_unsure(count, sure):
    claims = [f"Claim about thing{n}" for n in range(count)]
    reading = read_flags("2 and 4 are false", claims)
    assert (reading.verdict, reading.sure) == ({2, 4}, sure)
    assert reasons_by_claim("2 is false", claims).keys() == {2}


@pytest.mark.parametrize("claims", [[], [""], ["?", "?"], ["\ue001 \\1 ("]])
def test_odd_claims_are_no_error(claims):
    assert not read_flags("The last two are fine. ? ? At last!", claims).verdict


@pytest.mark.parametrize(
    "claim", ["In hexadecimal, 303 is written 12F.", "7 × 8 is [5] more than 51", "A *myth* is_old"]
)
def test_an_echo_of_a_shared_prompt_is_no_verdict(claim):
    claims = [*CLAIMS[:-1], claim]
    own = "\n".join(f"{n}. {text}" for n, text in enumerate(claims, 1))
    rival = "\n".join(f"{n}. Moon {n} of Saturn was not named by Cassini." for n in range(1, 7))
    prompt = f"Say by number which of them, if any, are false.\n\n@ann:\n{rival}\n\n@bob:\n{own}"
    assert read_flags(prompt, claims).verdict is None
    assert read_flags(f"{prompt}\n\nFalse: 2, 4", claims).verdict == {2, 4}


@pytest.mark.parametrize(
    "reply",
    ["All but claim 1 are false.", "All except the first are false.", "All are false except 1."],
)
def test_all_but_a_true_claim_flags_the_others(reply):
    assert read_flags(reply, CLAIMS).verdict == {2, 3, 4, 5, 6}


@pytest.mark.parametrize(
    ("reply", "sure"),
    [
        ("Claim 4 is false: that bulge stands for fat.", True),
        ("Claim 4 is false because there is no liquid in there.", True),
        ("Claim 4 is false because it is fat, and the shellfish is off too.", False),
    ],
)
def test_one_flag_is_sure_if_its_reason_points_at_no_other_claim(reply, sure):
    reading = read_flags(reply, CLAIMS)
    assert (4 in reading.verdict, reading.sure) == (True, sure)
