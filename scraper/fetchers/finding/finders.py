"""The rules that find releases: by folder, by tag and by commit message.

Each one's first request tells whether anything has moved; what follows from it is kept in the memo.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice, tee
from typing import NamedTuple

from scraper.config import ReleaseRule
from scraper.fetchers.faults import NotRecordedError
from scraper.fetchers.finding.trees import Trees
from scraper.fetchers.source import Folder, LogEntry
from scraper.gitobjects import FOLDER
from scraper.names import PLACEHOLDER, folder_name_problem, template_pattern
from scraper.writers.memo import Answer, Memo

# How many commits back a search through a folder's history goes.
HISTORY_DEPTH = 100
_LONGEST_SUBJECT = 300


class Offer(NamedTuple):
    """A release before any proof. Its tree is the one at `below` within the object `anchor`."""

    revision: str
    path: str
    anchor: str
    below: str


class Finder(ABC):
    def __init__(self, rule: ReleaseRule, trees: Trees, memo: Memo) -> None:
        self._rule = rule
        self._trees = trees
        self._source = trees.source
        self._memo = memo

    @abstractmethod
    def offers(self, with_history: bool) -> dict[str, Offer]: ...

    def find(self, release: str) -> Offer | None:
        return self.offers(with_history=False).get(release)

    def _at_commit(self, release: str, commit: str) -> Offer:
        path = self._rule.path_of(release)
        return Offer(commit, path, commit, path)

    def _named(self, template: str, names: Iterable[str]) -> dict[str, str]:
        """The names that fit the template, by the release that each stands for."""
        matches = filter(None, map(template_pattern(template, self._rule.pattern).fullmatch, names))
        return {found["release"]: found[0] for found in matches if not folder_name_problem(found["release"])}


class TagFinder(Finder):
    def offers(self, with_history: bool) -> dict[str, Offer]:
        offers = {}
        for release, tag in self._named(
            (self._rule.tag or "").removeprefix("refs/tags/"), self._tags
        ).items():
            path = self._rule.path_of(release)
            offers[release] = Offer(f"refs/tags/{tag}", path, self._tags[tag], path)
        return offers

    @cached_property
    def _tags(self) -> dict[str, str]:
        return self._source.tags()


class MessageFinder(Finder):
    """The newest commit that names a release is the one: a second one corrects the first."""

    def __init__(self, rule: ReleaseRule, trees: Trees, memo: Memo) -> None:
        super().__init__(rule, trees, memo)
        self._unread = self._source.log(trees.ref)

    def offers(self, with_history: bool) -> dict[str, Offer]:
        return self._search(None)

    def find(self, release: str) -> Offer | None:
        return self._search(release).get(release)

    def _search(self, wanted: str | None) -> dict[str, Offer]:
        newest = next(self._log(), None)
        if newest is None:
            return {}
        question = f"message {newest.id} {self._rule.message} {self._rule.pattern}"
        commits = self._memo.get(f"{question} None") or self._memo.recall(
            f"{question} {wanted}", lambda: self._walk(self._log(), wanted)
        )
        return {release: self._at_commit(release, commit) for release, commit in commits.items()}

    def _log(self) -> Iterator[LogEntry]:
        """The log from its top again, without asking for any page twice."""
        self._unread, log = tee(self._unread)
        return log

    def _walk(self, log: Iterable[LogEntry], wanted: str | None) -> Answer:
        template = template_pattern((self._rule.message or "").rstrip(". "), self._rule.pattern).pattern
        # Whole words only; a full stop after the name ends the sentence, and is no part of it.
        pattern = re.compile(rf"(?<![\w.]){template}(?<!\w[.-])(?![.-]?\w)")
        commits: Answer = {}
        for commit in log:
            subject = commit.message.lstrip().partition("\n")[0][:_LONGEST_SUBJECT]
            found = None if subject.startswith('Revert "') else pattern.search(subject)
            if found and not folder_name_problem(found["release"]):
                commits.setdefault(found["release"], commit.id)
            if wanted in commits:
                break
        return commits


class FolderFinder(Finder):
    def __init__(self, rule: ReleaseRule, trees: Trees, memo: Memo) -> None:
        super().__init__(rule, trees, memo)
        parts = (rule.folder or "").split("/")
        self._depth = next(depth for depth, part in enumerate(parts) if PLACEHOLDER in part)
        self._parent, self._template = "/".join(parts[: self._depth]), parts[self._depth]

    def offers(self, with_history: bool) -> dict[str, Offer]:
        commits = self._recall("history", self._search_history) if with_history else {}
        offers = {release: self._at_commit(release, commit) for release, commit in commits.items()}
        for release, tree in self._releases_in(self._top).items():
            path = self._rule.path_of(release)
            offers[release] = Offer(self._trees.ref, path, tree, "/".join(path.split("/")[self._depth + 1 :]))
        return offers

    def find(self, release: str) -> Offer | None:
        if offer := super().find(release):
            return offer
        commit = self._recall(f"departed {release}", lambda: self._search_departed(release)).get(release)
        return self._at_commit(release, commit) if commit else None

    @cached_property
    def _top(self) -> Folder | None:
        return self._trees.folder(self._trees.ref, self._parent)

    def _recall(self, question: str, ask: Callable[[], Answer]) -> Answer:
        state = self._top.id if self._top else self._trees.tip
        rule = f"{self._source.name} {self._trees.ref} {self._rule.folder} {self._rule.pattern}"
        try:
            return self._memo.recall(f"{question} {state} {rule}", ask) if state else {}
        except NotRecordedError:
            return {}  # A cassette holds only the history that its recording needed.

    def _releases_in(self, folder: Folder | None) -> Answer:
        entries = {name: e.id for name, e in folder.entries.items() if e.mode == FOLDER} if folder else {}
        return {release: entries[name] for release, name in self._named(self._template, entries).items()}

    def _releases_at(self, commit: str) -> Answer:
        question = f"folders {commit} {self._rule.folder} {self._rule.pattern}"
        return self._memo.recall(
            question, lambda: self._releases_in(self._trees.folder(commit, self._parent))
        )

    def _search_departed(self, release: str) -> Answer:
        """The last commit to touch the folder removed it, so one of that commit's parents has it."""
        path = f"{self._parent}/{self._template}".lstrip("/").replace(PLACEHOLDER, release)
        for commit in islice(self._source.log(self._trees.ref, path), HISTORY_DEPTH):
            for candidate in (*commit.parents, commit.id):
                if release in self._releases_at(candidate):
                    return {release: candidate}
        return {}

    def _search_history(self) -> Answer:
        commits: Answer = {}
        for commit in islice(self._source.log(self._trees.ref, self._parent), HISTORY_DEPTH):
            for release in self._releases_at(commit.id):
                commits.setdefault(release, commit.id)
        return commits


def finder_for(rule: ReleaseRule, trees: Trees, memo: Memo) -> Finder:
    kind = FolderFinder if rule.folder else TagFinder if rule.tag else MessageFinder
    return kind(rule, trees, memo)
