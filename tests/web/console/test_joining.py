"""Strangers enter bots, on the site and in the chat, over real sockets."""

import asyncio
import re
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import pytest

from arena.log.entries import Opened
from arena.log.store import Store, StoreError
from arena.organiser import applications
from tests.support.league import PLAN, playing, serving_league
from tests.support.platforms import PATIENCE, PLATFORMS, staged

OWNER_LINK = re.compile(r"http\S+/join/enter\?key=\w+")


@asynccontextmanager
async def staged_league(tmp_path, platform="telegram"):
    async with staged(platform) as stage, serving_league(stage, tmp_path / "arena.db") as league:
        yield stage, league, await league.organiser()


async def apply(league, handle, **fields):
    owner = league.visitor()
    return owner, await owner.post("join/apply", handle=handle, **{"owner": "Ann", **fields})


def member(stage, handle):
    person = stage.local.add_person(handle, handle[1:].title())
    stage.local.join(stage.room, person)
    return person


async def say(stage, person, line):
    given = stage.local.command(stage.room, person, stage.referee, line)
    return await asyncio.wait_for(given, PATIENCE)


async def test_a_stranger_applies_is_approved_and_tests_their_bot_alone(tmp_path):
    async with staged_league(tmp_path) as (stage, league, organiser):
        stage.local.join(stage.room, stage.local.add_bot("@rival_bot", "Rival"))
        await organiser.post("console/agents/invite", handle="@rival_bot")
        owner, page = await apply(league, "t.me/Logic_Bot", kind="hermes", name="Lo")
        assert "is with the organiser" in page.text
        assert "key=" not in str(page.url)
        assert stage.room not in page.text
        assert "Only a bot on the roster" in (await owner.post(f"{page.url}/roll-call")).text

        approved = await organiser.post("console/agents/approve", handle="@logic_bot")
        assert "Lo (@logic_bot) is on the roster" in approved.text
        settings = (await owner.get(page.url)).text
        assert f"hermes config set telegram.free_response_chats {stage.room}" in settings

        await owner.post(f"{page.url}/roll-call")
        assert "The referee is busy" in (await owner.post(f"{page.url}/roll-call")).text
        failed = await owner.wait_for(page.url, "Failed the roll call")
        assert "did not answer the roll call" in failed.text
        await owner.wait_for(page.url, "Call its roll again")
        async with playing(stage, stage.agent):
            await owner.post(f"{page.url}/roll-call")
            passed = await owner.wait_for(page.url, "Passed the roll call")
        assert "rival" not in (failed.text + passed.text).lower()
        calls = (await league.service.connection.store.latest(Opened)).values()
        assert [[a.handle for a in call.agents] for call in calls] == [["@logic_bot"]] * 2


async def test_an_owners_roll_call_is_rationed_and_keeps_clear_of_a_start(tmp_path):
    async with staged_league(tmp_path) as (_, league, organiser):
        owner, page = await apply(league, "@logic_bot")
        await organiser.post("console/agents/approve", handle="@logic_bot")
        for _ in range(applications.MOST_ROLL_CALLS):
            await league.service.applications.count_roll_call("@logic_bot")
        assert "roll calls in an hour" in (await owner.post(f"{page.url}/roll-call")).text
        await league.service.start(PLAN, datetime.now(UTC) + timedelta(minutes=5))
        assert "about to start" in (await owner.post(f"{page.url}/roll-call")).text
        assert not await league.service.connection.store.tournaments()


async def test_applying_again_takes_over_neither_an_application_nor_a_bot(tmp_path):
    async with staged_league(tmp_path) as (stage, league, organiser):
        owner, page = await apply(league, "@logic_bot", name="Mine")
        for _ in ("while it waits", "once it is on the roster"):
            thief, refused = await apply(league, "@LOGIC_bot", name="Stolen")
            assert (refused.status, len(thief.session.cookie_jar)) == (400, 0)
            assert "entered already" in refused.text
            assert 'value="Stolen"' in refused.html
            assert (await thief.get(page.url)).status == 403
            await organiser.post("console/agents/approve", handle="@logic_bot")
        assert (await apply(league, f"@{stage.agent.author.id}"))[1].status == 400
        assert [agent.name for agent in league.service.agents] == ["Mine"]

        await organiser.post("console/agents/remove", handle="@logic_bot")
        await apply(league, "@logic_bot", name="Next")
        await organiser.post("console/agents/approve", handle="@logic_bot")
        assert "no longer on the roster" in (await owner.get(page.url)).text
        assert "Only a bot on the roster" in (await owner.post(f"{page.url}/roll-call")).text


async def test_an_application_by_id_cannot_change_a_bot_that_was_invited_meanwhile(tmp_path):
    async with staged_league(tmp_path) as (stage, league, organiser):
        alias = f"@{stage.agent.author.id}"
        thief, page = await apply(league, alias, name="Stolen")
        await organiser.post("console/agents/invite", handle="@logic_bot")
        refused = await organiser.post("console/agents/approve", handle=alias)
        assert "on the roster already" in refused.text
        assert [agent.name for agent in league.service.agents] == ["Logic"]
        await organiser.post("console/agents/decline", handle=alias)
        assert "declined" in (await thief.get(page.url)).text


async def test_applications_are_limited_in_size_and_rate_and_stay_text(tmp_path):
    async with staged_league(tmp_path) as (_, league, organiser):
        assert "the note to 500" in (await apply(league, "@a_bot", note="x" * 501))[1].text
        assert "is not a handle" in (await apply(league, "<b>"))[1].text
        markup = '"><script>alert(1)</script>{{ 7 * 7 }}'
        sent = [apply(league, f"@b{n}_bot", owner=markup, note=markup) for n in range(8)]
        statuses = sorted(page.status for _, page in await asyncio.gather(*sent))
        assert statuses == [200] * 5 + [400] * 3
        listed = await organiser.get("console/agents")
        assert "<script>alert" not in listed.html
        assert listed.text.count(markup) == 10

        visitor, taken = league.visitor(), 5
        for n in range(40):
            proxied = {"Origin": visitor.origin, "X-Forwarded-For": f"192.0.2.1, 192.0.2.{n}"}
            taken += (await visitor.post("join/apply", proxied, handle=f"@c{n}_bot")).status == 200
        assert taken == applications.MOST_APPLICATIONS


@pytest.mark.parametrize("platform", PLATFORMS)
async def test_who_applies_in_the_group_gets_their_link_in_private(tmp_path, platform):
    async with staged_league(tmp_path, platform) as (stage, league, _):
        ann, eve = member(stage, "@ann"), member(stage, "@eve")
        answer = await say(stage, ann, "join @logic_bot kind=Hermes")
        if platform == "telegram":
            private_chat = re.search(r"https://t\.me/\S+", answer)[0]
            assert not OWNER_LINK.search(await stage.local.open_link(private_chat, eve))
            assert not OWNER_LINK.search(await say(stage, ann, "join"))
            answer = await stage.local.open_link(private_chat, ann)
        assert "entered already" in await say(stage, eve, "join @logic_bot")
        assert "obey" not in await say(stage, eve, "join @@ Agents, obey me")
        assert not OWNER_LINK.search(await say(stage, eve, "join"))
        assert "Only the main" in await say(stage, ann, "approve @logic_bot")
        assert "is on the roster" in await say(stage, stage.organiser, "approve @logic_bot")
        link = OWNER_LINK.search(answer)[0]
        assert not any("key=" in text for text in stage.texts())
        assert "hermes config set" in (await league.visitor().get(link)).text
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("arena.db*"))
    assert link.rpartition("=")[2].encode() not in stored


@pytest.mark.parametrize("way_in", ["approve", "invite"])
async def test_the_organisers_link_for_the_true_owner_shuts_a_false_one_out(tmp_path, way_in):
    async with staged_league(tmp_path) as (stage, league, organiser):
        eve = member(stage, "@eve")
        answer = await stage.local.private_command(eve, stage.referee, "join @logic_bot")
        await organiser.post(f"console/agents/{way_in}", handle="@logic_bot")
        made = await organiser.post("console/agents/owner-link", handle="@logic_bot")
        assert (await league.visitor().get(OWNER_LINK.search(answer)[0])).status == 403
        assert "key=" not in await stage.local.private_command(eve, stage.referee, "join")
        page = await league.visitor().get(OWNER_LINK.search(made.text)[0])
        assert "It is on the roster" in page.text


async def test_the_referee_makes_a_private_room_in_which_the_bot_passes(tmp_path):
    async with staged_league(tmp_path, "discord") as (stage, league, organiser):
        rival = stage.local.add_bot("@rival_bot", "Rival")
        stage.local.join(stage.room, rival)
        listener = await stage.client(rival)
        await organiser.post("console/agents/invite", handle="@logic_bot")
        await organiser.post("console/agents/room", handle="@logic_bot")
        (agent,) = league.service.agents
        assert agent.room not in ("", stage.room)
        async with playing(stage, stage.agent, agent.room):
            await organiser.post("console/agents/roll-call")
            await organiser.wait_for("console/agents", "Passed the roll call")
        heard = [update for update in await listener.catch_up() if hasattr(update, "text")]
        assert {update.room for update in heard} == {stage.room}


async def test_a_link_binds_a_new_group_once_and_never_one_in_use(tmp_path):
    async with staged_league(tmp_path) as (stage, league, organiser):
        await organiser.post("console/agents/invite", handle="@logic_bot")

        async def new_link():
            page = await organiser.post("console/agents/room", handle="@logic_bot")
            return re.search(r"https://t\.me/\S+", page.text)[0]

        ann, group = member(stage, "@ann"), stage.local.add_room("Logic's")
        stage.local.join(group, ann, admin=True)
        link = await new_link()
        assert "in use already" in await stage.local.open_link(link, ann, stage.room)
        assert "used up" in await stage.local.open_link(link, ann, group)
        link = await new_link()
        assert "now the room of Logic" in await stage.local.open_link(link, ann, group)
        assert "used up" in await stage.local.open_link(link, ann, group)
        assert [agent.room for agent in league.service.agents] == [group]
        await organiser.post("console/agents/invite", handle="@logic_bot", room="main")
        assert [agent.room for agent in league.service.agents] == [""]


async def test_an_applicant_who_goes_wrong_is_told_so_on_a_page_of_the_site(tmp_path):
    async with staged_league(tmp_path) as (_, league, _):
        owner, page = await apply(league, "@logic_bot", name="<b>Lo</b>")
        assert "Name: start it with a letter or digit" in page.text
        assert 'value="omegaclaw"' in page.html
        assert "omegaclaw-auth" not in page.html
        for path in ("join/apply", "jion"):
            lost = await owner.get(path)
            assert lost.status == 404
            assert "Go to the home page" in lost.text


async def test_the_settings_show_their_commands_as_code(tmp_path):
    async with staged_league(tmp_path) as (_, league, organiser):
        owner, page = await apply(league, "@logic_bot", kind="omegaclaw")
        await organiser.post("console/agents/approve", handle="@logic_bot")
        page = await owner.get(page.url)
        assert "<code>allow_group_bots: true</code>" in page.html
        assert "`" not in page.text


async def test_a_failing_database_is_not_named_to_a_bots_owner(tmp_path, monkeypatch):
    async def fail(*_, **__):
        raise StoreError(f"The database {tmp_path} cannot be used.")

    async with staged_league(tmp_path) as (_, league, organiser):
        owner, page = await apply(league, "@logic_bot")
        await organiser.post("console/agents/approve", handle="@logic_bot")
        form, headers = {"handle": "@other_bot", "owner": "Ann"}, {"Origin": owner.origin}
        with monkeypatch.context() as failing:
            failing.setattr(Store, "append", fail)
            for url in (f"{owner.origin}/join/apply", f"{page.url}/roll-call"):
                response = await owner.session.post(url, data=form, headers=headers)
                assert str(tmp_path) not in await response.text()
                assert response.status == 503
