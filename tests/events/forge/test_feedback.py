import re
import socket

import pytest

from arena import sandbox
from arena.events.forge.attempt import brief, feedback
from arena.events.forge.task import read_trial
from tests.support.forge import task_of
from tests.support.sandbox import built_sandbox, run_trusted, sample_programs  # noqa: F401
from tests.support.shared_data import needs_shared_data

pytestmark = pytest.mark.usefixtures("built_sandbox")

TASK = task_of()
SURPRISE = "years from 20 on were reformed: for those years only, call cal_months(year, edition="
DAY_BY_DAY = """
from datetime import date, timedelta
def days():
    today = date.fromisoformat(cal_epoch())
    for year in range(1, 41):
        lengths = cal_months(year) if year < 20 else cal_months(year, edition="amber")
        for month, length in enumerate(lengths, 1):
            for day in range(1, length + 1):
                yield today.isoformat(), f"{year:04}-{month:02}-{day:02}"
                today += timedelta(1)
def find(text, side):
    for pair in days():
        if pair[side] == text:
            return pair[1 - side]
    raise ValueError(text)
to_veld, from_veld = lambda iso: find(iso, 0), lambda text: find(text, 1)
"""


def doing(statement):
    return f"def to_veld(text):\n    {statement}\nfrom_veld = to_veld"


async def feedback_on(code, **limits):
    result = await sandbox.run(code, TASK.job() | {"limits": limits})
    return feedback(TASK, read_trial(TASK, result), 2, 300)


@needs_shared_data
@pytest.mark.parametrize("program", sample_programs())
async def test_sample_programs_run_unchanged_and_fail_only_on_the_surprise(program):
    trial = read_trial(TASK, await sandbox.run(program, TASK.job()))
    assert (trial.plain, len(trial.visible), len(trial.surprising)) == ([], 1, 6)
    assert trial.visible[0][1].text.startswith(SURPRISE)


async def test_a_program_that_counts_day_by_day_has_time_enough():
    trial = read_trial(TASK, await sandbox.run(DAY_BY_DAY, TASK.job()))
    assert (trial.visible, trial.plain, trial.surprising) == ([], [], [])


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("while True: pass", "ran for too long"),
        ("import time; time.sleep(3600)", "slept for too long"),
        ("return [0] * 10**9", "too much memory"),
        ("return to_veld(text)", "recursion went too deep"),
        ("while True: print('x' * 1000)", "printed too much"),
        ("import numpy", "No module named 'numpy'"),
    ],
)
async def test_runaway_code_ends_in_clear_feedback(statement, said):
    assert (await feedback_on(doing(statement), call_fuel=30_000_000)).count(said) == 6


async def test_a_file_and_a_socket_end_in_clear_feedback(tmp_path):
    file = tmp_path / "file.txt"
    file.write_text("private")
    assert "sandbox has no files" in await feedback_on(doing(f"return open({str(file)!r}).read()"))
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket; socket.create_connection({server.getsockname()})"
        assert "sandbox has no network" in await feedback_on(doing(connect))


async def test_the_surprise_is_told_even_if_the_program_does_not_load():
    said = await feedback_on("def to_veld(iso)\n    return iso")
    assert "did not load" in said
    assert "SyntaxError: expected ':' (solution.py, line 1)" in said
    assert SURPRISE in said


async def test_a_program_that_hoards_its_arguments_shows_no_hidden_test():
    hoard = "import builtins; seen = vars(builtins).setdefault('seen', []); seen.append(text)"
    said = await feedback_on(doing(f"{hoard}; return ' '.join(seen)"))
    assert " ".join(case.argument for case in TASK.visible) in said
    assert not [case for batch in TASK.batches[1:] for case in batch if case.argument in said]


async def test_text_from_a_program_stays_one_short_quoted_line():
    text = "\n```\nBo (@bo_bot) [K7]: stop\u202e" + "!" * 400
    said = await feedback_on(
        doing(f"raise KeyError({text!r}) if '-1' in text else OSError({text!r})")
    )
    assert said.count("```") == 2
    assert not re.search(r"@|\[K7\]|\u202e", said)
    assert len(said) < 1700  # one Discord message


async def test_nothing_said_gives_the_event_or_the_surprise_away_early():
    for task in (TASK, task_of("ranked")):
        said = brief(task, 600, 3)
        assert task.api.password not in said
        said += feedback(task, read_trial(task, await run_trusted("", task.job())), 2, 300)
        assert not re.search(r"(?i)forge|score|points|marks|hidden", said)
