"""`includes` on seeded libraries, judged by gcc, by brute force and by networkx."""

import subprocess
from itertools import pairwise, permutations

import networkx
import pytest

import scraper
from scraper.commands.includes.answers import Question, answer_for_site, graph_of
from scraper.model.sourcefiles import Include
from scraper.sites.include_graph import IncludeGraph
from tests.commands.includes.libraries import library
from tests.support.doxygen import built
from tests.support.tools import program


@pytest.fixture(params=range(3))
def generated(request, once, opened):
    """The sources' folder and their site. One has no documented file, and so only listings."""
    files = library(request.param)
    settings = {"SOURCE_BROWSER": "YES", "INCLUDE_PATH": ".", "EXTRACT_ALL": "YES" if request.param else "NO"}
    folder = once(f"library-{request.param}", lambda folder: built(folder, files, **settings))
    return folder / "src", opened(folder / "html")


def pulled_in(sources, file):
    command = [program("gcc"), "-MM", "-nostdinc", "-I.", "-x", "c++", file]
    rule = subprocess.run(command, cwd=sources, capture_output=True, text=True, check=True).stdout
    return set(rule.partition(":")[2].replace("\\\n", " ").split())


def graph_with(*pairs):
    return IncludeGraph(
        [Include(file, name, None if "." not in name else name, "") for file, name in pairs], {}
    )


def test_of_and_dependants_agree_with_gcc(generated):
    sources, site = generated
    truth = {file.file: pulled_in(sources, file.file) for file in site.source_files}
    assert len(truth) == 32
    for file in truth:
        assert {cost.file for cost in answer_for_site(site, Question(of=file)).files} == truth[file]
        dependants = answer_for_site(site, Question(dependants=file)).files
        assert {cost.file for cost in dependants} == {other for other in truth if file in truth[other]}


def test_added_lines_equal_taking_each_file_out(generated):
    sources, site = generated
    result = answer_for_site(site, Question())
    lines = {cost.file: len((sources / cost.file).read_text().splitlines()) for cost in result.files}
    whole = networkx.DiGraph([(edge.source, edge.target) for edge in result.edges])
    whole.add_nodes_from(lines)
    units = [file for file in lines if file.endswith(".cpp")]

    def compiled(graph):
        return sum(lines[file] for unit in units for file in {unit, *networkx.descendants(graph, unit)})

    for cost in result.files:
        without = networkx.restricted_view(whole, [], list(whole.in_edges(cost.file)))
        above = networkx.ancestors(whole, cost.file)
        assert cost.added_lines == compiled(whole) - compiled(without)
        assert (cost.lines, cost.dependants) == (lines[cost.file], len(above))
        assert cost.sources == len(above.intersection(units))
        assert cost.direct == len(above.intersection(whole.predecessors(cost.file)))
    added = [cost.added_lines for cost in result.files]
    assert added == sorted(added, reverse=True) and added[0] > 0


def test_chains_are_shortest_and_cycles_cover_every_cyclic_include(generated):
    graph = graph_of(generated[1])
    judge = networkx.DiGraph(graph.edges)
    distances = dict(networkx.all_pairs_shortest_path_length(judge))
    for source, target in permutations(judge, 2):
        chain = graph.chain(source, target)
        assert len(chain) - 1 == distances[source].get(target, -1)
        assert set(pairwise(chain)) <= set(graph.edges)
    cyclic = {(source, target) for source, target in graph.edges if source in distances[target]}
    assert {edge for cycle in graph.cycles() for edge in pairwise([*cycle, cycle[0]])} == cyclic


def test_cycles_of_one_file_and_of_several():
    graph = graph_with(("a.h", "a.h"), ("a.h", "b.h"), ("b.h", "c.h"), ("c.h", "a.h"), ("d.c", "c.h"))
    assert graph.cycles() == [["a.h"], ["a.h", "b.h", "c.h"]]
    assert {cost.file: (cost.direct, cost.dependants) for cost in graph.costs()}["a.h"] == (1, 3)


NAMES = graph_with(
    ("src/main.cpp", "inc/Types.hpp"),
    ("src/main.cpp", "inc/CompatibleTypes.hpp"),
    ("a/util.h", "b/util.h"),
    ("inc/Types.hpp", "sys/types"),
)


@pytest.mark.parametrize(
    ("given", "found"),
    [
        ("Types.hpp", "inc/Types.hpp"),
        ("ibleTypes.hpp", "inc/CompatibleTypes.hpp"),
        ("./a/util.h", "a/util.h"),
        ("b\\util.h", "b/util.h"),
        ("/home/me/project/src/main.cpp", "src/main.cpp"),
        ("<sys/types>", "sys/types"),
        ("types", "sys/types"),
    ],
)
def test_a_file_is_named_by_any_ending(given, found):
    assert NAMES.find(given) == found


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("util.h", "any of: a/util.h, b/util.h"),
        ("tipes.hpp", "did you mean inc/Types.hpp"),
        ("", "the site has"),
    ],
)
def test_an_ambiguous_or_unknown_name_gets_candidates(given, said):
    with pytest.raises(scraper.UsageError, match=said):
        NAMES.find(given)


def test_questions_about_a_header_outside_the_site(demo):
    assert scraper.includes("23.11", why=("Chain.cpp", "deque"), **demo).chain[-1] == "deque"
    result = scraper.includes("23.11", dependants="deque", **demo)
    assert [header.name for header in result.outside] == ["deque"]
    assert set(result.outside[0].included_by) < {cost.file for cost in result.files}
    with pytest.raises(scraper.UsageError, match="outside the site"):
        scraper.includes("23.11", of="deque", **demo)


def test_what_is_no_site_or_no_question_is_refused(tmp_path, demo):
    (tmp_path / "notes.txt").write_text("nothing of Doxygen's")
    with pytest.raises(scraper.UsageError, match="no pages of Doxygen's"):
        scraper.includes(tmp_path, jobs=1)
    with pytest.raises(scraper.UsageError, match=r"notes\.txt"):
        scraper.includes(tmp_path / "notes.txt", **demo)
    with pytest.raises(scraper.UsageError, match="only one of"):
        scraper.includes("23.11", of="a", dependants="b", **demo)
