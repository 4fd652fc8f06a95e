"""Finds out what the database of `export sqlite` should hold. If it does, no dataset is read."""

from pathlib import Path

from scraper.config import PathLike, Project
from scraper.queries.fingerprints import complete_slots, inputs_of
from scraper.writers.database import Exported, stored_inputs


def export_database(site: PathLike | None, into: Path, project: Project, jobs: int | None) -> Exported:
    """Makes the database hold that site alone, or by default every complete release."""
    stored = stored_inputs(into)
    if site is not None:
        from scraper.queries.database_update import write_site

        return write_site(site, into, project, jobs)
    slots = complete_slots(project)
    inputs = inputs_of(slots, project)
    if inputs == stored:
        return Exported([slot.release for slot in slots], [], 0)
    from scraper.queries.database_update import write_releases

    return write_releases(inputs, [slot.folder for slot in slots], into, project, jobs)
