"""Finds the names that fill `{release}` in a URL, by `versions.json`, a sitemap or a page of links."""

import logging
import re
from collections.abc import Iterator
from urllib.parse import unquote, urljoin

import msgspec

from scraper.doxygen.filenames import has_page_ending
from scraper.fetchers.http.policy import Http
from scraper.fetchers.opening import Opening
from scraper.fetchers.web.pages import Pages, Robots, base_of_links
from scraper.formats.web_links import is_html, links_in, sitemap_urls
from scraper.release_names import LATEST, PLACEHOLDER, template_pattern

log = logging.getLogger(__name__)

_MOST_SITEMAPS = 8


class ReleaseListing:
    """Lists the releases of the URL `template`. Their names must match `pattern`."""

    def __init__(
        self, template: str, pattern: str, http: Http, opening: Opening, robots: Robots | None = None
    ) -> None:
        before, _, after = template.partition(PLACEHOLDER)
        self._template, self._opening = template, opening
        limits = opening.project.limits
        self._parent = Pages(before[: before.rindex("/") + 1], http, limits, robots)
        self._root = Pages(urljoin(template, "/"), http, limits, robots)
        folder = unquote(before.removeprefix(self._parent.url) + PLACEHOLDER + after.partition("/")[0])
        self._folder, self._is_file = template_pattern(folder, pattern), "/" not in after
        self._pattern = re.compile(pattern)

    def names(self) -> list[str]:
        """Return the names from the first place that has any. The one that had them last comes first."""
        answers, question, named = self._opening.answers, f"listing {self._template}", self._opening.named
        known = answers.get(question, str)
        if known == "" and named and LATEST not in named:
            return []  # Nothing listed them before, and this run needs no list.
        places = [self._parent.url_of(name) for name in ("versions.json", "sitemap.xml")]
        places += [self._root.url_of("sitemap.xml"), self._parent.url]
        found: list[str] = []
        for url in dict.fromkeys([*filter(None, [known]), *places]):
            pages = self._parent if url.startswith(self._parent.url) else self._root
            answer = pages.get(pages.name_of(url) or "")
            if found := list(self._names_in(answer.content or b"", url := pages.url_of(answer.name))):
                break
        if known != (place := url if found else ""):
            answers.put(question, place)
        return found

    def _names_in(self, content: bytes, url: str) -> Iterator[str]:
        if url.endswith(".json"):
            yield from self._names_in_json(content)
            return
        base, links = links_in("index.html", content) if is_html(content) else ("", sitemap_urls(content))
        inner = (self._parent.name_of(link) for link in links if b"<sitemapindex" in content[:1000])
        for name in [name for name in inner if name and not self._release_in(name)][:_MOST_SITEMAPS]:
            links = [*links, *sitemap_urls(self._parent.get(name).content or b"")]
        url = base_of_links(url, base)
        yield from filter(None, (self._release_in(self._parent.linked(url, link) or "") for link in links))

    def _release_in(self, name: str) -> str | None:
        """Return the release that a name below the parent folder belongs to, if any."""
        first, slash, _ = name.partition("/")
        is_other_file = not self._is_file and not slash and re.search(r"\.(?!x$)[a-z]++$", first)
        found = None if is_other_file or has_page_ending(first) else self._folder.fullmatch(first)
        return found["release"] if found else None

    def _names_in_json(self, content: bytes) -> Iterator[str]:
        """Yield the versions in a list such as mike's, whose entries are names or have a `version`."""
        try:
            listed = msgspec.json.decode(content.removeprefix(b"\xef\xbb\xbf"))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            if content and not is_html(content):
                log.warning("%sversions.json is no JSON, and is passed over: %s", self._parent.url, error)
            return
        listed = listed.get("versions", list(listed)) if isinstance(listed, dict) else listed
        for entry in listed if isinstance(listed, list) else ():
            fields = entry if isinstance(entry, dict) else {"version": entry}
            url, name = fields.get("url"), fields.get("version") or fields.get("name")
            linked = self._parent.linked(self._parent.url, url) if isinstance(url, str) else None
            if release := self._release_in(linked or "") or (
                isinstance(name, str) and self._release_in(f"{name}/")
            ):
                yield release
            elif isinstance(name, str) and not url and self._pattern.fullmatch(name):
                yield name
