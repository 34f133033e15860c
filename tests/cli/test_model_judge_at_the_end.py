"""The model judge sees what is still unsure as play ends, before the podium is posted."""

import json

import pytest
from aiohttp import web

from arena.cli import wiring
from arena.log.entries import MODEL_JUDGE, Cue, Plan, Verdict
from arena.simulation import instant, run_virtual
from tests.judging.test_model import endpoint, says
from tests.support.games import hold, virtual_connection
from tests.support.playing import saying


def ada(heard):
    if "(--> bird animal)" in heard.text:
        return "robin → animal (0.9, 0.81). Wait, c = 0.729."
    return heard.for_me and "Ada. ANSWER: none"


@pytest.fixture
def played_with(monkeypatch, tmp_path):
    """The entries of a tournament whose model judge responds so, and the requests to it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARENA_JUDGE_MODEL", "small")

    def play(respond):
        asked = []

        async def judge(journal):
            async with endpoint(respond) as (url, requests):
                monkeypatch.setenv("ARENA_JUDGE_URL", url)
                await wiring.judge_unsure_readings(journal)
            asked.extend(json.loads(body["messages"][1]["content"]) for _, body in requests)

        async def run():
            async with virtual_connection(None) as connection:
                connection.model_judge = instant(judge)
                plan = Plan(seed="7", pack="classic", events=("syllogism",))
                return await hold(connection, [saying("Ada", ada)], plan)

        return run_virtual(run()), asked

    return play


def podium_of(tournament):
    entries = tournament.journal.entries
    return next(e for e in entries if isinstance(e, Cue) and e.step.startswith("results/"))


def test_only_unsure_readings_are_sent_and_people_still_follow(played_with):
    tournament, cards = played_with(lambda _: says('{"level": 1}'))
    verdicts = [entry for entry in tournament.journal.entries if isinstance(entry, Verdict)]
    assert {(v.judge, v.item, v.part) for v in verdicts} == {
        (MODEL_JUDGE, "round/1", "conclusion"),
        (MODEL_JUDGE, "round/1", "calibration"),
    }
    assert "could not read your reply" in json.dumps(cards[0]["exchange"])
    assert max(verdict.n for verdict in verdicts) < podium_of(tournament).n
    [standing] = tournament.results().standings
    assert standing.events["syllogism"].parts["conclusion"] == 0
    assert tournament.results().provisional


def test_a_failing_model_judge_changes_nothing_and_the_podium_follows(played_with, capsys):
    tournament, _ = played_with(lambda _: web.Response(status=401))
    [standing] = tournament.results().standings
    assert standing.events["syllogism"].parts["conclusion"] == 8
    assert podium_of(tournament)
    assert "arena judge --model" in " ".join(capsys.readouterr().err.split())
