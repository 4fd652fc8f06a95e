"""Guesses the `site:` or `archive:` source for the URL of any page of a website, or of an archive."""

import logging
import os
import re
from contextlib import closing
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from scraper.commands.init.guess import DOTTED, IMPATIENT
from scraper.config import HttpSettings, Limits, Project, SourceSettings
from scraper.config.settings import ProjectSettings
from scraper.doxygen.marks import is_doxygen_page
from scraper.doxygen.noise.hosts import has_extension
from scraper.errors import UsageError
from scraper.fetchers.connections import Connections
from scraper.fetchers.opening import Opening
from scraper.fetchers.web.listing import ReleaseListing
from scraper.fetchers.web.pages import Pages
from scraper.formats.archives import ARCHIVE_ENDING
from scraper.formats.blocking_pages import wall_in
from scraper.formats.web_links import is_html, refresh_target
from scraper.model.links import site_of
from scraper.release_names import DEFAULT_PATTERN, PLACEHOLDER, in_release_order
from scraper.store.cache import Cache
from scraper.text import without_credentials

log = logging.getLogger(__name__)

_ALIASES = ("latest", "stable", "current", "dev", "develop", "main", "master", "nightly")
_USUAL_FOLDERS = ("html/", "doxygen/", "api/")
_MOST_HOPS = 5


def archive_template(url: str) -> str | None:
    """Return the URL with `{release}` in place of its version if it is that of an archive, or else None."""
    found = re.fullmatch(r"(https?://[^/]++/)(.*)", without_credentials(url))
    if not found or "/+" in url or not ARCHIVE_ENDING.search(url):
        return None
    origin, path = found.groups()
    versions = re.findall(r"\d+(?:\.\d+)+(?:-?(?:rc|alpha|beta)\d*)?", path)
    return origin + (path.replace(versions[-1], PLACEHOLDER) if versions else path)


def site_template(url: str) -> str:
    """Return the URL of the site that has this page, with `{release}` in it if the host has several releases.

    Raises UsageError if the URL gives no page, and SourceError if the server does not answer.
    """
    with (
        Connections(IMPATIENT, Limits()) as connections,
        closing(Cache(None)) as answers,
    ):
        host, url, page = _landing(url, connections)
        opening = Opening(
            Project("", Path(os.devnull), ProjectSettings(), HttpSettings(), Limits()),
            answers,
            Path(os.devnull),
        )

        def releases_of(template: str) -> list[str]:
            return in_release_order(
                ReleaseListing(host.url + template, DEFAULT_PATTERN, host.http, opening).names()
            )

        name = host.name_of(url) or ""
        parts = (
            site_of(name if has_extension(name) else f"{name}.html") if name[-1:] != "/" else name
        ).split("/")
        parts = list(filter(None, parts))
        for at in reversed(range(len(parts))):
            found = re.fullmatch(rf"((?:[a-z][\w.]*[-_])?){DOTTED}", parts[at], re.IGNORECASE)
            template = "/".join(
                [*parts[:at], (found[1] if found else "") + PLACEHOLDER, *parts[at + 1 :], ""]
            )
            if (found or parts[at] in _ALIASES) and releases_of(template):
                return host.url + template
            if found:
                log.warning("nothing lists its releases, so `fetch` needs each one's name")
                return host.url + template
        folder = "".join(f"{part}/" for part in parts)
        if not is_doxygen_page(page):
            if releases := releases_of(f"{folder}{PLACEHOLDER}/"):
                return f"{host.url}{folder}{PLACEHOLDER}/{_doxygens_folder(host, f'{folder}{releases[-1]}/')}"
            log.warning("that page is not Doxygen's; check that %s is the site's folder", host.url + folder)
        return host.url + folder


def _landing(url: str, connections: Connections) -> tuple[Pages, str, bytes]:
    """Follow a URL's redirects as a browser does. Return the last one's host, its URL and its page."""
    for _ in range(_MOST_HOPS):
        try:
            settings = SourceSettings(site=urljoin(url.partition("#")[0], "/"))
        except ValueError as error:
            raise UsageError(f"that is not the URL of a page: {error}") from error
        host = Pages(settings.name, connections.web(settings), Limits())
        answer = host.get(host.name_of(url) or "")
        onward = answer.elsewhere or refresh_target(answer.content or b"")
        url = urljoin(urljoin(url, urlsplit(host.url_of(answer.name)).path), onward or "")
        if not onward:
            page = answer.content or b""
            if not is_html(page) or (wall_in(page) and not is_doxygen_page(page)):
                raise UsageError(
                    f"it gives no page of a website ({answer.problem or wall_in(page) or 'no HTML'})"
                )
            return host, url, page
    raise UsageError("it redirects without end")


def _doxygens_folder(host: Pages, release: str) -> str:
    """Return the folder below a release's own that has Doxygen's pages. It is empty if none is found."""
    found = (
        name for name in ("", *_USUAL_FOLDERS) if is_doxygen_page(host.get(release + name).content or b"")
    )
    return next(found, "")
