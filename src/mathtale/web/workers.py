"""Processes that do the work, so that one slow request holds up neither the server nor other requests."""

import asyncio
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import nullcontext
from typing import TypeVar

from mathtale.errors import MathtaleError
from mathtale.processes import as_worker
from mathtale.web.tasks import warm_up

T = TypeVar("T")

COUNT = min(max(os.cpu_count() or 1, 4), 8)
_KEPT_FREE = 2  # of long jobs
_MOST_WAITING = 200


class Workers:
    def __init__(self) -> None:
        self._long = asyncio.Semaphore(COUNT - _KEPT_FREE)
        self._waiting = 0
        self._pool = _pool()

    async def run(self, task: Callable[[T], bytes], request: T, *, is_long: bool = False) -> bytes:
        if self._waiting >= _MOST_WAITING:
            raise MathtaleError(f"Too many requests are waiting: the limit is {_MOST_WAITING}.", "busy")
        self._waiting += 1
        try:
            async with self._long if is_long else nullcontext():
                return await self._twice(task, request)
        finally:
            self._waiting -= 1

    async def _twice(self, task: Callable[[T], bytes], request: T) -> bytes:
        """A worker that the system killed takes the pool with it, so a new pool gets one more try."""
        pool = self._pool
        try:
            return await asyncio.wrap_future(pool.submit(task, request))
        except BrokenProcessPool:
            if pool is self._pool:
                self._pool = _pool()
            return await asyncio.wrap_future(self._pool.submit(task, request))

    def close(self) -> None:
        for child in multiprocessing.active_children():
            child.terminate()
        self._pool.shutdown(cancel_futures=True)


def _pool() -> ProcessPoolExecutor:
    pool = ProcessPoolExecutor(COUNT, multiprocessing.get_context("spawn"), as_worker)
    for _ in range(COUNT):
        pool.submit(warm_up)
    return pool
