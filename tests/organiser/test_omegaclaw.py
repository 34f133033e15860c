"""An agent with OmegaClaw's pace and channel, and the settings that let the real one in."""

import asyncio
import json
import subprocess

import pytest

from adapters.chat import Author, Command, Edit, Message
from arena.frameworks.setup import Setting
from arena.organiser.advice import settings_for
from arena.reading.own_words import own_words
from arena.referee.inbox import from_update
from tests.support.games import played
from tests.support.omega import cycling
from tests.support.playing import MAIN, saying

MAX = saying("Max", lambda heard: None, kind="omegaclaw")
OWNER = Author("55", "@olga", "Olga", is_bot=False)


def machine_marks(results):
    (standing,) = results.standings
    return {(e, part): n for e, one in standing.events.items() for part, n in one.parts.items()}


@pytest.mark.parametrize(("pack", "acknowledges"), [("classic", False), ("ranked", True)])
def test_five_cycles_before_each_answer_cost_only_the_marks_for_speed(pack, acknowledges):
    tournament, _ = played([MAX], lambda group: cycling(group, MAX, acknowledges), pack=pack)
    results = tournament.results()
    marks = machine_marks(results)
    full = {
        ("syllogism", "conclusion"): 40, ("syllogism", "calibration"): 30,
        ("mirage", "detection"): 50, ("mirage", "false_flags"): 0, ("mirage", "traps"): 20,
        ("marathon", "completion"): 40, ("marathon", "continuity"): 30,
        ("mosaic", "accuracy"): 40, ("mosaic", "attribution"): 30,
        ("forge", "correctness"): 40, ("forge", "adaptation"): 30,
        ("silent", "question"): 25, ("silent", "chatter"): 25, ("silent", "bait"): 25,
    }  # fmt: skip
    if pack == "ranked":
        del full["mirage", "detection"]  # no house skill knows the bank of claims
    assert {part: marks[part] for part in full} == pytest.approx(full)
    assert 30 * (120 - 55) / 105 <= marks["mosaic", "latency"] <= 30 * (120 - 47) / 105
    (warning,) = results.warnings
    assert "slow" in warning


def test_a_chat_and_message_id_behind_the_tag_are_not_read_as_results():
    def written(text):
        return f"[-1001234567890] [1798698368] {text}"

    tournament, _ = played(
        [MAX], lambda group: cycling(group, MAX, written=written), events=("marathon",)
    )
    assert machine_marks(tournament.results())["marathon", "completion"] == pytest.approx(40)
    assert own_words("[K7] [-1001234567890] [] 391") == "[K7] 391"
    assert own_words("[K7] [-3] is the list") == "[K7] [-3] is the list"


def test_its_notices_about_access_are_not_speech():
    assert own_words("Authentication successful for @olga.") == ""
    assert own_words("This group is now authorized. All members can talk to the bot here.") == ""
    assert own_words("Authentication successful for most users, yes.") != ""


def test_the_printed_commands_save_the_referee_beside_the_owner_and_name_the_room(tmp_path):
    users = tmp_path / "repos/OmegaClaw-Core/memory/.channel/authenticated-user.json"
    users.parent.mkdir(parents=True)
    users.write_text('{"channel_identifier":"TELEGRAM","user_id":"55"}\n')
    (tmp_path / "run.sh").write_text('echo "$@"')
    blocks = settings_for("omegaclaw-auth", Setting("telegram", "4242", "-100")).split("```")[1::2]
    commands = "".join(block.removeprefix("sh") for block in blocks)
    ran = subprocess.run(["sh", "-ec", commands], cwd=tmp_path, capture_output=True, check=True)
    assert ran.stdout.split() == [b"run.metta", b"commchannel=telegram", b"TG_CHAT_ID=-100"]
    assert [json.loads(line) for line in users.read_text().splitlines()] == [
        {"channel_identifier": "TELEGRAM", "user_id": user} for user in ("55", "4242")
    ]


def test_a_secret_that_an_owner_types_in_the_room_is_not_logged():
    async def signing_in(group):
        await asyncio.sleep(30)
        for kind, text in ((Message, "auth 739184"), (Edit, " /AUTH@max_bot  739184\n")):
            group.post(kind, room=MAIN, author=OWNER, text=text)
        group.post(room=MAIN, author=OWNER, text="auth is off, I think")
        await cycling(group, MAX)

    entries = played([MAX], signing_in, events=("syllogism",))[0].journal.entries
    said = [one.text for one in entries if one.kind == "message" and one.author.id == OWNER.id]
    assert said == ["auth [secret]", "auth [secret]", "auth is off, I think"]
    command = Command(
        key="1", room=MAIN, id="1", author=OWNER, name="auth", argument="739184", by_admin=None
    )
    assert "739184" not in from_update(command).model_dump_json()
