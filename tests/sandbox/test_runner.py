import asyncio
import socket
import subprocess
import sys

import pytest

from arena import sandbox
from tests.support.sandbox import built_sandbox  # noqa: F401

pytestmark = pytest.mark.usefixtures("built_sandbox")

API = {
    "size": {
        "params": ["year"],
        "rows": [
            {"args": {"year": 1}, "value": [365]},
            {"args": {"year": 2}, "error": "LookupError", "value": "moved"},
        ],
        "otherwise": "no such year",
    }
}
LITTLE_FUEL = {"call_fuel": 300_000_000}


def job(*batches, **limits):
    calls = [[{"function": "f", "args": [value]} for value in batch] for batch in batches]
    return {"api": API, "batches": calls, "limits": limits}


async def outcomes(code, *batches, **limits):
    result = await sandbox.run(code, job(*batches, **limits))
    return [outcome for batch in result["batches"] for outcome in batch["calls"]]


async def texts(code, *batches, **limits):
    return [outcome["text"] for outcome in await outcomes(code, *batches, **limits)]


async def test_the_api_answers_raises_and_checks_its_arguments():
    calls = ["size(1)", "size(year=1)", "size(2)", "size(3)", "size(1, 2)", "size(1, year=1)"]
    assert await texts("def f(call): return eval(call)", calls) == [
        *["[365]", "[365]", "moved", "no such year"],
        *["size() does not take those arguments"] * 2,
    ]


async def test_an_error_comes_with_its_types_and_line():
    code = "class Odd(ValueError): pass\ndef f(x):\n    raise Odd(x)"
    types = ["Odd", "ValueError", "Exception", "BaseException"]
    assert await outcomes(code, ["no"]) == [
        {"kind": "raised", "text": "no", "error_types": types, "line": 3}
    ]


async def test_code_that_does_not_load_fails_every_call():
    first, second = await outcomes("def f(:", [1, 2])
    assert first == second
    assert first["error_types"][0] == "SyntaxError"


async def test_nothing_passes_from_one_batch_to_the_next():
    code = "seen = []\ndef f(x):\n    seen.append(x)\n    return seen"
    assert await texts(code, [1, 2], [3]) == ["[1]", "[1, 2]", "[3]"]


@pytest.mark.parametrize(
    ("statement", "limit"),
    [
        ("while True: pass", "time"),
        ("import time; time.sleep(3600)", "sleep"),
        ("[0] * 10**9", "memory"),
        ("f(x)", "recursion"),
        ("eval('[' * 100_000)", "recursion"),
        ("while True: print('x' * 100)", "output"),
        ("size('x' * 2000)", "api"),
        ("import os; os._exit(0)", "crash"),
    ],
)
async def test_a_limit_stops_one_call_and_the_next_still_runs(statement, limit):
    code = f"def f(x):\n    if not x: return 'fine'\n    {statement}"
    assert await outcomes(code, [1, 0], **LITTLE_FUEL) == [
        {"kind": "stopped", "text": limit},
        {"kind": "returned", "text": "'fine'"},
    ]


async def test_a_flood_of_different_api_calls_is_stopped():
    code = "def f(x):\n for n in range(x):\n  try: size(n)\n  except Exception: pass"
    assert await texts(code, [1000], [3000]) == ["None", "api"]


async def test_a_batch_that_burns_its_fuel_leaves_the_next_one_whole():
    code = "def f(x):\n    while x: pass"
    limits = {"batch_fuel": 400_000_000, **LITTLE_FUEL}
    assert await texts(code, [1, 1, 0], [0], **limits) == ["time", "time", "time", "None"]


async def test_a_real_sleep_is_killed_on_wall_time_while_the_event_loop_runs_on():
    code = "import sys\ndel sys.modules['time']\nimport time\ndef f(x): time.sleep(x)"
    running = asyncio.create_task(texts(code, [3600], wall_seconds=1))
    turns = 0
    while not (await asyncio.wait([running], timeout=0.01))[0]:
        turns += 1
    assert running.result() == ["time"]
    assert turns > 3


async def test_a_job_waits_while_too_many_others_run(monkeypatch):
    monkeypatch.setattr("arena.sandbox.runner.MAX_CHILDREN", 1)
    monkeypatch.setattr("arena.sandbox.runner._SLOTS", {})  # earlier tests have made this loop's
    started, start = [], asyncio.create_subprocess_exec

    async def start_alone(*command, **options):
        assert all(child.returncode is not None for child in started)
        started.append(await start(*command, **options))
        return started[-1]

    monkeypatch.setattr(asyncio, "create_subprocess_exec", start_alone)
    jobs = [texts("def f(x): return x", [n]) for n in range(3)]
    assert await asyncio.gather(*jobs) == [["0"], ["1"], ["2"]]


async def test_files_and_the_environment_are_out_of_reach(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_TELEGRAM_TOKEN", "made-up")
    file = tmp_path / "file.txt"
    file.write_text("private")
    calls = [f"open({str(file)!r})", f"os.stat({str(file)!r})", f"os.remove({str(file)!r})"]
    code = "import os\ndef f(call): return eval(call)"
    opened, *others, environment = await outcomes(code, [*calls, "dict(os.environ)"])
    assert opened["text"] == "the sandbox has no files"
    assert [outcome["error_types"][0] for outcome in others] == ["FileNotFoundError"] * 2
    assert environment["text"] == "{}"
    assert file.read_text() == "private"


async def test_a_loopback_socket_is_out_of_reach():
    code = "import socket\ndef f(port): socket.create_connection(('127.0.0.1', port))"
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        assert await texts(code, [server.getsockname()[1]]) == ["the sandbox has no network"]
        with pytest.raises(BlockingIOError):
            server.accept()


async def test_long_values_and_long_code_keep_the_result_small():
    assert [len(text) for text in await texts("def f(x): return 'a' * x", [10**6])] == [500]
    assert await texts("#" * 50_001, [1]) == ["size"]


async def test_a_faulty_job_is_our_fault():
    with pytest.raises(sandbox.SandboxError, match="faulty at batches"):
        await sandbox.run("", {"api": {}})


async def test_without_a_built_sandbox_nothing_is_run(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(sandbox.SandboxError, match=r"not built.*arena doctor"):
        await sandbox.run("", job([]))


def test_importing_it_loads_no_heavy_library():
    check = "import arena.sandbox, sys; print({'pydantic', 'wasmtime'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"
