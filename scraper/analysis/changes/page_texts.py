"""Records the pages that came, went or were renamed, and what pages say otherwise in their own words."""

from collections.abc import Mapping

from scraper.analysis.changes.description_diffs import Descriptions
from scraper.analysis.changes.draft import Draft
from scraper.analysis.changes.generators import OTHER_DOXYGEN, is_prose_file
from scraper.analysis.changes.member_changes import MemberChanges
from scraper.analysis.changes.pagedelta import PageDelta
from scraper.analysis.changes.pairing import FilePair
from scraper.analysis.changes.textdiff import unified
from scraper.analysis.changes.topics import plain_name, topic
from scraper.model.changes import Change, Verb
from scraper.model.links import site_of
from scraper.model.markdown import plain_lines
from scraper.model.pages import PageSummary
from scraper.model.sourcefiles import is_translation_unit

_SOURCE_KINDS = ("file", "listing")
_AUTHORS_KINDS = ("prose", "group", "example")


def summary_of(draft: Draft, pair: FilePair) -> PageSummary:
    return (draft.new if pair.new else draft.old).pages[pair.path]


def record_renamed(draft: Draft, pairs: list[FilePair]) -> None:
    """A file's page and its listing are one record, and so are all that another Doxygen names otherwise."""
    for pair in sorted((pair for pair in pairs if pair.old and pair.new), key=lambda pair: len(pair.path)):
        was, now = draft.old.pages[pair.paths[0]], draft.new.pages[pair.path]
        rule = draft.regenerated(pair.path)
        if plain_name(was.page) != plain_name(now.page) and rule in (None, OTHER_DOXYGEN):
            paths = was.page, now.page
        elif now.kind in _SOURCE_KINDS and was.name != now.name and not rule:
            paths = was.name, now.name  # The source file moved, and its page kept its name.
        else:
            continue
        is_recorded = draft.put_down_to(draft.causes.whole.get(topic(pair.path), ()), pair)
        if is_recorded or now.kind in ("index", "folder"):
            continue
        change = _change("renamed", "page-renamed", now)
        change.old, change.new = paths
        change = (draft.record_edit if rule else draft.record)(change, pair.paths)
        for path in pair.paths:
            draft.causes.whole[topic(path)].append(change)


def record_lone(draft: Draft, deltas: Mapping[FilePair, PageDelta], pairs: list[FilePair]) -> None:
    """Pages that only one side has. A file's page and its listing are one record."""
    old_files, new_files = (
        {(site_of(row.page or row.listing or ""), row.file) for row in side.source_files}
        for side in (draft.old, draft.new)
    )
    for pair in sorted(pairs, key=lambda pair: len(pair.path)):
        page, about = summary_of(draft, pair), topic(pair.path)
        if draft.put_down_to(draft.causes.whole.get(about, ()), pair):
            continue
        verb: Verb = "added" if pair.new else "removed"
        others = old_files if pair.new else new_files
        is_new_file = page.kind in _SOURCE_KINDS and (about[0], page.name) not in others
        is_authors = page.kind in _AUTHORS_KINDS or (is_new_file and not is_prose_file(page.name))
        if draft.regenerated(pair.path) and not is_authors:
            continue
        if is_new_file:
            is_lost_header = pair.old and not (is_translation_unit(page.name) or is_prose_file(page.name))
            change = _change(
                verb, "header-removed" if is_lost_header else f"source-file-{verb}", page, "source file"
            )
        else:
            change = _change(verb, f"page-{verb}", page, "page" if page.kind == "prose" else page.kind)
        if page.kind in _AUTHORS_KINDS:
            was, now = (
                [line for line in plain_lines(text) if line != page.name] for text in deltas[pair].texts
            )
            change.diff = unified(was, now) or None
        draft.causes.whole[about].append(draft.record(change, pair.paths, apart=about))
    _put_folders_down_to_files(draft)


def _put_folders_down_to_files(draft: Draft) -> None:
    """A folder comes with its first file, and goes with its last."""
    whole = draft.causes.whole
    files = [
        change for changes in whole.values() for change in changes if change.subject == "page" and change.file
    ]
    for side, other in ((draft.old, draft.new), (draft.new, draft.old)):
        kept = {page.name for page in other.pages.values() if page.kind == "folder"}
        for page in side.pages.values():
            if page.kind == "folder" and page.name not in kept:
                whole[topic(page.page)] += [
                    change for change in files if change.name.startswith(f"{page.name}/")
                ]


def record_texts(
    draft: Draft, members: MemberChanges, descriptions: Descriptions, pair: FilePair, delta: PageDelta
) -> None:
    """The page's frame, its listing and the words that belong to no member."""
    page, about, causes = summary_of(draft, pair), topic(pair.path), draft.causes
    if delta.frame:
        frame = Change(subject="page", change="changed", rule="frame-changed", name="Header and footer")
        causes.frame = [draft.gather(frame, delta.frame, pair.paths)]
    if delta.listing:
        change = _change("changed", "listing-changed", page, diff=delta.listing)
        change = draft.record_edit(change, pair.paths)
        causes.listings[page.name].append(change)
        causes.described[about].append(change)
    diffs = [
        ""
        if members.has_compared((about, ""), pair.path)
        else descriptions.diff(pair.path, page.name if page.kind == "file" else None, *delta.texts),
        # Versions of Doxygen differ on which pages show a group of members.
        descriptions.diff(pair.path, None, *delta.groups, may_move=bool(draft.regenerated(pair.path))),
    ]
    if any(diffs):
        rule = "text-changed" if page.kind in ("prose", "example") else "description-changed"
        change = _change("changed", rule, page, diff="\n".join(filter(None, diffs)))
        causes.described[about].append(draft.record_edit(change, pair.paths))


def _change(verb: Verb, rule: str, page: PageSummary, detail: str | None = None, diff: str = "") -> Change:
    return Change(
        subject="page",
        change=verb,
        rule=rule,
        name=page.name or page.page,
        detail=detail,
        diff=diff or None,
        file=page.name if page.kind in _SOURCE_KINDS else None,
        page=page.page,
    )
