"""Digests of all that an answer about a release depends on, by which a kept answer is known to hold."""

import hashlib
from typing import NamedTuple

import msgspec

from scraper.config import Project
from scraper.config.noise import derivation
from scraper.errors import UsageError
from scraper.store.layout import Slot
from scraper.store.on_disk import stored_slots
from scraper.store.published import Release
from scraper.version import code_digest


class Inputs(NamedTuple):
    """Digests of all that a release's rows depend on, and of all that its changes do."""

    release: str
    rows: str
    changes: str


def complete_slots(project: Project) -> list[Slot]:
    """Oldest first. There is at least one."""
    if slots := [slot for slot in stored_slots(project) if slot.complete]:
        return slots
    raise UsageError(f"{project.folder} holds no complete release; run `fetch --all` first")


def inputs_of(slots: list[Slot], project: Project) -> list[Inputs]:
    shared = digest(code_digest(), derivation(project.noise), project.name)
    inputs: list[Inputs] = []
    for slot in slots:
        rows = digest(shared, Release(slot.folder).manifest_hash())
        previous = inputs[-1].rows if inputs else None
        changes = digest(previous, rows, project.settings.public, project.settings.ignore)
        inputs.append(Inputs(slot.release, rows, changes))
    return inputs


def digest(*values: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(values)).hexdigest()[:16]
