"""Reads the user's own git checkout, which is the one around the current folder."""

import io
import os
import posixpath
import re
import subprocess
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from scraper.errors import UsageError
from scraper.gitobjects import FILE, SUBMODULE
from scraper.text import encodable

# A revision such as `main@{10:00}` may have a colon between braces.
_REVISION_AND_PATH = re.compile(r"((?:[^:{\n]|\{[^}\n]*+\})++):([^\n]*+)")
_BLOBS_AT_ONCE = 500


def split_revision(given: str) -> tuple[str, str] | None:
    """Split `v1.2:include` into its revision and its path. Return None for text of another form."""
    found = _REVISION_AND_PATH.fullmatch(given)
    return (found[1], found[2]) if found else None


class Checkout:
    """The repository around the current folder. Its methods raise `UsageError` with git's complaint."""

    @cached_property
    def root(self) -> Path | None:
        """Return the top folder of the checkout, or None if there is no checkout or no git."""
        try:
            return Path(os.fsdecode(_git("rev-parse", "--show-toplevel").removesuffix(b"\n")))
        except UsageError:
            return None

    def tracked_files(self) -> list[str]:
        """Return the path from the root of each file that git tracks."""
        listed = _git("-C", str(self.root), "ls-files", "-z") if self.root else b""
        return [encodable(os.fsdecode(path)) for path in listed.split(b"\0")[:-1]]

    def from_root(self, path: str) -> str:
        """Return the path of a `REV:PATH` from the root. As in git, `./` starts at the current folder."""
        start = (
            os.fsdecode(_git("rev-parse", "--show-prefix")[:-1]) if re.match(r"\.\.?(?:/|$)", path) else ""
        )
        whole = posixpath.normpath(posixpath.join(start, path))
        return "" if whole == "." else whole

    def find(self, revision: str, path: str) -> tuple[str, str]:
        """Return the kind, `tree` or `blob`, and the id of what a path leads to in a revision."""
        path = self.from_root(path)
        names = os.fsencode(f"{revision}^{{tree}}\n{revision}:{path}\n")
        first, second = _git("cat-file", "--batch-check", "--follow-symlinks", stdin=names).split(b"\n")[:2]
        if first.split()[1:2] != [b"tree"]:
            is_shallow = _git("rev-parse", "--is-shallow-repository").startswith(b"true")
            hint = "; the clone is shallow, so fetch it first, as with `git fetch --unshallow --tags`"
            raise UsageError(f"this repository has no revision {revision}{hint * is_shallow}")
        found = re.fullmatch(r"([0-9a-f]{40,64}) (tree|blob) \d++", second.decode(errors="replace"))
        if not found:
            hint = "; a path starts at the repository's root, unless it begins with ./"
            raise UsageError(f"{revision} has no file or folder {path}{hint}")
        return found[2], found[1]

    def files(self, kind: str, object_id: str, name: str) -> Iterator[tuple[str, bytes, str]]:
        """Yield the path, the content and the mode of each file in a tree, or of a blob under this name."""
        if kind == "blob":
            yield name, _git("cat-file", "blob", object_id), FILE
            return
        rows = []
        for row in _git("ls-tree", "-r", "-z", "--full-tree", object_id).split(b"\0")[:-1]:
            facts, _, path = os.fsdecode(row).partition("\t")
            mode, _, blob = facts.split()
            if path != encodable(path):
                raise UsageError(f"the name of {encodable(path)} is not UTF-8")
            if mode == SUBMODULE:
                yield path, blob.encode(), mode
            else:
                rows.append((path, blob, mode))
        for some in (rows[start : start + _BLOBS_AT_ONCE] for start in range(0, len(rows), _BLOBS_AT_ONCE)):
            output = io.BytesIO(_git("cat-file", "--batch", stdin="\n".join(row[1] for row in some).encode()))
            for path, blob, mode in some:
                header = output.readline().split()
                if len(header) != 3:
                    raise UsageError(f"this repository lacks the content of {path}, the blob {blob}")
                yield path, output.read(int(header[2]) + 1)[:-1], mode


def _git(*arguments: str, stdin: bytes = b"") -> bytes:
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
    try:
        done = subprocess.run(["git", *arguments], input=stdin, capture_output=True, env=environment)
    except FileNotFoundError as error:
        raise UsageError("the git program is not installed") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise UsageError(f"git: {said.removeprefix('fatal: ')}")
    return done.stdout
