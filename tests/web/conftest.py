import pytest

from tests.support.browser import browser
from tests.web.logs import shared_room

__all__ = ["browser"]


@pytest.fixture
def log():
    """A fixture, because virtual time cannot be played within a test's own loop."""
    return shared_room()
