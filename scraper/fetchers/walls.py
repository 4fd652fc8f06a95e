"""Recognising a login page or a bot wall, which may answer 200 in place of Gitiles."""

import re
from urllib.parse import urlsplit

from scraper.fetchers.faults import FinalError, LoginError

LOGIN_HINT = "give it credentials in ~/.netrc, ~/.gitcookies or token_env"

_BOT_WALL = re.compile(
    rb"anubis_challenge|/\.within\.website/|not a bot|/cdn-cgi/challenge-platform/|cf-chl-|"
    rb"<title>Just a moment|g-recaptcha|h-captcha",
    re.IGNORECASE,
)
_LOGIN_FORM = re.compile(
    rb"""type=["']?password|name=["']?SAMLRequest|<title>[^<]{0,80}\b(?:sign|log)[ -]?(?:in|on)\b""",
    re.IGNORECASE,
)
_LOGIN_PATH = re.compile(r"log-?in|sign-?in|/sso\b|/oauth|/saml", re.IGNORECASE)


def is_gitiles_page(page: bytes) -> bool:
    return b"Site-content" in page or b"BlobSha1" in page


def refuse_wall(page: bytes, url: str) -> None:
    """Raise if the page, which was served from `url`, is a wall."""
    # Gerrit puts "Sign In" on every page, and a file shown by Gitiles may hold any words.
    if is_gitiles_page(page):
        return
    if _BOT_WALL.search(page):
        raise FinalError("it answers with a bot wall; ask its operators for access, or use a git source")
    path = urlsplit(url).path
    if _LOGIN_FORM.search(page) or ("/+" not in path and _LOGIN_PATH.search(path)):
        raise LoginError(f"it answers with a login page; {LOGIN_HINT}")
