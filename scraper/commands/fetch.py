"""`fetch`: get, prove and publish releases."""

from collections.abc import Iterable

from scraper.config import PathLike, load_project
from scraper.errors import UsageError, local_faults
from scraper.fetchers.gitiles.plan import ROUTES, Route
from scraper.names import LATEST
from scraper.pipeline.request import Progress, Request
from scraper.pipeline.run import running
from scraper.results import FetchResult
from scraper.writers import store
from scraper.writers.layout import checked_release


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
    names = [name if name == LATEST else checked_release(name) for name in as_tuple(releases)]
    if not names and not all_releases:
        raise UsageError("name a release with --release (`latest` is the newest), or use --all")
    if via is not None and via not in ROUTES:
        raise UsageError(f"there is no route {via!r}; there are {', '.join(ROUTES)}")
    if record and replay:
        raise UsageError("--record and --replay exclude each other")
    chosen = load_project(config, project, output)
    globs = (*chosen.settings.blame, *as_tuple(blame))
    request = Request(
        chosen, as_tuple(only), via, globs, files_only, jobs, progress, is_recording=bool(record)
    )
    with store.locked(chosen.folder):
        with running(request, record=record, replay=replay) as run:
            if all_releases:
                run.fetch_all()
            for name in names:
                if name == LATEST:
                    run.fetch_latest()
                else:
                    run.fetch(name)
        if not files_only:
            run.derive_stale()
        if changes:
            from scraper.pipeline.news import describe_news

            describe_news(chosen, run.outcomes, jobs)
    if check and run.errors:
        raise run.errors[0]
    pace = run.connections.pace
    results = [outcome.result for outcome in run.outcomes]
    return FetchResult(project=chosen.name, releases=results, requests=pace.requests, bytes=pace.bytes)


def as_tuple(words: str | Iterable[str]) -> tuple[str, ...]:
    return (words,) if isinstance(words, str) else tuple(words)
