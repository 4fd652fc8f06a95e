"""Text from the docs stays text in every format, and the HTML report works in a real browser."""

import re

import msgspec
import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from scraper.changes.records import Change, FileCounts, Report, Summary, Unknown
from scraper.changes.render import render
from scraper.text import printable
from tests.support.browser import in_chromium

AWKWARD = [
    "vector<T> & <b>x</b>",
    "a `b` ``` | c",
    "\x1b[2J\x07\r\u202e",
    "*a* _b_ [c](d) ![e](f.png) &amp;",
    "</script><img src=x.png>{{ 7 * 7 }}",
    "one\n# two",
]
BREAKING = {"breaking": True, "level": "breaking", "rule": "symbol-removed"}


def report_of(changes, notes=(), unknown=(), name="1.0"):
    summary = Summary(FileCounts(900, 3, 1), sum(change.breaking for change in changes), list(notes))
    return Report(format=1, old=name, new="2.0", summary=summary, changes=changes, unknown=list(unknown))


def everywhere(text):
    """Return a report that has this text in every field that a site can fill."""
    diff = "@@ -1 +1 @@\n" + "\n".join(f"{mark}{line}" for mark in "-+" for line in text.split("\n"))
    changes = [
        Change(subject="member", change="changed", name=text, old=text, new=f"{text} x", files=[text]),
        Change(subject="class", change="added", name=text, new=text, members=[text]),
        Change(subject="include", change="added", name=text, new=text),
        Change(subject="page", change="changed", name=text, detail=text, diff=diff),
        Change(subject="file", change="renamed", name=text, old=text, new=text),
        Change(subject="page", change="removed", name=text, file=text, rule="header-removed"),
        Change(subject="class", change="removed", name=text, old=text, file=text, line=1, members=[text]),
        Change(subject="include", change="removed", name=text, old=text, file=text),
        Change(subject="member", change="added", name=text, new=text, file=text, line=2),
    ]
    return report_of(changes, [text], [Unknown(text, [text])], text)


def tags_and_text(page):
    tree = LexborHTMLParser(page)
    return {node.tag for node in tree.css("*")}, tree.body.text()


@pytest.mark.parametrize("text", AWKWARD)
def test_text_stays_text(text):
    report, harmless = everywhere(text), everywhere("word")
    shown = printable(text).replace("\n", "\\n")
    assert msgspec.json.decode(msgspec.json.encode(report), type=Report) == report

    plain = render(report, "text")
    assert plain == printable(plain)
    assert plain.count(shown) >= 12
    assert re.sub(r"\x1b\[[0-9;]+m", "", render(report, "text", colour=True)) == plain

    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tags, words = tags_and_text(markdown.render(render(report, "markdown")))
    assert tags == tags_and_text(markdown.render(render(harmless, "markdown")))[0]
    assert words.count(shown) >= 12

    tags, words = tags_and_text(render(report, "html"))
    assert tags == tags_and_text(render(harmless, "html"))[0]
    assert words.count(printable(text)) >= 12


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_a_long_report_keeps_what_breaks(format):
    changes = [Change(subject="class", change="changed", name=f"page{n}", diff="+word") for n in range(500)]
    changes += [Change(subject="member", change="removed", name=f"gone{n}", **BREAKING) for n in range(100)]
    brief, full = (render(report_of(changes), format, full=full) for full in (False, True))
    assert len(brief.splitlines()) <= 200
    assert brief.count("gone") == 100
    assert f"and {500 - len(re.findall(r'page[0-9]', brief))} more" in brief
    assert full.count("+word") == 500


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_breaks_that_do_not_fit_are_named_by_scope(format):
    changes = [
        Change(subject="member", change="removed", name=f"Box{n % 40}::gone{n}", old="void f()", **BREAKING)
        for n in range(600)
    ]
    changes += [Change(subject="file", change="added", name=f"file{n}") for n in range(9)]
    brief = render(report_of(changes), format)
    assert len(brief.splitlines()) <= 200
    assert (brief.count("gone"), brief.count("Box7::")) == (600, 1)


@pytest.mark.parametrize(
    ("name", "signature", "shown"),
    [
        ("a::Oven::Oven", "Oven(const Oven &other)", "a::Oven::Oven(const Oven &other)"),
        ("a::Oven::~Oven", "virtual ~Oven()", "virtual a::Oven::~Oven()"),
        ("list::node", "struct node * node", "struct node * list::node"),
        ("a::size", "int size = size_of(size)", "int a::size = size_of(size)"),
        ("a::B::operator()", "int operator()(int n)", "int a::B::operator()(int n)"),
    ],
)
def test_the_scope_stands_before_the_declared_name(name, signature, shown):
    change = Change(subject="member", change="added", name=name, new=signature)
    assert f"  + {shown}\n" in render(report_of([change]), "text")


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_a_change_with_a_line_shows_where_it_is(format):
    changes = [
        Change(subject="member", change="added", name="f", new="void f()", file="lib/a.h", line=12),
        Change(subject="member", change="added", name="g", new="void g()", file="lib/b.h"),
    ]
    shown = render(report_of(changes), format)
    assert "lib/a.h:12" in shown and ("lib/b.h" in shown) == (format == "html")


def test_a_folders_internal_break_never_looks_public():
    removed = {"subject": "member", "change": "removed", "folder": "old"}
    changes = [Change(name="f", **removed), Change(name="g", level="breaking", public=False, **removed)]
    rows = re.findall(
        r'data-level="(\w+)" data-changes="1"( data-public)?', render(report_of(changes), "html")
    )
    assert rows == [("safe", " data-public"), ("breaking", "")]


def test_the_report_in_a_browser(tmp_path):
    signatures = {"old": "void print() const", "new": "void print(bool all) const"}
    changes = [
        Change(subject="member", change="changed", name="Tree::print", **BREAKING, **signatures),
        Change(subject="class", change="removed", name="Fixture", level="breaking", public=False),
        Change(subject="page", change="changed", name="Guide", diff="@@ -1 +1 @@\n-an oak\n+an elm"),
        *everywhere(AWKWARD[4]).changes,
    ]
    file = tmp_path / "report.html"
    file.write_text(render(report_of(changes), "html"), encoding="utf-8")
    with in_chromium(file) as page:
        assert page.locator("figcaption b").inner_text() == "904"
        assert page.locator(".squares .unknown").count() == 1
        assert page.locator(".breaking mark").all_inner_texts() == ["bool all"]

        page.uncheck("[value=safe]")
        assert page.locator(".entry:visible b").all_inner_texts() == ["Tree::print", "Fixture"]
        page.check("#public")
        assert page.locator(".entry:visible b").all_inner_texts() == ["Tree::print"]
        page.check("[value=safe]")

        page.fill("#filter", "ELM")
        assert page.locator(".entry:visible b").all_inner_texts() == ["Guide"]
        assert not page.get_by_text("elm").is_visible()
        page.click(".entry:visible summary")
        assert page.locator(".entry:visible mark").all_inner_texts() == ["oak", "elm"]
        page.fill("#filter", "no such thing")
        assert page.inner_text("#count").startswith("Nothing matches. Without the search")

        backgrounds = set()
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert len(backgrounds) == 2
        page.fill("#filter", "")
