"""Reads the main part of a page, between its title and its footer."""

import re
from itertools import dropwhile

from msgspec.structs import replace

from scraper.doxygen.parser.blocks import DescriptionWriter
from scraper.doxygen.parser.details import is_list_of_examples, read_sections, references
from scraper.doxygen.parser.fragments import code_lines, read_listing, read_tooltips
from scraper.doxygen.parser.inheritance import read_bases
from scraper.doxygen.parser.summaries import brief_parts, read_summaries
from scraper.doxygen.parser.tree import (
    BOXES,
    Node,
    anchor_of,
    attribute,
    link_of,
    mention,
    on_one_line,
    page_linked_in,
    style_of,
    text_of,
    text_of_all,
)
from scraper.formats.markdown import with_brief
from scraper.model.members import CLASS_KINDS
from scraper.model.pages import Mention, Page

_INCLUDE = re.compile(r'# ?(?:include|import) [<"](.*)[>"]')
_ABSOLUTE = re.compile(r"[/.]|\w:")
_ENTRIES = "table.directory tr, table.dirtab tr, li, dd, dl.reflist > dt, table.classindex td > a"
_LISTED_IN_TREE = "table.directory td.entry > a:is(.el, [href*='_source.'])"
_OWNER_OF_MEMBERS = "div.contents > p > a.el"


def contents_of(root: Node) -> Node:
    """Return the element that holds a page's main part.

    An author's stray `</div>` ends that element early, so the nodes up to its true end are moved back into
    it.
    """
    contents = root.css_first("div.contents")
    strays: list[Node] = []
    node = contents
    while contents and node:
        if not node.next:
            node = node.parent
        elif (node := node.next).is_comment_node and node.comment_content == "contents":
            for stray in strays:
                contents.insert_child(stray)
                stray.decompose(recursive=False)
            break
        else:
            strays.append(node)
    return contents or root.css_first("body") or root


def read_contents(page: Page, root: Node, contents: Node, writer: DescriptionWriter, whole: bool) -> None:
    """Read the element `contents` of the tree `root`, and add what it says to `page`."""
    if page.kind == "listing":
        page.listing = read_listing(root)
    elif page.kind == "index":
        links = contents.css(_OWNER_OF_MEMBERS if "-members." in page.path else _LISTED_IN_TREE)
        page.indexed = sorted({link_of(page.path, link).page for link in links})
        page.mentions += _entries(page.path, contents) if whole else []
    elif page.kind in ("prose", "example") and not page.is_excerpt:
        parts = list(contents.iter(include_text=True))
        page.doc = writer.write(_without_repeated_brief(parts) if page.kind == "example" else parts)
        page.deprecated = writer.deprecated
    else:
        page.sections += read_sections(page.path, root, writer, whole)
        read_summaries(page, root, writer, whole)
        if page.kind != "member":
            _Overview(page, whole).read(root, contents, writer)
    if whole:
        for groups in root.css("div.ingroups"):
            page.mentions += references(page.path, groups)
        page.mentions += read_tooltips(page.path, root)
        page.mentions += (_area(page.path, area) for area in root.css(BOXES))


def _without_repeated_brief(parts: list[Node]) -> list[Node]:
    """Drop the first copy of an example's brief description, which the newest Doxygens print twice."""
    opening = [part for part in parts[:4] if part.tag == "p"]
    is_repeated = len(opening) > 1 and text_of(opening[1]).startswith(text_of(opening[0]))
    return [part for part in parts if part is not opening[0]] if is_repeated else parts


def _entries(path: str, contents: Node) -> list[Mention]:
    """Return the entries of an index page."""
    for icon in contents.css("span.icona, span.arrow"):
        icon.decompose(recursive=False)
    entries: list[Mention] = []
    for node in contents.css(_ENTRIES):
        entry = mention("entry", path, node, on_one_line(node.text(separator=" ")))
        # In a list such as Todo, the text is about the member that the line above it names.
        is_remark = entries and node.tag == "dd" and node.parent and style_of(node.parent) == "reflist"
        entries.append(replace(entry, target=entries[-1].target) if is_remark else entry)
    return entries


def _area(path: str, area: Node) -> Mention:
    return mention("area", path, area, on_one_line(f"{attribute(area, 'alt')} {attribute(area, 'title')}"))


class _Overview:
    """Reads what the page of a class, a namespace, a file or a group says of that thing itself."""

    def __init__(self, page: Page, whole: bool) -> None:
        self._page, self._whole = page, whole
        self._brief: list[Node] = []
        self._described: list[Node] = []
        self._inheritance: list[Node] = []

    def read(self, root: Node, contents: Node, writer: DescriptionWriter) -> None:
        page = self._page
        children = contents.iter(include_text=True, skip_empty=True)
        parts = self._without_source_files([part for part in children if not part.is_comment_node])
        is_opening = not page.is_excerpt
        for place, part in enumerate(parts):
            style = style_of(part)
            is_opening = is_opening and style not in ("groupheader", "memberdecls")
            if style == "textblock":
                self._read_textblock(part)
            elif style == "fragment" and page.kind == "concept":
                page.definition = on_one_line(" ".join(code_lines(part)))
            elif part.tag == "p" and not style and self._read_paragraph(part, is_opening, place == 0):
                continue
            elif part.tag != "a" or not anchor_of(part):
                self._read_part(part)
        brief = writer.write(self._brief)
        doc = with_brief(brief, writer.write(self._described))
        page.doc = f"{page.doc}\n\n{doc}".strip()
        page.deprecated = page.deprecated if writer.deprecated is None else writer.deprecated
        if page.kind in CLASS_KINDS and not page.is_excerpt:
            page.bases = read_bases(page.path, root, self._inheritance)

    def _without_source_files(self, parts: list[Node]) -> list[Node]:
        """Record the declaring file from the list that may end a page, and return the parts before the list.

        The list follows the words "The documentation was generated from the following files".
        """
        if [part.tag for part in parts[-3:]] != ["hr", "-text", "ul"]:
            return parts
        first = parts[-1].css_first("li")
        if header := page_linked_in(self._page.path, first):
            self._page.header = header
        elif not _ABSOLUTE.match(file := text_of(first)):  # An absolute path depends on the build.
            self._page.file = file or None
        if self._whole:
            self._page.mentions += references(self._page.path, parts[-1])
        return parts[:-3]

    def _read_paragraph(self, paragraph: Node, is_opening: bool, is_first: bool) -> bool:
        """Record a paragraph that is the brief description or one of Doxygen's own lines.

        Return False for any other paragraph, which is part of the author's description.
        """
        page, parts = self._page, list(paragraph.iter(include_text=True))
        tags = [part.tag for part in parts]
        brief = brief_parts(parts)
        if tags == ["code"] and paragraph.text().startswith(("#include", "#import", "import ")):
            page.include = text_of(paragraph)
            page.header = page_linked_in(page.path, paragraph) or page.header
        elif tags == ["a"] and "_source." in attribute(parts[0], "href"):  # "Go to the source code"
            pass
        elif len(brief) < len(parts) or (is_opening and is_first and paragraph.text()[-1:].isspace()):
            self._brief = list(brief)
            page.brief = text_of_all(brief) or None
        elif page.kind in CLASS_KINDS and (is_opening or text_of(paragraph).startswith("Inherited by ")):
            self._inheritance.append(paragraph)
            page.mentions += references(page.path, paragraph) if self._whole else []
        else:
            return False
        return True

    def _read_textblock(self, block: Node) -> None:
        """Read a block of description, which may begin with a file's includes or a class's template."""
        page, parts = self._page, list(block.iter(include_text=True))
        first = parts[0] if parts else None
        if first and first.tag == "code" and page.kind == "file" and _INCLUDE.match(text_of(first)):
            rest = [part for part in parts if part.tag != "code" or not self._read_include(part)]
            parts = list(dropwhile(lambda part: part.tag == "br" or part.is_empty_text_node, rest))
        elif first and first.tag in ("h3", "div") and first.text().startswith("template<"):
            # The class's name follows the last `<br>`, which a minified page has no newline beside.
            lines = "".join(
                "\0" if part.tag == "br" else part.text() for part in first.iter(include_text=True)
            )
            page.template = on_one_line(lines.rpartition("\0")[0].replace("\0", " ")) or None
            del parts[0]
        for part in parts:
            self._read_part(part)

    def _read_include(self, line: Node) -> bool:
        """Record a line if it is an `#include`, and tell whether it is."""
        found = _INCLUDE.fullmatch(text_of(line))
        if found:
            self._page.includes.append((found[1], page_linked_in(self._page.path, line)))
        return found is not None

    def _read_part(self, part: Node) -> None:
        if self._whole and (style_of(part) in ("definition", "reference") or is_list_of_examples(part)):
            self._page.mentions += references(self._page.path, part)
        self._described.append(part)
