"""Parses Gitiles' URLs, which have the form `REPOSITORY/+VIEW/REVISION/PATH?format=FORMAT`."""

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
    """The revision and the path that a Gitiles URL names.

    Revisions are spelled as in the URL, such as `v1.0` or `main~2`. `old` is the revision that a diff starts
    from: the `A` of `A..B`, or `B^` for `B^!`. `path` is None for the commit itself, and empty for its root
    folder.
    """

    revision: str
    old: str | None
    path: str | None


class Address(NamedTuple):
    """The parts of a Gitiles URL.

    `view` is the word after `/+`, such as `blame`. It is empty for `/+/`, and None if the URL has no `/+`.
    `target` is the `REVISION/PATH` that follows, without percent-encoding.
    """

    repository: str
    view: str | None
    target: str
    format: str

    @property
    def may_show_files(self) -> bool:
        return self.view in ("", "show", "doc", "blame", "diff", "archive") and bool(self.target)

    def place(self, refs: Container[str] = ()) -> Place:
        """Split `target` into a revision and a path, with the help of the repository's full ref names.

        Nothing in a URL marks where the revision ends. Like Gitiles, this chooses the shortest start that
        names one of `refs`. If none does, it assumes that the ref has the usual number of parts.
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
    """Split any URL into an `Address`. Its fragment is dropped, and a login stays part of `repository`."""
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
    """Return a URL's scheme, host and port. Raise `ValueError` if the port is not a number."""
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or {"http": 80, "https": 443}.get(parts.scheme)


def with_login_prefix(repository: str) -> str:
    """Return a repository's URL with `/a/` in its path, since Gerrit accepts credentials only there.

    The prefix goes just before `/plugins/gitiles/`, or else at the start of the path.
    """
    parts = urlsplit(repository)
    if _LOGIN_PREFIX.search(parts.path):
        return repository
    before, plugin, after = parts.path.partition("/plugins/gitiles/")
    return parts._replace(path=f"{before}/a{plugin}{after}" if plugin else f"/a{before}").geturl()


def without_login_prefix(repository: str) -> str:
    """Return a repository's URL without the `/a/` under which Gerrit accepts credentials."""
    parts = urlsplit(repository)
    return parts._replace(path=_LOGIN_PREFIX.sub("", parts.path, count=1)).geturl()


def ref_named(revision: str, refs: Container[str]) -> str | None:
    """Return the full name of the ref that a revision such as `main~2` starts from, or None if there is none.

    Where several of `refs` fit, git's order of preference decides.
    """
    name = _ANCESTOR.split(revision)[0]
    places = ("", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/")
    return next((place + name for place in places if place + name in refs), None)


def _split_revision(text: str, refs: Container[str]) -> tuple[str, str]:
    """Split the text into the revision that it starts with and the rest."""
    for end in islice(_POSSIBLE_END.finditer(text), _MOST_PARTS):
        if ref_named(text[: end.start()], refs):
            return text[: end.start()], text[end.start() :]
        if end[0] == "..":
            break
    usual = _USUAL_REVISION.match(text)
    assert usual  # The pattern matches any text.
    return usual[0], text[usual.end() :]
