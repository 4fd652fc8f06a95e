"""Recognises what a server sends with status 200 in place of a file, such as a "not found" page."""

import re
from functools import cached_property

from scraper.doxygen.filenames import has_page_ending
from scraper.doxygen.marks import is_doxygen_page
from scraper.doxygen.noise.hosts import without_host_additions
from scraper.doxygen.parser.page import is_cut_page, is_doxygens_name
from scraper.fetchers.faults import FinalError, LoginError, TransientError
from scraper.fetchers.http.policy import LOGIN_HINT
from scraper.fetchers.web.pages import BOT_WALL, Answer, Pages
from scraper.fetchers.web.validators import Validators
from scraper.formats.blocking_pages import wall_in
from scraper.formats.web_links import is_html, title_of

_SOFT_404 = "the server answers with its page for unknown paths"
_UNKNOWN_NAME = "no-such-page-5c1f0e7a.html"
_NOT_FOUND = re.compile(
    r"\W*+(?:(?:error\W*+)?404\b|(?:page |file )?not found\W*+(?:$|[|:-]))", re.IGNORECASE
)
_NEVER_HTML = (".js", ".css", ".png", ".gif", ".jpg", ".svg", ".map", ".xml", ".json", ".pdf", ".woff2")
_REQUEST_ID = re.compile(rb"[0-9a-f-]{12,}+")
_TRIES = 3


class CheckedPages:
    """Requests a site's files, and takes no stand-in for one. The caller sets `is_doxygen`."""

    def __init__(self, pages: Pages) -> None:
        self.is_doxygen = False
        self._pages = pages

    @cached_property
    def unknown_page(self) -> bytes | None:
        """Return the page that the server sends with status 200 for a path that does not exist, or None."""
        for _ in range(_TRIES):
            if (content := self._pages.get(_UNKNOWN_NAME).content) is None:
                return None
        return _without_own_name(content or b"", _UNKNOWN_NAME)

    def is_unknown_page(self, name: str, content: bytes) -> bool:
        """Tell whether some content is the server's page for unknown paths, which may repeat the path."""
        unknown = self.unknown_page
        if unknown is not None and _without_own_name(content, name) == unknown:
            return True
        if not is_html(content) or is_doxygen_page(content):
            return False
        title = title_of(_without_own_name(content, name))
        is_named_alike = unknown is not None and title == title_of(unknown) != ""
        is_named_alike &= self.is_doxygen or name.endswith(_NEVER_HTML)
        return is_named_alike or (_NOT_FOUND.match(title) is not None and "404" not in name)

    def get(self, name: str, known: Validators | None, *, is_main: bool = False) -> Answer:
        """Request a file. A reply that looks like a fault counts only if it comes several times in a row.

        Raises a SourceError if the server keeps sending something that can't be the file.
        """
        lengths = []
        for _ in range(_TRIES):
            answer = self._pages.get(name, known)
            content = answer.content
            if content is None:
                return answer
            # A server may send its main page for every unknown path.
            if not is_main and name != "index.html" and self.is_unknown_page(name, content):
                return Answer(name, problem=_SOFT_404)
            if not self._is_suspect(name, content, is_main=is_main):
                return answer
            lengths.append(len(content))
            self._pages.http.scheduler.sleep(self._pages.http.settings.backoff * (len(lengths) == 1))
        wall = wall_in(content or b"") if is_main or self._can_not_be(name, content or b"") else None
        if wall == "a login page":
            raise LoginError(f"it answers with a login page; {LOGIN_HINT}")
        if wall:
            raise FinalError(BOT_WALL)
        if self._can_not_be(name, content or b"") or (len(set(lengths)) > 1 and not is_main):
            raise TransientError(f"it answers for {name} with something else, or with only a part")
        # Without validators it is asked for in full next time, so that a fault can't stay.
        return answer if is_main else answer._replace(validators=Validators(), is_doubted=True)

    def _is_suspect(self, name: str, content: bytes, *, is_main: bool) -> bool:
        if is_doxygen_page(content) and is_html(content):
            return name.endswith(_NEVER_HTML) or is_cut_page(name, content)
        is_page = is_html(content) or has_page_ending(name)
        if is_main:
            return not content or wall_in(content) is not None or self.is_doxygen
        return not content or self._can_not_be(name, content) or (self.is_doxygen and is_page)

    def _can_not_be(self, name: str, content: bytes) -> bool:
        """Tell whether a page stands where a script or a picture, or one of Doxygen's pages, belongs."""
        if not is_html(content):
            return False
        is_page_of_doxygen = self.is_doxygen and has_page_ending(name) and is_doxygens_name(name)
        return name.endswith(_NEVER_HTML) or (is_page_of_doxygen and not is_doxygen_page(content))


def _without_own_name(content: bytes, name: str) -> bytes:
    """Return a page without what hosts add. If it is not Doxygen's, its name and a request's id go too."""
    content = without_host_additions(content)
    if is_doxygen_page(content):
        return content
    return _REQUEST_ID.sub(b"", content.replace(name.encode(), b"") if name else content)
