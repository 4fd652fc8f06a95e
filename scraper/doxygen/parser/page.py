"""One page's bytes to its record."""

import re

from scraper.doxygen.parser.blocks import DescriptionWriter
from scraper.doxygen.parser.contents import contents_of, read_contents
from scraper.doxygen.parser.frame import frame_lines
from scraper.doxygen.parser.shortcuts import essentials
from scraper.doxygen.parser.subject import read_subject, subject_by_name
from scraper.doxygen.parser.tree import parse
from scraper.errors import UnreadableError
from scraper.formats.doxygen_marks import generator_version, is_doxygen_page
from scraper.model.filenames import is_generators_own, is_page
from scraper.model.links import stem_of
from scraper.model.pages import Page

_SHORT_NAME = re.compile(r"a\d{5,}")
_END_OF_CONTENTS = b"<!-- contents -->"


def read_page(path: str, content: bytes, *, whole: bool = True) -> Page | None:
    """None for what is not a page of Doxygen's. Raises `UnreadableError` for one that is cut or damaged.

    Unless `whole`, it leaves out the frame, the bodies of functions and where they are defined, the entries
    of an index, and all mentions but those of the classes, namespaces, files and groups that the page lists.
    """
    if not _is_readable(path, content):
        return None
    return read_markup(path, content if whole else essentials(path, content), whole=whole)


def essential_markup(path: str, content: bytes) -> bytes | None:
    """The first half of a `read_page` that is not `whole`: its checks, and the bytes that it would parse."""
    return essentials(path, content) if _is_readable(path, content) else None


def read_markup(path: str, markup: bytes, *, whole: bool = False) -> Page:
    """The second half of `read_page`. The record depends on nothing but the arguments."""
    root = parse(markup)
    page = read_subject(path, root, markup)
    page.generator = generator_version(markup)
    has_mathjax = markup.find(b"MathJax", 0, markup.find(b'<div class="contents">')) >= 0
    read_contents(page, root, contents_of(root), DescriptionWriter(path, has_mathjax), whole)
    if whole:
        page.frame = frame_lines(root)
    return page


def _is_readable(path: str, content: bytes) -> bool:
    """False for what is not a page of Doxygen's."""
    if not is_page(path) or is_generators_own(path):
        return False
    if not is_doxygen_page(content):
        if b"</body>" not in content.lower() and _is_doxygens_name(path):
            raise UnreadableError("it is cut short" if content.strip() else "it is empty")
        return False
    if _is_cut(content):
        raise UnreadableError("it is cut short")
    if b"\0" in content:
        raise UnreadableError("it is damaged: it holds NUL bytes")
    return True


def _is_doxygens_name(path: str) -> bool:
    return subject_by_name(path).kind != "prose" or _SHORT_NAME.match(stem_of(path)) is not None


def _is_cut(content: bytes) -> bool:
    """A custom footer may lack `</html>`. Then the contents must end, and the breadcrumbs if they follow."""
    end = content.rfind(_END_OF_CONTENTS)
    if content[-256:].rstrip().lower().endswith(b"</html>"):
        return end < 0 and b"<!--header-->" in content  # A tool closed what was left open.
    if end < 0 or content.find(b"</html>", end) >= 0:
        return end < 0
    return b'id="doc-content"' in content and content.find(b"</ul>", end) < 0
