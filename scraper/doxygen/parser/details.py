"""Reads the detailed documentation of each member: its declaration, labels, description and body."""

import re
from collections.abc import Iterator

from scraper.doxygen.parser.blocks import DescriptionWriter
from scraper.doxygen.parser.fragments import code_lines
from scraper.doxygen.parser.tree import (
    Node,
    anchor_of,
    attribute,
    element_beside,
    labels_in,
    link_of,
    on_one_line,
    page_linked_in,
    rows_of,
    style_of,
    text_of,
)
from scraper.model.pages import Mention, Section

_OVERLOAD_NUMBER = re.compile(r" ?\[\d++/\d++\]$")
_CROSS_REFERENCE = re.compile(
    r"(?:Reimplemented (?:in|from)|Implemented in|Implements|Referenced by|References) "
)
_VALUE_IN_DECLARATION = "\xa0" * 3


def read_sections(path: str, root: Node, writer: DescriptionWriter, whole: bool) -> list[Section]:
    """Return a record for each member, enum value and field that the page at `path` documents in detail."""
    sections = []
    for item in root.css("div.memitem"):
        section = Section(*_anchor_and_title(item), "")
        sections.append(section)
        for part in item.iter():
            if (style := style_of(part)) == "memproto":
                _read_declaration(section, part)
            elif style == "memdoc":
                sections += _read_details(path, section, part, writer, whole)
    return sections


def _anchor_and_title(item: Node) -> tuple[str, str]:
    before = element_beside(item, "prev")
    if not before or style_of(before) != "memtitle":  # Up to Doxygen 1.8.11 there is only an anchor.
        return anchor_of(before) if before and before.tag == "a" else "", ""
    permalink = before.first_child
    title = on_one_line(before.text().removeprefix(permalink.text() if permalink else ""))
    anchor = attribute(permalink and permalink.first_child, "href").partition("#")[2]
    return anchor, _OVERLOAD_NUMBER.sub("", title).removesuffix("()")


def _read_declaration(section: Section, prototype: Node) -> None:
    section.labels = labels_in(prototype)
    text = prototype.text().rstrip().removesuffix("".join(section.labels))
    if text.lstrip().startswith("#define"):
        text, _, value = text.partition(_VALUE_IN_DECLARATION)
        section.value = on_one_line(value)
    section.declaration = on_one_line(text)


def _read_details(
    path: str, section: Section, details: Node, writer: DescriptionWriter, whole: bool
) -> list[Section]:
    """Fill in a member's record from its description, and return records for the values or fields in it."""
    parts = list(details.iter(include_text=True, skip_empty=True))
    if len(parts) > 1 and parts[0].tag == "b" and style_of(parts[1]) == "fragment":  # "Initial value:"
        section.value = "\n".join(code_lines(parts[1]))
        del parts[:2]
    is_virtual = any("virtual" in label for label in section.labels)
    described, fields, is_defined = [], list[Section](), False
    for part in parts:
        style = style_of(part)
        is_defined = is_defined or style == "definition"
        if whole and style == "definition":
            section.defined_in = page_linked_in(path, part) or ""
        if style == "fieldtable":
            fields += _fields(part, writer)
        elif style == "fragment" and (is_defined or _starts_inside_a_file(part)):
            section.body += code_lines(part) if whole else []
        elif style in ("definition", "reference") or _is_cross_reference(part, is_virtual):
            section.mentions += references(path, part) if whole else []
        else:
            described.append(part)
            if whole and style in ("section", "") and is_list_of_examples(part):
                section.mentions += references(path, part)
    section.doc = writer.write(described)
    section.deprecated = writer.deprecated
    return fields


def _starts_inside_a_file(fragment: Node) -> bool:
    """Tell whether a block of code has line numbers that start after line 1.

    Without SOURCE_BROWSER, nothing else tells a function's body from an author's example.
    """
    return text_of(fragment.css_first("span.lineno")) not in ("", "1")


def _is_cross_reference(node: Node, is_virtual: bool) -> bool:
    """Tell whether a node is a generated sentence such as "Implemented in A, and B."

    Such a sentence has no CSS class. In a language other than English it is recognised by its shape: it has
    links to members under their classes' names, and no space at its end.
    """
    if node.tag != "p" or not (opening := node.first_child) or not opening.next:
        return False
    is_english = _CROSS_REFERENCE.fullmatch(opening.text()) is not None
    if not (is_virtual or is_english) or node.text()[-1:].isspace():
        return False
    links = list(node.iter())
    if not all(style_of(link).startswith("el") and "title" not in link.attributes for link in links):
        return False
    leads_to_members = all("#" in attribute(link, "href") for link in links)
    return is_english or (leads_to_members and not _is_followed_by_description(node))


def _is_followed_by_description(node: Node) -> bool:
    after = element_beside(node, "next")
    if not after or style_of(after) in ("definition", "reference", "dynheader"):
        return False
    return after.tag != "p" or after.text()[-1:].isspace() or not after.css_first("a.el")


def is_list_of_examples(node: Node) -> bool:
    return node.tag == "dl" and "examples" in attribute(node, "class")


def references(path: str, sentence: Node) -> list[Mention]:
    """Return the text and the target of each link in a sentence such as "Referenced by a(), and b()."

    A sentence such as "Definition at line 9 of file a.h" gives only the link to the file.
    """
    links = sentence.css("a[href]")[-1 if style_of(sentence) == "definition" else 0 :]
    places = [link_of(path, link) for link in links]
    return [Mention("reference", text_of(link), to, (to,)) for link, to in zip(links, places, strict=True)]


def _fields(table: Node, writer: DescriptionWriter) -> Iterator[Section]:
    """Yield a record for each row of a table of fields or enum values.

    A field's declaration is its type and name, and an enum value's is only its name.
    """
    for row in rows_of(table):
        cells = {style_of(cell): cell for cell in row.iter()}
        if name := cells.get("fieldname"):
            first = cells.get("fieldtype", name)
            declaration = text_of(name) if first is name else f"{text_of(first)} {text_of(name)}"
            anchor = anchor_of(first.css_first("a[id], a[name]"))
            section = Section(anchor, text_of(name), declaration, is_field=True)
            if details := cells.get("fielddoc"):
                section.doc = writer.write(details.iter(include_text=True))
                section.deprecated = writer.deprecated
            yield section
