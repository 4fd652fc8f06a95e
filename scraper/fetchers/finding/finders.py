"""The rules that find releases by tag, by commit message and at a branch's tip, and what all rules share.

Each one's first request tells whether anything has moved; what follows from it is kept in the cache.
"""

import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import tee
from typing import NamedTuple

from scraper.config import ReleaseRule
from scraper.fetchers.faults import HistoryRefusedError
from scraper.fetchers.finding.trees import Trees
from scraper.fetchers.source import LogEntry
from scraper.gitobjects import is_object_id
from scraper.release_names import are_commit_ids, folder_name_problem, template_pattern
from scraper.store.cache import Cache

log = logging.getLogger(__name__)

# How many commits back a search through a folder's history goes.
HISTORY_DEPTH = 100

# A commit id or a tree id for each release, by the release's name.
IdsByRelease = dict[str, str]


class Offer(NamedTuple):
    """A release before any proof. Its tree is the one at `below` within the object `anchor`."""

    revision: str
    path: str
    anchor: str
    below: str


def release_date(offer: Offer, trees: Trees, cache: Cache, *, by_path: bool = False) -> str | None:
    """When a release was committed; `by_path`, when its folder last changed."""
    source, revision, question = trees.source, offer.revision, f"date {offer.anchor} {offer.path}"
    if known := cache.get(question, str):
        return known
    if by_path:
        commit = next((entry.id for entry in source.log(revision, offer.path)), None)
    else:
        commit = revision if is_object_id(revision) else source.commit(revision)
    date = commit and source.read_commit(commit).date
    if date and revision != trees.ref:  # A folder at the tip is known by its tree, which has no date.
        cache.put(question, date)
    return date


class Finder(ABC):
    def __init__(self, rule: ReleaseRule, trees: Trees, cache: Cache) -> None:
        self.history_refusal: str | None = None
        self._rule = rule
        self._trees = trees
        self._source = trees.source
        self._cache = cache

    @abstractmethod
    def offers(self, with_history: bool) -> dict[str, Offer]:
        """If the releases are named by commit ids, the oldest comes first."""

    def find(self, release: str) -> Offer | None:
        return self.offers(with_history=False).get(release)

    def _at_commit(self, release: str, commit: str) -> Offer:
        path = self._rule.path_of(release)
        return Offer(commit, path, commit, path)

    def _go_without_history(self, error: HistoryRefusedError, loss: str) -> None:
        if self.history_refusal is None:
            self.history_refusal = f"{loss}, as {error}"
            log.warning("%s: %s", self._source.name, self.history_refusal)

    def _named(self, template: str, names: Iterable[str]) -> dict[str, str]:
        """The names that fit the template, by the release that each stands for."""
        matches = filter(None, map(template_pattern(template, self._rule.names).fullmatch, names))
        return {found["release"]: found[0] for found in matches if not folder_name_problem(found["release"])}


class TipFinder(Finder):
    """One release of a fixed name, which each commit to the branch corrects."""

    def offers(self, with_history: bool) -> dict[str, Offer]:
        name, tip = self._rule.tip or "", self._trees.tip
        return {name: self._at_commit(name, tip)} if tip else {}


class TagFinder(Finder):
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
    """The newest commit that names a release is the one: a second one corrects the first."""

    def __init__(self, rule: ReleaseRule, trees: Trees, cache: Cache) -> None:
        super().__init__(rule, trees, cache)
        self._unread = self._read_log()

    def offers(self, with_history: bool) -> dict[str, Offer]:
        return self._search(None)

    def find(self, release: str) -> Offer | None:
        return self._search(release).get(release)

    def _search(self, wanted: str | None) -> dict[str, Offer]:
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
        """As much of the log as the source shows; at the least, the tip."""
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
        """The log from its top again, without asking for any page twice."""
        self._unread, entries = tee(self._unread)
        return entries

    def _walk(self, wanted: str | None) -> IdsByRelease:
        words = (self._rule.message or "").rstrip(". ")
        # Whole words only; a full stop after the name ends the sentence, and is no part of it.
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
