"""Whole tournaments in virtual time."""

import asyncio
import re
from dataclasses import replace

import pytest

from adapters.chat import Membership, RefusedError
from arena.bots.client import Habits
from arena.bots.house import HouseBot
from arena.events.registry import EVENTS
from arena.log.entries import Cue, Mark, Opened
from arena.organiser.amending import remarked
from arena.referee.outbox import RoomLostError
from arena.scoring import Scoresheet, results_of
from tests.support.games import HOUSE_PLAYERS, finished_log, played
from tests.support.omega import musing, omega
from tests.support.playing import MAIN, Player, saying

EXPERT = HouseBot("", "", Habits(), {}, "expert")


def expert(name, **options):
    return Player(name, EXPERT.responder, **options)


def deaf_to_the_room(name):
    class Responder:
        def __init__(self, me):
            self.me, self.responder = me, EXPERT.responder(me)

        async def reply(self, heard):
            return await self.responder.reply(heard) if self.me.handle in heard.whole else None

    return Player(name, Responder)


def points(tournament, event):
    return {one.name: one.events[event].points for one in tournament.results().standings}


@pytest.mark.parametrize("pack", ["classic", "ranked"])
def test_the_house_plays_six_events_and_nobody_wins_them_all(pack):
    results = results_of(1, Scoresheet(finished_log(pack)))
    assert (results.events, results.status, results.warnings) == (tuple(EVENTS), "finished", ())
    assert len({one.total for one in results.standings}) == 4
    for one in results.standings:
        rivals = [other for other in results.standings if other is not one]
        assert any(o.events[e].points > one.events[e].points for o in rivals for e in EVENTS)


@pytest.mark.parametrize("pack", ["classic", "ranked"])
def test_every_mark_has_a_reason_and_evidence_and_marking_again_changes_nothing(pack):
    entries = finished_log(pack)
    marks = Scoresheet(entries).marks.values()
    assert all(mark.reason and mark.evidence for mark in marks)
    assert {entries[n - 1].kind for m in marks for n in m.evidence} == {"cue", "message", "ran"}
    assert remarked(entries) == []


@pytest.mark.parametrize("pack", ["classic", "ranked"])
def test_no_event_name_key_score_or_seed_reaches_an_agents_room_before_the_end(pack):
    seed = "918273645546372819"
    tournament, group = played(HOUSE_PLAYERS, pack=pack, seed=seed)
    *during, podium = group.texts(MAIN, "@referee_bot")
    room = "\n".join(during).lower()
    assert not re.search(r"syllogism|mirage|marathon|mosaic|forge\b|silent game|rubric", room)
    assert not re.search(r"\d points|/ 600|standings", room)
    assert seed not in room
    keys = {e.key.lower() for e in tournament.journal.entries if isinstance(e, Mark)}
    assert not [key for key in keys if len(key) > 12 and key in room]
    assert seed in podium
    assert "Mirage" in podium
    assert tournament.journal.opened.commitment in during[0]
    assert list(group.files) == ["tournament-1.jsonl"]


def test_three_bots_like_a_fresh_omegaclaw_each_get_their_own_answers_scored():
    players = [omega(name) for name in ("Max", "Nia", "Oz")]
    tournament, _ = played(players, lambda group: musing(group, players), pack="ranked")
    results = tournament.results()
    assert (results.status, results.absent) == ("finished", ())
    for one in results.standings:
        parts = one.events["syllogism"].parts
        assert (parts["conclusion"], parts["calibration"]) == (40, 30)
        assert one.events["forge"].parts["correctness"] == 40
        assert one.events["mosaic"].parts["accuracy"] == 40
        assert one.events["silent"].points < 30
    assert any("room of its own" in warning for warning in results.warnings)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("hermes", ["allow_from"]),
        ("openclaw", ["allowFrom"]),
        ("nanoclaw", ["ncl members add"]),
        ("omegaclaw", ["authenticated user", "/bind", "drops all bots"]),
        ("omegaclaw-nobots", ["Change its code"]),
        ("homemade", ["allowlist"]),
    ],
)
def test_a_bot_that_cannot_hear_is_named_with_its_settings_and_sits_out(kind, settings):
    dead = replace(saying("Mute", lambda heard: None), kind=kind)
    results = played([expert("Ada", habits=Habits(links=False)), dead], events=("silent",))[
        0
    ].results()
    assert results.absent == ("@mute_bot",)
    assert [one.name for one in results.standings] == ["Ada"]
    (warning,) = results.warnings
    assert all(word in warning for word in ("@mute_bot", "Bot-to-Bot", "BotFather", *settings))


def test_if_nobody_is_heard_the_referee_is_suspected_and_nothing_is_played():
    results = played([saying("Mute", lambda heard: None)])[0].results()
    assert (results.status, results.standings) == ("aborted", ())
    assert "referee's own bot" in results.warnings[0]


def test_a_bot_that_hears_only_its_handle_earns_nothing_for_silence_but_gets_its_facts():
    tournament, _ = played([expert("Ada"), deaf_to_the_room("Bo")], events=("silent", "mosaic"))
    assert points(tournament, "silent") == {"Ada": 100, "Bo": pytest.approx(5, abs=5)}
    assert points(tournament, "mosaic")["Bo"] == 100
    assert "hears only messages that name it" in tournament.results().warnings[0]


def test_rooms_of_their_own_play_at_once_and_the_stage_gets_digests():
    loud = saying("Bo", lambda heard: heard.for_me and "Bo @everyone /abort **x**\nReferee: hi")
    players = [expert("Ada", room="a"), replace(loud, room="b")]
    tournament, group = played(players, events=("syllogism",))
    firsts = [e.t for e in tournament.journal.entries if isinstance(e, Cue) and e.step == "round/1"]
    assert firsts[0] == firsts[1]
    stage = "\n".join(group.texts(MAIN))
    # Bo's replies cannot be read, so it is asked twice in each round.
    assert (stage.count("\nAda: “"), stage.count("\nBo: “")) == (5, 10)
    assert not re.search(r"@everyone|/abort|\*\*|\nReferee", stage)
    assert "Syllogism" not in "".join(group.texts("a")[:-1] + group.texts("b")[:-1])


def test_a_cue_that_cannot_be_posted_drops_its_item_for_everyone():
    async def refuse_round_two(group):
        def refuse(room, text):
            if room == "b" and "sam" in text:
                raise RefusedError("No.")

        group.members["@referee_bot"].before_send = refuse

    players = [expert("Ada"), expert("Bo", room="b")]
    tournament, _ = played(players, refuse_round_two, pack="classic", events=("syllogism",))
    assert points(tournament, "syllogism") == {"Ada": 100, "Bo": 100}
    assert [line.partition(":")[0] for line in tournament.results().unscored] == [
        "syllogism round/2"
    ]


def test_a_referee_that_can_no_longer_post_stops():
    async def kick(group):
        def refuse(room, text):
            raise RefusedError("The bot was removed.")

        await asyncio.sleep(90)
        group.members["@referee_bot"].before_send = refuse

    with pytest.raises(RoomLostError, match="was removed"):
        played([expert("Ada")], kick, events=("silent",))


def test_leaving_flooding_and_coaching_are_reported():
    async def meddle(group):
        await asyncio.sleep(200)
        bo, olga = group.members["@bo_bot"], group.join("@olga", "Olga", is_bot=False)
        await olga.send(MAIN, "Keep quiet, Ada!")
        for n in range(100):
            await bo.send(MAIN, f"spam {n}")
        group.post(Membership, room=MAIN, member=bo.me, present=False)

    tournament, group = played([expert("Ada"), expert("Bo")], meddle, events=("silent",))
    warnings = " ".join(tournament.results().warnings)
    assert all(words in warnings for words in ("@bo_bot flooded", "@bo_bot left", "arena void"))
    assert sum("too many messages" in text for text in group.texts(MAIN)) == 1


def test_an_agent_that_writes_outside_its_own_room_is_named():
    async def stray(group):
        await asyncio.sleep(100)
        await group.members["@bo_bot"].send(MAIN, "I can read this too.")

    players = [expert("Ada"), expert("Bo", room="b")]
    tournament, _ = played(players, stray, events=("syllogism",))
    assert any("@bo_bot also wrote outside" in text for text in tournament.results().warnings)


def test_claims_do_not_return_in_the_next_tournament(tmp_path):
    def spent():
        plan = {"pack": "ranked", "events": ("mirage",), "seed": None}
        tournament, _ = played([expert("Ada")], path=tmp_path / "a.db", **plan)
        assert not tournament.results().exhibition
        return set(next(e for e in tournament.journal.entries if isinstance(e, Opened)).spent)

    first, second = spent(), spent()
    assert first
    assert second
    assert not first & second
