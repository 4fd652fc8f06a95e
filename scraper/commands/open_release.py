"""`open_release`: a fetched release, for a program to read."""

from scraper.config import PathLike, load_project
from scraper.errors import local_faults
from scraper.release_names import LATEST
from scraper.store.on_disk import required_slots, stored_slots
from scraper.store.published import Release


@local_faults()
def open_release(
    release: str = LATEST,
    *,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> Release:
    """A fetched release: the complete one, else the partial one, which `partial/NAME` always means."""
    chosen = load_project(config, project, output)
    return Release(required_slots(chosen, stored_slots(chosen), release)[0].folder)
