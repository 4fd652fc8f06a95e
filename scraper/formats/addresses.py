"""Gitiles' addresses: `REPOSITORY/+VIEW/REVISION/PATH?format=FORMAT`."""

import re
from collections.abc import Container
from itertools import islice
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from scraper.errors import UnreadableError

_VIEW = re.compile(r"/(?:\+|%2[Bb])([a-z]*)(?:/|\Z)")
_ARCHIVE_SUFFIX = re.compile(r"\.(?:tar(?:\.gz|\.bz2|\.xz)?|tgz|tbz2|txz)\Z")
_ANCESTOR = re.compile(r"[\^~]")
_POSSIBLE_END = re.compile(r"/|\.\.|\Z")
_USUAL_REVISION = re.compile(
    r"(?:[^/.^]++/)++[^/.^]*+\^!|refs/changes/\d+/\d+/\d+[^/.]*|(?:refs/[^/]+/)?.*?(?=/|\.\.|\Z)", re.DOTALL
)
_LOGIN_PREFIX = re.compile(r"^/a(?=/)|/a(?=/plugins/gitiles/)")
_MOST_PARTS = 50


class Place(NamedTuple):
    """What an address names. Revisions are as it spells them, such as `v1.0` or `main~2`.

    `old` is the `A` of `A..B`, or `B^` for `B^!`. `path` is None for the commit, and empty for its root.
    """

    revision: str
    old: str | None
    path: str | None


class Address(NamedTuple):
    """`view` is empty for `/+/`, and None where there is no `/+`. `target` is `REVISION/PATH`, decoded."""

    repository: str
    view: str | None
    target: str
    format: str

    @property
    def may_show_files(self) -> bool:
        return self.view in ("", "show", "doc", "blame", "diff", "archive") and bool(self.target)

    def place(self, refs: Container[str] = ()) -> Place:
        """Nothing marks where a revision ends, so this takes the repository's full ref names.

        Like Gitiles, it chooses the shortest that fits. If none does, a ref has the usual number of parts.
        """
        revision, rest = _split_revision(self.target, refs)
        old = None
        if rest.startswith(".."):
            old = revision
            revision, rest = _split_revision(rest[2:], refs)
        elif revision.endswith("^!"):
            revision, old = revision[:-2], revision[:-1]
        return Place(revision, old, rest.strip("/") if rest or self.view == "archive" else None)


def is_url(given: object) -> bool:
    return isinstance(given, str) and re.match(r"\s*[A-Za-z][A-Za-z0-9+.-]+://", given) is not None


def read_address(url: str) -> Address:
    """Any URL gives an address, without its fragment. A login in it stays part of `repository`."""
    try:
        parts = urlsplit(url.strip())
        query = parse_qs(parts.query)
    except ValueError:
        # The parser's own message may quote the login.
        raise UnreadableError("that is no URL: its host can't be read") from None
    path, *rest = _VIEW.split(parts.path, maxsplit=1)
    view, target = rest or (None, "")
    target = unquote(target or "", errors="surrogateescape")
    if view == "archive":
        target = _ARCHIVE_SUFFIX.sub("", target)
    repository = f"{parts.scheme}://{parts.netloc}{path.rstrip('/')}"
    return Address(repository, view, target, query.get("format", ["html"])[0].lower())


def origin_of(url: str) -> tuple[str, str | None, int | None]:
    """The scheme, host and port. Raises ValueError for a port that is no number."""
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or {"http": 80, "https": 443}.get(parts.scheme)


def with_login_prefix(repository: str) -> str:
    """Gerrit takes credentials only under `/a/`, which comes first or just before `/plugins/gitiles/`."""
    parts = urlsplit(repository)
    if _LOGIN_PREFIX.search(parts.path):
        return repository
    before, plugin, after = parts.path.partition("/plugins/gitiles/")
    return parts._replace(path=f"{before}/a{plugin}{after}" if plugin else f"/a{before}").geturl()


def without_login_prefix(repository: str) -> str:
    parts = urlsplit(repository)
    return parts._replace(path=_LOGIN_PREFIX.sub("", parts.path, count=1)).geturl()


def ref_named(revision: str, refs: Container[str]) -> str | None:
    """The full name of the ref that a revision starts from, in git's order of preference."""
    name = _ANCESTOR.split(revision)[0]
    places = ("", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/")
    return next((place + name for place in places if place + name in refs), None)


def _split_revision(text: str, refs: Container[str]) -> tuple[str, str]:
    for end in islice(_POSSIBLE_END.finditer(text), _MOST_PARTS):
        if ref_named(text[: end.start()], refs):
            return text[: end.start()], text[end.start() :]
        if end[0] == "..":
            break
    usual = _USUAL_REVISION.match(text)
    assert usual  # it matches any text
    return usual[0], text[usual.end() :]
