import json
import os
import subprocess
import sys

import pytest

from arena.log.entries import Mark
from arena.scoring import Scoresheet, results_of
from arena.web.exports import as_inspect, inspect_name
from tests.web.logs import SEED, first, in_play, shared_room

INSPECT_PYTHON = os.environ.get("INSPECT_PYTHON")
_READ = """
import sys
from inspect_ai.log import list_eval_logs, read_eval_log
(found,) = list_eval_logs(sys.argv[1])
log = read_eval_log(found)
print(len(log.samples), log.results.scores[0].metrics["total"].value)
"""


def test_a_sample_holds_an_items_exchange_and_points():
    log = shared_room()
    exported = json.loads(as_inspect(1, log))
    mark = first(log, Mark, event="syllogism")
    parts = [m for m in Scoresheet(log).marks.values() if m.id[:3] == mark.id[:3]]
    (sample,) = [s for s in exported["samples"] if s["id"] == "/".join(mark.id[:3])]
    assert sample["input"] == log[mark.evidence[0] - 1].text
    assert sample["messages"][-1] == {
        "role": "assistant",
        "content": log[mark.evidence[-1] - 1].text,
    }
    assert sample["scores"]["points"]["value"] == pytest.approx(sum(m.value for m in parts))
    assert {s["name"]: s["metrics"]["total"]["value"] for s in exported["results"]["scores"]} == {
        one.agent: one.total for one in results_of(1, Scoresheet(log)).standings
    }


def test_the_seed_waits_for_the_end():
    assert SEED.encode() in as_inspect(1, shared_room())
    assert SEED.encode() not in as_inspect(1, in_play(shared_room()))


@pytest.mark.skipif(not INSPECT_PYTHON, reason="set INSPECT_PYTHON to a Python with inspect-ai")
def test_inspect_finds_and_reads_it(tmp_path):
    log = shared_room()
    (tmp_path / inspect_name(1, log)).write_bytes(as_inspect(1, log))
    read = subprocess.check_output([INSPECT_PYTHON, "-c", _READ, tmp_path], text=True)
    items = {mark_id[:3] for mark_id in Scoresheet(log).marks}
    assert read.split() == [str(len(items)), str(results_of(1, Scoresheet(log)).standings[0].total)]


def test_the_exports_load_no_web_server():
    check = "import sys, arena.web.exports; sys.exit('aiohttp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
