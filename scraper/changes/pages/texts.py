"""Records the pages that were added, removed or renamed, and the edits of the pages' own texts."""

from collections.abc import Iterable, Mapping
from typing import Any

from scraper.changes.draft import Draft
from scraper.changes.generators import OTHER_DOXYGEN
from scraper.changes.index import FRAME, LISTING, WHOLE_PAGE
from scraper.changes.pages.delta import PageDelta
from scraper.changes.pages.members import DESCRIPTION_CHANGED, MemberChanges
from scraper.changes.pairing import FilePair
from scraper.changes.records import Change
from scraper.changes.rule import Rule
from scraper.changes.source_files import PAGE_RENAMED, SourceVersions
from scraper.changes.textdiff import unified
from scraper.changes.topics import plain_name, topic
from scraper.formats.markdown import plain_lines
from scraper.model.pages import PageSummary

LISTING_CHANGED = Rule("listing-changed", "safe", "The text of a header or another source file changed.")
TEXT_CHANGED = Rule("text-changed", "safe", "The author's text on a page changed.")
FRAME_CHANGED = Rule("frame-changed", "safe", "The header or the footer that the pages share changed.")
PAGE_ADDED = Rule("page-added", "safe", "A page is new.")
PAGE_REMOVED = Rule("page-removed", "safe", "A page is gone.")

_SOURCE_KINDS = ("file", "listing")
_AUTHORS_KINDS = ("prose", "group", "example")
# Pages of these kinds come and go with what they list.
_SUMMARY_KINDS = ("index", "folder", "member")


def record_source_files(draft: Draft, files: list[SourceVersions]) -> None:
    """Record the source files that were added, removed or moved. Their pages show those changes."""
    for file in files:
        if file.change:
            change = draft.record(file.change, file.pages)
            draft.index.add(change, {(topic(page), WHOLE_PAGE) for page in file.pages})


def record_renamed(draft: Draft, pairs: Iterable[FilePair]) -> None:
    """Record the pages that have another path.

    A file's page and its listing make one change. So do all the pages that another Doxygen names otherwise.
    """
    for pair in sorted(pairs, key=lambda pair: len(pair.path)):
        was, now = draft.old.pages[pair.paths[0]], draft.new.pages[pair.path]
        rule = draft.regenerated(pair.path)
        if plain_name(was.page) == plain_name(now.page) or rule not in (None, OTHER_DOXYGEN):
            continue
        if draft.regeneration.is_in_other_folder(pair.path):
            continue
        if not _attribute_to_main_page(draft, pair) and now.kind not in ("index", "folder"):
            change = _change(PAGE_RENAMED, now, old=was.page, new=now.page)
            change = (draft.record_edit if rule else draft.record)(change, pair.paths)
            draft.index.add(change, [(topic(path), WHOLE_PAGE) for path in pair.paths])


def needs_reading_alone(draft: Draft, pair: FilePair) -> bool:
    """Tell whether a page that only one release has may say something that the datasets lack.

    Another Doxygen may have moved a description to any page but a listing.
    """
    kind = draft.summary_of(pair).kind
    return kind != "listing" if draft.regenerated(pair.path) else kind in (*_AUTHORS_KINDS, *_SUMMARY_KINDS)


def record_added_and_removed(
    draft: Draft, deltas: Mapping[FilePair, PageDelta], pairs: list[FilePair]
) -> list[FilePair]:
    """Record the pages that only one release has, and return those that need no further comparison.

    The pages of a class or a source file that came or went belong to the change of that class or file.
    """
    for pair in sorted(pairs, key=lambda pair: len(pair.path)):
        page, about = draft.summary_of(pair), topic(pair.path)
        if page.kind in _SUMMARY_KINDS or draft.index.at((about, WHOLE_PAGE)):
            continue
        if draft.regenerated(pair.path) and page.kind not in _AUTHORS_KINDS:
            continue
        rule = PAGE_ADDED if pair.new else PAGE_REMOVED
        change = _change(rule, page, detail="page" if page.kind == "prose" else page.kind)
        if page.kind in _AUTHORS_KINDS:
            texts = ([line for line in plain_lines(text) if line != page.name] for text in deltas[pair].texts)
            change.diff = unified(*texts) or None
        draft.index.add(draft.record(change, apart=about), [(about, WHOLE_PAGE)])
    _index_files_under_folders(draft)
    shown = [pair for pair in pairs if _attribute_to_main_page(draft, pair)]
    return shown + [pair for pair in pairs if draft.summary_of(pair).kind not in _SUMMARY_KINDS]


def _attribute_to_main_page(draft: Draft, pair: FilePair) -> bool:
    """Add a page to the change that added, removed or renamed its class or file, if there is one."""
    return draft.attribute_by_links([(topic(pair.path), WHOLE_PAGE)], pair)


def _index_files_under_folders(draft: Draft) -> None:
    """Remember that the changes which added or removed a folder's files also explain links to that folder."""
    for side, other in ((draft.old, draft.new), (draft.new, draft.old)):
        kept = {page.name for page in other.pages.values() if page.kind == "folder"}
        for page in side.pages.values():
            if page.kind == "folder" and page.name not in kept:
                files = (row for row in side.source_files if row.file.startswith(f"{page.name}/"))
                for change in draft.index.find((topic(row.home), WHOLE_PAGE) for row in files):
                    draft.index.add(change, [(topic(page.page), WHOLE_PAGE)])


def record_texts(members: MemberChanges, pair: FilePair, delta: PageDelta) -> None:
    """Record the edits of a page's header and footer, its listing, and the text that belongs to no member."""
    draft, descriptions = members.draft, members.descriptions
    page, about = draft.summary_of(pair), topic(pair.path)
    if delta.frame:
        frame = FRAME_CHANGED.change("page", "Header and footer")
        draft.index.add(draft.gather(frame, delta.frame, pair.paths), [FRAME])
    if delta.listing:
        change = _change(LISTING_CHANGED, page, diff=delta.listing, evidence="source")
        draft.index.add(draft.record_edit(change, pair.paths), [(about, LISTING), page.name])
    # Versions of Doxygen differ on which pages show a group of members.
    diff = descriptions.diff(pair.path, None, *delta.groups, may_move=bool(draft.regenerated(pair.path)))
    if not members.has_compared((about, ""), pair.path):
        own = descriptions.diff(pair.path, page.name if page.kind == "file" else None, *delta.texts)
        diff = f"{own}\n{diff}".strip("\n")
    if diff:
        rule = TEXT_CHANGED if page.kind in ("prose", "example") else DESCRIPTION_CHANGED
        draft.index.add(draft.record_edit(_change(rule, page, diff=diff), pair.paths), [(about, "")])


def _change(rule: Rule, page: PageSummary, **fields: Any) -> Change:
    file = page.name if page.kind in _SOURCE_KINDS else None
    return rule.change("page", page.name or page.page, file=file, page=page.page, **fields)
