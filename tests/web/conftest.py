import pytest

from tests.web.logs import shared_room


@pytest.fixture
def log():
    """A fixture, because virtual time cannot be played within a test's own loop."""
    return shared_room()
