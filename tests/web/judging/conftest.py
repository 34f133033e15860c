import pytest

from arena.log.store import open_store
from arena.organiser.judges import Judges, judge_link
from arena.scoring import JUDGES
from arena.web.judging import judges_site
from arena.web.server import listen, root_url
from tests.support.judging import log  # noqa: F401


@pytest.fixture
async def store(log, tmp_path):  # noqa: F811
    async with open_store(tmp_path / "arena.db") as store:
        await store.create(log)
        yield store


@pytest.fixture
def judges(store):
    return Judges(store)


@pytest.fixture
async def panel(judges):
    """The one that the server uses, so a test sees each verdict as soon as it is answered."""
    return await judges.panel(1)


@pytest.fixture
async def root(judges):
    with listen("127.0.0.1", 0) as listener:
        async with judges_site(judges, listener):
            yield root_url(listener)


@pytest.fixture
async def links(judges, root):
    """Each judge's page of tournament 1."""
    return {j: f"{judge_link(root, await judges.new_season_link(j, ''))}/1" for j in JUDGES}
