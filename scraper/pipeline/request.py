"""What a fetch was asked to do, and what came of it for one release."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from scraper.config import Project
from scraper.config.noise import derivation
from scraper.fetchers.gitiles.plan import Route
from scraper.records import Manifest
from scraper.results import FetchedRelease, Status
from scraper.writers.layout import Slot

Progress = Callable[[str, int, int], None]


class Request(NamedTuple):
    """`is_recording`: download even what is on disk. `is_repair`: build even what looks whole."""

    project: Project
    only: tuple[str, ...] = ()
    via: Route | None = None
    blame: tuple[str, ...] = ()
    files_only: bool = False
    jobs: int | None = None
    progress: Progress | None = None
    is_recording: bool = False
    is_repair: bool = False

    def slot(self, release: str) -> Slot:
        return Slot(self.project.folder, release, complete=not self.only)

    def may_be_met_by(self, manifest: Manifest) -> bool:
        """Whether that release is all that is asked for, should its tree be the source's."""
        if self.is_recording or self.is_repair or (self.only and self.via) or manifest.tree is None:
            return False
        return set(self.only) <= set(manifest.only) and set(self.blame) <= set(manifest.blame)

    def needs_deriving(self, manifest: Manifest) -> bool:
        is_current = manifest.derived == derivation(self.project.noise) or manifest.doxygen is False
        return not self.files_only and not is_current


class Outcome(NamedTuple):
    """`is_new`: other content than before. `replaced`: where the copy that it replaced is now."""

    result: FetchedRelease
    is_new: bool = False
    replaced: Path | None = None


def described(
    slot: Slot, status: Status, files: int, routes: Mapping[str, int], source: str | None = None
) -> FetchedRelease:
    by_route = dict(sorted(routes.items()))
    return FetchedRelease(
        release=slot.release,
        status=status,
        files=files,
        routes=by_route,
        source=source,
        folder=str(slot.folder),
    )
