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
from scraper.fetchers.finding.repository_source import RepositorySource
from scraper.fetchers.gitiles.client import Gitiles
from scraper.fetchers.http.policy import Http
from scraper.fetchers.http.reply import Transport
from scraper.fetchers.opening import Opening
from scraper.fetchers.scheduler import RequestScheduler
from scraper.fetchers.source import Repository, Source
from scraper.store.layout import GIT_CLONES

if TYPE_CHECKING:
    from scraper.fetchers.credentials import Credentials
    from scraper.fetchers.http.cassette import Recording
    from scraper.fetchers.observed.source import ObservedSource


class Connections(ExitStack):
    """Opens the sources that one run reads from, and closes them on exit. Opening sends no request.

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
        """Save the HTTP replies of every source that is opened after this call, to replay them later."""
        from scraper.fetchers.http.cassette import Recording

        self._recording = recording = Recording(file)
        self.callback(lambda: recording.close(self.succeeded))

    def configured(self, opening: Opening, *, via: bool = False) -> list[Source]:
        """Open the project's sources in their configured order, and delete the clones of any others.

        With `via` only Gitiles is opened, and while replies are recorded only what speaks HTTP. Raises
        UsageError if that leaves no source.
        """
        project, clones = opening.project, opening.work / GIT_CLONES
        check_has_sources(project)
        used = set(map(_clone_name, project.settings.sources))
        for clone in clones.glob("[0-9a-f]" * 16):
            if clone.name not in used:
                shutil.rmtree(clone, ignore_errors=True)
        sources: list[Source] = []
        for settings in project.settings.sources:
            if settings.gitiles:
                sources.append(_with_releases(self.gitiles(settings), opening))
            elif settings.cassette:
                sources += self.replayed(Path(settings.cassette), opening)
            elif via or (self._recording and not settings.url):
                continue
            elif settings.git:
                sources.append(_with_releases(self._git(settings, clones, project.settings.ref), opening))
            else:
                sources.append(
                    self._observed(settings, opening, self.web(settings) if settings.url else None)
                )
        if not sources:
            needed = "--via needs a Gitiles source" if via else "--record needs a Gitiles source or a website"
            raise UsageError(f"{needed}, and {project.name} has only others")
        return sources

    def gitiles(self, settings: SourceSettings) -> Gitiles:
        """Open a live Gitiles repository, with the credentials that the user has for its host."""
        from scraper.fetchers.credentials import Credentials

        credentials = Credentials(settings)
        http = self._http(self._network(credentials, follows_redirects=True), self._settings)
        return Gitiles(settings.name, settings.name, http, self._limits, bool(credentials))

    def web(self, settings: SourceSettings) -> Http:
        """Open the host of a website or an archive. A website's redirects are left to the caller to check."""
        from scraper.fetchers.credentials import Credentials

        if self._recording:
            self._recording.describe_source(settings)
        network = self._network(Credentials(settings), follows_redirects=not settings.site)
        return self._http(network, self._settings, is_gitiles=False)

    def replayed(self, file: Path, opening: Opening, keep_names: bool = False) -> list[Source]:
        """Open each source that a file of recorded HTTP replies covers, to be read without a network.

        The sources are named after the file, or with `keep_names` after the recorded URLs.
        """
        from scraper.fetchers.http.cassette import Cassette

        cassette = Cassette(file, self.scheduler)
        if not cassette.repositories() and not cassette.websites:
            raise UsageError(f"the cassette {file} holds no reply from Gitiles or a website")
        settings, name = msgspec.structs.replace(self._settings, backoff=0), f"cassette:{file.name}"
        http = self._http(cassette.open, settings)
        # `can_log_in` lets the replay retry under Gerrit's login prefix /a/, as the recorded run may have.
        repositories = (
            Gitiles(url if keep_names else name, url, http, self._limits, can_log_in=True)
            for url in cassette.repositories()
        )
        sources: list[Source] = [_with_releases(repository, opening) for repository in repositories]
        for website in cassette.websites:
            if self._recording:
                self._recording.describe_source(website)
            http = self._http(cassette.open, settings, is_gitiles=False)
            sources.append(source := self._observed(website, opening, http))
            source.name = website.name if keep_names else name
        return sources

    def _observed(self, settings: SourceSettings, opening: Opening, http: Http | None) -> "ObservedSource":
        from scraper.fetchers.observed.sources import observed_source

        source = observed_source(settings, opening, http)
        self.callback(source.close)
        return source

    def _network(self, credentials: "Credentials", *, follows_redirects: bool) -> Transport:
        from scraper.fetchers.http.network import Network

        network = Network(self._settings, self.scheduler, credentials, follows_redirects=follows_redirects)
        self.callback(network.close)
        return network.open

    def _git(self, settings: SourceSettings, clones: Path, ref: str) -> Repository:
        from scraper.fetchers.git.clone import LocalClone
        from scraper.fetchers.git.repository import GitRepository

        clone = LocalClone(settings, clones / _clone_name(settings), self._settings, self.scheduler)
        self.callback(clone.close)
        return GitRepository(settings.name, clone, ref, self._limits)

    def _http(self, transport: Transport, settings: HttpSettings, *, is_gitiles: bool = True) -> Http:
        if self._recording:
            transport = partial(self._recording.record_reply, transport, is_gitiles)
        return Http(transport, settings, self.scheduler)


def _with_releases(repository: Repository, opening: Opening) -> Source:
    return RepositorySource(repository, opening.project.settings, opening.answers)


def check_has_sources(project: Project) -> None:
    """Raise `UsageError` for a project that only has settings for reports."""
    if not project.settings.sources:
        raise UsageError(f"{project.name} has no sources to fetch from; `init URL` sets a project up")


def _clone_name(source: SourceSettings) -> str:
    """Return the name of the folder that holds a git source's local clone."""
    return hashlib.sha256(source.name.encode()).hexdigest()[:16]
