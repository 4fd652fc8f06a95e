"""Records the pages that were added, removed or renamed, and the edits of the pages' own texts."""

from collections.abc import Iterable, Mapping
from typing import Any

from scraper.changes.draft import Draft
from scraper.changes.generators import OTHER_DOXYGEN
from scraper.changes.index import FRAME, LISTING, WHOLE_PAGE
from scraper.changes.pages.delta import PageDelta
from scraper.changes.pages.members import MemberChanges
from scraper.changes.pairing import FilePair
from scraper.changes.records import Change
from scraper.changes.rules.table import change_by, source_file_rule
from scraper.changes.textdiff import unified
from scraper.changes.topics import plain_name, topic
from scraper.formats.markdown import plain_lines
from scraper.model.links import site_of
from scraper.model.pages import PageSummary
from scraper.model.sourcefiles import is_prose_file

_SOURCE_KINDS = ("file", "listing")
_AUTHORS_KINDS = ("prose", "group", "example")
# Pages of these kinds come and go with what they list.
_SUMMARY_KINDS = ("index", "folder", "member")


def record_renamed(draft: Draft, pairs: Iterable[FilePair]) -> None:
    """Record the pages that have another path, or whose source file has one.

    A file's page and its listing make one change. So do all the pages that another Doxygen names otherwise.
    """
    for pair in sorted(pairs, key=lambda pair: len(pair.path)):
        was, now = draft.old.pages[pair.paths[0]], draft.new.pages[pair.path]
        rule = draft.regenerated(pair.path)
        if plain_name(was.page) != plain_name(now.page) and rule in (None, OTHER_DOXYGEN):
            change = _change("page-renamed", now, old=was.page, new=now.page)
        elif now.kind in _SOURCE_KINDS and was.name != now.name and not rule:
            # The source file moved, and its page kept its name.
            change = _change("page-renamed", now, old=was.name, new=now.name)
        else:
            continue
        if not _attribute_to_main_page(draft, pair) and now.kind not in ("index", "folder"):
            change = (draft.record_edit if rule else draft.record)(change, pair.paths)
            draft.index.add(change, [(topic(path), WHOLE_PAGE) for path in pair.paths])


def record_added_and_removed(
    draft: Draft, deltas: Mapping[FilePair, PageDelta], pairs: list[FilePair]
) -> list[FilePair]:
    """Record the pages that only one release has, and return those that need no further comparison.

    A file's page and its listing make one change.
    """
    old_files, new_files = (
        {(site_of(row.home), row.file) for row in side.source_files} for side in (draft.old, draft.new)
    )
    for pair in sorted(pairs, key=lambda pair: len(pair.path)):
        page, about = draft.summary_of(pair), topic(pair.path)
        if page.kind in _SUMMARY_KINDS or draft.index.at((about, WHOLE_PAGE)):
            continue
        others = old_files if pair.new else new_files
        is_new_file = page.kind in _SOURCE_KINDS and (about[0], page.name) not in others
        is_authors = page.kind in _AUTHORS_KINDS or (is_new_file and not is_prose_file(page.name))
        if draft.regenerated(pair.path) and not is_authors:
            continue
        if is_new_file:
            change = _change(source_file_rule(page.name, pair.verb), page, detail="source file")
        else:
            change = _change(f"page-{pair.verb}", page, detail="page" if page.kind == "prose" else page.kind)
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
        frame = change_by("frame-changed", "page", "Header and footer")
        draft.index.add(draft.gather(frame, delta.frame, pair.paths), [FRAME])
    if delta.listing:
        change = draft.record_edit(_change("listing-changed", page, diff=delta.listing), pair.paths)
        draft.index.add(change, [(about, LISTING), page.name])
    # Versions of Doxygen differ on which pages show a group of members.
    diff = descriptions.diff(pair.path, None, *delta.groups, may_move=bool(draft.regenerated(pair.path)))
    if not members.has_compared((about, ""), pair.path):
        own = descriptions.diff(pair.path, page.name if page.kind == "file" else None, *delta.texts)
        diff = f"{own}\n{diff}".strip("\n")
    if diff:
        rule = "text-changed" if page.kind in ("prose", "example") else "description-changed"
        draft.index.add(draft.record_edit(_change(rule, page, diff=diff), pair.paths), [(about, "")])


def _change(rule: str, page: PageSummary, **fields: Any) -> Change:
    file = page.name if page.kind in _SOURCE_KINDS else None
    return change_by(rule, "page", page.name or page.page, file=file, page=page.page, **fields)
