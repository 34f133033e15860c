"""The child process: runs the WebAssembly guest under wasmtime and serves it the job's API.

Run as a script. `compile SOURCE TARGET` precompiles the guest. `run FILE` reads one line of JSON,
the code and its job, then prints "ready" and one line for each outcome, in order.
The guest gets WASI with no folder, network, environment or streams.
"""

import json
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wasmtime import Config, Engine, Store, WasiConfig, WasmtimeError
from wasmtime.component import Component, Linker

MAX_MEMORY_BYTES = 128 << 20
MAX_API_CALLS = 2_000  # different ones in a batch; the guest remembers the answers
MAX_API_CALL_CHARS = 1_000
MAX_REPORT_CHARS = 16_000

Json = dict[str, Any]


class LimitError(Exception):
    """Ends the guest's instance. The message names the limit."""


def new_engine() -> Engine:
    config = Config()
    config.consume_fuel = True
    return Engine(config)


def stopped(limit: str) -> str:
    return json.dumps({"kind": "stopped", "text": limit})


def look_up(api: Json, request: str) -> tuple[str | None, Any]:
    """The error's type and message, or None and the value."""
    name, args, kwargs = json.loads(request)
    function = api[name]
    given = dict(zip(function["params"], args, strict=False))
    if len(given) < len(args) or not set(kwargs) <= set(function["params"]) - set(given):
        return "TypeError", f"{name}() does not take those arguments"
    for row in function["rows"]:
        if row["args"] == given | kwargs:
            return row["error"], row["value"]
    return "ValueError", function["otherwise"]


class Batch:
    """One batch's guest and its budgets. A guest that hits a limit is replaced by a fresh one."""

    def __init__(self, engine: Engine, component: Component, code: str, job: Json) -> None:
        self.engine, self.component, self.code, self.api = engine, component, code, job["api"]
        self.call_fuel: int = job["limits"]["call_fuel"]
        self.fuel: int = job["limits"]["batch_fuel"]
        self.api_calls = 0
        self.alive = False
        self.linker = Linker(engine)
        self.linker.add_wasip2()
        with self.linker.root() as root:
            root.add_func("ask-api", self.ask_api)

    def outcomes(self, calls: list[Json]) -> Iterator[str]:
        """The outcome of loading the code, and then that of each call.

        Once a load has failed, its outcome is given for every later call.
        """
        yield (load := self.load())
        loaded = self.alive
        for call in calls:
            if loaded and not self.alive:
                load = self.load()
                loaded = self.alive
            yield self.enter("call", [call["function"], call["args"]])[1] if loaded else load

    def load(self) -> str:
        self.store = Store(self.engine)
        self.store.set_wasi(WasiConfig())
        self.store.set_limits(memory_size=MAX_MEMORY_BYTES)
        self.store.set_fuel(sys.maxsize)  # none of the competitor's code runs yet
        self.instance = self.linker.instantiate(self.store, self.component)
        kind, outcome = self.enter("load", [self.code, list(self.api)])
        self.alive = kind == "returned"
        return outcome

    def enter(self, export: str, request: list[Any]) -> tuple[str, str]:
        """The outcome's kind, and the outcome as a line of JSON."""
        function = self.instance.get_func(self.store, export)
        assert function is not None
        fuel = min(self.call_fuel, self.fuel)
        self.store.set_fuel(fuel)
        try:
            report = function(self.store, json.dumps(request))
            function.post_return(self.store)
            if len(report) > MAX_REPORT_CHARS:
                raise LimitError("output")
            outcome = json.loads(report)
            kind, line = outcome["kind"], json.dumps(outcome)
        except LimitError as limit:
            kind, line = "stopped", stopped(str(limit))
        except WasmtimeError as trap:
            limit_hit = "recursion" if "call stack exhausted" in str(trap) else "crash"
            kind, line = "stopped", stopped(limit_hit if self.store.get_fuel() else "time")
        except (ValueError, LookupError, TypeError, RecursionError):  # the guest wrote nonsense
            kind, line = "stopped", stopped("crash")
        self.fuel -= fuel - self.store.get_fuel()
        if kind == "stopped":
            self.alive = False
            self.store.close()
        return kind, line

    def ask_api(self, _: object, request: str) -> str:
        self.api_calls += 1
        if self.api_calls > MAX_API_CALLS or len(request) > MAX_API_CALL_CHARS:
            raise LimitError("api")
        return json.dumps(look_up(self.api, request))


def exit_with_parent() -> None:
    """Exit when standard input closes, which means that the parent has died."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def say(line: str) -> None:
    sys.stdout.write(line + "\n")
    sys.stdout.flush()


def run(path: str) -> None:
    code, job = json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=exit_with_parent, daemon=True).start()
    engine = new_engine()
    try:
        component = Component.deserialize_file(engine, path)
    except WasmtimeError:
        Path(path).unlink(missing_ok=True)  # built for another processor: let it be rebuilt
        raise
    say("ready")
    for calls in job["batches"]:
        for outcome in Batch(engine, component, code, job).outcomes(calls):
            say(outcome)


def precompile(source: str, target: str) -> None:
    Path(target).write_bytes(Component.from_file(new_engine(), source).serialize())


if __name__ == "__main__":
    if sys.argv[1] == "compile":
        precompile(*sys.argv[2:])
    else:
        run(sys.argv[2])
