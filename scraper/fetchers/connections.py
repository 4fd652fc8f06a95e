"""Opening a project's sources, live, recorded or replayed."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from scraper.config import Project, SourceSettings
from scraper.errors import UsageError
from scraper.fetchers.gitiles.client import Gitiles
from scraper.fetchers.http.policy import Http
from scraper.fetchers.http.reply import Transport
from scraper.fetchers.pace import Pace
from scraper.fetchers.source import Source

if TYPE_CHECKING:
    from scraper.fetchers.http.cassette import Recording

log = logging.getLogger(__name__)


class Connections:
    """Imports are local, so that a run pays only for the kinds of source that it has."""

    def __init__(self, project: Project, git_copies: Path, closing: ExitStack) -> None:
        self.pace = Pace(project.http)
        self.sources: list[Source] = []
        self.succeeded = False
        self._project = project
        self._git_copies = git_copies
        self._closing = closing

    def open_configured(self, record: Path | None, gitiles_only: bool) -> None:
        recording = self._start_recording(record) if record else None
        for settings in self._project.settings.sources:
            if settings.gitiles:
                self.sources.append(self._live(settings, recording))
            elif settings.cassette:
                self.sources += self._replayed(Path(settings.cassette), recording)
            elif not gitiles_only:
                self.sources.append(self._git(settings))

    def open_replay(self, file: Path) -> None:
        self.sources += self._replayed(file, None, keep_names=True)

    def _start_recording(self, file: Path) -> "Recording":
        from scraper.fetchers.http.cassette import Recording

        recording = Recording(file)
        self._closing.callback(lambda: recording.close(self.succeeded))
        return recording

    def _live(self, settings: SourceSettings, recording: "Recording | None") -> Gitiles:
        from scraper.fetchers.credentials import Credentials
        from scraper.fetchers.http.network import Network

        credentials = Credentials(settings)
        network = Network(self._project.http, self.pace, credentials)
        self._closing.callback(network.close)
        http = Http(_recorded(network, recording), self._project.http, self.pace)
        return Gitiles(settings.name, settings.name, http, self._project.limits, bool(credentials))

    def _replayed(self, file: Path, recording: "Recording | None", keep_names: bool = False) -> list[Source]:
        from scraper.fetchers.http.cassette import Cassette

        cassette = Cassette(file, self.pace)
        if not cassette.repositories():
            raise UsageError(f"the cassette {file} holds no reply from Gitiles")
        http = Http(
            _recorded(cassette, recording), msgspec.structs.replace(self._project.http, backoff=0), self.pace
        )
        return [
            Gitiles(url if keep_names else f"cassette:{file.name}", url, http, self._project.limits)
            for url in cassette.repositories()
        ]

    def _git(self, settings: SourceSettings) -> Source:
        from scraper.fetchers.git.repository import GitRepository

        project = self._project
        copy = self._git_copies / hashlib.sha256(settings.name.encode()).hexdigest()[:16]
        return GitRepository(settings, project.settings.ref, copy, project.http, project.limits, self.pace)


def _recorded(transport: Transport, recording: "Recording | None") -> Transport:
    if recording is None:
        return transport
    from scraper.fetchers.http.cassette import Recorder

    return Recorder(transport, recording)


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
            connections.open_replay(replay)
        else:
            connections.open_configured(record, gitiles_only or record is not None)
        if not connections.sources:
            raise UsageError(
                f"--via and --record need a Gitiles source, and {project.name} has only git ones"
            )
        yield connections
