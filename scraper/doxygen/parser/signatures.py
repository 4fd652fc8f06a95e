"""The declarations in one row of a summary table, written alike whichever Doxygen listed them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from scraper.doxygen.parser.tree import Node, attribute, on_one_line, style_of, text_of
from scraper.model.links import resolve
from scraper.model.markdown import plain_text
from scraper.model.pages import Page, Row
from scraper.model.qualified import split_scope
from scraper.model.symbols import Access, Kind

_INLINE_STRUCT = re.compile(r"(struct|union|class) (.+)")
_FIELD_NAME = re.compile(r"[\w$]++")
_POINTER_TO = re.compile(r"\((?:\w++::)*+[*&]\)$")
_ANONYMOUS_NUMBER = re.compile(r"@\d++")
MEMBER_ANCHOR = re.compile(r"g?a[0-9a-f]{32}")
_COMMENT = re.compile(r"""(?P<text>"(?:[^"\\]|\\.)*+"?|'\\?.')|/\*(?:.*?\*/|.*)|//.*|\\$""")
_INDENT = "\xa0" * 3

_ENUM_KEYWORDS = ("enum", "enum class", "enum struct")
_VARIABLE_SECTIONS = ("attribs", "var-members")
_ACCESS_BY_SECTION: dict[str, Access] = {"pub": "public", "pro": "protected", "pri": "private"}


class _Piece(NamedTuple):
    """Some text of a cell. A name is a link, or is bold and has an empty `href`; other text has None."""

    text: str
    href: str | None = None


def access_in(labels: Sequence[str]) -> Access:
    return "private" if "private" in labels else "protected" if "protected" in labels else "public"


class RowReader:
    """Reads the rows of one page, whose sections have been read: their labels tell what a row leaves out."""

    def __init__(self, page: Page) -> None:
        self._path = page.path
        self._labels = {section.anchor: section.labels for section in page.sections}
        self._values = {section.anchor: section.value for section in page.sections if section.value}
        self._unnamed: list[str] = []  # The keywords of the unnamed structs and unions that are open.

    def read(self, cells: list[Node], anchor: str, section: str, template: str) -> list[Row] | None:
        """None if the row lists a class, a namespace or anything else that has its own page."""
        lead, pieces = self._lead_and_rest(cells)
        head, values = _split_at(pieces, "{") if lead in _ENUM_KEYWORDS else (pieces, [])
        # A variable of an unnamed enum's type has the same lead, but no values.
        is_enum = lead in _ENUM_KEYWORDS and (bool(values) or not section.endswith(_VARIABLE_SECTIONS))
        name_at = next((place for place, piece in enumerate(head) if piece.href is not None), None)
        href = None if name_at is None else head[name_at].href
        page, anchor = resolve(self._path, href) if href else (self._path, anchor)
        if not anchor or (href and not section and not MEMBER_ANCHOR.match(anchor)):
            return None if name_at is not None else []
        access = self._access(section, anchor)
        rows, label = [], ""
        if name_at is not None:
            label, rest = on_one_line(head[name_at].text), _joined(head[name_at + 1 :])
            within, name = split_scope(label)
            kind: Kind = "enum" if is_enum else _kind(section, lead, rest.lstrip())
            if lead == "enum" and "strong" in self._labels.get(anchor, ()):
                lead = "enum class"  # Doxygen 1.8 says so only in the label.
            elif kind == "variable" and self._is_friend(anchor, lead, template):
                kind = "friend"
            elif lead == "using" and not rest.strip() and anchor in self._values:
                rest = f"= {self._values[anchor].lstrip().removeprefix('=')}"  # Too long for the row.
            signature = _signature(kind, template, lead, name, rest)
            rows.append(Row(name, within, kind, signature, access, page, anchor, None, section == "related"))
        rows += self._enum_values(values, label, access, (page, anchor))
        return [row for row in rows if row.name and not row.name.startswith("@")]

    def _lead_and_rest(self, cells: list[Node]) -> tuple[str, list[_Piece]]:
        """What stands before the name, and the name with what follows it."""
        lead, rest = text_of(cells[0]), _pieces(cells[1]) if len(cells) > 1 else []
        if not any(piece.href is not None or piece.text.strip() for piece in rest):
            if lead.endswith("{"):
                self._unnamed.append(lead.rstrip(" {"))
            lead, rest = _nested_field(_pieces(cells[0]))
        if lead.startswith("}") and self._unnamed:
            lead = self._unnamed.pop() + lead[1:]
        return lead, rest

    def _is_friend(self, anchor: str, lead: str, template: str) -> bool:
        """For a befriended class outside the table of friends."""
        is_class = lead == "class" or (lead == "struct" and bool(template))
        return is_class or "friend" in self._labels.get(anchor, ())

    def _access(self, section: str, anchor: str) -> Access:
        if section[3:4] == "-" and section[:3] in _ACCESS_BY_SECTION:
            return _ACCESS_BY_SECTION[section[:3]]
        if section.endswith("-members") or section == "friends":
            return "public"
        return access_in(self._labels.get(anchor, ()))  # A group of the author's own may mix them.

    def _enum_values(
        self, pieces: list[_Piece], enum: str, access: Access, enum_place: tuple[str, str]
    ) -> Iterator[Row]:
        previous = ""
        # Each value is on a line of its own, with the comma before it or, up to Doxygen 1.8, after it.
        for line in _lines(pieces):
            name_at = next((place for place, piece in enumerate(line) if piece.href is not None), None)
            if name_at is not None and not on_one_line(_joined(line[:name_at])).strip(", "):
                label, href = line[name_at]
                qualifier, name = split_scope(on_one_line(label))
                signature = f"{name} {on_one_line(_joined(line[name_at + 1 :]))}".rstrip(", ")
                place = resolve(self._path, href) if href else enum_place
                yield Row(name, enum or qualifier, "enumvalue", signature, access, *place, follows=previous)
                previous = name


def _pieces(cell: Node) -> list[_Piece]:
    pieces = []
    for part in cell.iter(include_text=True):
        tag = part.tag
        is_name = tag == "b" or (tag == "a" and style_of(part) in ("el", "elRef"))
        pieces.append(_Piece(part.text(), attribute(part, "href") if is_name else None))
    return pieces


def _joined(pieces: Sequence[_Piece]) -> str:
    return "".join([piece.text for piece in pieces])


def _split_at(pieces: list[_Piece], mark: str) -> tuple[list[_Piece], list[_Piece]]:
    for place, piece in enumerate(pieces):
        before, found, after = piece.text.partition(mark)
        if found and piece.href is None:
            return [*pieces[:place], _Piece(before)], [_Piece(after), *pieces[place + 1 :]]
    return pieces, []


def _lines(pieces: list[_Piece]) -> list[list[_Piece]]:
    """An enum's values up to the closing brace."""
    ends = [place for place, piece in enumerate(pieces) if "}" in piece.text]
    if ends:
        pieces = [*pieces[: ends[-1]], _Piece(pieces[ends[-1]].text.rpartition("}")[0])]
    lines: list[list[_Piece]] = [[]]
    for piece in pieces:
        first, *others = piece.text.split("\n")
        lines[-1].append(_Piece(first, piece.href))
        lines += ([_Piece(text)] for text in others)
    return lines


def _nested_field(pieces: list[_Piece]) -> tuple[str, list[_Piece]]:
    """A field of an unnamed struct or union has its type and its name in one cell."""
    for place in range(len(pieces) - 1, -1, -1):
        before, indent, after = pieces[place].text.rpartition(_INDENT)
        if indent:
            lead = on_one_line(_joined(pieces[:place]) + before)
            return (lead, [_Piece(after), *pieces[place + 1 :]]) if lead else ("", [])
    return "", []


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
        rest = on_one_line(_COMMENT.sub(lambda found: found["text"] or " ", rest))
    elif kind == "friend" and not lead.startswith("friend"):
        lead = f"friend {lead}"
    elif kind != "function" and joined and _POINTER_TO.search(lead):
        lead, rest = lead[:-1], f") {rest}"  # `int(*) f(int)` is `int(* f) (int)`.
    signature = f"{template}{lead}".strip() + f" {name}{'' if joined else ' '}{rest}"
    return _ANONYMOUS_NUMBER.sub("@", signature.strip())


def inline_struct_rows(page: Page) -> Iterator[Row]:
    """With INLINE_SIMPLE_STRUCTS, a struct is a section of another page, and its fields' sections follow."""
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
