import signal

import pytest
from hypothesis import settings

from arena.cli.app import settle_memory

pytest_plugins = ["tests.support.browser"]

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--deals", type=int, default=20, help="how many deals of an event to try")


def pytest_configure():
    # A run in the background inherits an ignored Ctrl-C, and would hand it on to the commands.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    settle_memory()  # here it speeds up collection, and afterwards it covers what that imported


def pytest_collection_finish():
    settle_memory()


@pytest.fixture
def seeds(pytestconfig):
    return range(pytestconfig.getoption("deals"))


@pytest.fixture
def stride(seeds):
    """A test that tries every entry of a log does so in CI, and otherwise tries every fifth."""
    return max(1, 100 // len(seeds))
