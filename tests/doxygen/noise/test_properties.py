"""Numbers, coordinates and order never show; what can't be read passes through; time stays linear."""

import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scraper.doxygen.noise.normalize import normalize_file
from scraper.doxygen.noise.stamps import stated_version
from tests.doxygen.noise.conftest import contents
from tests.support.tools import program

chances = st.randoms(use_true_random=True)


@st.composite
def graphs(draw):
    """Few labels and links, so that many nodes look alike."""
    nodes = draw(st.lists(st.sampled_from(["", "", "", "a", "b"]), min_size=1, max_size=9))
    ends = st.integers(0, len(nodes) - 1)
    return nodes, sorted(draw(st.sets(st.tuples(ends, ends).filter(lambda e: e[0] < e[1]), max_size=12)))


def as_map(graph, chance):
    nodes, edges = graph
    ids = [f"Node{number:06}" for number in chance.sample(range(999), len(nodes))]
    areas = [
        f'shape="rect" id="{ids[n]}"' + (link and f' href="${link}.html"') for n, link in enumerate(nodes)
    ]
    for number, (tail, head) in zip(chance.sample(range(99), len(edges)), edges, strict=True):
        areas += [f'shape="poly" id="edge{number}_{ids[tail]}_{ids[head]}"'] * chance.randint(1, 2)
    chance.shuffle(areas)
    lines = (f'<area {area} title=" " alt="" coords="{chance.randrange(999)},5,9,9"/>\n' for area in areas)
    return f'<map id="g" name="g">\n{"".join(lines)}</map>\n'.encode()


def as_svg(graph, chance):
    nodes, edges = graph
    ids = chance.sample(range(999), len(nodes))
    lines = [f'Node{ids[n]} [label="{label or "x"}", shape=box];' for n, label in enumerate(nodes)]
    lines += [f"Node{ids[tail]} -> Node{ids[head]};" for tail, head in edges]
    chance.shuffle(lines)
    return drawn(f"digraph g {{ rankdir={chance.choice(['LR', 'TB'])}; {' '.join(lines)} }}".encode())


def drawn(source):
    return subprocess.run([program("dot"), "-Tsvg"], input=source, capture_output=True, check=True).stdout


@settings(max_examples=300)
@given(graphs(), chances)
def test_a_maps_numbers_coordinates_and_order_do_not_show(graph, chance):
    first, second = (normalize_file("g.map", as_map(graph, chance)) for _ in range(2))
    assert first == second
    assert (len(first.graph.nodes), len(first.graph.edges or [])) == tuple(map(len, graph))
    assert normalize_file("g.map", first.content).content == first.content


@settings(max_examples=40)
@given(graphs(), chances)
def test_a_drawings_numbers_layout_and_order_do_not_show(graph, chance):
    first, second = (normalize_file("g.svg", as_svg(graph, chance)) for _ in range(2))
    assert first == second
    assert (len(first.graph.nodes), len(first.graph.edges)) == tuple(map(len, graph))
    assert normalize_file("g.dot", first.content).content == first.content


@pytest.fixture(scope="module")
def pages(built):
    files = contents(built() / "html") | contents(built(style="png") / "html")
    return [(path, page) for path, page in files.items() if path.endswith(".html")]


@settings(max_examples=8)
@given(shift=st.integers(1, 200_000))
def test_moving_lines_and_resizing_graphs_does_not_show(pages, shift):
    numbered = re.compile(
        rb'(?:(?:#|id="|name=")l|id="foldopen)\d{5}(?:">\d+<|">[\w.]+:\d+<)?'
        rb'|class="lineno">(?:<a [^>]*>)? *\d+'
        rb'|\.svg" width="\d+" height="\d+"><p>|coords="[\d,]*"'
    )

    def shifted(number):
        return b"%05d" % (int(number[1]) + shift) if number[1] else number[0]

    def moved(found):
        return re.sub(rb'href="[^"]*"|(\d+)', shifted, found[0])

    edited = [(path, page, numbered.sub(moved, page)) for path, page in pages]
    assert sum(page != other for _, page, other in edited) > 30
    for path, page, other in edited:
        assert normalize_file(path, other).content == normalize_file(path, page).content, path


@pytest.mark.parametrize(
    "label", ['a \\"quoted\\" name', "back\\\\slash", "vector<T>&", "é→ü", "a;b}", "node", "x" * 5000, ""]
)
def test_any_label_survives_dot(label):
    first = normalize_file("g.svg", drawn(f'digraph {{ a [label="{label}"]; a -> b }}'.encode()))
    second = normalize_file("g.svg", drawn(first.content))
    assert [node.label for node in first.graph.nodes] == [node.label for node in second.graph.nodes]
    assert len(second.graph.edges) == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a -> b", "b -> a"),
        ("a -> b", "a -> b; a -> b"),
        ("a -> b", "a -> b [style=dashed]"),
        ("a -> b", "a -> b [color=red]"),
        ("a -> b", "a -> b [label=why]"),
        ("a", "a [shape=box]"),
        ("a", 'a [tooltip="more"]'),
        ("a", "a; label=caption"),
        ("subgraph cluster { label=x; a }", "subgraph cluster { label=y; a }"),
        ('a [shape=record, label="<p>x|y"]; a:p -> b', 'a [shape=record, label="<p>x|z"]; a:p -> b'),
    ],
)
def test_a_change_in_a_drawing_shows(old, new):
    old, new = (normalize_file("g.svg", drawn(f"digraph {{ {text} }}".encode())) for text in (old, new))
    assert old.is_dot
    assert new.is_dot
    assert old.content != new.content


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("a__incl.svg", lambda svg: svg[: len(svg) // 2]),
        ("a__incl.svg", lambda svg: b""),
        ("a__incl.svg", lambda svg: svg.replace(b">b</text>", b">\xff</text>")),
        ("a__incl.svg", lambda svg: svg.replace(b"<title>b<", b"<title>c<")),
        ("a.svg", lambda svg: svg.replace(b"</svg>", b"<text>A note</text></svg>")),
        ("a__incl.map", lambda svg: b'<map id="a" name="a">\n<area shape="rect" id="node1" '),
        ("a__incl.map", lambda svg: b'<map id="a" name="a">\n<<<<<<< ours\n</map>\n'),
        ("a__incl.map", lambda svg: b'<map id="a" name="a"><area id="edge1_Node1_Node2"/></map>'),
        ("a__incl.map", lambda svg: b'<map id="a" name="a"><area id="node1" id="edge1_Node1_Node2"/></map>'),
        ("a__incl.map", lambda svg: b""),
    ],
)
def test_what_cannot_be_read_passes_through_with_a_reason(name, damage):
    content = damage(drawn(b"digraph { a -> b }"))
    result = normalize_file(name, content)
    assert (result.content, result.graph, result.is_dot) == (content, None, False)
    assert result.failure


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("logo.svg", b'<svg xmlns="http://www.w3.org/2000/svg"><path d="M1,2"/></svg>'),
        ("app.js.map", b'{"version": 3}'),
        ("notes.txt", b'<span id="projectnumber">1.0</span>'),
        ("", b'\x89PNG\0 #l00001"'),
        ("own.html", b'<tr class="even"><td>1</td></tr><map name="m"><area coords="1,2,3,4" href="a"></map>'),
        (
            "own.html",
            b'<a name="a1"></a><a href="#a1">me@1 x</a><a href="https://git.example/a.c#l12">12</a>',
        ),
    ],
)
def test_what_is_not_doxygens_is_left_alone(name, content):
    assert normalize_file(name, content) == (content, None, False, None)


@pytest.mark.parametrize("frame", ["<p>%s</p>", '<div class="line">%s</div>', '<div class="ttdoc">%s</div>'])
@pytest.mark.parametrize(
    "text",
    [
        "sampled @48 kHz",
        "@7 and union number::@7 value",
        'see "a_source.html#l00012" and "todo.html#_todo000001" and "#autotoc_md3" there',
        "Generated on Wed Nov 22 2023 10:57:14 by Doxygen 1.8.17",
        "Definition at line 12 of Graph.hpp:53",
        '&lt;tr id="row_0_" class="even"&gt; coords="1,2,3,4" [1/76]',
    ],
)
def test_text_that_looks_like_noise_stays(frame, text):
    page = f'<!-- end header part --><div class="contents">{frame % text}</div><!-- contents -->'.encode()
    assert normalize_file("a.html", page).content == page


def test_some_lines_of_a_header_lose_their_stamp():
    line = b'<meta name="generator" content="Doxygen 1.8.17"/>\n<title>Doxygen 1.8.17</title>'
    assert normalize_file("a.html", line).content == line.replace(b" 1.8.17", b"", 1)


@pytest.mark.parametrize(
    ("page", "version"),
    [
        (b'&#160;<span id="projectnumber">23.10</span>', "23.10"),
        (b'Widget<span id="projectnumber">&#160;v1.0 beta</span>', "v1.0 beta"),
        (b'<span id="projectnumber"><script>write()</script></span>', None),
        (b"<p>1.0</p>", None),
    ],
)
def test_stated_version(page, version):
    assert stated_version(page) == version


def test_unclosed_openers_on_a_huge_line_do_not_hang(built):
    """Each start of a tag that real files have, repeated. Quadratic work would outlast the CPU limit."""
    script = """
import pathlib, re, resource, sys
from scraper.doxygen.noise.normalize import normalize_file
from scraper.doxygen.noise.placement import summarize_file
from scraper.config.noise import NoiseSettings
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
frames = {
    ".html": b'<!-- end header part --><div class="contents"><table class="directory">\\\\n: <a class="el"%b',
    ".map": b'<map id="a" name="a">%b</map>',
    ".svg": b'<svg><g id="graph0" class="graph"><g id="n" class="node"><title>n</title>%b</svg>',
}
for suffix, frame in frames.items():
    text = b"".join(path.read_bytes() for path in sorted(pathlib.Path(sys.argv[1]).glob("*" + suffix)))
    varying = re.compile(rb'(href|src|id|name|title|class="(?:mem|inh|sep))[^ >]*')
    tags = {varying.sub(rb"\\1", tag): tag for tag in re.findall(rb"<[a-z][^>]*>", text)}
    openers = {re.sub(rb"\\d+", b"1", tag)[:60][:cut] for tag in tags.values() for cut in (12, -2, None)}
    for opener in sorted(openers)[:: len(openers) // 150 + 1]:
        content = frame % (opener * (400_000 // len(opener)))
        path = "a__incl" + suffix
        summarize_file(path, content, normalize_file(path, content), NoiseSettings())
"""
    assert subprocess.run([sys.executable, "-c", script, built() / "html"]).returncode == 0
