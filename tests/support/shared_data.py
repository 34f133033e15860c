"""Reference data that lies beside the checkout. Tests that need it skip without it."""

import json
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"

needs_shared_data = pytest.mark.skipif(not DATA.is_dir(), reason="../shared/data is absent")


def rows(name):
    return [json.loads(line) for line in (DATA / name).read_text("utf-8").splitlines()]
