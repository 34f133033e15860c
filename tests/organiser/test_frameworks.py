"""An organiser's own framework files."""

import re

import pytest

from arena.errors import ArenaError
from arena.log.entries import Opened
from arena.organiser.advice import added_frameworks, known_frameworks
from arena.transcript import Transcript
from tests.support.games import HOUSE_PLAYERS, played

PICO = '[output]\nnotices = ["🦐 Warming up {text}"]\nprovider_errors = ["🦐 No model: {text}"]\n'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "frameworks").mkdir()
    return tmp_path / "frameworks"


def test_the_log_keeps_what_a_file_said_when_the_tournament_opened(folder):
    (folder / "Pico.TOML").write_text(PICO.replace("\n", "\r\n"), encoding="utf-8-sig")
    assert "pico" in known_frameworks()
    opened = played(HOUSE_PLAYERS[:1], events=("mosaic",))[0].journal.opened
    (folder / "Pico.TOML").unlink()
    sieve = Transcript([Opened.model_validate_json(opened.model_dump_json())]).sieve
    assert sieve.words("🦐 Warming up the cache\n42") == "42"
    assert sieve.sift("🦐 No model: 503").provider_error == "🦐 No model: 503"
    assert Transcript().sieve.words("🦐 Warming up the cache") != ""


def test_a_file_for_a_shipped_framework_keeps_its_settings(folder):
    before = known_frameworks()["hermes"]
    (folder / "hermes.toml").write_text(PICO, encoding="utf-8")
    assert known_frameworks()["hermes"].setup == before.setup


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ('notice = ["Warming up"]', "output, notice: there is no such setting; write notices"),
        ('notices = "Warming up"', "output, notices: it should be a valid list"),
        ('notices = ["Warming up', "is not valid TOML"),
        ("notices = ['Warming (a+)+$']", "notices #1: +) belongs to a regular expression"),
        ("notices = ['Retry in \\d s']", "belongs to a regular expression"),
        ('notices = ["Warming {anything}"]', "{anything} is no blank; use one of {text}"),
        ('notices = ["Fine so far", "⏳ {text}"]', "notices #2: it would hide what agents say"),
        ('notices = [""]', "it would hide what agents say"),
        ('notices = ["One\\nTwo"]', "give each line a template of its own"),
        ('hidden = [["<aside>"]]', "hidden #1 #2: this is missing"),
        ('prefixes = ["{word}:"]', "start it with the mark's fixed characters"),
        ('silence_tokens = ["PASS {word}"]', "without blanks"),
    ],
)
def test_a_faulty_file_names_its_place_and_its_fix(folder, text, fix):
    (folder / "pico.toml").write_text(f"[output]\n{text}\n", encoding="utf-8")
    with pytest.raises(ArenaError, match=rf"pico\.toml.*{re.escape(fix)}"):
        added_frameworks()


@pytest.mark.parametrize("name", ["pico.toml.txt", "pico (1).toml"])
def test_a_misnamed_file_is_not_passed_over(folder, name):
    (folder / name).write_text(PICO, encoding="utf-8")
    with pytest.raises(ArenaError, match="name"):
        added_frameworks()
