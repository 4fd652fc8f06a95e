"""Decides which releases of a project to fetch, fetches each, and cleans up afterwards."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from scraper.config.noise import derivation
from scraper.errors import ScraperError, UsageError, local_faults
from scraper.fetchers.source import NoFolderError
from scraper.pipeline.choose.failover import Failover
from scraper.pipeline.choose.keeping import remove_surplus
from scraper.pipeline.choose.withdrawals import Withdrawals
from scraper.pipeline.notices import watch_age, watch_names, watch_sources
from scraper.pipeline.request import Request, failure_result
from scraper.pipeline.results import FetchedRelease
from scraper.pipeline.update import Update
from scraper.release_names import ALL, LATEST, are_commit_ids
from scraper.store.locked import Store
from scraper.store.published import Release
from scraper.store.state import News
from scraper.store.tidy import delete_leftovers
from scraper.text import some_of

log = logging.getLogger(__name__)


class Run:
    """One run of `fetch` on one project. A release that fails does not stop the others.

    Call `fetch_releases` and then `finish`. The outcome is in `results`, `errors` and `removed`.
    """

    def __init__(self, request: Request, store: Store, failover: Failover) -> None:
        self.results: list[FetchedRelease] = []
        self.errors: list[ScraperError] = []
        self.removed: list[str] = []
        self._request = request
        self._project = request.project
        self._store = store
        self._state = store.state
        self._failover = failover
        self._has_listed = False

    def fetch_releases(self) -> None:
        """Fetch the requested releases, and record which upstream has deleted and which servers are down."""
        request = self._request
        for name in request.releases:
            self._state.release(request.slot(name).label).is_removable = False
        if request.all_releases:
            with self._recording_failure(ALL):
                self._fetch_newest(self._project.settings.keep, with_history=True)
        for name in request.releases:
            with self._recording_failure(name):
                self._fetch_newest(1, with_history=False) if name == LATEST else self._fetch(name)
        if not request.replay:  # A replayed recording says nothing about the live sources.
            if not self._has_listed:
                self._review_withdrawals()
            published_from = {result.source for result in self.results if result.status == "published"}
            watch_sources(self._project, self._store, self._failover, published_from, bool(self.errors))
            if not published_from:
                watch_age(self._project, self._store)

    def finish(self) -> None:
        """Do the work that follows the downloads and needs no network.

        It removes the releases beyond the number to keep, rebuilds those that were normalized with other
        rules, deletes unneeded working files and saves the state.
        """
        asked = {self._request.slot(result.release): result for result in self.results}
        if self._has_listed:
            settings = self._project.settings
            spared = {*asked, *(slot for slot in self._store.slots() if slot.release == settings.current)}
            self.removed = remove_surplus(self._store, settings.keep, spared)
        if not self._request.files_only:
            self._derive_stale()
        unfinished = [slot for slot, result in asked.items() if result.status == "failed"]
        self._store.forget_absent()
        delete_leftovers(self._project.folder, self._state, self._store.releases, unfinished)
        self._store.save()

    def _fetch(self, release: str, *, is_optional: bool = False) -> None:
        """Bring one release up to date, unless this run already has a result for it."""
        if all(result.release != release for result in self.results):
            update = Update(self._request, self._store, self._failover, release)
            self.results.append(update.run(is_optional))

    def _fetch_newest(self, count: int | None, with_history: bool) -> None:
        """Fetch the newest `count` releases, or all if `count` is None, oldest first.

        A release that turns out to have no folder is skipped, and the next older one takes its place.
        """
        offered = self._candidates(count, with_history)
        if self._request.changes and self._state.announced is None:
            self._state.announced = self._not_after_latest(offered) if self._store.latest else offered
        remaining, held = list(offered), 0
        no_folder: dict[str, NoFolderError] = {}
        while remaining and held != count:
            cut = max(0, len(remaining) - (count - held)) if count else 0
            remaining, turn = remaining[:cut], remaining[cut:]
            for release in turn:
                if error := self._fetch_unnamed(release):
                    log.info("%s is left out: %s", release, error)
                    no_folder[release] = error
                else:
                    held += 1
        if not held:
            raise UsageError("no release has a folder at the configured path")
        newest = offered[-1]
        notice = f"the newest release, {newest}, is left out: {no_folder.get(newest)}; check `releases`"
        self._state.notify_once("no folder", newest if newest in no_folder else None, notice)
        if self._request.changes and not self.errors:
            self._announce_passed_over(offered, remaining)

    def _candidates(self, count: int | None, with_history: bool) -> list[str]:
        """Return the names of the releases that `--all` or `latest` may fetch, oldest first.

        Releases that upstream has deleted are included only if the others are too few: with `with_history`,
        when there are fewer than `count` or `count` is None, and otherwise when there are none.
        """
        failover, state = self._failover, self._state
        with_departed = list(failover.offered(with_history))
        offered = list(failover.offered(with_history=False))
        state.order = offered if are_commit_ids(offered) else state.order
        if not self._request.replay:
            self._review_withdrawals()
        if not are_commit_ids(offered):  # The names on disk affect the order, as they do for `latest`.
            offered, with_departed = state.in_order(offered), state.in_order(with_departed)
        current = [release for release in offered if not state.is_withdrawn(release)] or offered
        if not self._request.replay:
            watch_names(state, current)
        if with_history and (count is None or len(current) < count):
            is_cut = count is not None and current and current[-1] in with_departed
            current = with_departed[: with_departed.index(current[-1]) + 1] if is_cut else with_departed
        if not current:
            raise failover.unreachable_error() if failover.down else failover.no_such_release_error()
        if failover.down and not with_history and self._is_disk_ahead(current):
            raise failover.unreachable_error()
        self._has_listed = True
        return current

    def _review_withdrawals(self) -> None:
        on_disk = [slot.release for slot in self._store.slots()]
        Withdrawals(self._project, self._state, self._failover, self._store.latest).review(on_disk)
        self._store.save()

    def _is_disk_ahead(self, offered: list[str]) -> bool:
        """Return whether the latest stored release is newer than all that the repositories list, `offered`.

        It is False if upstream is known to have deleted that release.
        """
        latest = self._store.latest
        if latest is None or latest in offered or self._state.is_withdrawn(latest):
            return False
        return self._not_after_latest(offered) == offered

    def _not_after_latest(self, offered: list[str]) -> list[str]:
        """Return the releases in `offered` that are no newer than the latest release on disk."""
        latest, dates = self._store.latest or "", {}
        if latest not in offered and are_commit_ids(offered):
            source, offers = next(pair for pair in self._failover.listings.items() if offered[-1] in pair[1])
            dates[offered[-1]] = source.date_of(offers[offered[-1]])
        ordered = self._state.in_order([*offered, latest], dates)
        return [release for release in ordered[: ordered.index(latest) + 1] if release in offered]

    def _fetch_unnamed(self, release: str) -> NoFolderError | None:
        """Fetch a release that `--all` or `latest` chose, as opposed to one that the user named.

        If it is new on disk, it is marked as removable once it is older than the number of releases to keep.
        Returns the error if the release has no folder, as with a tag from before the documentation began.
        """
        slot, is_optional = self._request.slot(release), release not in self._project.settings.pins
        if slot not in self._store.releases and release not in self._request.releases:
            self._state.release(slot.label).is_removable = True
        with self._recording_failure(release):
            try:
                self._fetch(release, is_optional=is_optional)
            except NoFolderError as error:
                if is_optional:
                    return error
                raise
        return None

    def _announce_passed_over(self, offered: list[str], unfetched: list[str]) -> None:
        """Queue a summary that names the new releases that this run did not fetch, for `--changes`."""
        announced = self._state.announced or []
        known = {*announced, *(slot.release for slot in self._store.releases), *self._request.releases}
        if passed := [f"`{release}`" for release in unfetched if release not in known]:
            text = f"Also released, and not fetched: {some_of(passed[::-1], 40)}.\n"
            self._state.news.append(News(self.results[-1].release, text))
        elsewhere = {release for source in self._state.sources.values() for release in source.offers}
        self._state.announced = sorted({*offered, *elsewhere.intersection(announced)})

    def _derive_stale(self) -> None:
        """Rebuild each stored release that was normalized with other rules, so any two can be compared."""
        current = derivation(self._project.noise)
        for slot, summary in list(self._store.releases.items()):
            if summary and summary.derived not in (None, current):
                from scraper.pipeline.rebuild import rebuild

                with self._recording_failure(slot.release):
                    self.results.append(rebuild(self._request, self._store, slot, Release(slot.folder)))

    @contextmanager
    def _recording_failure(self, release: str) -> Iterator[None]:
        """Catch an error in the block and record it as this release's result, so that the run goes on."""
        try:
            with local_faults(near=self._project.folder):
                yield
        except ScraperError as error:
            self.errors.append(error)
            self.results.append(failure_result(release, error))
