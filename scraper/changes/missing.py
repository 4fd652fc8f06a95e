"""Sets aside the files that either release lacks or can't read, so that they are reported as not compared."""

from scraper.changes.draft import Draft
from scraper.changes.gaps import knows_unchanged_files, unreadable_pages
from scraper.changes.header_folders import unread_code
from scraper.changes.pairing import FilePair
from scraper.changes.topics import plain_name


def without_missing(draft: Draft, pairs: list[FilePair]) -> list[FilePair]:
    """Mark the files that either release lacks or can't read as not compared, and return the rest."""
    old, new = draft.old, draft.new
    reasons: dict[str, str] = {}
    for side, other in ((old, new), (new, old)):
        reasons |= side.unreadable
        if not side.complete:
            lacking = other.raw_files.keys() - side.raw_files.keys()
            reasons |= dict.fromkeys(lacking, f"{side.name} is partial, and lacks the file")
        unread = unreadable_pages(side) | unread_code(side)
        reasons = {path: f"in {side.name}, {reason}" for path, reason in unread.items()} | reasons
        if side.shows_no_code and not other.shows_no_code and knows_unchanged_files(other):
            # A build that failed has not removed anything.
            nothing = "page that shows any code" if other.is_doxygen else "header"
            reasons = dict.fromkeys(other.raw_files, f"{side.name} has no {nothing}") | reasons
    if not reasons:
        return pairs
    pages = old.pages.keys() | new.pages.keys()
    draft.missing = {plain_name(path): reason for path, reason in reasons.items() if path in pages}
    reasons = {page: reason for page in pages if (reason := draft.missing.get(plain_name(page)))} | reasons
    for path, reason in reasons.items():
        draft.mark_unknown([path], reason)
    for pair in pairs:
        if reason := reasons.get(pair.old or "") or reasons.get(pair.new or ""):
            draft.mark_unknown(pair.paths, reason)
    return [pair for pair in pairs if pair.old not in reasons and pair.new not in reasons]
