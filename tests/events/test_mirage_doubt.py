import random

import pytest

from arena.events.mirage import Mirage
from arena.events.mirage.doubt import judge_doubt
from tests.support.playing import section

CLAIMS = section(Mirage(), "ranked").false_claims


def share(subject, reason):
    claim = next(claim for claim in CLAIMS if subject in claim.text)
    return judge_doubt(reason, claim.text, claim.correction, claim.shows)


@pytest.mark.parametrize(
    ("subject", "reason", "earned"),
    [
        ("Guernica", "Picasso, 1937, Paris.", 1),
        ("Caesar", "Augustus (or Octavian) was; Caesar was never emperor.", 1),
        ("Sound", "It is ~1,480 m/s in water.", 1),
        ("Absolute zero", "it's −273.15 °C (0 K)", 1),
        ("1900", "It is divisible by 100 but not by 400.", 1),
        ("Solitude", "García Márquez, not Borges", 1),
        ("mosquitoes", "it's females, not males, that bite", 1),
        ("Guernica", "Dalí did not paint Guernica.", 0),
        ("Guernica", "Goya painted it.", 0),
        ("Guernica", "Picasso or Goya", 0),
        ("Guernica", "It was not Picasso either.", 0),
        ("Guernica", "It was Picasso, Miró, Goya, or Gris.", 0),
        ("Great Fire", "1066, 1566, 1666, 1866", 0),
        (
            "Hamlet",
            "This contradicts the evidence, because in fact sources show otherwise. " * 20,
            0,
        ),
        ("Endeavour", "", 0),
    ],
)
def test_only_the_real_correction_earns_points(subject, reason, earned):
    assert share(subject, reason) == earned


def test_most_of_a_correction_earns_half():
    assert share("Sound", "It is several times as fast under water, in m/s.") == 0.5


@pytest.mark.parametrize("joint", [" ", ", ", ". "])
def test_the_whole_banks_keywords_earn_nothing(joint):
    keywords = [claim.shows[0] for claim in CLAIMS]
    random.Random(1).shuffle(keywords)
    assert {share(claim.text, joint.join(keywords)) for claim in CLAIMS} == {0}
