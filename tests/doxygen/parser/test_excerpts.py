"""The lines of a page that a diff shows."""

import random

import pytest
import unidiff

from scraper.doxygen.excerpts import as_excerpt
from scraper.doxygen.parser import read_page
from scraper.formats.markdown import plain_text
from tests.doxygen.parser.samples import pages_of, sample_site, section_named
from tests.support.tools import shared


def read_excerpt(path, pieces):
    return read_page(path, as_excerpt(pieces))


def test_the_first_users_diff_gives_the_row_and_the_section():
    [patch] = unidiff.PatchSet(shared("samples/diff-part-of-page.txt").read_text())
    pieces = [
        (hunk.target_start, "".join(line.value for line in hunk.target_lines()).encode()) for hunk in patch
    ]
    page = read_excerpt(patch.path, pieces)
    assert (page.kind, page.name, page.is_excerpt) == ("class", "armnn::Graph", True)
    [row] = (row for row in page.rows if row.name == "Print")
    assert row.signature == "Status Print(bool extended=false) const"
    section = section_named(page, "Print")
    assert (section.anchor, section.declaration) == (
        row.anchor,
        "Status Print ( bool extended = false) const",
    )
    assert any("extended" in line for line in section.body)


def test_an_excerpt_of_all_the_lines_declares_what_the_page_does(once):
    for path, content in pages_of(sample_site(once, "1.18.0")).items():
        if whole := read_page(path, content):
            part = read_excerpt(path, [(1, content)])
            assert (part.rows, part.includes, part.listing) == (whole.rows, whole.includes, whole.listing), (
                path
            )


def test_a_changed_word_shows_wherever_the_hunk_starts(once):
    lines = pages_of(sample_site(once, "1.9.4"))["classn_1_1W.html"].splitlines(keepends=True)
    chance = random.Random(3)
    for word in (
        b"Widget brief",
        b"Group words",
        b"Colours",
        b"green",
        b"second",
        b"a note",
        b"par text",
        b"Cap",
        b"raw",
    ):
        for number in (number for number, line in enumerate(lines) if word in line and b"title=" not in line):
            for start in (number, number - 3, number - chance.randrange(30)):
                piece = b"".join(lines[start : number + 4]).replace(word, b"zebra")
                page = read_excerpt("classn_1_1W.html", [(start + 1, piece)])
                docs = [
                    page.doc,
                    *page.member_groups.values(),
                    *(part.doc for part in page.rows + page.sections),
                ]
                words = [*map(plain_text, docs), *(mention.text for mention in page.mentions)]
                assert "zebra" in " ".join(words), (word, start)


@pytest.mark.parametrize("name", ["classes", "namespaces", "namespacemembers", "structA-members"])
def test_an_index_is_not_taken_for_the_scope_that_its_name_seems_to_have(name):
    assert read_excerpt(f"{name}.html", [(40, b"<li>run()</li>\n")]).kind == "index"
