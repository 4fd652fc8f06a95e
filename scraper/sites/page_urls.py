"""Where a reader can open a site's pages."""

from pathlib import Path
from urllib.parse import quote

from scraper.config import Project
from scraper.release_names import PLACEHOLDER


def pages_url(folder: Path, release: str | None, project: Project) -> str:
    """What to put before a page's path to link to it: for a release the project's `url`, else the folder."""
    if release and project.settings.url:
        return project.settings.url.replace(PLACEHOLDER, quote(release)).rstrip("/") + "/"
    return quote(bytes(folder.absolute())) + "/"
