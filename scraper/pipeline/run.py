"""One pass over a project's sources, in which each release succeeds or fails on its own."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scraper.config import PathLike
from scraper.config.noise import derivation
from scraper.errors import MissingFilesError, ScraperError, UsageError, local_faults
from scraper.fetchers.connections import Connections, connect
from scraper.fetchers.finding.catalog import NoFolderError
from scraper.names import LATEST, version_order
from scraper.pipeline.failover import Failover
from scraper.pipeline.request import Outcome, Request, described
from scraper.pipeline.update import update
from scraper.results import FetchedRelease, FileProblem
from scraper.writers import store
from scraper.writers.layout import work_folder
from scraper.writers.memo import Memo
from scraper.writers.published import Release

log = logging.getLogger(__name__)


class Run:
    """The project's lock is the caller's to hold."""

    def __init__(self, request: Request, connections: Connections, failover: Failover) -> None:
        self.connections = connections
        self.outcomes: list[Outcome] = []
        self.errors: list[ScraperError] = []
        self._request = request
        self._project = request.project
        self._failover = failover

    def fetch(self, release: str, *, is_optional: bool = False) -> bool:
        """False if the release is optional and has no folder, as a tag from before the docs began."""
        if all(outcome.result.release != release for outcome in self.outcomes):
            with self._failing_alone(release):
                try:
                    served = self._failover.serve(
                        release, lambda c, offer: update(self._request, c, release, offer)
                    )
                except NoFolderError as error:
                    if not is_optional or release in self._project.settings.pins:
                        raise
                    log.info("%s is left out: %s", release, error)
                    return False
                self.outcomes.append(served)
        return True

    def fetch_all(self) -> None:
        with self._failing_alone("all"):
            if not sum(self.fetch(release, is_optional=True) for release in self._offered(with_history=True)):
                raise UsageError("no release has a folder at the configured path")

    def fetch_latest(self) -> None:
        with self._failing_alone(LATEST):
            offered = self._offered(with_history=False)
            index = store.read_index(self._project.folder)
            if (
                self._failover.down
                and index
                and version_order(index.latest or "") > version_order(offered[-1])
            ):
                raise self._failover.unreachable()  # Those that answer are behind what is on disk.
            if not any(self.fetch(release, is_optional=True) for release in reversed(offered)):
                raise UsageError("no release has a folder at the configured path")

    def derive_stale(self) -> None:
        """Bring every release on disk to the current rules, so that any two can be compared."""
        current = derivation(self._project.noise)
        for slot, summary in list(store.summaries(self._project.folder)):
            if summary.derived not in (None, current):
                from scraper.pipeline.rebuild import rebuild

                with self._failing_alone(slot.release):
                    routes = rebuild(self._request, slot, Release(slot.folder))
                    self.outcomes.append(Outcome(described(slot, "rederived", routes.total(), routes)))

    def _offered(self, with_history: bool) -> list[str]:
        releases = list(self._failover.offered(with_history))
        if not releases:
            raise self._failover.unreachable() if self._failover.down else self._failover.unknown()
        return releases

    @contextmanager
    def _failing_alone(self, release: str) -> Iterator[None]:
        """One release's failure becomes its result, and the others are still tried."""
        try:
            with local_faults(near=self._project.folder):
                yield
        except ScraperError as error:
            reasons = error.reasons if isinstance(error, MissingFilesError) else {}
            missing = sorted(FileProblem(path, reason) for path, reason in reasons.items())
            failed = FetchedRelease(
                release=release, status="failed", error=str(error), cause=error.cause, missing=missing
            )
            self.errors.append(error)
            self.outcomes.append(Outcome(failed))


@contextmanager
def running(
    request: Request, *, record: PathLike | None = None, replay: PathLike | None = None
) -> Iterator[Run]:
    project = request.project
    work = work_folder(project.folder)
    # A cassette must hold every reply that its replay needs, and must not speak for the live source.
    memo = Memo(None if record or replay else work / "memo.json")
    with connect(
        project,
        work / "git",
        record=Path(record) if record else None,
        replay=Path(replay) if replay else None,
        gitiles_only=request.via is not None,
    ) as connections:
        failover = Failover(project, connections.sources, memo)
        run = Run(request, connections, failover)
        yield run
        connections.succeeded = not run.errors
        if not run.errors:
            failover.warn_of_down()
            memo.save()
