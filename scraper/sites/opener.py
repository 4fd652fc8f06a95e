"""Opens a fetched release or a folder as a `Site`. Neither is written to."""

import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path

from scraper.config import PathLike, Project
from scraper.config.noise import NoiseSettings, derivation
from scraper.errors import UsageError
from scraper.gitobjects import EXECUTABLE, FILE, SYMLINK, blob_id
from scraper.model.release import UNSOUND
from scraper.recover.user_files import files_and_links
from scraper.sites.scratch import ScratchFiles
from scraper.sites.site import Entries, Site
from scraper.store.folder_handle import FolderHandle
from scraper.store.layout import CHECKSUMS, FILES, MANIFEST, release_label
from scraper.store.on_disk import slots_named, stored_slots
from scraper.store.published import CheckedFolder, Release
from scraper.text import printable, some_of


class SiteOpener(ExitStack):
    """Use it in a `with` block, and its sites only there.

    What is not derived under `settings` is derived into a temporary folder, which goes with the block.
    """

    def __init__(self, settings: NoiseSettings, jobs: int | None = None) -> None:
        super().__init__()
        self.settings = settings
        self._jobs = jobs

    @cached_property
    def executor(self) -> Executor:
        from scraper.sites.derive.workers import worker_pool

        # Entered first, so that no worker is still writing when the folder is removed.
        self.scratch  # noqa: B018
        return self.enter_context(worker_pool(self._jobs))

    @cached_property
    def scratch(self) -> Path:
        return Path(self.enter_context(tempfile.TemporaryDirectory(prefix="gitiles-scraper-")))

    def open(self, given: PathLike, project: Project) -> Site:
        """The SITE of a command: a fetched release, or else a folder."""
        found = find_site(given, project)
        if isinstance(found, Release):
            return self.release(found)
        if not found.is_dir():
            raise UsageError(f"{given} is a file; give a fetched release or a folder of Doxygen's output")
        return self.folder(printable(os.fspath(given)), found)

    def release(self, release: Release) -> Site:
        manifest = release.manifest
        entries = [(file.path, file.mode, file.blob) for file in manifest.files]
        others = (file for file in manifest.files if file.mode not in (FILE, EXECUTABLE))
        targets = {file.path: (file.target or file.blob).encode() for file in others}
        name = release_label(manifest.release, manifest.complete)
        if release.listed.hashes and manifest.derived == derivation(self.settings):
            site = Site(name, entries, targets, release.exact, release.listed)
        else:
            try:
                site = self._derived(name, release.exact.folder, entries, targets, release.exact)
            except OSError:
                if not release.handle.was_replaced():
                    raise
            # The workers read by path, so they may have seen both versions.
            if release.handle.was_replaced():
                return self.release(Release(release.folder))
        site.complete = manifest.complete
        reason = f"{name} has no sound copy of the file"
        site.unreadable = {file.path: reason for file in manifest.files if file.proof in UNSOUND}
        return site

    def folder(self, name: str, folder: Path) -> Site:
        targets: dict[str, bytes] = {}

        def entries() -> Iterator[tuple[str, str, str]]:
            for path, entry in files_and_links(folder):
                if entry.is_symlink():
                    targets[path] = os.fsencode(os.readlink(entry))
                    yield path, SYMLINK, blob_id(targets[path])
                else:
                    mode = EXECUTABLE if entry.stat().st_mode & 0o100 else FILE
                    yield path, mode, blob_id(Path(entry).read_bytes())

        return self._derived(name, folder, entries(), targets)

    def collected(self, files: ScratchFiles, *, excerpt: bool = False) -> Site:
        """Open files that came from a URL or a raw diff. An `excerpt` has only the files that differ."""
        site = self._derived(files.name, files.folder, files.entries, files.targets)
        site.unreadable, site.excerpt = dict(files.missing), excerpt
        return site

    def _derived(
        self,
        name: str,
        root: Path,
        entries: Entries,
        targets: dict[str, bytes],
        exact: CheckedFolder | None = None,
    ) -> Site:
        from scraper.sites.derive.deriver import Deriver

        into = Path(tempfile.mkdtemp(dir=self.scratch))
        listing = []
        with closing(Deriver(root, into, self.settings, self.executor)) as deriver:
            for path, mode, blob in entries:
                listing.append((path, mode, blob))
                if path not in targets:
                    if exact:
                        exact.read(path)  # Raises for a damaged file, since deriving trusts what it reads.
                    deriver.add(path, blob)
            derived = CheckedFolder(FolderHandle(into), deriver.finish().checksums)
        exact = exact or CheckedFolder(FolderHandle(root), {path: blob for path, _, blob in listing}, blob_id)
        return Site(name, listing, targets, exact, derived)


def find_site(given: PathLike, project: Project) -> Release | Path:
    """A `str` is tried as a fetched release first. A path may be a release's folder too."""
    slots = stored_slots(project)
    if isinstance(given, str) and (named := slots_named(slots, given)):
        return Release(named[0].folder)
    path = Path(given)
    if (path / MANIFEST).is_file() and (path / CHECKSUMS).is_file() and (path / FILES).is_dir():
        return Release(path)
    if given and path.exists():
        return path
    fetched = some_of([slot.label for slot in slots]) or "none"
    raise UsageError(
        f"{given} is neither a path nor a fetched release of {project.name} (fetched: {fetched})"
    )
