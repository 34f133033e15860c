import json

import pytest

from arena.organiser.advice import KINDS, Setting, kind_of, settings_for

LOCAL = "http://127.0.0.1:8081"


def openclaw(where):
    return json.loads(settings_for("openclaw", where).split("```")[1].removeprefix("json"))


@pytest.mark.parametrize("kind", [*(k for k in KINDS if k != "omegaclaw-bind"), "unheard-of"])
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
    assert config["messages"] == {"queue": {"mode": "followup"}, "inbound": {"debounceMs": 0}}


def test_openclaw_in_a_topic_is_given_the_whole_group():
    config = openclaw(Setting("telegram", "4242", "-100/5"))
    assert list(config["channels"]["telegram"]["groups"]) == ["-100"]


@pytest.mark.parametrize("kind", ["hermes", "openclaw", "model"])
def test_a_local_server_is_named_for_its_own_platform_only(kind):
    assert LOCAL in settings_for(kind, Setting("telegram", api_url=LOCAL))
    assert "telegram" not in settings_for(kind, Setting("discord", api_url=LOCAL)).lower()
