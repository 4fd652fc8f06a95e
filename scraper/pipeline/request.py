"""Holds the options of a fetch, and builds the result record of each release."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from scraper.config import PathLike, Project
from scraper.config.noise import derivation
from scraper.errors import MissingFilesError, ScraperError, UsageError
from scraper.fetchers.source import ROUTES, Route
from scraper.model.release import FileProblem, Manifest
from scraper.model.sourcefiles import has_code_ending
from scraper.pipeline.results import FetchedRelease, Status
from scraper.release_names import LATEST
from scraper.store.layout import Slot, checked_release

Progress = Callable[[str, int, int], None]


class Request(NamedTuple):
    """The project and the options that `fetch` was called with."""

    project: Project
    releases: tuple[str, ...] = ()
    all_releases: bool = False
    only: tuple[str, ...] = ()
    via: Route | None = None
    blame: tuple[str, ...] = ()
    files_only: bool = False
    changes: bool = False
    record: PathLike | None = None
    replay: PathLike | None = None
    jobs: int | None = None
    progress: Progress | None = None

    def check(self) -> None:
        """Raise UsageError if no release is asked for, or a release's name or an option is invalid."""
        for name in self.releases:
            if name != LATEST:
                checked_release(name)
        if not self.releases and not self.all_releases:
            raise UsageError("name a release with --release (`latest` is the newest), or use --all")
        if self.via is not None and self.via not in ROUTES:
            raise UsageError(f"there is no route {self.via!r}; there are {', '.join(ROUTES)}")
        if self.record and self.replay:
            raise UsageError("--record and --replay exclude each other")

    @property
    def blame_globs(self) -> set[str]:
        """Return the globs of the files to get blame for, from the configuration and from `--blame`."""
        return {*self.project.settings.blame, *self.blame}

    def slot(self, release: str) -> Slot:
        """Return where a release is stored: under `partial/` if `--only` selects just some of its files."""
        return Slot(self.project.folder, release, complete=not self.only)

    def may_be_met_by(self, manifest: Manifest) -> bool:
        """Return whether a stored release has the files and blame asked for, assuming upstream is unchanged.

        It is False if an option such as `--record` demands a real download.
        """
        if self.record or (self.only and self.via) or manifest.tree is None:
            return False
        has_blame = manifest.commit is None or self.blame_globs <= set(manifest.blame)
        return set(self.only) <= set(manifest.only) and has_blame

    def needs_deriving(self, manifest: Manifest) -> bool:
        """Return whether a stored release's normalized files and extracted data must be made, or made again.

        That is so if they are wanted, and are absent or were made with other rules.
        """
        if self.files_only or manifest.derived == derivation(self.project.noise):
            return False
        is_plain = manifest.doxygen is False and manifest.derived is None
        return not is_plain or any(has_code_ending(file.path) and not file.target for file in manifest.files)


def release_result(
    slot: Slot, status: Status, manifest: Manifest, routes: Mapping[str, int], source: str | None
) -> FetchedRelease:
    """Return the `fetch` result for a stored release. `routes` counts its files by how they were obtained."""
    return FetchedRelease(
        release=slot.release,
        status=status,
        files=len(manifest.files),
        unproved=sum(file.proof != "verified" for file in manifest.files),
        routes=dict(sorted(routes.items())),
        source=source,
        folder=str(slot.folder),
    )


def failure_result(release: str, error: ScraperError) -> FetchedRelease:
    """Return the result for a release that failed, with the error and any files that are missing."""
    reasons = error.reasons if isinstance(error, MissingFilesError) else {}
    missing = sorted(FileProblem(path, reason) for path, reason in reasons.items())
    return FetchedRelease(
        release=release, status="failed", error=str(error), cause=error.cause, missing=missing
    )
