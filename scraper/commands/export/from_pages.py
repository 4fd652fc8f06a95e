"""Runs the exports that are made from the pages of one site: Markdown, a tag file and sources."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import get_args

from scraper.changes.public_api import checked_api
from scraper.commands.export.markdown.files import markdown_files
from scraper.commands.export.own_files import OwnFile, Written, write_folder
from scraper.commands.export.signed_file import write_file
from scraper.commands.export.source_tree import source_files
from scraper.commands.export.tag_file import MARK, tag_file
from scraper.config import Project
from scraper.errors import ScraperError, UsageError
from scraper.model.pages import Page, PageKind
from scraper.sites.opener import SiteOpener
from scraper.sites.site import Site
from scraper.store.on_disk import stored_slots
from scraper.store.published import Release


def export_pages(
    kind: str, site: Site, into: Path, project: Project, opener: SiteOpener, public_only: bool
) -> Written:
    """Export one site as `kind`. The pages that can't be read are listed among the refused files."""
    _check(kind, site)
    pages = _pages(site, _page_kinds(kind))
    if kind == "tags":
        written = write_file(into, tag_file(site, pages), MARK.encode(), _tag_files(project, opener))
    else:
        api = checked_api(site, project) if public_only else None
        files = source_files(pages) if kind == "sources" else markdown_files(site, pages, api)
        written = write_folder(into, kind, {path: OwnFile.of(content) for path, content in files.items()})
    return written._replace(refused=_unreadable(kind, site) | written.refused)


def _check(kind: str, site: Site) -> None:
    if not site.pages:
        raise UsageError(f"{site.name} has no pages of Doxygen's to export")
    if kind == "sources" and not any(page.kind == "listing" for page in site.pages.values()):
        raise UsageError(f"{site.name} has no source listings: it was built without them")


def _tag_files(project: Project, opener: SiteOpener) -> Iterator[bytes]:
    """Yield the Doxygen tag file that each release on disk would be exported as.

    An existing tag file without a checksum is compared with these, to tell whether the user has edited it.
    """
    for slot in reversed(stored_slots(project)):
        with suppress(ScraperError):
            site = opener.release(Release(slot.folder))
            yield tag_file(site, _pages(site, _page_kinds("tags")))


def _page_kinds(kind: str) -> set[PageKind]:
    """Return the kinds of page that this kind of export reads."""
    return {"listing"} if kind == "sources" else set(get_args(PageKind)) - {"listing", "index"}


def _pages(site: Site, kinds: set[PageKind]) -> Iterator[Page]:
    for path, summary in site.pages.items():
        is_wanted = summary.kind in kinds and not summary.unreadable and path not in site.unreadable
        if is_wanted and (page := site.read_page(path)):
            page.name = summary.name  # This name lacks the folder that the site was built in.
            yield page


def _unreadable(kind: str, site: Site) -> dict[str, str]:
    """Return, by path, why each page that this kind of export needs can't be read."""
    used = {None, *_page_kinds(kind)}
    pages = (page for page in site.pages.values() if page.kind in used)
    return {
        page.page: reason for page in pages if (reason := page.unreadable or site.unreadable.get(page.page))
    }
