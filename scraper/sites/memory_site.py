"""A site made of a few files in memory, such as one side of a raw diff."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import msgspec

from scraper.config.noise import NoiseSettings
from scraper.doxygen.assembly import PageFacts, assemble, facts_of
from scraper.doxygen.graphs.whole import whole_graphs
from scraper.doxygen.noise.normalize import normalize_file
from scraper.doxygen.noise.placement import lay_out, survey
from scraper.errors import UnreadableError
from scraper.gitobjects import FILE, blob_id
from scraper.model.pages import Page
from scraper.sites.page_reading import parsed
from scraper.sites.site import PageSource, RawFile, Site


class MemoryFile(NamedTuple):
    """For an excerpt of a page, `starts` has the number of the first line of each piece."""

    content: bytes
    mode: str = FILE
    starts: tuple[int, ...] = ()


class MemorySite(Site):
    """It is an excerpt: it lacks the files that are the same on the other side."""

    def __init__(self, name: str, files: Mapping[str, MemoryFile], settings: NoiseSettings) -> None:
        results = {path: normalize_file(path, file.content, settings) for path, file in files.items()}
        traits = [survey(path, files[path].content, result, settings) for path, result in results.items()]
        is_doxygen = any(file.from_doxygen or files[file.path].starts for file in traits)
        super().__init__(name, is_doxygen=is_doxygen)
        self.excerpt = True
        self._files = files
        self._normalized = {path: file.content for path, file in files.items()}
        self._places: dict[str, tuple[str | None, str | None]] = {path: (path, None) for path in files}
        self._datasets: dict[str, Sequence[Any]] = {}
        if not is_doxygen:
            return
        layout = lay_out(traits, settings)
        graphs = {}
        for file in traits:
            path, renames, placement = file.path, layout.renames.needed_by(file), layout.sources[file.path]
            if any(renames) and not file.failure:
                results[path] = normalize_file(path, renames.applied(path, files[path].content), settings)
            self._normalized[path] = results[path].content
            self._places[path] = placement.normalized, placement.rule
            if path in layout.graphs and (graph := results[path].graph):
                graphs[placement.normalized or path] = msgspec.structs.replace(
                    graph, path=placement.normalized
                )
        facts, unreadable = list[PageFacts](), {}
        for path in files:
            try:
                facts += map(facts_of, filter(None, [self.read_page(path)]))
            except UnreadableError as error:
                unreadable[path] = str(error)
        found = assemble(facts, unreadable)
        self._datasets = {
            "members": found.symbols,
            "includes": found.includes,
            "files": found.source_files,
            "pages": found.pages,
            "graphs": list(whole_graphs(list(graphs), graphs.__getitem__, found)),
        }

    @cached_property
    def raw_files(self) -> dict[str, RawFile]:
        files = {}
        for path, file in self._files.items():
            place, rule = self._places[path]
            files[path] = RawFile(blob_id(file.content), file.mode, place, blob_id(self.read(path)), rule)
        return files

    def is_shown_in_part(self, path: str) -> bool:
        return bool(self._files[path].starts)

    def read(self, path: str) -> bytes:
        return self._normalized[path]

    def read_raw(self, path: str) -> bytes:
        return self._files[path].content

    def read_page(self, path: str) -> Page | None:
        return parsed(path, self.read_raw(path), self._files[path].starts)

    def page_source(self, path: str) -> PageSource:
        return PageSource(
            path, self.pages[path].kind, partial(bytes, self.read(path)), self._files[path].starts
        )

    def dataset(self, name: str) -> bytes:
        return msgspec.json.Encoder().encode_lines(self._datasets.get(name, ()))
