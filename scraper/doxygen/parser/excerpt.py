"""Parses an excerpt, which has only those lines of a page that a diff shows."""

import re

from scraper.doxygen.excerpts import pieces_of
from scraper.doxygen.marks import generator_version
from scraper.doxygen.parser.blocks import DescriptionWriter
from scraper.doxygen.parser.contents import read_contents
from scraper.doxygen.parser.frame import frame_lines, remove_doxygens_own
from scraper.doxygen.parser.subject import read_subject, subject_by_name
from scraper.doxygen.parser.tree import parse
from scraper.model.pages import Listing, Page, Section

_MEMBER_PART = re.compile(
    rb'class="(?:(?P<title>memtitle|memitem")'
    rb'|(?P<declaration>memproto|memtemplate|mlabels?[-" ]|memname|param(?:type|key)'
    rb'|paramname">(?:<em|<span|</td><td>\)))|(?P<details>memdoc"))'
)
_TABLE_PART = re.compile(rb'<(table|tr|td)\b(?: class="(mem|heading|separator|inherit_header)?)?|</table>')
_FRAME_PART = re.compile(
    rb'<(?:head|meta|link|body)\b|id="(?:project|titlearea|top")|class="(?:footer|navelem)'
)
# These are the fewest lines from a member's anchor to its description, and from its declaration to the next
# member's description.
_SHORTEST_HEADING = 11
_SHORTEST_SECTION = 16


def read_excerpt(path: str, excerpt: bytes) -> Page:
    """Parse the lines of a page that a diff shows (`excerpt`) into as much of a `Page` as they tell.

    Text whose member is not shown goes to the page's `doc`. A declaration whose heading is not shown is
    recorded without an anchor. Raises `UnreadableError` for an excerpt that can't be read.
    """
    page = subject_by_name(path)
    page.is_excerpt = True
    ended_in = None
    for gap, lines in pieces_of(excerpt):
        shortest = _SHORTEST_SECTION if ended_in == "declaration" else _SHORTEST_HEADING
        # A gap too short for a member's heading stays within the member.
        within = ended_in if page.sections and gap < shortest else None
        _read_piece(page, lines, within)
        parts = [found.lastgroup for found in _MEMBER_PART.finditer(lines)]
        ended_in = parts[-1] if parts else within
        if ended_in == "title" or lines.rfind(b"<hr/>") > lines.rfind(b'class="mem'):
            ended_in = None
    return page


def _read_piece(page: Page, lines: bytes, within: str | None) -> None:
    """Parse consecutive lines of HTML from a diff, and add what they say to `page`.

    `within` is the part of a member's documentation that the lines may continue.
    """
    first = _MEMBER_PART.search(lines)
    starts_in_declaration = first is not None and first.lastgroup != "title"
    continues = within and (within == "declaration" or not starts_in_declaration)
    continued = page.sections[-1] if continues else None
    root = parse(_open_elements(lines, starts_in_declaration, continued) + lines)
    page.generator = page.generator or generator_version(lines)
    if root.css_first("div.headertitle .title"):
        titled = read_subject(page.path, root, lines)
        page.kind, page.name, page.title = titled.kind, titled.name, titled.title
        page.signature, page.labels = titled.signature, titled.labels
    remove_doxygens_own(root)
    contents = root.css_first("div.contents")
    known, listing = len(page.sections), page.listing
    if contents or not _FRAME_PART.search(lines) or b'class="mem' in lines or b"<!-- contents" in lines:
        writer = DescriptionWriter(page.path, has_mathjax=False)
        read_contents(page, root, contents or root.css_first("body") or root, writer, whole=True)
    else:
        page.frame += frame_lines(root)
    if continued and len(page.sections) > known:
        _extend(continued, page.sections.pop(known))
    if listing and page.listing and page.listing is not listing:
        page.listing = Listing(listing.lines + page.listing.lines, listing.numbers + page.listing.numbers)


def _open_elements(lines: bytes, starts_in_declaration: bool, continued: Section | None) -> bytes:
    """Return the start tags that are missing before some lines taken from the middle of a page.

    Without these tags, the HTML parser would drop table rows and cells.
    """
    if starts_in_declaration:
        return b'<div class="memitem"><div class="memproto"><table><tr>'
    opening = b'<div class="memitem"><div class="memdoc">' if continued else b""
    if lines.startswith((b'<div class="line"', b'<div class="ttc"', b"</div><!-- fragment")):
        is_body = continued and (continued.defined_in is not None or not continued.doc)
        return opening + (b'<p class="definition"></p>' if is_body else b"") + b'<div class="fragment">'
    if lines.startswith(b"<code>#"):
        return opening + b'<div class="textblock">'
    table = _TABLE_PART.search(lines)
    if table and table[1] in (b"tr", b"td"):
        other = b"fieldtable" if continued and b'"field' in lines else b"directory"
        return opening + b'<table class="%b">' % (b"memberdecls" if table[2] else other)
    return opening


def _extend(section: Section, more: Section) -> None:
    section.declaration = f"{section.declaration} {more.declaration}".strip()
    section.doc = f"{section.doc}\n\n{more.doc}".strip()
    section.labels += more.labels
    section.body += more.body
    section.mentions += more.mentions
    section.value = section.value or more.value
    section.defined_in = section.defined_in or more.defined_in
    section.deprecated = more.deprecated if section.deprecated is None else section.deprecated
