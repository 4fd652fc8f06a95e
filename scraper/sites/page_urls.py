"""Works out the address at which a reader can open a site's pages."""

from pathlib import Path
from urllib.parse import quote

from scraper.config import Project
from scraper.release_names import PLACEHOLDER


def pages_url(folder: Path, release: str | None, project: Project) -> str:
    """Return the prefix that turns a page's path into a link.

    For a release this is the project's configured `url`, if it has one. Otherwise it is the path of `folder`.
    """
    if release and project.settings.url:
        return project.settings.url.replace(PLACEHOLDER, quote(release)).rstrip("/") + "/"
    return quote(bytes(folder.absolute())) + "/"
