"""Text stays text. The judge is a real Markdown reader."""

import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from scraper.doxygen.parser import read_page
from scraper.formats import markdown
from tests.doxygen.parser.test_odd_input import page_with

READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
TEXTS = st.lists(
    st.sampled_from([*"ab1 *_`|<>[]()#-+=!~\\&$.:", "```", "&amp;", "<T>", "1. ", "](x)", "---"]),
    min_size=1,
    max_size=6,
).map(lambda parts: html.escape("".join(parts)))
INLINE_FORMS = [
    "%s",
    "%s",
    "<b>%s</b>",
    "<em>%s</em>",
    "<code>%s</code>",
    '<a href="x.html">%s</a>',
    "%s<br/>",
]
BLOCK_FORMS = [
    *("<p>%s</p>", "<ul><li>%s</li></ul>", "<ol><li><p>x</p>%s</li></ol>", "<blockquote>%s</blockquote>"),
    *("<table><tr><th>h</th></tr><tr><td>%s</td></tr></table>", "<h2>%s</h2>", "<pre>%s</pre>"),
    *(
        '<dl class="section user"><dt>%s</dt><dd>x</dd></dl>',
        '<dl class="section user"><dt>x</dt><dd>%s</dd></dl>',
    ),
]


def nested(forms, inner):
    return st.lists(st.builds(str.__mod__, st.sampled_from(forms), inner), min_size=1, max_size=3).map(
        "".join
    )


def doc_of(markup):
    return read_page("a.html", page_with(markup.encode()).replace(b" Class Reference", b"")).doc


def shown(text):
    """A caption's colon is the parser's own."""
    return "".join(text.replace(":", "").split())


@settings(max_examples=150)
@given(nested(BLOCK_FORMS, nested(INLINE_FORMS, TEXTS | nested(INLINE_FORMS[:5], TEXTS))))
def test_the_markdown_shows_the_text_that_the_page_did(markup):
    doc = doc_of(markup)
    text = shown(LexborHTMLParser(markup).text())
    assert shown(LexborHTMLParser(READER.render(doc)).text()) == text
    assert shown(markdown.plain_text(doc)) == text
    assert set(markdown.links(doc)) <= {"x.html"}
    assert shown(LexborHTMLParser(READER.render(markdown.relinked(doc, lambda _: "y.md"))).text()) == text


@pytest.mark.parametrize(
    ("markup", "doc"),
    [
        ("<p>snake_case _x vector&lt;T&gt;</p>", "snake_case \\_x vector\\<T>"),
        ('<a href="javascript:go()">go</a>', "go"),
        ('<a href="d/../a b.html#l00012">a</a>', "[a](a%20b.html)"),
        ('<code><a href="x.html">X</a></code>', "[`X`](x.html)"),
        ('<img class="formulaInl" alt="$ x_1 $" src="form_0.png"/>', "$`x_1`$"),
        (
            "<table><tr><td rowspan=2>a<td>b<tr><td><code>|</code></table>",
            "| a | b |\n| --- | --- |\n|  | `\\|` |",
        ),
    ],
)
def test_how_markup_is_written(markup, doc):
    assert doc_of(markup) == doc


def test_links_are_found_and_replaced_but_not_in_code():
    doc = "[a](x.html#b) `[c](d)` [![i](p.png)](http://example.com)\n\n- ```\n  [e](f)\n  ```"
    assert markdown.links(doc) == ["x.html#b", "p.png", "http://example.com"]
    assert markdown.relinked(doc, {"p.png": "q.png"}.get).startswith("a `[c](d)` ![i](q.png)\n")
    assert markdown.plain_lines(doc) == ["a [c](d) i (p.png) (http://example.com)", "[e](f)"]
