import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from filelock import FileLock

from arena import sandbox
from arena.sandbox.cache import built_file
from tests.support.sandbox import built_sandbox  # noqa: F401

pytestmark = pytest.mark.usefixtures("built_sandbox")


@pytest.fixture
def real_and_copy(tmp_path, monkeypatch):
    """The built file, and where it would lie in an empty cache that is now the user's."""
    real = built_file()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    copy = tmp_path / "claw-games" / real.parent.name / real.name
    copy.parent.mkdir(parents=True)
    yield real, copy
    copy.unlink(missing_ok=True)


@contextmanager
def builder():
    """Another process that builds, and is killed on leaving."""
    command = [sys.executable, "-uc", "import arena.sandbox as s; s.build(print); print('done')"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, process_group=0) as child:
        try:
            yield child.stdout
        finally:
            os.killpg(child.pid, signal.SIGKILL)


def test_a_built_sandbox_is_not_built_again():
    said = []
    sandbox.build(said.append)
    assert said == []


def test_a_damaged_file_does_not_count_as_built(real_and_copy):
    real, copy = real_and_copy
    shutil.copyfile(real, copy)
    assert built_file()
    os.truncate(copy, 1000)
    assert not built_file()


def test_a_second_builder_waits_and_takes_what_the_first_built(real_and_copy):
    real, copy = real_and_copy
    with FileLock(copy.parent / "lock") as first, builder() as progress:
        assert progress.readline().startswith("Waiting for another process")
        shutil.copyfile(real, copy)
        first.release()
        assert progress.readline() == "done\n"


def test_a_killed_build_blocks_nobody_and_is_swept_up(real_and_copy):
    folder = real_and_copy[1].parent
    for _ in range(2):
        with builder() as progress:
            assert "1 of 2" in progress.readline()
        assert not built_file()
        assert len(list(folder.glob("building-*"))) == 1


def test_a_cache_that_cannot_be_written_names_the_fix(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    with pytest.raises(sandbox.SandboxError, match="Set XDG_CACHE_HOME"):
        sandbox.build(lambda _: None)
