"""Timing every read from a socket, so that nothing a server sends slowly can hold a request for ever.

requests' timeout starts anew with each byte, whether of a header, a chunk's size or the body.
"""

import io
import socket
import time
from http.client import HTTPResponse
from typing import Any

from requests.adapters import HTTPAdapter

from scraper.config import HttpSettings
from scraper.fetchers.faults import StalledError
from scraper.fetchers.pace import Pace

_SLOWEST_BYTES_PER_SECOND = 256


class _WatchedReader(io.RawIOBase):
    def __init__(self, raw: io.RawIOBase, connection: socket.socket, timeout: float, pace: Pace) -> None:
        self._raw = raw
        self._connection = connection
        self._timeout = timeout
        self._pace = pace
        self._waited, self._received = 0.0, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        if self._waited > self._timeout:
            if self._received < self._waited * _SLOWEST_BYTES_PER_SECOND:
                raise StalledError(f"the reply trickles: {self._received} bytes in {self._waited:.1f} s")
            self._waited, self._received = 0.0, 0
        self._connection.settimeout(min(self._timeout, self._pace.time_left()))
        started = time.monotonic()
        size = self._raw.readinto(buffer)
        self._waited += time.monotonic() - started
        self._received += size or 0
        return size

    def close(self) -> None:
        self._raw.close()
        super().close()


class WatchingAdapter(HTTPAdapter):
    """Its replies raise StalledError when they trickle, and FinalError at the deadline."""

    def __init__(self, settings: HttpSettings, pace: Pace) -> None:
        super().__init__(pool_maxsize=settings.connections)

        class Response(HTTPResponse):
            def __init__(self, sock: socket.socket, *arguments: Any, **options: Any) -> None:
                super().__init__(sock, *arguments, **options)
                self.fp = io.BufferedReader(_WatchedReader(self.fp.detach(), sock, settings.timeout, pace))

        self._response = Response

    def get_connection_with_tls_context(self, *arguments: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*arguments, **options)
        if pool.ConnectionCls.response_class is not self._response:
            usual = pool.ConnectionCls
            pool.ConnectionCls = type(usual.__name__, (usual,), {"response_class": self._response})
        return pool
