"""Reads a Gitiles blame or file page that was copied as text.

Such a page is recognised by its `blob: ID [file]` line, by the sentence that describes a symbolic link or a
submodule, or by its first row of blame.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from scraper.errors import UnreadableError
from scraper.formats.saved_text import decoded
from scraper.gitobjects import SYMLINK
from scraper.recover.capture import Capture
from scraper.recover.found import Finding
from scraper.recover.kinds.raw_diff import before_diff
from scraper.recover.pages.shown import SUBMODULE_PAGE, ShownFile, not_shown_reason, prove_shown
from scraper.recover.pages.text_rows import REGION, readings

_GAP = rb"(?:\s|\xc2\xa0){0,9}+"
_BLOB = re.compile(rb"blob:~([0-9a-f]{40})(?:~\[~(?:file|log|blame|edit|view)~\]){1,5}+".replace(b"~", _GAP))
_ROOT_CRUMB = re.compile(rb"/~\.~/".replace(b"~", _GAP))
_LINK = re.compile(rb"Symbolic link to\s{1,3}([^\n]*+)|Submodule link to\s")
_FOOTER = re.compile(
    rb"[ \t]{0,4}Powered by~Gitiles[^\n]{0,80}(?:~(?:txt|json)){0,2}\s*+\Z".replace(b"~", _GAP)
)
_NOTICE = re.compile(rb"\s*+(\d++-byte binary file)(?:\s*+No blame information available)?\s*+")
_NUMBERED = re.compile(rb"^[ \t]*+\d", re.MULTILINE)
_LONGEST_HEADER = 4096
_LONGEST_FOOTER = 400
_MOST_FOOTER_LINES = 3


def recognises(capture: Capture) -> bool:
    return not capture.is_markup and _header_start(before_diff(capture)) is not None


def read(capture: Capture) -> Iterable[Finding]:
    return [prove_shown(_page_readings(capture.text))]


def _header_start(text: bytes) -> int | None:
    """Return the position of the text that identifies a blame or file page, or None if there is none."""
    head = text[:_LONGEST_HEADER]
    if found := _BLOB.search(head):
        return found.start()
    if (crumb := _ROOT_CRUMB.search(head)) and (found := _LINK.search(head, crumb.end())):
        return found.start()
    return 0 if REGION.match(head.lstrip()) else None


def without_footer(text: bytes) -> bytes:
    """Return the text of a page without its closing "Powered by Gitiles" line."""
    start = text.rfind(b"Powered by", -_LONGEST_FOOTER)
    found = _FOOTER.search(text, max(start - 4, 0)) if start >= 0 else None
    return text[: found.start()] if found else text


def _page_readings(text: bytes) -> Iterator[ShownFile]:
    """Yield guesses at the file that a Gitiles page copied as text shows, the likeliest first.

    There is at least one.
    """
    start = _header_start(text) or 0
    page = ShownFile(path=_path(text[:start]))
    if link := _LINK.match(without_footer(text), start):
        if link[1] is None:
            yield replace(page, not_shown=SUBMODULE_PAGE)
        else:
            yield replace(page, mode=SYMLINK, whole=link[1].strip())
        return
    if stated := _BLOB.match(text, start):
        page.blob = stated[1].decode()
        text = text[stated.end() :]
        rest, newline, below = text.partition(b"\n")
        text = below if newline and not rest.strip() else text
    body = without_footer(text)
    if notice := _NOTICE.fullmatch(body):
        yield replace(page, not_shown=not_shown_reason(notice[1].decode()))
        return
    is_blame = REGION.match(body.lstrip()) is not None
    for content in dict.fromkeys([body, text]):
        plain = (replace(page, whole=whole) for whole in _unnumbered(content))
        numbered = _numbered(page, content)
        yield from chain(numbered, plain) if is_blame else chain(plain, numbered)


def _numbered(page: ShownFile, body: bytes) -> Iterator[ShownFile]:
    """Yield guesses at the file that a Gitiles page shows, if it was copied as text with its line numbers.

    If the page states no blob id, no hash would reveal missing lines, so a visible gap raises
    `UnreadableError`.
    """
    rows = None
    for rows in readings(body.removesuffix(b"\n") + b"\n"):
        if not page.blob and (REGION.search(rows.unread[:300]) or _NUMBERED.search(rows.unread)):
            raise UnreadableError(f"this blame page lacks line {len(rows.lines) + 1}")
        yield replace(page, lines=rows.lines, starts=rows.starts)
    if not page.blob and rows is None:
        raise UnreadableError("this part of a blame page does not begin at line 1")


def _path(header: bytes) -> str | None:
    """Return the file's path from the breadcrumbs above a page, or None if there are none."""
    crumb = _ROOT_CRUMB.search(header)
    names = decoded(header[crumb.end() :]).split("/") if crumb else []
    return "/".join(name.strip() for name in names).partition("\n")[0] or None


def _unnumbered(body: bytes) -> Iterator[bytes]:
    """Yield guesses at the content that a Gitiles page shows, if it was copied without line numbers.

    A file page's line numbers are not copied as text, but their empty cells may leave a tab or a space.
    """
    lines = body.removesuffix(b"\n").split(b"\n")
    layouts = [lines]
    for separator in (b"\t", b" "):
        if lines[0].startswith(separator) or not lines[0]:
            layouts.append([line.removeprefix(separator) for line in lines])
    if lines[0].startswith(b"\t"):
        layouts.append(b"\r".join([b"", *lines]).split(b"\r\t")[1:])
    if not any(lines[1::2]):
        layouts.append(lines[::2])
    if not lines[0]:
        layouts += [lines[1:], lines[1::2]]
    for footer in range(_MOST_FOOTER_LINES + 1):
        for layout in layouts:
            if len(layout) > footer:
                yield b"\n".join([*layout[: len(layout) - footer], b""])
