"""Makes `normalized/` and `data/` from `files/`: each file as it arrives, then one light pass over all."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import msgspec

from scraper.config.noise import NoiseSettings, derivation
from scraper.doxygen.assembly import PageFacts, assemble_sites
from scraper.doxygen.graphs.whole import whole_graphs
from scraper.doxygen.noise.placement import Layout, Placement, Traits, lay_out
from scraper.model.graphs import Graph
from scraper.model.links import site_of
from scraper.pipeline.derive.tasks import Arrival, Job, Postponed, decode_outcome, derive_files, place_files
from scraper.writers.derived import write_file
from scraper.writers.journal import Journal

_BATCH = 100


class Derived(NamedTuple):
    """`checksums`: SHA-256 by path below `into`. `failures`: why a raw file was passed through unread.

    `sources` are the rows of `sources.jsonl`. `unreadable` says by path why what a page declares is unknown.
    """

    checksums: dict[str, str]
    failures: dict[str, str]
    sources: list[Placement]
    unreadable: dict[str, str]


class Deriver:
    """`add` every regular file of a site, in any order, then `finish`.

    What a file gives depends only on its path, its blob and the settings. With `cache`, that is kept for
    the next run, which links the file from `previous` (the release being replaced) if it is still intact.
    With `datasets=False` there is no `data/`, and any folder is normalized, Doxygen's or not.
    """

    def __init__(
        self,
        files: Path,
        into: Path,
        settings: NoiseSettings,
        executor: Executor,
        previous: Path | None = None,
        cache: Path | None = None,
        *,
        datasets: bool = True,
    ) -> None:
        self._into = into
        self._executor = executor
        self._job = Job(str(files), f"{into}/normalized", settings, datasets, f"{previous}/normalized")
        self._rules = hashlib.sha256(msgspec.json.encode(derivation(settings))).hexdigest()[:16]
        self._may_reuse = previous is not None
        self._journal = Journal(cache)
        self._batch: list[Arrival] = []
        self._running: deque[Future[list[tuple[bytes | None, bytes]]]] = deque()
        self._traits: dict[str, Traits] = {}
        self._checksums: dict[str, str] = {}
        self._facts: dict[str, int] = {}
        self._unreadable: dict[str, str] = {}
        self._graphs: dict[str, int] = {}

    def add(self, path: str, blob: str) -> None:
        """A proved regular file now lies at `files/path`."""
        key = f"{self._rules} {blob} {path}".encode()
        self._batch.append(Arrival(path, key, self._journal.earlier.get(key) if self._may_reuse else None))
        if len(self._batch) >= _BATCH:
            self._submit_batch()
            while self._running and self._running[0].done():
                self._take_next()

    def finish(self) -> Derived:
        """Write what is left. Nothing at all is written for a site that is not Doxygen's."""
        try:
            self._submit_batch()
            while self._running:
                self._take_next()
            if self._job.datasets and not any(file.from_doxygen for file in self._traits.values()):
                return Derived({}, {}, [], {})
            derived = self._whole_site(lay_out(self._traits.values(), self._job.settings))
            self._journal.keep()
            return derived
        finally:
            self.close()

    def close(self) -> None:
        """Give up, or tidy up after `finish`. Once this returns, no worker writes below `into`."""
        wait([work for work in self._running if not work.cancel()])
        self._running.clear()
        self._journal.close()

    def _submit_batch(self) -> None:
        if self._batch:
            self._running.append(self._executor.submit(derive_files, self._job, self._batch))
            self._batch = []

    def _take_next(self) -> None:
        for key, record in self._running.popleft().result():
            outcome = decode_outcome(record)
            path = self._traits.setdefault(outcome.traits.path, outcome.traits).path
            number = self._journal.append(key, record)
            if outcome.checksum:
                self._checksums[path] = outcome.checksum
            if outcome.facts:
                self._facts[path] = number
            if outcome.unreadable:
                self._unreadable[path] = outcome.unreadable
            if outcome.graph:
                self._graphs[path] = number

    def _whole_site(self, layout: Layout) -> Derived:
        places = {path: source.normalized for path, source in layout.sources.items() if source.normalized}
        waiting = []
        for path, place in places.items():
            renames = layout.renames.needed_by(self._traits[path])
            if renames.anchors and self._checksums.pop(path, ""):
                Path(self._job.normalized, place).unlink()
            if path not in self._checksums:
                waiting.append(Postponed(path, place, renames))
        for start in range(0, len(waiting), _BATCH):
            self._running.append(
                self._executor.submit(place_files, self._job, waiting[start : start + _BATCH])
            )
        sources = [source for source in layout.sources.values() if source.rule or source.failure]
        checksums: dict[str, str] = {}
        if self._job.datasets:
            datasets = assemble_sites(self._read_facts(), self._unreadable)
            self._unreadable = {page.page: page.unreadable for page in datasets.pages if page.unreadable}
            includes = sorted(datasets.includes, key=lambda row: (row.file, row.include, row.page))
            checksums |= self._write_data("members", _lines(datasets.symbols))
            checksums |= self._write_data("includes", _lines(includes))
            checksums |= self._write_data("files", _lines(datasets.source_files))
            checksums |= self._write_data("pages", _lines(datasets.pages))
            checksums |= self._write_data("sources", _lines(sources))
        while self._running:
            self._take_next()
        if self._job.datasets:
            paths = sorted(layout.graphs, key=places.__getitem__)
            graphs = whole_graphs(lambda: self._read_graphs(paths), datasets)
            checksums |= self._write_data("graphs", _lines(graphs))
        checksums |= {f"normalized/{place}": self._checksums[path] for path, place in places.items()}
        failures = {source.path: source.failure for source in sources if source.failure}
        return Derived(dict(sorted(checksums.items())), failures, sources, self._unreadable)

    def _read_facts(self) -> Iterator[list[PageFacts]]:
        """One nested site after another."""
        decode = msgspec.msgpack.Decoder(PageFacts).decode
        for _, paths in groupby(sorted(self._facts, key=site_of), site_of):
            yield [decode(decode_outcome(self._journal.read(self._facts[path])).facts) for path in paths]

    def _read_graphs(self, paths: list[str]) -> Iterator[Graph]:
        decode = msgspec.json.Decoder(Graph).decode
        return (decode(decode_outcome(self._journal.read(self._graphs[path])).graph) for path in paths)

    def _write_data(self, name: str, lines: Iterable[bytes]) -> dict[str, str]:
        path = f"data/{name}.jsonl"
        return {path: write_file(f"{self._into}/{path}", lines)}


def _lines(rows: Iterable[msgspec.Struct]) -> Iterator[bytes]:
    return (msgspec.json.encode(row) + b"\n" for row in rows)
