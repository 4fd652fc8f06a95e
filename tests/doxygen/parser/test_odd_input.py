"""Jumbled, enormous and deeply nested markup is read or refused, in linear time."""

from contextlib import suppress

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scraper.doxygen.excerpts import as_excerpt
from scraper.doxygen.parser import inferred_name, read_page
from scraper.errors import UnreadableError
from scraper.formats import markdown
from scraper.model.pages import Page
from tests.support.cpu import within_cpu_limit

TITLE = (
    b'<div class="header"><div class="headertitle"><div class="title">%b Class Reference</div></div></div>'
)
ROW = b'<tr class="memitem:a1"><td>int</td><td class="memItemRight"><b>f</b>'
PLACES = [
    b'<table class="memberdecls">' + ROW + b"(",
    b'<table class="memberdecls"><tr class="memitem:a1"><td>enum</td><td><b>E</b> {',
    b'<div class="memitem"><div class="memdoc">',
    b"<p>Inherits ",
]
PIECES = [
    *(ROW, b"</tr>", b'<tr class="memdesc:a1">', b'<tr class="heading">', b"<td>enum </td>", b"<b>", b"</b>"),
    *(b'<a class="el" href="', b'<a id="a1"></a>\n<h2 class="memtitle">', b'<div class="memdoc">', b"<!--"),
    *(b'<li class="navelem">', b'<td class="fieldtype">', b'<p class="definition">', b'<div class="ttc" '),
    *(b"<code>#include &lt;", b"<script", b'<span class="permalink"><a href="#', b"<area ", b"<dl><dt>"),
    *(b"<div>", b"<ul><li>", b"<table><tr><td colspan=99>", b'<div class="line">', b'<div class="memitem">'),
    *(b"<p>a<a class=el href=#a>b</a>.</p>", b"<tr><td>x</td></tr>", b'<div class="fragment">', b"<i>a</i>"),
    *(
        b"<",
        b"(",
        b"{",
        b"}",
        b"::",
        b'"',
        b"&quot;",
        b"&lt;",
        b"&#",
        b"9",
        b"_",
        b"\n",
        b" ",
        b"\xff",
        b"a::",
    ),
    *(b"`", b"` ``", b"/>", b"\\(", b"["),
]


def page_with(markup, title=b"B"):
    return TITLE % title + b'<div class="contents">' + markup + b"</div><!-- contents --></body></html>"


def read_every_way(content):
    inferred_name(content)
    for read in (
        lambda: read_page("classa_1_1_b.html", content),
        lambda: read_page("a_8h_source.html", content.replace(b"Class Reference", b""), whole=False),
        lambda: read_page("a_8h.html", as_excerpt([(1, content[:100]), (3, content[100:])])),
    ):
        with suppress(UnreadableError):
            page = read()
            assert msgspec.json.decode(msgspec.json.encode(page), type=Page) == page
            for doc in (page.doc, *(section.doc for section in page.sections)):
                markdown.plain_lines(doc)
                assert markdown.relinked(doc, str) == doc


@given(st.sampled_from(PLACES), st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_jumble_of_markup_gives_a_record_of_the_right_types(place, pieces):
    read_every_way(page_with(place + b"".join(pieces)))


def read_huge_lines(place):
    for piece in PIECES:
        huge = piece * (100_000 if len(piece) < 3 else 1000)
        read_every_way(page_with(place + huge) if place else page_with(b"", huge))


@pytest.mark.parametrize("place", [*PLACES, b""])
@pytest.mark.slow
def test_a_huge_line_takes_linear_time(place):
    within_cpu_limit(30, read_huge_lines, place)


def spin():
    while True:
        pass


def test_the_guard_fails_what_does_not_end():
    with pytest.raises(AssertionError, match="CPU time"):
        within_cpu_limit(2, spin)


def read_deep_pages():
    for depth in (1000, 500_000):
        with pytest.raises(UnreadableError, match="nested too deeply"):
            read_page("classB.html", page_with(b"<div>" * depth + b"x" + b"</div>" * depth))


def test_a_page_that_is_nested_too_deeply_is_refused():
    within_cpu_limit(10, read_deep_pages)


def test_a_page_with_a_block_of_zeros_is_refused():
    with pytest.raises(UnreadableError, match="damaged"):
        read_page("classB.html", page_with(bytes(512)))
