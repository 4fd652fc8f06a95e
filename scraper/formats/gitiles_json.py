"""Defines the records that Gitiles' JSON replies decode into, and checks the ids and times in them."""

import sys
from contextlib import suppress
from datetime import datetime
from typing import TypeVar

import msgspec
from msgspec import Struct

from scraper.errors import UnreadableError
from scraper.gitobjects import Entry, is_object_id
from scraper.model.release import BlameRegion

T = TypeVar("T")

JSON_GUARD = b")]}'"


def decode_json(body: bytes | bytearray, shape: type[T]) -> T:
    """Decode a JSON reply of Gitiles into `shape`, after removing the `)]}'` that Gitiles puts first."""
    try:
        return msgspec.json.decode(body.removeprefix(JSON_GUARD), type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UnreadableError(f"the reply is not Gitiles' JSON ({error})") from error


def checked_id(object_id: str) -> str:
    """Return the text if it is a full SHA-1 object id, and otherwise raise `UnreadableError`."""
    if not is_object_id(object_id):
        raise UnreadableError(f"{object_id[:50]!r} is not a SHA-1 object id")
    return object_id


def blame_time(text: str) -> str:
    """Convert a blame time such as `2023-11-22 11:41:15 +0000` to ISO 8601.

    A server with a fixed time zone gives no offset, and then the result has none.
    """
    for layout in ("%Y-%m-%d %H:%M:%S %z", "%Y-%m-%d %H:%M:%S"):
        with suppress(ValueError):
            return datetime.strptime(" ".join(text.split()), layout).isoformat()
    raise UnreadableError(f"{text[:40]!r} is not a blame time")


class Ref(Struct):
    """A ref in Gitiles' `+refs` reply.

    `value` is its object's id, and `peeled` the id that a tag points to.
    """

    value: str
    peeled: str | None = None


class _TreeEntry(Struct, gc=False):
    mode: int
    id: str
    name: str


class Tree(Struct):
    """Gitiles' JSON listing of a folder. The reply for a file has its `path` and no entries."""

    id: str = ""
    entries: list[_TreeEntry] = []
    path: str | None = None

    def listed(self) -> list[Entry]:
        """Return the folder's entries, with their modes in octal and their ids checked."""
        return [Entry(row.name, sys.intern(f"{row.mode:o}"), checked_id(row.id)) for row in self.entries]


class LoggedCommit(Struct):
    """A commit in Gitiles' `+log` reply."""

    commit: str
    parents: list[str]
    message: str


class Log(Struct):
    """One page of Gitiles' `+log` reply. `next` is the commit at which the following page starts, if any."""

    log: list[LoggedCommit]
    next: str | None = None


class _Author(Struct):
    name: str
    time: str


class _Region(Struct):
    start: int
    count: int
    commit: str
    author: _Author


class Blame(Struct):
    """Gitiles' `+blame` reply, which says which commit last changed each run of a file's lines."""

    regions: list[_Region]

    def rows(self, path: str) -> list[BlameRegion]:
        return [
            BlameRegion(
                path, r.start, r.count, checked_id(r.commit), r.author.name, blame_time(r.author.time)
            )
            for r in self.regions
        ]
