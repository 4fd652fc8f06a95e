"""Reads the summary tables of a page, which list its members with their brief descriptions."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from scraper.doxygen.parser.blocks import DescriptionWriter
from scraper.doxygen.parser.rows import MEMBER_ANCHOR, RowReader, inline_struct_rows
from scraper.doxygen.parser.tree import (
    Node,
    anchor_of,
    attribute,
    link_of,
    links_in,
    rows_of,
    text_of,
    text_of_all,
)
from scraper.model.pages import Mention, MentionKind, Page, Row

_NOT_MEMBERS = frozenset(
    {"nested-classes", "namespaces", "files", "subdirs", "groups", "concepts", "modules", "interfaces"}
)
_OWN_ROW_STYLES = ("", "template", "anon", "anonEnd")
_MORE = re.compile(r"[^#:]*+#[^:]*+")
_AUTHORS_GROUP = re.compile(r"|member-group.*|amgrp.*")


def read_summaries(page: Page, root: Node, writer: DescriptionWriter, whole: bool) -> None:
    """Read a page's tables of members into its `rows` and `member_groups`.

    A row for something that another page documents, such as an inherited member, goes to `page.mentions`.
    """
    tables = _Tables(page, writer, whole)
    for table in root.css("table.memberdecls"):
        tables.start_section("", "")
        for row in rows_of(table):
            tables.read(row)
    # INLINE_INHERITED_MEMB lists inherited members as the class's own, so they are dropped here. An enum
    # value's anchor begins with its enum's. If `using` repeats an anchor, that later section counts.
    labels = {section.anchor: section.labels for section in page.sections}
    if inherited := tuple(anchor for anchor in labels if "inherited" in labels[anchor]):
        page.rows = [row for row in page.rows if not row.anchor.startswith(inherited)]
    page.rows += inline_struct_rows(page)


def brief_parts(nodes: Sequence[Node]) -> Sequence[Node]:
    """Return the nodes of a brief description without the "More..." link that Doxygen puts after it."""
    for place in range(len(nodes) - 1, -1, -1):
        node = nodes[place]
        if node.tag == "a" and list(node.attributes) == ["href"] and _MORE.fullmatch(attribute(node, "href")):
            return nodes[:place]
        if node.tag != "br" and not node.is_empty_text_node:
            break
    return nodes


class _Tables:
    """Reads the rows of summary tables in order, and adds what they list to a page."""

    def __init__(self, page: Page, writer: DescriptionWriter, whole: bool) -> None:
        self._page, self._writer, self._whole = page, writer, whole
        self._reader = RowReader(page)
        self.start_section("", "")

    def start_section(self, section: str, group: str) -> None:
        self._section, self._group, self._template = section, group, ""
        self._described: Row | Mention | None = None
        if group:
            self._page.member_groups.setdefault(group, "")

    def read(self, row: Node) -> None:
        style, _, more_styles = attribute(row, "class").partition(" ")
        role, _, anchor = style.partition(":")
        if role == "memitem":
            self._read_item(row, anchor, is_inherited=more_styles not in _OWN_ROW_STYLES)
        elif role == "memdesc":
            self._read_brief(row)
        elif role == "heading":
            section = anchor_of(row.css_first("a"))
            self.start_section(section, text_of(row) if _AUTHORS_GROUP.fullmatch(section) else "")
        elif role not in ("separator", "inherit_header"):
            self._read_group(row)

    def _read_item(self, row: Node, anchor: str, is_inherited: bool) -> None:
        self._described = None
        if is_inherited and not self._whole:
            return
        cells = list(row.iter())
        if len(cells) == 1 and text_of(row).startswith("template"):
            self._template += f"{text_of(row)} "
            return
        template, self._template = self._template, ""
        if not cells:
            return
        rows = None
        if self._section in _NOT_MEMBERS and MEMBER_ANCHOR.match(anchor):
            self._section = ""  # Doxygen 1.9.1 may leave out the heading of the table that follows.
        if not is_inherited and self._section not in _NOT_MEMBERS:
            rows = self._reader.read(cells, anchor, self._section, template)
        if rows is None:
            self._mention("inherited" if is_inherited else "compound", row, cells, template)
            return
        for declared in rows:
            declared.group = self._group
        self._described = rows[0] if rows else None
        self._page.rows += rows

    def _mention(self, kind: MentionKind, row: Node, cells: list[Node], template: str) -> None:
        """Record a row that lists an inherited member, or something with a page of its own.

        The keyword in front of a namespace, a file or a folder is left out, since only some Doxygens write
        it.
        """
        text = " ".join(map(text_of, cells if kind == "inherited" else cells[-1:]))
        name = next((part for part in cells[-1].iter() if part.tag in ("a", "b")), None)
        about = link_of(self._page.path, name) if attribute(name, "href") and name else None
        links = links_in(self._page.path, row)
        self._described = Mention(kind, template + text, about, links)
        self._page.mentions.append(self._described)

    def _read_brief(self, row: Node) -> None:
        described, cells = self._described, list(row.iter())
        if not cells or (described is None and not self._page.is_excerpt):
            return
        parts = brief_parts(list(cells[-1].iter(include_text=True)))
        brief = text_of_all(parts)
        if isinstance(described, Row):
            described.brief, described.doc = brief or None, self._writer.write(parts)
        elif described is None:  # The diff does not show the row above.
            self._page.mentions.append(Mention("entry", brief, None))
        elif brief:
            self._page.mentions[-1] = replace(described, text=f"{described.text}\n{brief}")

    def _read_group(self, row: Node) -> None:
        if header := row.css_first("div.groupHeader"):
            self.start_section(self._section, text_of(header))
        elif self._section == "related" and not self._group:  # "Note that these are not member functions."
            return
        elif doc := self._writer.write(part for cell in row.iter() for part in cell.iter(include_text=True)):
            groups = self._page.member_groups
            if doc not in groups.setdefault(self._group, ""):
                groups[self._group] = f"{groups[self._group]}\n\n{doc}".lstrip()
