"""Reads a diff from git, JGit or `diff -u`: by itself, within a log or other text, or as bare hunks."""

import re
from collections.abc import Iterable, Iterator

from scraper.errors import UnreadableError
from scraper.formats.streams import lines
from scraper.recover.capture import Capture
from scraper.recover.found import Absent, Finding
from scraper.recover.kinds.bare_file import path_line
from scraper.recover.not_captures import is_binary
from scraper.recover.proof import split_lines

_ENTRY = re.compile(
    rb"^~diff --(?:git|cc|combined) [^\n]*+\n~(?:index|new|old|deleted|similarity|dissimilarity|rename|---) "
    rb"|^~--- [^\n]*+\n~\+\+\+ [^\n]*+\s++~@@ -"
    rb"|^Index: [^\n]*+\n={60}|\A(?:Binary files|Files) [^\n]{1,2000} differ\r?$"
    rb"|\AOnly in [^\n:]++: ".replace(b"~", rb"(?:\x1b\[[0-9;]{0,40}m){0,3}+"),
    re.MULTILINE,
)
_HUNK_ALONE = re.compile(rb"\s*+@@ -\d[\d,]*+ \+\d[\d,]*+ @@")


def recognises(capture: Capture) -> bool:
    """Return whether the input is a diff.

    A diff that follows HTML or XML, or a first line with a file's path, is only a part of some other file.
    """
    if _HUNK_ALONE.match(capture.head):
        return True
    before = before_diff(capture)
    if capture.is_markup or path_line(before):
        return False
    return before != capture.text_head or (not is_binary(before) and has_entry(capture.text))


def read(capture: Capture) -> Iterator[Finding]:
    if _HUNK_ALONE.match(capture.head):
        return patches_in([b"--- \n", b"+++ \n", *split_lines(capture.text.lstrip())])
    return patches_in(
        lines(capture.chunks if b"\n" in capture.head else [capture.text], capture.settings.limits)
    )


def has_entry(text: bytes) -> bool:
    """Return whether the text holds the start of a file's patch."""
    return _ENTRY.search(text) is not None


def before_diff(capture: Capture) -> bytes:
    """Return the input's text up to its first patch.

    Only the first bytes are searched, and all of those are returned if they hold no patch.
    """
    entry = _ENTRY.search(capture.text_head)
    return capture.text_head[: entry.start() if entry else None]


def patches_in(diff: Iterable[bytes], *, under_message: bool = False) -> Iterator[Finding]:
    """Yield the patches in the lines of a diff, and say why if one changes no file.

    Such a patch is replaced by an `Absent` record, which holds the reason.
    """
    from scraper.formats.patches.diffs import read_patches

    patch = None
    for patch in read_patches(diff, under_message=under_message):
        yield Absent(patch.new_path or patch.old_path, patch.left_out) if patch.left_out else patch
    if patch is None:
        raise UnreadableError("no capture: it seems to be a diff without any file")
