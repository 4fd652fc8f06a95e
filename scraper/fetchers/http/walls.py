"""Recognising a login page or a bot wall, which may answer 200 in place of Gitiles."""

import re
from urllib.parse import urlsplit

from scraper.fetchers.faults import FinalError, LoginError
from scraper.formats.walls import BOT_WALL, LOGIN_FORM

LOGIN_HINT = "give it credentials in ~/.netrc, ~/.gitcookies or token_env"

_LOGIN_PATH = re.compile(r"log-?in|sign-?in|/sso\b|/oauth|/saml", re.IGNORECASE)


def is_gitiles_page(page: bytes) -> bool:
    return b"Site-content" in page or b"BlobSha1" in page


def refuse_wall(page: bytes, url: str) -> None:
    """Raise if the page, which was served from `url`, is a wall."""
    # Gerrit puts "Sign In" on every page, and a file shown by Gitiles may hold any words.
    if is_gitiles_page(page):
        return
    if re.search(BOT_WALL, page, re.IGNORECASE):
        raise FinalError("it answers with a bot wall; ask its operators for access, or use a git source")
    path = urlsplit(url).path
    if re.search(LOGIN_FORM, page, re.IGNORECASE) or ("/+" not in path and _LOGIN_PATH.search(path)):
        raise LoginError(f"it answers with a login page; {LOGIN_HINT}")
