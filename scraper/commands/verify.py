"""`verify`: hash again what is published, and mend it if asked."""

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
    """`damage` names paths within the release's folder, as found before any repair."""

    release: str
    complete: bool
    status: Literal["sound", "damaged", "repaired"]
    files: int
    damage: list[FileProblem]
    error: str | None = None
    cause: Cause | None = None


class VerifyResult(Struct, kw_only=True):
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
    """Check these releases, or all. Damage is a result, not an error: see each one's `status`."""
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
    """With no lock, a fetch may replace the folder meanwhile, or remove it: then there is no result."""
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
    from scraper.pipeline.repair import repair

    try:
        with local_faults(), ExitStack() as stack:
            repair(project, store, slot, jobs, lambda: stack.enter_context(open_sources(Request(project)))[1])
    except ScraperError as error:
        result.error, result.cause = str(error), error.cause
        return
    if (after := _check(slot)) and not after.damage:
        result.status, result.files = "repaired", after.files
