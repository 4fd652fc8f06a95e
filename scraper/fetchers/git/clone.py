"""Manages the local clone of a git source: fetches into it, reads from it and keeps it small."""

import os
import re
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from scraper.config import HttpSettings, SourceSettings
from scraper.fetchers.credentials import token_authorizations
from scraper.fetchers.faults import (
    FinalError,
    LoginError,
    NoRepositoryError,
    OtherHashError,
    StalledError,
    TransientError,
)
from scraper.fetchers.git.process import GitFailedError, GitProcess, HttpReply
from scraper.fetchers.http.policy import retry_after
from scraper.fetchers.scheduler import RequestScheduler
from scraper.formats.streams import as_file
from scraper.version import USER_AGENT

_FETCH = ("fetch", "--progress", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--stdin")
_NO_BLOBS = "--filter=blob:none"
_KEPT = "refs/kept/"
# Every fetch adds a pack. Beyond this many the clone is deleted and made again, since repacking would keep
# the objects that a force-push dropped.
_MOST_PACKS = 16
_FIRST_ANSWER_SECONDS = 15
_THROTTLED = re.compile(r"(?:error:|HTTP) 429|RESOURCE_EXHAUSTED")
_TRANSIENT_FAULT = re.compile(r"error: (?:408|5\d\d)|RPC failed|early EOF|reset by peer|Empty reply|hung up")
_NO_ACCESS = re.compile(r"unable to (?:access|connect|look up)|[Cc]ould not read from")
_NO_SSH_LOGIN = re.compile(r"Permission denied \(")
_NO_REPOSITORY = re.compile(
    r"does not appear to be a git repository|is this a git repository|invalid gitfile format|"
    r"too large to be a \.git file|[Rr]epository (?:'.*' )?not (?:found|exported)|returned error: 410"
)
_NO_REFS = re.compile(r"is this a git repository|couldn't find remote ref|unable to update url base")
_WEB_PAGE = HttpReply(200, is_html=True)
# A file of this name in the clone records that the host wants the token as a Basic login, and not as a Bearer
# token.
_WANTS_BASIC = "wants-basic"
_OTHER_HASH = re.compile(r"mismatched algorithms|object format")


class LocalClone:
    """A bare, partial clone of a remote repository.

    It stays shallow until history is needed, and keeps no blob that it can fetch again by id.
    """

    def __init__(
        self, source: SourceSettings, folder: Path, http: HttpSettings, scheduler: RequestScheduler
    ) -> None:
        self._source = source
        self._folder = folder
        self._http = http
        self._scheduler = scheduler
        self._has_answered = False
        self._wants_basic = (folder / _WANTS_BASIC).exists()
        self._is_in_use = False
        self._with_history: set[str] = set()
        self._blob_packs: set[Path] = set()

    @property
    def is_shallow(self) -> bool:
        return (self._folder / "shallow").exists()

    def local(self, *arguments: str) -> bytes:
        """Run a git command without network access, and return its output."""
        with self._discarded_on_failure():
            return self._git.output(*arguments)

    def resolve(self, revision: str) -> str | None:
        """Return the id of the commit that a revision names, or None if the clone lacks it or its tree."""
        try:
            names = (f"{revision}^{{commit}}", f"{revision}^{{tree}}")
            commit = self._git.output("rev-parse", *names).decode().split()[0]
        except GitFailedError:
            self._start_afresh_if_due()
            return None
        self._is_in_use = True
        return commit

    def objects(self, ids: Collection[str], check_size: Callable[[str, int], None]) -> Iterator[bytes]:
        """Yield the content of each git object, in order.

        `check_size` is called with an object's id and size before it is read, and may raise to refuse it.
        """
        reader = as_file(self._git.stream("cat-file", "--batch", "--buffer", stdin="\n".join(ids).encode()))
        with self._discarded_on_failure():
            for object_id in ids:
                header = reader.readline().split()
                if len(header) != 3:
                    raise GitFailedError(f"git: the object {object_id} is missing")
                check_size(object_id, int(header[2]))
                yield reader.read(int(header[2]))
                reader.read(1)

    def remote(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """Run a git command that talks to the remote, and return its output. Transient faults are retried.

        If the host refuses a token, it is tried once more in its other form: Basic or Bearer.
        """
        host, timeout = self._source.name, self._http.timeout

        def attempt() -> bytes:
            self._scheduler.wait_turn(host)
            before = self._size()
            first = timeout if self._has_answered else min(timeout, _FIRST_ANSWER_SECONDS)
            try:
                output = self._git.output(*arguments, stdin=stdin, timeouts=(first, timeout))
            except GitFailedError as error:
                raise self._classified(error) from None
            if arguments[0] == "ls-remote" and not output and self._is_web_page():
                # git mistakes a web page of one line for a repository with no refs.
                raise NoRepositoryError("it answers with a web page")
            self._has_answered = True
            self._scheduler.note_success(host)
            self._scheduler.count(requests=1, size=len(output) + max(0, self._size() - before))
            return output

        try:
            return self._scheduler.retry(attempt, self._attempts_for)
        except LoginError:
            if len(token_authorizations(self._source)) < 2:
                raise
        self._wants_basic = not self._wants_basic
        self._git = GitProcess(self._folder, self._settings(), self._scheduler)
        output = self._scheduler.retry(attempt, self._attempts_for)
        self._remember_form_of_token()
        return output

    def with_lazy_fetch(self, *arguments: str) -> bytes:
        """Run a git command that fetches the blobs that it lacks by itself, and return its output.

        The first try does not wait for the rate limit, since it may need no request.
        """
        with suppress(GitFailedError):
            return self._git.output(*arguments, timeouts=(self._http.timeout, self._http.timeout))
        return self.remote(*arguments)

    def fetch_tip(self, ref: str) -> str | None:
        """Fetch a ref, and return its commit; None if the remote has no such ref."""
        self._start_afresh_if_due()
        with self._discarded_on_failure():
            try:
                self._fetch_refs([ref], history=False)
            except GitFailedError as error:
                if "couldn't find remote ref" in str(error):
                    return None
                raise
        return self.resolve(_KEPT + ref)

    def fetch(self, refs: list[str], *, history: bool) -> None:
        """Fetch the commits and trees of these refs. `history` asks for all their ancestors too."""
        if refs and not (history and self._with_history.issuperset(refs)):
            with self._discarded_on_failure():
                self._fetch_refs(refs, history=history)
            self._with_history.update(refs if history else ())

    def fetch_blobs(self, blobs: Collection[str], tip_of: Callable[[str], str | None]) -> None:
        """Fetch these blobs into the clone, where they stay at least until `close`.

        If the server refuses requests by id, the fetched refs are fetched again with all their blobs.
        `tip_of` returns a ref's commit on the remote, and so tells which of those refs still exist.
        """
        here = self.local("cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
        absent = sorted(set(blobs).difference(here.decode().split()))
        packs = self._packs()
        with self._discarded_on_failure():
            try:
                if absent:
                    fetch = ("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, _NO_BLOBS, "origin")
                    self.remote(*fetch, stdin="\n".join(absent).encode())
                    self._blob_packs |= self._packs() - packs
            except GitFailedError as error:
                if "unadvertised object" not in str(error) and "not our ref" not in str(error):
                    raise
                # A server may support partial clones and yet refuse requests for single objects.
                kept = os.fsdecode(self.local("for-each-ref", "--format=%(refname:lstrip=2)")).split()
                refs = list(filter(tip_of, kept))
                self._fetch_refs(refs, history=not self.is_shallow, options=("--refetch", "--no-filter"))

    def close(self) -> None:
        """Delete the blobs that were fetched by id. Later fetches find those files in the stored releases."""
        for pack in self._blob_packs:
            for suffix in (".idx", ".rev", ".promisor", ".pack"):
                pack.with_suffix(suffix).unlink(missing_ok=True)

    @cached_property
    def _git(self) -> GitProcess:
        """Create the clone if it is absent, clean up after a killed run, and return its `GitProcess`."""
        git = GitProcess(self._folder, self._settings(), self._scheduler)
        # This many packs pile up only if every run read from the clone before it fetched.
        if len(self._packs()) > 2 * _MOST_PACKS:
            self._discard()
        self._folder.mkdir(parents=True, exist_ok=True)
        # This run holds the project's lock, so any such files were left by a killed run.
        for pattern in ("*.lock", "refs/**/*.lock", "shallow_*", "objects/pack/tmp_*", "objects/pack/*.keep"):
            for leftover in self._folder.glob(pattern):
                leftover.unlink()
        with self._discarded_on_failure():
            git.output("init", "--bare", "--quiet", "--template=")
        self._remember_form_of_token()
        return git

    def _remember_form_of_token(self) -> None:
        """Record whether the host wants the token as a Basic login, so the next run tries that first."""
        if self._wants_basic:
            (self._folder / _WANTS_BASIC).touch()
        else:
            (self._folder / _WANTS_BASIC).unlink(missing_ok=True)

    def _settings(self) -> dict[str, str]:
        """Return the git configuration for every command on this clone, with the source's credentials."""
        settings = {
            "remote.origin.url": self._source.git or "",
            "remote.origin.promisor": "true",
            "remote.origin.partialCloneFilter": "blob:none",
            # The older protocol sends every ref there is before anything else.
            "protocol.version": "2",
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
        if authorizations := token_authorizations(self._source):
            settings |= {
                "http.extraHeader": f"Authorization: {authorizations[-1 if self._wants_basic else 0]}",
                # git would send an extra header wherever a redirect led.
                "http.followRedirects": "false",
                # After a refused token, git would have a helper erase the user's own stored login.
                "credential.helper": "",
            }
        return settings

    def _fetch_refs(self, refs: list[str], *, history: bool, options: tuple[str, ...] = (_NO_BLOBS,)) -> None:
        """Fetch refs into `refs/kept/`, shallowly unless `history` is set or the clone has history."""
        specs = os.fsencode("".join(f"+{ref}:{_KEPT}{ref}\n" for ref in refs))
        fetch = (*_FETCH, *options, "--update-shallow", "origin")
        if history:
            depth = ["--unshallow"] if self.is_shallow else []
        else:
            # A ref that was fetched before gets all its new commits, which show whether it has moved forward.
            is_new = "--refetch" in options or not (self._folder / _KEPT / refs[0]).exists()
            depth = ["--depth=1"] if is_new and (self.is_shallow or not self._packs()) else []
        try:
            self.remote(*fetch, *depth, stdin=specs)
        except GitFailedError as error:
            if "support shallow" not in str(error):
                raise
            self.remote(*fetch, stdin=specs)

    def _classified(self, error: GitFailedError) -> Exception:
        """Translate a failure of git into the error that tells the caller whether to retry or give up.

        An unrecognised failure stays a GitFailedError, and may mean that the clone is damaged.
        """
        message, host, pause = str(error), self._source.name, retry_after(error.retry_after)
        if _THROTTLED.search(error.details):
            return self._scheduler.note_throttling(host, message, pause)
        if _TRANSIENT_FAULT.search(message):
            return self._scheduler.note_pause(host, message, pause) or TransientError(message)
        if _OTHER_HASH.search(message):
            return OtherHashError()
        if (status := self._git.last_reply.status) in (401, 403):
            return LoginError(f"HTTP {status}: {self._login_problem()}")
        if _NO_SSH_LOGIN.search(error.details):
            return LoginError("it accepts none of your SSH keys")
        if self._is_web_page() and _NO_REFS.search(error.details):
            return NoRepositoryError("it answers with a web page")
        if _NO_REPOSITORY.search(error.details):
            return NoRepositoryError(f"HTTP {status}" if status >= 400 else message)
        return FinalError(message) if _NO_ACCESS.search(error.details) else error

    def _is_web_page(self) -> bool:
        """Return whether the server's first reply was a web page in place of a repository.

        Later replies don't count, since a server of static files may label a repository's files as HTML.
        """
        return not self._has_answered and self._git.last_reply == _WEB_PAGE

    def _login_problem(self) -> str:
        if self._source.token_env:
            return f"it refuses the token in {self._source.token_env}, or the URL is mistyped"
        return (
            "it wants a login, or the URL is mistyped; git runs with prompts disabled, "
            "so use token_env or a credential helper"
        )

    def _attempts_for(self, error: BaseException) -> int:
        """Return how many attempts in all a command gets when it fails with this error."""
        is_transient = isinstance(error, TransientError) and not isinstance(error, StalledError)
        return self._http.attempts if is_transient else 1

    @contextmanager
    def _discarded_on_failure(self) -> Iterator[None]:
        """Delete the clone and raise FinalError if a git command in the block fails.

        git does not tell whether a damaged clone was the cause, so the next run starts with a new one.
        """
        try:
            yield
        except GitFailedError as error:
            self._discard()
            raise FinalError(str(error)) from error

    def _start_afresh_if_due(self) -> None:
        """Delete the clone if it has too many git pack files and this run has not used it yet.

        This is called only when something must be fetched anyway, so a run with nothing new fetches nothing.
        """
        if not self._is_in_use and len(self._packs()) > _MOST_PACKS:
            self._discard()
            vars(self).pop("_git", None)
        self._is_in_use = True

    def _discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _packs(self) -> set[Path]:
        return set(self._folder.glob("objects/pack/*.pack"))

    def _size(self) -> int:
        return sum(pack.stat().st_size for pack in self._packs())
