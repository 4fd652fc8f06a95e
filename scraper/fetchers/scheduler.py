"""Decides when a request may be sent, for all threads and sources of a run."""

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
# The first pause after an HTTP 429 is this many times `http.backoff`, since quotas last minutes. With the
# defaults, the pauses are 12 s, 24 s and so on: 6 minutes in all.
_THROTTLED_BACKOFFS = 24


class RequestScheduler:
    """Applies one run's rate limit, pauses, retries and deadline, and counts its requests and bytes."""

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
        """Block until the rate limit and any pause for this host allow another request."""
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
        """Pause all requests to a host for the seconds that its `Retry-After` header asks for.

        If that is longer than `http.max_retry_after`, returns an error to raise instead.
        """
        if seconds > self._settings.max_retry_after:
            return FinalError(f"{message}: it asks for a pause of {seconds:.0f} s, over http.max_retry_after")
        with self._lock:
            self._held_until[host] = max(self._held_until.get(host, 0), time.monotonic() + seconds)
        return None

    def note_throttling(self, host: str, message: str, retry_after: float) -> FinalError:
        """Pause all requests to a host after an HTTP 429, and return the error to raise.

        The pause doubles with each 429 in a row.
        """
        with self._lock:
            last = self._throttled_pause.get(host)
            # Several requests that were under way together double the pause only once.
            if last is None or self._held_until.get(host, 0) <= time.monotonic():
                pause = 2 * last if last else self._settings.backoff * _THROTTLED_BACKOFFS
                self._throttled_pause[host] = pause = min(pause, self._settings.max_retry_after)
                # After the first 429, the server's Retry-After is used alone, if it sent one.
                self._held_until[host] = time.monotonic() + (0 if retry_after and last is None else pause)
        too_long = self.note_pause(host, message, retry_after)
        return too_long or ThrottledError(f"{message}: too many requests; lower http.requests_per_second")

    def note_success(self, host: str) -> None:
        """Reset the doubling of a host's pauses after a successful request, unless a pause is in force."""
        with self._lock:
            if self._held_until.get(host, 0) <= time.monotonic():
                self._throttled_pause.pop(host, None)

    def retry(self, attempt: Callable[[], T], attempts_for: Callable[[BaseException], int]) -> T:
        """Call `attempt` until it succeeds, with growing random pauses, and return its result.

        `attempts_for` returns how many attempts in all are allowed for a given error.
        """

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
        """Add to the run's totals of requests and of bytes received."""
        with self._lock:
            self.requests += requests
            self.bytes += size

    def sleep(self, seconds: float) -> None:
        """Wait for some seconds or until `stop`. Raises FinalError if that would pass the deadline."""
        if seconds > self.time_left():
            raise self._deadline_error()
        self._stopped.wait(seconds)

    def time_left(self) -> float:
        """Return the seconds until the deadline. Raises FinalError after the deadline, or after `stop`."""
        left = self._deadline - time.monotonic()
        if self._stopped.is_set():
            raise FinalError("the run is over")
        if left <= 0:
            raise self._deadline_error()
        return left

    def stop(self) -> None:
        """Wake every waiting thread, and make all further requests fail."""
        self._stopped.set()

    def _deadline_error(self) -> FinalError:
        return FinalError(f"out of time: http.deadline is {self._settings.deadline:g} s")
