"""The error to raise when a login page or a bot wall answers in place of Gitiles."""

import re
from urllib.parse import urlsplit

from scraper.fetchers.faults import FinalError, LoginError
from scraper.formats.walls import is_gitiles_page, wall_in

LOGIN_HINT = "give it credentials in ~/.netrc, ~/.gitcookies or token_env"

_LOGIN_PATH = re.compile(r"log-?in|sign-?in|/sso\b|/oauth|/saml", re.IGNORECASE)


def refuse_wall(page: bytes, url: str) -> None:
    """Raise if the page, which was served from `url`, is a wall."""
    wall, path = wall_in(page), urlsplit(url).path
    if wall == "a bot wall":
        raise FinalError("it answers with a bot wall; ask its operators for access, or use a git source")
    if wall or ("/+" not in path and _LOGIN_PATH.search(path) and not is_gitiles_page(page)):
        raise LoginError(f"it answers with a login page; {LOGIN_HINT}")
