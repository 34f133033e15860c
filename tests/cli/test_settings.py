import pytest

from arena.cli.settings import load_settings
from arena.errors import ArenaError


def test_a_database_in_an_unknown_home_folder_is_explained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARENA_DB", "~arena.db")
    with pytest.raises(ArenaError, match="ARENA_DB is wrong: no such home"):
        load_settings()
