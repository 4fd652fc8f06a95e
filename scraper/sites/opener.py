"""Opens a fetched release, a folder, an archive or a git revision as a `Site`. None is written to."""

import os
import tempfile
from collections.abc import Collection, Container, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path

from scraper.config import PathLike, Project
from scraper.config.noise import NoiseSettings, derivation
from scraper.errors import UsageError
from scraper.fetchers.git.checkout import Checkout, split_revision
from scraper.gitobjects import EXECUTABLE, FILE, SYMLINK, blob_id
from scraper.model.release import UNSOUND
from scraper.sites.archives import is_archive_file, unpacked_file
from scraper.sites.scratch import ScratchFiles
from scraper.sites.site import Entries, Site
from scraper.store.folder_handle import FolderHandle
from scraper.store.layout import CHECKSUMS, FILES, MANIFEST, release_label
from scraper.store.on_disk import slots_named, stored_slots
from scraper.store.published import CheckedFolder, Release
from scraper.store.user_files import files_and_links
from scraper.text import printable, some_of

Found = Release | Path | ScratchFiles


class SiteOpener(ExitStack):
    """Opens releases and folders as sites. Use it in a `with` block, and use its sites only inside that.

    If a site has no cleaned copy and datasets that were made with `settings`, they are made in a temporary
    folder, which is removed when the block ends.
    """

    def __init__(self, settings: NoiseSettings, jobs: int | None = None) -> None:
        super().__init__()
        self.settings = settings
        self.jobs = jobs

    @cached_property
    def executor(self) -> Executor:
        """Return the pool of workers, which is started on first use."""
        from scraper.sites.derive.workers import worker_pool

        # The folder is made first and so removed last, when no worker is writing to it any more.
        self.scratch  # noqa: B018
        return self.enter_context(worker_pool(self.jobs))

    @cached_property
    def scratch(self) -> Path:
        """Return the temporary folder, which is made on first use."""
        return Path(self.enter_context(tempfile.TemporaryDirectory(prefix="gitiles-scraper-")))

    def find(self, given: PathLike, project: Project) -> Found:
        """Return the fetched release, the path, or the files of an archive or a revision that a user means.

        A `str` is tried as a release's name, as a path, and as `REV:PATH` in the current git repository. A
        path to a release's folder gives that release. Raises `UsageError` if it is none of these.
        """
        slots = stored_slots(project)
        if isinstance(given, str) and (named := slots_named(slots, given)):
            return Release(named[0].folder)
        path = Path(given)
        if (path / MANIFEST).is_file() and (path / CHECKSUMS).is_file() and (path / FILES).is_dir():
            return Release(path)
        if given and path.exists():
            return unpacked_file(path, project.limits, self.scratch) if is_archive_file(path) else path
        if isinstance(given, str) and (parts := split_revision(given)):
            return self._committed(given, *parts)
        fetched = some_of([slot.label for slot in slots]) or "none"
        raise UsageError(
            f"{given} is neither a path nor a fetched release of {project.name} (fetched: {fetched})"
        )

    def _committed(self, given: str, revision: str, path: str) -> ScratchFiles:
        checkout, files = Checkout(), ScratchFiles(printable(given), self.scratch)
        try:
            kind, object_id = checkout.find(revision, path)
            files.file = Path(path).name if kind == "blob" else None
            for inner, content, mode in checkout.files(kind, object_id, Path(path).name):
                files.add(inner, content, mode)
        except UsageError as error:
            raise UsageError(f"{given} is no path, and as REV:PATH: {error}") from error
        return files

    def open(self, given: PathLike, project: Project, found: Found | None = None) -> Site:
        """Open what a user gave as a command's SITE. `found` is the result of `find`, if that is known."""
        found = found or self.find(given, project)
        if isinstance(found, Release):
            return self.release(found)
        if is_one_file(found):
            raise UsageError(
                f"{given} is a file; give a fetched release or a folder of Doxygen's output or of headers"
            )
        return (
            self.folder(printable(os.fspath(given)), found)
            if isinstance(found, Path)
            else self.collected(found)
        )

    def release(self, release: Release) -> Site:
        """Open a fetched release. Its stored `normalized/` and `data/` are used if they are up to date."""
        manifest, site = release.manifest, exact_site(release)
        if release.listed.hashes and manifest.derived == derivation(self.settings):
            return site
        try:
            derived = self._derived(site.name, site.root, site.entries, site.targets, release.exact)
            site = exact_site(release, derived.derived)
        except OSError:
            if not release.handle.was_replaced():
                raise
        # The workers read by path, so they may have seen both versions.
        return self.release(Release(release.folder)) if release.handle.was_replaced() else site

    def folder(self, name: str, folder: Path) -> Site:
        """Open any folder as a site called `name`."""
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
        """Open the files from a URL or a diff as a site. With `excerpt`, they are only the changed ones."""
        site = self._derived(files.name, files.folder, files.entries, files.targets, pieces=files.pieces)
        site.unreadable, site.excerpt, site.pieces = dict(files.missing), excerpt, files.pieces
        return site

    def without(self, site: Site, paths: Collection[str]) -> Site:
        """Open a site again as if it lacked these files."""
        entries = [entry for entry in site.entries if entry[0] not in paths]
        if any(path in site.pages or path.endswith((".map", ".svg")) for path in paths):
            smaller = self._derived(site.name, site.root, entries, site.targets, site.exact)
        else:
            smaller = Site(site.name, entries, site.targets, site.exact, site.derived)
        smaller.complete, smaller.unreadable = site.complete, site.unreadable
        return smaller

    def _derived(
        self,
        name: str,
        root: Path,
        entries: Entries,
        targets: dict[str, bytes],
        exact: CheckedFolder | None = None,
        pieces: Container[str] = (),
    ) -> Site:
        """Clean and parse the files below `root` into a temporary folder, and return them as a site."""
        from scraper.sites.derive.deriver import Deriver

        into = Path(tempfile.mkdtemp(dir=self.scratch))
        listing = []
        with closing(Deriver(root, into, self.settings, self.executor)) as deriver:
            for path, mode, blob in entries:
                listing.append((path, mode, blob))
                if path not in targets:
                    if exact:
                        exact.read(path)  # This raises for a damaged file, which deriving would trust.
                    deriver.add(path, blob)
            derived = CheckedFolder(FolderHandle(into), deriver.finish(pieces).checksums)
        exact = exact or CheckedFolder(FolderHandle(root), {path: blob for path, _, blob in listing}, blob_id)
        return Site(name, listing, targets, exact, derived)


def exact_site(release: Release, derived: CheckedFolder | None = None) -> Site:
    """Open a fetched release without deriving anything.

    Only its exact files can be relied on, unless `derived` is given or its own derived files are up to date.
    """
    manifest = release.manifest
    entries = [(file.path, file.mode, file.blob) for file in manifest.files]
    others = (file for file in manifest.files if file.mode not in (FILE, EXECUTABLE))
    targets = {file.path: (file.target or file.blob).encode() for file in others}
    name = release_label(manifest.release, manifest.complete)
    site = Site(name, entries, targets, release.exact, derived or release.listed)
    site.release = manifest.release
    site.complete, site.is_crawled = manifest.complete, manifest.dead_links is not None
    reason = f"{name} has no sound copy of the file"
    site.unreadable = {file.path: reason for file in manifest.files if file.proof in UNSOUND}
    return site


def is_one_file(found: Found) -> bool:
    """Tell whether what a user named is a single file, and not a site."""
    if isinstance(found, ScratchFiles):
        return found.file is not None
    return isinstance(found, Path) and not found.is_dir()
