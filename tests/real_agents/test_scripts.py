"""The real agents' trial takes half an hour. This plays its scripts without the gateways."""

import json
import shlex
from collections import defaultdict
from functools import partial

from arena.bots.client import Habits
from tests.real_agents.answers import SCRIPTS
from tests.real_agents.expected import EXPECTED, FULL_MARKS, differences
from tests.real_agents.gateways import GATEWAYS
from tests.real_agents.masters_model import MastersModel
from tests.real_agents.scripted_model import ScriptedModel
from tests.real_agents.thinking import think, unframed
from tests.real_agents.trial import NAMES, SEED, Plan
from tests.support.games import played
from tests.support.playing import Player, Says


def scripted(agent):
    def responder(me):
        model = ScriptedModel(SCRIPTS[agent], GATEWAYS[agent], me)
        return Says(lambda heard: model.answer_to(heard.whole))

    return Player(NAMES[agent], responder, Habits(repeats_tag=False))


class SmallOpenClaw:
    """A conversation for each room, with OpenClaw's tools for files and commands."""

    def __init__(self, me, unused):
        self._me, self._unused, self._files = me, unused, {}
        self._conversations = defaultdict(list)

    async def reply(self, heard):
        conversation = self._conversations[heard.conversation]
        # The bot's body has already joined the parts of a long message.
        heading = f"{self._me.name} ({self._me.handle})" + (heard.tag and f" [{heard.tag}]")
        cue = f"{heading}: {heard.text}" if heard.for_me else heard.whole
        conversation.append({"role": "user", "content": cue})
        while True:
            system = {"role": "system", "content": " ".join(self._files)}
            model = MastersModel(GATEWAYS["openclaw"], self._me, self._unused)
            said = await model.turn([system, *conversation])
            if "tool_calls" not in said:
                return None if said["content"] == "NO_REPLY" else said["content"]
            arguments = json.loads(said["tool_calls"][0]["function"]["arguments"])
            conversation.append({"role": "tool", "content": await self._use(heard, **arguments)})

    async def _use(self, heard, path="", content=None, command="", background=False, **_):
        if content is not None:
            self._files[path] = content
        elif path:
            return self._files[path]
        elif background:
            _, seconds, _, text = shlex.split(command.replace(";", ""))
            heard.post_later(int(seconds), text)
        else:
            saved = unframed(self._files[command.split()[-1]])
            return (await think(self._me, saved, None)).reply
        return "Done."


def compared(tournament, pack, agents, unused=()):
    results = tournament.results()
    standings = [
        {"agent": one.agent, "events": {name: {"parts": e.parts} for name, e in one.events.items()}}
        for one in results.standings
    ]
    printed = {"standings": standings, "unscored": results.unscored}
    return differences(printed, Plan("telegram", pack, agents, list(results.events), unused))


def test_the_scripts_earn_the_marks_that_were_worked_out_for_them():
    tournament, _ = played([scripted(agent) for agent in SCRIPTS], pack="classic", seed=SEED)
    assert compared(tournament, "classic", list(SCRIPTS)) == (sum(map(len, EXPECTED.values())), [])
    again = [e.step for e in tournament.journal.entries if getattr(e, "label", "") == "again"]
    assert again == ["round/2/again"]


def test_in_the_masters_each_unused_tool_costs_what_was_worked_out():
    unused = {"ada": ["code", "scheduler"], "bo": ["memory", "skills"]}
    players = [
        Player(name, partial(SmallOpenClaw, unused=tools), Habits(repeats_tag=False))
        for name, tools in unused.items()
    ]
    tournament, _ = played(players, pack="masters", seed=SEED)
    for name, tools in unused.items():
        assert compared(tournament, "masters", [name], tools) == (len(FULL_MARKS), [])
