"""Brings one release up to date with as little work as possible."""

import logging
from contextlib import suppress
from functools import cache, partial

from scraper.errors import IncompleteError, ScraperError
from scraper.fetchers.source import Location, Offer, Source
from scraper.model.release import Origin
from scraper.pipeline.choose.failover import Failover
from scraper.pipeline.choose.precedence import OlderError, check_not_outranked, check_replacement, lost_pages
from scraper.pipeline.choose.withdrawals import Withdrawals
from scraper.pipeline.request import Request, release_result
from scraper.pipeline.results import FetchedRelease
from scraper.store.damage import looks_whole
from scraper.store.layout import Slot
from scraper.store.locked import Store
from scraper.store.on_disk import open_to_replace
from scraper.store.published import Release, open_if_readable
from scraper.store.state import Pending

log = logging.getLogger(__name__)


class Update:
    """Updates one stored release: leaves it as it is, rebuilds it from its files on disk, or downloads it.

    The slow imports are inside the methods, so that a run with nothing new does not load them.
    """

    def __init__(self, request: Request, store: Store, failover: Failover, release: str) -> None:
        self._request = request
        self._store = store
        self._failover = failover
        self._slot = request.slot(release)
        self._known = store.state.release(self._slot.label)
        self._is_pinned = release in request.project.settings.pins
        self._published = open_to_replace(self._slot)

    def run(self, is_optional: bool) -> FetchedRelease:
        """Update the release from the first repository that can deliver it, and return the outcome.

        If the repositories have only older versions, the copy on disk stays and a message for the user is
        queued.
        """
        release = self._slot.release
        try:
            return self._failover.serve(
                release,
                self._fetch_with_corrections,
                is_optional=is_optional,
                is_current=not self._known.withdrawn,
            )
        except OlderError as error:
            # No source confirms the copy on disk, so the next run compares each source's version again.
            self._known.older_trees.clear()
            result = self._keep(self._known.origin.source)
            if result is None:
                raise
            if not self._known.was_older_said:
                self._known.was_older_said = True
                self._store.state.notices.append(f"{release} is kept as it is: {error}")
            return result

    def _fetch_with_corrections(self, source: Source, offer: Offer) -> FetchedRelease:
        """Update the release from one repository and, if nothing changed, look for newer content in the next.

        Otherwise a mirror that is never updated would hide the corrections that those configured after it
        have.
        """
        result = self._fetch_from(source, offer)
        self._known.was_older_said = False
        sources = self._failover.sources
        for later in sources[sources.index(source) + 1 :]:
            other = self._failover.listings.get(later, {}).get(self._slot.release)
            if other and result.status == "unchanged" and later not in self._failover.down:
                try:
                    if self._is_correction(source, offer, later, other):
                        result = self._fetch_from(later, other)
                except ScraperError as error:
                    log.warning("%s: went on without %s: %s", self._slot.label, later.name, error)
        return result

    def _is_correction(self, first: Source, offer: Offer, later: Source, other: Offer) -> bool:
        """Return whether the repository `later` has different and newer content for the release than `first`.

        Newer means that its commit descends from the one at which `first` has the release.
        """
        if not (first.history and later.history):
            return False
        tree = later.known_tree(other, self._known.origin) or later.locate(other).tree
        if tree in (self._known.origin.tree, self._known.older_trees.get(later.name)):
            return False
        if later.history.repository.is_ancestor(first.locate(offer).commit, later.locate(other).commit):
            return True
        self._known.older_trees[later.name] = tree
        return False

    def _fetch_from(self, source: Source, offer: Offer) -> FetchedRelease:
        """Update the release from one source. Raises OlderError if that has only an older version."""
        origin = self._known.origin
        is_own = source.name == origin.source and not self._request.replay
        locate = cache(partial(source.locate, offer))
        if not source.history:
            check_not_outranked(source, origin, [each.name for each in self._failover.sources])
        tree = source.known_tree(offer, origin) or locate().tree
        if tree == origin.tree and (result := self._keep(source.name)):
            return result
        if not is_own and not self._is_pinned and tree == self._known.older_trees.get(source.name):
            raise OlderError(source, origin)
        if self._is_pinned and source.history:
            return self._transfer(source, locate(), Pending())
        pending = check_replacement(self._slot.label, self._known, source, locate(), is_own)
        if not source.history:
            self._check_lost_pages(source, locate(), pending)
        return self._transfer(source, locate(), pending)

    def _check_lost_pages(self, source: Source, location: Location, pending: Pending) -> None:
        """Raise OlderError if a site has lost most of its pages. For a new release, only tell the user."""
        slot, latest = self._slot, self._store.latest
        before = self._published or (latest and open_if_readable(Slot(slot.project, latest).folder))
        if not before or not before.manifest.complete:
            return
        paths = (entry.path for entry in source.listing(location).files)
        if loss := lost_pages((file.path for file in before.manifest.files), paths):
            if self._published:
                raise OlderError(source, self._known.origin, f"{loss}; to take that, delete {slot.folder}")
            if self._store.state.in_order([before.manifest.release, slot.release])[-1] == slot.release:
                pending.notice = f"{slot.release} {loss} in {latest}"

    def _keep(self, source: str | None) -> FetchedRelease | None:
        """Return the outcome of keeping the stored release, after rebuilding any outdated normalized files.

        Returns None if the stored copy is absent, is damaged or lacks something that was asked for.
        """
        request, published = self._request, self._published
        if not published or not request.may_be_met_by(published.manifest) or not looks_whole(published):
            return None
        if published.manifest.tree != self._known.origin.tree:
            return None
        if not request.needs_deriving(published.manifest):
            return release_result(self._slot, "unchanged", published.manifest, {}, source)
        from scraper.pipeline.rebuild import rebuild

        with suppress(IncompleteError):  # The sizes were right but a file is damaged, so it is downloaded.
            return rebuild(request, self._store, self._slot, published, source)
        return None

    def _transfer(self, source: Source, location: Location, pending: Pending) -> FetchedRelease:
        """Download and publish the release, with a summary of its changes if `--changes` asks for one."""
        from scraper.pipeline.transfer import transfer

        request, store, slot = self._request, self._store, self._slot
        compare_with = None
        if request.changes and location.tree != self._known.origin.tree:
            from scraper.pipeline.news import prepare_news

            date = source.origin_of(location).date or ""
            compare_with = prepare_news(request, store, self._failover, slot, date)
            self._published = open_to_replace(slot)
        if slot.complete and slot not in store.releases and not request.replay:
            withdrawals = Withdrawals(request.project, store.state, self._failover, store.latest)
            withdrawals.note_if_departed(slot.release, source)

        # A source that lags may repair the release, but must not make its commit and date look older.
        before = self._published.manifest.origin if self._published else Origin()
        keeps_origin = before.tree == location.tree and before.date and before.source != source.name

        def announce(staged: Release) -> Pending:
            pending.news = compare_with(staged) if compare_with else None
            return pending

        return transfer(
            request,
            store,
            source,
            slot,
            location,
            self._published,
            origin=before if keeps_origin else None,
            announce=announce,
        )
