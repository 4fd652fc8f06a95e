"""Requests the files below one folder of a website, and never anything else.

A *name* is a URL's path below that folder, without percent-encoding. The folder's own name is empty. Every
URL that is requested is built from a name, so no link or redirect can lead elsewhere.
"""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote, unquote, urljoin, urlsplit

from scraper.config import Limits
from scraper.fetchers.faults import FinalError
from scraper.fetchers.http.policy import Http
from scraper.fetchers.http.reply import Reply
from scraper.fetchers.web.validators import Validators
from scraper.formats.addresses import origin_of
from scraper.formats.blocking_pages import wall_in
from scraper.formats.streams import read_whole
from scraper.gitobjects import path_problem
from scraper.text import without_credentials
from scraper.version import USER_AGENT

if TYPE_CHECKING:
    from protego import Protego

BOT_WALL = "it answers with a bot wall; ask its operators for access, or for an archive"
DISALLOWED = "robots.txt disallows it"
_REDIRECTS = (301, 302, 303, 307, 308)
_ABSENT = (400, 403, 404, 405, 406, 410, 414, 451)
_MOST_REDIRECTS = 8
_AGENT = USER_AGENT.partition("/")[0]


class Answer(NamedTuple):
    """What a server said of one name. `name` is where the redirects ended.

    `content` is None if the file has not changed, or if there is none. Then `problem` says why, and
    `elsewhere` is the URL outside the folder to which it redirects, if any. `is_doubted` says that the
    content looks like a fault, but kept coming.
    """

    name: str
    content: bytes | None = None
    content_type: str = ""
    validators: Validators = Validators()
    problem: str = ""
    elsewhere: str = ""
    is_doubted: bool = False


class Pages:
    """The files below the folder at `url`, as far as `robots` allow them."""

    def __init__(self, url: str, http: Http, limits: Limits, robots: "Robots | None" = None) -> None:
        self.url, self.http, self.robots = url, http, robots
        self._limits = limits
        self._origin, self._folder = origin_of(url), unquote(urlsplit(url).path)

    def name_of(self, url: str) -> str | None:
        """Return the name for a URL, or None if it is outside the folder or could not be a file's path.

        A query is dropped, since a static site's files don't depend on it.
        """
        try:
            path = unquote(urlsplit(url).path, errors="strict") or "/"
            if origin_of(url) != self._origin:
                return None
        except ValueError:
            return None
        # Netlify writes and redirects to whole paths in lower case.
        folder = self._folder.lower() if path.startswith(self._folder.lower()) else self._folder
        name = path.removeprefix(folder) if path.startswith(folder) else "" if f"{path}/" == folder else None
        # Some servers take a backslash for a slash, drop what follows a `;`, or decode a path twice.
        is_odd = name and ("\\" in name or "..;" in name or unquote(name) != name or not name.isprintable())
        return None if is_odd or (name and path_problem(name.removesuffix("/"))) else name

    def linked(self, base: str, link: str) -> str | None:
        """Return the name that a link leads to from the URL `base`, or None as `name_of` does."""
        try:
            return self.name_of(urljoin(base, link.strip()))
        except ValueError:
            return None

    def url_of(self, name: str) -> str:
        return self.url + quote(name, safe="/+@~,=!$&'()*:")

    def get(self, name: str, known: Validators | None = None) -> Answer:
        """Request a file, or with `known` only if it has changed, and follow redirects within the folder."""
        for _ in range(_MOST_REDIRECTS):
            url = self.url_of(name)
            if self.robots and not self.robots.allow(url):
                return Answer(name, problem=DISALLOWED)
            conditions = known.conditions if known else {}
            statuses = (200, *_REDIRECTS, *_ABSENT, *([304] if conditions else []))
            answer = self.http.get(url, self._read, headers=conditions, statuses=statuses)
            if self.robots and self.robots.delay:
                pause = self.http.scheduler.note_pause(urlsplit(url).netloc, "robots.txt", self.robots.delay)
                if pause:
                    raise pause
            if not answer.elsewhere:
                return answer._replace(name=name)
            target = self.linked(url, answer.elsewhere)
            if target is None:
                shown = without_credentials(answer.elsewhere.partition("?")[0])[:200]
                return Answer(
                    name, problem=f"it redirects out of the site, to {shown}", elsewhere=answer.elsewhere
                )
            name = target
        return Answer(name, problem="it redirects without end")

    def _read(self, reply: Reply) -> Answer:
        content = read_whole(reply.chunks(), reply.url, self._limits)
        if reply.status == 304:
            return Answer("")
        if reply.status == 200:
            return Answer("", content, reply.headers.get("content-type", "").lower(), Validators.of(reply))
        if reply.status == 403 and (wall_in(content) == "a bot wall" or "cf-mitigated" in reply.headers):
            raise FinalError(BOT_WALL)
        location = reply.headers.get("location", "") if reply.status in _REDIRECTS else ""
        return Answer("", problem=f"HTTP {reply.status}", elsewhere=location)


class Robots:
    """The robots.txt of the host of `url`. It is requested on first use. A host without one allows all."""

    def __init__(self, url: str, http: Http, limits: Limits) -> None:
        self._root = Pages(urljoin(url, "/"), http, limits)

    @cached_property
    def _rules(self) -> "Protego | None":
        content = self._root.get("robots.txt").content
        if not content:
            return None
        from protego import Protego

        return Protego.parse(content.decode("utf-8-sig", errors="replace"))

    def allow(self, url: str) -> bool:
        return not self._rules or self._rules.can_fetch(url, _AGENT)

    @cached_property
    def delay(self) -> float:
        """Return the seconds that must pass between two requests."""
        return (self._rules and self._rules.crawl_delay(_AGENT)) or 0

    @property
    def sitemaps(self) -> list[str]:
        """Return the URLs of the host's sitemaps that it names."""
        return list(self._rules.sitemaps) if self._rules else []


def base_of_links(url: str, base: str) -> str:
    """Return the URL that a page's links start from, given its own and that in its `<base>`."""
    try:
        return urljoin(url, base)
    except ValueError:
        return url
