"""Gitiles' HTML as a tree whose text is exact, in linear time whatever the input."""

import re
import warnings

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from scraper.errors import UnreadableError

_KEPT = "a|div|td|pre|title|h1|img"
_ATTRIBUTE = r"""\s++[\w:-]++(?:="[^"<]*+"|='[^'<]*+'|=[\w#-]++)?+"""
_UNSHOWN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_OTHER_TAG = re.compile(
    rf"<(?!(?:{_KEPT})(?:{_ATTRIBUTE})*+\s*+/?>|/(?:{_KEPT})>)[^<>]*+>?", re.IGNORECASE | re.ASCII
)
_LAST_CRUMB = re.compile(r'<span( class="Breadcrumbs-crumb">[^<]*+)</span>')
_OPEN_IMAGE = re.compile(rf"(<img(?:{_ATTRIBUTE})*+)\s*+>", re.IGNORECASE | re.ASCII)
_UNCLOSED_CELL = re.compile(r"(?<!</td>)<td")  # as on the oldest blame pages
_TAG = re.compile(r"""<(/?)(\w++)(?:"[^"]*+"|'[^']*+'|[^/>])*+(/?)>""")
_DEEPEST = 100
_STRAY_AMPERSAND = re.compile(r"&(?!#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z][a-zA-Z0-9]{0,31};)")


def parse(html: str) -> BeautifulSoup:
    """Only the sound tags that carry meaning reach the parser.

    `html.parser` is the one that keeps CR, but it is quadratic on broken markup, and the highlighting
    spans would be most of its work.
    """
    html = _LAST_CRUMB.sub(r"<a\1</a>", _UNSHOWN.sub("", html))
    html = _OPEN_IMAGE.sub(r"\1/>", _OTHER_TAG.sub("", html))
    html = _STRAY_AMPERSAND.sub("&amp;", html).replace("&#0;", "\0")
    html = _UNCLOSED_CELL.sub("</td><td", html)
    _check_depth(html)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that the input looks like a file name or a URL
        return BeautifulSoup(html, "html.parser", preserve_whitespace_tags={"td", "pre", "div"})


def _check_depth(html: str) -> None:
    """For each piece of text, beautifulsoup4 may walk up through all the elements that are open."""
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
    """Each class of each element, in the page's order."""
    tags = (element for element in soup.descendants if isinstance(element, Tag))
    return [(name, tag) for tag in tags for name in tag.get("class") or ()]


def own_text(tag: Tag) -> str:
    """The text of an element and of its links, and of nothing else within it."""
    parts: list[str] = []
    for child in tag.children:
        inner = child.contents if isinstance(child, Tag) and child.name == "a" else [child]
        parts += (part for part in inner if isinstance(part, NavigableString))
    return "".join(parts)


def child_attribute(tag: Tag, child_name: str, attribute: str) -> str:
    child = tag.find(child_name, recursive=False)
    return str(child.get(attribute, "")) if isinstance(child, Tag) else ""
