"""What all threads and sources of a run share: the rate limit, the backoff, the deadline and the counters."""

import logging
import threading
import time
from collections.abc import Callable
from typing import TypeVar

import tenacity

from scraper.config import HttpSettings
from scraper.errors import ScraperError
from scraper.fetchers.faults import FinalError

T = TypeVar("T")
log = logging.getLogger(__name__)

_LONGEST_BACKOFF = 30


class Pace:
    def __init__(self, settings: HttpSettings) -> None:
        self.requests = 0
        self.bytes = 0
        self._settings = settings
        self._interval = 1 / settings.requests_per_second if settings.requests_per_second else 0
        self._deadline = time.monotonic() + (settings.deadline or float("inf"))
        self._next_turn = 0.0
        self._held_until: dict[str, float] = {}
        self._lock = threading.Lock()
        self._stopped = threading.Event()

    def wait_turn(self, host: str) -> None:
        """Block until one more request may start."""
        while True:
            self.time_left()
            with self._lock:
                now = time.monotonic()
                wait = max(self._next_turn, self._held_until.get(host, 0)) - now
                if wait <= 0:
                    self._next_turn = now + self._interval
                    return
            self.sleep(wait)

    def hold(self, host: str, seconds: float) -> None:
        """Keep every thread away from a host for a while."""
        with self._lock:
            self._held_until[host] = max(self._held_until.get(host, 0), time.monotonic() + seconds)

    def retry(self, attempt: Callable[[], T], attempts_for: Callable[[BaseException], int]) -> T:
        """Repeat with jittered backoff; `attempts_for` says how many attempts an error is worth in all."""

        def should_stop(state: tenacity.RetryCallState) -> bool:
            error = state.outcome.exception() if state.outcome else None
            log.debug("attempt %d failed: %s", state.attempt_number, error)
            return error is None or state.attempt_number >= attempts_for(error)

        first = self._settings.backoff
        return tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(ScraperError),
            stop=should_stop,
            wait=tenacity.wait_random_exponential(first, max=max(first, _LONGEST_BACKOFF), min=first / 2),
            sleep=self.sleep,
            reraise=True,
        )(attempt)

    def count(self, *, requests: int = 0, size: int = 0) -> None:
        with self._lock:
            self.requests += requests
            self.bytes += size

    def sleep(self, seconds: float) -> None:
        if seconds > self.time_left():
            raise self._deadline_error()
        self._stopped.wait(seconds)

    def time_left(self) -> float:
        """Seconds to the deadline; raises once there are none, or the run is over."""
        left = self._deadline - time.monotonic()
        if self._stopped.is_set():
            raise FinalError("the run is over")
        if left <= 0:
            raise self._deadline_error()
        return left

    def stop(self) -> None:
        self._stopped.set()

    def _deadline_error(self) -> FinalError:
        return FinalError(f"out of time: http.deadline is {self._settings.deadline:g} s")
