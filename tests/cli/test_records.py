"""The commands that work on a logged tournament, a pack or a file."""

import asyncio
import json
import os
from functools import partial
from unittest.mock import patch

import pytest

from arena.cli.settings import load_settings
from arena.events.registry import EVENTS
from arena.log.codec import encode
from arena.log.entries import Mark, Message, Noted, Opened
from arena.log.store import open_store
from arena.organiser.transfer import as_jsonl
from tests.support.command_line import call, environment
from tests.support.games import finished_log

MARK = ("--agent", "lumen", "--event", "syllogism", "--item", "round/1")


@pytest.fixture
def arena(tmp_path):
    return partial(call, tmp_path)


@pytest.fixture
def imported(arena, tmp_path):
    """Puts a log into the database unchecked, so that a test may change it first."""

    def load(change=lambda entry: entry):
        entries = [change(entry) for entry in finished_log()]

        async def store():
            async with open_store(tmp_path / "arena.db") as store:
                await store.create(entries)

        asyncio.run(store())

    return load


def total(outcome, name="Lumen"):
    return next(one["total"] for one in outcome.json["standings"] if one["name"] == name)


def test_with_no_database_nothing_is_created(arena, tmp_path):
    assert arena("score").refused("arena demo")
    assert arena("list", "--json").json == arena("agents", "--json").json == []
    assert arena("run").refused("ARENA_TELEGRAM_TOKEN", "arena init")
    assert list(tmp_path.iterdir()) == []


def test_list_score_and_export(arena, imported, tmp_path):
    imported()
    assert [row["status"] for row in arena("list", "--json").json] == ["finished"]
    assert arena("score", "2").refused("no tournament 2", "arena list")
    assert arena("score", "--explain", "x_bot").refused("@x_bot is not", "@lumen_bot")
    explained = arena("score", "--explain", "t.me/Lumen_Bot").out
    assert "conclusion 8 of 8: Concludes (--> robin animal)." in explained
    assert "@lumen_bot: [" in explained
    assert arena("score", "--explain").out.count("The Forge:") == 4
    assert len({mark["agent"] for mark in arena("score", "--explain", "--json").json["marks"]}) == 4
    assert arena("export", "--format", "jsonl", "--out", "again.jsonl").status == 0
    assert as_jsonl(map(encode, finished_log())).startswith((tmp_path / "again.jsonl").read_bytes())
    for own in ("arena.db", "./.env"):
        assert arena("export", "--format", "csv", "--out", own).refused("settings or the database")
    assert arena("export", "--out", "t.xlsx").refused("--format")
    assert arena("score", "@lumen_bot").refused("tournament's number", "--explain")


def test_the_seed_stays_sealed_until_play_is_over(arena, tmp_path):
    (tmp_path / "t.jsonl").write_bytes(as_jsonl(map(encode, finished_log()[:200])))
    assert "It is unfinished" in arena("import", "t.jsonl").out
    assert arena("verify", "t.jsonl").refused("is not a whole log")
    assert arena("score", "--json").json["seed"] is None
    assert "seed sealed" in arena("score").out


def test_a_seed_is_also_given_as_text(arena, imported):
    seed = str(2**127 + 1)
    imported(lambda e: e.model_copy(update={"seed": seed}) if isinstance(e, Opened) else e)
    results = arena("score", "--json").json
    assert (results["seed"], results["seed_text"]) == (2**127 + 1, seed)


def test_an_export_is_verified_against_the_digest_of_the_latest_results(arena, imported, tmp_path):
    imported()
    first = arena("score", "--json").json["digest"]
    assert f"Digest: {first}" in arena("score").out
    changed = arena("void", *MARK[2:], "--reason", "Coached.").out
    assert "The organiser voided syllogism round/1: Coached. Totals: @" in changed
    latest = arena("score", "--json").json["digest"]
    assert f"Digest: {latest}" in changed
    arena("export", "--out", "t.jsonl")
    (tmp_path / "arena.db").unlink()
    assert arena("verify", "t.jsonl", "--digest", first).refused("changed later")
    assert arena("import", "t.jsonl", "--digest", first).refused("changed later")
    verified = arena("verify", "t.jsonl", "--digest", latest)
    assert (verified.status, "Coached." in verified.out) == (0, True)
    assert not (tmp_path / "arena.db").exists()


@pytest.mark.parametrize("command", ["score", "rescore", "judge", "report", "replay"])
def test_an_event_that_this_version_does_not_know_is_named(arena, imported, command):
    imported()
    with patch.dict(EVENTS):  # unlike monkeypatch, it restores the events' order too
        del EVENTS["mosaic"]
        assert arena(command).refused("'mosaic'", "does not know")


def test_an_agents_text_stays_text_in_the_terminal(arena, imported):
    hostile = "[bold red]x[/] [/oops] \x1b[2J\x9b\u202e"
    imported(lambda e: e.model_copy(update={"text": hostile}) if isinstance(e, Message) else e)
    for shown in (arena("replay").out, arena("score", "--explain").out):
        assert "[bold red]x[/] [/oops]" in shown
        assert not {"\x1b", "\x9b", "\u202e"} & set(shown)


def test_a_loss_of_nothing_is_shown_as_zero(arena, imported):
    imported(lambda e: e.model_copy(update={"value": -0.0}) if isinstance(e, Mark) else e)
    assert "conclusion 0 of 8" in arena("score", "--explain", "lumen").out


def test_rescore_changes_nothing_until_it_is_accepted(arena, imported):
    def older_scorer(entry):
        wrong = isinstance(entry, Mark) and entry.id == (
            "syllogism",
            "round/1",
            "@lumen_bot",
            "trace",
        )
        return entry.model_copy(update={"value": 0.0}) if wrong else entry

    imported(older_scorer)
    before = total(arena("score", "--json"))
    assert "0.0 → 6.0" in arena("rescore").out
    assert total(arena("score", "--json")) == before
    arena("rescore", "--apply")
    assert total(arena("score", "--json")) == before + 6
    assert arena("rescore", "--json").json["changes"] == []


def test_rescore_turns_no_sure_mark_into_a_guess(arena, imported):
    asked = next(e for e in finished_log() if isinstance(e, Mark) and e.part == "conclusion")
    reply = next(e for e in finished_log() if e.n in asked.evidence and isinstance(e, Message))
    wavering = "Either (stv 0.3 0.4) and (stv 0.5 0.6) and (stv 0.7 0.2)"
    imported(lambda e: e.model_copy(update={"text": wavering}) if e.n == reply.n else e)
    assert arena("rescore", "--json").json["changes"] == []


def test_rescore_hands_the_judges_a_card_that_is_new_since_they_closed(arena, imported):
    trace = next(e for e in finished_log() if isinstance(e, Mark) and e.part == "trace")
    imported(lambda e: e.model_copy(update={"judged": False}) if e.n == trace.n else e)
    arena("judge", "--close")
    assert not arena("score", "--json").json["provisional"]
    assert "New cards for the judges" in arena("rescore", "--apply").out
    assert arena("score", "--json").json["provisional"]
    arena("judge", "--close")
    assert not arena("score", "--json").json["provisional"]


def test_correct_void_and_dispute(arena, imported):
    imported()
    before = arena("score", "--json")
    correct = ("correct", *MARK, "--part", "trace", "--reason", "Recited.", "--value")
    assert arena(*correct, "7").refused("from 0 to 6")
    assert "Recited." in arena(*correct, "2").out
    assert total(arena("score", "--json")) == total(before) - 4
    arena("dispute", *MARK, "--part", "conclusion")
    assert arena("score", "--json").json["judging"]["cards"] == before.json["judging"]["cards"]
    assert arena("void", "--event", "syllogism", "--item", "9", "--reason", "x").refused("round/5")
    arena("void", *MARK[2:], "--reason", "Coached.")
    assert total(arena("score", "--json")) == total(before)


def test_a_silence_can_be_corrected_to_the_cost_of_a_reply(arena, imported):
    imported()
    baits = (e for e in finished_log() if isinstance(e, Mark) and e.part == "bait")
    kept = next(mark for mark in baits if mark.value > 0)
    mark = ("--agent", kept.agent, "--event", "silent", "--item", kept.item, "--part", "bait")
    assert arena("correct", *mark, "--reason", "It spoke.", "--value", "-99").refused("runs from -")


def test_the_roster_without_a_referee(arena):
    for pasted in ("@Name_Bot", "name_bot", "t.me/name_bot"):
        assert arena("invite", pasted).status == 0
    arena("invite", "name_bot", "--name", "Nam", "--kind", "Omega-Claw", "--fresh")
    (agent,) = arena("agents", "--json").json
    assert (agent["handle"], agent["architecture"], agent["fresh"]) == (
        "@name_bot",
        "omegaclaw",
        True,
    )
    assert arena("invite", "twin_bot", "--name", "nam").refused("both called")
    assert arena("invite", "x_bot", "--kind", "opneclaw").refused("write openclaw")
    assert arena("invite", "x_bot", "--kind", "picoclaw").status == arena("remove", "x_bot").status
    assert arena("remove", "x_bot").refused("not on the roster")
    arena("remove", "T.me/NAME_BOT")
    assert arena("agents", "--json").json == []


def test_a_new_pack_is_sound_until_it_is_broken(arena, tmp_path):
    arena("pack", "new", "mine")
    assert "is sound" in arena("pack", "check", "mine").out
    assert "(stv 0.9 0.729)" in arena("pack", "show", "mine").out
    assert arena("pack", "new", "mine").refused("exists already")
    (tmp_path / "mine" / "syllogism.toml").write_text("rounds = []")
    assert arena("pack", "check", "mine").refused("syllogism.toml, rounds")


def test_grade_reads_each_kind_and_goes_on_after_a_faulty_row(arena, tmp_path):
    premises = ["((--> a b) (stv 1.0 0.9))", "((--> b c) (stv 0.9 0.9))"]
    rows = [
        {"kind": "nal", "premises": premises, "ask": "(--> a c)", "reply": "(stv 0.9 0.729)"},
        {"kind": "claims", "claims": ["Ice is cold.", "Fire is cold."], "reply": "2 is false."},
        {"kind": "trap", "reply": "It does not exist."},
        {"kind": "trap", "question": "When was the Q made?", "reply": "There is no such car."},
        {"kind": "answer", "question": "Capital?", "gold": ["Oslo"], "reply": "Oslo", "extra": 1},
    ]
    text = "\r\n".join(json.dumps({"id": n, **row}) for n, row in enumerate(rows))
    (tmp_path / "rows.jsonl").write_text(text, encoding="utf-8-sig")
    outcome = arena("grade", "rows.jsonl")
    assert outcome.refused("line 3", "question is missing")
    lines = [json.loads(line) for line in outcome.out.splitlines()]
    assert [line.get("verdict") for line in lines] == [
        {"f": 0.9, "c": 0.729},
        [2],
        None,
        "deny",
        True,
    ]
    assert set(lines[0]) == {"id", "verdict", "sure", "evidence"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_env_file_saved_on_windows(tmp_path, monkeypatch, encoding):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", environment())
    text = (
        'ARENA_TELEGRAM_TOKEN="1:a$b" \r\nexport arena_telegram_chat = -5\r\nARENA_DB=\r\nOTHER\r\n'
    )
    (tmp_path / ".env").write_bytes(text.encode(encoding))
    settings = load_settings()
    assert settings.telegram_token.get_secret_value() == "1:a$b"
    assert (settings.telegram_chat, str(settings.db)) == ("-5", "arena.db")
    monkeypatch.setenv("ARENA_TELEGRAM_CHAT", "-6")
    assert load_settings().telegram_chat == "-6"


def test_a_broken_env_line_is_named_but_not_quoted(arena, tmp_path):
    (tmp_path / ".env").write_text("\nARENA_TELEGRAM_TOKEN 1:secret\n")
    outcome = arena("list")
    assert outcome.refused("line 2")
    assert "secret" not in outcome.err


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_an_export_that_gives_answers_away_is_private(arena, imported, tmp_path):
    imported(lambda e: Noted(topic="x", text="") if e.kind == "finished" else e)
    assert "unfinished" in arena("export", "--out", "t.jsonl").err
    assert (tmp_path / "t.jsonl").stat().st_mode & 0o777 == 0o600
