"""Runs requests in parallel threads, and hands their results to the calling thread."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def in_threads(ask: Callable[[T], R], items: Iterable[T], threads: int) -> Generator[tuple[T, Future[R]]]:
    """Call `ask` on each item in a pool of threads, and yield each item with its future as it finishes.

    Only a few calls are started ahead, so little is wasted if the caller stops early.
    """
    waiting = iter(items)
    running: dict[Future[R], T] = {}
    pool = ThreadPoolExecutor(threads)
    try:
        while True:
            running |= {pool.submit(ask, item): item for item in islice(waiting, 2 * threads - len(running))}
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future
    finally:
        # An interrupted run must not wait for a slow server.
        pool.shutdown(wait=not running, cancel_futures=True)
