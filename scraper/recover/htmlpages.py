"""Reading the HTML of Gitiles' blame, file and diff pages."""

import base64
import re
from contextlib import suppress

from bs4 import Tag

from scraper.errors import UnreadableError
from scraper.formats.shapes import blame_time
from scraper.formats.wrappings import decoded
from scraper.gitobjects import SYMLINK
from scraper.recover.markup import child_attribute, classed, own_text, parse
from scraper.recover.proof import first_match, originals
from scraper.recover.shown import SUBMODULE_PAGE, RegionStart, ShownFile, not_shown_reason

_BLOB = re.compile(r"blob:\s([0-9a-f]{40})")
_COMMIT_LINK = re.compile(r"/([0-9a-f]{40})/?$")
_LINK_TO = "Symbolic link to "
_BROKEN_LINE = re.compile(r'(<span class="Diff-(?:insert|delete|change)">)([^<\n]*+\n[^<]*+)')


def page_content(html: bytes, blob: str) -> bytes:
    """The exact bytes of the file that a page shows, proved against the full id `blob`."""
    page = read_page(html)
    if page.blob not in (None, blob):
        raise UnreadableError(f"the page shows blob {page.blob}, not {blob}")
    content = first_match(originals(page.likeliest()), blob)
    if content is None:
        raise UnreadableError(f"what the page shows does not hash to {blob}")
    return content


def diff_in_page(html: bytes) -> bytes:
    # A line's span never holds an LF: a browser has made it from a CR.
    text = _BROKEN_LINE.sub(lambda span: span[1] + span[2].replace("\n", "\r"), decoded(html))
    blocks = (tag for name, tag in classed(parse(text)) if name in ("Diff", "Diff-unified"))
    return "".join(own_text(block) for block in blocks if block.name == "pre").encode()


def read_page(html: bytes) -> ShownFile:
    page = ShownFile()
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
