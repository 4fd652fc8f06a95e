"""A project's sources as one: each is asked in order, and none hides a release of another."""

import logging
from collections.abc import Callable
from typing import TypeVar

from scraper.config import Project
from scraper.errors import IncompleteError, ScraperError, SourceError, UsageError
from scraper.fetchers.faults import FinalError, NotRecordedError
from scraper.fetchers.finding.catalog import Catalog, NoFolderError
from scraper.fetchers.finding.finders import Offer
from scraper.fetchers.source import Source
from scraper.names import version_order
from scraper.text import some_of
from scraper.writers.memo import Memo

T = TypeVar("T")
log = logging.getLogger(__name__)

_DEMO_HINT = "to try the tool with no network, use --project demo with the shipped configuration"


class Failover:
    def __init__(self, project: Project, sources: list[Source], memo: Memo) -> None:
        self._project = project
        self.catalogs = [Catalog(source, project.settings, memo) for source in sources]
        # A source that is down is asked nothing more in this run.
        self.down: dict[Catalog, SourceError] = {}

    def offered(self, with_history: bool) -> dict[str, list[Catalog]]:
        """Every release of every source that answers, oldest first."""
        found: dict[str, list[Catalog]] = {}
        for catalog in self.catalogs:
            if catalog not in self.down:
                try:
                    for release in catalog.offers(with_history):
                        found.setdefault(release, []).append(catalog)
                except SourceError as error:
                    self.down[catalog] = error
        return {release: found[release] for release in sorted(found, key=version_order)}

    def serve(self, release: str, use: Callable[[Catalog, Offer], T]) -> T:
        """What `use` makes of the first source that has the release and delivers it."""
        faults: dict[Catalog, SourceError] = {}
        incomplete: IncompleteError | None = None
        no_folder: NoFolderError | None = None
        for catalog in self.catalogs:
            if catalog in self.down:
                continue
            offer = None
            try:
                if offer := catalog.find(release):
                    return use(catalog, offer)
            except NoFolderError as error:
                no_folder = NoFolderError(f"{catalog.source.name}: {error}")
            except IncompleteError as error:
                incomplete = error
            except SourceError as error:
                (self.down if offer is None or isinstance(error, FinalError) else faults)[catalog] = error
        if incomplete:
            raise incomplete
        if faults or self.down:
            raise self.unreachable(faults)
        raise no_folder or self.unknown()

    def unknown(self) -> UsageError:
        if releases := list(self.offered(with_history=False)):
            return UsageError(f"no such release; there are, newest first: {some_of(releases[::-1], 40)}")
        reasons = (f"{catalog.source.name}: {catalog.why_empty()}" for catalog in self.catalogs)
        return UsageError(f"there are no releases ({'; '.join(reasons)})")

    def unreachable(self, faults: dict[Catalog, SourceError] | None = None) -> ScraperError:
        errors = self.down | (faults or {})
        if all(isinstance(error, NotRecordedError) for error in errors.values()):
            return UsageError("; ".join(map(str, errors.values())))  # Trying later would not help.
        lines = [f"{c.source.name}: {errors.get(c, 'does not have it')}" for c in self.catalogs]
        if len(self.down) == len(self.catalogs) and not any(
            s.cassette for s in self._project.settings.sources
        ):
            lines.append(f"({_DEMO_HINT})")
        return SourceError("\n  ".join(["no source could serve it; try later", *lines]))

    def warn_of_down(self) -> None:
        for catalog, error in self.down.items():
            log.warning("went on without %s: %s", catalog.source.name, error)
