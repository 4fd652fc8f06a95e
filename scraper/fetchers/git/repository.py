"""A repository that git can fetch, seen through a local copy that holds as little of it as will do."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path

from scraper.config import HttpSettings, Limits, SourceSettings
from scraper.errors import LimitError, MissingFilesError
from scraper.fetchers.credentials import token_authorization
from scraper.fetchers.faults import BadReplyError, FinalError
from scraper.fetchers.git.process import GitFailedError, GitProcess
from scraper.fetchers.pace import Pace
from scraper.fetchers.source import Download, Folder, Listing, LogEntry
from scraper.formats.streams import as_file
from scraper.gitobjects import FOLDER, Commit, Entry, is_object_id, read_commit, tree_id
from scraper.records import BlameRegion
from scraper.version import USER_AGENT

_FETCH = ("fetch", "--progress", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
_NO_BLOBS = "--filter=blob:none"
_FIRST_ANSWER_SECONDS = 15
_PASSING_FAULT = re.compile(r"error: (?:429|5\d\d)|RPC failed|early EOF|reset by peer|Empty reply|hung up")
_BLAME_HEAD = re.compile(rb"([0-9a-f]{40}) \d+ (\d+) (\d+)")


class GitRepository:
    """A `Source`. The copy is shallow until history is needed, and has only the blobs asked for."""

    # git fetches into the local copy as it blames, and that takes one writer at a time.
    connections = 1

    def __init__(
        self, source: SourceSettings, ref: str, copy: Path, http: HttpSettings, limits: Limits, pace: Pace
    ) -> None:
        self.name = source.name
        self._source = source
        self._ref = ref
        self._copy = copy
        self._http = http
        self._limits = limits
        self._pace = pace
        self._fetched: set[str] = set()
        self._with_history: set[str] = set()

    def tip(self, ref: str) -> str | None:
        return self._refs.get(ref)

    def tags(self) -> dict[str, str]:
        tags = (ref for ref in self._refs if ref.startswith("refs/tags/"))
        return {ref.removeprefix("refs/tags/"): self._refs[ref] for ref in tags}

    def commit(self, revision: str) -> str | None:
        if revision in self._refs:
            return self._refs[revision]
        for refs in ([], [self._ref], list(self._refs)):
            self._fetch([ref for ref in refs if ref in self._refs], history=True)
            try:
                return self._git.output("rev-parse", "--verify", f"{revision}^{{commit}}").decode().strip()
            except GitFailedError:
                continue
        return None

    def read_commit(self, commit: str) -> Commit:
        return read_commit(self._local("cat-file", "commit", self._have(commit)), commit)

    def is_ancestor(self, old: str, new: str) -> bool | None:
        if old == new or old in self.read_commit(new).parents:
            return True
        self._have_history()
        return self._holds(old) and not self._local("rev-list", "-1", f"{new}..{old}")

    def folder(self, revision: str, path: str) -> Folder | None:
        if not is_object_id(revision) and revision not in self._refs:
            return None
        tree = self.read_commit(self._refs.get(revision, revision)).tree
        for name in filter(None, path.split("/")):
            entry = {entry.path: entry for entry in self._entries(tree)}.get(name)
            if entry is None or entry.mode != FOLDER:
                return None
            tree = entry.id
        return Folder(tree, {entry.path: entry for entry in self._entries(tree)}, {})

    def listing(self, commit: str, path: str, tree: str) -> Listing:
        self._have(commit)
        entries = self._entries(tree, "-r")
        if len(entries) > self._limits.file_count:
            raise LimitError("the release", "file_count", self._limits.file_count)
        if tree_id(entries) != tree:
            raise BadReplyError(f"the listing does not rebuild to the tree {tree}")
        return Listing(entries, {})

    def log(self, revision: str, path: str = "") -> Iterator[LogEntry]:
        if not is_object_id(revision) and revision not in self._refs:
            return
        commit = self._refs.get(revision, revision)
        self._have_history()
        text = self._local("rev-list", "--format=%P%n%B%x00", commit, "--", *filter(None, [path]))
        for record in text.decode(errors="replace").split("\0\n")[:-1]:
            head, parents, message = record.split("\n", 2)
            yield LogEntry(head.removeprefix("commit "), parents.split(), message)

    def blame(self, commit: str, path: str, shown_as: str) -> list[BlameRegion]:
        self._have_history()
        # git fetches the older blobs by itself, as it needs them.
        options = ("--line-porcelain", "--no-textconv", "--ignore-revs-file=", "--encoding=UTF-8")
        text = self._git.output("blame", *options, commit, "--", path, silence=self._http.timeout)
        return list(_blame_regions(text, shown_as))

    def deliver(self, download: Download) -> None:
        ids, tree = sorted(entry.id for entry in download.into.wanted_blobs()), download.location.tree
        listed = self._local("rev-list", "--objects", "--no-object-names", "--missing=print", tree).decode()
        if absent := {line[1:] for line in listed.split() if line[0] == "?"}.intersection(ids):
            with self._discarding_the_copy_on_failure():
                self._fetch_blobs(absent)
        chunks = self._git.stream("cat-file", "--batch", "--buffer", stdin="\n".join(ids).encode())
        reader = as_file(chunks)
        with self._discarding_the_copy_on_failure():
            for blob in ids:
                header = reader.readline().split()
                if len(header) != 3:
                    raise GitFailedError(f"git: the blob {blob} is missing")
                if int(header[2]) > self._limits.file_size:
                    raise LimitError(f"the blob {blob}", "file_size", self._limits.file_size)
                download.into.offer(reader.read(int(header[2])), "git")
                reader.read(1)
        if download.into.missing:
            raise MissingFilesError(dict.fromkeys(download.into.missing, "git: it does not hash to its id"))

    @cached_property
    def _git(self) -> GitProcess:
        settings = {
            "remote.origin.url": self._source.git or "",
            "remote.origin.promisor": "true",
            "remote.origin.partialCloneFilter": "blob:none",
            "fetch.unpackLimit": "1",
            "gc.auto": "0",
            "maintenance.auto": "false",
            "core.hooksPath": "/dev/null",
            "credential.interactive": "false",
            "http.userAgent": f"git/2 {USER_AGENT}",
            "http.lowSpeedLimit": "1",
            "http.lowSpeedTime": str(int(self._http.timeout) + 1),
        }
        if self._source.cookies:
            settings["http.cookieFile"] = self._source.cookies
        if authorization := token_authorization(self._source):
            # git would send an extra header wherever a redirect led.
            settings |= {
                "http.extraHeader": f"Authorization: {authorization}",
                "http.followRedirects": "false",
            }
        git = GitProcess(self._copy, settings, self._pace)
        self._copy.mkdir(parents=True, exist_ok=True)
        # The project's lock is ours, so these are a killed run's.
        for pattern in ("*.lock", "refs/**/*.lock", "objects/pack/tmp_*", "objects/pack/*.keep"):
            for leftover in self._copy.glob(pattern):
                leftover.unlink()
        with self._discarding_the_copy_on_failure():
            git.output("init", "--bare", "--quiet", "--template=")
        return git

    @cached_property
    def _refs(self) -> dict[str, str]:
        """Branches and tags, each with its commit. The oldest protocol lists them in one request."""
        silence = min(self._http.timeout, _FIRST_ANSWER_SECONDS)
        text = self._remote("-c", "protocol.version=0", "ls-remote", "origin", silence=silence)
        refs = {}
        for line in text.decode(errors="replace").split("\n")[:-1]:
            object_id, _, ref = line.partition("\t")
            if not is_object_id(object_id):
                raise BadReplyError("it is not a SHA-1 repository")
            if ref == self._ref or ref.startswith(("refs/heads/", "refs/tags/")):
                refs[ref.removesuffix("^{}")] = object_id
        return refs

    def _have(self, commit: str) -> str:
        """Fetch a commit and its trees unless they are here."""
        if not self._holds(commit):
            self._fetch([ref for ref, target in self._refs.items() if target == commit][:1], history=False)
        if not self._holds(commit) and self.commit(commit) is None:
            raise GitFailedError(f"git: it has no commit {commit}")
        return commit

    def _holds(self, commit: str) -> bool:
        if commit not in self._fetched:
            try:
                self._git.output("cat-file", "-e", f"{commit}^{{tree}}")
            except GitFailedError:
                return False
            self._fetched.add(commit)
        return True

    def _have_history(self) -> None:
        if (self._copy / "shallow").exists() or not self._holds(self._refs.get(self._ref, "0" * 40)):
            wanted = [
                ref for ref, target in self._refs.items() if ref == self._ref or target in self._fetched
            ]
            self._fetch(wanted, history=True)

    def _fetch(self, refs: list[str], *, history: bool, options: tuple[str, ...] = (_NO_BLOBS,)) -> None:
        if not refs or (history and self._with_history.issuperset(refs)):
            return
        specs = "".join(f"+{ref}:refs/kept/{ref}\n" for ref in refs).encode()
        is_shallow = (self._copy / "shallow").exists()
        if history:
            depth = ["--unshallow"] if is_shallow else []
            self._with_history.update(refs)
        else:
            # Once there is history, cutting it off again would only mean fetching it twice.
            depth = ["--depth=1"] if is_shallow or not (self._copy / "refs/kept").exists() else []
        with self._discarding_the_copy_on_failure():
            try:
                self._remote(*_FETCH, *options, *depth, "--stdin", "origin", stdin=specs)
            except GitFailedError as error:
                if "support shallow" not in str(error):
                    raise
                self._remote(*_FETCH, *options, "--stdin", "origin", stdin=specs)

    def _fetch_blobs(self, ids: set[str]) -> None:
        wanted = "\n".join(sorted(ids)).encode()
        try:
            self._remote(
                "-c", "fetch.negotiationAlgorithm=noop", *_FETCH, _NO_BLOBS, "--stdin", "origin", stdin=wanted
            )
        except GitFailedError as error:
            if "unadvertised object" not in str(error) and "not our ref" not in str(error):
                raise
            # A server may filter and yet refuse requests for single objects.
            kept = self._local("for-each-ref", "--format=%(refname:lstrip=2)").decode().split()
            history = not (self._copy / "shallow").exists()
            self._with_history.clear()
            refs = [ref for ref in kept if ref in self._refs]
            self._fetch(refs, history=history, options=("--refetch", "--no-filter"))

    def _remote(self, *arguments: str, stdin: bytes = b"", silence: float | None = None) -> bytes:
        def attempt() -> bytes:
            self._pace.wait_turn(self.name)
            before = self._size()
            output = self._git.output(*arguments, stdin=stdin, silence=silence or self._http.timeout)
            self._pace.count(requests=1, size=len(output) + max(0, self._size() - before))
            return output

        def attempts_for(error: BaseException) -> int:
            return self._http.attempts if _PASSING_FAULT.search(str(error)) else 1

        return self._pace.retry(attempt, attempts_for)

    def _local(self, *arguments: str) -> bytes:
        with self._discarding_the_copy_on_failure():
            return self._git.output(*arguments)

    @contextmanager
    def _discarding_the_copy_on_failure(self) -> Iterator[None]:
        """git can't be asked whether its copy is at fault, so after a failure the next run starts afresh."""
        try:
            yield
        except GitFailedError as error:
            shutil.rmtree(self._copy, ignore_errors=True)
            raise FinalError(str(error)) from error

    def _size(self) -> int:
        return sum(pack.stat().st_size for pack in self._copy.glob("objects/pack/*.pack"))

    def _entries(self, tree: str, *options: str) -> list[Entry]:
        entries = []
        for row in (
            self._local("ls-tree", "-z", *options, tree).decode(errors="surrogateescape").split("\0")[:-1]
        ):
            facts, _, path = row.partition("\t")
            mode, _, object_id = facts.split()
            entries.append(Entry(path, mode.lstrip("0"), object_id))
        return entries


def _blame_regions(porcelain: bytes, path: str) -> Iterator[BlameRegion]:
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
