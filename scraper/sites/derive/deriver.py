"""Makes a site's copy without noise such as build dates (`normalized/`), and its datasets (`data/`).

It works first on each downloaded file as it arrives, and then on all of them together.
"""

import sys
import zlib
from collections import deque
from collections.abc import Container, Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from scraper.config.noise import NoiseSettings, derivation
from scraper.digests import digest
from scraper.doxygen.assembly import Datasets, PageFacts, assemble
from scraper.doxygen.graphs.completion import completed_graphs
from scraper.doxygen.noise.placement import FileSummary, Layout, Placement, lay_out
from scraper.model.graphs import Graph
from scraper.model.links import site_of
from scraper.model.sourcefiles import has_code_ending
from scraper.sites.derive.additions import Additions, Drawing, write_drawings
from scraper.sites.derive.tasks import (
    GRAPH_ENDINGS,
    DerivedFile,
    EarlierRun,
    Job,
    WaitingFile,
    decode_derived_file,
    decode_facts,
    derive_files,
    write_waiting_files,
)
from scraper.store.cache import Cache
from scraper.store.hashed_files import write_hashed
from scraper.store.layout import DATA, NORMALIZED

T = TypeVar("T")

_BATCH = 100
# While the workers are behind, up to this many files of graphs are postponed. The workers then take them
# while the main process assembles the datasets, which need only the pages.
_MOST_POSTPONED = 6000
_BATCHES_AHEAD = 4


class Derived(NamedTuple):
    """The result of writing a site's cleaned copy (`normalized/`) and its datasets (`data/`).

    - `checksums` has the SHA-256 of each written file, by its path below the output folder.
    - `failures` says, by path, why a file could not be normalized and was copied as it is.
    - `unreadable` says, by path, why a page's declarations are unknown.
    - `is_doxygen` is false if the files are not Doxygen's output, such as a folder of headers.
    - `copies` counts the site's files that have a copy in `normalized/`.
    """

    checksums: dict[str, str]
    failures: dict[str, str]
    unreadable: dict[str, str]
    is_doxygen: bool = False
    copies: int = 0


class Deriver:
    """Cleans and parses the site in `files`, and writes the results below `into`.

    `normalized/` gets a copy without noise such as build dates, and `data/` gets the datasets.

    Call `add` for every regular file, in any order, and then `finish`. A file's result depends only on its
    path, its content and the settings. It is kept in `cache`, so that a later run can reuse it through
    `earlier`. With `datasets=False` no `data/` is written, and the folder is normalized even if it is not
    Doxygen's output.
    """

    def __init__(
        self,
        files: Path,
        into: Path,
        settings: NoiseSettings,
        executor: Executor,
        *,
        earlier: EarlierRun | None = None,
        cache: Path | None = None,
        datasets: bool = True,
    ) -> None:
        self._into = into
        self._executor = executor
        settings_digest = digest(derivation(settings))
        self._job = Job(str(files), f"{into}/{NORMALIZED}", settings, settings_digest, earlier)
        self._has_datasets = datasets
        self._cache = Cache(cache)
        self._batch: dict[str, str] = {}
        self._postponed: dict[str, str] = {}
        self._running: deque[tuple[list[str], Future[list[bytes]]]] = deque()
        self._drawing: list[Future[dict[str, str]]] = []
        self._summaries: dict[str, FileSummary] = {}
        self._digests: dict[str, bytes] = {}
        self._unreadable: dict[str, str] = {}
        # The facts and the graphs of files wait in the cache, so that memory stays small.
        self._pages: list[str] = []
        self._sources: list[str] = []
        self._placed_late: set[str] = set()
        self._needing_site: dict[str, str] = {}

    def add(self, path: str, blob: str) -> None:
        """Queue a regular file to be cleaned and parsed. It must be at `path`, with the git hash `blob`."""
        is_behind = len(self._running) > _BATCHES_AHEAD
        if is_behind and path.endswith(GRAPH_ENDINGS) and len(self._postponed) < _MOST_POSTPONED:
            self._postponed[path] = blob
            return
        self._batch[path] = blob
        if len(self._batch) >= _BATCH:
            self._submit_batch()
            while self._running and self._running[0][1].done():
                self._take_derived()

    def finish(self, pieces: Container[str] = ()) -> Derived:
        """Wait for the queued files, then write the files that need the whole site, and the datasets.

        If datasets are wanted and the site is not Doxygen's, they are made from its C and C++ files, and
        there is no cleaned copy. Without such files nothing at all is written. The files in `pieces` are not
        whole, and so are not read as code.
        """
        try:
            self._finish_pages()
            if not self._is_documentation():
                self._take_all()
            if self._is_documentation():
                derived = self._whole_site()
            elif self._sources or any(map(has_code_ending, self._summaries)):
                datasets = assemble(
                    self._read_facts([path for path in self._sources if path not in pieces]), {}
                )
                derived = Derived(self._write_datasets(datasets, [], []), {}, {})
            else:
                return Derived({}, {}, {})
            self._cache.save()
            return derived
        finally:
            self.close()

    def close(self) -> None:
        """Cancel unfinished work and close the cache. Once this returns, no worker writes below `into`."""
        unfinished: list[Future[Any]] = [*(work for _, work in self._running), *self._drawing]
        wait([work for work in unfinished if not work.cancel()])
        self._drawing.clear()
        self._running.clear()
        self._cache.close()

    def _finish_pages(self) -> None:
        """Hand all remaining files to the workers, and wait for all but the postponed ones."""
        self._job = self._job._replace(has_all_files=True)
        self._submit_batch()
        earlier = len(self._running)
        self._submit(self._postponed)
        for _ in range(earlier):
            self._take_derived()
        if self._needing_site:
            self._submit(self._needing_site)
            self._take_all()

    def _is_documentation(self) -> bool:
        """Tell whether the files that are done so far call for a cleaned copy."""
        return not self._has_datasets or any(file.from_doxygen for file in self._summaries.values())

    def _submit_batch(self) -> None:
        self._submit(self._batch)
        self._batch = {}

    def _submit(self, blobs: dict[str, str]) -> None:
        for batch in map(dict, _batches(blobs.items())):
            self._running.append(([*batch], self._executor.submit(derive_files, self._job, batch)))

    def _take_all(self) -> None:
        while self._running:
            self._take_derived()

    def _take_derived(self) -> None:
        """Wait for the oldest batch of files, and store its results."""
        paths, work = self._running.popleft()
        for path, record in zip(paths, work.result(), strict=True):
            derived = self._store(path, record)
            if derived.needs_site:
                self._needing_site[path] = derived.blob
            # Sharing the caller's string for the path saves memory.
            self._summaries[path] = msgspec.structs.replace(derived.summary, path=path)

    def _store(self, path: str, record: bytes) -> DerivedFile:
        """Cache a file's encoded result, and keep in memory the few fields that `finish` needs."""
        self._cache.put(self._key(path), msgspec.Raw(record))
        derived = decode_derived_file(record)
        if derived.checksum:
            self._digests[path] = bytes.fromhex(derived.checksum)
        if derived.unreadable:
            self._unreadable[path] = derived.unreadable
        if derived.facts:
            (self._sources if derived.is_source else self._pages).append(path)
        return derived

    def _key(self, path: str) -> str:
        """Return the key under which the cache has a file's result.

        A file that could be written only once all files were known has a second key, which no later run
        reuses.
        """
        return ("placed " if path in self._placed_late else "") + self._job.key(path)

    def _cached(self, key: str) -> DerivedFile:
        derived = self._cache.get(key, DerivedFile)
        assert derived  # This run has put it there.
        return derived

    def _whole_site(self) -> Derived:
        """Write the cleaned files and the datasets that depend on all files, and return the result."""
        datasets = assemble(self._read_facts(self._pages), self._unreadable)
        self._take_all()
        layout = self._place_the_rest()
        while self._running:
            paths, work = self._running.popleft()
            for path, record in zip(paths, work.result(), strict=True):
                self._placed_late.add(path)
                self._store(path, record)
        sources = [source for source in layout.sources.values() if source.rule or source.failure]
        additions = Additions(self._job.normalized, layout, datasets.symbols)
        self._draw(additions.drawings_of_dot_texts())
        graphs = self._drawing_maps(self._completed_graphs(layout, datasets), additions)
        checksums = self._write_datasets(datasets, sources, graphs) if self._has_datasets else {}
        deque(graphs, maxlen=0)  # Without datasets, nothing has gone through the graphs yet.
        additions.write_the_rest()
        for added in (additions.checksums, *(work.result() for work in self._drawing)):
            checksums |= ((f"{NORMALIZED}/{path}", checksum) for path, checksum in added.items())
        unreadable = {page.page: page.unreadable for page in datasets.pages if page.unreadable}
        del datasets, layout, additions  # This frees memory for the checksums.
        moved = {source.path: source.normalized for source in sources}
        for path, checksum in self._digests.items():
            checksums[f"{NORMALIZED}/{moved.get(path, path)}"] = checksum.hex()
        failures = {source.path: source.failure for source in sources if source.failure}
        return Derived(checksums, failures, unreadable, is_doxygen=True, copies=len(self._digests))

    def _place_the_rest(self) -> Layout:
        """Decide every file's path in `normalized/`, and start writing the files that waited for that."""
        summaries, self._summaries = self._summaries, {}
        layout = lay_out(summaries.values(), self._job.settings)
        waiting = []
        for path, source in layout.sources.items():
            if place := source.normalized:
                renames = layout.renames.needed_by(summaries[path])
                if renames.anchors and self._digests.pop(path, b""):
                    Path(self._job.normalized, place).unlink()
                if path not in self._digests:
                    waiting.append(WaitingFile(path, place, renames))
        for batch in _batches(waiting):
            work = self._executor.submit(write_waiting_files, self._job, batch)
            self._running.append(([file.path for file in batch], work))
        return layout

    def _draw(self, drawings: Iterable[Drawing]) -> None:
        for batch in _batches(drawings):
            self._drawing.append(self._executor.submit(write_drawings, self._job.normalized, batch))

    def _drawing_maps(self, graphs: Iterable[Graph], additions: Additions) -> Iterator[Graph]:
        """Pass the graphs on, and have a drawing written for each that has only an image map."""
        for batch in _batches(graphs):
            self._draw(filter(None, map(additions.drawing_of_map, batch)))
            yield from batch

    def _completed_graphs(self, layout: Layout, datasets: Datasets) -> Iterator[Graph]:
        originals = {layout.sources[path].normalized or path: path for path in layout.graphs}

        def read_graph(place: str) -> Graph:
            return msgspec.json.decode(self._cached(self._key(originals[place])).graph, type=Graph)

        return completed_graphs(sorted(originals), read_graph, datasets)

    def _read_facts(self, paths: list[str]) -> Iterator[list[PageFacts]]:
        """Yield the cached results of reading these pages or source files, as one list for each site."""
        for _, same in groupby(sorted(paths, key=site_of), site_of):
            yield list(map(self._facts_of, same))

    def _facts_of(self, path: str) -> PageFacts:
        facts = decode_facts(self._cached(self._job.key(path)).facts)
        # Sharing these strings saves memory.
        facts.path, facts.generator = path, facts.generator and sys.intern(facts.generator)
        return facts

    def _write_datasets(
        self, datasets: Datasets, sources: list[Placement], graphs: Iterable[Graph]
    ) -> dict[str, str]:
        """Write the files of `data/`, and return their checksums by path."""
        rows: dict[str, Iterable[msgspec.Struct]] = {
            "members": datasets.symbols,
            "unread": datasets.unread,
            "includes": sorted(datasets.includes, key=lambda row: (row.file, row.include, row.page)),
            "files": datasets.source_files,
            "pages": datasets.pages,
            "sources": sources,
            "graphs": graphs,
        }
        lines = {name: map(_line, rows[name]) for name in rows} | {
            "declarations": map(zlib.decompress, datasets.declared)
        }
        paths = {name: f"{DATA}/{name}.jsonl" for name in lines}
        return {path: write_hashed(f"{self._into}/{path}", lines[name]) for name, path in paths.items()}


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, _BATCH)), [])


def _line(row: msgspec.Struct) -> bytes:
    return msgspec.json.encode(row) + b"\n"
