"""Makes the files of `export site`. Each page is cached, so that a run renders only what is new."""

import logging
from collections.abc import Callable
from contextlib import closing, suppress
from functools import lru_cache, partial
from typing import TypeVar
from urllib.parse import quote

from msgspec import Struct

from scraper.changes.records import Level
from scraper.changes.render.as_html import as_html as report_page
from scraper.changes.render.wording import answer
from scraper.changes.reports import report_on
from scraper.commands.export.chosen_files import chosen_files
from scraper.commands.export.own_files import OwnFile
from scraper.commands.history.as_html import as_html as history_page
from scraper.commands.history.cached import whole_history
from scraper.commands.history.records import ReleaseFigures
from scraper.commands.includes.answers import Question, answer_for_site, whole_graph
from scraper.commands.includes.render import as_html as includes_page
from scraper.config import Project
from scraper.digests import digest
from scraper.doxygen.filenames import has_page_ending
from scraper.errors import UsageError
from scraper.formats.html_page import PageLink, html_page
from scraper.model.links import stem_of
from scraper.sites.fingerprints import inputs_of
from scraper.sites.opener import SiteOpener, exact_site
from scraper.sites.page_urls import pages_url
from scraper.sites.site import Site
from scraper.store.cache import Cache
from scraper.store.layout import Slot, cache_file
from scraper.store.published import Release
from scraper.store.state import read_state

log = logging.getLogger(__name__)
T = TypeVar("T")

_TOP = "../../"  # This leads from a release's folder to the top of the site.


class _ReleasePages(Struct):
    """The pages about one release, each empty if it has none, and what the index says of the release.

    `main_page` is the documentation's main page, and `level` and `verdict` sum up the report.
    """

    main_page: str | None = None
    includes: bytes = b""
    report: bytes = b""
    level: Level = "safe"
    verdict: str = ""
    changes: int = 0


class _History(Struct):
    page: bytes
    releases: list[ReleaseFigures]


def website_files(slots: list[Slot], project: Project, opener: SiteOpener) -> dict[str, OwnFile]:
    """Return each file of the site by its path. `slots` are the project's complete releases, oldest first."""
    with closing(Cache(cache_file(project.folder, "site"))) as cache:
        return _Website(slots, project, opener, cache).files()


class _Website:
    def __init__(self, slots: list[Slot], project: Project, opener: SiteOpener, cache: Cache) -> None:
        self._slots, self._project, self._opener, self._cache = slots, project, opener, cache
        self._inputs = inputs_of(slots, project)
        self._used: dict[str, object] = {}
        self._has_new = False
        self._site = lru_cache(maxsize=2)(lambda place: opener.release(Release(slots[place].folder)))

    def files(self) -> dict[str, OwnFile]:
        slots, project, settings = self._slots, self._project, self._project.settings
        shared = settings.url, settings.lost_pages
        pages = [
            self._cached(digest(inputs, shared), _ReleasePages, partial(self._release_pages, place))
            for place, inputs in enumerate(self._inputs)
        ]
        state = read_state(project.folder)
        withdrawn = [state.is_withdrawn(slot.label) for slot in slots]
        history = self._cached(digest(self._inputs, shared, withdrawn), _History, self._history)
        self._save()
        contents = {"index.html": self._index(history.releases, pages), "history.html": history.page}
        files: dict[str, OwnFile] = {}
        for slot, own in zip(slots, pages, strict=True):
            folder = f"releases/{slot.release}"
            contents |= {f"{folder}/changes.html": own.report, f"{folder}/includes.html": own.includes}
            if not settings.url:
                copies, _ = chosen_files(exact_site(Release(slot.folder)))
                files |= {f"{folder}/docs/{path}": file for path, file in copies.items()}
        return files | {path: OwnFile.of(content) for path, content in contents.items() if content}

    def _cached(self, key: str, kind: type[T], make: Callable[[], T]) -> T:
        value = self._cache.get(key, kind)
        if value is None:
            value, self._has_new = make(), True
        self._used[key] = value
        return value

    def _save(self) -> None:
        # A fetch may have replaced a release meanwhile.
        if self._has_new and inputs_of(self._slots, self._project) == self._inputs:
            self._cache.save_if_possible(self._used)

    def _documentation(self, place: int, top: str) -> str:
        """Return the address of a release's documentation, from a page whose way to the top is `top`."""
        slot = self._slots[place]
        if self._project.settings.url:
            return pages_url(slot.folder, slot.release, self._project)
        return f"{top}{_folder_of(slot.release)}docs/"

    def _release_pages(self, place: int) -> _ReleasePages:
        project, release = self._project, self._slots[place].release
        log.info("making the pages of %s", release)
        old, site = self._site(place - 1) if place else None, self._site(place)
        documentation = self._documentation(place, _TOP)
        pages = _ReleasePages(_main_page(site))
        includes = None
        with suppress(UsageError):  # The release may show no source files.
            includes = answer_for_site(site, Question())
        links = [
            PageLink("All releases", f"{_TOP}index.html"),
            PageLink("History", f"{_TOP}history.html"),
            *[PageLink(f"Changes in {release}", "changes.html")] * bool(old),
            *[PageLink(f"Includes of {release}", "includes.html")] * bool(includes),
            *[PageLink("Documentation", documentation + (pages.main_page or ""))] * bool(pages.main_page),
        ]
        if includes:
            includes.project, includes.whole = project.name, whole_graph(site, documentation)
            pages.includes = includes_page(includes, links).encode()
        if old:
            report = report_on(old, site, project, self._opener)
            report.old_url, report.new_url = self._documentation(place - 1, _TOP), documentation
            pages.report = report_page(report, links, f"{_TOP}history.html").encode()
            (pages.level, pages.verdict), pages.changes = answer(report), len(report.changes)
        return pages

    def _history(self) -> _History:
        history = whole_history(self._project, self._opener.jobs, self._slots)
        for place, row in enumerate(history.releases):
            row.url = self._documentation(place, "")
        reports = {slot.release: f"{_folder_of(slot.release)}changes.html" for slot in self._slots[1:]}
        page = history_page(history, [PageLink("All releases", "index.html")], reports)
        return _History(page.encode(), history.releases)

    def _index(self, releases: list[ReleaseFigures], pages: list[_ReleasePages]) -> bytes:
        rows = [(row, own, _folder_of(row.release)) for row, own in zip(releases, pages, strict=True)]
        links = [PageLink("History", "history.html")]
        return html_page(__package__, "index", links, project=self._project.name, rows=rows).encode()


def _folder_of(release: str) -> str:
    return f"releases/{quote(release)}/"


def _main_page(site: Site) -> str | None:
    """Return the address of the main page that is nearest to the top of a release."""
    paths = (path for path in site.raw_files if stem_of(path) == "index" and has_page_ending(path))
    path = min(paths, key=lambda path: (path.count("/"), path), default=None)
    return path and quote(path)
