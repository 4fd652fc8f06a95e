"""The error to raise when a login page or a bot wall answers in place of Gitiles."""

import re
from urllib.parse import urlsplit

from scraper.fetchers.faults import FinalError, LoginError
from scraper.fetchers.http.reply import Reply
from scraper.formats.walls import is_gitiles_page, wall_in

LOGIN_HINT = "give it credentials in ~/.netrc, ~/.gitcookies or token_env"

_LOGIN_PATH = re.compile(r"log-?in|sign-?in|/sso\b|/oauth|/saml", re.IGNORECASE)


def refuse_wall(reply: Reply, page: bytes | None = None) -> None:
    """Raise if the reply is a wall. `page` is its body, where that has been read already."""
    page = reply.beginning() if page is None else page
    wall, path = wall_in(page), urlsplit(reply.url).path
    if wall == "a bot wall" or "cf-mitigated" in reply.headers:
        raise FinalError("it answers with a bot wall; ask its operators for access, or use a git source")
    if wall or ("/+" not in path and _LOGIN_PATH.search(path) and not is_gitiles_page(page)):
        raise LoginError(f"it answers with a login page; {LOGIN_HINT}")
