"""Detects withdrawn releases: those that upstream once had and has since deleted.

A withdrawn release keeps its folder on disk, but `latest` skips it. A mirror that lags behind may lack a new
release, or still have a withdrawn one. So a release counts as withdrawn only if a repository lacks it after
having had it, or after having moved past its commit. It counts as restored only if that repository has it
again, or one that is further ahead has it.
"""

from contextlib import suppress

from scraper.config import Project
from scraper.errors import SourceError
from scraper.fetchers.source import Source
from scraper.model.release import Origin
from scraper.pipeline.choose.failover import Failover
from scraper.pipeline.choose.precedence import is_later, supersedes
from scraper.release_names import are_commit_ids
from scraper.store.state import SourceState, State


class Withdrawals:
    """Detects the releases that upstream has deleted or restored, by comparing with what earlier runs saw.

    It sends further requests only if a repository's releases have changed, or none has the latest stored
    release.
    """

    def __init__(self, project: Project, state: State, failover: Failover, latest: str | None) -> None:
        self._state = state
        self._latest = latest
        self._failover = failover
        self._listings = failover.listings
        self._rule = project.settings.releases
        self._ancestors: dict[tuple[str, str, str], bool | None] = {}

    def review(self, on_disk: list[str]) -> None:
        """Record which releases upstream has deleted or restored, and which releases each repository lists.

        A message for the user is queued for each release in `on_disk` whose status changes.
        """
        offered = [release for offers in self._listings.values() for release in offers]
        withdrawn = filter(self._state.is_withdrawn, self._state.releases)
        judged = set()
        for release in dict.fromkeys([*on_disk, *offered, *withdrawn]):
            with suppress(SourceError):
                notice = self._review(release)
                if notice and release in on_disk:
                    self._state.notices.append(notice)
                if self._offering(release):
                    judged.add(release)
        known = self._state.known_names() | judged
        for source, offers in self._listings.items():
            compared = known.intersection([*judged, *self._compared(source)]).difference(offers)
            saved = self._state.sources.setdefault(source.name, SourceState())
            saved.offers, saved.compared = list(offers), sorted(compared)

    def note_if_departed(self, release: str, source: Source) -> None:
        """Mark a release as deleted upstream, without telling the user, if only past commits have it."""
        if source in self._listings and not self._offering(release):
            self._state.release(release).withdrawn = self._tip(source)

    def _review(self, release: str) -> str | None:
        """Record whether upstream has deleted or restored a release, and return a message if that is new."""
        known = self._state.release(release)
        if known.withdrawn:
            for source in self._offering(release):
                is_own = source.name == known.withdrawn.source
                has_changed = list(self._listings[source]) != self._offered_before(source)
                if is_own or (
                    has_changed and self._offers_again(source, release, known.withdrawn, known.abandoned)
                ):
                    known.withdrawn = None
                    return f"{release} is offered again by {source.name}"
            return None
        dropped_by = next(
            (source for source in list(self._listings) if self._has_withdrawn(source, release)), None
        )
        if dropped_by is None:
            return None
        self._failover.offered(with_history=False)  # A source that was not asked yet may still offer it.
        tip, last_seen = self._tip(dropped_by), self._last_seen(release)
        is_rewritten = (
            tip.commit
            and last_seen.commit
            and not self._is_ancestor(dropped_by, last_seen.commit, tip.commit)
        )
        abandoned = last_seen if is_rewritten else known.abandoned
        if any(self._offers_again(source, release, tip, abandoned) for source in self._offering(release)):
            return None
        known.withdrawn, known.abandoned = tip, abandoned
        return f"{release} was withdrawn from {dropped_by.name}; its folder is kept"

    def _has_withdrawn(self, source: Source, release: str) -> bool:
        """Return whether a source lacks a release because it was removed, and not because the source lags."""
        origin, offers = self._state.release(release).origin, self._listings[source]
        # A source that offers nothing has been emptied or moved, which says nothing of any one release.
        if not offers or release in offers or self._is_merely_unlisted(source, release):
            return False
        offering = self._offering(release)
        if not source.history:  # It may hold releases that it never lists, and can't show that it is ahead.
            return release in self._offered_before(source) and (source.name == origin.source or not offering)
        if source.name == origin.source and not offering:
            return True
        if release in self._offered_before(source):
            tip = None if source.name == origin.source else self._tip(source).commit
            return tip is None or is_later(source.history.repository, tip, origin)
        if offering:
            is_new = any(release not in self._offered_before(other) for other in offering)
            is_worth_asking = is_new or release not in self._compared(source)
        else:
            is_worth_asking = release == self._latest and self._failover.has_asked_all()
        if not is_worth_asking:
            return False
        now, last_seen = self._tip(source), self._last_seen(release)
        if not now.commit or not last_seen.commit:
            return False
        # Comparing dates first avoids most ancestry checks, for which git may fetch the whole history.
        if offering and (now.date or "") < (last_seen.date or ""):
            return False
        if self._is_ancestor(source, last_seen.commit, now.commit):
            return True
        # Two sources need not share their commits. Then only this source's own history can tell.
        return bool(offering and self._rule and self._rule.folder and source.find(release))

    def _is_merely_unlisted(self, source: Source, release: str) -> bool:
        """Return whether a repository is expected not to list a release, though nobody retracted the release.

        A site that is deployed as a single commit drops each release when the next one comes. And if releases
        are found by commit message, a server that hides its log can't list the older ones.
        """
        offers = self._listings[source]
        if not are_commit_ids([release, *offers]):
            return source.is_merely_unlisted(release)
        if release != self._latest:
            return True
        date = source.date_of(next(reversed(offers.values())))
        return date is None or date >= (self._state.release(release).origin.date or "")

    def _offers_again(
        self, source: Source, release: str, withdrawal: Origin, abandoned: Origin | None
    ) -> bool:
        """Return whether a repository has a deleted release because it was restored, and not because it lags.

        `withdrawal` is the commit at which the release was seen to be gone. `abandoned` is a commit of the
        release that a force-push dropped, if any.
        """
        tip = self._tip(source).commit
        if tip is None or withdrawal.commit is None or not source.history:
            return release not in self._offered_before(source)
        return supersedes(source.history.repository, tip, withdrawal, abandoned)

    def _is_ancestor(self, source: Source, old: str, new: str) -> bool | None:
        """Ask a source only once, since many releases may raise the same question about two commits."""
        if (key := (source.name, old, new)) not in self._ancestors:
            self._ancestors[key] = source.history.repository.is_ancestor(old, new) if source.history else None
        return self._ancestors[key]

    def _offering(self, release: str) -> list[Source]:
        """Return the repositories that have a release, among those whose releases this run has listed."""
        return [source for source, offers in self._listings.items() if release in offers]

    def _offered_before(self, source: Source) -> list[str]:
        """Return the releases that a repository had when its list was last recorded for later runs."""
        return self._state.sources.get(source.name, SourceState()).offers

    def _compared(self, source: Source) -> list[str]:
        """Return the releases missing from a repository for which an earlier run already checked why.

        The result is empty if the repository's list of releases has changed since.
        """
        before = self._state.sources.get(source.name, SourceState())
        return before.compared if before.offers == list(self._listings[source]) else []

    def _last_seen(self, release: str) -> Origin:
        """Return a commit that had the release: the one it was fetched from, or else a branch's newest.

        The branch is that of the first repository that lists the release.
        """
        origin, offering = self._state.release(release).origin, self._offering(release)
        return self._tip(offering[0]) if offering and not origin.commit else origin

    def _tip(self, source: Source) -> Origin:
        """Return the commit and date that a source's branch is at. Both are None if it has no such branch."""
        history = source.history
        commit = history.tip if history else None
        date = history.repository.read_commit(commit).date if history and commit else None
        return Origin(source.name, commit, date=date)
