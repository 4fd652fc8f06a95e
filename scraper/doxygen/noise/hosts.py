"""Undoes what web hosts add to pages and rewrite in them."""

import posixpath
import re
from collections.abc import Callable, Container
from html import escape

from scraper.doxygen.filenames import main_stem, mangled
from scraper.doxygen.marks import is_doxygen_page
from scraper.formats.web_links import title_of
from scraper.model.links import site_of, way_to_top
from scraper.model.members import SCOPE_KINDS

_SIGNS_AROUND_CONTENTS = (b"readthedocs", b"cloudflareinsights", b"etlify")
_ADDED_TAG = (
    rb"""<script\b[^<>]*?\bsrc=["'][^"'<>]*?(?:readthedocs-addons\.js|/cdn-cgi/|cloudflareinsights\.com/"""
    rb"""|/\.netlify/scripts/)[^<>]*+>\s*+</script>"""
    rb"""|<script\b[^<>]*+>\(function\(\)\{(?:(?!</script>).){0,2000}?/cdn-cgi/challenge-platform/.*?</script>"""
    rb"""|<meta\b[^<>]*?\bname=["']?readthedocs-[^<>]*+>"""
)
_ADDED = re.compile(rb"(?:%b)(?:\s*+(?:%b))*+" % (_ADDED_TAG, _ADDED_TAG))
_HIDDEN_TEXT = re.compile(
    rb"""<(a|span)\b[^<>]*?\bdata-cfemail=["']((?:[0-9a-f]{2}){2,400}+)["'][^<>]*+>[^<]*+</\1>"""
)
_HIDDEN_LINK = re.compile(rb"/cdn-cgi/l/email-protection#((?:[0-9a-f]{2}){2,400}+)")
_EXTENSION = re.compile(r"\.[A-Za-z]\w{0,5}+$")
_FIRST_LINK = re.compile(rb"""<a [^<>]*?href=(["'])(?![a-z]++:|[#"']|[^"]*+(?<=/)")([^"'#]*+)""")
_LINKING_TAG = re.compile(rb"""<(?:a|area) (?:[^<>"']++|"[^"]*+"|'[^']*+')*+>""")
_ATTRIBUTE = re.compile(rb"""([\w:-]++)=(?:"([^"]*+)"|'([^']*+)')""")
_DOXYGENS_LINK = re.compile(rb"""class=["'](?:el|code|line)\b|href='[^']*+(?<=/)'""")
_PAGE_IN_SITE = re.compile(r"(?:^|/)((?:d[0-9a-f]/d[0-9a-f]{2}/)?[^/]*+)$")


def has_extension(name: str) -> bool:
    return _EXTENSION.search(name) is not None


def without_host_additions(page: bytes, disabled: Container[str] = ()) -> bytes:
    """Remove the tags that Read the Docs, Cloudflare and Netlify add, and show the e-mail addresses again."""
    start, end = page.find(b'<div class="contents">'), page.rfind(b"<!-- contents -->")
    around = page[:start] + page[end:] if 0 <= start < end else page
    if b"/cdn-cgi/" not in page and not any(sign in around for sign in _SIGNS_AROUND_CONTENTS):
        return page
    if "host-emails" not in disabled:
        page = _HIDDEN_TEXT.sub(lambda found: _revealed(found[2]), page)
        page = _HIDDEN_LINK.sub(lambda found: b"mailto:" + _revealed(found[1]), page)
    if "host-tags" not in disabled:
        first, *others = _ADDED.split(page)
        for rest in others:  # Tags that had a line of their own take it with them.
            first += rest.removeprefix(b"\n") if first.endswith(b"\n") else rest
        page = first
    return page


def _revealed(digits: bytes) -> bytes:
    """Decode an address that Cloudflare hid. Its first byte is the key with which the others are XORed."""
    key, *rest = bytes.fromhex(digits.decode())
    return escape(bytes(byte ^ key for byte in rest).decode(errors="replace")).encode()


def has_host_links(content: bytes) -> bool:
    """Tell by its first link whether a host has rewritten the links of one of Doxygen's pages."""
    found = _FIRST_LINK.search(content, 0, 1 << 16) if content.lstrip()[:1] in b"<\xef" else None
    is_rewritten = found and (
        found[1] == b"'" or not has_extension(found[2].decode("latin-1").partition("?")[0])
    )
    return bool(is_rewritten) and is_doxygen_page(content)


def with_own_links(path: str, page: bytes, find: Callable[[str], str | None]) -> bytes:
    """Give a page's links back their `.html`, their case and their quotes, and make them relative again.

    `find` returns the site's file that has a given path in any case, or None.
    """
    root = site_of(path)
    up = way_to_top(path)

    def own_link(link: str, is_doxygens: bool) -> str:
        target, mark, anchor = link.partition("#")
        found = _PAGE_IN_SITE.search(target)
        if not target or not found or has_extension(target) or re.match(r"[a-z]++:|//", target):
            return link
        name = f"{found[1] or 'index'}.html"
        file = find(posixpath.join(root, name))
        # Doxygen's link to a page that is lost gets the form of the others, so that the loss is noticed.
        if not (is_doxygens or (file and found[1])):
            return link
        return up + (file.removeprefix(root).lstrip("/") if file else name) + mark + anchor

    def attribute(found: re.Match[bytes], is_doxygens: bool) -> bytes:
        value = found[2] if found[3] is None else found[3].replace(b'"', b"&quot;")
        if found[1] == b"href":
            value = own_link(value.decode(errors="surrogateescape"), is_doxygens).encode(
                errors="surrogateescape"
            )
        return b'%b="%b"' % (found[1], value)

    def restored(tag: re.Match[bytes]) -> bytes:
        is_doxygens = _DOXYGENS_LINK.search(tag[0]) is not None
        return _ATTRIBUTE.sub(lambda found: attribute(found, is_doxygens), tag[0])

    return _LINKING_TAG.sub(restored, page)


def name_with_case_of_title(stem: str, page: bytes) -> str:
    """Return a page's name without its ending in the case that its title shows, such as `classOven`."""
    subject = main_stem(f"{stem}.html")
    if stem != stem.lower() or not is_doxygen_page(page):
        return stem
    shown = re.search(rb'<div class="title">([^<]*+)', page)
    words = f"{shown[1].decode(errors='replace') if shown else ''} {title_of(page)}".replace(
        "&lt;", " "
    ).split()
    for word in (posixpath.basename(word) for word in words):
        own = mangled(word, keep_case=True)
        if subject.endswith(mangled(word, keep_case=False)) and own != own.lower():
            break  # The site spells capitals as `_a`.
        start = subject.removesuffix(own.lower())
        if start != subject and (start in SCOPE_KINDS or (not start and "." in word)):
            return stem.replace(subject, start + own)
    return stem
