"""Decides which releases the database of `export sqlite` should hold, and updates it only if it differs."""

from pathlib import Path

from scraper.commands.export.database.file import Contents, Exported, stored_contents
from scraper.config import PathLike, Project
from scraper.sites.fingerprints import complete_slots, inputs_of
from scraper.store.state import read_state


def export_database(site: PathLike | None, into: Path, project: Project, jobs: int | None) -> Exported:
    """Make the database hold only `site`, or by default every completely downloaded release."""
    stored = stored_contents(into)
    if site is not None:
        from scraper.commands.export.database.update import write_site

        return write_site(site, into, project, jobs)
    slots = complete_slots(project)
    state = read_state(project.folder)
    withdrawn = {slot.release for slot in slots if state.is_withdrawn(slot.label)}
    wanted = Contents(inputs_of(slots, project), withdrawn)
    if wanted == stored:
        return Exported([slot.release for slot in slots], [], 0)
    from scraper.commands.export.database.update import write_releases

    return write_releases(wanted, [slot.folder for slot in slots], into, project, jobs)
