"""Finds out what the database of `export sqlite` should hold. If it does, no dataset is read."""

import hashlib
from pathlib import Path

import msgspec

from scraper.config import PathLike, Project
from scraper.config.noise import derivation
from scraper.errors import UsageError
from scraper.version import VERSION
from scraper.writers.database import Exported, Inputs, stored_inputs
from scraper.writers.published import Release, Summary
from scraper.writers.stored import stored_slots


def export_database(site: PathLike | None, into: Path, project: Project, jobs: int | None) -> Exported:
    """Makes the database hold that site alone, or by default every complete release."""
    stored = stored_inputs(into)
    if site is not None:
        from scraper.queries.database_update import write_site

        return write_site(site, into, project, jobs)
    folders = [slot.folder for slot in stored_slots(project) if slot.complete]
    if not folders:
        raise UsageError(f"{project.folder} holds no complete release; run `fetch --all` first")
    summaries = [Release(folder).summary() for folder in folders]
    inputs = _inputs(summaries, project)
    if inputs == stored:
        return Exported([row.release for row in inputs], [], 0)
    from scraper.queries.database_update import write_releases

    return write_releases(list(zip(inputs, folders, strict=True)), into, project, jobs)


def _inputs(summaries: list[Summary], project: Project) -> list[Inputs]:
    inputs: list[Inputs] = []
    for summary in summaries:
        rows = _digest(VERSION, derivation(project.noise), project.name, summary.tree, summary.commit)
        previous = inputs[-1][:2] if inputs else None
        changes = _digest(previous, rows, project.settings.public, project.settings.ignore)
        inputs.append(Inputs(summary.release, rows, changes))
    return inputs


def _digest(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values)).hexdigest()[:16]
