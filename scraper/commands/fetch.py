"""Implements `fetch`, which downloads releases, checks each file against git's hash, and stores them."""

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
    """Download releases, check each file against git's hash, and store them in the output folder.

    `releases` holds one name or several, and `latest` means the newest. The keywords are the options of the
    `fetch` command. `progress` is called with a release's name, its finished files and its total of files.

    Returns a `FetchResult` that says what became of each release.

    Every release is tried, and then the first failure is raised: `UsageError` for an unknown release,
    `SourceError` if no source answers, `IncompleteError` if a file can't be obtained or checked against its
    hash, or `LocalError` for a fault on this machine. With `check=False`, such a release has the status
    `failed` instead. Wrong arguments always raise `UsageError`, and another run on the project `LockedError`.

    >>> result = scraper.fetch("23.11", project="demo")
    >>> [(row.release, row.files) for row in result.releases]
    [('23.11', 88)]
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
    """Fetch the same releases, such as `latest`, for every project of the configuration.

    It takes the keywords of `fetch`, except for `project`, `record`, `replay` and `check`.

    Returns a `ProjectsResult` with a `FetchResult` for each project. A project's failure is not raised and
    does not stop the others: its release has the status `failed`. Raises `UsageError` for wrong arguments or
    a wrong configuration, and `LocalError` for a fault on this machine outside any one project.

    The example makes a configuration of its own, because the shipped one has a project that needs the
    network.

    >>> from pathlib import Path
    >>> _ = scraper.fetch("23.11", project="demo", record="demo.warc")
    >>> _ = Path("offline.yaml").write_text('''
    ... projects:
    ...   copy: {sources: [{cassette: demo.warc}], branch: gh-pages, releases: {folder: "{release}"}}
    ... ''')
    >>> result = scraper.fetch_projects("23.11", config="offline.yaml")
    >>> [(each.project, each.releases[0].status) for each in result.projects]
    [('copy', 'published')]
    """
    globs = {name: as_tuple(options.pop(name, ())) for name in ("only", "blame")}
    with fetching_projects(releases=as_tuple(releases), **globs, **options) as results:
        for result in results:
            _log_notices(result)
        return ProjectsResult(projects=results)


@contextmanager
def fetching_projects(**options: Any) -> Iterator[list[FetchResult]]:
    """Fetch every project, and yield their results. A project that fails does not stop the others.

    The results carry messages for the user, such as summaries of API changes. These are recorded as delivered
    only when the `with` block ends without an error.
    """
    if any(options.pop(name, None) for name in ("project", "record", "replay")):
        raise UsageError("--all-projects excludes --project, --record and --replay")
    projects = load_projects(options.pop("config", None), options.pop("output", None))
    projects = [project for project in projects if project.settings.sources] or projects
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
