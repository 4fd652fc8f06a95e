"""A page gives the same record however it was saved, and a cut one gives none."""

import random

import msgspec
import pytest
from bs4 import BeautifulSoup
from lxml import etree, html

from scraper.doxygen.noise.normalize import normalize_file
from scraper.doxygen.parser import markup_to_read, read_markup, read_page
from scraper.doxygen.parser.shortcuts import essentials
from scraper.errors import UnreadableError
from tests.doxygen.parser.samples import pages_of, sample_site

WRITERS = {
    "lxml": lambda page: html.tostring(html.document_fromstring(page).getroottree()),
    "lxml as XML": lambda page: etree.tostring(html.document_fromstring(page), encoding="utf-8"),
    "beautifulsoup4": lambda page: BeautifulSoup(page, "html.parser").encode(),
    "beautifulsoup4 on lxml": lambda page: BeautifulSoup(page, "lxml").encode(formatter="html"),
    "Windows": lambda page: b"\xef\xbb\xbf" + page.replace(b"\n", b"\r\n"),
}


@pytest.fixture(
    scope="module", params=["1.9.1", "1.18.0", "armnn-published 22.05", "cmsis-nn v7.0.0", "tinyxml2 6.0.0"]
)
def pages(request, once, site):
    if " " not in request.param:
        return pages_of(sample_site(once, request.param))
    files = sorted(site(*request.param.split()).glob("*html"))
    files = [file for file in files if file.stat().st_size < 100_000]
    return {file.name: file.read_bytes() for file in random.Random(1).sample(files, 25)}


def spaced_alike(value):
    """beautifulsoup4 shortens the space between two tags, and so the indentation of code."""
    if isinstance(value, str):
        return " ".join(value.split())
    if isinstance(value, dict):
        return {key: spaced_alike(part) for key, part in value.items()}
    return list(map(spaced_alike, value)) if isinstance(value, list | tuple) else value


@pytest.mark.filterwarnings("ignore::bs4.XMLParsedAsHTMLWarning")
@pytest.mark.parametrize("writer", WRITERS)
def test_a_page_that_was_written_again_gives_the_same_record(pages, writer):
    for path, content in pages.items():
        before, after = (read_page(path, page) for page in (content, WRITERS[writer](content)))
        if writer.startswith("beautifulsoup4"):
            before, after = (spaced_alike(msgspec.to_builtins(page)) for page in (before, after))
        assert after == before, path


def content_of(page):
    """All but what `whole` adds, and the numbers of lines."""
    if page:
        page.frame, page.generator = [], None
        page.mentions = [mention for mention in page.mentions if mention.kind == "compound"]
        page.listing = page.listing and page.listing.lines
        for section in page.sections:
            section.body, section.mentions, section.defined_in = [], [], None
    return page


def test_a_quick_reading_and_a_normalized_page_have_the_same_content(pages):
    for path, content in pages.items():
        whole = content_of(read_page(path, content))
        assert content_of(read_page(path, content, whole=False)) == whole, path
        normalized = content_of(read_page(path, normalize_file(path, content).content))
        if whole:  # A diagram has lost its coordinates.
            normalized.bases = whole.bases
        assert normalized == whole, path


def check_shortcuts(pages):
    for path, content in pages.items():
        if markup := markup_to_read(path, content):
            assert read_markup(path, markup) == read_markup(path, content), path


@pytest.mark.filterwarnings("ignore::bs4.XMLParsedAsHTMLWarning")
@pytest.mark.parametrize("writer", [None, "lxml", "beautifulsoup4", "Windows"])
def test_the_shortcuts_change_no_record(pages, writer):
    check_shortcuts({path: WRITERS[writer](page) for path, page in pages.items()} if writer else pages)


@pytest.mark.parametrize("version", ["1.9.1", "1.18.0"])
@pytest.mark.parametrize("tree", ["YES", "NO"])
def test_the_shortcuts_change_no_record_of_other_layouts(once, version, tree):
    settings = {"SEPARATE_MEMBER_PAGES": "YES", "GENERATE_TREEVIEW": tree, "HAVE_DOT": "YES"}
    check_shortcuts(pages_of(sample_site(once, version, **settings)))


def test_the_shortcuts_cut_what_they_are_meant_to(site):
    page = (site("armnn", "23.11") / "classarmnn_1_1_addition_layer.html").read_bytes()
    parts = [
        b'class="separator:',
        b" inherit ",
        b'class="definition"',
        b'class="reference"',
        b'class="fragment"',
    ]
    assert [part for part in parts if page.count(part) <= 10 * essentials(page).count(part)] == []


@pytest.mark.parametrize("release", ["armnn-published 22.05", "armnn 23.11"])
def test_the_shortcuts_take_the_tooltips_out_of_a_listing(site, release):
    """They state line numbers of other files, so with them a listing would be read again in each release."""
    [file] = site(*release.split()).glob("_tensor_8hpp_source.*html")
    assert b'class="ttc"' in file.read_bytes()
    assert b'class="ttc"' not in essentials(file.read_bytes())


def test_a_cut_page_is_unreadable_or_whole_in_content(pages):
    chance, refused = random.Random(2), 0
    for path, content in pages.items():
        whole = content_of(read_page(path, content))
        if (
            not whole or whole.kind == "prose" or path in ("deprecated.html", "todo.html")
        ):  # No name tells that these were Doxygen's.
            continue
        size = len(content)
        for end in (
            0,
            chance.randrange(400),
            *chance.sample(range(size), 6),
            *chance.sample(range(size - 600, size), 6),
        ):
            try:
                assert content_of(read_page(path, content[:end])) == whole, (path, end)
            except UnreadableError as error:
                assert str(error) in ("it is cut short", "it is empty")
                refused += 1
    assert refused > 100


def test_a_cut_page_that_a_tool_closed_is_still_cut(once):
    content = pages_of(sample_site(once, "1.9.1"))["classn_1_1W.html"]
    with pytest.raises(UnreadableError, match="cut short"):
        read_page("classn_1_1W.html", WRITERS["lxml"](content[: len(content) // 2]))


def test_a_footer_that_does_not_close_the_page_is_no_cut(once):
    content = pages_of(sample_site(once, "1.9.1"))["classn_1_1W.html"]
    assert read_page("classn_1_1W.html", content.partition(b"<!-- start footer")[0] + b"Ours").rows


@pytest.mark.parametrize("name", ["index.html", "classB.js", "structure.html", "classic.html"])
def test_what_is_not_doxygens_gives_nothing(name):
    assert read_page(name, b'<html><body><div class="title">About us</div></body></html>') is None
