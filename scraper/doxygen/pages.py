"""The noise rules for pages.

Doxygen escapes `<` and `"` in what authors write. Every pattern here needs one of them as markup, so
text that only looks like noise is safe. Each pattern starts with fixed bytes, which is what makes it fast.
"""

import re
from collections.abc import Callable, Container

from scraper.doxygen import stamps
from scraper.doxygen.anchors import without_counted_anchors
from scraper.doxygen.maps import sort_inline_maps

_Edit = Callable[[bytes], bytes]

_SIGNATURE = re.compile(
    rb'<!-- end header part -->|content="Doxygen|<!-- [^<>]{0,40} Doxygen[ \d.]{0,20} -->'
)
_HEAD_SIZE = 1 << 16


def _drop(pattern: bytes) -> _Edit:
    """Remove each match but for its groups. Splitting and joining does that without a Python call a match."""
    split = re.compile(pattern).split
    return lambda body: b"".join(filter(None, split(body)))


_listing_numbers = _drop(
    rb'<a (?:id="l\d++" )?name="l\d++"></a><span class="lineno">'
    rb'(?: *+\d++|(<a class="line[^<>]*+>) *+\d++(</a>))</span>(?:&#160;)?'
)
_bare_listing_numbers = _drop(rb'<span class="lineno"> *+\d++</span>(?:&#160;)?')
_fold_numbers = _drop(rb' id="foldopen\d++"')
_line_links = _drop(rb'#l\d{5,}+(")(?:(>)\d++(</a>)|(>[^<>:]*+):\d++(</a></div>))?')
_unlinked_tooltip_numbers = _drop(rb"(</b> [^<>:]*+):\d++(</div></div>)")
_unlinked_definitions = _drop(rb'(<p class="definition">[^<>\d]*+)\d++ ')
_frame_sizes = _drop(rb'(\.svg") width="[\d%]++" height="[\d%]++"(><p><b>[^<>]*+</b></p></iframe>)\n*+')
_row_marks = _drop(
    rb'(<tr)(?: id="row_[\d_]++"| bgcolor="#f0f0f0")?(?: class="(?:even|odd)")?(?: style="display:none;")?'
    rb'(?=><td class="entry"|><td class="markdownTableBody)'
)
_folder_marks = _drop(rb' id="(?:arr|img)_[\d_]++"| onclick="(?:dynsection\.)?toggleFolder\(\'[\d_]++\'\)"')
_other_stripes = _drop(rb'(class="(?:classindex|markdownTableRow))(?: even| odd|Even|Odd)(")')
_overload_counters = _drop(rb' ?<span class="overload">\[\d++/\d++\]</span>')
_anonymous_numbers = _drop(rb"(@)(?<=[> :]@)\d++(?=[<: ])")
_TOOLTIPS = re.compile(rb'<div class="ttc" [^\n]*+\n?(?:<div class="ttc" [^\n]*+\n?)*+')
_GRAPH_FRAME = re.compile(rb'(frameborder="0" src="[^"<>]*)\.svg(?="(?: width|><p><b>))')


def is_doxygen_page(content: bytes) -> bool:
    head = content[:_HEAD_SIZE]
    return b"<!-- end header part -->" in head or _SIGNATURE.search(head) is not None


def _without_line_numbers(body: bytes) -> bytes:
    if b'<span class="lineno">' in body:
        body = _listing_numbers(body)
        if b'<span class="lineno">' in body:
            body = _bare_listing_numbers(body)
        if b'<div class="foldopen"' in body:
            body = _fold_numbers(body)
    body = _line_links(body)
    if b'<div class="ttdef">' in body:
        body = _unlinked_tooltip_numbers(body)
    return _unlinked_definitions(body)


def _sort_tooltips(body: bytes) -> bytes:
    def in_order(found: re.Match[bytes]) -> bytes:
        lines = found[0].split(b"\n")
        whole = all(line.endswith(b"</div></div>") for line in lines[:-1])
        return b"\n".join([*sorted(lines[:-1]), lines[-1]]) if whole else found[0]

    return _TOOLTIPS.sub(in_order, body) if b'<div class="ttc" ' in body else body


def _without_frame_sizes(body: bytes) -> bytes:
    if b"</b></p></iframe>" not in body:
        return body
    return _frame_sizes(body).replace(b'<div class="zoom"><iframe', b'<div class="center"><iframe')


def _frames_to_dot(body: bytes) -> bytes:
    return _GRAPH_FRAME.sub(rb"\1.dot", body) if b"</b></p></iframe>" in body else body


def _without_row_marks(body: bytes) -> bytes:
    if b'<td class="entry"' in body:
        body = _row_marks(body)
        if b"toggleFolder" in body:
            body = _folder_marks(body)
    return _other_stripes(body) if b'"markdownTableRow' in body or b'"classindex' in body else body


def _without_overload_counters(body: bytes) -> bytes:
    return _overload_counters(body) if b'<span class="overload">' in body else body


def _without_anonymous_numbers(body: bytes) -> bytes:
    return _anonymous_numbers(body) if b"@" in body else body


def _sorted_maps(body: bytes) -> bytes:
    return sort_inline_maps(body) if b'usemap="#' in body else body


_STAMP_RULES = (
    ("project-version", stamps.without_project_version),
    ("build-date", stamps.without_build_date),
    ("generator-version", stamps.without_generator_version),
)
_BODY_RULES: tuple[tuple[str, _Edit], ...] = (
    ("line-numbers", _without_line_numbers),
    ("graph-frames", _without_frame_sizes),
    ("svg-graphs", _frames_to_dot),
    ("maps", _sorted_maps),
    ("index-rows", _without_row_marks),
    ("overload-counters", _without_overload_counters),
    ("counted-anchors", without_counted_anchors),
    ("anonymous-names", _without_anonymous_numbers),
    ("tooltip-order", _sort_tooltips),
)


def normalize_page(page: bytes, disabled: Container[str] = ()) -> bytes:
    """A page, or some lines of one, without its noise."""
    header, body, footer = stamps.split_page(page)
    for name, stamp_rule in _STAMP_RULES:
        if name not in disabled:
            header, footer = stamp_rule(header, footer)
    for name, rule in _BODY_RULES:
        if name not in disabled:
            body = rule(body)
    return header + body + footer
