"""The paths in a diff's headers: quoted, prefixed, or with spaces that make the split uncertain."""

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
    def unescaped(found: re.Match[bytes]) -> bytes:
        code = found[1]
        return bytes([int(code, 8) if len(code) == 3 else _ESCAPED.get(code[0], code[0])])

    if quoted := _QUOTED.fullmatch(name):
        name = _ESCAPE.sub(unescaped, quoted[1])
    return name.decode(errors="surrogateescape")


def name_and_stamp(text: bytes) -> tuple[str, bytes]:
    """What follows `---` or `+++`. A terminal turns the tab before the time into spaces."""
    name, tab, stamp = text.partition(b"\t")
    if not tab and (found := _STAMP.search(name)):
        name, stamp = name[: found.start()].rstrip(b" "), found[0][1:]
    return unquoted(name), stamp


def split_names(text: bytes, separator: bytes = b" ") -> tuple[str, str] | None:
    """The two names, still prefixed, of `diff --git A B`."""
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
    """Both names are those of one file, so what differs at their start is no part of its path."""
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
