"""Reads the links in the files of any website: pages, SVG pictures, style sheets and sitemaps."""

import re

from scraper.text import unescaped

_HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|<\?xml[^>]*+>|<!--.*?-->)*+<(?:!doctype html|html|head)\b",
    re.IGNORECASE | re.DOTALL,
)
_TITLE = re.compile(rb"<title[^<>]*+>([^<]*+)", re.IGNORECASE)
_IN_STYLE = re.compile(r"""url\(\s*+["']?([^"'()]++)|@import\s++["']([^"']++)""")
_IN_SITEMAP = re.compile(rb"<loc>\s*+(?:<!\[CDATA\[)?([^<\s\]]++)")
_REFRESH = re.compile(
    rb"""<meta\s[^<>]*?content=["']?\s*+\d++\s*+;\s*+url=['"]?([^"'<>\s]++)""", re.IGNORECASE
)
_LISTING_TITLES = ("Index of /", "Directory listing for /")
_LINKING = ("href", "src", "data", "poster", "xlink:href")
_HEAD = 1 << 16


def is_html(content: bytes) -> bool:
    """Tell whether some content begins as an HTML page does, whatever its server calls it."""
    return _HTML_START.match(content, 0, _HEAD) is not None


def title_of(page: bytes) -> str:
    found = _TITLE.search(page, 0, _HEAD)
    return unescaped(found[1].decode(errors="replace")).strip() if found else ""


def is_server_listing(page: bytes) -> bool:
    """Tell whether a server made this page to list a folder, so that it is no file of the site."""
    return title_of(page).startswith(_LISTING_TITLES)


def refresh_target(page: bytes) -> str | None:
    """Return the URL to which a page sends its reader at once, if any."""
    found = _REFRESH.search(page, 0, _HEAD)
    return unescaped(found[1].decode(errors="replace")) if found else None


def sitemap_urls(content: bytes) -> list[str]:
    """Return the URLs in a sitemap, or in an index of sitemaps."""
    return [unescaped(url.decode(errors="replace")) for url in _IN_SITEMAP.findall(content)]


def links_in(path: str, content: bytes) -> tuple[str, list[str]]:
    """Return the URL in a file's `<base>`, which is usually empty, and its links without their fragments."""
    base, links = "", []
    if path.endswith(".css"):
        links = _links_in_style(content.decode(errors="replace"))
    elif path.endswith(".xml") and not is_html(content):
        links = sitemap_urls(content)
    elif path.endswith((".svg", "html", ".htm")) or is_html(content):
        base, links = _links_in_markup(content)
    return base, list(filter(None, dict.fromkeys(link.partition("#")[0] for link in links)))


def _links_in_style(text: str) -> list[str]:
    return [inside or imported for inside, imported in _IN_STYLE.findall(text)]


def _links_in_markup(content: bytes) -> tuple[str, list[str]]:
    from selectolax.lexbor import LexborHTMLParser

    # HTML knows no empty `<script/>`, and would take the rest of an XHTML page for its text.
    tree = LexborHTMLParser(re.sub(rb"(<(script|iframe)\b[^<>]*?)/>", rb"\1></\2>", content))
    base, links = "", list(filter(None, [refresh_target(content)]))
    for node in tree.css(
        "[href], [src], object[data], [poster], [srcset], option[value], svg a, svg script, svg image"
    ):
        attributes = node.attributes
        if node.tag == "base":
            base = attributes.get("href") or ""
        elif node.tag == "option":  # A menu of versions has URLs as its values.
            links += (value for value in [attributes.get("value")] if value and "/" in value)
        else:
            links += filter(None, map(attributes.get, _LINKING))
            links += (each.split()[0] for each in (attributes.get("srcset") or "").split(",") if each.strip())
    if b"url(" in content:
        for node in tree.css("style, [style]"):
            links += _links_in_style(
                node.text() if node.tag == "style" else node.attributes.get("style") or ""
            )
    return base, links
