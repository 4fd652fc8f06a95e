"""Observes releases that are published as websites."""

from collections.abc import Iterable
from urllib.parse import quote

from scraper.config import SourceSettings
from scraper.doxygen.noise.stamps import stated_version
from scraper.fetchers.faults import UnsupportedError
from scraper.fetchers.http.policy import Http
from scraper.fetchers.observed.source import ObservedSource, Seen, as_date, in_turn, is_due_on_the_web
from scraper.fetchers.opening import Opening
from scraper.fetchers.source import NoFolderError
from scraper.fetchers.web.crawl import Crawl
from scraper.fetchers.web.listing import ReleaseListing
from scraper.fetchers.web.pages import Pages, Robots
from scraper.gitobjects import FILE, Entry
from scraper.release_names import PLACEHOLDER
from scraper.store.downloads import Downloads


class Website(ObservedSource):
    """The source `site:`."""

    route = "crawl"

    def __init__(self, settings: SourceSettings, opening: Opening, http: Http) -> None:
        super().__init__(settings, opening)
        self._http, self._robots = http, Robots(self._template, http, self._limits)
        self._crawls: dict[str, Crawl] = {}

    def _crawl_of(self, place: str, downloads: Downloads) -> Crawl:
        if place not in self._crawls:
            pages = Pages(place, self._http, self._limits, self._robots)
            self._crawls[place] = Crawl(pages, downloads, self._limits)
        return self._crawls[place]

    def _place_of(self, release: str) -> str:
        return self._template.replace(PLACEHOLDER, quote(release, safe="+@~"))

    def _main_page(self, release: str) -> bytes:
        try:
            return self._crawl_of(self._place_of(release), self._downloads_of(release)).main_page()
        except NoFolderError as error:
            if self._is_overwritten:
                raise UnsupportedError(f"{error}; check `sources`") from error
            raise

    def _listed(self) -> Iterable[str]:
        listing = ReleaseListing(self._template, self._pattern, self._http, self._opening, self._robots)
        names = sorted(filter(self._may_name_release, listing.names()))
        # A name such as `2.1` beside `2.1.3` may be an alias. The answer holds until the list changes.
        question = f"aliases {self._template} {names}"
        aliases = self._opening.answers.get_or_compute(
            question, list[str], lambda: [name for name in names if self._is_alias(name, names)]
        )
        return (name for name in names if name not in aliases)

    def _is_alias(self, name: str, names: list[str]) -> bool:
        """Return whether a short name redirects, or has the same main page as a longer one that it begins."""
        start = name.removesuffix(".x").removeprefix("v") + "."
        longer = [other for other in names if other != name and other.removeprefix("v").startswith(start)]
        if not longer:
            return False
        try:
            page = self._main_page(name)
        except NoFolderError:
            return True
        if stated := stated_version(page):
            return stated.removeprefix("v") in (other.removeprefix("v") for other in longer)
        return any(self._exists(other) and page == self._main_page(other) for other in longer)

    def _exists(self, release: str) -> bool:
        try:
            return not self._crawl_of(self._place_of(release), self._downloads_of(release)).is_only_stand_in()
        except NoFolderError:
            return False

    def _stated_version(self) -> str | None:
        return stated_version(self._main_page(""))

    def _is_due(self, release: str) -> bool:
        return is_due_on_the_web(release, self._names, self._opening.named)

    def why_empty(self) -> str:
        return "no versions.json, sitemap or page of links names a release; give one by its name"

    def _observe(self, place: str, downloads: Downloads, before: Seen | None) -> Seen:
        crawl = self._crawl_of(place, downloads)
        is_older = place not in map(self._place_of, (*self._opening.named, *self._names[-1:]))
        if before and crawl.is_as_before(before.stamp, None if is_older else in_turn):
            return before
        files, dead_links = crawl.run()
        entries = [Entry(path, FILE, blob) for path, blob in sorted(files.items())]
        return Seen(files=entries, date=as_date(crawl.modified), stamp=crawl.stamp, dead_links=dead_links)

    def _read_again(self, place: str, downloads: Downloads, seen: Seen, entry: Entry) -> bytes | None:
        return self._crawl_of(place, downloads).read_again(entry.path)

    def _forget(self, place: str, downloads: Downloads) -> None:
        super()._forget(place, downloads)
        self._crawl_of(place, downloads).distrust()
