"""Releases that the sources no longer offer. The folder stays, and `latest` passes over it.

A source that lags also lacks a release, so its absence counts only at a source that is known to have had it.
"""

from contextlib import suppress

from scraper.config import Project
from scraper.errors import SourceError
from scraper.fetchers.finding.catalog import Catalog
from scraper.names import are_commit_ids
from scraper.pipeline.failover import Failover
from scraper.pipeline.precedence import is_ahead, is_later
from scraper.records import Origin
from scraper.writers.state import ReleaseState, SourceState
from scraper.writers.store import Store


class Withdrawals:
    def __init__(self, project: Project, store: Store, failover: Failover) -> None:
        self._store = store
        self._state = store.state
        self._failover = failover
        self._rule = project.settings.releases

    def review(self) -> None:
        """Compare what is on disk with what the sources that have been asked offer now."""
        on_disk = [slot.release for slot in self._store.slots()]
        for release in dict.fromkeys([*on_disk, *filter(self._state.is_withdrawn, self._state.releases)]):
            with suppress(SourceError):  # The next run looks again.
                self._review(release, self._state.release(release))
        for catalog, offers in self._failover.listings.items():
            self._state.sources.setdefault(catalog.source.name, SourceState()).offers = list(offers)
        self._store.save()

    def note_if_departed(self, release: str, catalog: Catalog) -> None:
        """A release that is fetched out of a source's history was withdrawn before, which is no news."""
        if catalog in self._failover.listings and not self._offering(release):
            self._state.release(release).withdrawn = self._tip(catalog)

    def _review(self, release: str, known: ReleaseState) -> None:
        offering = self._offering(release)
        if known.withdrawn:
            if again := next((c for c in offering if self._offers_again(c, known, known.withdrawn)), None):
                known.withdrawn = None
                self._state.notices.append(f"{release} is offered again by {again.source.name}")
        elif not offering:
            witness = next((c for c in list(self._failover.listings) if self._has_dropped(c, release)), None)
            if witness and release not in self._failover.offered(with_history=False):
                tip = self._tip(witness)
                if tip.commit and known.origin.commit:
                    is_rewritten = witness.source.is_ancestor(known.origin.commit, tip.commit) is False
                    known.abandoned = known.origin if is_rewritten else known.abandoned
                known.withdrawn = tip
                self._state.notices.append(
                    f"{release} was withdrawn from {witness.source.name}; its folder is kept"
                )

    def _offering(self, release: str) -> list[Catalog]:
        return [catalog for catalog, offers in self._failover.listings.items() if release in offers]

    def _has_dropped(self, catalog: Catalog, release: str) -> bool:
        source, origin = catalog.source, self._state.release(release).origin
        offers = self._failover.listings[catalog]
        # A source that offers nothing has been emptied or moved, which says nothing of any one release.
        if not offers or self._is_superseded(catalog, release):
            return False
        if source.name == origin.source:
            return True
        had_it = release in self._state.sources.get(source.name, SourceState()).offers
        if self._rule is None or self._rule.tag:
            return had_it
        # Asking costs requests, so a source that never had it is asked only when it alone can free `latest`.
        is_origin_silent = all(other.source.name != origin.source for other in self._failover.answered)
        has_asked_all = len(self._failover.answered | self._failover.down.keys()) == len(
            self._failover.catalogs
        )
        if not had_it and not (release == self._store.latest and is_origin_silent and has_asked_all):
            return False
        tip = self._tip(catalog).commit
        if tip is None or origin.commit is None:
            return False
        return is_later(source, tip, origin) if had_it else bool(source.is_ancestor(origin.commit, tip))

    def _is_superseded(self, catalog: Catalog, release: str) -> bool:
        """A site that is deployed as one commit drops each release with the next, and withdraws nothing."""
        offers = self._failover.listings[catalog]
        if not are_commit_ids([release, *offers]):
            return bool(self._rule and self._rule.message and catalog.history_refusal)
        if release != self._store.latest:
            return True
        date = self._failover.date_of(catalog, next(reversed(offers.values())))
        return date is None or date >= (self._state.release(release).origin.date or "")

    def _offers_again(self, catalog: Catalog, known: ReleaseState, withdrawn: Origin) -> bool:
        if catalog.source.name == withdrawn.source or withdrawn.commit is None:
            return True
        tip = self._tip(catalog).commit
        return tip is not None and is_ahead(catalog.source, tip, withdrawn, known.abandoned)

    def _tip(self, catalog: Catalog) -> Origin:
        """Where the source's branch is. Tags come and go without a commit."""
        commit = catalog.tip if self._rule and not self._rule.tag else None
        date = catalog.source.read_commit(commit).date.isoformat() if commit else None
        return Origin(catalog.source.name, commit, date=date)
