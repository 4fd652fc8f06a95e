"""Recognising a login page or a bot wall, which may answer 200 in place of Gitiles."""

import re
from typing import Literal

Wall = Literal["a bot wall", "a login page"]

_SIGNS: dict[Wall, bytes] = {
    "a bot wall": rb"anubis_challenge|/\.within\.website/|not a bot|/cdn-cgi/challenge-platform/|cf-chl-|"
    rb"<title>Just a moment|g-recaptcha|h-captcha",
    "a login page": rb"""type=["']?password|name=["']?SAMLRequest|"""
    rb"<title>[^<]{0,80}\b(?:sign|log)[ -]?(?:in|on)\b",
}


def is_gitiles_page(page: bytes) -> bool:
    return b"Site-content" in page or b"BlobSha1" in page


def wall_in(page: bytes) -> Wall | None:
    # Gerrit puts "Sign In" on every page, and a file shown by Gitiles may hold any words.
    if is_gitiles_page(page):
        return None
    return next((wall for wall, signs in _SIGNS.items() if re.search(signs, page, re.IGNORECASE)), None)
