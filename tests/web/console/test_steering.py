"""A tournament run, and then corrected, from the console alone."""

import re
from html import unescape

from yarl import URL

from arena.log.entries import Aborted
from arena.log.journal import Journal
from arena.scoring import Scoresheet
from tests.support.league import playing, serving_league
from tests.support.platforms import staged


async def test_start_pause_resume_abort_and_changes_to_a_result(tmp_path):
    async with (
        staged("telegram") as stage,
        serving_league(stage, tmp_path / "arena.db") as league,
        playing(stage, stage.agent),
    ):
        organiser, store = await league.organiser(), league.service.connection.store
        await organiser.post("console/agents/invite", handle="@logic_bot")
        assert "Tick at least one" in (await organiser.post("console/start")).text
        refused = await organiser.post("console/start", agents="@logic_bot", pack="/etc")
        assert "Choose classic" in refused.text

        await organiser.post("console/start", agents="@logic_bot", events="syllogism")
        await organiser.wait_for("console", "Tournament 1 is running")
        assert "Tournament 1 is paused" in (await organiser.post("console/pause")).text
        assert "Tournament 1 is running" in (await organiser.post("console/resume")).text
        assert "over already" in (await organiser.post("console/abort", number="7")).text
        await organiser.post("console/abort", number="1", reason="Fire drill.")
        await organiser.wait_for("console", "Start a tournament")
        assert (await store.latest(Aborted))[1].reason == "The organiser stopped it. Fire drill."

        await organiser.post("console/start", agents="@logic_bot", events="syllogism")
        listing = await organiser.wait_for("console/results", "Choose a mark")
        await organiser.wait_for("console", "Start a tournament")
        links = [
            URL(unescape(one)) for one in re.findall(r'href="([^"]*part=[^"]*)"', listing.html)
        ]
        first, second, last = (dict(link.query) for link in (links[0], links[1], links[-1]))
        assert "What it wrote" in (await organiser.get(listing.url.join(links[0]))).text

        async def change(name, mark, **fields):
            path = URL(f"console/results/{name}").with_query(mark)
            return await organiser.post(path, **mark, **fields)

        for wrong in ("", "nan", "1e9"):
            refused = await change("correct", first, value=wrong, reason="Kept for me")
            assert 'role="alert"' in refused.html
            assert 'value="Kept for me"' in refused.html
        assert "Give a reason" in (await change("correct", first, value="0")).text
        assert "Misread" in (await change("correct", first, value="0", reason="Misread")).text
        assert "waits for the judges" in (await change("dispute", second, reason="Odd")).text
        await change("void", last, reason="Coached")
        sheet = Scoresheet((await Journal.load(store, 2)).entries)
        assert [(one.kind, one.about.item) for one in sheet.amendments] == [
            ("correction", first["item"]),
            ("dispute", second["item"]),
            ("void", last["item"]),
        ]
        assert sheet.digest
