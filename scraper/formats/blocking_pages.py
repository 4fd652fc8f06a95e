"""Recognises a login page or a check for bots, which may come with status 200 in place of Gitiles' reply."""

import re
from typing import Literal

Wall = Literal["a bot wall", "a login page"]

# A script from /cdn-cgi/challenge-platform/ is no sign, since Cloudflare puts it into ordinary pages too.
_SIGNS: dict[Wall, bytes] = {
    "a bot wall": rb"anubis_challenge|/\.within\.website/|not a bot|_cf_chl_opt|cf-chl-|/orchestrate/chl_|"
    rb"<title>Just a moment|g-recaptcha|h-captcha",
    "a login page": rb"""type=["']?password|name=["']?SAMLRequest|"""
    rb"<title>[^<]{0,80}\b(?:sign|log)[ -]?(?:in|on)\b",
}


def is_gitiles_page(page: bytes) -> bool:
    return b"Site-content" in page or b"BlobSha1" in page


def wall_in(page: bytes) -> Wall | None:
    """Return a phrase that says whether this is a login page or a check for bots, or None for neither."""
    # Gerrit puts "Sign In" on every page, and a file shown by Gitiles may hold any words.
    if is_gitiles_page(page):
        return None
    return next((wall for wall, signs in _SIGNS.items() if re.search(signs, page, re.IGNORECASE)), None)
