"""The organiser's link and cookie, and forms that another site might forge."""

import re

import pytest

from arena.log.entries import FormPosted
from arena.web.console import new_console_link
from tests.support.league import serving_league
from tests.support.platforms import staged


@pytest.fixture
async def stage():
    async with staged("telegram") as stage:
        yield stage


def forms_posted(league):
    return [e.action for e in league.service.roster_log.journal.entries if type(e) is FormPosted]


async def test_the_link_becomes_a_cookie_is_stored_as_a_hash_and_outlasts_a_restart(
    stage, tmp_path
):
    async with serving_league(stage, tmp_path / "arena.db") as league:
        link = await new_console_link(league.service.connection.store, "")
    secret = link.rpartition("=")[2]
    assert len(secret) >= 48
    assert not any(secret.encode() in path.read_bytes() for path in tmp_path.glob("arena.db*"))
    async with serving_league(stage, tmp_path / "arena.db") as league:
        organiser = league.visitor()
        for wrong in ("console", "console/enter", f"console/enter?key={league.site.secret}"):
            assert (await organiser.get(wrong)).status == 403
        page = await organiser.get(link)
        assert (page.status, page.url.path_qs) == (200, "/console")
        assert secret not in page.html
        (cookie,) = organiser.session.cookie_jar
        assert (cookie["path"], cookie["httponly"], cookie["samesite"]) == ("/console", True, "Lax")


async def test_a_new_link_locks_out_everyone_but_the_browser_that_asked(stage, tmp_path):
    async with serving_league(stage, tmp_path / "arena.db") as league:
        old = await new_console_link(league.service.connection.store, "")
        organiser, thief = league.visitor(), league.visitor()
        await organiser.get(old), await thief.get(old)
        page = await organiser.post("console/new-link")
        new = re.search(r"http\S+key=\w+", page.text)[0]
        assert new not in (await organiser.get(page.url)).text
        assert (await organiser.get("console")).status == 200
        assert [(await thief.get(path)).status for path in ("console", old, new)] == [403, 403, 200]


@pytest.mark.parametrize("public_url", ["", "https://example.org/games"])
async def test_only_a_form_from_the_site_itself_is_taken_and_it_is_logged(
    stage, tmp_path, public_url
):
    async with serving_league(stage, tmp_path / "arena.db", public_url=public_url) as league:
        organiser, port = await league.organiser(), league.site.port
        for forged in (
            {},
            {"Origin": "null"},
            {"Origin": "http://["},
            {"Origin": "https://evil.example"},
            {"Origin": "http://example.org"},
            {"Origin": f"http://127.0.0.1:{port + 1}"},
            {"Origin": f"http://rebound.example:{port}", "Host": f"rebound.example:{port}"},
        ):
            assert (await organiser.post("console/pause", forged)).status == 403
        assert (await organiser.get("console/pause")).status == 404
        assert (await organiser.post("console/abort", reason="x" * 20_000)).status == 400
        assert forms_posted(league) == []
        assert "Nothing is being played" in (await organiser.post("console/pause")).text
        assert forms_posted(league) == ["pause"]
        proxied = await organiser.post("console/pause", {"Origin": "https://example.org"})
        assert proxied.status == (200 if public_url else 403)
