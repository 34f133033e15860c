import pytest

from arena.organiser import commands, service


@pytest.fixture(autouse=True)
def eager_referee(monkeypatch):
    monkeypatch.setattr(service, "LOOK_AGAIN", 0.05)
    monkeypatch.setattr(commands, "ONLOOKER_GAP", 0)
