"""The built sandbox, sample converters to run in it, and a quick runner for trusted programs."""

import builtins
import json
from functools import cache, partial

import pytest

from arena import sandbox
from arena.sandbox.host import look_up
from arena.sandbox.runner import Job
from tests.support.shared_data import DATA


@pytest.fixture(scope="session")
def built_sandbox():
    sandbox.build(lambda _: None)


def sample_programs():
    paths = sorted((DATA / "forge_solutions").glob("*.py"))
    return [pytest.param(path.read_text("utf-8"), id=path.stem) for path in paths]


async def run_trusted(code, job):
    """The sandbox's result for a test's own program, quickly and in this process."""
    return json.loads(_trusted_result(code, Job.model_validate(job).model_dump_json()))


@cache
def _trusted_result(code, job_json):
    """Many agents send the same search, which takes a while."""
    job = json.loads(job_json)
    batches = [_trusted_batch(code, job["api"], calls) for calls in job["batches"]]
    return json.dumps({"batches": batches})


def _trusted_batch(code, api, calls):
    def ask(name, *args, **kwargs):
        error, value = look_up(api, json.dumps([name, args, kwargs]))
        if error:
            raise getattr(builtins, error)(value)
        return value

    def outcome(action):
        try:
            return {"kind": "returned", "text": repr(action())}
        except Exception as error:
            types = [kind.__name__ for kind in type(error).__mro__[:-1]]
            return {"kind": "raised", "text": str(error), "error_types": types}

    names = {"__name__": "builtins"} | {name: cache(partial(ask, name)) for name in api}
    load = outcome(lambda: exec(code, names))
    outcomes = [outcome(lambda call=call: names[call["function"]](*call["args"])) for call in calls]
    return {"load": load, "calls": outcomes if load["kind"] == "returned" else [load] * len(calls)}
