"""Each format, loaded by the program that it is for."""

import json
import subprocess

import networkx
import pytest
from playwright.sync_api import expect

from scraper.commands.includes.answers import Question, answer
from scraper.commands.includes.render import render
from scraper.model.sourcefiles import Include
from scraper.sites.include_graph import IncludeGraph
from tests.support.browser import in_chromium
from tests.support.tools import program

AWKWARD = 'lib/a "b" </script><img src=x> & é.h'
PAIRS = [
    ("main.cpp", "lib/top.h"),
    ("lib/top.h", AWKWARD),
    (AWKWARD, "lib/low.h"),
    ("lib/low.h", "lib/low.h"),
    *((f"tests/test{number}.cpp", "lib/low.h") for number in range(50)),
]
GRAPH = IncludeGraph(
    [*(Include(file, target, target, "") for file, target in PAIRS), Include("lib/low.h", "cmath", None, "")],
    {"lib/top.h": 2000, AWKWARD: 10, "lib/low.h": 5},
)


def printed(style, **question):
    return render(answer(GRAPH, "1.0", Question(**question)), style)


@pytest.mark.parametrize(
    ("question", "more"), [({}, []), ({"dependants": "cmath"}, [("lib/low.h", "cmath")])]
)
def test_graphviz_and_networkx_load_the_graph(question, more):
    command = [program("dot"), "-Tdot_json"]
    drawn = json.loads(subprocess.check_output(command, input=printed("dot", **question).encode()))
    nodes = drawn["objects"]
    edges = [(nodes[edge["tail"]]["name"], nodes[edge["head"]]["name"]) for edge in drawn["edges"]]
    loaded = networkx.parse_graphml(printed("graphml", **question))
    assert sorted(edges) == sorted(loaded.edges) == sorted(PAIRS + more)
    assert (nodes[0]["added_lines"], loaded.nodes["lib/top.h"]["added_lines"]) == ("2015", 2015)


def test_text_is_short_and_keeps_a_name_from_the_terminal():
    lines = printed("text").splitlines()
    assert lines[3].split() == ["2,015", "1", "1", "1", "2,000", "lib/top.h"]
    assert {"  lib/low.h includes itself", "  and 34 more; --full or --format html shows all"} < set(lines)
    assert "other way round" in printed("text", why=("low.h", "main.cpp"))
    odd = IncludeGraph([Include("a\x1b[2J.c", "b.h", "b.h", "")], {})
    for style in ("text", "dot", "graphml", "html"):
        assert "\x1b" not in render(answer(odd, "1.0", Question()), style)


def test_the_page_in_chromium(tmp_path):
    file = tmp_path / "includes.html"
    file.write_text(printed("html"), encoding="utf-8")
    with in_chromium(file) as page:
        assert page.locator(".bars .file").all_inner_texts()[:2] == ["top.h", "low.h"]
        assert page.locator("#centre b").inner_text() == "top.h"
        page.fill("#other", "cmath")
        assert [link.get_attribute("title") for link in page.locator("#chain .file").all()] == [
            *("lib/top.h", AWKWARD, "lib/low.h", "cmath")
        ]

        assert page.locator("tbody tr").count() == 40
        page.click("#rest")
        assert page.locator("tbody tr").count() == 54
        page.fill("#filter", "LIB")
        page.click("th:has-text('Sources') button")
        assert page.locator("tbody td:nth-child(5)").all_inner_texts() == ["51", "1", "1"]

        page.click("tbody a")
        expect(page.locator("#centre b")).to_have_text("low.h")
        page.click("#includers button")
        assert page.locator("#includers .file").count() == page.locator("#inward path").count() == 52
        assert page.locator("#included b").all_inner_texts() == ["low.h", "cmath"]
        page.go_back()
        expect(page.locator("#centre b")).to_have_text("top.h")
