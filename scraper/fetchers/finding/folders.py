"""Implements the `folder` rule: a release is a folder that the branch has, or once had."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice

from scraper.config import ReleaseRule
from scraper.fetchers.faults import BadReplyError, HistoryRefusedError, NotRecordedError
from scraper.fetchers.finding.finders import HISTORY_DEPTH, Finder, IdsByRelease
from scraper.fetchers.finding.trees import Trees
from scraper.fetchers.source import Offer
from scraper.gitobjects import FOLDER, is_object_id
from scraper.release_names import PLACEHOLDER, are_commit_ids
from scraper.store.cache import Cache


class FolderFinder(Finder):
    """Finds the releases that are folders on a branch.

    Listing the folders at the tip takes one request. Results from the history are cached by the tip's commit
    id, so they too take one request while the branch does not move.
    """

    def __init__(self, rule: ReleaseRule, trees: Trees, cache: Cache) -> None:
        super().__init__(rule, trees, cache)
        parts = (rule.folder or "").split("/")
        self._depth = next(depth for depth, part in enumerate(parts) if PLACEHOLDER in part)
        self._parent, self._template = "/".join(parts[: self._depth]), parts[self._depth]
        self._subject = f"{self._source.name} {rule.folder} {rule.names}"
        self._tip_folders: IdsByRelease | None = None

    def offers(self, with_history: bool) -> dict[str, Offer]:
        at_tip = self._at_tip(needs_history=with_history)
        if not with_history and not are_commit_ids(at_tip):
            return at_tip
        past = self._from_history("history", self._search_history)
        offers = {release: self._at_commit(release, past[release]) for release in reversed(past)} | at_tip
        return {release: offer for release, offer in offers.items() if with_history or release in at_tip}

    def find(self, release: str) -> Offer | None:
        # The hint says that the release was once absent from the tip. It only chooses the cheaper first
        # request, so it does no harm if it is out of date.
        hint = f"has left {release} {self._subject}"
        if not self._cache.get(hint, bool) and release not in self._at_tip(needs_history=False):
            self._cache.put(hint, True)
            self._tip_folders = None
        if offer := self._at_tip(needs_history=True).get(release):
            return offer
        found = self._from_history(f"departed {release}", lambda tip: self._search_departed(tip, release))
        return self._at_commit(release, found[release]) if found else None

    def _at_tip(self, needs_history: bool) -> dict[str, Offer]:
        """Return the releases whose folders are at the branch's tip.

        With `needs_history`, the tip's commit id is requested first, since the history search needs it too.
        """
        if self._tip_folders is None:
            self._tip_folders = (
                self._from_history("tip", self._releases_at)
                if needs_history
                else self._releases_at(self._trees.ref)
            )
        offers = {}
        for release, tree in self._tip_folders.items():
            path = self._rule.path_of(release)
            offers[release] = Offer(self._trees.ref, path, tree, "/".join(path.split("/")[self._depth + 1 :]))
        return offers

    def _from_history(self, question: str, search: Callable[[str], IdsByRelease]) -> IdsByRelease:
        """Search the branch for releases by calling `search` with its newest commit, and cache the result.

        The cache key holds that commit and `question`, which names the search. The result is empty if the
        branch does not exist or the server hides its log.
        """
        try:
            with suppress(NotRecordedError):
                tip = self._trees.tip
                key = f"{question} {tip} {self._subject}"
                return self._cache.get_or_compute(key, IdsByRelease, partial(search, tip)) if tip else {}
            return search(self._trees.ref)  # The cassettes of version 0.1 ask by the branch's name.
        except HistoryRefusedError as error:
            self._go_without_history(error, "releases that have left the branch's tip are left out")
        except NotRecordedError:
            if question == "tip":
                raise
        return {}  # A cassette holds only the history that its recording needed.

    def _releases_at(self, revision: str) -> IdsByRelease:
        """Return the tree id of each release folder at a revision. The result for a commit id is cached."""
        if is_object_id(revision):
            key = f"folders {revision} {self._subject}"
            return self._cache.get_or_compute(key, IdsByRelease, partial(self._list_releases, revision))
        return self._list_releases(revision)

    def _list_releases(self, revision: str) -> IdsByRelease:
        """Request the release folders at a revision, and return the tree id of each."""
        folder = self._trees.folder(revision, self._parent)
        if folder is None and is_object_id(revision):
            # This answer will be cached, so a 404 is checked against the commit's own tree.
            with suppress(NotRecordedError):
                if self._trees.tree_at(revision, self._parent):
                    raise BadReplyError(f"it denies having a folder that commit {revision[:10]} has")
        trees = {name: e.id for name, e in folder.entries.items() if e.mode == FOLDER} if folder else {}
        return {release: trees[name] for release, name in self._named(self._template, trees).items()}

    def _search_departed(self, tip: str, release: str) -> IdsByRelease:
        """Find the last commit that had a release's folder, for a release that was deleted from the branch.

        The last commit to touch the folder removed it, so one of that commit's parents has it.
        """
        path = f"{self._parent}/{self._template}".lstrip("/").replace(PLACEHOLDER, release)
        for commit in islice(self._source.log(tip, path), HISTORY_DEPTH):
            for candidate in (*commit.parents, commit.id):
                if release in self._releases_at(candidate):
                    return {release: candidate}
        return {}

    def _search_history(self, tip: str) -> IdsByRelease:
        """Return the last commit that had each release. The release that was added last comes first."""
        commits: IdsByRelease = {}
        for commit in islice(self._source.log(tip, self._parent), HISTORY_DEPTH):
            for release in self._releases_at(commit.id):
                commits[release] = commits.pop(release, commit.id)
        return commits
