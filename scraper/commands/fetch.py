"""`fetch`: get, prove and publish releases."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from scraper.config import PathLike, load_project, load_projects
from scraper.errors import ScraperError, UsageError, local_faults
from scraper.fetchers.source import Route
from scraper.pipeline.fetching import fetching
from scraper.pipeline.request import Progress, Request, failure_result
from scraper.pipeline.results import FetchResult, ProjectsResult
from scraper.release_names import ALL
from scraper.text import as_tuple

log = logging.getLogger(__name__)


@local_faults()
def fetch(
    releases: str | Iterable[str] = (),
    *,
    all_releases: bool = False,
    only: str | Iterable[str] = (),
    via: Route | None = None,
    blame: str | Iterable[str] = (),
    files_only: bool = False,
    changes: bool = False,
    record: PathLike | None = None,
    replay: PathLike | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    check: bool = True,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> FetchResult:
    """Fetch releases, as the command does. `progress` gets a release's name, its files done and in all.

    Every release is tried. The first failure is then raised, unless `check` is false: see `status`.
    """
    request = Request(
        load_project(config, project, output),
        as_tuple(releases),
        all_releases,
        as_tuple(only),
        via,
        as_tuple(blame),
        files_only,
        changes,
        record,
        replay,
        jobs,
        progress,
    )
    with fetching(request) as (result, errors):
        if check and errors:
            raise errors[0]
        _log_notices(result)
        return result


@local_faults()
def fetch_projects(releases: str | Iterable[str] = (), **options: Any) -> ProjectsResult:
    """Fetch every project of the configuration, with the options of `fetch`. Failures are in the result."""
    globs = {name: as_tuple(options.pop(name, ())) for name in ("only", "blame")}
    with fetching_projects(releases=as_tuple(releases), **globs, **options) as results:
        for result in results:
            _log_notices(result)
        return ProjectsResult(projects=results)


@contextmanager
def fetching_projects(**options: Any) -> Iterator[list[FetchResult]]:
    """As `fetching`, for every project. One that fails does not stop the others."""
    if any(options.pop(name, None) for name in ("project", "record", "replay")):
        raise UsageError("--all-projects excludes --project, --record and --replay")
    projects = load_projects(options.pop("config", None), options.pop("output", None))
    with ExitStack() as stack:
        results = []
        for request in (Request(project, **options) for project in projects):
            request.check()
            try:
                with local_faults(near=request.project.folder):
                    results.append(stack.enter_context(fetching(request))[0])
            except ScraperError as error:
                rows = [failure_result(ALL if request.all_releases else request.releases[0], error)]
                results.append(FetchResult(project=request.project.name, releases=rows, requests=0, bytes=0))
        yield results


def _log_notices(result: FetchResult) -> None:
    for notice in result.notices:
        log.warning("%s: %s", result.project, notice)
