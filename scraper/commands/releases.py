"""`releases`: what there is to fetch, and what has been."""

import tempfile
from pathlib import Path
from typing import Literal

from scraper.config import PathLike, load_project
from scraper.errors import local_faults
from scraper.fetchers.connections import connect
from scraper.names import version_order
from scraper.pipeline.failover import Failover
from scraper.results import KnownRelease, ReleasesResult, SourceStatus
from scraper.writers import store
from scraper.writers.memo import Memo


@local_faults()
def list_releases(
    *, config: PathLike | None = None, project: str | None = None, output: PathLike | None = None
) -> ReleasesResult:
    """What the sources offer and what is on disk, oldest first. A source that is down has an `error`."""
    chosen = load_project(config, project, output)
    # It takes no lock, so it keeps out of the project's working folders.
    with tempfile.TemporaryDirectory() as copies, connect(chosen, Path(copies)) as connections:
        failover = Failover(chosen, connections.sources, Memo(None))
        offered = failover.offered(with_history=True)
    on_disk: dict[str, Literal["complete", "partial"]] = {}
    for slot, _ in store.summaries(chosen.folder):
        on_disk.setdefault(slot.release, "complete" if slot.complete else "partial")
    releases = [
        KnownRelease(name, [catalog.source.name for catalog in offered.get(name, ())], on_disk.get(name))
        for name in sorted({*offered, *on_disk}, key=version_order)
    ]
    errors = {catalog: str(error) for catalog, error in failover.down.items()}
    sources = [SourceStatus(catalog.source.name, errors.get(catalog)) for catalog in failover.catalogs]
    return ReleasesResult(project=chosen.name, releases=releases, sources=sources)
