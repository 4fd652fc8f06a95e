"""The names of revisions that a reply of Gitiles gives away: in a list of refs, or in its breadcrumbs."""

import html
import re
from collections.abc import Iterator

from scraper.formats.addresses import Address, read_address
from scraper.formats.shapes import JSON_GUARD, Ref, Tree, decode_json
from scraper.formats.wrappings import decoded
from scraper.recover.capture import Capture

_REF_LINK = re.compile(r'class="RefList-item"><a href="([^"]++)"')
_REF_ROW = re.compile(r"^[0-9a-f]{40} ([^\s^]++)", re.MULTILINE)
_CRUMB = re.compile(r'class="Breadcrumbs-crumb"[^<>]*+>([^<]*+)')
_COMMIT_JSON = re.compile(re.escape(JSON_GUARD) + rb'\s*+\{\s*+"commit"')
_FILE_JSON = re.compile(re.escape(JSON_GUARD) + rb'[^\[]*?"revision":')
_WHOLE = re.compile(r"(?:[0-9a-f]{7,40}|HEAD|refs/changes/.*)|.*[\^~].*", re.DOTALL)


def could_be_longer(revision: str) -> bool:
    """Whether this may be just the start of a ref's name."""
    return not _WHOLE.fullmatch(revision)


def revisions_in(address: Address, body: Capture) -> Iterator[str]:
    if address.may_show_files and not (place := address.place()).path:
        yield place.revision  # Nothing comes after it.
    if body.is_markup:
        yield from _in_page(address, body)
    elif address.view == "refs" and body.head.startswith(JSON_GUARD):
        # The names lack the prefix that was asked for, unless that is a whole ref.
        prefix = f"refs/{address.target.strip('/')}/" if address.target else ""
        for name in decode_json(body.content, dict[str, Ref]):
            yield name if name.startswith("refs/") else prefix + name
    elif address.view == "refs":
        yield from _REF_ROW.findall(decoded(body.content))
    elif address.view in ("", "show") and _COMMIT_JSON.match(body.head):
        yield address.target
    elif address.view in ("", "show") and _FILE_JSON.match(body.head):
        yield address.target.removesuffix(f"/{decode_json(body.content, Tree).path}")


def _in_page(address: Address, page: Capture) -> Iterator[str]:
    if b"RefList-item" in page.head:
        links = _REF_LINK.findall(decoded(page.content))
        yield from (read_address(html.unescape(link)).target for link in links)
    crumbs = [html.unescape(crumb) for crumb in _CRUMB.findall(page.head.decode(errors="replace"))]
    # The root folder is shown as a dot, after the revision. A commit's page has no more than the revision.
    last = crumbs[: crumbs.index(".") if "." in crumbs else None][-1:]
    if last and address.target.startswith(last[0]):
        for revision in last[0].split(".."):
            name = re.split(r"[\^~]", revision)[0]
            yield from (name, f"refs/heads/{name}")
