"""Sorts the lists that Doxygen generates, whose order or layout shifts when something else is added."""

import re
from itertools import groupby

MEMBER_INDEX_MARKS = (b'\n: <a class="el"', b'&#160;:&#160;<a class="el"')

_LINK = rb'<a class="el[^<>]*+>[^<]*+</a>'
_CROSS_REFERENCES = re.compile(
    rb'(<p(?: class="reference">[^<\n]*+|>(?:Reimplemented in|Implemented in|Inherited by) ))'
    rb"(%b(?:(?:, and |, | and )%b)++)(?=\.</p>)" % (_LINK, _LINK)
)
_LINKS = re.compile(_LINK)
_INDEX_ENTRY = re.compile(rb"(<li>[^<\n]*+(?:\n: |(?<=&#160;:&#160;)))(%b(?:\n?, %b)*+)" % (_LINK, _LINK))
_INDEX_ENTRIES = re.compile(rb"(?:<li>[^<]*+(?:%b[^<]*+)++</li>\n)++" % _LINK)
_ENTRY_NAME = re.compile(rb"<li>([^<\n(]*?)(?:\(|\n|&#160;)")
_MEMBER_ANCHOR = re.compile(rb'#g?a[0-9a-f]{32}(?=")')
_ROW_NAME = re.compile(rb' *+(<tr[^<>]*+><td class="entry">.*?)<a class="el" href="[^<>]*+>([^<]*+)</a>')
_CLASS_CELL = re.compile(
    rb'<td valign="top"><a class="el"[^<>]*+>([^<]*+)</a>(?: \(%b\))?+[^<]*+</td>'
    rb'|<td rowspan="2" valign="bottom"><a name="letter_([^"<>]*+)"></a><table [^<>]*+><tr><td>'
    rb'<div class="ah">[^<]*+</div></td></tr></table>\s*+</td>' % _LINK
)
_EMPTY_CELLS = re.compile(rb"(?:</?tr>|<td></td>|\s)*+")
_CLASS_TABLE = b'<table class="classindex">\n'
_GRAPH_TABLE = b'<table border="0" cellspacing="10" cellpadding="0">\n'
_TOOLTIPS = re.compile(rb'<div class="ttc" [^\n]*+\n?(?:<div class="ttc" [^\n]*+\n?)*+')


def without_overload_links(body: bytes) -> bytes:
    """Make the links in an index of members lead to pages, and not to anchors.

    The index has one link for all overloads of a name, and which of them Doxygen picks is chance.
    """

    def to_pages(entry: re.Match[bytes]) -> bytes:
        return _MEMBER_ANCHOR.sub(b"", entry[0])

    return _INDEX_ENTRY.sub(to_pages, body) if _is_member_index(body) else body


def sort_tooltips(body: bytes) -> bytes:
    first = body.find(b'<div class="ttc" ')
    return body if first < 0 else body[:first] + _TOOLTIPS.sub(_sorted_tooltips, body[first:])


def sort_cross_references(body: bytes) -> bytes:
    """Sort the links in the sentences that begin with "Referenced by", "Implemented in" and the like."""
    return _CROSS_REFERENCES.sub(_sorted_links, body)


def sort_index(body: bytes) -> bytes:
    """Sort the parts of an index page that Doxygen leaves in no stable order."""
    if _is_member_index(body):
        body = _INDEX_ENTRIES.sub(_sorted_entries, _INDEX_ENTRY.sub(_sorted_links, body))
    if b'<td class="entry">' in body:
        body = _sort_namesakes(body)
    return _sort_graphs(_sort_classes(body))


def _is_member_index(body: bytes) -> bool:
    return any(mark in body for mark in MEMBER_INDEX_MARKS)


def _sorted_links(found: re.Match[bytes]) -> bytes:
    separator = b"\n, " if found[1].endswith(b"\n: ") else b", "
    return found[1] + separator.join(sorted(_LINKS.findall(found[2])))


def _sorted_entries(found: re.Match[bytes]) -> bytes:
    """Sort neighbouring entries whose names differ at most in case, since Doxygen sorts those as equal."""

    def name(entry: bytes) -> object:
        named = _ENTRY_NAME.match(entry)
        return named[1].lower() if named else object()

    entries = (entry + b"</li>\n" for entry in found[0].split(b"</li>\n")[:-1])
    return b"".join(entry for _, namesakes in groupby(entries, name) for entry in sorted(namesakes))


def _sorted_tooltips(found: re.Match[bytes]) -> bytes:
    *lines, rest = found[0].split(b"\n")
    whole = found[0].count(b"</div></div>\n") == len(lines)
    return b"\n".join([*sorted(lines), rest]) if whole else found[0]


def _sort_namesakes(body: bytes) -> bytes:
    """Sort neighbouring rows of the same name and depth, such as overloads or classes of two namespaces."""

    lines = body.split(b"\n")
    names = [found and found.groups() for found in map(_ROW_NAME.match, lines)]
    start = 0
    for end, name in enumerate([*names, None]):
        if name is None or name != names[start]:
            if end - start > 1:
                lines[start:end] = sorted(lines[start:end])
            start = end
    return b"\n".join(lines)


def _sort_classes(body: bytes) -> bytes:
    """Rewrite the class index as one sorted column.

    Up to Doxygen 1.8.20 it has five columns, so one new class moves every cell.
    """
    before, opening, rest = body.partition(_CLASS_TABLE)
    table, closing, after = rest.partition(b"</tr>\n</table>")
    if not closing or not _EMPTY_CELLS.fullmatch(_CLASS_CELL.sub(b"", table)):
        return body
    cells = sorted(
        (cell[2] or (cell[1] or b"").partition(b"&lt;")[0].rpartition(b"::")[2].lower(), not cell[2], cell[0])
        for cell in _CLASS_CELL.finditer(table)
    )
    rows = b"</tr>\n".join(b"<tr>" + cell for _, _, cell in cells)
    return before + opening + rows + closing + after if cells else body


def _sort_graphs(body: bytes) -> bytes:
    """Sort the graphs on the page of the class hierarchy."""
    before, opening, rest = body.partition(_GRAPH_TABLE)
    table, closing, after = rest.partition(b"</table>")
    *rows, tail = table.split(b"</tr>\n")
    if not closing or not all(b'="inherit_graph_' in row for row in rows):
        return body
    return before + opening + b"</tr>\n".join([*sorted(rows), tail]) + closing + after
