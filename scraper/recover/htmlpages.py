"""Blame and file pages as HTML, served or saved by a browser: known by `div.BlobSha1` or a link's detail."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from bs4 import Tag

from scraper.errors import UnreadableError
from scraper.formats.shapes import blame_time
from scraper.gitobjects import FILE, SYMLINK
from scraper.records import BlameRegion
from scraper.recover.markup import child_attribute, classed, decoded, own_text, parse
from scraper.recover.proof import first_match, originals

_BLOB = re.compile(r"blob:\s([0-9a-f]{40})")
_COMMIT_LINK = re.compile(r"/([0-9a-f]{40})/?$")
_LINK_TO = "Symbolic link to "
SUBMODULE_PAGE = "the page shows a submodule, which has no content"


class NotShownError(UnreadableError):
    """A sound page that shows no content by nature, so asking again is of no use."""


class RegionStart(NamedTuple):
    line: int
    commit: str
    author: str
    time: str


@dataclass
class Page:
    """What a blame or file page shows, however it was saved. Nothing in it is proved yet."""

    path: str | None = None
    blob: str | None = None
    mode: str = FILE
    lines: list[bytes] = field(default_factory=list)
    starts: list[RegionStart] = field(default_factory=list)
    whole: bytes | None = None  # an inline image or a link's target
    not_shown: str | None = None

    def likeliest(self) -> bytes:
        if self.whole is not None:
            return self.whole
        if self.not_shown:
            raise NotShownError(self.not_shown)
        return b"\n".join([*self.lines, b""])

    def candidates(self) -> Iterator[bytes]:
        return originals(self.likeliest())

    def regions(self, path: str) -> list[BlameRegion]:
        ends = [start.line for start in self.starts[1:]] + [len(self.lines) + 1]
        return [
            BlameRegion(path, start.line, end - start.line, start.commit, start.author, start.time)
            for start, end in zip(self.starts, ends, strict=False)
            if end > start.line
        ]


def page_content(html: bytes, blob: str) -> bytes:
    """The exact bytes of the file that a page shows, proved against the full id `blob`."""
    page = read_page(html)
    if page.blob not in (None, blob):
        raise UnreadableError(f"the page shows blob {page.blob}, not {blob}")
    content = first_match(page.candidates(), blob)
    if content is None:
        raise UnreadableError(f"what the page shows does not hash to {blob}")
    return content


def page_regions(html: bytes, path: str) -> list[BlameRegion]:
    """The regions of a blame page, as rows for the file `path`."""
    return read_page(html).regions(path)


def not_shown_reason(notice: str) -> str:
    return f'the page shows no content, only "{notice[:60]}": Gitiles does so for binary and very large files'


def read_page(html: bytes) -> Page:
    page = Page()
    crumbs: list[str] = []
    author = commit = ""
    for name, tag in classed(parse(decoded(html))):
        match name:
            case "Blame-lineContent" | "FileContents-lineContents":
                # A cell never holds an LF: a browser has made it from a CR.
                page.lines.append(own_text(tag).replace("\r\n", "\r").replace("\n", "\r").encode())
            case "Blame-author":
                author = own_text(tag)
            case "Blame-sha1" if tag.name == "td":
                linked = _COMMIT_LINK.search(child_attribute(tag, "a", "href"))
                commit = linked[1] if linked else own_text(tag)
            case "Blame-time":
                with suppress(UnreadableError):  # the content is worth having without it
                    time = blame_time(own_text(tag))
                    page.starts.append(RegionStart(len(page.lines) + 1, commit, author, time))
            case "Breadcrumbs-crumb":
                crumbs.append(own_text(tag))
            case "BlobSha1" if stated := _BLOB.search(own_text(tag)):
                page.blob = stated[1]
            case "FileContents-binary" if not page.not_shown:
                page.whole = _inline_image(tag)
                page.not_shown = not_shown_reason(own_text(tag))
            case "FileContents-empty":
                page.whole = b""
            case "symlink-detail":
                page.mode, page.whole = SYMLINK, own_text(tag).removeprefix(_LINK_TO).encode()
            case "gitlink-detail":
                page.not_shown = SUBMODULE_PAGE
    if not page.lines and page.whole is None and not page.not_shown:
        raise UnreadableError("the page is cut off" if page.blob else "it is no Gitiles blame or file page")
    if "." in crumbs:
        page.path = "/".join(crumbs[crumbs.index(".") + 1 :]) or None
    return page


def _inline_image(tag: Tag) -> bytes | None:
    _, marked, payload = child_attribute(tag, "img", "src").partition(";base64,")
    try:
        return base64.b64decode(payload, validate=True) if marked else None
    except ValueError:
        raise UnreadableError("the page's inline image is damaged") from None
