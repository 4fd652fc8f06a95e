"""Reads the user's credentials for a host from a token variable, the URL, `.netrc` and `.gitcookies`."""

import base64
import netrc
import os
import re
import time
from pathlib import Path
from typing import NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

from scraper.config import SourceSettings
from scraper.errors import UsageError
from scraper.formats.addresses import origin_of

_HEADER_VALUE = re.compile(r"[\x20-\x7e]+")
# The user name to send when a token is the password of a Basic login. GitHub accepts this name.
_TOKEN_USER = "x-access-token"


class _Cookie(NamedTuple):
    """A cookie from a cookie file. `pair` is its `name=value` text."""

    path: str
    is_secure: bool
    pair: str


class Credentials:
    """The headers that log in to one source's host. The object is false if the user has none for it."""

    def __init__(self, source: SourceSettings) -> None:
        url = urlsplit(source.url or "")
        self._origin, host = origin_of(source.url or ""), url.hostname or ""
        token = next(iter(token_authorizations(source)), None)
        self._authorization = token or _from_url(url) or _from_netrc(host)
        self._cookies = _read_cookies(source.cookies, host)

    def __bool__(self) -> bool:
        return bool(self._authorization or self._cookies)

    def headers_for(self, url: str) -> dict[str, str]:
        """Return the login headers to send to a URL, or no headers if its scheme, host or port differs.

        The one exception is a move from http to https on the same host, with the default ports.
        """
        target, origin, there = urlsplit(url), self._origin, origin_of(url)
        is_upgrade = (origin, there) == (("http", origin[1], 80), ("https", origin[1], 443))
        if there != origin and not is_upgrade:
            return {}
        cookies = "; ".join(
            cookie.pair
            for cookie in self._cookies
            if target.path.startswith(cookie.path) and (target.scheme == "https" or not cookie.is_secure)
        )
        headers = {"Authorization": self._authorization, "Cookie": cookies}
        return {name: value for name, value in headers.items() if value}


def token_authorizations(source: SourceSettings) -> list[str]:
    """List the `Authorization` headers that can carry a source's token, the usual one first."""
    if source.token_env is None:
        return []
    token = os.environ.get(source.token_env, "").strip()
    if not token:
        raise UsageError(f"the variable that token_env names for {source.name} is not set")
    if source.user:
        return [_basic(source.user, token)]
    if not _HEADER_VALUE.fullmatch(token):
        raise UsageError(f"the token for {source.name} has characters that a header can't carry")
    return [f"Bearer {token}", _basic(_TOKEN_USER, token)]


def _basic(user: str, password: str) -> str:
    """Return the value of an `Authorization` header for HTTP Basic authentication."""
    return "Basic " + base64.b64encode(os.fsencode(f"{user}:{password}")).decode()


def _from_url(url: SplitResult) -> str | None:
    return _basic(unquote(url.username), unquote(url.password)) if url.username and url.password else None


def _from_netrc(host: str) -> str | None:
    file = os.environ.get("NETRC") or os.path.expanduser("~/.netrc")
    try:
        login = netrc.netrc(file).authenticators(host)
    except (OSError, netrc.NetrcParseError, UnicodeDecodeError):
        # A broken file means no login, as in curl and git. The parser's message is not shown, since it could
        # quote a password.
        return None
    return _basic(login[0], login[2]) if login and login[2] else None


def _read_cookies(configured: str | None, host: str) -> list[_Cookie]:
    """Return a host's unexpired cookies from the configured file, or else from `~/.gitcookies`.

    `http.cookiejar` can't be used, since git's cookie files lack the first line that it insists on.
    """
    file = Path(configured or os.path.expanduser("~/.gitcookies"))
    try:
        text = file.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        if configured:
            raise UsageError(f"can't read the cookies in {file}: {error.strerror}") from error
        return []
    cookies = []
    for line in text.splitlines():
        fields = line.removeprefix("#HttpOnly_").split(None, 6)
        if len(fields) < 7 or fields[0].startswith("#"):
            continue
        domain, subdomains, path, secure, expiry, name, value = fields
        domain, pair = domain.lstrip(".").lower(), f"{name}={value.strip()}"
        is_for_host = host == domain or (subdomains == "TRUE" and host.endswith(f".{domain}"))
        has_expired = expiry.isdecimal() and 0 < float(expiry) < time.time()
        if is_for_host and not has_expired and _HEADER_VALUE.fullmatch(pair):
            cookies.append(_Cookie(path, secure == "TRUE", pair))
    return cookies
