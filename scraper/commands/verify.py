"""`verify`: hash again what is published, and mend it if asked."""

import os
from collections.abc import Iterable
from contextlib import nullcontext

from scraper.commands.fetch import as_tuple
from scraper.config import PathLike, Project, load_project
from scraper.errors import IncompleteError, ScraperError, UsageError, local_faults
from scraper.names import folder_name_problem
from scraper.pipeline.request import Request
from scraper.pipeline.run import running
from scraper.results import VerifiedRelease, VerifyResult
from scraper.writers import store
from scraper.writers.damage import find_damage
from scraper.writers.layout import Slot
from scraper.writers.published import Release, open_if_readable
from scraper.writers.stored import required_slots, stored_slots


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
    slots = [slot for slot in _indexed(chosen) if slot not in slots] + slots
    if names := as_tuple(releases):
        slots = list(dict.fromkeys(slot for name in names for slot in required_slots(chosen, slots, name)))
    if not slots:
        raise UsageError(f"there is no release in {chosen.folder} to verify")
    with store.locked(chosen.folder) if repair else nullcontext():
        checked = [_check(slot) for slot in slots]
        for slot, result in zip(slots, checked, strict=True):
            if repair and result.damage:
                try:
                    with local_faults():
                        _repair(chosen, slot, jobs)
                    after = _check(slot)
                    result.status, result.files = "damaged" if after.damage else "repaired", after.files
                except ScraperError as error:
                    result.error, result.cause = str(error), error.cause
    return VerifyResult(project=chosen.name, releases=checked)


def _indexed(project: Project) -> list[Slot]:
    """A release that the index promises is damaged if it is gone."""
    index = store.read_index(project.folder)
    names = [row.release for row in index.releases] if index else []
    return [Slot(project.folder, name) for name in names if not folder_name_problem(name)]


def _check(slot: Slot) -> VerifiedRelease:
    def identity() -> int | None:
        return os.stat(slot.folder).st_ino if slot.folder.exists() else None

    while True:
        before = identity()
        release = open_if_readable(slot.folder)
        damage = find_damage(release or Release(slot.folder))
        # With no lock, a fetch may have swapped the folder meanwhile, and that is no damage.
        if not damage or identity() == before:
            return VerifiedRelease(
                release=slot.release,
                complete=slot.complete,
                status="damaged" if damage else "sound",
                files=len(release.manifest.files) if release else 0,
                damage=damage,
            )


def _repair(project: Project, slot: Slot, jobs: int | None) -> None:
    from scraper.pipeline.rebuild import rebuild

    release = open_if_readable(slot.folder)
    files_only = release is not None and release.manifest.doxygen is None
    try:
        rebuild(Request(project, files_only=files_only, jobs=jobs), slot, release or Release(slot.folder))
        return
    except IncompleteError:
        if not slot.complete and not (release and release.manifest.only and release.manifest.tree):
            raise IncompleteError("it holds captures, which no source can mend; recover them again") from None
    only = tuple(release.manifest.only) if release else ()
    request = Request(project, only, None, tuple(project.settings.blame), files_only, jobs, is_repair=True)
    with running(request) as run:
        run.fetch(slot.release)
    if run.errors:
        raise run.errors[0]
