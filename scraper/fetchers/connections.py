"""Opening a project's sources, live, recorded or replayed."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from scraper.config import HttpSettings, Limits, Project, ReleaseRule, SourceSettings
from scraper.config.settings import ProjectSettings
from scraper.errors import UsageError
from scraper.fetchers.gitiles.client import Gitiles
from scraper.fetchers.http.policy import Http
from scraper.fetchers.http.reply import Transport
from scraper.fetchers.pace import Pace
from scraper.fetchers.source import Source
from scraper.names import PLACEHOLDER

if TYPE_CHECKING:
    from scraper.fetchers.http.cassette import Recording


class Connections:
    """Imports are local, so that a run pays only for the kinds of source that it has."""

    def __init__(self, project: Project, git_copies: Path, closing: ExitStack) -> None:
        self.pace = Pace(project.http)
        self.sources: list[Source] = []
        self.succeeded = False
        self._project = project
        self._git_copies = git_copies
        self._closing = closing
        self._recording: Recording | None = None

    def record_to(self, file: Path) -> None:
        from scraper.fetchers.http.cassette import Recording

        self._recording = recording = Recording(file)
        self._closing.callback(lambda: recording.close(self.succeeded))

    def open_configured(self, gitiles_only: bool) -> None:
        self._remove_unused_copies()
        for settings in self._project.settings.sources:
            if settings.gitiles:
                self.sources.append(self.gitiles(settings))
            elif settings.cassette:
                self.open_cassette(Path(settings.cassette))
            elif not gitiles_only:
                self.sources.append(self._git(settings))

    def gitiles(self, settings: SourceSettings) -> Gitiles:
        from scraper.fetchers.credentials import Credentials
        from scraper.fetchers.http.network import Network

        credentials = Credentials(settings)
        network = Network(self._project.http, self.pace, credentials)
        self._closing.callback(network.close)
        http = self._http(network, self._project.http)
        return Gitiles(settings.name, settings.name, http, self._project.limits, bool(credentials))

    def open_cassette(self, file: Path, keep_names: bool = False) -> None:
        from scraper.fetchers.http.cassette import Cassette

        cassette = Cassette(file, self.pace)
        if not cassette.repositories():
            raise UsageError(f"the cassette {file} holds no reply from Gitiles")
        http = self._http(cassette, msgspec.structs.replace(self._project.http, backoff=0))
        for url in cassette.repositories():
            name = url if keep_names else f"cassette:{file.name}"
            # Where the recording went on under the login prefix, so must the replay.
            self.sources.append(Gitiles(name, url, http, self._project.limits, can_log_in=True))

    def _git(self, settings: SourceSettings) -> Source:
        from scraper.fetchers.git.copy import Copy
        from scraper.fetchers.git.repository import GitRepository

        project = self._project
        copy = Copy(settings, self._git_copies / _copy_name(settings), project.http, self.pace)
        self._closing.callback(copy.close)
        return GitRepository(settings.name, copy, project.settings.ref, project.limits)

    def _remove_unused_copies(self) -> None:
        """Those of sources that are no longer in the configuration."""
        used = set(map(_copy_name, self._project.settings.sources))
        for copy in self._git_copies.glob("[0-9a-f]" * 16):
            if copy.name not in used:
                shutil.rmtree(copy, ignore_errors=True)

    def _http(self, transport: Transport, settings: HttpSettings) -> Http:
        return Http(self._recording.of(transport) if self._recording else transport, settings, self.pace)


def _copy_name(source: SourceSettings) -> str:
    return hashlib.sha256(source.name.encode()).hexdigest()[:16]


@contextmanager
def open_gitiles(source: SourceSettings, http: HttpSettings, limits: Limits) -> Iterator[Gitiles]:
    """A client for one repository, which need not be in any configuration."""
    project = Project("", Path(), ProjectSettings([source], ReleaseRule(folder=PLACEHOLDER)), http, limits)
    with ExitStack() as closing:
        yield Connections(project, Path(), closing).gitiles(source)


@contextmanager
def connect(
    project: Project,
    git_copies: Path,
    *,
    record: Path | None = None,
    replay: Path | None = None,
    gitiles_only: bool = False,
) -> Iterator[Connections]:
    """The project's sources, in order. None is asked anything yet."""
    with ExitStack() as closing:
        connections = Connections(project, git_copies, closing)
        closing.callback(connections.pace.stop)
        if replay:
            connections.open_cassette(replay, keep_names=True)
        else:
            if record:
                connections.record_to(record)
            connections.open_configured(gitiles_only or record is not None)
        if not connections.sources:
            raise UsageError(
                f"--via and --record need a Gitiles source, and {project.name} has only git ones"
            )
        yield connections
