"""The built sandbox, and the sample converters that must run in it unchanged."""

import pytest

from arena import sandbox
from tests.support.shared_data import DATA


@pytest.fixture(scope="session")
def built_sandbox():
    sandbox.build(lambda _: None)


def sample_programs():
    paths = sorted((DATA / "forge_solutions").glob("*.py"))
    return [pytest.param(path.read_text("utf-8"), id=path.stem) for path in paths]
