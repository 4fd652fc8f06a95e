"""Turns the paths in a report into paths from the root of the git checkout, as CI services need them."""

import os
import posixpath
from contextlib import suppress
from pathlib import Path

from scraper.changes.records import Change, Place
from scraper.changes.source_files import HEADER_MOVED
from scraper.changes.source_paths import ends_alike
from scraper.errors import UsageError
from scraper.fetchers.git.checkout import Checkout, split_revision
from scraper.grouping import grouped


class RepositoryPaths:
    """Finds the places of changes in the checkout. `new` is the new side as the user gave it."""

    def __init__(self, new: str) -> None:
        checkout = Checkout()
        self._root = checkout.root or Path.cwd()
        self._tracked = grouped(checkout.tracked_files(), posixpath.basename)
        self._side = None
        if os.path.exists(new):
            self._side = self._from_root(new)
        elif parts := split_revision(new):
            with suppress(UsageError):
                self._side = checkout.from_root(parts[1])

    def places_of(self, change: Change) -> list[Place]:
        """Return where to show a change: in the user's code under `--uses`, and else in the library."""
        if change.used_at:
            return [Place(self._from_root(at.file) or at.file, at.line) for at in change.used_at]
        return [Place(self._library_path(change), change.line or 1)]

    def _from_root(self, path: str) -> str | None:
        real = Path(path).resolve()
        return real.relative_to(self._root).as_posix() if real.is_relative_to(self._root) else None

    def _library_path(self, change: Change) -> str:
        file = (change.new if change.rule == HEADER_MOVED.id else change.file) or change.page or change.name
        side = self._side
        if side is not None and posixpath.basename(side) == file:  # Two single files were compared.
            return side
        namesakes = self._tracked[posixpath.basename(file)]
        # Doxygen shows its own part of each path, and a header may have been installed from elsewhere.
        alike = [path for path in namesakes if ends_alike(path, file)]
        if side is not None and not (change.page or "").partition("#")[0].endswith("html"):
            below = posixpath.normpath(posixpath.join(side, file))
            is_in_git = any(path.startswith(f"{side}/") for paths in self._tracked.values() for path in paths)
            if is_in_git or side in ("", ".") or len(alike) != 1:
                return below
        return alike[0] if len(alike) == 1 and file not in namesakes else file
