import asyncio
import re

import pytest

from arena.log.entries import Finished
from arena.log.journal import Journal
from arena.scoring import Scoresheet
from tests.organiser.test_serving import commander, posted, until
from tests.support.judging import log  # noqa: F401
from tests.support.league import SPEED, serving_league
from tests.support.platforms import PLATFORMS, staged

LINK = r"http://\S+/judge/[0-9a-f]{48}"


async def add_result(league, entries, **changes):
    connection = league.service.connection
    here = {"platform": connection.chat.platform, "referee": connection.me.id}
    opened = entries[0].model_copy(update={**here, "room": connection.room, **changes})
    return await connection.store.create([opened, *entries[1:]])


async def test_the_console_and_the_chat_keep_one_calendar(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.web.league.FRESH_FOR", 0)
    async with staged("discord", SPEED) as stage, serving_league(stage, tmp_path / "a") as league:
        organiser, command = await league.organiser(), commander(stage)
        refused = await organiser.post("console/calendar/add", when="every Fryday 18:00")
        assert "is not a rule" in refused.text
        assert 'value="every Fryday 18:00"' in refused.html
        when = "every Friday 18:00 Europe/Berlin"
        await organiser.post("console/calendar/add", when=when, season="<i>Cup</i>", times="3")
        assert "<i>Cup</i>: Every Friday at 18:00 Europe/Berlin, 3" in await command("calendar")
        assert "&lt;i&gt;Cup" in (await league.visitor().get("")).html

        guest = stage.local.add_person("@gus", "Gus")
        stage.local.join(stage.room, guest)
        assert "Every Friday" in await commander(stage, guest)("calendar")
        assert "Only the main" in await commander(stage, guest)("calendar remove 1")
        assert "is skipped" in await command("calendar skip 1")
        assert "Skipped" in (await organiser.get("console/calendar")).text
        assert "No date is set" in (await organiser.post("console/calendar/remove", entry="1")).text

        await command("calendar in 1s")
        await until(posted(stage, "A date was missed"))
        assert "was missed. It could not start" in (await organiser.get("console/calendar")).text


async def test_the_console_shows_a_link_once_and_closes_the_judging(tmp_path, log):  # noqa: F811
    async with staged("discord", SPEED) as stage, serving_league(stage, tmp_path / "a") as league:
        organiser, judge = await league.organiser(), league.visitor()
        await add_result(league, log)
        made = await organiser.post("console/judging/link", judge="2", name="Ben")
        link = re.search(LINK, made.text)[0]
        assert link not in (await organiser.get(str(made.url))).html
        assert "0 of 10 scored" in (await judge.get(link)).text
        assert "Ben 0 of 10" in made.text

        await organiser.post("console/judging/close", tournament="1")
        await until(posted(stage, "(final)"))
        assert "Nothing is waiting" in (await judge.get(link)).text
        await organiser.post("console/judging/link", judge="2", name="Dan")
        assert (await judge.get(link)).status == 403


@pytest.mark.parametrize("platform", PLATFORMS)
async def test_a_judge_gets_a_link_in_the_chat_and_no_group_sees_it(platform, tmp_path, log):  # noqa: F811
    async with staged(platform, SPEED) as stage, serving_league(stage, tmp_path / "a") as league:
        local, command = stage.local, commander(stage)
        ann, gus = (local.add_person(f"@{name}", name.title()) for name in ("anna", "gustav"))
        for person in (ann, gus):
            local.join(stage.room, person)

        def in_private(person, line):
            if platform == "discord":
                return commander(stage, person)(line)
            return asyncio.wait_for(local.private_command(person, stage.referee, line), 60)

        await add_result(league, log)
        assert "Only the main" in await in_private(gus, "judge 1 @gustav")
        assert "two seats" in await command("judge @anna @anna @cyril")
        assert "1. anna, 2. bernd, 3. cyril" in await command("judge @anna @bernd @cyril")
        assert "Tournament 1. Judge 1: 0 of 10" in await command("judge")
        assert not re.search(LINK, await in_private(gus, "judge new"))
        if platform == "telegram":
            assert "?start=judge" in await commander(stage, ann)("judge")
        first = re.search(LINK, await in_private(ann, "start judge"))[0]
        assert "have your link already" in await in_private(ann, "judge")
        second = re.search(LINK, await in_private(ann, "judge new"))[0]
        assert [(await league.visitor().get(one)).status for one in (first, second)] == [403, 200]
        assert not any(re.search(LINK, text) for text in stage.texts())

        assert "is final" in await command("judge close 1")
        journal = await Journal.load(league.service.connection.store, 1)
        assert not Scoresheet(journal.entries).provisional


async def test_the_report_in_the_chat_leaves_out_what_is_held_back(tmp_path, log):  # noqa: F811
    async with staged("discord", SPEED) as stage, serving_league(stage, tmp_path / "a") as league:
        command = commander(stage)
        assert "no public result" in await command("report")
        await add_result(league, log)
        await add_result(league, log, uuid="held", hold_files=True)
        assert list(await league.service.connection.store.latest(Finished)) == [1, 2]
        assert "Tournament 2 has no public result" in await command("report 1-2")
        assert "such as 1,2" in await command("report Winter")
        headline = await command("report")
        files = dict(post.file for post in stage.local.history(stage.room) if post.file)
        assert "Lumen" in headline
        assert b"tournament 1" in files["report.html"].lower()
        assert b"tournaments 1" not in files["report.html"].lower()
