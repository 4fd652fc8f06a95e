"""Reads what Subversion's diffs say outside their hunks: files that they don't show, and properties."""

import re

from scraper.formats.patches.diffnames import unquoted
from scraper.formats.patches.filepatch import FilePatch
from scraper.formats.patches.hunks import Cursor
from scraper.gitobjects import EXECUTABLE, FILE, SYMLINK

_PROPERTY = re.compile(rb"(Added|Deleted|Modified|Name): (\S+)")
_PROPERTY_VALUE = (b"____", b"## ", b"+", b" ", b"\\", b"\n")


def index_entry(first: bytes, cursor: Cursor) -> list[FilePatch]:
    """Return a patch for a file that an `Index: PATH` line names but the diff does not show.

    The list is empty if an ordinary patch follows the line.
    """
    if not cursor.line.startswith(b"===="):
        return []
    cursor.advance()
    name = first.removeprefix(b"Index: ")
    path = unquoted(name.removesuffix(b" (deleted)").removesuffix(b" (added)"))
    if cursor.line.startswith(b"Cannot display: "):
        return [FilePatch(path, path, is_binary=True)]
    if cursor.line.strip() and not cursor.line.startswith(b"Index: "):
        return []
    old, new = (None if name.endswith(sign) else path for sign in (b" (added)", b" (deleted)"))
    problem = "the diff names this file but shows nothing of it: it is empty, a copy, or left out"
    return [FilePatch(old, new, problem=problem)]


def read_properties(patch: FilePatch, cursor: Cursor) -> list[FilePatch]:
    """Read the Subversion properties at the cursor, and give `patch` the file mode that they imply.

    If git has no equivalent for some properties, the result holds a patch whose `left_out` names them.
    """
    if not cursor.line.startswith(b"Property changes on: "):
        return []
    cursor.advance()
    others = []
    while (found := _PROPERTY.match(cursor.line)) or _is_value(cursor.line):
        cursor.advance()
        verb, name = found.groups() if found else (b"", b"")
        if name == b"svn:executable":
            patch.old_mode, patch.new_mode = (EXECUTABLE, FILE) if verb == b"Deleted" else (FILE, EXECUTABLE)
        elif name == b"svn:special" and len(patch.hunks) == 1:
            _make_link(patch, is_added=verb != b"Deleted")
        elif name:
            others.append(unquoted(name))
    reason = f"git has no place for its Subversion properties ({', '.join(others)})"
    return [FilePatch(patch.old_path, patch.new_path, left_out=reason)] if others else []


def _is_value(line: bytes) -> bool:
    return line.startswith(_PROPERTY_VALUE) or (line.startswith(b"-") and not line.startswith(b"--"))


def _make_link(patch: FilePatch, *, is_added: bool) -> None:
    """Turn a patch into that of a symbolic link, which Subversion stores as the text `link TARGET`."""
    [hunk] = patch.hunks
    mark = "+" if is_added else "-"
    hunk.lines = [
        line.removeprefix(b"link ") if own == mark else line
        for own, line in zip(hunk.marks, hunk.lines, strict=True)
    ]
    patch.old_mode, patch.new_mode = (patch.old_mode, SYMLINK) if is_added else (SYMLINK, patch.new_mode)
