"""A map alone and against a small site's pages: `python fuzz/include_maps.py CORPUS -max_total_time=600`.

Seed CORPUS with small `__incl.map` files. A find belongs in tests/commands/includes/.
"""

import atheris

with atheris.instrument_imports(include=["scraper"]):
    from scraper.commands.includes.answers import Question
    from scraper.commands.includes.render import render
    from scraper.commands.includes.single_map import answer_for_map
    from scraper.doxygen.graphs.include_maps import PageIncludes
    from scraper.doxygen.graphs.maps import include_graphs, node_ids, read_map, to_graph
    from scraper.model.sourcefiles import Include

from harness import fuzz

FILES = {f"{letter}_8h.html": f"{letter}.h" for letter in "abc"}
INCLUDES = [
    Include(file, name, name if name in FILES.values() else None, "")
    for file, name in [("a.h", "b.h"), ("a.h", "map"), ("b.h", "c.h"), ("b.h", "set"), ("c.h", "a.h")]
]


def read(data: bytes) -> None:
    """Completing a graph keeps its nodes, and gives it only edges between them."""
    image_map = read_map(data)
    for path in ("a_8h__incl.map", "a_8h__dep__incl.map"):
        graph = to_graph(image_map, node_ids(image_map), path, data)
        whole = PageIncludes(FILES, INCLUDES, [graph]).completed(graph)
        ids = {node.id for node in whole.nodes}
        assert ids >= {node.id for node in graph.nodes}
        assert all({edge.source, edge.target} <= ids for edge in whole.edges or [])
    result = answer_for_map(include_graphs(None, data), "map", [], Question())
    for style in ("text", "dot", "graphml"):
        render(result, style)


if __name__ == "__main__":
    fuzz(read)
