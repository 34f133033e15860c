"""A judge who has not read the rules can follow a Syllogism card with a pocket calculator."""

import re

import pytest

from arena.events.syllogism.deal import TERMS, Round, SyllogismSection, _question
from arena.events.syllogism.explaining import explain_question
from arena.judging.cards import cards_of
from arena.scoring import Scoresheet
from tests.support.masters import play_masters, reference


def sums_in(key):
    """Each sum in figures, worked out again, beside the result that the key states."""
    sums = re.findall(r"= ([\d.()+×/ ]+[×/][\d.()+×/ ]+) = (\d+(?:\.\d+)?)", key)
    return [(eval(figures.replace("×", "*")), float(stated)) for figures, stated in sums]


@pytest.mark.parametrize("rule", TERMS)
def test_the_words_are_the_premises_and_the_working_reaches_the_key(rule):
    values = ((0.9, 0.8), (0.7, 0.6), (0.55, 0.95))[: 3 if rule == "chain" else 2]
    shape = Round(rule=rule, terms=("ant", "bee", "cat", "dog")[: TERMS[rule]], values=values)
    question = _question(SyllogismSection(rounds=(shape,)), shape, iter(()), None)
    told = explain_question(question, "trace")
    for premise, words in zip(question.premises, told.task.splitlines()[2:-1], strict=True):
        named = r"\b(?:ant|bee|cat|dog)\b|\$1|==>|0\.\d+"
        assert re.findall(r"[a-z]{3}\b|0\.\d+", premise.replace("stv", "")) == [
            word for word in re.findall(named, words) if word not in ("$1", "==>")
        ]
        assert all(sign in words for sign in ("$1", "==>") if sign in premise)
    sums = sums_in(told.key)
    assert all(worked == pytest.approx(stated, abs=2e-4) for worked, stated in sums)
    assert sums[-1][1] == round(question.key.truths[0].c, 4)
    assert all(f"{round(truth.c, 4):g}" in told.key for truth in question.key.truths)


def test_every_card_explains_its_notation_between_the_task_and_the_answer(log):
    for card in cards_of(log, Scoresheet(log)):
        assert [one.voice for one in card.passages[:3]] == ["referee", "guide", "agent"]
        assert "(--> a b) means" in card.passages[1].text
        assert sums_in(card.key)
        assert not re.search(r"-->|passes through|hidden", card.key)


def test_a_masters_card_gives_the_rules_and_works_out_each_query_of_a_small_round():
    entries = play_masters([reference("Ada")], "syllogism").entries
    marks = Scoresheet(entries).marks
    cards = cards_of(entries, Scoresheet(entries))
    assert len(cards) > 1
    for card in cards:
        (guide,) = (one.text for one in card.passages if one.voice == "guide")
        assert "no source appears twice" in guide
        assert "Q1 Does “" in guide
        keyed = re.findall(r"c=([\d.]+)", marks[card.marks[0]].key)
        worked = [sums for query in card.key.split("\n\n") if (sums := sums_in(query))]
        assert [sums[-1][0] for sums in worked] == pytest.approx([*map(float, keyed)], abs=1e-3)
        assert "hidden" not in card.key
