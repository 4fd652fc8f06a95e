"""Reads the paths in a diff's headers, which may be quoted, have a prefix such as `a/`, or hold spaces."""

import re

_QUOTED = re.compile(rb'"((?:[^"\\]|\\.)*+)"')
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")
_ESCAPED = dict(zip(b"abtnvfr", b"\a\b\t\n\v\f\r", strict=True))
_STAMP = re.compile(
    rb" (?:\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[.\d]{0,10}(?: [+-]\d{4})?"
    rb"|\((?:nonexistent|working copy|revision \d{1,10})\))$"
)
_USUAL_PREFIX = re.compile(r"[abciow12]/")
_MOST_SPACES = 100
NO_FILE = "/dev/null"


def unquoted(name: bytes) -> str:
    """Decode a path, and undo git's C-style quoting if it has any."""

    def unescaped(found: re.Match[bytes]) -> bytes:
        code = found[1]
        return bytes([int(code, 8) if len(code) == 3 else _ESCAPED.get(code[0], code[0])])

    if quoted := _QUOTED.fullmatch(name):
        name = _ESCAPE.sub(unescaped, quoted[1])
    return name.decode(errors="surrogateescape")


def name_and_stamp(text: bytes) -> tuple[str, bytes]:
    """Split the text after `---` or `+++` into a path and a time stamp, which may be empty.

    A tab separates the two, unless a terminal has turned it into spaces.
    """
    name, tab, stamp = text.partition(b"\t")
    if not tab and (found := _STAMP.search(name)):
        name, stamp = name[: found.start()].rstrip(b" "), found[0][1:]
    return unquoted(name), stamp


def split_names(text: bytes, separator: bytes = b" ") -> tuple[str, str] | None:
    """Split the `A B` of `diff --git A B` into two paths that keep their prefixes.

    Return None if it is unclear where to split.
    """
    pieces = text.split(separator, _MOST_SPACES)
    splits = [(separator.join(pieces[:at]), separator.join(pieces[at:])) for at in range(1, len(pieces))]
    likely = None
    for left, right in splits:
        old, new = unquoted(left), unquoted(right)
        if old == new or ("/" in old and old.partition("/")[2] == new.partition("/")[2]):
            return old, new
        if likely is None and (len(splits) == 1 or _USUAL_PREFIX.match(new)):
            likely = old, new
    return likely


def without_prefixes(old: str, new: str, *, git: bool) -> tuple[str, str]:
    """Return a file's old and new path without the prefixes that a diff adds, such as `a/` and `b/`.

    Both paths name one file, so the folders in which they differ at the start count as prefixes too.
    """
    if NO_FILE in (old, new):
        return old.removeprefix("a/"), new.removeprefix("b/")
    if git and old[:2] != new[:2] and _USUAL_PREFIX.match(old) and _USUAL_PREFIX.match(new):
        return old[2:], new[2:]
    shared = []
    for left, right in zip(reversed(old.split("/")), reversed(new.split("/")), strict=False):
        if left != right:
            break
        shared.append(left)
    if shared:
        old = new = "/".join(reversed(shared))
    elif old.startswith("a/") and new.startswith("b/"):
        old, new = old[2:], new[2:]
    return old.removeprefix("./"), new.removeprefix("./")
