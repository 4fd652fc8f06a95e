"""Reads git's objects, computes their ids, and checks that a path from a repository is safe to write."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from scraper.errors import UnreadableError

FILE = "100644"
EXECUTABLE = "100755"
SYMLINK = "120000"
SUBMODULE = "160000"
FOLDER = "40000"
# A Git LFS pointer holds a version, a SHA-256, a size and sometimes a few extensions, so it is this long.
LFS_POINTER_SIZES = range(120, 400)

_OBJECT_ID = re.compile(r"[0-9a-f]{40}")
# HFS+ ignores these code points in a name, and NTFS trailing dots and spaces, streams and short names.
_HFS_IGNORED = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
_DOT_GIT = re.compile(r"(?:^|[/\\])(?:\.git|git~1)[. ]*+(?:$|[/\\:])", re.IGNORECASE)
_COMMIT_START = re.compile(rb"tree ([0-9a-f]{40})\n((?:parent [0-9a-f]{40}\n)*)")
_COMMIT_TIME = re.compile(rb"\ncommitter [^\n]*> +(\d{1,11})\b")
_TREE_ROW = re.compile(rb"([0-7]{5,7}) ([^\0]*)\0(.{20})", re.DOTALL)
_LFS_POINTER = re.compile(
    rb"version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n.*oid sha256:", re.DOTALL
)
_SURROGATE = re.compile("[\ud800-\udfff]")
# Nearly every path matches this pattern, and one that does needs no further check.
_PLAIN_PATH = re.compile(r"(?:[\w-][\w.-]{0,200}+/){0,10}+[\w-][\w.-]{0,200}+", re.ASCII)
_LONGEST_NAME = 255
_LONGEST_PATH = 3000
_DEEPEST = 200


class Entry(NamedTuple):
    """A file, folder, link or submodule in a git tree, with its git mode and object id."""

    path: str
    mode: str
    id: str


class Commit(NamedTuple):
    """A git commit. `date` is the committer's date in UTC and ISO 8601, so that dates sort as text."""

    id: str
    tree: str
    parents: list[str]
    date: str
    message: str


def is_object_id(text: str) -> bool:
    return _OBJECT_ID.fullmatch(text) is not None


def object_id(kind: str, content: bytes) -> str:
    """Return the id that git gives to this content as an object of `kind`, such as `blob` or `tree`."""
    digest = hashlib.sha1(b"%b %d\0" % (kind.encode(), len(content)))
    digest.update(content)
    return digest.hexdigest()


def blob_id(content: bytes) -> str:
    return object_id("blob", content)


EMPTY_BLOB = blob_id(b"")


def is_lfs_pointer(content: bytes) -> bool:
    """Return whether this is the short text that Git LFS commits in place of a large file."""
    return _LFS_POINTER.match(content) is not None


def tree_id(entries: Iterable[Entry], odd_modes: Mapping[str, str] | None = None) -> str:
    """Return the id of the git tree that holds these entries, whose paths may include folders.

    `odd_modes` gives, by path, each mode that the tree spells in an unusual way, and each folder that has no
    files. Both affect the id, and the entries show neither.
    """
    stored = odd_modes or {}
    folders: dict[str, list[tuple[bytes, bytes]]] = {"": []}

    def make(folder: str) -> None:
        while folder not in folders:
            folders[folder] = []
            folder = folder.rpartition("/")[0]

    def add(path: str, mode: str, oid: str) -> None:
        parent, _, name = path.rpartition("/")
        encoded = name.encode(errors="surrogateescape")
        order = encoded + b"/" if mode == FOLDER else encoded
        row = b"%b %b\0%b" % (stored.get(path, mode).encode(errors="replace"), encoded, bytes.fromhex(oid))
        make(parent)
        folders[parent].append((order, row))

    def hashed(folder: str) -> str:
        return object_id("tree", b"".join(row for _, row in sorted(folders[folder])))

    listed = set()
    for entry in entries:
        add(*entry)
        if entry.path in stored:
            listed.add(entry.path)
    for folder in stored.keys() - listed:
        make(folder)
    # A folder's path is longer than its parent's, so children are hashed first.
    for folder in sorted(folders, key=len, reverse=True)[:-1]:
        add(folder, FOLDER, hashed(folder))
    return hashed("")


def read_tree(raw: bytes) -> list[Entry]:
    """Return the entries of a raw tree object, with each mode spelled as the object spells it."""
    return [
        Entry(name.decode(errors="surrogateescape"), mode.decode(), oid.hex())
        for mode, name, oid in _TREE_ROW.findall(raw)
    ]


def usual_mode(mode: str) -> str:
    """Return the standard mode that git takes a stored mode to mean, such as `100644` for `100664`."""
    bits = int(mode, 8)
    if bits >> 12 == 0o10:
        return EXECUTABLE if bits & 0o100 else FILE
    return {0o04: FOLDER, 0o12: SYMLINK}.get(bits >> 12, SUBMODULE)


def read_commit(raw: bytes, expected: str | None = None) -> Commit:
    """Parse a raw commit object, which must hash to the id `expected` if that is given."""
    commit, start = object_id("commit", raw), _COMMIT_START.match(raw)
    if start is None or commit != (expected or commit):
        raise UnreadableError(
            f"the commit object does not hash to {expected}" if expected else "it is no commit"
        )
    head, _, message = raw.partition(b"\n\n")
    time = _COMMIT_TIME.search(head)
    date = datetime.fromtimestamp(int(time[1]) if time else 0, UTC).isoformat()
    parents = start[2].decode().split()[1::2]
    return Commit(commit, start[1].decode(), parents, date, message.decode(errors="replace"))


def path_problem(path: str) -> str | None:
    """Return the reason why this path is unsafe to write below a folder, or None if it is safe."""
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
