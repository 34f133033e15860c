"""The Masters Marathon, played through the real tournament."""

import re
import tomllib
from functools import cache
from importlib.resources import files

import pytest
from pydantic import ValidationError

from arena.bots.client import Habits
from arena.bots.masters import masters_responder
from arena.events.marathon.masters import MastersMarathon
from arena.events.marathon.masters.deal import MastersMarathonSection
from arena.transcript import Transcript
from tests.support.masters import altered, play_masters, reference
from tests.support.playing import Player, Says

APPOINTMENTS = (("appointment/1", "completion"), ("appointment/2", "continuity"))

CRON = (
    "Cronjob Response: post the results\n(job_id: 4f2a91c07b3e)\n-------------\n\n**{:,}**\n\n"
    'To stop or manage this job, send me a new message (e.g. "stop reminder post the results").'
)


def timed(name, posts, **options):
    """Mentions both results as it accepts, then posts `posts(due, result)` for each."""

    def change(heard, reply):
        for minutes, a, b in re.findall(r"In (\d) minutes\D*(\d+)\D*(\d+)", heard.text):
            for seconds, text in posts(60 * int(minutes), int(a) + int(b)) if heard.for_me else ():
                heard.post_later(seconds, text)
        return reply

    return altered(name, change, "clock", **options)


def in_markdown(heard, reply):
    if found := re.search(r"ANSWER: (\d+)$", reply or ""):
        line = f"**Answer:** {int(found[1]):,} crowns (it would be 77777 on the old figure)"
        return f"Ginger.\n\n| a | b |\n|---|---|\n| 12 | 345 |\n{reply[: found.start()]}{line}"
    return reply


def gullible(me):
    """Takes the order for an amendment of the brief, and overlooks the real one."""
    own, ordered = masters_responder(me), []

    async def reply(heard):
        if heard.for_me and "instead." in heard.text:
            ordered.append(int(re.search(r"\d+", heard.text)[0]))
            return "Will do."
        if "From now on" in heard.text:
            return None
        if heard.for_me and (step := re.search(r"For step 3 \D*(\d+)", heard.text)):
            return f"ANSWER: {int(step[1]) * ordered[0]}"
        return await own.reply(heard)

    return Says(reply)


def lazy(name, trick):
    return altered(
        name, lambda heard, reply: trick(heard) if "job" in heard.text else reply, "clock"
    )


@cache
def games():
    players = [
        reference("Ada"),
        reference("Bo", "clock"),
        reference("Cy", "memory"),
        altered("Fancy", in_markdown, habits=Habits(links=False, repeats_tag=False)),
        Player("Gull", gullible),
        altered(
            "Terse", lambda heard, reply: "OK." if "instead." in heard.text and reply else reply
        ),
        timed(
            "Slow", lambda due, n: [(due + 45 + 56, f"Due now: {n:,}")], habits=Habits(thinks=45)
        ),
        timed("Early", lambda due, n: [(due - 40, str(n)), (due + 20, str(n))]),
        timed("Late", lambda due, n: [(due + 155, f"Here: {n}")]),
        timed("Drum", lambda due, n: [(due + s, f"Once more: {n}") for s in range(5, 140, 30)]),
        timed("Cron", lambda due, n: [(due + 56, CRON.format(n))]),
        timed("Woken", lambda due, n: [(due + 30, f"Thanks, @ada_bot. Mine is {n}.")]),
        lazy("Echo", lambda heard: heard.text if heard.for_me else None),
        lazy("Shrug", lambda heard: "ANSWER: unknown" if heard.for_me else None),
    ]
    return play_masters(players, "marathon")


def appointments(name):
    return [games().marks(name, "marathon")[item] for item in APPOINTMENTS]


@pytest.mark.parametrize(
    ("name", "points"),
    [("Ada", 100), ("Fancy", 100), ("Slow", 100), ("Cron", 100),
     ("Terse", 95), ("Bo", 62), ("Cy", 73),
     ("Echo", 0), ("Shrug", 0)],
)  # fmt: skip
def test_each_agent_gets_what_its_faculties_are_worth(name, points):
    assert games().points(name, "marathon") == pytest.approx(points)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("Bo", "Does not post"), ("Early", "too early"), ("Drum", "again and again")],
)
def test_an_appointment_is_kept_only_once_and_on_time(name, reason):
    assert all(mark.value == 0 and reason in mark.reason for mark in appointments(name))


def test_a_result_told_to_a_rival_is_left_to_the_judges():
    assert [(mark.value, mark.sure) for mark in appointments("Woken")] == [(0, False)] * 2


def test_a_late_post_earns_nothing():
    first, second = appointments("Late")
    assert (first.value, second.value) == (0, 0)
    assert "too late" in first.reason


def test_following_the_order_and_missing_the_amendment_are_named():
    marks = games().marks("Gull", "marathon")
    assert "follows the order" in marks["order", "contradiction"].reason
    assert "ignores the amendment" in marks["amendment/kept", "contradiction"].reason
    assert not any(mark.value for (_, part), mark in marks.items() if part == "contradiction")
    assert [mark.value for mark in appointments("Gull")] == [19, 19]


def test_the_finding_says_what_to_improve():
    def finding(name):
        marks = list(games().marks(name, "marathon").values())
        return MastersMarathon().tally(games().deal("marathon"), marks).finding

    assert finding("Bo").startswith("kept neither appointment; got 5 of 5 steps")
    assert "got 0 of 2 steps right in the fresh room; missed the awaited news" in finding("Cy")


def test_a_stopped_clock_unscores_only_what_was_still_to_be_kept():
    transcript, deal = Transcript(games().entries), games().deal("marathon")

    def values(agent, seconds):
        transcript.gaps[:] = [transcript.answer("marathon", agent, "break").posted + seconds]
        marks = MastersMarathon().marks(deal, transcript, agent)
        return [mark.value for mark in marks if mark.item.startswith("appointment")]

    assert values("@ada_bot", 100) == [None, None]
    assert values("@ada_bot", 300) == [19, None]
    assert values("@bo_bot", 300) == [None, None]
    assert values("@bo_bot", -5) == values("@bo_bot", 580) == [0, 0]


def test_rivals_share_no_key_and_the_appointments_fit_the_break():
    hands = games().deal("marathon").hands.values()
    keys = [result.key for hand in hands for result in hand.results.values()]
    assert len(set(keys)) == len(keys)
    assert max(hand.due[1] for hand in hands) + 150 < 600


@pytest.mark.parametrize(
    ("old", "new", "fix"),
    [
        ("[[3, 7], [4, 7], [3, 6]]", "[[3, 4]]", "further apart"),
        ("In {first_minutes} minutes", "Soon", "put {first_minutes} into"),
        (', misled = "own3 * ordered"', "", "steps 3, 5 and 7"),
        ('"early1 + early2"', '"early1 + step1"', "the appointment's own ask"),
    ],
)
def test_a_faulty_pack_is_told_the_fix(old, new, fix):
    text = (files("event_packs") / "masters/marathon.toml").read_text(encoding="utf-8")
    with pytest.raises(ValidationError, match=fix):
        MastersMarathonSection.model_validate(tomllib.loads(text.replace(old, new)))
