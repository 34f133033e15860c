"""The program inside the sandbox: loads a competitor's code and calls its functions.

It is compiled into the WebAssembly component and never imported by the referee. The competitor's
code shares its interpreter, so the host trusts nothing that it reports.
"""

import builtins
import importlib
import io
import json
import linecache
import sys
import time
import traceback
import types
from collections.abc import Callable
from typing import Any

import wit_world  # type: ignore[import-not-found]

# The component has no files, so only what is imported while it is built exists later.
MODULES = """
    __future__ _pydatetime _pylong _strptime abc argparse array ast base64 binascii bisect calendar
    cmath collections collections.abc contextlib contextvars copy csv dataclasses datetime decimal
    difflib doctest encodings.ascii encodings.cp1252 encodings.idna encodings.latin_1
    encodings.unicode_escape encodings.utf_8_sig encodings.utf_16 enum fractions functools gettext
    hashlib heapq inspect itertools keyword locale logging math numbers operator os pathlib pickle
    pprint queue random re reprlib shutil socket statistics string struct textwrap threading typing
    unicodedata unittest unittest.mock uuid warnings weakref
"""
for _module in MODULES.split():
    importlib.import_module(_module)

FILENAME = "solution.py"
MAX_OUTPUT_CHARS = 100_000
MAX_SLEEP_SECONDS = 10
MAX_TEXT_CHARS = 500

solution = types.ModuleType("solution")


class Stopped(BaseException):
    """Not an Exception, so that the code's own handlers let it through."""


class Allowance(io.StringIO):
    """Stands in for the output streams and for sleep: counts, and neither keeps nor waits."""

    chars = 0
    seconds = 0.0

    def write(self, text: str) -> int:
        self.chars += len(text)
        if self.chars > MAX_OUTPUT_CHARS:
            raise Stopped("output")
        return len(text)

    def sleep(self, seconds: float) -> None:
        self.seconds += seconds
        if self.seconds > MAX_SLEEP_SECONDS:
            raise Stopped("sleep")


allowance = Allowance()


def refuse_files_and_network(event: str, _: object) -> None:
    """Only words the refusal: the host grants neither, with or without this hook."""
    if event == "open":
        raise PermissionError("the sandbox has no files")
    if event.startswith("socket."):
        raise PermissionError("the sandbox has no network")


def api_function(name: str) -> Callable[..., Any]:
    replies: dict[str, str] = {}  # the API is a table, so one question to the host is enough

    def function(*args: Any, **kwargs: Any) -> Any:
        key = repr((args, kwargs))
        if key not in replies:
            replies[key] = wit_world.ask_api(json.dumps([name, args, kwargs]))
        error, value = json.loads(replies[key])
        if error:
            raise getattr(builtins, error)(value)
        return value

    function.__name__ = function.__qualname__ = name
    return function


def describe(error: BaseException) -> dict[str, Any]:
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == FILENAME]
    return {
        "kind": "raised",
        "text": str(error)[:MAX_TEXT_CHARS],
        "error_types": [kind.__name__ for kind in type(error).__mro__[:-1]],
        "line": lines[-1] if lines else None,
    }


def report(action: Callable[[], object]) -> str:
    allowance.chars, allowance.seconds = 0, 0.0
    try:
        value = action()
        text = str.__repr__(value) if isinstance(value, str) else repr(value)
        return json.dumps({"kind": "returned", "text": text[:MAX_TEXT_CHARS]})
    except Stopped as stop:
        limit = str(stop)
    except MemoryError:
        limit = "memory"
    except RecursionError:
        limit = "recursion"
    except BaseException as error:
        return json.dumps(describe(error))
    return json.dumps({"kind": "stopped", "text": limit})


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    def load(self, request: str) -> str:
        code, api_names = json.loads(request)
        for name in api_names:
            setattr(builtins, name, api_function(name))
        sys.stdout = sys.stderr = allowance
        sys.stdin = io.StringIO()
        sys.argv = [FILENAME]
        time.sleep = allowance.sleep  # type: ignore[assignment]
        solution.__file__ = FILENAME
        sys.modules[solution.__name__] = solution  # dataclasses and doctest look it up
        linecache.cache[FILENAME] = (len(code), None, code.splitlines(keepends=True), FILENAME)
        sys.addaudithook(refuse_files_and_network)
        return report(lambda: exec(compile(code, FILENAME, "exec"), vars(solution)))

    def call(self, request: str) -> str:
        name, args = json.loads(request)
        return report(lambda: getattr(solution, name)(*args))
