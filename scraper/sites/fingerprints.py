"""Computes hashes of the inputs from which a release's datasets and its list of changes are made.

`history` and the SQLite export store these hashes, to tell later whether a stored result is still valid.
"""

from typing import NamedTuple

from scraper.config import Project
from scraper.config.noise import derivation
from scraper.digests import digest
from scraper.errors import UsageError
from scraper.store.layout import Slot
from scraper.store.on_disk import stored_slots
from scraper.store.published import Release
from scraper.version import code_digest


class Inputs(NamedTuple):
    """Two hashes that tell whether the stored datasets and changes of one release are still up to date.

    `rows` covers the release's datasets: its manifest, the settings and this program's code. `changes` covers
    its changes since the previous release, and so includes that release too.
    """

    release: str
    rows: str
    changes: str


def complete_slots(project: Project) -> list[Slot]:
    """Return a project's complete releases on disk, oldest first. Raises `UsageError` if there is none."""
    if slots := [slot for slot in stored_slots(project) if slot.complete]:
        return slots
    raise UsageError(f"{project.folder} holds no complete release; run `fetch --all` first")


def inputs_of(slots: list[Slot], project: Project) -> list[Inputs]:
    """Return, for each release in `slots`, the hashes that tell whether its stored results are current.

    `slots` must be in order, oldest first.
    """
    shared = digest(code_digest(), derivation(project.noise), project.name)
    inputs: list[Inputs] = []
    for slot in slots:
        rows = digest(shared, Release(slot.folder).manifest_hash())
        previous = inputs[-1].rows if inputs else None
        changes = digest(
            previous, rows, project.settings.public, project.settings.ignore, project.settings.accept
        )
        inputs.append(Inputs(slot.release, rows, changes))
    return inputs
