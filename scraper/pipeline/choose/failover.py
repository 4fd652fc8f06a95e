"""Asks a project's sources, such as mirrors, in order, so that a release is found if any has it."""

import logging
from collections.abc import Callable
from typing import TypeVar

from scraper.config import Project
from scraper.errors import IncompleteError, ScraperError, SourceError, UsageError
from scraper.fetchers.faults import FinalError, LastingError, LoginError
from scraper.fetchers.source import NoFolderError, Offer, Source
from scraper.pipeline.choose.precedence import OlderError
from scraper.release_names import are_commit_ids, in_release_order
from scraper.text import some_of

T = TypeVar("T")
log = logging.getLogger(__name__)

_DEMO_HINT = "to try the tool with no network, use --project demo with the shipped configuration"


class NoSuchReleaseError(UsageError):
    """Every source answered, and none has the release."""


class Failover:
    """Lists and fetches releases across all of a project's sources, and tracks which of those are down."""

    def __init__(self, project: Project, sources: list[Source]) -> None:
        self._project = project
        self.sources = sources
        self.answered: set[Source] = set()
        # A source that is down is asked nothing more in this run.
        self.down: dict[Source, SourceError] = {}
        # The releases that each source asked so far offers, without those that are only in its history.
        self.listings: dict[Source, dict[str, Offer]] = {}

    def offered(self, with_history: bool) -> dict[str, list[Source]]:
        """Return the releases of all repositories that answer, oldest first, each with those that have it."""
        found = {s: offers for s in self.sources if (offers := self._list(s, with_history))}
        ranked = list(found)
        if len(found) > 1 and are_commit_ids([name for offers in found.values() for name in offers]):
            ranked = self._furthest_ahead_first(found)
        # This order matters only for releases that are named by commit ids, since other names are sorted. A
        # release takes its place from the first source that has it.
        newest_first = dict.fromkeys(name for source in ranked for name in reversed(found[source]))
        names = in_release_order(reversed(newest_first))
        return {name: [source for source in found if name in found[source]] for name in names}

    def has_asked_all(self) -> bool:
        """Return whether every source has either answered in this run or been found to be down."""
        return all(source in self.answered or source in self.down for source in self.sources)

    def serve(
        self,
        release: str,
        use: Callable[[Source, Offer], T],
        *,
        find: Callable[[Source, str], Offer | None] | None = None,
        is_optional: bool = False,
        is_current: bool = False,
    ) -> T:
        """Call `use` with each repository that has a release, and where it has it, until one call succeeds.

        Returns that call's result. `find` replaces the usual lookup of the release in a repository. With
        `is_optional`, one repository's answer that the release has no folder raises NoFolderError even if
        another is down. With `is_current`, a repository that is known to list the release is tried before the
        histories of the others are searched.
        """
        faults: dict[Source, SourceError] = {}
        incomplete: IncompleteError | None = None
        older: OlderError | None = None
        no_folder: NoFolderError | None = None
        offering = [s for s in self.sources if is_current and release in self.listings.get(s, ())]
        lacking = [s for s in self.sources if offering and s in self.listings and s not in offering]
        for source in sorted(self.sources, key=lacking.__contains__):
            if source in self.down:
                continue
            offer = None
            try:
                offer = (find or self._find)(source, release)
                self.answered.add(source)
                if offer:
                    return use(source, offer)
            except NoFolderError as error:
                no_folder = NoFolderError(f"{source.name}: {error}")
            except IncompleteError as error:
                incomplete = error
            except OlderError as error:
                older = error
            except SourceError as error:
                (self.down if offer is None or isinstance(error, FinalError) else faults)[source] = error
        if incomplete:
            raise incomplete
        if faults or (self.down and not older and not (no_folder and is_optional)):
            raise self.unreachable_error(faults)
        raise older or no_folder or self.no_such_release_error()

    def no_such_release_error(self) -> NoSuchReleaseError:
        """Return the error for a release that no source has. It lists the releases that do exist."""
        refusals = [f"{s.name}: {s.left_out}" for s in self.sources if s.left_out]
        if releases := list(self.offered(with_history=False)):
            there = f"no such release; there are, newest first: {some_of(releases[::-1], 40)}"
            return NoSuchReleaseError("\n  ".join([there, *refusals]))
        reasons = (f"{source.name}: {source.why_empty()}" for source in self.sources)
        return NoSuchReleaseError(f"there are no releases ({'; '.join(reasons)})")

    def unreachable_error(self, faults: dict[Source, SourceError] | None = None) -> ScraperError:
        """Return the error for a release that no source could deliver, with each source's reason.

        `faults` has the errors of the sources that failed for this release but are not down.
        """
        errors = self.down | (faults or {})
        if all(isinstance(error, LastingError) for error in errors.values()):
            return UsageError("; ".join(f"{s.name}: {error}" for s, error in errors.items()))
        lines = [f"{s.name}: {errors.get(s, 'does not have it')}" for s in self.sources]
        if all(isinstance(error, LastingError | LoginError) for error in errors.values()):
            return SourceError("\n  ".join(["no source could serve it without a login that works", *lines]))
        if len(self.down) == len(self.sources) and not any(
            s.cassette or s.observed for s in self._project.settings.sources
        ):
            lines.append(f"({_DEMO_HINT})")
        return SourceError("\n  ".join(["no source could serve it; try later", *lines]))

    def warn_of_down(self) -> None:
        """Log a warning for each source that was down in this run."""
        for source, error in self.down.items():
            log.warning("went on without %s: %s", source.name, error)

    def _list(self, source: Source, with_history: bool) -> dict[str, Offer]:
        """Return one source's releases. If the source fails, mark it as down and return none."""
        if source not in self.down:
            try:
                offers = source.offers(with_history)
                self.listings[source] = source.offers(with_history=False) if with_history else offers
                self.answered.add(source)
                return offers
            except SourceError as error:
                self.down[source] = error
        return {}

    def _find(self, source: Source, release: str) -> Offer | None:
        """Look up a release in one repository, and note all its releases if that takes no further request."""
        settings, offer = self._project.settings, source.find(release)
        # The request that finds one folder or tag lists them all. Under the `message` rule, listing all
        # releases would take the whole log.
        is_listed = settings.releases and not settings.releases.message and release not in settings.pins
        if is_listed or not source.history:
            self.listings[source] = source.offers(with_history=False)
        return offer

    def _furthest_ahead_first(self, found: dict[Source, dict[str, Offer]]) -> list[Source]:
        """Sort sources so that the most up-to-date one comes first.

        A source leads if it has the newest release of every other. If none does, the dates of their newest
        releases decide.
        """
        newest = {source: next(reversed(offers)) for source, offers in found.items()}
        has_all = {source: found[source].keys() >= set(newest.values()) for source in found}
        if any(has_all.values()):
            return sorted(found, key=has_all.__getitem__, reverse=True)
        return sorted(found, key=lambda s: s.date_of(found[s][newest[s]]) or "", reverse=True)
