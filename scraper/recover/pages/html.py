"""Extracts the file or the diff from the HTML of a Gitiles blame, file or diff page."""

import base64
import re
import warnings
from contextlib import suppress

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from scraper.errors import UnreadableError
from scraper.formats.gitiles_json import blame_time
from scraper.formats.saved_text import decoded
from scraper.gitobjects import SYMLINK
from scraper.recover.pages.shown import SUBMODULE_PAGE, RegionStart, ShownFile, not_shown_reason
from scraper.recover.proof import first_match, originals

_BLOB = re.compile(r"blob:\s([0-9a-f]{40})")
_COMMIT_LINK = re.compile(r"/([0-9a-f]{40})/?$")
_LINK_TO = "Symbolic link to "
_BROKEN_LINE = re.compile(r'(<span class="Diff-(?:insert|delete|change)">)([^<\n]*+\n[^<]*+)')
_KEPT = "a|div|td|pre|title|h1|img"
_ATTRIBUTE = r"""\s++[\w:-]++(?:="[^"<]*+"|='[^'<]*+'|=[\w#-]++)?+"""
_UNSHOWN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_OTHER_TAG = re.compile(
    rf"<(?!(?:{_KEPT})(?:{_ATTRIBUTE})*+\s*+/?>|/(?:{_KEPT})>)[^<>]*+>?", re.IGNORECASE | re.ASCII
)
_LAST_CRUMB = re.compile(r'<span( class="Breadcrumbs-crumb">[^<]*+)</span>')
_OPEN_IMAGE = re.compile(rf"(<img(?:{_ATTRIBUTE})*+)\s*+>", re.IGNORECASE | re.ASCII)
_UNCLOSED_CELL = re.compile(r"(?<!</td>)<td")  # The oldest blame pages leave cells unclosed.
_TAG = re.compile(r"""<(/?)(\w++)(?:"[^"]*+"|'[^']*+'|[^/>])*+(/?)>""")
_DEEPEST = 100
_STRAY_AMPERSAND = re.compile(r"&(?!#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z][a-zA-Z0-9]{0,31};)")


def page_content(html: bytes, blob: str) -> bytes:
    """Return the exact bytes of the file that a page shows. Raise unless they hash to the full id `blob`."""
    page = read_page(html)
    if page.blob not in (None, blob):
        raise UnreadableError(f"the page shows blob {page.blob}, not {blob}")
    content = first_match(originals(page.likeliest()), blob)
    if content is None:
        raise UnreadableError(f"what the page shows does not hash to {blob}")
    return content


def diff_in_page(html: bytes) -> bytes:
    """Return the text of the diff that a Gitiles diff page shows."""
    # A line's span never holds an LF: a browser has made it from a CR.
    text = _BROKEN_LINE.sub(lambda span: span[1] + span[2].replace("\n", "\r"), decoded(html))
    blocks = (tag for name, tag in classed(parse(text)) if name in ("Diff", "Diff-unified"))
    return "".join(own_text(block) for block in blocks if block.name == "pre").encode()


def read_page(html: bytes) -> ShownFile:
    """Return the lines, path, blob id and blame that a blame or file page shows, without checking the id."""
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
                with suppress(UnreadableError):  # The content is worth having without the time.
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


def parse(html: str) -> BeautifulSoup:
    """Parse a Gitiles page, after dropping each tag that is malformed or that the readers don't use.

    `html.parser` is the one parser that keeps CR, but it takes quadratic time on broken markup, and the spans
    for syntax highlighting would be most of its work.
    """
    html = _LAST_CRUMB.sub(r"<a\1</a>", _UNSHOWN.sub("", html))
    html = _OPEN_IMAGE.sub(r"\1/>", _OTHER_TAG.sub("", html))
    html = _STRAY_AMPERSAND.sub("&amp;", html).replace("&#0;", "\0")
    html = _UNCLOSED_CELL.sub("</td><td", html)
    _check_depth(html)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It warns if the input looks like a file name or a URL.
        return BeautifulSoup(html, "html.parser", preserve_whitespace_tags={"td", "pre", "div"})


def _check_depth(html: str) -> None:
    """Refuse markup that is nested too deeply to parse quickly.

    For each piece of text, beautifulsoup4 may walk up through all the elements that are open.
    """
    open_tags: list[str] = []
    for tag in _TAG.finditer(html):
        name = tag[2].lower()
        if tag[1] and name in open_tags:
            while open_tags.pop() != name:
                pass
        elif not tag[1] and not tag[3]:
            open_tags.append(name)
            if len(open_tags) > _DEEPEST:
                raise UnreadableError("the page's markup is nested deeper than any from Gitiles")


def classed(soup: BeautifulSoup) -> list[tuple[str, Tag]]:
    """Return a pair of class name and element for each class of each element, in the page's order."""
    tags = (element for element in soup.descendants if isinstance(element, Tag))
    return [(name, tag) for tag in tags for name in tag.get("class") or ()]


def own_text(tag: Tag) -> str:
    """Return the text directly within an element and within its links, but not that of its other children."""
    parts: list[str] = []
    for child in tag.children:
        inner = child.contents if isinstance(child, Tag) and child.name == "a" else [child]
        parts += (part for part in inner if isinstance(part, NavigableString))
    return "".join(parts)


def child_attribute(tag: Tag, child_name: str, attribute: str) -> str:
    """Return an attribute of the element's first direct child with this tag name, or an empty string."""
    child = tag.find(child_name, recursive=False)
    return str(child.get(attribute, "")) if isinstance(child, Tag) else ""
