import pytest

from arena.cli.settings import load_settings
from arena.errors import ArenaError
from tests.support.command_line import arena


def test_a_database_in_an_unknown_home_folder_is_explained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARENA_DB", "~arena.db")
    with pytest.raises(ArenaError, match="ARENA_DB is wrong: no such home"):
        load_settings()


async def test_a_misspelt_setting_is_pointed_out_once(tmp_path):
    (tmp_path / ".env").write_text("ARENA_TELEGRAM_TOKN=1:secret\n")
    (tmp_path / "arena.db").touch()
    listed = await arena(tmp_path, "list")
    assert listed.err == ".env, line 1 is ignored. Is it meant as ARENA_TELEGRAM_TOKEN?\n"
