"""Decides which changes concern the reader: whether each is public, and whether it is ignored."""

from scraper.changes.compiling.verdicts import USES_SURVIVE
from scraper.changes.public_api import PublicApi, is_matched
from scraper.changes.public_files import PublicFiles
from scraper.changes.records import Change
from scraper.config.settings import IgnoreSettings
from scraper.cxx.qualified_names import qualified, split_scope
from scraper.model.members import Symbol
from scraper.sites.site import Site


class Relevance:
    """Applies a project's `public` and `ignore` to the changes between two sites."""

    def __init__(self, old: Site, new: Site, public: PublicFiles, ignore: IgnoreSettings) -> None:
        self._old, self._new = PublicApi(old, public, ignore), PublicApi(new, public, ignore)
        self._public, self._ignore = public, ignore

    def mark_public(self, change: Change) -> None:
        """Set a change's `public`. A change that is not public is never `breaking`."""
        # The same edit in several files is public if any of them is.
        files = [change.file, *(change.also if change.file == change.name else ())]
        change.public = any(file in self._public for file in files)
        if change.is_to_symbol:
            side = self._new if change.change == "added" else self._old
            change.public = (change.public and not side.is_internal(change)) or side.exposes(change)
        change.breaking &= change.public

    def is_named_by_callers(self, old: Symbol) -> bool:
        """Tell whether a symbol of the old side is public by itself, and not only as part of another."""
        return self._old.is_public(old)

    def is_ignored(self, change: Change) -> bool:
        """Tell whether the settings ignore all of a change's rules, or all of its names.

        A glob that matches a class or a namespace also matches everything in it, except for what a public
        declaration inherits or exposes.
        """
        if set(change.rules) - {USES_SURVIVE.id} <= set(self._ignore.rules):
            return True
        if not all(is_matched(name, self._ignore.names) for name in (change.name, *change.also)):
            return False
        any_sibling = qualified(split_scope(change.name)[0], "\0")
        is_singled_out = not is_matched(any_sibling, self._ignore.names)
        side = self._new if change.change == "added" else self._old
        return is_singled_out or not (change.is_to_symbol and side.exposes(change))
