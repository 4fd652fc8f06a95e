"""Damaged and enormous pages. A pattern worse than linear would make these run for hours."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scraper.analysis.changes.pagedelta import page_delta
from scraper.analysis.changes.symbols import member_changes
from scraper.doxygen.api.pages import read_page
from scraper.doxygen.api.site import collect
from scraper.model.symbols import Symbol

OPENING = b'<div class="title">B Class Reference</div><table class="memberdecls">'
ROW = b'<tr class="memitem:a1"><td>int</td><td class="memItemRight"><b>f</b>'
PIECES = [
    *(ROW, b"</tr>", b'<tr class="memdesc:a1">', b'<tr class="heading">', b"<td>enum </td>", b"<b>", b"</b>"),
    *(b'<a class="el" href="', b'<a id="a1"></a>\n<h2 class="memtitle">', b'<div class="memdoc">', b"<!--"),
    *(b'<li class="navelem">', b'<td class="fieldtype">', b'<p class="definition">', b'<div class="ttc" '),
    *(b"<code>#include &lt;", b"<script", b'<span class="permalink"><a href="#', b"<area ", b"<dl><dt>"),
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
]


def read_every_way(page):
    for name in ("classa_1_1_b.html", "a_8h.html"):
        members, _ = collect(filter(None, [read_page(name, page)]))
        assert msgspec.json.decode(msgspec.json.encode(members), type=list[Symbol]) == members
    changed = [msgspec.structs.replace(member, signature=f"{member.signature} x") for member in members[:3]]
    list(member_changes(members[:3], changed, bool))
    assert page_delta(page, page, False, False) == ([], [])
    page_delta(page, page + b"x", False, True)


@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_jumble_of_markup_is_read(pieces):
    read_every_way(OPENING + b"".join(pieces))


@pytest.mark.parametrize("piece", PIECES)
def test_a_huge_line_is_read(piece):
    huge = piece * (100_000 // len(piece))
    read_every_way(OPENING + ROW + b"(" + huge)
    read_every_way(b'<div class="title">' + huge + b" Class Reference</div>")


def test_a_huge_character_reference_stays_text():
    (_, member), _ = collect(
        [read_page("classB.html", OPENING + ROW + b" = &#" + b"9" * 5000 + b";</td></tr>")]
    )
    assert member.signature == "int f = &#" + "9" * 5000 + ";"


@pytest.mark.parametrize("name", ["index.html", "classB.js", "classB-members.html", "structure.html"])
def test_what_declares_nothing_gives_nothing(name):
    assert read_page(name, b'<div class="title">About us</div>') is None
