"""Names the files and folders in a project's output folder."""

import os
from pathlib import Path
from typing import NamedTuple

from scraper.errors import UsageError
from scraper.release_names import LATEST, folder_name_problem, version_order

FILES = "files"
NORMALIZED = "normalized"
DATA = "data"
MANIFEST = "manifest.json"
CHECKSUMS = "SHA256SUMS"
BLAME = f"{DATA}/blame.jsonl"
RELEASE_CONTENTS = frozenset({FILES, NORMALIZED, DATA, MANIFEST, CHECKSUMS})
# These are the folders in a project's `.work/`.
STAGE = "stage"
READY = "ready"
RETIRED = "retired"
GIT_CLONES = "git"
DOWNLOADS = "downloads"
CACHE = "cache"
WORK_FOLDERS = frozenset({STAGE, READY, RETIRED, GIT_CLONES, DOWNLOADS, CACHE})
DERIVED = f"{CACHE}/derived"
LOOKUP = f"{CACHE}/lookup"
_PARTIAL = "partial"


class Slot(NamedTuple):
    """Names the folder in which one release is stored, whether or not that folder exists.

    `complete` is false for a release of which only some files are stored, under `partial/`.
    """

    project: Path
    release: str
    complete: bool = True

    @property
    def folder(self) -> Path:
        return self.project / self.label

    @property
    def label(self) -> str:
        return release_label(self.release, self.complete)

    def work(self, purpose: str) -> Path:
        """Return this release's path for working files, in the subfolder `purpose` of `.work/`."""
        return work_folder(self.project) / purpose / self.label


def release_label(release: str, complete: bool) -> str:
    """Return a release's path in the project's folder, which is also its name in messages."""
    return release if complete else f"{_PARTIAL}/{release}"


def checked_release(name: str) -> str:
    """Return a release's name, or raise UsageError if it can't be the name of a folder."""
    if problem := folder_name_problem(name):
        raise UsageError(f"{name!r} can't name a release: {problem}")
    return name


def work_folder(project: Path) -> Path:
    return project / ".work"


def cache_file(project: Path, name: str) -> Path:
    return work_folder(project) / CACHE / name


def index_file(project: Path) -> Path:
    return project / "index.json"


def state_file(project: Path) -> Path:
    return project / ".state.json"


def latest_link(project: Path) -> Path:
    return project / LATEST


def nearest_slot(candidates: list[Slot], release: str) -> Slot | None:
    """Return the release in `candidates` with this name, else the next older one, else the next newer one.

    `candidates` must be oldest first. Returns None if there are none.
    """
    earlier = [slot for slot in candidates if version_order(slot.release) <= version_order(release)]
    return next(iter(earlier[-1:] or candidates), None)


def slots(project: Path, below: Path | None = None) -> list[Slot]:
    """List the folders that are named like releases, oldest first, and then those under `partial/` likewise.

    The folders are looked for in `below` if that is given, and else in the project's folder.
    """
    found = []
    top = below or project
    for complete, folder in ((True, top), (False, top / _PARTIAL)):
        if folder.is_dir():
            with os.scandir(folder) as entries:
                names = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
            names = [name for name in names if not folder_name_problem(name)]
            found += [Slot(project, name, complete) for name in sorted(names, key=version_order)]
    return found
