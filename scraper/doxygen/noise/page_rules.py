"""Lists and applies the rules that remove noise, such as build dates and line numbers, from pages.

Doxygen escapes `<` and `>` in what authors write, and the patterns here match only in its own markup, so text
that merely looks like noise is safe. Most of the time goes into passes over the page. So each pattern starts
with fixed bytes, and a rule is not tried on a kind of page that can't have its noise.
"""

import re
from collections.abc import Callable, Container
from enum import Flag, auto
from functools import partial

from scraper.doxygen.graphs.maps import sort_inline_maps
from scraper.doxygen.noise import anchors, lists, stamps

_Edit = Callable[[bytes], bytes]


class _Kind(Flag):
    """The kinds of page that a rule can be limited to. `PROSE` is any page but source code or an index."""

    LISTING = auto()
    INDEX = auto()
    PROSE = auto()
    ANY = LISTING | INDEX | PROSE


_CONTENTS = b'<div class="contents">'
_LISTING = re.compile(rb'\s*+<a href="[^"<>]*+">[^<]*+</a><div class="fragment">')
_INDEX_MARKS = (
    b'<table class="directory">',
    b'class="classindex"',
    b'="inherit_graph_',
    *lists.MEMBER_INDEX_MARKS,
)
_INDEX_MARK_WITHIN = 8192
# An object, unlike a frame, takes the size of the SVG in it.
_DRAWING = rb'<object type="image/svg+xml" data="\1.svg"></object>'


def _drop(pattern: bytes, start: bytes = b"") -> _Edit:
    """Return an edit that removes each match of `pattern`, but keeps the text of its groups.

    The edit begins at the first occurrence of `start`. It splits and joins, to avoid a Python call for each
    match.
    """
    split = re.compile(pattern).split

    def edit(body: bytes) -> bytes:
        first = body.find(start)
        parts = split(body[first:]) if first >= 0 else []
        return b"".join([body[:first], *filter(None, parts)]) if len(parts) > 1 else body

    return edit


def _swap(old: bytes, new: bytes) -> _Edit:
    return lambda body: body.replace(old, new)


def _replace(pattern: bytes, new: bytes) -> _Edit:
    return partial(re.compile(pattern).sub, new)


_LINE_OF_LISTING = (
    rb'<a (?:id="l\d++" )?+name="l\d++"></a><span class="lineno">'
    rb'(?: *+\d++|(<a class="line[^<>]*+>) *+\d++(</a>))</span>(?:&#160;)?+'
)
_LINK_TO_LINE = rb'#l\d{5,}+(")(?=>| \w++=")(?:(>)\d++(</a>)|(>[^<>:]*+):\d++(</a></div>))?+'
# These are "Definition at line 9 of file a.h" in English, and in other languages in either order.
# The link to the line goes only if the link to the file has the same page.
_ENGLISH_DEFINITION = (
    rb'<p class="definition">Definition at line '
    rb'(?:<a (?:class="el" )?+href="([^"#<>]*+)#l\d++">\d++</a> of file '
    rb'(?=<a class="el" href="\1"|[^<])|\d++ of file )'
)
_LINE_THEN_FILE = (
    rb'<p class="definition">[^<>]*+<a class="el" href="([^"#<>]*+)#l\d++">\d++</a>[^<>]*+'
    rb'(<a class="el" href="\1">[^<>]++</a>)[^<>]*+(?=</p>)'
)
_FILE_THEN_LINE = (
    rb'<p class="definition">[^<>]*+(<a class="el" href="([^"#<>]*+)">[^<>]++</a>)[^<>]*+'
    rb'<a class="el" href="\2#l\d++">\d++</a>[^<>]*+(?=</p>)'
)
_FRAME = (
    rb'<iframe scrolling="no"(?: loading="lazy")?+ frameborder="0" src="([^"<>]*)\.svg"'
    rb'(?: width="[\d%]++" height="[\d%]++")?+><p><b>[^<>]*+</b></p></iframe>\n*+'
)
_GRAPH_PICTURE = (
    rb'<img src="([^"<>]*(?:__incl|__inherit__graph|__coll__graph|_i?cgraph|dir_[0-9a-f]{32}_dep)'
    rb'|(?:[^"<>]*/)?inherit_graph_[^"<>/]*)\.(?:png|gif|jpg)" border="0"[^<>]*+>'
)
_ARROW = (
    rb'<span id="arr_[\d_]++" class="arrow"[^<>]*+>(?:&#\d++;|<span class="arrowhead \w++"></span>)</span>'
)
_ROW = (
    rb'(<tr)(?: id="row_[\d_]++"| bgcolor="#f0f0f0")?+(?: class="(?:even|odd)")?+'
    rb'(?: style="display:none;")?+(?=><td class="entry")'
)
_FOLDING = rb' id="(?:arr|img)_[\d_]++"| onclick="(?:dynsection\.)?toggleFolder\(\'[\d_]++\'\)"'
_INDEX_OR_PROSE = _Kind.INDEX | _Kind.PROSE
_LISTING_OR_PROSE = _Kind.LISTING | _Kind.PROSE


_STAMP_RULES = (
    ("project-version", stamps.without_project_version),
    ("build-date", stamps.without_build_date),
    ("generator-version", stamps.without_generator_version),
)
_BODY_RULES: tuple[tuple[str, _Kind, _Edit], ...] = (
    ("line-numbers", _LISTING_OR_PROSE, _drop(_LINE_OF_LISTING)),
    (
        "line-numbers",
        _Kind.PROSE,
        _drop(rb'<span class="lineno"> *+\d++</span>(?:&#160;)?', b'<span class="lineno">'),
    ),
    (
        "line-numbers",
        _LISTING_OR_PROSE,
        _drop(
            rb'(<div) class="foldopen" id="foldopen\d++"(?: data-\w++="[^"<>]*+")*+', b'<div class="foldopen"'
        ),
    ),
    (
        "line-numbers",
        _Kind.PROSE,
        _replace(_ENGLISH_DEFINITION, b'<p class="definition">Definition in file '),
    ),
    ("line-numbers", _Kind.PROSE, _replace(_LINE_THEN_FILE, rb'<p class="definition">\2')),
    ("line-numbers", _Kind.PROSE, _replace(_FILE_THEN_LINE, rb'<p class="definition">\1')),
    ("line-numbers", _LISTING_OR_PROSE, _drop(_LINK_TO_LINE)),
    (
        "line-numbers",
        _LISTING_OR_PROSE,
        _drop(rb"(</b> [^<>:]*+):\d++(</div></div>)", b'<div class="ttdef">'),
    ),
    (
        "line-numbers",
        _Kind.PROSE,
        _drop(rb'(<p class="definition">[^<>\d]*+)\d++ ', b'<p class="definition">'),
    ),
    ("graph-frames", _INDEX_OR_PROSE, _replace(_FRAME, _DRAWING)),
    ("graph-frames", _INDEX_OR_PROSE, _swap(b'<div class="zoom"><object', b'<div class="center"><object')),
    ("graph-copies", _INDEX_OR_PROSE, _replace(_GRAPH_PICTURE, _DRAWING)),
    ("maps", _INDEX_OR_PROSE, sort_inline_maps),
    ("index-rows", _Kind.INDEX, _drop(_ROW)),
    ("index-rows", _Kind.INDEX, _replace(_ARROW, b'<span class="arrow">&#160;</span>')),
    ("index-rows", _Kind.INDEX, _drop(_FOLDING)),
    ("index-rows", _Kind.INDEX, _drop(rb'<div class="levels">[^<>]*+(?:<span[^<>]*+>\d++</span>)++\]</div>')),
    ("index-rows", _Kind.INDEX, _drop(rb'(<dl class="classindex) (?:even|odd)', b'<dl class="classindex ')),
    (
        "index-rows",
        _Kind.PROSE,
        _drop(rb'(<tr class="markdownTableRow)(?:Even|Odd)', b'<tr class="markdownTableRow'),
    ),
    (
        "overload-counters",
        _Kind.PROSE,
        _drop(rb' <span class="overload">\[\d++/\d++\]</span>', b' <span class="overload">'),
    ),
    ("overload-links", _Kind.INDEX, lists.without_overload_links),
    ("counted-anchors", _Kind.PROSE, anchors.without_counted_anchors),
    ("anonymous-names", _Kind.ANY, anchors.without_anonymous_numbers),
    ("list-order", _LISTING_OR_PROSE, lists.sort_tooltips),
    ("list-order", _Kind.PROSE, lists.sort_cross_references),
    ("list-order", _Kind.INDEX, lists.sort_index),
    ("navigation-index", _Kind.PROSE, _drop(rb'<a href="doxygen_crawl\.\w++"(?:/>|></a>)\n?')),
)
_RULES_BY_KIND = {
    kind: [(name, edit) for name, kinds, edit in _BODY_RULES if kind & kinds]
    for kind in (_Kind.LISTING, _Kind.PROSE, _Kind.ANY)
}


def normalize_page(page: bytes, disabled: Container[str] = ()) -> bytes:
    """Return a page, or some lines of one, without build dates, line numbers and other noise.

    `disabled` names the rules to skip.
    """
    header, body, footer = stamps.split_page(page)
    for name, stamp_rule in _STAMP_RULES:
        if name not in disabled:
            header, footer = stamp_rule(header, footer)
    for name, edit in _RULES_BY_KIND[_kind_of(body)]:
        if name not in disabled:
            body = edit(body)
    return b"".join([header, body, footer])


def _kind_of(body: bytes) -> _Kind:
    """Return the kind of a page, which selects the rules to try on it.

    An index gets all rules, since it may have prose around it. So do loose lines, which could be from any
    page.
    """
    start = body.find(_CONTENTS)
    if start < 0:
        return _Kind.ANY
    start += len(_CONTENTS)
    if _LISTING.match(body, start):
        return _Kind.LISTING
    opening = body[start : start + _INDEX_MARK_WITHIN]
    return _Kind.ANY if any(mark in opening for mark in _INDEX_MARKS) else _Kind.PROSE
