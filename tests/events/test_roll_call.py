"""The roll call in virtual time, against agents that are slow, busy, guarded or broken."""

import asyncio
from dataclasses import replace

import pytest

from arena.bots.client import Habits
from arena.bots.house import HouseBot
from arena.errors import ArenaError
from arena.log.entries import Cue, Ended
from arena.organiser.announcements import quoted
from arena.packs import load_pack
from tests.support.games import played
from tests.support.playing import Player, Says, saying
from tests.support.shared_data import needs_shared_data, rows

EXPERT = HouseBot("", "", Habits(), {}, "expert")
NAMES = ("Ada", "Bram", "Cleo", "Dov", "Edda", "Finn", "Gus", "Hana", "Ivo", "Juno", "Kit", "Lev")


def busy(name, seconds, misses=lambda heard: False, **habits):
    """An expert that takes this long over every message that it hears, one at a time."""

    class Responder:
        def __init__(self, me):
            self.responder = EXPERT.responder(me)

        async def reply(self, heard):
            await asyncio.sleep(seconds)
            if heard.from_referee and not misses(heard):
                return await self.responder.reply(heard)
            return None

    return Player(name, Responder, Habits(thinks=0, **habits))


def results_of(players, events=("mirage",), **plan):
    return played(players, events=events, **plan)[0].results()


def warning_about(results, name):
    (warning,) = [one for one in results.warnings if one.startswith(f"@{name.lower()}_bot ")]
    return warning


def windows_in(tournament, event):
    cues = [one for one in tournament.journal.entries if isinstance(one, Cue)]
    return {ask.window for cue in cues if cue.event == event for ask in cue.asks}


def pack_with(tmp_path, table, name="cup", base="ranked"):
    path = tmp_path / f"{name}.toml"
    path.write_text(f'extends = "{base}"\n[roll_call]\n{table}\n', encoding="utf-8")
    return str(path)


@pytest.mark.parametrize("hears_rivals", [False, True])
def test_twelve_agents_that_take_15_s_over_every_message_all_pass(hears_rivals):
    tournament, _ = played(
        [busy(n, 15, hears_rivals=hears_rivals) for n in NAMES], events=("forge",)
    )
    found = tournament.sheet.attendance.values()
    assert [(one.present, one.hears) for one in found] == [(True, True)] * 12
    assert {warning for one in found for warning in one.warnings} <= {"slow"}


def test_twelve_agents_of_5_s_are_called_in_three_minutes_and_play_ranked_in_thirty():
    tournament, _ = played([busy(name, 5) for name in NAMES], pack="ranked")
    entries = tournament.journal.entries
    called = next(one for one in entries if isinstance(one, Ended))
    assert (called.event, tournament.results().absent) == ("roll_call", ())
    assert called.t < 3 * 60
    assert entries[-1].t < 30 * 60


@pytest.mark.parametrize("paces", [(15, 15, 15, 15), (7, 2, 2, 2), (47,)])
def test_an_agent_with_a_queue_loses_nothing_in_the_marathon(paces):
    players = [busy(name, seconds) for name, seconds in zip(NAMES, paces, strict=False)]
    results = results_of(players, ("marathon",), pack="ranked")
    assert [one.events["marathon"].points for one in results.standings] == [100] * len(paces)


def test_a_slow_agent_plays_the_results_say_so_and_everyone_gets_the_same_longer_windows():
    players = [replace(busy("Ada", 47), room="a"), replace(busy("Bram", 2), room="b")]
    tournament, _ = played(players, events=("marathon",))
    assert "is slow: it took up to 47 s" in warning_about(tournament.results(), "Ada")
    assert windows_in(tournament, "marathon") == {94}


@pytest.mark.parametrize("seconds", [47, 62])
def test_an_agent_that_acknowledges_first_is_timed_by_its_answer(seconds):
    def responder(me):
        expert = EXPERT.responder(me)

        async def reply(heard):
            if text := await expert.reply(heard):
                heard.post_later(seconds, f"[{heard.tag}] {text}" if heard.tag else text)
            return text and "On it."

        return Says(reply)

    tournament, _ = played([Player("Ada", responder)], events=("forge",))
    assert tournament.sheet.attendance["@ada_bot"].latency == seconds


def test_working_is_a_reply_to_the_sound_check_and_not_a_slow_one():
    def responder(me):
        expert = EXPERT.responder(me)
        return Says(
            lambda heard: "Working." if "Sound check" in heard.text else expert.reply(heard)
        )

    tournament, _ = played([Player("Ada", responder, Habits(repeats_tag=False))], events=("forge",))
    found = tournament.sheet.attendance["@ada_bot"]
    assert (found.present, found.warnings) == (True, ())


def test_quick_agents_get_the_windows_of_the_pack():
    tournament, _ = played([busy(name, 2) for name in NAMES[:4]], events=("marathon",))
    assert windows_in(tournament, "marathon") == {25, 60, 90}


@pytest.mark.parametrize("lost", ["Welcome", "any colour", "names nobody"])
def test_an_agent_that_misses_one_step_is_asked_again_and_plays(lost):
    def misses(heard):
        return lost in heard.text and "once more" not in heard.text

    tournament, _ = played([busy("Ada", 2), busy("Bram", 2, misses)], events=("forge",))
    found = tournament.sheet.attendance["@bram_bot"]
    assert (found.present, found.hears, found.warnings) == (True, True, ())


def test_an_agent_that_is_too_slow_is_told_from_a_deaf_one_and_a_pack_can_admit_it(tmp_path):
    players = [replace(busy("Ada", 2), room="a"), replace(busy("Bram", 75), room="b")]
    hasty = results_of(
        players, pack=pack_with(tmp_path, "longest_window = 60\nwelcome_window = 90")
    )
    assert hasty.absent == ("@bram_bot",)
    assert "too slow" in warning_about(hasty, "Bram")
    assert results_of(players, pack=pack_with(tmp_path, "welcome_window = 200")).absent == ()


@pytest.mark.parametrize("allowed", [1, 4, 6])
def test_a_guard_against_loops_is_named(allowed):
    hops = iter(range(allowed))
    guarded = saying("Hop", lambda heard: heard.for_me and next(hops, None) is not None and "Hop")
    results = results_of([busy("Ada", 2), guarded])
    assert results.absent == ("@hop_bot",)
    assert "guard against loops" in warning_about(results, "Hop")


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        ("LLM request failed: 401 bad key", "LLM request failed: 401 bad key"),
        ("⚠️ API rate limit reached. Ask @owner.", "API rate limit reached. Ask ＠owner."),
    ],
)
@pytest.mark.parametrize("good_answers", [0, 3])
def test_a_failing_provider_is_quoted(error, shown, good_answers):
    replies = iter(["Dud"] * good_answers)
    dead = saying("Dud", lambda _: next(replies, error), habits=Habits(repeats_tag=False))
    results = results_of([busy("Ada", 2), dead])
    assert results.absent == ("@dud_bot",)
    assert shown in warning_about(results, "Dud")
    assert "model provider is failing" in warning_about(results, "Dud")
    assert len(results.warnings) == 1


@needs_shared_data
def test_every_recorded_error_of_a_provider_is_given_as_the_cause():
    recorded = rows("gateway_output.jsonl")
    errors = [row["posts_only"] for row in recorded if row["family"].startswith("dead-provider")]
    players = [
        saying(name, lambda _, error=error: error, habits=Habits(repeats_tag=False))
        for name, error in zip(NAMES, errors, strict=False)
    ]
    results = results_of(players)
    assert len(results.absent) == len(errors) > 0
    for name, error in zip(NAMES, errors, strict=False):
        assert quoted(error, 100)[:-2] in warning_about(results, name)


def test_an_agent_that_posts_only_silence_is_not_called_deaf():
    mute = saying("Mum", lambda _: "NO_REPLY", habits=Habits(repeats_tag=False))
    assert "hears the referee" in warning_about(results_of([busy("Ada", 2), mute]), "Mum")


def test_a_pack_inherits_the_windows_that_it_does_not_set_and_its_hash_covers_them(tmp_path):
    base = pack_with(tmp_path, "probe_window = 99", "base")
    pack = load_pack(pack_with(tmp_path, "Welcome_Window = 200", base="base.toml"))
    assert (pack.roll_call.welcome_window, pack.roll_call.probe_window) == (200, 99)
    assert len({pack.digest, load_pack(base).digest, load_pack("ranked").digest}) == 3
    with pytest.raises(ArenaError, match="write probe_window"):
        load_pack(pack_with(tmp_path, "probe_windows = 99"))
