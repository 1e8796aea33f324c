"""Where batches are made: in local processes, or on a Ray cluster. Either way they come back in order."""

import logging
import multiprocessing
import os
import socket
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from mathtale.bulk.batches import Group, batch
from mathtale.errors import MathtaleError, quote
from mathtale.processes import as_worker

Batches = Generator[list[Group], None, None]

_AHEAD = 3  # batches in hand for each worker
_LOSSES = 3  # of workers, with no batch done in between


def local(recipe: bytes, start: int, workers: int) -> Batches:
    if workers == 1:
        yield from (batch(recipe, number) for number in count(start))
    losses = 0
    while losses < _LOSSES:
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), as_worker)
        waiting: deque[Future[list[Group]]] = deque()
        try:
            while True:
                waiting += (
                    pool.submit(batch, recipe, start + i) for i in range(len(waiting), _AHEAD * workers)
                )
                yield waiting.popleft().result()
                start, losses = start + 1, 0
        except BrokenProcessPool:
            losses += 1
        finally:
            for child in multiprocessing.active_children():
                child.terminate()
            pool.shutdown(cancel_futures=True)
    raise MathtaleError("The workers keep being killed, perhaps for lack of memory. Try fewer.", "workers")


def on_ray(recipe: bytes, start: int, address: str) -> Batches:
    """Rows come back to this machine, so the nodes need mathtale and no shared disk."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
    except ModuleNotFoundError:
        raise MathtaleError(
            "--ray needs Ray. In mathtale's folder, run: pip install '.[ray]'", "missing"
        ) from None
    _reach(address)
    try:
        ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise MathtaleError(
            f"Ray at {quote(address)} cannot be used: {str(error).splitlines()[0]}", "workers"
        ) from None
    try:
        remote, shared = ray.remote(max_retries=10)(batch), ray.put(recipe)
        waiting: deque[Any] = deque()
        for number in count(start):
            room = _AHEAD * max(int(ray.cluster_resources().get("CPU", 1)), 1)
            waiting += (remote.remote(shared, number + i) for i in range(len(waiting), room))
            yield ray.get(waiting.popleft())
    except ray.exceptions.RayError as error:
        cause = str(getattr(error, "cause", error)).strip().splitlines()[0]
        raise MathtaleError(f"Ray failed: {cause} The same command goes on from here.", "workers") from None
    finally:
        ray.shutdown()


def _reach(address: str) -> None:
    """Ray itself waits for minutes on an address where nothing listens."""
    if address == "auto":
        return
    try:
        place = urlsplit(address if "//" in address else f"//{address}")
        socket.create_connection((place.hostname or "", place.port or 0), timeout=5).close()
    except (OSError, ValueError):
        raise MathtaleError(
            f'No Ray cluster answers at {quote(address)}. Give HOST:PORT, or "auto".', "workers"
        ) from None
