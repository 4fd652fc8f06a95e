"""Sends HTTP requests over the network, with the rate limit, timeouts, redirects and credentials."""

import io
import logging
import os
import socket
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.client import HTTPResponse
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter

from scraper.config import HttpSettings
from scraper.fetchers.credentials import Credentials
from scraper.fetchers.faults import (
    FinalError,
    RefusedError,
    StalledError,
    TransientError,
    UnreachableError,
    UnsupportedError,
)
from scraper.fetchers.http.reply import Reply
from scraper.fetchers.scheduler import RequestScheduler
from scraper.version import USER_AGENT

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 5
_MOST_REDIRECTS = 8
_SLOWEST_BYTES_PER_SECOND = 256


class _Session(requests.Session):
    """A `requests` session that does not follow redirects, and looks for each host's proxy only once."""

    def __init__(self) -> None:
        super().__init__()
        self._by_origin: dict[tuple[str, str], Any] = {}

    def merge_environment_settings(self, url: Any, *arguments: Any, **options: Any) -> Any:
        origin = urlsplit(url)[:2]
        if origin not in self._by_origin:
            self._by_origin[origin] = super().merge_environment_settings(url, *arguments, **options)
        return self._by_origin[origin]

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Return no target, so that `Network` can apply the rate limit and pick credentials for each hop."""


class Network:
    """Sends GET requests over the network, with the user's credentials for one source."""

    def __init__(
        self,
        settings: HttpSettings,
        scheduler: RequestScheduler,
        credentials: Credentials,
        *,
        follows_redirects: bool,
    ) -> None:
        self._follows_redirects = follows_redirects
        self._settings = settings
        self._scheduler = scheduler
        self._credentials = credentials
        self._session = _Session()
        agent = f"{USER_AGENT} ({settings.contact})" if settings.contact else USER_AGENT
        self._session.headers.update({"User-Agent": agent, "Accept-Encoding": "gzip"})
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, WatchingAdapter(settings, scheduler))

    def close(self) -> None:
        self._session.close()

    @contextmanager
    def open(self, url: str, headers: Mapping[str, str]) -> Iterator[Reply]:
        """Request a URL, follow its redirects if asked, and yield the reply, whose body is read on demand."""
        for _ in range(_MOST_REDIRECTS):
            with self._send(url, headers) as response:
                if not (response.is_redirect and self._follows_redirects):
                    received = {name.lower(): value for name, value in response.headers.items()}
                    yield Reply(url, response.status_code, received, self._body(response))
                    return
                try:
                    url = urljoin(url, response.headers["Location"])
                except ValueError as error:
                    raise RefusedError("it redirects to something that is no URL") from error
        raise RefusedError("it redirects without end")

    def _send(self, url: str, headers: Mapping[str, str]) -> requests.Response:
        """Send one request as soon as the rate limit allows, without following a redirect."""
        self._scheduler.wait_turn(urlsplit(url).netloc)
        self._scheduler.count(requests=1)
        log.debug("GET %s", url.partition("?")[0] if "/+" not in url else url)
        timeout = min(self._settings.timeout, self._scheduler.time_left())
        try:
            return self._session.get(
                url,
                headers=headers,
                auth=self._log_in,
                stream=True,
                timeout=(min(timeout, _CONNECT_SECONDS), timeout),
                verify=os.environ.get("SSL_CERT_FILE") if _only_openssl_names_a_bundle() else True,
            )
        except requests.RequestException as error:
            raise _fault(error, timeout) from None
        except (ValueError, urllib3.exceptions.HTTPError):
            raise RefusedError("it leads to something that is no URL") from None

    def _log_in(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """Add to a request the credentials that belong to its URL, if there are any.

        This is always passed as `auth`. Otherwise `requests` would send a `.netrc` default login to any host.
        """
        for name, value in self._credentials.headers_for(request.url or "").items():
            request.headers[name] = "; ".join(filter(None, (value, request.headers.get(name))))
        return request

    def _body(self, response: requests.Response) -> Iterator[bytes]:
        """Yield a reply's body in chunks as it was sent, without decompressing it."""
        if response.status_code == 304 and "transfer-encoding" in response.headers:
            return  # It has no body, but Python would wait for one.
        while True:
            try:
                chunk = response.raw.read1(1 << 18, decode_content=False)
            except urllib3.exceptions.ReadTimeoutError:
                raise StalledError("the reply stalled") from None
            except (urllib3.exceptions.HTTPError, OSError):
                raise TransientError("the reply was cut off") from None
            if not chunk:
                return
            self._scheduler.count(size=len(chunk))
            yield chunk


def _only_openssl_names_a_bundle() -> bool:
    """Return whether `SSL_CERT_FILE`, which `requests` ignores, is the only variable that names CAs."""
    names = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")
    return [name for name in names if os.environ.get(name)] == ["SSL_CERT_FILE"]


def _fault(error: requests.RequestException, timeout: float) -> Exception:
    """Translate an error of `requests` into a source error that names the root cause in a few words.

    The original message is not used, since it is long and may hold a proxy's password.
    """
    causes: list[BaseException] = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    reason = getattr(causes[-1], "strerror", None) or type(causes[-1]).__name__
    if isinstance(error, requests.exceptions.InvalidSchema) and "SOCKS" in str(error):
        return UnsupportedError("a SOCKS proxy is set, which needs a package: pip install 'requests[socks]'")
    if isinstance(error, requests.exceptions.ProxyError):
        return UnreachableError(f"can't get through the proxy: {reason}")
    if certificate := next((c for c in causes if hasattr(c, "verify_message")), None):
        problem = getattr(certificate, "verify_message", "")
        return FinalError(f"its certificate is not trusted ({problem}); REQUESTS_CA_BUNDLE names other CAs")
    if isinstance(error, requests.ConnectTimeout):
        return UnreachableError("can't connect: timed out")
    if any(isinstance(cause, urllib3.exceptions.NewConnectionError) for cause in causes):
        return UnreachableError(f"can't connect: {reason}")
    if isinstance(error, requests.Timeout):
        return StalledError(f"no answer in {timeout:.3g} s")
    if isinstance(error, ValueError):
        return RefusedError("it leads to something that is no URL")
    return TransientError(f"the connection broke: {reason}")


class _WatchedReader(io.RawIOBase):
    """Reads from a socket, and raises if the data arrives too slowly or the run's deadline passes.

    The timeout of `requests` can't do this, since it starts anew with each byte.
    """

    def __init__(
        self, raw: io.RawIOBase, connection: socket.socket, timeout: float, scheduler: RequestScheduler
    ) -> None:
        self._raw = raw
        self._connection = connection
        self._timeout = timeout
        self._scheduler = scheduler
        self._waited, self._received = 0.0, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        if self._waited > self._timeout:
            if self._received < self._waited * _SLOWEST_BYTES_PER_SECOND:
                raise StalledError(f"the reply trickles: {self._received} bytes in {self._waited:.1f} s")
            self._waited, self._received = 0.0, 0
        self._connection.settimeout(min(self._timeout, self._scheduler.time_left()))
        started = time.monotonic()
        size = self._raw.readinto(buffer)
        self._waited += time.monotonic() - started
        self._received += size or 0
        return size

    def close(self) -> None:
        self._raw.close()
        super().close()


class WatchingAdapter(HTTPAdapter):
    """A `requests` adapter whose replies raise StalledError if too slow, and FinalError at the deadline."""

    def __init__(self, settings: HttpSettings, scheduler: RequestScheduler) -> None:
        super().__init__(pool_maxsize=settings.connections)

        class Response(HTTPResponse):
            def __init__(self, sock: socket.socket, *arguments: Any, **options: Any) -> None:
                super().__init__(sock, *arguments, **options)
                self.fp = io.BufferedReader(
                    _WatchedReader(self.fp.detach(), sock, settings.timeout, scheduler)
                )

        self._response = Response

    def get_connection_with_tls_context(self, *arguments: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*arguments, **options)
        if pool.ConnectionCls.response_class is not self._response:
            usual = pool.ConnectionCls
            pool.ConnectionCls = type(usual.__name__, (usual,), {"response_class": self._response})
        return pool
