"""Finds releases by tag, by commit message or at a branch's tip, and has the base class for doing so.

A finder's first request shows whether the repository has changed. The results of its further requests are
cached, so a run on an unchanged repository does not repeat them.
"""

import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import tee

from scraper.config import ReleaseRule
from scraper.fetchers.faults import HistoryRefusedError
from scraper.fetchers.finding.trees import Trees
from scraper.fetchers.source import LogEntry, Offer
from scraper.gitobjects import is_object_id
from scraper.release_names import are_commit_ids, folder_name_problem, template_pattern
from scraper.store.cache import Cache

log = logging.getLogger(__name__)

# A search through a folder's history looks at no more than this many commits.
HISTORY_DEPTH = 100

# A commit id or a tree id for each release, by the release's name.
IdsByRelease = dict[str, str]


def release_date(offer: Offer, trees: Trees, cache: Cache, *, by_path: bool = False) -> str | None:
    """Return the date of a release's commit or, with `by_path`, of the last commit to change its folder."""
    source, revision, question = trees.source, offer.revision, f"date {offer.anchor} {offer.path}"
    if known := cache.get(question, str):
        return known
    if by_path:
        commit = next((entry.id for entry in source.log(revision, offer.path)), None)
    else:
        commit = revision if is_object_id(revision) else source.commit(revision)
    date = commit and source.read_commit(commit).date
    # The anchor of a folder at the tip is a tree id, which does not fix a date, so that date is not cached.
    if date and revision != trees.ref:
        cache.put(question, date)
    return date


class Finder(ABC):
    """The base class for finding a repository's releases in one way, such as by tag or by folder name.

    `history_refusal` is set to a message if releases were missed because the source hides its log.
    """

    def __init__(self, rule: ReleaseRule, trees: Trees, cache: Cache) -> None:
        self.history_refusal: str | None = None
        self._rule = rule
        self._trees = trees
        self._source = trees.source
        self._cache = cache

    @abstractmethod
    def offers(self, with_history: bool) -> dict[str, Offer]:
        """Return the releases by name. If the names are commit ids, the oldest comes first.

        `with_history` adds the releases whose folders exist only in earlier commits of the branch.
        """

    def find(self, release: str) -> Offer | None:
        """Return the revision and path at which the repository has the named release, or else None."""
        return self.offers(with_history=False).get(release)

    def _at_commit(self, release: str, commit: str) -> Offer:
        path = self._rule.path_of(release)
        return Offer(commit, path, commit, path)

    def _go_without_history(self, error: HistoryRefusedError, loss: str) -> None:
        """Record and log, once, that the source hides its log. `loss` says which releases are missed."""
        if self.history_refusal is None:
            self.history_refusal = f"{loss}, as {error}"
            log.warning("%s: %s", self._source.name, self.history_refusal)

    def _named(self, template: str, names: Iterable[str]) -> dict[str, str]:
        """Return the names that fit a template such as `v{release}`, keyed by the release's name."""
        matches = filter(None, map(template_pattern(template, self._rule.names).fullmatch, names))
        return {found["release"]: found[0] for found in matches if not folder_name_problem(found["release"])}


class TipFinder(Finder):
    """Implements the `tip` rule: the branch's newest commit is the only release, and has a fixed name."""

    def offers(self, with_history: bool) -> dict[str, Offer]:
        name, tip = self._rule.tip or "", self._trees.tip
        return {name: self._at_commit(name, tip)} if tip else {}


class TagFinder(Finder):
    """Implements the `tag` rule: each tag that fits a template is a release."""

    def offers(self, with_history: bool) -> dict[str, Offer]:
        offers = self._tagged
        if are_commit_ids(offers):
            dates = {name: release_date(offer, self._trees, self._cache) for name, offer in offers.items()}
            return {name: offers[name] for name in sorted(offers, key=lambda name: dates[name] or "")}
        return offers

    def find(self, release: str) -> Offer | None:
        return self._tagged.get(release)

    @cached_property
    def _tagged(self) -> dict[str, Offer]:
        tags, offers = self._source.tags(), {}
        for release, tag in self._named((self._rule.tag or "").removeprefix("refs/tags/"), tags).items():
            path = self._rule.path_of(release)
            offers[release] = Offer(f"refs/tags/{tag}", path, tags[tag], path)
        return offers


class MessageFinder(Finder):
    """Implements the `message` rule: a commit whose subject fits a template is a release.

    If several commits name the same release, the newest counts, since it corrects the others.
    """

    def __init__(self, rule: ReleaseRule, trees: Trees, cache: Cache) -> None:
        super().__init__(rule, trees, cache)
        self._unread = self._read_log()

    def offers(self, with_history: bool) -> dict[str, Offer]:
        return self._search(None)

    def find(self, release: str) -> Offer | None:
        return self._search(release).get(release)

    def _search(self, wanted: str | None) -> dict[str, Offer]:
        """Return the releases that commit messages name, oldest first. The search may stop at `wanted`."""
        newest = next(self._log(), None)
        if newest is None:
            return {}
        question = f"message {newest.id} {self._rule.message} {self._rule.names}"
        known = self._cache.get(f"{question} None", IdsByRelease) or self._cache.get(
            f"{question} {wanted}", IdsByRelease
        )
        commits = self._walk(wanted) if known is None or self.history_refusal else known
        if known is None and not self.history_refusal:
            self._cache.put(f"{question} {wanted}", commits)
        return {release: self._at_commit(release, commits[release]) for release in reversed(commits)}

    def _read_log(self) -> Iterator[LogEntry]:
        """Yield as much of the branch's log as the source shows, or just the tip if it hides the log."""
        entry = None
        try:
            for entry in self._source.log(self._trees.ref):
                yield entry
        except HistoryRefusedError as error:
            if entry is None and self._trees.tip:
                tip = self._source.read_commit(self._trees.tip)
                entry = LogEntry(tip.id, tip.parents, tip.message)
                self._go_without_history(error, "releases before the branch's last commit are left out")
                yield entry
            self._go_without_history(error, "older releases are left out")

    def _log(self) -> Iterator[LogEntry]:
        """Return a new iterator over the log from its newest commit. No page is requested twice."""
        self._unread, entries = tee(self._unread)
        return entries

    def _walk(self, wanted: str | None) -> IdsByRelease:
        """Return the commit of each release in the log, newest first, and stop at the release `wanted`."""
        words = (self._rule.message or "").rstrip(". ")
        # Only whole words match. A full stop after the name ends the sentence, and is no part of the name.
        patterns = [
            re.compile(rf"(?<![\w.]){template_pattern(words, names).pattern}(?<!\w[.-])(?![.-]?\w)")
            for names in (self._rule.pattern, self._rule.names)
        ]
        commits: IdsByRelease = {}
        for commit in self._log():
            subject = commit.subject
            found = patterns[0].search(subject) or patterns[1].search(subject)
            if found and not subject.startswith('Revert "') and not folder_name_problem(found["release"]):
                commits.setdefault(found["release"], commit.id)
            if wanted in commits:
                break
        return commits
