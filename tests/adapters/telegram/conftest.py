import pytest

from tests.support.telegram import running_group

group = pytest.fixture(running_group, name="group")
