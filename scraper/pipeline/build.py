"""Assembles a release's folder, and makes `normalized/` and `data/` from its files as they arrive.

`normalized/` has the files without meaningless differences such as build dates. `data/` has the API data that
is extracted from them.
"""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager

import msgspec

from scraper.config.noise import derivation
from scraper.errors import LimitError
from scraper.gitobjects import SYMLINK, Entry
from scraper.model.release import BlameRegion, FileRecord, Manifest, Origin, Proof
from scraper.pipeline.request import Request
from scraper.sites.derive.deriver import Deriver
from scraper.sites.derive.tasks import EarlierRun
from scraper.sites.derive.workers import worker_pool
from scraper.store import disk
from scraper.store.layout import DERIVED, FILES, Slot, nearest_slot, slots
from scraper.store.local_blobs import LocalBlobs
from scraper.store.paths import check_paths, creatable_links
from scraper.store.published import Release
from scraper.store.stage import Stage
from scraper.text import counted, some_of

log = logging.getLogger(__name__)

# For fewer files than this, starting worker processes costs more time than they save.
_FILES_WORTH_WORKERS = 300


class Build:
    """One release that is being assembled in a temporary folder. `previous` is the copy that it will replace.

    The caller supplies the content of each file in `entries` to `stage`, and then calls `seal` to finish.
    """

    def __init__(
        self,
        request: Request,
        slot: Slot,
        previous: Release | None,
        entries: Sequence[Entry],
        executor: Executor,
    ) -> None:
        self._project = project = request.project
        self._slot = slot
        self._progress = request.progress
        self.previous = previous
        self.stage = Stage(slot, project.limits, self._on_file)
        check_paths([entry.path for entry in entries], self.stage.folder)
        self.stage.want(entries)
        self._deriver = None
        if not request.files_only:
            self._deriver = Deriver(
                self.stage.folder / FILES,
                self.stage.folder,
                project.noise,
                executor,
                earlier=_earlier(slot),
                cache=slot.work(DERIVED),
            )

    def reuse(self) -> None:
        """Add each needed file that is on disk: from a killed run, the previous copy or other releases."""
        self.stage.resume()
        if self.previous:
            self.stage.link_from(self.previous)
        self.stage.copy_stored(LocalBlobs(self._project, self.previous))

    def seal(
        self,
        origin: Origin,
        *,
        blame: Iterable[BlameRegion],
        blame_globs: Iterable[str] = (),
        only: Iterable[str] = (),
        proofs: Mapping[str, Proof],
    ) -> Release:
        """Finish the release's folder, with manifest and checksums, and return it ready to move into place.

        This waits until all files are normalized and their data is extracted. The manifest marks each file as
        `verified` against git's hash, unless `proofs` names a weaker check for its path.
        """
        assert not self.stage.missing
        derived = self._deriver.finish() if self._deriver else None
        checksums = derived.checksums if derived else {}
        records = self.stage.records
        for path, proof in proofs.items():
            records[path] = msgspec.structs.replace(records[path], proof=proof)
        manifest = Manifest(
            format=1,
            project=self._project.name,
            release=self._slot.release,
            **msgspec.structs.asdict(origin),
            complete=self._slot.complete,
            derived=derivation(self._project.noise) if checksums else None,
            doxygen=derived.is_doxygen if derived else None,
            blame=sorted(blame_globs),
            only=sorted(only),
            files=[records[path] for path in sorted(records)],
        )
        manifest = self.stage.seal(manifest, checksums, blame)
        self._warn(manifest, derived.failures if derived else {})
        if derived and derived.unreadable and manifest.complete:
            listed = some_of([f"{path}: {why}" for path, why in derived.unreadable.items()], separator="\n  ")
            pages = counted(len(derived.unreadable), "page")
            log.warning(
                "%s: the datasets lack what is declared on %s:\n  %s", self._slot.label, pages, listed
            )
        return Release(self.stage.folder, manifest)

    def abandon(self) -> None:
        """Stop the build and delete its staging folder, when there turns out to be nothing to publish."""
        self.close()
        disk.remove(self.stage.folder)

    def close(self) -> None:
        """Stop normalizing files and extracting data, so that no worker writes after this call."""
        if self._deriver:
            self._deriver.close()

    def _on_file(self, record: FileRecord) -> None:
        """Start normalizing a file that has just arrived and extracting its data, and report the progress."""
        if self._deriver and record.mode != SYMLINK:
            self._deriver.add(record.path, record.blob)
        if self._progress:
            done = len(self.stage.records)
            self._progress(self._slot.release, done, done + len(self.stage.missing))

    def _warn(self, manifest: Manifest, failures: Mapping[str, str]) -> None:
        """Log the symbolic links that were not created, and the files that could not be normalized."""
        created = creatable_links(manifest.files)
        if links := [
            file.path for file in manifest.files if file.mode == SYMLINK and file.path not in created
        ]:
            log.warning(
                "%s: links that lead out of it are only in its manifest: %s", self._slot.label, some_of(links)
            )
        if failures:
            listed = some_of(
                [f"{path}: {reason}" for path, reason in sorted(failures.items())], separator="\n  "
            )
            log.warning(
                "%s: %s went into normalized/ unchanged:\n  %s",
                self._slot.label,
                counted(len(failures), "file"),
                listed,
            )


def _earlier(slot: Slot) -> EarlierRun | None:
    """Return the stored release whose normalized files and extracted data are likeliest to be reusable.

    Returns None if there is none.
    """
    derived = [other for other in slots(slot.project) if other.work(DERIVED).is_file()]
    nearest = slot if slot in derived else nearest_slot([s for s in derived if s.complete], slot.release)
    return nearest and EarlierRun(nearest.folder, nearest.work(DERIVED), is_replaced=nearest == slot)


@contextmanager
def building(
    request: Request, slot: Slot, previous: Release | None, entries: Sequence[Entry]
) -> Iterator[Build]:
    """Start assembling a release in a temporary folder, and yield its `Build`.

    A large release gets worker processes. If the block fails, the files that passed their hash check stay in
    the folder for the next run.
    """
    if len(entries) > request.project.limits.file_count:
        raise LimitError("the release", "file_count", request.project.limits.file_count)
    needs_workers = not request.files_only and len(entries) >= _FILES_WORTH_WORKERS
    with (
        worker_pool(request.jobs if needs_workers else 1) as executor,
        closing(Build(request, slot, previous, entries, executor)) as build,
        disk.syncing_meanwhile(slot.project),
    ):
        yield build
