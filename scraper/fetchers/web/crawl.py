"""Crawls one release of a website, so that its files all come from one deployment."""

import posixpath
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import urljoin

from msgspec.structs import replace

from scraper.config import Limits
from scraper.doxygen.marks import is_doxygen_page
from scraper.doxygen.noise.hosts import has_extension, name_with_case_of_title, without_host_additions
from scraper.doxygen.site_links import MAIN_PAGES, guesses_for, may_have_links
from scraper.errors import LimitError
from scraper.fetchers.faults import RefusedError, UnsupportedError
from scraper.fetchers.source import NoFolderError
from scraper.fetchers.web.answers import Answers, Noted, is_same_page
from scraper.fetchers.web.frontier import Frontier
from scraper.fetchers.web.pages import DISALLOWED, Pages, base_of_links
from scraper.fetchers.web.stand_ins import CheckedPages
from scraper.formats.web_links import is_server_listing, links_in, refresh_target, sitemap_urls
from scraper.store.downloads import Downloads

_MAIN, _NAMES, _UNKNOWN = "main", "names", "unknown"
_MOST_CHECKED_AGAIN = 16
_MOST_SITEMAPS = 20


class _Main(NamedTuple):
    """The main page, with the name under which it was requested."""

    asked: str
    noted: Noted
    content: bytes


class Crawl:
    """The crawl of the site that `pages` reaches."""

    def __init__(self, pages: Pages, downloads: Downloads, limits: Limits) -> None:
        self._pages, self._downloads, self._limits = pages, downloads, limits
        self._checked = CheckedPages(pages)
        self._answers = Answers(self._checked, downloads)
        self._main: _Main | None = None
        self._frontier = Frontier(limits)
        self._taken: dict[str, Noted] = {}  # This has the answers that this crawl has used.
        self._paths: dict[str, str] = {}  # This has the path of each name whose answer is a file.
        self._resolved: dict[tuple[str, str], str | None] = {}
        self._size = 0

    def distrust(self) -> None:
        """Make the next run ask for every file again."""
        self._answers.distrust()

    @property
    def stamp(self) -> str:
        """Return what `is_as_before` compares, which is the number of the pass."""
        return str(self._answers.number)

    @property
    def modified(self) -> float | None:
        return self._main.noted.validators.seconds if self._main else None

    def main_page(self) -> bytes:
        """Request the main page, once in a run. Raises NoFolderError if the site is not there."""
        if self._main is None:
            before = self._downloads.note(_MAIN, _Main)
            self._checked.is_doxygen = bool(before and is_doxygen_page(before.content))
            main = self._request_main(before)
            has_other_tag = before and before.noted.validators.tag != main.noted.validators.tag
            if main != before:
                if not before or has_other_tag or main.noted.differs_from(before.noted):
                    self.distrust()
                self._downloads.set_note(_MAIN, main)
            self._main, self._checked.is_doxygen = main, is_doxygen_page(main.content)
        return self._main.content

    def _request_main(self, before: _Main | None) -> _Main:
        answers = []
        for name in dict.fromkeys([before.asked if before else "", "", *MAIN_PAGES[:2]]):
            known = before if before and name == before.asked else None
            answers.append(
                answer := self._checked.get(name, known.noted.validators if known else None, is_main=True)
            )
            if answer.elsewhere or answer.problem == DISALLOWED:
                break
            if known and not answer.problem and answer.content is None:
                return known
            if answer.content is not None and not is_server_listing(answer.content):
                break
        else:
            answer = answers[0]
            name = answer.name
        if answer.content is None:
            problem = f"it has no site at {self._pages.url}: {answer.problem}"
            if answer.problem == DISALLOWED:
                raise UnsupportedError(
                    f"robots.txt disallows {self._pages.url}; ask its operators, or for an archive"
                )
            raise NoFolderError(problem)
        target = refresh_target(answer.content)
        if target and self._pages.linked(self._pages.url_of(answer.name), target) is None:
            raise NoFolderError(f"{self._pages.url} only sends its readers on to {target[:200]}")
        noted = replace(self._answers.noted(answer, before.noted if before else None), number=0)
        is_same = before and noted.blob == before.noted.blob
        return _Main(name, noted, before.content if before and is_same else answer.content)

    def is_only_stand_in(self) -> bool:
        """Return whether the main page is the server's page for unknown paths, and no page of Doxygen's."""
        content = self.main_page()
        is_known = self._downloads.note(_NAMES, list[str]) is not None
        return not (is_known or self._checked.is_doxygen) and self._checked.is_unknown_page("", content)

    def is_as_before(self, stamp: str, choose: Callable[[list[str]], str | None] | None) -> bool:
        """Return whether the site seems unchanged since a finished crawl, by its main page.

        `choose` picks one more of its names to ask about, since a deployment may leave the main page as it
        was.
        """
        self.main_page()
        if stamp != self.stamp:
            return False
        name = choose(self._downloads.note(_NAMES, list[str]) or []) if choose else None
        if name and (before := self._answers.on(name)):
            self._checked.unknown_page = self._downloads.note(_UNKNOWN, bytes)
            has_changed = self._answers.has_changed(name, before)
            del self._checked.unknown_page
            if has_changed:
                self.distrust()
                return False
        return True

    def run(self) -> tuple[dict[str, str], dict[str, str]]:
        """Crawl the site. Return the blob id of each file by its path, and the reason for each dead link."""
        content, frontier = self.main_page(), self._frontier
        assert self._main
        self._downloads.set_note(_UNKNOWN, self._checked.unknown_page)
        self._take("", self._main.noted, content)
        for name in self._names_in_sitemaps():
            frontier.add(name, 1, is_linked=True)
        robots = self._pages.robots
        threads = 1 if robots and robots.delay else self._pages.http.settings.connections
        while names := frontier.next_round(self._paths):
            for name, noted, body in self._answers.for_all(names, threads):
                self._take(name, noted, body)
        if not any(self._paths) and self._checked.is_unknown_page("", content):
            raise NoFolderError(f"it has no site at {self._pages.url}, only its page for unknown paths")
        self._check_one_deployment()
        asked = sorted(
            name for name in self._taken if name and (name in self._paths or name in frontier.linked)
        )
        self._downloads.set_note(_NAMES, [name for name in asked if not self._taken[name].is_doubted])
        dead = {name: self._taken[name].problem for name in asked if name in frontier.linked}
        return self._files(), {name: problem for name, problem in dead.items() if problem}

    def read_again(self, path: str) -> bytes:
        """Request a file of the finished crawl again, by its path."""
        self.main_page()
        names = (path, path.removesuffix("index.html"))
        return next(filter(None, (self._pages.get(name).content for name in names)), b"")

    def _names_in_sitemaps(self) -> Iterator[str]:
        """Yield the site's names in those sitemaps of its host that lie outside its folder."""
        pages = self._pages
        root = Pages(urljoin(pages.url, "/"), pages.http, self._limits, pages.robots)
        urls = [root.url_of("sitemap.xml"), *(pages.robots.sitemaps if pages.robots else ())]
        # A sitemap in the folder is one of the site's files, and may name further ones.
        for name in list(dict.fromkeys(filter(None, map(root.name_of, urls))))[:_MOST_SITEMAPS]:
            if pages.name_of(root.url_of(name)) is None and not self._checked.is_doxygen:
                listed = map(pages.name_of, sitemap_urls(root.get(name).content or b""))
                yield from filter(None, listed)

    def _take(self, name: str, noted: Noted, content: bytes | None) -> None:
        """Record the answer for a name, and add the names that its content leads to."""
        if noted.blob and not is_same_page(name, noted.name) and name:
            self._frontier.add(noted.name, self._frontier.distances[name], is_linked=True)
            noted = Noted(
                noted.number, noted.name, problem=f"it redirects to {noted.name or 'the main page'}"
            )
        self._taken[name] = noted
        if not noted.blob:
            self._guess(name, name, b"")  # A picture that is missing may still have its map.
            return
        self._paths[name] = path = _path_of(name, noted)
        if content is None and (noted.is_page or may_have_links(path)):
            content = self._downloads.content(noted.blob)
            if content is None:
                del self._paths[name]
                self._take(name, *self._answers.anew(name))
                return
        self._size += len(content or b"")
        if self._size > self._limits.unpacked_size:
            raise LimitError("the site", "unpacked_size", self._limits.unpacked_size)
        if content and noted.is_page and is_server_listing(content):
            del self._paths[name]
        elif content and not has_extension(path) and noted.is_page:
            self._paths[name] = path = name_with_case_of_title(path, content) + ".html"
        self._follow(
            name,
            noted,
            path,
            without_host_additions(content) if content and noted.is_page else content or b"",
        )

    def _follow(self, name: str, noted: Noted, path: str, content: bytes) -> None:
        frontier, is_in_doxygen = self._frontier, not noted.is_page or is_doxygen_page(content)
        distance = frontier.distances[name] + noted.is_page
        base, links = links_in(path, content)
        folder = self._pages.url_of(noted.name[: noted.name.rfind("/") + 1])
        for link in links:
            key = f"{folder}\0{base}", link
            if key not in self._resolved:
                self._resolved[key] = self._pages.linked(base_of_links(folder, base), link)
            if target := self._resolved[key]:
                frontier.add(
                    target, distance, is_linked=not path.endswith(".css"), is_in_doxygen=is_in_doxygen
                )
        self._guess(name, path, content)

    def _guess(self, name: str, path: str, content: bytes) -> None:
        distance = self._frontier.distances[name]
        for guess in guesses_for(path, content):
            if target := self._pages.linked(self._pages.url, guess.path):
                self._frontier.add(target, distance, is_linked=False, is_in_doxygen=True, family=guess.family)

    def _check_one_deployment(self) -> None:
        """Ask again for the main page, a sample, and files that vanished or look wrong. Raise on a change."""
        assert self._main
        names = sorted(filter(None, self._paths))
        doubted = [name for name in names if self._taken[name].is_doubted]
        sample = names[:: len(names) // _MOST_CHECKED_AGAIN + 4]
        sample += [*self._answers.newly_dead[:_MOST_CHECKED_AGAIN], *doubted[:_MOST_CHECKED_AGAIN]]
        try:
            has_changed = self._request_main(self._main).noted.differs_from(self._main.noted)
        except NoFolderError:
            has_changed = True
        if has_changed or any(self._answers.has_changed(name, self._taken[name]) for name in sample):
            self.distrust()
            raise RefusedError("the site changed while it was being crawled; the next run goes on")

    def _files(self) -> dict[str, str]:
        """Return each file's blob id by its path. A folder's page is `index.html` unless it has a name."""
        files: dict[str, Noted] = {}
        folders: dict[str, Noted] = {}
        for name, path in sorted(self._paths.items()):
            noted = self._taken[name]
            if noted.is_page and not has_extension(name) and not path.endswith(MAIN_PAGES):
                path = self._frontier.spellings.get(noted.name.lower(), path)
            is_unnamed = posixpath.basename(path) in MAIN_PAGES and not name.endswith(MAIN_PAGES)
            (folders if is_unnamed else files)[path] = noted
        named = {
            (posixpath.dirname(path), noted.digest)
            for path, noted in files.items()
            if path.endswith(MAIN_PAGES)
        }
        for path, noted in folders.items():
            if (posixpath.dirname(path), noted.digest) not in named:
                files.setdefault(path, noted)
        return {path: noted.blob for path, noted in files.items()}


def _path_of(name: str, noted: Noted) -> str:
    """Return the path under which the answer for a name is stored. A page may still lack its `.html`."""
    if has_extension(name) and (name.endswith(".html") or not noted.name.endswith("/")):
        return name
    return noted.name + MAIN_PAGES[noted.is_xhtml] if noted.name[-1:] in ("", "/") else noted.name
