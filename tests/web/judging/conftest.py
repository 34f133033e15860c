import pytest

from arena.web.address import listen, root_url
from arena.web.judging import judges_site, link_to
from tests.support.browser import browser  # noqa: F401
from tests.support.judging import log, panel  # noqa: F401


@pytest.fixture
async def links(panel):  # noqa: F811
    with listen("127.0.0.1", 0) as listener:
        async with judges_site(panel, listener):
            secrets = await panel.invite()
            yield {judge: link_to(root_url(listener), one) for judge, one in secrets.items()}
