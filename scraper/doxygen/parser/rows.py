"""Reads the declarations in one row of a summary table, in a form that is the same for every Doxygen."""

import re
from collections.abc import Iterator
from typing import cast

from scraper.cxx.lexer import without_comments
from scraper.cxx.qualified_names import split_scope
from scraper.doxygen.parser.tree import Node, on_one_line, text_of
from scraper.formats.markdown import plain_text
from scraper.model.links import resolve
from scraper.model.members import Access, Kind, access_among
from scraper.model.pages import Page, Row

_INLINE_STRUCT = re.compile(r"(struct|union|class) (.+)")
_FIELD_NAME = re.compile(r"[\w$]++")
_POINTER_TO = re.compile(r"\((?:\w++::)*+[*&]\)$")
_ANONYMOUS_NUMBER = re.compile(r"@\d++")
MEMBER_ANCHOR = re.compile(r"g?a[0-9a-f]{32}")
_INDENT = "\xa0" * 3
_MARK = "\0"  # HTML never leaves this character in text.
_VALUE_BOUNDARY = re.compile(rf"'[()]'|[()]|,(?=\s*+{_MARK})")

_ENUM_KEYWORDS = ("enum", "enum class", "enum struct")
_VARIABLE_SECTIONS = ("attribs", "var-members")
_ACCESS_BY_SECTION: dict[str, Access] = {"pub": "public", "pro": "protected", "pri": "private"}


class RowReader:
    """Reads the rows of one page's summary tables.

    The members' detailed documentation must be read first, since its labels, such as `friend`, tell what a
    row leaves out.
    """

    def __init__(self, page: Page) -> None:
        self._path = page.path
        self._labels = {section.anchor: section.labels for section in page.sections}
        self._values = {section.anchor: section.value for section in page.sections if section.value}
        self._unnamed: list[str] = []  # These are the keywords of the open unnamed structs and unions.

    def read(self, cells: list[Node], anchor: str, section: str, template: str) -> list[Row] | None:
        """Return the declarations in a row, or None if it lists something with its own page, such as a class.

        `section` is the anchor of the table's heading, such as `pub-methods`.
        """
        lead, text = self._lead_and_rest(cells)
        head, brace, values = text.partition("{") if lead in _ENUM_KEYWORDS else (text, "", "")
        # A variable of an unnamed enum's type has the same lead, but no values.
        is_enum = lead in _ENUM_KEYWORDS and (bool(brace) or not section.endswith(_VARIABLE_SECTIONS))
        before, href, label, rest = _around_name(head)
        if not is_enum and before.lstrip().startswith(":"):
            return []  # This is a nameless bit-field, or a macro for `private` that Doxygen took for one.
        page, anchor = resolve(self._path, href) if href else (self._path, anchor)
        if not anchor or (href and not section and not MEMBER_ANCHOR.match(anchor)):
            return [] if href is None else None
        access = self._access(section, anchor)
        rows = []
        if href is not None:
            within, name = split_scope(label)
            kind: Kind = "enum" if is_enum else _kind(section, lead, rest.lstrip())
            if lead == "enum" and "strong" in self._labels.get(anchor, ()):
                lead = "enum class"  # Doxygen 1.8 says so only in the label.
            elif kind == "variable" and self._is_friend(anchor, lead, template):
                kind = "friend"
            elif lead == "using" and not rest.strip() and anchor in self._values:
                rest = f"= {self._values[anchor].lstrip().removeprefix('=')}"  # The row leaves it out.
            signature = _signature(kind, template, lead, name, rest)
            rows.append(Row(name, within, kind, signature, access, page, anchor, None, section == "related"))
        rows += self._enum_values(values, label, access, (page, anchor)) if values else ()
        return [row for row in rows if row.name and not row.name.startswith("@")]

    def _lead_and_rest(self, cells: list[Node]) -> tuple[str, str]:
        """Split a table's row into the text before the member's name, and the rest with its links marked."""
        lead, rest = text_of(cells[0]), _marked(cells[1]) if len(cells) > 1 else ""
        if not rest.strip():
            if lead.endswith("{"):
                self._unnamed.append(lead.rstrip(" {"))
            # A field of an unnamed struct or union has its type and its name in one cell.
            before, _, after = _marked(cells[0]).rpartition(_INDENT)
            lead = on_one_line(_unmarked(before))
            rest = after if lead else ""
        if lead.startswith("}") and self._unnamed:
            lead = self._unnamed.pop() + lead[1:]
        return lead, rest

    def _is_friend(self, anchor: str, lead: str, template: str) -> bool:
        """Tell whether a row outside the table of friends declares a friend class."""
        is_class = lead == "class" or (lead == "struct" and bool(template))
        return is_class or "friend" in self._labels.get(anchor, ())

    def _access(self, section: str, anchor: str) -> Access:
        if section[3:4] == "-" and section[:3] in _ACCESS_BY_SECTION:
            return _ACCESS_BY_SECTION[section[:3]]
        if section.endswith("-members") or section == "friends":
            return "public"
        return access_among(self._labels.get(anchor, ()))  # A group of the author's own may mix them.

    def _enum_values(self, text: str, enum: str, access: Access, place: tuple[str, str]) -> Iterator[Row]:
        previous = ""
        for line in _value_lines(text.rsplit("}", 1)[0]):
            before, href, label, rest = _around_name(line)
            if href is not None and not on_one_line(before).strip(", "):
                qualifier, name = split_scope(label)
                signature = f"{name} {on_one_line(rest)}".rstrip(", ")
                at = resolve(self._path, href) if href else place
                yield Row(name, enum or qualifier, "enumvalue", signature, access, *at, follows=previous)
                previous = name


def _value_lines(values: str) -> Iterator[str]:
    """Split an enum's values. Doxygen gives each a line, with the comma before it or, up to 1.8, after it.

    A minified page has them all on one line. There a value starts at a comma that is outside parentheses
    and before a name.
    """
    start = depth = 0
    for found in () if "\n" in values else _VALUE_BOUNDARY.finditer(values):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if found[0] == "," and depth == 0:
            yield values[start : found.start()]
            start = found.end()
    yield from values[start:].split("\n")


def _marked(cell: Node) -> str:
    """Return a cell's text with each name written as `|href|name|`, where the bar is `_MARK`.

    A name is a link or bold text.
    """
    parts = []
    for part in cell.iter(include_text=True):
        if (tag := part.tag) == "b" or (tag == "a" and part.attrs.get("class") in ("el", "elRef")):
            parts += [_MARK, part.attrs.sget("href"), _MARK, part.text(), _MARK]
        else:
            parts.append(part.text())
    return "".join(parts)


def _unmarked(text: str) -> str:
    parts = text.split(_MARK)
    del parts[1::3]
    return "".join(parts)


def _around_name(text: str) -> tuple[str, str | None, str, str]:
    """Split marked text into what precedes the first name, the name's link, the name and the rest.

    The link is None if the text has no name.
    """
    if text.count(_MARK) < 3:
        return text, None, "", ""
    before, href, name, rest = text.split(_MARK, 3)
    return before, href, on_one_line(name), _unmarked(rest)


def _kind(section: str, lead: str, rest: str) -> Kind:
    first_word = lead.partition(" ")[0]
    if first_word == "#define":
        return "define"
    if section == "friends" or first_word == "friend":
        return "friend"
    if first_word in ("typedef", "using") or section.endswith(("-types", "typedef-members")):
        return "typedef"
    if section.endswith(_VARIABLE_SECTIONS):
        return "variable"
    return "function" if rest.startswith("(") else "variable"


def _signature(kind: Kind, template: str, lead: str, name: str, spaced_rest: str) -> str:
    rest = on_one_line(spaced_rest)
    joined = spaced_rest.startswith("(") if kind == "define" else rest.startswith(("(", "[", ")"))
    if kind == "define" and joined:
        rest = rest[: rest.find(")") + 1]  # Only some versions list a macro's body.
    elif kind == "define":
        rest = on_one_line(without_comments(rest).removesuffix("\\"))
    elif kind == "friend" and not lead.startswith("friend"):
        lead = f"friend {lead}"
    elif kind != "function" and joined and _POINTER_TO.search(lead):
        lead, rest = lead[:-1], f") {rest}"  # `int(*) f(int)` is `int(* f) (int)`.
    signature = f"{template}{lead}".strip() + f" {name}{'' if joined else ' '}{rest}"
    return _ANONYMOUS_NUMBER.sub("@", signature.strip())


def inline_struct_rows(page: Page) -> Iterator[Row]:
    """Yield rows for the structs that INLINE_SIMPLE_STRUCTS puts on this page, and for their fields.

    Such a struct is a section of the page, and the sections of its fields follow it.
    """
    struct = ""
    for section in page.sections:
        brief = plain_text(section.doc) or None if struct else None
        declared = _INLINE_STRUCT.fullmatch(section.declaration)
        if declared and section.anchor and not MEMBER_ANCHOR.match(section.anchor):
            kind, struct = cast(Kind, declared[1]), declared[2]
            within, name = split_scope(struct)
            yield Row(name, within, kind, f"{kind} {name}", "public", page.path, section.anchor)
        elif struct and section.is_field and (named := _FIELD_NAME.match(section.title)):
            signature = _ANONYMOUS_NUMBER.sub("@", section.declaration)
            yield Row(named[0], struct, "variable", signature, "public", page.path, section.anchor, brief)
        elif not section.is_field:
            struct = ""
