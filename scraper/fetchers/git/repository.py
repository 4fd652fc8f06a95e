"""Implements `Repository` with git, through a local clone that holds as little as possible."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime

from scraper.config import Limits
from scraper.errors import LimitError, MissingFilesError
from scraper.fetchers.faults import BadReplyError, NotFoundError, OtherHashError, UnprovableError
from scraper.fetchers.git.clone import LocalClone
from scraper.fetchers.source import Download, Folder, LogEntry, TreeListing
from scraper.gitobjects import (
    FOLDER,
    Commit,
    Entry,
    is_object_id,
    object_id,
    read_commit,
    read_tree,
    tree_id,
    usual_mode,
)
from scraper.model.release import BlameRegion

_BLAME_HEAD = re.compile(rb"([0-9a-f]{40}) \d+ (\d+) (\d+)")
# The most bytes that one entry of a tree takes: a mode, a name of 255 bytes and an id.
_LONGEST_ROW = 300


class GitRepository:
    """A `Repository` that reads a repository with git. `ref` is the full name of the project's branch."""

    # git fetches blobs into the clone during a blame, and the clone allows one writer at a time.
    connections = 1

    def __init__(self, name: str, clone: LocalClone, ref: str, limits: Limits) -> None:
        self.name = name
        self._clone = clone
        self._ref = ref
        self._limits = limits
        self._trees = TreeReader(clone, limits.file_count)
        self._listed: dict[str, dict[str, str]] = {}
        self._tips: dict[str, str | None] = {}
        self._commits: dict[str, Commit] = {}

    def tip(self, ref: str) -> str | None:
        if ref not in self._tips:
            kind = next((kind for kind in ("heads", "tags") if ref.startswith(f"refs/{kind}/")), None)
            # Any other ref is fetched, since `ls-remote` would list all refs to show it, and Gerrit has a ref
            # for each patch set.
            self._tips[ref] = self._refs(kind).get(ref) if kind else self._clone.fetch_tip(ref)
        return self._tips[ref]

    def tags(self) -> dict[str, str]:
        return {ref.removeprefix("refs/tags/"): target for ref, target in self._refs("tags").items()}

    def commit(self, revision: str) -> str | None:
        if revision.startswith("refs/"):
            target = self.tip(revision)
            if target and not self._clone.resolve(target):
                self._clone.fetch([revision], history=False)
            return target and self._clone.resolve(target)  # A tag may point to a tree or a blob.
        if found := self._clone.resolve(revision):
            return found
        self._fetch_history()
        if not self._clone.resolve(revision):
            self._clone.fetch([*self._refs("heads"), *self._refs("tags")], history=True)
        return self._clone.resolve(revision)

    def read_commit(self, commit: str) -> Commit:
        if commit not in self._commits:
            if not self._clone.resolve(commit):
                self._clone.fetch(self._refs_at(commit)[:1], history=False)
                if self.commit(commit) is None:
                    raise NotFoundError(f"it has no commit {commit}")
            self._commits[commit] = read_commit(self._clone.local("cat-file", "commit", commit), commit)
        return self._commits[commit]

    def is_ancestor(self, old: str, new: str) -> bool | None:
        def is_known_to_be() -> bool:
            return bool(self._clone.resolve(old)) and not self._clone.local("rev-list", "-1", f"{new}..{old}")

        if old == new or old in self.read_commit(new).parents or is_known_to_be():
            return True
        self._fetch_history()
        return is_known_to_be()

    def folder(self, revision: str, path: str) -> Folder | None:
        commit = revision if is_object_id(revision) else self.tip(revision)
        if commit is None:
            return None
        folder = self._trees.folder(self.read_commit(commit).tree)
        for name in filter(None, path.split("/")):
            entry = folder.entries.get(name)
            if entry is None or entry.mode != FOLDER:
                return None
            folder = self._trees.folder(entry.id)
        return folder

    def listing(self, commit: str, path: str, tree: str) -> TreeListing:
        self.read_commit(commit)
        return self._trees.listing(tree)

    def deliver(self, download: Download) -> None:
        def check_size(blob: str, size: int) -> None:
            if size > self._limits.file_size:
                raise LimitError(f"the blob {blob}", "file_size", self._limits.file_size)

        blobs = [entry.id for entry in download.into.wanted_blobs()]
        self._clone.fetch_blobs(blobs, self.tip)
        for content in self._clone.objects(blobs, check_size):
            download.into.offer(content, "git")
        if download.into.missing:
            raise MissingFilesError(dict.fromkeys(download.into.missing, "git: it does not hash to its id"))

    def log(self, revision: str, path: str = "") -> Iterator[LogEntry]:
        commit = revision if is_object_id(revision) else self.tip(revision)
        if commit is None:
            return
        self._fetch_history()
        text = self._clone.local("rev-list", "--format=%P%n%B%x00", commit, "--", *filter(None, [path]))
        for record in text.decode(errors="replace").split("\0\n")[:-1]:
            head, parents, message = record.split("\n", 2)
            yield LogEntry(head.removeprefix("commit "), parents.split(), message)

    def blame(self, commit: str, path: str, shown_as: str) -> list[BlameRegion]:
        self._fetch_history()
        options = ("--line-porcelain", "--no-textconv", "--ignore-revs-file=", "--encoding=UTF-8")
        return list(
            _blame_regions(self._clone.with_lazy_fetch("blame", *options, commit, "--", path), shown_as)
        )

    def _refs(self, kind: str) -> dict[str, str]:
        """Return the remote's `heads` or `tags` by full name, each with the id of the object it leads to."""
        if kind not in self._listed:
            text = self._clone.remote("ls-remote", f"--{kind}", "origin").decode(errors="surrogateescape")
            rows = [line.partition("\t") for line in text.split("\n")[:-1]]
            if not all(is_object_id(target) for target, _, _ in rows):
                raise OtherHashError
            self._listed[kind] = {ref.removesuffix("^{}"): target for target, _, ref in rows}
        return self._listed[kind]

    def _refs_at(self, commit: str) -> list[str]:
        """Return the refs that point to a commit, among those that this run has already looked up."""
        known: list[Mapping[str, str | None]] = [self._tips, *self._listed.values()]
        return [ref for refs in known for ref, target in refs.items() if target == commit]

    def _refs_in_use(self) -> list[str]:
        """Return the project's branch if it was looked up, and a ref for each commit that this run read."""
        branch = [self._ref] if self._tips.get(self._ref) else []
        return list(
            dict.fromkeys([*branch, *(r for commit in self._commits for r in self._refs_at(commit)[:1])])
        )

    def _fetch_history(self) -> None:
        """Fetch the full history of the refs that this run uses, unless the clone has it already."""
        tip = self.tip(self._ref)
        if self._clone.is_shallow or (tip and not self._clone.resolve(tip)):
            self._clone.fetch(self._refs_in_use(), history=True)


def _blame_regions(porcelain: bytes, path: str) -> Iterator[BlameRegion]:
    """Parse `git blame --line-porcelain` output into runs of lines, each with the commit that wrote it.

    The runs are recorded as belonging to the file `path`.
    """
    head, facts = None, {}
    for line in porcelain.split(b"\n"):
        if found := _BLAME_HEAD.fullmatch(line):
            head = found
        elif not line.startswith(b"\t"):
            key, _, value = line.decode(errors="replace").partition(" ")
            facts[key] = value
        elif head:
            zone = datetime.strptime(facts["author-tz"], "%z").tzinfo
            time = datetime.fromtimestamp(int(facts["author-time"]), zone).isoformat()
            yield BlameRegion(path, int(head[2]), int(head[3]), head[1].decode(), facts["author"], time)
            head = None


class TreeReader:
    """Reads git trees from the local clone. Each tree is read and checked against its id only once."""

    def __init__(self, clone: LocalClone, most_files: int) -> None:
        self._clone = clone
        self._most_files = most_files
        self._rows: dict[str, list[Entry]] = {}
        self._odd_modes: dict[str, dict[str, str]] = {}

    def folder(self, tree: str) -> Folder:
        """Return the direct entries of the tree with this id."""
        self._read([tree])
        return Folder(tree, {row.path: row for row in self._rows[tree]}, self._odd_modes[tree])

    def listing(self, tree: str) -> TreeListing:
        """Return every file below the tree with this id. Raises LimitError if there are too many."""
        self._read_all(tree)
        listing, waiting = TreeListing([], {}), [("", tree)]
        while waiting:
            prefix, folder = waiting.pop()
            listing.odd_modes.update({prefix + name: mode for name, mode in self._odd_modes[folder].items()})
            for name, mode, inner in self._rows[folder]:
                if mode != FOLDER:
                    listing.files.append(Entry(prefix + name, mode, inner))
                    continue
                waiting.append((f"{prefix}{name}/", inner))
                if not self._rows[inner]:
                    listing.odd_modes.setdefault(prefix + name, FOLDER)
        if tree_id(*listing) != tree:
            raise UnprovableError(f"the tree {tree} is malformed: its entries are out of order or doubled")
        return listing

    def _read_all(self, tree: str) -> None:
        """Read a tree and all trees below it, and raise LimitError if they hold too many files or folders.

        They are counted level by level: a few small trees, each named many times, can hold billions of files.
        """
        level, files, folders = Counter([tree]), 0, 0
        while level:
            self._read(level)
            below: Counter[str] = Counter()
            for folder, times in level.items():
                for row in self._rows[folder]:
                    if row.mode == FOLDER:
                        below[row.id] += times
                    else:
                        files += times
            level, folders = below, folders + below.total()
            if max(files, folders) > self._most_files:
                raise self._too_many()

    def _read(self, trees: Collection[str]) -> None:
        """Read and remember the entries of these trees. Raises BadReplyError if one does not match its id."""
        unread = [tree for tree in trees if tree not in self._rows]
        if not unread:
            return
        for tree, raw in zip(unread, self._clone.objects(unread, self._check_size), strict=True):
            if object_id("tree", raw) != tree:
                raise BadReplyError(f"the tree {tree} does not hash to its id")
            rows = read_tree(raw)
            usual = {mode: usual_mode(mode) for mode in {row.mode for row in rows}}
            odd = {row.path: row.mode for row in rows if usual[row.mode] != row.mode}
            self._rows[tree] = [row._replace(mode=usual[row.mode]) for row in rows] if odd else rows
            self._odd_modes[tree] = odd

    def _check_size(self, tree: str, size: int) -> None:
        # The folders above a release may have more entries than the release.
        if size > _LONGEST_ROW * max(self._most_files, 10_000):
            raise self._too_many()

    def _too_many(self) -> LimitError:
        return LimitError("the release", "file_count", self._most_files)
