"""Reads a Gitiles diff page copied as text, recognised by the breadcrumbs or links above the diff."""

import re
from collections.abc import Iterable

from scraper.formats.patches.filepatch import HUNK_HEADER
from scraper.recover.capture import Capture
from scraper.recover.found import Finding
from scraper.recover.kinds.raw_diff import before_diff, patches_in
from scraper.recover.kinds.text_page import without_footer
from scraper.recover.proof import split_lines

_HEADER = re.compile(rb"(?:\^!|\.\.[\w./-]{1,200}?)\s{0,3}/\s{0,3}\.|\[log\]\s{0,3}\[tgz\]")
_BLOCK = re.compile(rb"^(?=@@ -|diff --git )", re.MULTILINE)


def recognises(capture: Capture) -> bool:
    return _HEADER.search(before_diff(capture), 0, 4096) is not None and b"diff --git " in capture.content


def read(capture: Capture) -> Iterable[Finding]:
    text = capture.text
    start = text.find(b"\ndiff --git ") + 1
    # Without a commit message above it, the first header can run on from the breadcrumbs.
    run_on = text.find(b"diff --git ", 0, start or None)
    text = text[start:] if run_on < 0 else text[run_on:]
    diff = b"".join(map(_with_carriage_returns, _BLOCK.split(without_footer(text))))
    return patches_in(split_lines(diff), under_message=True)


def _with_carriage_returns(block: bytes) -> bytes:
    """Restore the CRLF line ends of a hunk in which a browser has turned each CR into an empty line.

    That is taken to have happened if the hunk has all its stated lines without the empty ones.
    """
    header = HUNK_HEADER.match(block)
    if not header:
        return block
    first, _, body = block.partition(b"\n")
    marks = [line[:1] for line in body.split(b"\n")]
    if marks.count(b" ") + marks.count(b"-") != int(header[2] or 1) or b"\n\n" not in body.rstrip(b"\n"):
        return block
    if not set(marks) <= {b"", b" ", b"+", b"-", b"\\"}:
        return block  # The hunk is quoted in the commit's message, and more of the message follows.
    return first + b"\n" + body.replace(b"\n\n", b"\r\n")
