"""Opens the right kind of source for an entry of `sources` that is no repository."""

from scraper.config import SourceSettings
from scraper.fetchers.http.policy import Http
from scraper.fetchers.observed.archives import LocalArchives, WebArchives
from scraper.fetchers.observed.folders import Folders
from scraper.fetchers.observed.sites import Website
from scraper.fetchers.observed.source import ObservedSource
from scraper.fetchers.opening import Opening


def observed_source(settings: SourceSettings, opening: Opening, http: Http | None) -> ObservedSource:
    """Return the source that `settings` describe. `http` reaches its host, and is None for a local one."""
    if http is None:
        return (Folders if settings.folder else LocalArchives)(settings, opening)
    return (Website if settings.site else WebArchives)(settings, opening, http)
