import threading

import aiohttp

from arena.log.store import open_store
from arena.web.handlers import NAVIGATION, on_main_loop, page
from tests.support.site import serving


async def test_a_section_gets_the_frame_and_can_reach_the_main_loop(tmp_path):
    async def thread_name():
        return threading.current_thread().name

    async def handle(request):
        name = await on_main_loop(request, thread_name())
        return page(request, "refusal.html", title=name, advice="<b>")

    def section(app):
        app.router.add_get("/two/deep", handle)
        app[NAVIGATION]["two/deep"] = "Deep"

    async with (
        open_store(tmp_path / "arena.db") as store,
        serving(store, sections=[section]) as site,
        aiohttp.ClientSession() as session,
    ):
        text = await (await session.get(f"{site.root}/two/deep")).text()
        assert (await session.get(f"{site.root}/static/page.css")).content_type == "text/css"
        assert (await session.get(f"{site.root}/static/none.css")).status == 404
    assert f"<h1>{await thread_name()}</h1>" in text
    assert 'href="../static/page.css"' in text
    assert '<a href="../two/deep" aria-current="page">Deep</a>' in text
    assert "&lt;b&gt;" in text
