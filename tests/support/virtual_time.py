"""An event loop whose clock jumps to the next timer, and stands still during real work."""

import asyncio
import selectors
from contextlib import contextmanager


class _Selector(selectors.DefaultSelector):
    def __init__(self):
        super().__init__()
        self.now = 0.0
        self.busy = 0

    def select(self, timeout=None):
        if self.busy:
            return super().select(0 if timeout == 0 else 0.05)
        if timeout is None:
            return super().select(5) or _stuck()
        self.now += timeout
        return super().select(0) if timeout else []


def _stuck():
    raise RuntimeError("Every task waits, and no timer is set.")


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self.selector = _Selector()
        super().__init__(self.selector)

    def time(self):
        return self.selector.now


class VirtualTimer:
    def now(self):
        return asyncio.get_running_loop().time()

    def call_later(self, seconds, callback):
        return asyncio.get_running_loop().call_later(seconds, callback).cancel


@contextmanager
def standing_still():
    selector = asyncio.get_running_loop().selector
    selector.busy += 1
    try:
        yield
    finally:
        selector.busy -= 1


def still(function):
    """The same coroutine function, taking no virtual time."""

    async def wrapped(*args, **kwargs):
        with standing_still():
            return await function(*args, **kwargs)

    return wrapped


class StillStore:
    """A real store whose calls take no virtual time."""

    def __init__(self, store):
        self._store = store

    def __getattr__(self, name):
        found = getattr(self._store, name)
        return still(found) if callable(found) else found


def run_virtual(coroutine):
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(coroutine)
