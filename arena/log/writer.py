"""A process's one writer task. Writes that wait together share a transaction."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

import aiosqlite

T = TypeVar("T")
Write = Callable[[aiosqlite.Connection], Awaitable[T]]


class Writer:
    def __init__(self, db: aiosqlite.Connection) -> None:
        self._db = db
        self._waiting: list[tuple[Write[Any], asyncio.Future[Any]]] = []
        self._must_sync = False  # for any of the writes that are waiting
        self._syncing: bool | None = None
        self._task: asyncio.Task[None] | None = None

    async def write(self, write: Write[T], sync: bool) -> T:
        """Return once `write` is committed. Cancelling the caller never leaves half of it.

        Without `sync` it survives a crash at once, and a power cut from the next write that syncs.
        """
        self._must_sync |= sync
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((write, done))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._work())
        return await done

    async def finish(self) -> None:
        if self._task:
            await asyncio.wait([self._task])

    async def _work(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting, []
            sync, self._must_sync = self._must_sync, False
            try:
                results = await self._commit([write for write, _ in group], sync)
            except Exception as error:
                for _, done in group:
                    if not done.done():
                        done.set_exception(error)
            else:
                for (_, done), result in zip(group, results, strict=True):
                    if not done.done():
                        done.set_result(result)

    async def _commit(self, writes: list[Write[Any]], sync: bool) -> list[Any]:
        if sync != self._syncing:
            await self._db.execute(f"PRAGMA synchronous = {'FULL' if sync else 'NORMAL'}")
            self._syncing = sync
        await self._db.execute("BEGIN IMMEDIATE")
        try:
            results = [await write(self._db) for write in writes]
            await self._db.execute("COMMIT")
        except Exception:
            with suppress(sqlite3.Error):  # a full disk has rolled back already
                await self._db.execute("ROLLBACK")
            raise
        return results
