"""Rosters, times and chat commands as people type them."""

from datetime import UTC, datetime, timedelta

import pytest

from arena.errors import ArenaError
from arena.log.entries import Plan
from arena.organiser.roster import read_invitations
from arena.organiser.typed_input import parse_invitation, parse_start, parse_time

NOW = datetime(2027, 1, 31, 12, 0, tzinfo=UTC)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r.toml", '[[agents]]\nhandle = "@A_Bot"\n[[agents]]\nHandle = "t.me/b_bot"\n'),
        ("r.txt", "\ufeff# the two\r\n@A_Bot\r\n\r\nhttps://t.me/b_bot\r\n"),
        ("r.csv", "Name;Handle;Fresh\r\nAda;a_bot;TRUE\r\n;;\r\nBo;@b_bot;\r\n"),
        ("r.csv", 'Our cup\n\nhandle,name,remarks\na_bot,"A\nda",late\nb_bot,,\n'),
        ("r.csv", "handle,name\na_bot,Ada\nb_bot,Bo\nTotal,2\n"),
        ("r.csv", "name,handle\nAda,a_bot\nBo,b_bot\n,\nTOTAL:,2\n"),
        ("r.tsv", "handle\tkind\na_bot\thermes\nb_bot\n"),
    ],
)
def test_roster_files(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert [one.handle for one in read_invitations(tmp_path / name)] == ["@a_bot", "@b_bot"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('[[agents]]\nhandle = ""\n', "agent #1, handle: fill in"),
        ("a_bot\n@A_Bot\n", "@a_bot twice"),
        ("handle,knd\na_bot,x\n", "write kind"),
        ("a_bot,Ada\n", "Name them in a first line"),
        ("", "lists 0 agents"),
    ],
)
def test_faulty_roster_files(tmp_path, text, complaint):
    (tmp_path / "roster").write_text(text)
    with pytest.raises(ArenaError, match=complaint):
        read_invitations(tmp_path / "roster")


@pytest.mark.parametrize(
    ("typed", "minutes"),
    [
        ("now", 0), ("in 10m", 10), ("+2 hours", 120), ("18:30 UTC", 390), ("at 6:30pm utc", 390),
        ("11:00Z", 23 * 60), ("14:00+01:00", 60), ("2027-02-01 12:00+00:00", 24 * 60),
    ],
)  # fmt: skip
def test_times(typed, minutes):
    assert parse_time(typed, NOW) == NOW + timedelta(minutes=minutes)


@pytest.mark.parametrize(
    "typed",
    ["soon", "25:00", "2020-01-01 10:00", "in 999999d", "7", "in 2 months", "99pm", "18:30am"],
)
def test_faulty_times(typed):
    with pytest.raises(ArenaError, match=r"not a time|has passed|over a year away"):
        parse_time(typed, NOW)


def test_an_invitation_from_a_phone():
    one = parse_invitation("t.me/Max_Bot —kind Hermes name=“Max Botnick” Fresh")
    assert (one.handle, one.kind, one.name, one.fresh) == (
        "@max_bot",
        "Hermes",
        "Max Botnick",
        True,
    )


def test_a_start_from_a_phone():
    plan, start = parse_start("Classic events=forge, silent hold seed=7 in 5 min", Plan(), NOW)
    assert plan == Plan(pack="classic", events=("forge", "silent"), seed="7", hold_files=True)
    assert start == NOW + timedelta(minutes=5)
    with pytest.raises(ArenaError, match="mean classic"):
        parse_start("clasic", Plan(), NOW)
    with pytest.raises(ArenaError, match="classic, ranked or masters"):
        parse_start("pack=my/own.toml", Plan(), NOW)
