import tomllib
from functools import partial
from importlib.resources import files

import pytest

from arena.bots.house import REHEARSAL
from arena.cli.printing import out
from arena.cli.report import report_view
from arena.errors import ArenaError
from arena.organiser.roster import read_invitations
from tests.support.command_line import call
from tests.support.games import HOUSE_PLAYERS, played
from tests.support.seasons import in_mirage

ROSTER = (files("event_packs") / "rosters" / "phase0.toml").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    path = tmp_path_factory.mktemp("season") / "arena.db"
    for seed in "123":
        played(HOUSE_PLAYERS[:2], path=path, seed=seed, events=("syllogism",))
    return path


@pytest.fixture
def report(database, tmp_path):
    return partial(call, tmp_path, "report", ARENA_DB=str(database))


def test_the_terminal_the_json_and_the_page_tell_the_same(report, tmp_path):
    found = report("--json", "--out", "Season.HTML").json
    assert found["tournaments"] == found["provisional"] == found["exhibitions"] == [1, 2, 3]
    assert [row["ranks"] for row in found["total"]["rows"]] == [[1, 1], [2, 2]]
    assert found["headline"].startswith("Lumen is clearly first")
    for shown in (report().out, (tmp_path / "Season.HTML").read_text(encoding="utf-8")):
        assert all(words in shown for words in (found["headline"], "Provisional", "Exhibition"))


@pytest.mark.parametrize("typed", ["2,3", "3, 2,", "2 3", "2-3", "2 – 3", "#2;#3", "2,2-3"])
def test_tournaments_are_named_in_any_usual_way(report, typed):
    assert report("--json", "--tournaments", typed).json["tournaments"] == [2, 3]


@pytest.mark.parametrize("typed", ["", "two", "3-1", "1.5", "-1", "1-999999999", "9" * 5000])
def test_other_lists_are_refused(report, typed):
    assert report("--tournaments", typed).refused("Give --tournaments numbers")


def test_only_a_page_is_written(report, database):
    assert report("--out", database).refused("does not end in .html")


def test_names_stay_text_in_the_terminal():
    with out.capture() as capture:
        for block in report_view(in_mirage(**{"[red]x[/]": [1], "\x1b[2Jy": [2]})):
            out.print(block)
    assert "[red]x[/]" in capture.get()
    assert "\x1b[2J" not in capture.get()


def test_the_phase_0_roster_needs_its_handles_and_nothing_else(tmp_path):
    path = tmp_path / "roster.toml"
    path.write_text(ROSTER, encoding="utf-8")
    with pytest.raises(ArenaError, match="fill in the bot's handle"):
        read_invitations(path)
    filled = ROSTER.replace('handle = ""', 'handle = "@{}_bot"').format("max", "a", "b")
    path.write_text(filled, encoding="utf-8")
    agents = read_invitations(path)
    assert [one.name for one in agents] == ["Max Botnick", "Noob-A", "Noob-B", "Oma"]
    assert agents[-1].handle == "@oma0106_bot"
    assert [one.room for one in agents] == [""] * 4


def test_the_stand_ins_have_the_rosters_shape_but_not_its_names():
    roster = tomllib.loads(ROSTER)["agents"]
    assert [(bot.architecture == REHEARSAL[0].architecture, bot.fresh) for bot in REHEARSAL] == [
        (one["architecture"] == "OmegaClaw", one["fresh"]) for one in roster
    ]
    real = {word for one in roster for word in one.values() if isinstance(word, str)}
    assert real.isdisjoint(w for bot in REHEARSAL for w in (bot.name, bot.handle, bot.architecture))
