"""Opens a project's sources: live, live while recording the replies, or replayed from a recording."""

import hashlib
import shutil
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from scraper.config import HttpSettings, Limits, Project, SourceSettings
from scraper.errors import UsageError
from scraper.fetchers.gitiles.client import Gitiles
from scraper.fetchers.http.policy import Http
from scraper.fetchers.http.reply import Transport
from scraper.fetchers.scheduler import RequestScheduler
from scraper.fetchers.source import Source

if TYPE_CHECKING:
    from scraper.fetchers.http.cassette import Recording


class Connections(ExitStack):
    """Opens the repositories that one run reads from, and closes them on exit. Opening sends no request.

    The caller sets `succeeded` once the run has gone well, which lets a new recording replace an old one. The
    imports are inside the methods, so that a run loads only the kinds of source that it uses.
    """

    def __init__(self, http: HttpSettings, limits: Limits) -> None:
        super().__init__()
        self.scheduler = RequestScheduler(http)
        self.succeeded = False
        self._settings = http
        self._limits = limits
        self._recording: Recording | None = None
        self.callback(self.scheduler.stop)

    def record_to(self, file: Path) -> None:
        """Save the HTTP replies of every Gitiles repository opened after this call, to replay them later."""
        from scraper.fetchers.http.cassette import Recording

        self._recording = recording = Recording(file)
        self.callback(lambda: recording.close(self.succeeded))

    def configured(self, project: Project, git_clones: Path, gitiles_only: bool = False) -> list[Source]:
        """Open the project's sources in their configured order.

        `git_clones` is the folder for the local clones of git sources. Clones of sources that are not in the
        configuration are deleted from it. Raises UsageError if `gitiles_only` leaves no source.
        """
        check_has_sources(project)
        used = set(map(_clone_name, project.settings.sources))
        for clone in git_clones.glob("[0-9a-f]" * 16):
            if clone.name not in used:
                shutil.rmtree(clone, ignore_errors=True)
        sources: list[Source] = []
        for settings in project.settings.sources:
            if settings.gitiles:
                sources.append(self.gitiles(settings))
            elif settings.cassette:
                sources += self.replayed(Path(settings.cassette))
            elif not gitiles_only:
                sources.append(self._git(settings, git_clones, project.settings.ref))
        if not sources:
            raise UsageError(
                f"--via and --record need a Gitiles source, and {project.name} has only git ones"
            )
        return sources

    def gitiles(self, settings: SourceSettings) -> Gitiles:
        """Open a live Gitiles repository, with the credentials that the user has for its host."""
        from scraper.fetchers.credentials import Credentials
        from scraper.fetchers.http.network import Network

        credentials = Credentials(settings)
        network = Network(self._settings, self.scheduler, credentials)
        self.callback(network.close)
        http = self._http(network.open, self._settings)
        return Gitiles(settings.name, settings.name, http, self._limits, bool(credentials))

    def replayed(self, file: Path, keep_names: bool = False) -> list[Source]:
        """Open each repository that a file of recorded HTTP replies covers, to be read without a network.

        The sources are named after the file, or with `keep_names` after the recorded URLs.
        """
        from scraper.fetchers.http.cassette import Cassette

        cassette = Cassette(file, self.scheduler)
        if not cassette.repositories():
            raise UsageError(f"the cassette {file} holds no reply from Gitiles")
        http = self._http(cassette.open, msgspec.structs.replace(self._settings, backoff=0))
        # `can_log_in` lets the replay retry under Gerrit's login prefix /a/, as the recorded run may have.
        return [
            Gitiles(url if keep_names else f"cassette:{file.name}", url, http, self._limits, can_log_in=True)
            for url in cassette.repositories()
        ]

    def _git(self, settings: SourceSettings, clones: Path, ref: str) -> Source:
        from scraper.fetchers.git.clone import LocalClone
        from scraper.fetchers.git.repository import GitRepository

        clone = LocalClone(settings, clones / _clone_name(settings), self._settings, self.scheduler)
        self.callback(clone.close)
        return GitRepository(settings.name, clone, ref, self._limits)

    def _http(self, transport: Transport, settings: HttpSettings) -> Http:
        recording = self._recording
        return Http(
            partial(recording.record_reply, transport) if recording else transport, settings, self.scheduler
        )


def check_has_sources(project: Project) -> None:
    """Raise `UsageError` for a project that only has settings for reports."""
    if not project.settings.sources:
        raise UsageError(f"{project.name} has no sources to fetch from; `init URL` sets a project up")


def _clone_name(source: SourceSettings) -> str:
    """Return the name of the folder that holds a git source's local clone."""
    return hashlib.sha256(source.name.encode()).hexdigest()[:16]
