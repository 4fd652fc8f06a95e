"""Implements `open_release`, which lets a program read a fetched release."""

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
    """Open a fetched release, by default the latest, to read its files and the data parsed from them.

    A name means the completely downloaded release, or else the partial one, which has only some of the files.
    `partial/NAME` always means the partial one.

    Returns a `Release`, which checks all that it reads against the recorded hashes.

    Raises `UsageError` if the release has not been fetched, and `LocalError` for a fault on this machine.

    >>> release = scraper.open_release("23.11", project="demo")
    >>> release.read("index.html")[:14]
    b'<!DOCTYPE html'
    >>> [member.name for member in release.members() if member.kind == "struct"]
    ['brook::Block']
    """
    chosen = load_project(config, project, output)
    return Release(required_slots(chosen, stored_slots(chosen), release)[0].folder)
