"""Downloads a release's missing files from Gitiles, trying one route after another.

A route is a way to get a file's bytes: an archive, the raw file, a diff, the file's page or its blame page. A
file whose bytes from one route don't hash to its id is left for the next route.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from scraper.errors import MissingFilesError, SourceError, UnreadableError, UsageError
from scraper.fetchers.faults import FinalError, ForbiddenError, RefusedError, StalledError, TransientError
from scraper.fetchers.gitiles.plan import FILES_WORTH_A_DIFF, plan
from scraper.fetchers.gitiles.views import ContentViews
from scraper.fetchers.source import Download, Location
from scraper.fetchers.threads import in_threads
from scraper.formats.patches.diffs import read_patches
from scraper.formats.patches.filepatch import FilePatch
from scraper.formats.tars import tar_members
from scraper.gitobjects import SYMLINK, Entry, blob_id
from scraper.recover.pages.shown import NotShownError
from scraper.recover.patches.apply import apply_patch
from scraper.text import counted

log = logging.getLogger(__name__)

# A request gets at most this many attempts if there are other routes to fall back on.
_ATTEMPTS_WITH_A_FALLBACK = 3
# After this many failures in a row, a route is given up for the remaining files too.
_FAILURES_THAT_CLOSE = 8


class _CannotCarryError(SourceError):
    """A download method works, but can't deliver this file, as a diff can't deliver a binary one."""


class Routes:
    """Downloads a folder's missing files from Gitiles, trying one method after another, such as an archive.

    It sends up to `connections` requests at a time.
    """

    def __init__(self, views: ContentViews, download: Download, connections: int) -> None:
        self._views = views
        self._connections = connections
        self._download = download
        self._location, self._stage = download.location, download.into
        self._failures: dict[str, dict[str, SourceError]] = {}
        self._ruled_out: set[tuple[str, str]] = set()
        self._has_whole_diff = False
        self._attempts: int | None = None

    def run(self) -> None:
        """Try one download method after another, cheapest first, until no file is missing.

        Raises MissingFilesError or SourceError, with the reason why each method failed, if some file can't be
        downloaded.
        """
        download = self._download
        steps = plan(len(self._stage.missing), download.total, via=download.via, is_whole=download.is_whole)
        self._attempts = _ATTEMPTS_WITH_A_FALLBACK if "raw" in steps and len(steps) > 1 else None
        for step in steps:
            if not self._stage.missing:
                break
            log.debug("%s for %s", step, counted(len(self._stage.missing), "file"))
            match step:
                case "archive":
                    self._in_one_request("archive", lambda: self._archive(is_last=steps[-1] == "archive"))
                case "whole diff" if len(self._stage.missing) > FILES_WORTH_A_DIFF or step == steps[0]:
                    self._in_one_request("diff", self._whole_diff)
                case "raw":
                    self._singly("raw", self._raw)
                case "page" | "blame":
                    self._singly(step, partial(self._page, "show" if step == "page" else step))
                case "diff":
                    old, new = (None, self._location) if self._has_whole_diff else download.base.diff_range()
                    self._singly("diff", partial(self._diff_by_path, old, new))
        if self._stage.missing:
            raise self._failure()

    def _failure(self) -> Exception:
        """Return the error to raise for the files that no download method could deliver.

        It is a SourceError if the server was at fault each time, since a later run may then work.
        """
        failures = {path: self._failures[entry.id] for path, entry in self._stage.missing.items()}
        reasons = {
            path: "; ".join(f"{route}: {error}" for route, error in by_route.items())
            for path, by_route in failures.items()
        }
        kinds = {type(error) for by_route in failures.values() for error in by_route.values()}
        if kinds <= {TransientError, StalledError, RefusedError, ForbiddenError}:
            return SourceError(f"no route works ({reasons[min(reasons)]})")
        return MissingFilesError(reasons)

    def _fail_the_rest(self, route: str, error: SourceError) -> None:
        """Record `error` as the reason why the download method `route` failed for each missing file.

        A file that already has a reason for this method keeps it.
        """
        for entry in self._stage.missing.values():
            self._failures.setdefault(entry.id, {}).setdefault(route, error)

    def _in_one_request(self, route: str, download: Callable[[], None]) -> None:
        """Call `download`, which gets many files in one request, and record why any are still missing.

        `route` names the download method in those records.
        """
        try:
            download()
        except FinalError:
            raise
        except SourceError as error:
            log.debug("%s failed: %s", route, error)
            self._fail_the_rest(route, error)
        self._fail_the_rest(route, SourceError("it is not in the reply"))

    def _singly(self, route: str, ask: Callable[[Entry], bytes]) -> None:
        """Request each missing file on its own with `ask`, in threads, and record why any fail."""
        self._stage.offer(b"", route)  # An empty file needs no request, and has no blame page.
        entries = [entry for entry in self._stage.wanted_blobs() if (route, entry.id) not in self._ruled_out]
        in_a_row = 0
        with closing(in_threads(ask, entries, self._connections)) as answers:
            for entry, answer in answers:
                try:
                    self._stage.offer(answer.result(), route)
                    in_a_row = 0
                except FinalError:
                    raise
                except SourceError as error:
                    self._failures.setdefault(entry.id, {})[route] = error
                    in_a_row += not isinstance(error, _CannotCarryError)
                    if in_a_row == _FAILURES_THAT_CLOSE:
                        self._fail_the_rest(route, type(error)(f"given up after repeated failures ({error})"))
                        return

    def _archive(self, is_last: bool) -> None:
        """Take the missing files from an archive of the folder. `is_last` means no other method is left."""
        stage = self._stage
        # Requesting the last few files one by one is cheaper than downloading the archive again.
        tolerated = 0 if is_last else FILES_WORTH_A_DIFF

        def unpack(tar: Iterator[bytes]) -> None:
            for member in tar_members(tar, stage.missing.__contains__, self._views.limits):
                stage.offer(member.content, "archive")
            if len(stage.missing) > tolerated:
                raise UnreadableError("it is not in the archive, or does not hash to its id")

        self._views.archive(self._location.commit, self._location.path, unpack, self._attempts)

    def _whole_diff(self) -> None:
        """Build missing files by applying one diff of the whole folder to a release that is on disk."""
        old, new = self._download.base.diff_range()
        prefix = new.path_of("")
        self._has_whole_diff = True

        def apply_all(lines: Iterator[bytes]) -> None:
            for patch in read_patches(lines):
                if entry := self._stage.missing.get((patch.new_path or "").removeprefix(prefix)):
                    try:
                        self._stage.offer(self._patched(patch, prefix), "diff")
                    except (UnreadableError, _CannotCarryError) as error:
                        self._failures.setdefault(entry.id, {})["diff"] = SourceError(str(error))
                        if patch.is_binary and patch.old_path is None:
                            self._ruled_out.add(("diff", entry.id))

        self._views.diff(old, new.commit, new.path, apply_all, self._attempts)

    def _diff_by_path(self, old: str | None, new: Location, entry: Entry) -> bytes:
        """Return one file's content, built from its diff between the commit `old` and `new`.

        If that fails, or `old` is None, a diff that adds the whole file is used.
        """
        path = new.path_of(entry.path)

        def apply_one(lines: Iterator[bytes]) -> bytes:
            for patch in list(read_patches(lines)):
                if patch.new_path == path:
                    return _proved(entry, self._patched(patch, new.path_of("")))
            raise UnreadableError("it is not in the diff")

        try:
            return self._views.diff(old, new.commit, path, apply_one, 1 if old else self._attempts)
        except FinalError:
            raise
        except SourceError:
            if old is None:
                raise
        return self._diff_by_path(None, self._location, entry)

    def _patched(self, patch: FilePatch, prefix: str) -> bytes:
        """Apply a patch to its file in the release on disk. `prefix` is that release's path in the diff."""
        if patch.is_binary:
            raise _CannotCarryError("a diff does not carry a binary file")
        try:
            base = self._download.base.read(patch.old_path.removeprefix(prefix)) if patch.old_path else b""
        except UsageError as error:
            raise _CannotCarryError(f"its base is not at hand: {error}") from error
        return apply_patch(patch, base, self._views.limits.file_size)

    def _raw(self, entry: Entry) -> bytes:
        """Download one file's bytes directly, and return them if they hash to its id."""
        path = self._location.path_of(entry.path)
        return self._views.raw(
            self._location.commit, path, lambda content: _proved(entry, content), self._attempts
        )

    def _page(self, view: str, entry: Entry) -> bytes:
        """Return one file's content, recovered from its HTML page in the view `show` or `blame`."""
        from scraper.recover.pages.html import page_content  # beautifulsoup4 is slow to import.

        def recovered(html: bytes) -> bytes:
            try:
                return page_content(html, entry.id)
            except NotShownError as error:
                raise _CannotCarryError(str(error)) from error

        if view == "blame" and entry.mode == SYMLINK:
            raise _CannotCarryError("a symlink has no blame page")
        path = self._location.path_of(entry.path)
        return self._views.page(view, self._location.commit, path, recovered, self._attempts)


def _proved(entry: Entry, content: bytes) -> bytes:
    """Return a file's content if it has the git hash that `entry` lists, or else raise UnreadableError."""
    if blob_id(content) != entry.id:
        raise UnreadableError(f"the {counted(len(content), 'byte')} sent do not hash to {entry.id[:10]}")
    return content
