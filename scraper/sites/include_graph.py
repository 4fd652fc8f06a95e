"""The include graph of a site, and the questions that it answers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise

import rustworkx

from scraper.errors import UsageError
from scraper.model.sourcefiles import FileCost, Include, is_translation_unit
from scraper.text import some_of


class IncludeGraph:
    """`lines` has every file of the site, with its length if that is known.

    `edges` join two of those files. `outside` has the headers that the site lacks, such as `vector`, each
    with the files that include it. Questions may name either kind, and answers list only files.
    """

    def __init__(self, includes: Iterable[Include], lines: Mapping[str, int | None]) -> None:
        rows = {(row.file, row.target, row.include) for row in includes}
        self.edges = sorted({(file, target) for file, target, _ in rows if target})
        files = {*lines, *(file for file, _, _ in rows), *(target for _, target in self.edges)}
        self.lines = {file: lines.get(file) for file in sorted(files)}
        self.outside: dict[str, list[str]] = defaultdict(list)
        for name, file in sorted((name, file) for file, target, name in rows if not target):
            self.outside[name].append(file)
        self._names = [*self.lines, *(name for name in self.outside if name not in files)]
        self._numbers = {name: number for number, name in enumerate(self._names)}

    def find(self, given: str) -> str:
        """The file or outside header that a path, or the end of one, stands for."""
        ending = given.replace("\\", "/").removeprefix("./")
        is_bracketed = ending.startswith("<") and ending.endswith(">")
        ending = ending.strip('<>"')
        if is_bracketed and ending in self.outside:
            return ending
        for found in (
            [file for file in self.lines if file == ending],
            [file for file in self.lines if file.endswith(f"/{ending}")],
            [name for name in self.outside if name == ending],
            [name for name in self.outside if name.endswith(f"/{ending}")],
            sorted((file for file in self.lines if ending.endswith(f"/{file}")), key=len)[-1:],
            [file for file in self.lines if ending and file.endswith(ending)],
        ):
            if len(found) > 1:
                raise UsageError(f"{given!r} could be any of: {some_of(found, 20)}; give more of its path")
            if found:
                return found[0]
        raise UsageError(f"no file is named {given!r}; {self._candidates(ending)}")

    def dependencies(self, file: str) -> list[str]:
        """The other files that it pulls in, at any depth."""
        return self._files(rustworkx.descendants(self._graph, self._numbers[file]))

    def dependants(self, file: str) -> list[str]:
        """The other files that include it, at any depth."""
        return self._files(rustworkx.ancestors(self._graph, self._numbers[file]))

    def chain(self, source: str, target: str) -> list[str]:
        """A shortest run of includes from one to the other, with both; empty if there is none."""
        start, end = self._numbers[source], self._numbers[target]
        if start == end:
            return [source]
        paths = rustworkx.digraph_dijkstra_shortest_paths(self._graph, start, end)
        return [self._names[number] for number in paths[end]] if end in paths else []

    def cycle_through(self, source: str, target: str) -> list[str]:
        """The shortest cycle that this include is part of, from `source` on; empty if there is none."""
        back = self.chain(target, source)
        return back and [source, *back[:-1]]

    def cycles(self) -> list[list[str]]:
        """Short cycles, enough of them to show every include that is part of any.

        Each file includes the next, and the last the first. All cycles would be exponentially many.
        """
        components = rustworkx.strongly_connected_components(self._graph)
        component = {self._names[number]: at for at, numbers in enumerate(components) for number in numbers}
        shown: set[tuple[str, str]] = set()
        cycles = []
        for source, target in self.edges:
            if component[source] == component[target] and (source, target) not in shown:
                cycles.append(self.cycle_through(source, target))
                shown.update(pairwise([*cycles[-1], source]))
        return cycles

    def costs(self) -> list[FileCost]:
        """Every file, the costliest first."""
        direct = Counter(target for source, target in self.edges if source != target)
        sources: Counter[int] = Counter()
        added: Counter[int] = Counter()
        lengths = [self.lines.get(name) or 0 for name in self._names]
        for unit in (self._numbers[file] for file in self.lines if is_translation_unit(file)):
            dominators = rustworkx.immediate_dominators(self._graph, unit)
            sources.update(dominators.keys() - {unit})
            for number in dominators:
                # A file's lines leave with it, and with each file that all ways to it pass through.
                length = lengths[number]
                while length and number != unit:
                    added[number] += length
                    number = dominators[number]
        costs = [
            FileCost(
                file,
                lines,
                direct[file],
                len(rustworkx.ancestors(self._graph, number)),
                sources[number],
                added[number],
            )
            for number, (file, lines) in enumerate(self.lines.items())
        ]
        return sorted(costs, key=lambda cost: (cost.added_lines, cost.sources, cost.dependants), reverse=True)

    @cached_property
    def _graph(self) -> "rustworkx.PyDiGraph[str, None]":
        graph: rustworkx.PyDiGraph[str, None] = rustworkx.PyDiGraph()
        graph.add_nodes_from(self._names)
        leaving = [(file, name) for name in self._names[len(self.lines) :] for file in self.outside[name]]
        graph.add_edges_from_no_data([(self._numbers[a], self._numbers[b]) for a, b in self.edges + leaving])
        return graph

    def _files(self, numbers: Iterable[int]) -> list[str]:
        return [self._names[number] for number in sorted(numbers) if number < len(self.lines)]

    def _candidates(self, ending: str) -> str:
        from difflib import get_close_matches

        paths = defaultdict(list)
        for name in self._names:
            paths[name.rpartition("/")[2].lower()].append(name)
        nearest = get_close_matches(ending.rpartition("/")[2].lower(), paths, n=5)
        if not nearest:
            return f"the site has {some_of(list(self.lines), 5)}"
        return f"did you mean {some_of([path for name in nearest for path in paths[name]], 8)}?"
