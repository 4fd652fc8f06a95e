"""Records the files that are neither pages nor graphs."""

import re

from scraper.changes.draft import Draft
from scraper.changes.graphs import GRAPH_ADDED, GRAPH_REMOVED
from scraper.changes.index import DIAGRAMS, FRAME
from scraper.changes.pages.leftovers import INDEX_CHANGED, INDEXES
from scraper.changes.pairing import FilePair
from scraper.changes.rule import Rule
from scraper.changes.textdiff import changed_lines, unified
from scraper.changes.topics import topic
from scraper.doxygen.filenames import has_page_ending, is_generators_own
from scraper.doxygen.graphs.kinds import graph_kind
from scraper.doxygen.noise.placement import PICTURE_ENDINGS
from scraper.model.links import resolve, stem_of
from scraper.model.members import CLASS_KINDS
from scraper.sites.site import Site

FILE_ADDED = Rule("file-added", "safe", "A file that is neither a page nor source code is new.")
FILE_REMOVED = Rule("file-removed", "safe", "A file that is neither a page nor source code is gone.")
FILE_CHANGED = Rule(
    "file-changed", "safe", "A file that is neither a page nor source code changed, or any file's mode did."
)
FILE_RENAMED = Rule("file-renamed", "safe", "A file that is neither a page nor source code has another path.")

_UNREADABLE_PICTURE = "the diagram is a picture, and the links on it do not show what changed"
_MENU_LINK = re.compile(r'url:"([^"]*+)"')
_MOST_TEXT_BYTES = 8 << 20


def record_files(draft: Draft, pairs: list[FilePair]) -> None:
    """Report each file that is no page or graph as a change, or add it to the changes that explain it."""
    pages = (*draft.old.pages.values(), *draft.new.pages.values())
    classes = {topic(page.page) for page in pages if page.kind in CLASS_KINDS}
    for pair in pairs:
        # Without Graphviz, a class's diagram is named like its page.
        is_drawn = topic(pair.path) in classes or graph_kind(pair.path) != "other"
        if draft.new.is_doxygen and is_drawn and pair.path.endswith(PICTURE_ENDINGS):
            _record_diagram(draft, pair)
            continue
        # The legend of the graphs is not read as a page, but it has the same header and footer.
        is_legend = _is_doxygens_page(draft, pair) and is_generators_own(pair.path)
        if not (is_legend and draft.attribute_by_links([FRAME], pair)):
            _record_file(draft, pair)


def _is_doxygens_page(draft: Draft, pair: FilePair) -> bool:
    """Tell whether Doxygen wrote a file as a page. A diff of its markup would tell a reader nothing."""
    is_own = draft.new.is_doxygen and has_page_ending(pair.path) and is_generators_own(pair.path)
    return is_own or pair.old in draft.old.pages or pair.new in draft.new.pages


def _record_file(draft: Draft, pair: FilePair) -> None:
    rule = FILE_CHANGED if all(pair) else FILE_ADDED if pair.new else FILE_REMOVED
    change = rule.change("file", pair.path, page=pair.path)
    was, now = draft.old.raw_files.get(pair.old or ""), draft.new.raw_files.get(pair.new or "")
    if was and now and was.place != now.place:
        change = FILE_RENAMED.change("file", pair.path, page=pair.path, old=pair.old, new=pair.new)
    details = [f"mode {was.mode} to {now.mode}"] if was and now and was.mode != now.mode else []
    if not was or not now or was.digest != now.digest:
        old, new = _lines(draft.old, pair.old), _lines(draft.new, pair.new)
        if old is None or new is None:
            details.append("binary or very large")
        elif not _is_doxygens_page(draft, pair):
            change.diff = unified(old, new) or None
    change.detail = "; ".join(details) or None
    if draft.new.is_doxygen and stem_of(pair.path) == "menudata" and change.diff:
        # The menu has an entry for each page and letter of the indexes.
        links = (link for line in changed_lines(change.diff) for link in _MENU_LINK.findall(line))
        if not draft.attribute_to(draft.shown_in({resolve(pair.path, link).page for link in links}), pair):
            draft.gather(INDEX_CHANGED.change("page", INDEXES), change.diff, pair.paths)
    else:
        draft.record(change, pair.paths)


def _record_diagram(draft: Draft, pair: FilePair) -> None:
    """Add a diagram's image file to the recorded changes that it shows, or else report the image itself."""
    page = topic(pair.path)
    if draft.attribute_by_links([(page, "inheritance"), (page, DIAGRAMS)], pair) or draft.regenerated(
        pair.path
    ):
        return
    if all(pair):
        draft.mark_unknown(pair.paths, _UNREADABLE_PICTURE)
    else:
        rule = GRAPH_ADDED if pair.new else GRAPH_REMOVED
        draft.record(rule.change("graph", "Diagrams", detail="pictures"), pair.paths)


def _lines(side: Site, path: str | None) -> list[str] | None:
    """Return a file's lines without noise such as build dates, or None if it is binary or very large."""
    content = side.read(path) if path else b""
    if b"\0" in content or len(content) > _MOST_TEXT_BYTES:
        return None
    *lines, last = content.decode(errors="backslashreplace").split("\n")
    return [*lines, f"{last} (no newline at the end)"] if last else lines
