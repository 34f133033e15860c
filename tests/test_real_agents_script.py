"""The real agents' trial takes half an hour. This plays its scripts without the gateways."""

from arena.bots.body import Habits
from scripts.real_agents.answers import SCRIPTS
from scripts.real_agents.expected import EXPECTED, differences
from scripts.real_agents.gateways import GATEWAYS
from scripts.real_agents.scripted_model import ScriptedModel
from scripts.real_agents.trial import NAMES, SEED
from tests.support.games import played
from tests.support.playing import Player, Says


def scripted(agent, log):
    def mind(me):
        model = ScriptedModel(SCRIPTS[agent], GATEWAYS[agent], me, log)
        return Says(lambda heard: model.answer_to(heard.whole))

    return Player(NAMES[agent], mind, Habits(repeats_tag=False))


def test_the_scripts_earn_the_marks_that_were_worked_out_for_them(tmp_path):
    players = [scripted(agent, tmp_path / "model.jsonl") for agent in SCRIPTS]
    tournament, _ = played(players, pack="classic", seed=SEED)
    results = tournament.results()
    standings = [
        {"agent": one.agent, "events": {name: {"parts": e.parts} for name, e in one.events.items()}}
        for one in results.standings
    ]
    printed = {"standings": standings, "unscored": results.unscored}
    checked, faults = differences(printed, list(SCRIPTS), list(results.events))
    assert (checked, faults) == (sum(map(len, EXPECTED.values())), [])
    again = [e.step for e in tournament.journal.entries if getattr(e, "label", "") == "again"]
    assert again == ["round/2/again"]
