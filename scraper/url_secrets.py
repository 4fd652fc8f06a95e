"""Keeps the secrets of the user's URLs out of the program.

The command line and the Python API pass every argument through `hide` before a command sees it, so no
message, result or file name can repeat a login, a query or a fragment. No request needs the last two. The
login is set aside, and code that connects to the server gets it back from `with_login`.
"""

import functools
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any
from urllib.parse import quote

from scraper.text import LOGIN

_SCHEME_END = re.compile(r"://|\bhttps?:/(?!/)")  # `pathlib` shortens `://` to `:/`.
# A Gitiles URL without its scheme is known by its host and its `/+`.
_NO_SCHEME = re.compile(r"(?=(?:\S*@)?(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?/[^?#]*/\+[a-z]*/)")
_REST = re.compile(rf"(?P<login>{LOGIN})(?P<place>[^?#]*)")
_OPTION = re.compile(r"(?:--[\w-]+=)?")

_logins: ContextVar[dict[str, str]] = ContextVar("logins")


@contextmanager
def logins_set_aside() -> Iterator[None]:
    """Keep the logins that `hide` removes, for as long as one command runs."""
    token = _logins.set({})
    try:
        yield
    finally:
        _logins.reset(token)


def hide(argument: Any) -> Any:
    """Return an argument with no login, query or fragment in any URL that it is or holds."""
    if isinstance(argument, str):
        return _hidden(argument)
    if isinstance(argument, os.PathLike):
        name = os.fsdecode(argument)
        return argument if (hidden := _hidden(name)) == name else Path(hidden)
    is_data = isinstance(argument, bytes | bytearray | memoryview) or hasattr(argument, "write")
    if isinstance(argument, Iterable) and not is_data and not callable(argument):
        return tuple(map(hide, argument))
    return argument


def hide_in_command_line(words: list[str]) -> list[str]:
    """Apply `hide` to each word, or to the value in a word such as `--base=VALUE`."""
    values = (_OPTION.sub("", word, count=1) for word in words)
    return [word.removesuffix(value) + _hidden(value) for word, value in zip(words, values, strict=True)]


def hiding_secrets(function: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a function of the Python API, so that its arguments go through `hide`."""

    @functools.wraps(function)
    def wrapped(*arguments: Any, **options: Any) -> Any:
        with logins_set_aside():
            arguments, options = hide(arguments), {name: hide(value) for name, value in options.items()}
            return function(*arguments, **options)

    return wrapped


def with_login(url: str) -> str:
    """Return the URL with the login that the user gave in it. The result is only for connecting."""
    return _logins.get({}).get(url, url)


def _hidden(text: str) -> str:
    """Return the text without a URL's login, query and fragment, and keep the login for `with_login`."""
    start = _SCHEME_END.search(text.partition("?")[0]) or _NO_SCHEME.match(text)
    # wget names a saved file after its URL, query included, and such a name must stay as it is.
    if not start or (start[0] != "://" and os.path.lexists(text)):
        return text
    rest = _REST.match(text, start.end())
    assert rest  # The pattern matches any text.
    scheme, login, place = text[: start.end()], rest["login"].removesuffix("@"), rest["place"]
    if login:
        # Once the login is escaped, no parser can take a part of the password for a host and quote it.
        _logins.get()[scheme + place] = f"{scheme}{quote(os.fsencode(login), safe=':%')}@{place}"
    return scheme + place
