"""Git's object ids and path rules: the ground of every proof."""

import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple

from scraper.errors import UnreadableError

FILE = "100644"
EXECUTABLE = "100755"
SYMLINK = "120000"
SUBMODULE = "160000"
FOLDER = "40000"

_OBJECT_ID = re.compile(r"[0-9a-f]{40}")
# HFS+ ignores these code points in a name, and NTFS trailing dots and spaces, streams and short names.
_HFS_IGNORED = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
_DOT_GIT = re.compile(r"(?:^|[/\\])(?:\.git|git~1)[. ]*+(?:$|[/\\:])", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")
# Nearly every path is of this kind, which breaks no rule.
_PLAIN_PATH = re.compile(r"(?:[\w-][\w.-]{0,200}+/){0,10}+[\w-][\w.-]{0,200}+", re.ASCII)
_LONGEST_NAME = 255
_LONGEST_PATH = 3000
_DEEPEST = 200


class Entry(NamedTuple):
    """One row of a tree listing."""

    path: str
    mode: str
    id: str


def is_object_id(text: str) -> bool:
    return _OBJECT_ID.fullmatch(text) is not None


def object_id(kind: str, content: bytes) -> str:
    digest = hashlib.sha1(b"%b %d\0" % (kind.encode(), len(content)))
    digest.update(content)
    return digest.hexdigest()


def blob_id(content: bytes) -> str:
    return object_id("blob", content)


EMPTY_BLOB = blob_id(b"")


def tree_id(entries: Iterable[Entry]) -> str:
    """The id of the tree that a listing, flat or recursive, describes."""
    folders: dict[str, list[tuple[bytes, bytes]]] = {"": []}

    def add(path: str, mode: str, oid: str) -> None:
        parent, _, name = path.rpartition("/")
        encoded = name.encode(errors="surrogateescape")
        order = encoded + b"/" if mode == FOLDER else encoded
        row = b"%b %b\0%b" % (mode.encode(), encoded, bytes.fromhex(oid))
        above = parent
        while above not in folders:
            folders[above] = []
            above = above.rpartition("/")[0]
        folders[parent].append((order, row))

    def seal(folder: str) -> str:
        return object_id("tree", b"".join(row for _, row in sorted(folders[folder])))

    for entry in entries:
        add(*entry)
    # A folder's path is longer than its parent's, so children are sealed first.
    for folder in sorted(folders, key=len, reverse=True)[:-1]:
        add(folder, FOLDER, seal(folder))
    return seal("")


def commit_tree(commit: str, raw: bytes) -> str:
    """The root tree that a raw commit object names, once the object hashes to `commit`."""
    if object_id("commit", raw) != commit or not raw.startswith(b"tree "):
        raise UnreadableError(f"the commit object does not hash to {commit}")
    return raw[5:45].decode()


def path_problem(path: str) -> str | None:
    """Why this path must not be written below a folder, or None if it may."""
    if _PLAIN_PATH.fullmatch(path):
        return None
    parts = path.split("/")
    if path.startswith("/"):
        return "it is absolute"
    if "\0" in path:
        return "it holds a NUL"
    if "" in parts or "." in parts or ".." in parts or ("\\" in path and ".." in re.split(r"[/\\]", path)):
        return "it has an empty, '.' or '..' part"
    if not path.isascii():
        if _SURROGATE.search(path):
            return "it is not UTF-8"
        path = _HFS_IGNORED.sub("", path)
    if _DOT_GIT.search(path):
        return "it leads into .git"
    if (
        len(path) > _LONGEST_PATH
        or len(parts) > _DEEPEST
        or any(len(part.encode()) > _LONGEST_NAME for part in parts)
    ):
        return "it is too long"
    return None
