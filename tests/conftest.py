from hypothesis import settings

from arena.cli.context import settle_memory

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    settle_memory()
