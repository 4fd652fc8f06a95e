"""A normalized page cut into what it says itself, and what it only restates from elsewhere."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from scraper.doxygen.api.markup import text_of, without_tags
from scraper.doxygen.api.rows import is_template_row

# Stands between the hunks of a diff that has no base. It ends whatever section or table is open.
GAP = '<tr class="heading"></tr><!-- gap -->\n'

Role = Literal["row", "include", "area", "tooltip", "reference", "index", "section"]

_BODY_START = re.compile(r'<div class="header">|<div class="contents">')
_BODY_END = "<!-- start footer part -->"
_SECTION = re.compile(
    r'<a (?:id|name)="([^"<>]*+)"[^<>]*+></a>\n<h2 class="memtitle">([^\n]*+)'
    r'|<(?=h2 [^<>]{0,80}class="groupheader"|hr/>|!-- gap -->|/div><!-- contents)'
)
_FIELD = re.compile(r'<tr><td class="field(?:name|type)">\n?<a (?:id|name)="([^"<>]*+)"')
_FIELD_NAME = re.compile(r'<td class="fieldname">((?:[^<]|<(?!/td>))*+)')
_TOOLTIP = re.compile(r'<div class="ttc" [^\n]*+\n?')
_AREA = re.compile(r"<area [^<>]*+>\n?")
_INCLUDE = re.compile(r"<code>#(?:include|import) [^\n]*+(?<=</code><br />)\n")
_TABLE_ROW = re.compile(r'<tr class="(?:mem|separator|inherit_header|heading)')
_FURNITURE = re.compile(
    r'<div class="summary">(?:[^<]|<(?!/div>))*+|<h2 [^<>]{0,80}class="groupheader">(?:[^<]|<(?!/h2>))*+'
    r'|<div class="dynheader[^<>]*+>(?:[^<]|<(?!/div>))*+|<iframe (?:[^<]|<(?!/iframe>))*+'
    r'|<div class="SRStatus"[^<>]*+>[^<>]*+'
    r"|<h3>template&lt;&gt;(?:[^<]|<(?!/h3>))*+"
    r'|<li class="navelem">(?:[^<]|<(?!/li>))*+'
    r'|<span class="legend">(?:[^<]|<(?!/span>))*+|<a href="[^"<>#]*+#details">[^<>]*+'
    r'|<p><a href="[^"<>]*+">Go to the [^<>]*+|<a href="[^"<>]*+">Go to the documentation[^<>]*+'
)
_REFERENCES = re.compile(
    r'<p(?: class="reference">|>(?=(?:Reimplemented|Implemented|Implements) (?:in |from )?<a ))[^\n]*+\n?'
    r'|<dl(?: class="section examples">|><dt><b>Examples: )(?:[^<]|<(?!/dl>))*+(?:</dl>\n?)?'
)
_DEFINITION = re.compile(r'<p class="definition">[^\n]*+\n?')
_LINK = re.compile(r'<a [^<>]*?href="([^"<>]*+)"[^<>]*+>([^<>]*+)')
_HREF = re.compile(r' (?:href|src)="([^"<>]*+)"')
_EXTERNAL_LINK = re.compile(r'<a href="((?:https?|ftp|mailto):[^"<>]*+)"[^<>]*+>([^<>]*+)')
_UNSEEN = re.compile(r"<(script|style|title)\b(?:[^<]|<(?!/\1>))*+|<!--(?:[^-]|-(?!->))*+(?:-->)?")
_BLOCK = re.compile(r"<(?=(?:p|div|li|tr|h[1-6]|d[dt]|br|pre)\b)")
_INDEX_ITEM = re.compile(r'<(?=(?:li|tr|dd|dt|h3)\b|td(?: valign="top")?><a )')
_CODE_LINE = '<div class="line"'


class Item(NamedTuple):
    """Something restated. `key` is the link to what it is about, or else its first word."""

    role: Role
    key: str
    markup: str


class Section(NamedTuple):
    anchor: str
    title: str
    markup: str


class Outline(NamedTuple):
    """`frame` is the header and the footer; `main` is what belongs to no member."""

    frame: str
    main: str
    sections: list[Section]
    items: list[Item]


class Details(NamedTuple):
    """The parts of a member's section."""

    prototype: str
    description: str
    body: str
    references: list[Item]


def outline(page: str, *, is_index: bool) -> Outline:
    opening = _BODY_START.search(page)
    start, end = opening.start() if opening else 0, page.rfind(_BODY_END)
    end = end if end >= start else len(page)
    body, items = page[start:end], list[Item]()
    for role, pattern, sign in _LIFTED:
        if sign in body:
            items += (Item(role, _first_link(markup), markup) for markup in pattern.findall(body))
            body = pattern.sub("", body)
    main, sections = _cut_sections(_lift_rows(body, items))
    items += _references(main)
    main = _REFERENCES.sub("", main)
    if is_index:
        main, *entries = _INDEX_ITEM.split(main)
        items += (Item("index", text_of(f"<{entry}").partition(" ")[0], f"<{entry}") for entry in entries)
        items.append(Item("index", "", main))
        main = ""
    return Outline(page[:start] + page[end:], main, sections, items)


_LIFTED: tuple[tuple[Role, re.Pattern[str], str], ...] = (
    ("tooltip", _TOOLTIP, '<div class="ttc" '),
    ("area", _AREA, "<area "),
    ("include", _INCLUDE, "</code><br />"),
)


def _first_link(markup: str) -> str:
    link = _HREF.search(markup)
    return link[1] if link else ""


def _lift_rows(body: str, items: list[Item]) -> str:
    """A summary row, with its template line and its brief description, is one item."""
    starts = [row.start() for row in _TABLE_ROW.finditer(body)]
    kept, done, template = [], 0, ""
    for start, limit in zip(starts, [*starts[1:], len(body)], strict=False):
        end = body.find("</tr>", start, limit)
        if end < 0 and not body.startswith('<tr class="memdesc', limit):  # 1.8.13 leaves an enum's row open
            continue
        kept.append(body[done:start].strip("\n"))
        done = limit if end < 0 else end + len("</tr>")
        row = body[start:done]
        if not row.startswith('<tr class="mem'):
            continue
        if is_template_row(row):
            template += row
        elif row.startswith('<tr class="memdesc') and items and items[-1].role == "row":
            items[-1] = items[-1]._replace(markup=items[-1].markup + row)
        else:
            items.append(Item("row", _row_subject(row), template + row))
            template = ""
    return "".join([*kept, body[done:]])


def _row_subject(row: str) -> str:
    name_cell = row.partition("ItemRight")[2].partition(">")[2]
    if name_cell.startswith("<b>") or not name_cell:  # undocumented, so not linked
        return "#" + row.partition(":")[2].partition('"')[0].partition(" ")[0]
    return _first_link(name_cell)


def _cut_sections(body: str) -> tuple[str, list[Section]]:
    marks = list(_SECTION.finditer(body))
    main = [body[: marks[0].start()] if marks else body]
    sections: list[Section] = []
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), len(body)], strict=False):
        if mark[1] is None:
            main.append(body[mark.start() : end])
        else:
            title = text_of(mark[2].partition("</span>")[2]).removesuffix("()")
            sections += _with_fields(Section(mark[1], title, body[mark.end() : end]))
    return "".join(main), sections


def _with_fields(section: Section) -> Iterator[Section]:
    """An enum's values and an inline struct's fields are members too, each with a row of a table."""
    before, *rest = _FIELD.split(section.markup)
    kept = [before]
    for anchor, markup in zip(rest[::2], rest[1::2], strict=True):
        row, _, after = markup.partition("</td></tr>")
        name = _FIELD_NAME.search(row)
        title = text_of(name[1] if name else row.partition("</a>")[2].partition("</td>")[0])
        yield Section(anchor, title, '<div class="memdoc">' + row.partition('class="fielddoc">')[2])
        kept.append(after.lstrip("\n"))
    yield section._replace(markup="".join(kept))


def _references(markup: str) -> list[Item]:
    links = (link for listed in _REFERENCES.findall(markup) for link in _LINK.finditer(listed))
    return [Item("reference", link[1], link[0]) for link in links]


def details(section: Section) -> Details:
    prototype, _, rest = section.markup.partition('<div class="memdoc">')
    references = _references(rest)
    rest = _REFERENCES.sub("", rest)
    definition = _DEFINITION.search(rest)
    if not definition:
        return Details(prototype, rest, "", references)
    references.append(
        Item("reference", links_in(definition[0])[-1] if "href=" in definition[0] else "", definition[0])
    )
    return Details(prototype, rest[: definition.start()], rest[definition.end() :], references)


def links_in(markup: str) -> list[str]:
    return _HREF.findall(markup)


def lines_of(markup: str) -> list[str]:
    """What a reader sees, without Doxygen's own headings and captions. Code keeps its indentation."""
    markup = _FURNITURE.sub("", _UNSEEN.sub("", markup)).replace("</span>", "")
    markup = _EXTERNAL_LINK.sub(_with_address, markup).replace("</td>", " ").replace("</th>", " ")
    markup = _BLOCK.sub("\n<", markup.replace("&#160;", " ")).replace(_CODE_LINE, f"\0{_CODE_LINE}")
    lines = (
        line[1:].rstrip() if line.startswith("\0") else " ".join(line.split())
        for line in without_tags(markup).split("\n")
    )
    return [line for line in lines if line]


def _with_address(link: re.Match[str]) -> str:
    return link[2] if link[1] == link[2] else f"{link[2]} ({link[1]})"
