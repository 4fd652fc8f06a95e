"""Implements `verify`, which checks the releases on disk against their hashes and can repair them."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Literal

from msgspec import Struct

from scraper.config import PathLike, Project, load_project
from scraper.errors import Cause, ScraperError, UnreadableError, UsageError, local_faults
from scraper.model.release import FileProblem
from scraper.pipeline.fetching import open_sources
from scraper.pipeline.request import Request
from scraper.store.damage import find_damage
from scraper.store.layout import Slot
from scraper.store.locked import Store, locked
from scraper.store.on_disk import required_slots, stored_slots
from scraper.store.published import Release, open_if_readable
from scraper.text import as_tuple


class VerifiedRelease(Struct, kw_only=True):
    """The result of checking one release. `complete` is false if only some of its files were downloaded.

    `files` counts the files in its manifest. `damage` lists what was wrong before any repair, with paths
    within the release's folder. If a repair failed, `error` is the message and `cause` the kind of failure.
    """

    release: str
    complete: bool
    status: Literal["sound", "damaged", "repaired"]
    files: int
    damage: list[FileProblem]
    error: str | None = None
    cause: Cause | None = None


class VerifyResult(Struct, kw_only=True):
    """The result of `verify`, with an entry in `releases` for each release of `project` that was checked."""

    format: Literal[1] = 1
    project: str
    releases: list[VerifiedRelease]


@local_faults()
def verify(
    releases: str | Iterable[str] = (),
    *,
    repair: bool = False,
    jobs: int | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> VerifyResult:
    """Check the named releases on disk, or all of them, against their recorded hashes.

    With `repair`, damaged releases are mended, and files that the disk can't supply are fetched again.

    Returns a `VerifyResult`. Damage raises no error: each release's `status` is `sound`, `damaged` or
    `repaired`.

    Raises `UsageError` if a named release is not on disk or there is none to check, `LockedError` if `repair`
    is asked for while another run works on the project, and `LocalError` for a fault on this machine.

    >>> result = scraper.verify("23.11", project="demo")
    >>> [(row.release, row.status, row.damage) for row in result.releases]
    [('23.11', 'sound', [])]
    """
    chosen = load_project(config, project, output)
    slots = stored_slots(chosen)
    if names := as_tuple(releases):
        slots = list(dict.fromkeys(slot for name in names for slot in required_slots(chosen, slots, name)))
    if not slots:
        raise UsageError(f"there is no release in {chosen.folder} to verify")
    if not repair:
        return VerifyResult(project=chosen.name, releases=list(filter(None, map(_check, slots))))
    with locked(chosen.folder) as store:
        checked = {slot: result for slot in slots if (result := _check(slot))}
        for slot, result in checked.items():
            if result.damage:
                _repair(chosen, store, slot, jobs, result)
    return VerifyResult(project=chosen.name, releases=list(checked.values()))


def _check(slot: Slot) -> VerifiedRelease | None:
    """Check one release, or return None if its folder is gone.

    The caller may hold no lock, so a fetch may replace the folder meanwhile. The check then starts again.
    """
    while slot.folder.exists():
        readable = open_if_readable(slot.folder)
        release = readable or Release(slot.folder)
        try:
            damage = find_damage(release)
        except UnreadableError:
            continue
        if not damage or not release.handle.was_replaced():
            return VerifiedRelease(
                release=slot.release,
                complete=slot.complete,
                status="damaged" if damage else "sound",
                files=len(readable.manifest.files) if readable else 0,
                damage=damage,
            )
    return None


def _repair(project: Project, store: Store, slot: Slot, jobs: int | None, result: VerifiedRelease) -> None:
    """Repair a damaged release, and record the outcome in `result`."""
    from scraper.pipeline.repair import repair

    try:
        with local_faults(), ExitStack() as stack:
            repair(project, store, slot, jobs, lambda: stack.enter_context(open_sources(Request(project)))[1])
    except ScraperError as error:
        result.error, result.cause = str(error), error.cause
        return
    if (after := _check(slot)) and not after.damage:
        result.status, result.files = "repaired", after.files
