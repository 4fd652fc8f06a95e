"""Builds the include graph of a site, and answers questions about it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise

import rustworkx

from scraper.errors import UsageError
from scraper.model.sourcefiles import FileCost, Include, is_translation_unit
from scraper.text import some_of


class IncludeGraph:
    """The graph of which source files of a site include which.

    - `lines` has every source file of the site, with its length if that is known.
    - `edges` are the pairs of an including and an included file, both of the site.
    - `outside` has the headers that the site lacks, such as `vector`, each with the files that include it.

    The methods accept outside headers too, but their lists of dependencies have only the site's files.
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
        self._brought: dict[str, set[str]] = {}

    def find(self, given: str) -> str:
        """Return the file or outside header that a user means by a path, or by the end of one.

        Raises `UsageError` if there is none, or more than one.
        """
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
        """Return the other files that `file` includes, at any depth."""
        return self._files(rustworkx.descendants(self._graph, self._numbers[file]))

    def brought_by(self, file: str) -> set[str]:
        """Return a file with all that it includes at any depth. An unknown file includes nothing."""
        if file not in self._brought:
            self._brought[file] = {file, *(self.dependencies(file) if file in self._numbers else ())}
        return self._brought[file]

    def dependants(self, file: str) -> list[str]:
        """Return the other files that include `file`, at any depth."""
        return self._files(rustworkx.ancestors(self._graph, self._numbers[file]))

    def chain(self, source: str, target: str) -> list[str]:
        """Return a shortest chain of includes from `source` to `target`, with both ends, or an empty list."""
        start, end = self._numbers[source], self._numbers[target]
        if start == end:
            return [source]
        paths = rustworkx.digraph_dijkstra_shortest_paths(self._graph, start, end)
        return [self._names[number] for number in paths[end]] if end in paths else []

    def cycle_through(self, source: str, target: str) -> list[str]:
        """Return the shortest cycle in which `source` includes `target`, or an empty list.

        The cycle begins with `source`.
        """
        back = self.chain(target, source)
        return back and [source, *back[:-1]]

    def cycles(self) -> list[list[str]]:
        """Return enough short cycles to show every include that is part of any cycle.

        In a cycle each file includes the next, and the last includes the first. Listing all cycles could take
        exponential time.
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
        """Return how much each file adds to a build, the costliest file first."""
        direct = Counter(target for source, target in self.edges if source != target)
        sources: Counter[int] = Counter()
        added: Counter[int] = Counter()
        lengths = [self.lines.get(name) or 0 for name in self._names]
        for unit in (self._numbers[file] for file in self.lines if is_translation_unit(file)):
            dominators = rustworkx.immediate_dominators(self._graph, unit)
            sources.update(dominators.keys() - {unit})
            for number in dominators:
                # A file's lines count for itself, and for each file that every chain to it passes through.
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
        """Return the end of an error message, which suggests files with names like `ending`."""
        from difflib import get_close_matches

        paths = defaultdict(list)
        for name in self._names:
            paths[name.rpartition("/")[2].lower()].append(name)
        nearest = get_close_matches(ending.rpartition("/")[2].lower(), paths, n=5)
        if not nearest:
            return f"the site has {some_of(list(self.lines), 5)}"
        return f"did you mean {some_of([path for name in nearest for path in paths[name]], 8)}?"
