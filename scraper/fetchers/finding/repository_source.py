"""Lists the releases of one repository, and resolves each to a commit, a folder and a tree id."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from scraper.config.settings import ProjectSettings, ReleaseRule
from scraper.errors import SourceError
from scraper.fetchers.faults import BadReplyError, NotRecordedError
from scraper.fetchers.finding.finders import (
    HISTORY_DEPTH,
    Finder,
    MessageFinder,
    TagFinder,
    TipFinder,
    release_date,
)
from scraper.fetchers.finding.folders import FolderFinder
from scraper.fetchers.finding.trees import Trees
from scraper.fetchers.source import Download, Location, NoFolderError, Offer, Repository, TreeListing
from scraper.gitobjects import is_object_id
from scraper.model.release import Origin
from scraper.release_names import are_commit_ids, in_release_order
from scraper.store.cache import Cache


class RepositorySource:
    """A git repository as a `Source` with a `History`: it finds the commit and the folder of each release.

    The configuration says how: `releases` by folder, tag, commit message or branch tip, and `pins` by commit
    id.
    """

    def __init__(self, repository: Repository, settings: ProjectSettings, cache: Cache) -> None:
        self.repository = repository
        self.name = repository.name
        self._settings = settings
        self._cache = cache
        self._trees = Trees(repository, settings.ref)
        rule = settings.releases
        self._finder = _finder_for(rule, self._trees, cache) if rule and rule.finds_releases else None

    @property
    def history(self) -> "RepositorySource":
        return self

    @property
    def left_out(self) -> str | None:
        """Return a message on the releases that were missed because the source hides its log, or None."""
        return self._finder.history_refusal if self._finder else None

    @property
    def tip(self) -> str | None:
        """Return the branch's newest commit, or None if the branch is absent or was not in a recording.

        It is also None if releases are found by tag, since tags are added and removed without a commit.
        """
        with suppress(NotRecordedError):
            return self._trees.tip if self._settings.releases and not self._settings.releases.tag else None
        return None

    def find(self, release: str) -> Offer | None:
        """Return the revision and path at which the repository has the named release, or else None."""
        rule = self._settings.releases
        if release in self._settings.pins:
            return self._pinned(release)
        may_exist = rule and (rule.tip or re.fullmatch(rule.names, release))
        return self._finder.find(release) if self._finder and may_exist else None

    def offers(self, with_history: bool) -> dict[str, Offer]:
        """Return the source's releases by name, oldest first.

        `with_history` adds the releases whose folders exist only in earlier commits of the branch.
        """
        rule = self._settings.releases
        found = self._finder.offers(with_history) if self._finder else {}
        if rule and not rule.tip and not are_commit_ids(found):
            found = {name: offer for name, offer in found.items() if re.fullmatch(rule.pattern, name)}
        pinned = {release: self._pinned(release) for release in self._settings.pins}
        offers = {name: offer for name, offer in pinned.items() if name not in found} | found | pinned
        return {release: offers[release] for release in in_release_order(offers)}

    def is_merely_unlisted(self, release: str) -> bool:
        """Return whether releases are found by commit message on a server that hides the older commits."""
        rule = self._settings.releases
        return bool(rule and rule.message and self.left_out)

    def date_of(self, offer: Offer) -> str | None:
        """Return the date on which a release was committed, or None if the source does not tell."""
        rule = self._settings.releases
        with suppress(SourceError):
            return release_date(offer, self._trees, self._cache, by_path=bool(rule and rule.folder))
        return None

    def why_empty(self) -> str:
        """Return the reason why no release was found in the repository, for an error message."""
        rule = self._settings.releases
        if rule and not rule.tag and self._trees.tip is None:
            return f"it has no branch {self._settings.branch}"
        if self.left_out:
            return self.left_out
        return (
            f"nothing in it fits {rule.folder or rule.tag or rule.message!r}"
            if rule
            else "the project has no `releases`"
        )

    def known_tree(self, offer: Offer, stored: Origin) -> str | None:
        """Return the tree id of a release's folder if it is known without a request, or else None.

        Raises NoFolderError if the cache says that the folder does not exist.
        """
        if offer.revision == self._trees.ref and not offer.below:
            return offer.anchor
        tree = self._cache.get(f"tree {offer.anchor} {offer.below}", str)
        if tree == "":
            raise NoFolderError(f"it has no folder {offer.path!r}")
        is_same_place = (stored.commit or "").startswith(offer.anchor) and stored.path == offer.path
        return tree or (stored.tree if is_same_place else None)

    def locate(self, offer: Offer) -> Location:
        """Return the commit, path and git tree id of a release's folder, checked against git's hashes.

        Raises NoFolderError if the commit or the folder does not exist.
        """
        is_at_tip = offer.revision == self._trees.ref
        if is_at_tip:
            commit = self._trees.tip
        else:
            commit = (
                offer.revision if is_object_id(offer.revision) else self.repository.commit(offer.revision)
            )
        if commit is None and is_at_tip:
            raise BadReplyError(f"it lists the branch {self._settings.branch}, and then denies having it")
        if commit is None:
            raise NoFolderError(f"it has no commit {offer.revision}")
        tree = self._trees.tree_at(commit, offer.path)
        if offer.below or not is_at_tip:
            # The branch may have moved since the offer was made, so its anchor is looked up again.
            anchor = (
                self._trees.tree_at(commit, offer.path.removesuffix(offer.below))
                if is_at_tip
                else offer.anchor
            )
            self._cache.put(f"tree {anchor} {offer.below}", tree or "")
        if tree is None:
            raise NoFolderError(f"its commit {commit[:10]} has no folder {offer.path!r}")
        return Location(commit, offer.path, tree)

    def origin_of(self, location: Location) -> Origin:
        return Origin(self.name, *location, self.repository.read_commit(location.commit).date)

    def listing(self, location: Location) -> TreeListing:
        return self.repository.listing(*location)

    def deliver(self, download: Download) -> None:
        self.repository.deliver(download)

    def under_rolling(self, location: Location) -> Location | None:
        """Find a commit at which the folder that upstream overwrites with each release held this release.

        The configuration key `rolling` names that folder. Unlike the release's own folder, `location`, it has
        a history that blame and diffs can follow. Returns None if no such folder is configured, or no such
        commit is found.
        """
        rolling = self._settings.rolling
        if rolling is not None:
            for commit in self._likely_commits(location, rolling):
                if self._trees.tree_at(commit, rolling) == location.tree:
                    return Location(commit, rolling, location.tree)
        return None

    def _likely_commits(self, location: Location, rolling: str) -> Iterator[str]:
        """Yield the commits at which the folder `rolling` may have held a release's files, likeliest first.

        Upstream overwrites `rolling` with each new release. `location` is the release's own commit and
        folder.
        """
        yield location.commit
        # Most often, the commit that wrote the release's folder wrote the rolling one too.
        for path, depth in ((location.path, 1), (rolling, HISTORY_DEPTH)):
            yield from (commit.id for commit in islice(self.repository.log(location.commit, path), depth))

    def _pinned(self, release: str) -> Offer:
        """Return the commit and path of a release that the configuration key `pins` ties to a commit."""
        pin, rule = self._settings.pins[release], self._settings.releases
        path = pin.path if pin.path is not None else rule.path_of(release) if rule else ""
        return Offer(pin.commit, path, pin.commit, path)


def _finder_for(rule: ReleaseRule, trees: Trees, cache: Cache) -> Finder:
    kinds = (rule.folder, FolderFinder), (rule.tag, TagFinder), (rule.tip, TipFinder)
    return next((kind for key, kind in kinds if key), MessageFinder)(rule, trees, cache)
