"""Declarations out of a page's summary tables, and out of the structs that it documents inline."""

import re
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from scraper.doxygen.api.headings import access_in, labels_in
from scraper.doxygen.api.markup import decoded, text_of
from scraper.model.links import resolve
from scraper.model.qualified import split_scope
from scraper.model.symbols import Access, Kind

_ROW = re.compile(rb'<tr class="(heading|mem(?:item|desc):[^" <>]*+(?: template| anon| anonEnd)?)"[^<>]*+>')
_SECTION = re.compile(r'<a (?:id="[^"<>]*+" )?name="([^"<>]*+)"')
_NAME = re.compile(r'<a class="el(?:Ref)?"[^<>]*? href="([^"<>]*+)"[^<>]*+>([^<>]*+)</a>|<b>([^<>]*+)</b>')
_OWN_ANCHOR = re.compile(r'<a (?:id|name)="([^"<>]*+)"')
_MORE = re.compile(r'<a href="[^"<>]*+">[^<>]*+</a> ?<br ?/>')
_DETAILS = re.compile(rb'<span class="permalink"><a href="#([^"<>]*+)"')
_INLINE_STRUCT = re.compile(rb'<td class="memname">(struct|union|class) ([^<>]++)</td>')
_FIELD_NAME = re.compile(r"[\w$]*+")
_POINTER_TO = re.compile(r"\((?:\w++::)*+[*&]\)$")
_ANONYMOUS_NUMBER = re.compile(r"@\d++")

_NOT_MEMBERS = frozenset(
    {"nested-classes", "namespaces", "files", "subdirs", "groups", "concepts", "modules", "interfaces"}
)
_VARIABLE_SECTIONS = ("attribs", "var-members")
_ACCESS_BY_SECTION: dict[str, Access] = {"pub": "public", "pro": "protected", "pri": "private"}
_CLASS_KINDS: dict[bytes, Kind] = {b"struct": "struct", b"union": "union", b"class": "class"}


class Row(Struct, array_like=True, gc=False):
    """A declaration as one page lists it. It is documented at `page` and `anchor`.

    `within` is what the row itself says of its scope: a qualifier, an enum or an inline struct.
    """

    name: str
    within: str
    kind: Kind
    signature: str
    access: Access
    page: str
    anchor: str
    brief: str | None = None
    related: bool = False


def is_template_row(markup: str) -> bool:
    """Whether the row holds only the template parameters of the next one."""
    return 'class="memTemplParams"' in markup or (">template&lt;" in markup and "ItemRight" not in markup)


def listed_rows(path: str, content: bytes) -> list[Row]:
    """The rows that the page lists as its own, so not those that it inherits."""
    return _Tables(path, content).read()


class _Tables:
    def __init__(self, path: str, content: bytes) -> None:
        self.path = path
        self.content = content
        self.unnamed: list[str] = []  # the keywords of the unnamed structs and unions that are open

    def read(self) -> list[Row]:
        rows: list[Row] = []
        section = template = ""
        described: Row | None = None
        for style, markup in self._table_rows():
            if style == "heading":
                found = _SECTION.search(markup)
                section, template = found[1] if found else "", ""
            elif section in _NOT_MEMBERS:
                continue
            elif style.startswith("memdesc"):
                if described:
                    described.brief = text_of(_MORE.sub("", markup)) or None
            elif is_template_row(markup):
                template = f"{template}{text_of(markup)} "
            else:
                anchor = style.partition(":")[2].partition(" ")[0]
                declared = self._declared(markup, anchor, section, template)
                described, template = declared[0] if declared else None, ""
                rows += declared
        if b">inherited</span>" in self.content:  # INLINE_INHERITED_MEMB
            inherited = tuple(anchor for anchor, labels in self._labels.items() if "inherited" in labels)
            rows = [row for row in rows if not row.anchor.startswith(inherited)]
        return rows

    def _table_rows(self) -> Iterator[tuple[str, str]]:
        content = self.content
        position, last = content.find(b'class="memberdecls"'), content.rfind(b'<tr class="mem')
        while 0 <= position <= last and (row := _ROW.search(content, position)):
            # Doxygen 1.8.13 leaves an enum's row open when a description follows.
            position = content.find(b'<tr class="', row.end())
            markup = content[row.end() : position if position >= 0 else None].partition(b"</tr>")[0]
            yield decoded(row[1]), decoded(markup)

    @cached_property
    def _labels(self) -> dict[str, list[str]]:
        """The labels, such as `protected` or `strong`, of each member that has a section of its own."""
        pieces = _DETAILS.split(self.content)
        return {
            decoded(anchor): labels_in(decoded(details.partition(b'class="memdoc"')[0]))
            for anchor, details in zip(pieces[1::2], pieces[2::2], strict=True)
        }

    def _declared(self, markup: str, anchor: str, section: str, template: str) -> list[Row]:
        left, _, right = markup.partition("</td>")
        if not text_of(right[:200]) and not _NAME.search(right):
            if text_of(left).endswith("{"):
                self.unnamed.append(text_of(left).rstrip(" {"))
            left, right = _nested_field(left)
        lead = text_of(left)
        if lead.startswith("}") and self.unnamed:
            lead = self.unnamed.pop() + lead[1:]
        is_enum = lead in ("enum", "enum class", "enum struct") and not section.endswith(_VARIABLE_SECTIONS)
        head, brace, values = right.partition("{") if is_enum else (right, "", "")
        named = _NAME.search(head)
        page, anchor = self._place(named[1] if named else None, anchor)
        if not anchor:  # a class or a namespace
            return []
        access = self._access(section, anchor)
        rows = []
        within = name = ""
        if named:
            label, rest = text_of(named[2] or named[3] or ""), head[named.end() :]
            within, name = split_scope(label)
            kind: Kind = "enum" if is_enum else _kind(section, lead, text_of(rest))
            if lead == "enum" and "strong" in self._labels.get(anchor, ()):
                lead = "enum class"  # Doxygen 1.8 says so only in the label
            signature = _signature(kind, template, lead, name, rest)
            rows.append(
                Row(name, within, kind, signature, access, page, anchor, related=section == "related")
            )
            within = label
        if brace:
            rows += self._enum_values(values.rpartition("}")[0], within, access, page, anchor)
        return [row for row in rows if row.name and not row.name.startswith("@")]

    def _place(self, href: str | None, anchor: str) -> tuple[str, str]:
        return resolve(self.path, href) if href else (self.path, anchor)

    def _access(self, section: str, anchor: str) -> Access:
        if section[3:4] == "-" and section[:3] in _ACCESS_BY_SECTION:
            return _ACCESS_BY_SECTION[section[:3]]
        if section.endswith("-members") or section == "friends":
            return "public"
        return access_in(self._labels.get(anchor, ()))  # a group of the author's own may mix them

    def _enum_values(self, markup: str, enum: str, access: Access, page: str, anchor: str) -> Iterator[Row]:
        # Each value is on a line of its own, with the comma before it or, up to Doxygen 1.8, after it.
        for line in markup.split("\n"):
            named = _NAME.search(line)
            if named and not text_of(line[: named.start()]).strip(", "):
                qualifier, name = split_scope(text_of(named[2] or named[3] or ""))
                signature = f"{name} {text_of(line[named.end() :])}".rstrip(", ")
                place = resolve(self.path, named[1]) if named[1] else (page, anchor)
                yield Row(name, enum or qualifier, "enumvalue", signature, access, *place)


def _nested_field(cell: str) -> tuple[str, str]:
    """A field of an unnamed struct or union has its type and its name in one cell."""
    indent = "&#160;" * 3
    kind, _, name = cell.rpartition(indent)
    return (kind, name) if text_of(kind) else ("", "")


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


def _signature(kind: Kind, template: str, lead: str, name: str, rest_markup: str) -> str:
    """The declaration on one line, written alike whichever Doxygen listed it."""
    rest = text_of(rest_markup)
    joined = rest_markup.startswith("(") if kind == "define" else rest.startswith(("(", "[", ")"))
    if kind == "define" and joined:
        rest = rest[: rest.find(")") + 1]  # only some versions list a macro's body
    elif kind == "friend" and not lead.startswith("friend"):
        lead = f"friend {lead}"
    elif kind != "function" and joined and _POINTER_TO.search(lead):
        lead, rest = lead[:-1], f") {rest}"  # `int(*) f(int)` is `int(* f) (int)`
    signature = f"{template}{lead}".strip() + f" {name}{'' if joined else ' '}{rest}"
    return _ANONYMOUS_NUMBER.sub("@", signature.strip())


def inline_structs(path: str, content: bytes) -> Iterator[Row]:
    """With INLINE_SIMPLE_STRUCTS, a struct and its fields are a section of another page."""
    if b'<td class="fieldtype">' not in content:
        return
    pieces = _DETAILS.split(content)
    for anchor, details in zip(pieces[1::2], pieces[2::2], strict=True):
        struct = _INLINE_STRUCT.search(details)
        if not struct or not anchor.startswith(struct[1]):
            continue
        name, kind = text_of(decoded(struct[2])), _CLASS_KINDS[struct[1]]
        within, own_name = split_scope(name)
        yield Row(own_name, within, kind, f"{kind} {own_name}", "public", path, decoded(anchor))
        for field in decoded(details).split('<td class="fieldtype">')[1:]:
            cells = [*field.split("</td>", 3), "", ""]
            field_type, declarator, brief = map(text_of, cells[:3])
            field_name, place = _FIELD_NAME.match(declarator), _OWN_ANCHOR.search(cells[0])
            if field_name and field_name[0] and place:
                signature = _ANONYMOUS_NUMBER.sub("@", f"{field_type} {declarator}")
                yield Row(field_name[0], name, "variable", signature, "public", path, place[1], brief or None)
