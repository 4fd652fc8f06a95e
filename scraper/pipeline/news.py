"""`fetch --changes`: what a newly published release changes."""

from collections.abc import Iterable
from pathlib import Path

from scraper.config import Project
from scraper.names import version_order
from scraper.pipeline.reports import diff_releases
from scraper.pipeline.request import Outcome
from scraper.render.report import render
from scraper.writers import store
from scraper.writers.published import Release, open_if_readable


def describe_news(project: Project, outcomes: Iterable[Outcome], jobs: int | None) -> None:
    """Give each result that brought new content its `changes`."""
    complete = [slot for slot, _ in store.summaries(project.folder) if slot.complete]
    for result, is_new, replaced in outcomes:
        if is_new and result.folder:
            earlier = [s.folder for s in complete if version_order(s.release) < version_order(result.release)]
            folders = [*earlier[-1:], *filter(None, [replaced])]
            old = next(filter(None, map(open_if_readable, reversed(folders))), None)
            if old:
                report = diff_releases(old, Release(Path(result.folder)), project, jobs)
                result.changes = render(report, "markdown")
            else:
                result.changes = (
                    f"Published `{result.release}`. No earlier release is on disk to compare it with.\n"
                )
