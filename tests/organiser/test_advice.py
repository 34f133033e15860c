import json

import pytest

from arena.errors import ArenaError
from arena.frameworks.setup import Setting
from arena.organiser.advice import kind_of, known_kinds, practice_settings_for, settings_for
from arena.organiser.roster import agent_for, invitation

LOCAL = "http://127.0.0.1:8081"


def openclaw(where):
    return json.loads(settings_for("openclaw", where).split("```")[1].removeprefix("json"))


@pytest.mark.parametrize(
    "kind", [*(k for k in known_kinds() if k != "omegaclaw-bind"), "unheard-of"]
)
def test_the_settings_name_the_referee(kind):
    assert "4242" in settings_for(kind, Setting("telegram", "4242", "-100"))


@pytest.mark.parametrize(
    ("typed", "kind"),
    [("Hermes Agent", "hermes"), ("Open Claw", "openclaw"), ("Model", "model"), (" Oma ", "Oma")],
)
def test_a_kind_is_known_however_it_is_spelt(typed, kind):
    assert kind_of(typed) == kind


@pytest.mark.parametrize("platform", ["telegram", "discord"])
def test_openclaw_links_its_replies_and_takes_messages_one_by_one(platform):
    config = openclaw(Setting(platform, "4242", "77"))
    channel = config["channels"][platform]
    assert (channel["replyToMode"], channel["joinIntro"]) == ("all", False)
    assert config["messages"]["queue"] == {"byChannel": {platform: "followup"}}


def test_the_referee_is_admitted_without_touching_the_lists_that_hold_the_owner():
    where = Setting("telegram", "4242", "-100")
    channel = openclaw(where)["channels"]["telegram"]
    assert channel["groups"]["-100"]["allowFrom"] == ["4242"]
    assert not channel.keys() & {"allowFrom", "groupAllowFrom", "groupPolicy", "dmPolicy"}
    commands = settings_for("hermes", where).split("```")[1].splitlines()
    assert [line for line in commands if "4242" in line] == [
        "hermes config set telegram.group_allow_from 4242"
    ]


@pytest.mark.parametrize("kind", ["hermes", "openclaw"])
def test_practice_moves_to_a_copy_before_it_sets_its_token(kind):
    text = practice_settings_for(kind, Setting("telegram", api_url=LOCAL, token="2001:abc"))
    assert text.index("export ") < text.index("config set") < text.index("2001:abc")


def test_an_organisers_own_file_gives_a_kind_and_its_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "frameworks").mkdir()
    file = tmp_path / "frameworks" / "pico-claw2.toml"
    file.write_text("""[setup]\ntelegram = 'Set {"allow": [{referee}]} for {chat}.'""")
    agent = agent_for(invitation({"handle": "@pico_bot", "kind": "Pico Claw 2"}), None, [])
    assert (agent.kind, agent.architecture) == ("pico-claw2", "pico-claw2")
    where = Setting("telegram", "42", "-100/5")
    assert settings_for(agent.kind, where) == 'Set {"allow": [42]} for -100.'
    assert "allowlist" in settings_for(agent.kind, Setting("discord"))
    file.write_text("[setup]\ntelegram = 'Allow {referee_id}.'")
    with pytest.raises(ArenaError, match=r"setup, telegram: \{referee_id\} is no blank"):
        settings_for(agent.kind, where)


def test_openclaw_in_a_topic_is_given_the_whole_group():
    config = openclaw(Setting("telegram", "4242", "-100/5"))
    assert list(config["channels"]["telegram"]["groups"]) == ["-100"]


@pytest.mark.parametrize("kind", ["hermes", "openclaw", "model"])
def test_a_local_server_is_named_for_its_own_platform_only(kind):
    assert LOCAL in settings_for(kind, Setting("telegram", api_url=LOCAL))
    assert "telegram" not in settings_for(kind, Setting("discord", api_url=LOCAL)).lower()
