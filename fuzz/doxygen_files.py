"""Pages, maps and SVG through the noise rules: `python fuzz/doxygen_files.py CORPUS -max_total_time=600`.

Seed CORPUS with small files of a Doxygen site. A find belongs in tests/doxygen/noise/test_properties.py.
"""

import sys

import atheris
import msgspec

with atheris.instrument_imports(include=["scraper"]):
    from scraper.config.noise import NoiseSettings
    from scraper.doxygen.noise.normalize import normalize_file
    from scraper.doxygen.noise.placement import lay_out, summarize_file
    from scraper.doxygen.noise.stamps import stated_version

NAMES = (
    "dir_000001_000002.html",
    "a__inherit__graph.map",
    "inherit_graph_1.map",
    "inherit_graph_2.svg",
    "a.js",
)
SETTINGS = NoiseSettings()


def read(data: bytes) -> None:
    """Nothing may raise: what can't be read passes through."""
    stated_version(data)
    site = []
    for name in NAMES:
        result = normalize_file(name, data)
        site.append(summarize_file(name, data, result, SETTINGS))
        msgspec.json.encode([result.graph, site[-1]])
        if result.failure:
            assert result.content == data
        if result.graph:
            ids = {node.id for node in result.graph.nodes}
            assert len(ids) == len(result.graph.nodes)
            assert all({edge.source, edge.target} <= ids for edge in result.graph.edges or [])
            assert result.is_dot or normalize_file(name, result.content).failure is None
    layout = lay_out(site, SETTINGS)
    layout.renames.applied(NAMES[0], data)
    places = [source.normalized for source in layout.sources.values() if source.normalized]
    assert len(set(places)) == len(places)
    assert not any("/" in place for place in places)


if __name__ == "__main__":
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
