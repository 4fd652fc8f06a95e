"""Observes releases that are zip or tar files, on this machine or at a URL."""

import hashlib
import os
import posixpath
import re
import tempfile
from collections.abc import Iterable
from typing import IO

from scraper.config import SourceSettings
from scraper.doxygen.roots import site_root, version_stated_in
from scraper.errors import UnreadableError
from scraper.fetchers.faults import BadReplyError, RefusedError
from scraper.fetchers.http.policy import Http, raise_if_blocked
from scraper.fetchers.http.reply import Reply
from scraper.fetchers.observed.folders import local_names
from scraper.fetchers.observed.source import ObservedSource, Seen, as_date, is_due_on_the_web
from scraper.fetchers.opening import Opening
from scraper.fetchers.source import NoFolderError
from scraper.fetchers.web.listing import ReleaseListing
from scraper.fetchers.web.validators import Validators
from scraper.formats.archives import ARCHIVE_ENDING, archive_members
from scraper.formats.streams import CHUNK, capped
from scraper.gitobjects import Entry
from scraper.store.downloads import Downloads

_VALIDATORS = "validators"


class _Archives(ObservedSource):
    """What archives on disk and on the web share."""

    route = "unpacked"

    def _unpacked(
        self, file: IO[bytes], place: str, downloads: Downloads, stamp: str, seconds: float | None
    ) -> Seen:
        """Keep the files of an archive that was last modified at this time, and return the site in it."""
        files = {
            member.name: Entry(member.name, member.mode, downloads.add(member.content))
            for member in archive_members(file, self._limits)
        }
        root = site_root(files) if self._path is None else self._path
        start = f"{root}/" * bool(root)
        inside = {path.removeprefix(start): entry for path, entry in files.items() if path.startswith(start)}
        stated = version_stated_in(inside, lambda path: downloads.content(inside[path].id) or b"")
        in_name = re.search(r"\d+\.\d[\w.-]*", ARCHIVE_ENDING.sub("", posixpath.basename(place)))
        return Seen(
            files=[entry._replace(path=path) for path, entry in sorted(inside.items())],
            date=as_date(seconds),
            stamp=stamp,
            root=root,
            version=stated or (in_name[0] if in_name else None),
        )

    def _read_again(self, place: str, downloads: Downloads, seen: Seen, entry: Entry) -> bytes | None:
        self._observe(place, downloads, None)
        return downloads.content(entry.id)


class LocalArchives(_Archives):
    """The source `archive:` with a path."""

    def _listed(self) -> Iterable[str]:
        return (
            name
            for name in local_names(self._template, self._pattern)
            if os.path.isfile(self._place_of(name))
        )

    def _observe(self, place: str, downloads: Downloads, before: Seen | None) -> Seen:
        if not os.path.isfile(place):
            raise (RefusedError if self._is_overwritten else NoFolderError)(f"{place} is no file")
        with open(place, "rb") as file:
            status = os.fstat(file.fileno())
            stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            if before and before.stamp == stamp:
                return before
            try:
                return self._unpacked(file, place, downloads, stamp, status.st_mtime)
            except UnreadableError as error:
                raise BadReplyError(f"{posixpath.basename(place)}: {error}") from error


class WebArchives(_Archives):
    """The source `archive:` with a URL. Redirects may lead to any host, which gets no login."""

    def __init__(self, settings: SourceSettings, opening: Opening, http: Http) -> None:
        super().__init__(settings, opening)
        self._http = http

    def _listed(self) -> Iterable[str]:
        return ReleaseListing(self._template, self._pattern, self._http, self._opening).names()

    def _is_due(self, release: str) -> bool:
        return is_due_on_the_web(release, self._names, self._opening.named)

    def _exists(self, release: str) -> bool:
        try:
            return bool(self._seen_as(release))
        except NoFolderError:
            return False

    def _observe(self, place: str, downloads: Downloads, before: Seen | None) -> Seen:
        def read(reply: Reply) -> Seen:
            if before and reply.status == 304:
                return before
            if reply.status != 200:
                error = RefusedError if self._is_overwritten else NoFolderError
                raise error(f"it has no {posixpath.basename(place)} (HTTP {reply.status})")
            validators = Validators.of(reply)
            with tempfile.TemporaryFile() as file:
                file.writelines(capped(reply.chunks(), "the archive", self._limits, "unpacked_size"))
                file.seek(0)
                if reply.is_html:
                    raise_if_blocked(reply, file.read(CHUNK))
                    file.seek(0)
                stamp = hashlib.file_digest(file, "sha256").hexdigest()
                is_same = before and before.stamp == stamp
                seen = (
                    before
                    if before and is_same
                    else self._unpacked(file, place, downloads, stamp, validators.seconds)
                )
            downloads.set_note(f"{_VALIDATORS} {stamp}", validators)
            return seen

        known = before and downloads.note(f"{_VALIDATORS} {before.stamp}", Validators)
        conditions = known.conditions if known else {}
        return self._http.get(place, read, headers=conditions, statuses=(200, 304, 404, 410))
