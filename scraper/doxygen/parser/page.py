"""Checks that a file is a whole page of Doxygen's, and parses it into a `Page`."""

import re

from scraper.doxygen.excerpts import is_excerpt
from scraper.doxygen.filenames import has_page_ending, is_generators_own
from scraper.doxygen.marks import generator_version, is_doxygen_page, is_page_with_own_ending
from scraper.doxygen.noise.hosts import without_host_additions
from scraper.doxygen.parser.blocks import DescriptionWriter
from scraper.doxygen.parser.contents import contents_of, read_contents
from scraper.doxygen.parser.excerpt import read_excerpt
from scraper.doxygen.parser.frame import frame_lines
from scraper.doxygen.parser.shortcuts import essentials
from scraper.doxygen.parser.subject import read_subject, subject_by_name
from scraper.doxygen.parser.tree import parse
from scraper.errors import UnreadableError
from scraper.model.links import stem_of
from scraper.model.pages import Page

_SHORT_NAME = re.compile(r"a\d{5,}")
_LINKS_ONLY = "doxygen_crawl"  # This page has no contents whose end could be looked for.
_END_OF_CONTENTS = b"<!-- contents -->"
_END_OF_HEADER = b"<!--header-->"
_CONTENTS = re.compile(rb"""<div class=["']?contents\b""")
_FOOTER = re.compile(rb"""class=["']?footer\b""")
_TREE_VIEW = re.compile(rb"""id=["']?doc-content\b""")
# Doxygen's marks stand before any of this, so a page that has this and no mark is another program's.
_BODY_TEXT = re.compile(rb"</body>|<(?:h1|main|article)\b", re.IGNORECASE)


def read_page(path: str, content: bytes, *, whole: bool = True) -> Page | None:
    """Parse a page, or the lines of one that a diff shows. Return None if it is not a Doxygen page.

    Raises `UnreadableError` for a page that is cut or damaged. Unless `whole`, the record leaves out the
    header and footer, the bodies of functions and where they are defined, the entries of an index, and all
    that it repeats from other pages, except the classes, namespaces, files and groups that it lists.
    """
    markup = markup_to_read(path, content, whole=whole)
    return None if markup is None else read_markup(path, markup, whole=whole)


def markup_to_read(path: str, content: bytes, *, whole: bool = False) -> bytes | None:
    """Check a page and return the bytes that `read_markup` needs, or None if it is not Doxygen's.

    This is the first half of `read_page`.
    """
    if is_excerpt(content):
        return content
    if not _is_readable(path, content):
        return None
    content = without_host_additions(content)
    return content if whole else essentials(content)


def read_markup(path: str, markup: bytes, *, whole: bool = False) -> Page:
    """Parse the bytes that `markup_to_read` returned. The record depends on nothing but the arguments."""
    if is_excerpt(markup):
        return read_excerpt(path, markup)
    root = parse(markup)
    page = read_subject(path, root, markup)
    page.generator = generator_version(markup)
    contents = _CONTENTS.search(markup)
    has_mathjax = markup.find(b"MathJax", 0, contents.start() if contents else -1) >= 0
    read_contents(page, root, contents_of(root), DescriptionWriter(path, has_mathjax), whole)
    if whole:
        page.frame = frame_lines(root)
    return page


def _is_readable(path: str, content: bytes) -> bool:
    """Tell whether a file is a page of Doxygen's. Raises `UnreadableError` if it is one but is damaged."""
    if is_generators_own(path) or not (has_page_ending(path) or is_page_with_own_ending(path, content)):
        return False
    if not is_doxygen_page(content):
        if not _BODY_TEXT.search(content) and is_doxygens_name(path):
            raise UnreadableError("it is cut short" if content.strip() else "it is empty")
        return False
    if is_cut_page(path, content):
        raise UnreadableError("it is cut short")
    if b"\0" in content:
        raise UnreadableError("it is damaged: it holds NUL bytes")
    return True


def is_doxygens_name(path: str) -> bool:
    """Tell whether only Doxygen would give a page this name."""
    return subject_by_name(path).kind != "prose" or _SHORT_NAME.match(stem_of(path)) is not None


def is_cut_page(path: str, content: bytes) -> bool:
    """Tell whether one of Doxygen's pages breaks off before its end."""
    if stem_of(path) == _LINKS_ONLY or is_generators_own(path):
        return b"</html>" not in content[-4096:] and "search/" in path
    return _is_cut(content)


def _is_cut(content: bytes) -> bool:
    """Tell whether a page breaks off. A custom footer may lack `</html>`, and so may a minified page."""
    is_closed = content[-256:].rstrip().lower().endswith(b"</html>")
    end = content.rfind(_END_OF_CONTENTS)
    if end < 0:
        # A page with only the header's end comment is cut, even if a tool closed what was left open.
        return _END_OF_HEADER in content or not (is_closed or _has_whole_contents(content))
    if is_closed or content.find(b"</html>", end) >= 0:
        return False
    return bool(_TREE_VIEW.search(content)) and content.find(b"</ul>", end) < 0  # The breadcrumbs follow.


def _has_whole_contents(content: bytes) -> bool:
    """Tell whether the main part of a page without comments is complete. No minifier may omit a `</div>`."""
    contents = _CONTENTS.search(content)
    if contents is None:
        return False
    # A custom header may open fewer elements than Doxygen closes, so the count starts at the contents.
    rest = content[contents.start() :]
    return bool(_FOOTER.search(rest)) or rest.count(b"</div") >= rest.count(b"<div")
