"""Records the edits of the C and C++ files in two folders of headers."""

import codecs

from scraper.changes.draft import Draft
from scraper.changes.generators import BUILD_FOLDER
from scraper.changes.other_files import FILE_CHANGED
from scraper.changes.pages.texts import LISTING_CHANGED
from scraper.changes.source_files import SourceVersions
from scraper.changes.textdiff import unified
from scraper.sites.site import Site


def record_header_texts(draft: Draft, files: list[SourceVersions]) -> None:
    """Record a diff for each file that both folders have. Line endings and a byte order mark are noise."""
    for old, new in ((was.home, now.home) for was, now, _ in files if was and now):
        was, now = draft.old.raw_files[old], draft.new.raw_files[new]
        if was.mode != now.mode:
            detail = f"mode {was.mode} to {now.mode}"
            draft.record(FILE_CHANGED.change("file", new, page=new, detail=detail), [old, new])
        if was.blob == now.blob:
            draft.mark_noise([old, new], BUILD_FOLDER)
        elif diff := unified(_lines(draft.old, old), _lines(draft.new, new)):
            change = LISTING_CHANGED.change("page", new, file=new, page=new, diff=diff, evidence="source")
            draft.record_edit(change, [old, new])
        else:
            draft.mark_noise([old, new], "line-endings")


def _lines(site: Site, path: str) -> list[str]:
    lines = site.read(path).removeprefix(codecs.BOM_UTF8).splitlines()
    return [line.decode(errors="backslashreplace") for line in lines]
