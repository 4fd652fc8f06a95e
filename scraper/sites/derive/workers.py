"""Provides the worker processes that clean and parse files. None of them outlives the main process."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

from scraper.errors import LocalError

P = ParamSpec("P")
T = TypeVar("T")


class InlineExecutor(Executor):
    """An executor that runs each task at once, in the caller's thread."""

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        try:
            future.set_result(fn(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker() -> None:
    gc.freeze()  # Garbage collection would touch, and so copy, all the memory that came from the parent.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent is not None:
        parent.join()
        os._exit(1)


@contextmanager
def worker_pool(jobs: int | None) -> Iterator[Executor]:
    """Provide an executor with `jobs` processes, or one for each core if `jobs` is None.

    Raises `LocalError` if a worker dies.
    """
    jobs = jobs or core_count()
    # Forking, unlike spawning, does not run the caller's script again. It is safe only without threads,
    # so a process that has some does the work itself. So does a worker of a pool, which may not fork.
    if jobs == 1 or threading.active_count() > 1 or multiprocessing.current_process().daemon:
        yield InlineExecutor()
        return
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _start_worker)
    try:
        pool.submit(int)  # This forks every worker, before the caller starts a thread.
        yield pool
    except BrokenExecutor as error:
        raise LocalError("a worker process died; the machine may be out of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)
