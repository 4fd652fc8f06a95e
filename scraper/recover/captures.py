"""Tell from its content what one capture is, and hand it to its reader."""

import email
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

from scraper.config import Limits
from scraper.errors import UnreadableError
from scraper.formats.patches.diffs import read_patches
from scraper.formats.patches.filepatch import FilePatch
from scraper.formats.streams import Stream, chunks_of, lines, read_whole, unbase64
from scraper.formats.wrappings import as_utf8, is_base64, unpacked, with_unix_line_ends
from scraper.gitobjects import SYMLINK, blob_id
from scraper.recover.bare import path_line, read_bare
from scraper.recover.diffpages import diff_in_html, diff_in_text
from scraper.recover.findings import Found, Missed
from scraper.recover.htmlpages import NotShownError, Page, read_page
from scraper.recover.proof import first_match, split_lines
from scraper.recover.textpages import header_start, read_text_page

_DIFF = re.compile(
    rb"^~diff --(?:git|cc|combined) [^\n]*+\n~(?:index|new|old|deleted|similarity|dissimilarity|rename|---) "
    rb"|^~--- [^\n]*+\n~\+\+\+ [^\n]*+\s++~@@ -"
    rb"|\ABinary files [^\n]{1,2000} differ\r?$".replace(b"~", rb"(?:\x1b\[[0-9;]{0,40}m){0,3}+"),
    re.MULTILINE,
)
_BARE_HUNK = re.compile(rb"@@ -\d[\d,]*+ \+\d[\d,]*+ @@")
_DIFF_PAGE = re.compile(rb"(?:\^!|\.\.[\w./-]{1,200}?)\s{0,3}/\s{0,3}\.|\[log\]\s{0,3}\[tgz\]")
_GITILES_MARKUP = re.compile(
    rb'<(?:div|pre|table) class="(?:[\w-]{1,40} ){0,4}'
    rb'(BlobSha1|Blame|FileContents|symlink-detail|gitlink-detail|Diff)[ "]'
)
_WEB_PAGE_IN_ONE_FILE = re.compile(rb"^Content-Type: multipart/related", re.MULTILINE | re.IGNORECASE)

Finding = Found | Missed | FilePatch


def read_capture(source: Stream, limits: Limits, path: str | None = None) -> Iterator[Finding]:
    """The files and patches in a capture. `path` names a bare file that names nothing.

    Raises UnreadableError, saying what it seems to be, for an input that is no capture.
    """
    source = as_utf8(unpacked(source, limits))
    exact = is_base64(source.head)
    if exact:
        source = Stream(unbase64(source))
    if _is_raw_diff(source.head):
        yield from _patches(lines(source, limits))
        return
    content = read_whole(source, "it", limits)
    if exact:
        yield read_bare(content, path, exact=True)
        return
    if _WEB_PAGE_IN_ONE_FILE.search(content, 0, 2048):
        content = _main_part(content)
    if findings := read_html(content):
        yield from findings
        return
    text = with_unix_line_ends(content)
    diff = _DIFF.search(text)
    start = header_start(text) if not text.lstrip().startswith(b"<") else None
    if start is not None and not (diff and diff.start() < start):
        yield prove_page(read_text_page(text))
    elif _DIFF_PAGE.search(text, 0, 4096) and b"diff --git " in text:
        yield from _patches(split_lines(diff_in_text(text)))
    elif _BARE_HUNK.match(text.lstrip()):
        yield from _patches([b"--- \n", b"+++ \n", *split_lines(text.lstrip())])
    elif b"\0" in content[:8192]:
        yield read_bare(content, path, exact=True)
    elif diff and not _is_bare(text):
        yield from _patches(split_lines(text))
    else:
        yield read_bare(text, path, exact=False)


def capture_patches(stream: IO[bytes], limits: Limits) -> Iterator[FilePatch]:
    """The patches of a diff in any of its captured forms."""
    for finding in read_capture(Stream(chunks_of(stream)), limits):
        if not isinstance(finding, FilePatch):
            raise UnreadableError("it is no diff")
        yield finding


def read_html(html: bytes) -> Iterable[Finding] | None:
    """None unless this is a blame, file or diff page."""
    markup = _GITILES_MARKUP.search(html) if html.lstrip().startswith(b"<") else None
    if not markup:
        return None
    if markup[1] == b"Diff":
        return _patches(split_lines(diff_in_html(with_unix_line_ends(html))))
    return [prove_page([read_page(html)])]


def prove_page(readings: Iterable[Page]) -> Found | Missed:
    """The reading that hashes to the page's id, else the likeliest."""
    readings = iter(readings)
    page = next(readings)
    try:
        content = page.likeliest()
    except NotShownError as error:
        return Missed(page.path, str(error), page.blob)
    found = Found(path=page.path, content=content, proof="unverified", stated=page.blob)
    if page.blob:
        found.proof = "mismatch"
        found.note = f"no reading of the page hashes to its id {page.blob}: it is cut off or was changed"
        for reading in _different(chain([page], readings)):
            if (proved := first_match(reading.candidates(), page.blob)) is not None:
                page, found.content, found.proof, found.note = reading, proved, "verified", None
                break
    found.mode = SYMLINK if page.mode == SYMLINK else None
    found.regions = page.regions(page.path or "")
    return found


def _different(readings: Iterable[Page]) -> Iterator[Page]:
    seen: set[str] = set()
    for reading in readings:
        if (blob := blob_id(reading.likeliest())) not in seen:
            seen.add(blob)
            yield reading


def _patches(lines: Iterable[bytes]) -> Iterator[FilePatch]:
    patch = None
    for patch in read_patches(lines):
        yield patch
    if patch is None:
        raise UnreadableError("no capture: it seems to be a diff without any file")


def _is_raw_diff(head: bytes) -> bool:
    """Whether it can be streamed: nothing before the first entry makes it a page or a file about diffs."""
    found = _DIFF.search(head)
    if not found:
        return False
    before = head[: found.start()]
    is_page = header_start(before) is not None or _DIFF_PAGE.search(before, 0, 4096)
    return not is_page and not _is_bare(before) and not _WEB_PAGE_IN_ONE_FILE.search(before)


def _is_bare(text: bytes) -> bool:
    return text.lstrip().startswith(b"<") or path_line(text) is not None


def _main_part(saved: bytes) -> bytes:
    """The page in a browser's MHTML file."""
    try:
        for part in email.message_from_bytes(saved).walk():
            if part.get_content_type() == "text/html" and isinstance(
                page := part.get_payload(decode=True), bytes
            ):
                return page
    except (RecursionError, ValueError):
        pass
    raise UnreadableError("no capture: it seems to be a MIME message without a web page")
