import signal

from hypothesis import settings

from arena.cli.context import settle_memory

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    """A run in the background inherits an ignored Ctrl-C, and would hand it on to the commands."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    settle_memory()
