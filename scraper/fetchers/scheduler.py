"""What all threads and sources of a run share: the rate limit, the backoff, the deadline and the counters."""

import logging
import threading
import time
from collections.abc import Callable
from typing import TypeVar

import tenacity

from scraper.config import HttpSettings
from scraper.errors import ScraperError
from scraper.fetchers.faults import FinalError, ThrottledError

T = TypeVar("T")
log = logging.getLogger(__name__)

_LONGEST_BACKOFF = 30
# Quotas last minutes. With the defaults, the pauses after a 429 are 12 s, 24 s and so on: 6 minutes in all.
_THROTTLED_BACKOFFS = 24


class RequestScheduler:
    def __init__(self, settings: HttpSettings) -> None:
        self.requests = 0
        self.bytes = 0
        self._settings = settings
        self._interval = 1 / settings.requests_per_second if settings.requests_per_second else 0
        self._deadline = time.monotonic() + (settings.deadline or float("inf"))
        self._next_turn = 0.0
        self._held_until: dict[str, float] = {}
        self._throttled_pause: dict[str, float] = {}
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
                is_throttled = host in self._throttled_pause
            if is_throttled and wait > self.time_left():
                raise FinalError(f"HTTP 429: too many requests, and {self._deadline_error()}")
            if is_throttled and wait > 5:
                log.info("%s asks for fewer requests: waiting %.0f s", host, wait)
            self.sleep(wait)

    def note_pause(self, host: str, message: str, seconds: float) -> FinalError | None:
        """Keep every thread away for a `Retry-After`. Returns an error if it is too long to wait for."""
        if seconds > self._settings.max_retry_after:
            return FinalError(f"{message}: it asks for a pause of {seconds:.0f} s, over http.max_retry_after")
        with self._lock:
            self._held_until[host] = max(self._held_until.get(host, 0), time.monotonic() + seconds)
        return None

    def note_throttling(self, host: str, message: str, retry_after: float) -> FinalError:
        """Hold every thread after a 429, for twice as long each time in a row. Returns the error to raise."""
        with self._lock:
            last = self._throttled_pause.get(host)
            # Requests that were under way together count once.
            if last is None or self._held_until.get(host, 0) <= time.monotonic():
                pause = 2 * last if last else self._settings.backoff * _THROTTLED_BACKOFFS
                self._throttled_pause[host] = pause = min(pause, self._settings.max_retry_after)
                # The server's own figure is believed the first time.
                self._held_until[host] = time.monotonic() + (0 if retry_after and last is None else pause)
        too_long = self.note_pause(host, message, retry_after)
        return too_long or ThrottledError(f"{message}: too many requests; lower http.requests_per_second")

    def note_success(self, host: str) -> None:
        with self._lock:
            if self._held_until.get(host, 0) <= time.monotonic():
                self._throttled_pause.pop(host, None)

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
