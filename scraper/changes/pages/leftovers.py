"""Explains or reports the differences in what a page only repeats from other pages, such as index entries.

Such a difference is called a leftover. Each belongs to the recorded changes that it links to (see
`changes/index.py`). If it links to none, it is reported by itself, unless it is known to be noise.
"""

import re
from collections import Counter
from collections.abc import Iterator

from scraper.changes.index import DIAGRAMS, LISTING, without_page_text
from scraper.changes.pages.delta import Leftover, PageDelta
from scraper.changes.pages.members import DESCRIPTION_CHANGED, MemberChanges
from scraper.changes.pages.sections import PageSection, section_change
from scraper.changes.pairing import FilePair
from scraper.changes.rule import Rule
from scraper.changes.textdiff import unified
from scraper.changes.topics import Place, place, plain_name, topic
from scraper.cxx.spacing import squeezed
from scraper.model.links import Link

CROSS_REFERENCES_CHANGED = Rule(
    "cross-references-changed",
    "safe",
    "The list of what refers to a member, or of what the member refers to, changed.",
)
INDEX_CHANGED = Rule("index-changed", "safe", "An index changed in a way that no other change explains.")
LINKS_CHANGED = Rule("links-changed", "safe", "A page has the same words, with other links or markup.")

INDEXES = "Indexes and summaries"
# The anchor of an enum's value begins with the enum's own.
_ENUM_VALUE = re.compile(r"^g??(g?a[0-9a-f]{32})a[0-9a-f]{32}$")
_INCLUDES_BETWEEN_FOLDERS = re.compile(r"dir_\d+_\d+")
_NAME = re.compile(r"~?\w++")


def record_leftovers(
    members: MemberChanges, deltas: dict[FilePair, PageDelta], in_sections: list[tuple[PageSection, Leftover]]
) -> None:
    """Explain or report each difference in what these pages repeat from others, such as index entries.

    A page is added to the recorded changes that its difference links to. If there are none, the difference is
    reported, unless it is noise. `in_sections` has such differences in the details of members.
    """
    draft = members.draft
    layout = _IndexLayout({pair: deltas[pair] for pair in deltas if draft.summary_of(pair).kind == "index"})
    leftovers: list[tuple[FilePair, Leftover, PageSection | None]] = [
        *((section.pair, leftover, section) for section, leftover in in_sections),
        *((pair, leftover, None) for pair, delta in deltas.items() for leftover in delta.leftovers),
    ]
    with_other_anchors = set()
    for pair, leftover, section in leftovers:
        places = _linked_places(members, pair, leftover, section)
        if draft.attribute_by_links(places, pair) or draft.attribute_by_links(_member_names(leftover), pair):
            continue
        pages = (plain_name(link.page) for link in (*leftover.targets, *leftover.links))
        if reason := next(filter(None, map(draft.missing.get, pages)), None):
            draft.mark_unknown(pair.paths, reason)
        elif _has_only_other_anchors(leftover):
            draft.mark_noise(pair.paths, "hashed-anchors")
            with_other_anchors.add(pair.path)
        elif draft.regenerated(pair.path) or _is_derived(leftover) or layout.explains(pair, leftover):
            continue
        elif not draft.attribute_by_links(_source_files(members, leftover, places), pair):
            _list(members, pair, leftover, section)

    # The pages that remain differ only in their markup: in a diagram, or in the links within their code.
    accounted = draft.changed_or_unknown() | with_other_anchors
    for pair, delta in deltas.items():
        if pair.path in accounted or draft.regenerated(pair.path):
            continue
        page = topic(pair.path)
        if layout.explains_page(pair):
            draft.mark_noise(pair.paths, "index-layout")
        elif not draft.attribute_by_links([(page, DIAGRAMS), (page, "inheritance"), *delta.names], pair):
            for leftover in delta.leftovers or [Leftover("link", [], [], set(), set())]:
                _list(members, pair, leftover, None)


def _linked_places(
    members: MemberChanges, pair: FilePair, leftover: Leftover, section: PageSection | None
) -> set[Place]:
    """Return the keys under which to look for the change that explains a differing index entry or the like.

    They are the pages and anchors that it links to, and the parts of those pages that it repeats.
    """
    kind, own_page = leftover.kind, topic(pair.path)
    places = {place(link) for link in leftover.targets | leftover.links}
    pages = {page for page, _ in places}
    if bool(leftover.old) != bool(leftover.new) and kind != "reference":
        places = without_page_text(places)
    # A member that moved has its changes at its new place, and a value may have them at its enum.
    places |= {members.new_places.get(old, old) for old in places}
    places |= {(page, _ENUM_VALUE.sub(r"\1", anchor)) for page, anchor in places}
    if kind == "reference" and section:
        places.add(section.place)
    # These kinds also come and go with a base class.
    if kind in ("inherited", "entry", "area", "reference"):
        places.update((page, "inheritance") for page in pages)
    # Source code decides the cross-references, and where unchanged words link to.
    if kind == "reference" or leftover.old == leftover.new:
        places.update((page, LISTING) for page in pages)
    if kind == "include":
        places.add((own_page, "includes"))
    if _INCLUDES_BETWEEN_FOLDERS.fullmatch(own_page[1]):
        places.update((page, "includes") for page in pages)
    # An instance of a template has no page, but the diagrams show which new class brought it.
    if kind == "area" or (kind in ("entry", "reference") and "<" in "".join(leftover.old + leftover.new)):
        places.update((page, DIAGRAMS) for page in (own_page, *pages))
    return places


def _member_names(leftover: Leftover) -> list[str]:
    """Return the member names in a differing table row or index entry.

    Names are needed because undocumented members and definitions have no link.
    """
    lines = leftover.new or leftover.old
    if leftover.kind not in ("row", "inherited", "entry", "section") or not lines:
        return []
    before, is_function, _ = lines[0].partition("(")
    return _NAME.findall(before)[-1 if is_function else 0 :]


def _source_files(members: MemberChanges, leftover: Leftover, places: set[Place]) -> Iterator[str]:
    """Yield the source files whose edits could explain changed cross-references, spacing or links."""
    if leftover.kind == "reference" or squeezed("".join(leftover.old)) == squeezed("".join(leftover.new)):
        yield from (symbol.file for symbol in map(members.by_place.get, places) if symbol and symbol.file)


def _list(members: MemberChanges, pair: FilePair, leftover: Leftover, section: PageSection | None) -> None:
    """Report a difference that no recorded change explains, in text that a page repeats from elsewhere.

    It becomes a change of its member, or is added to one change that collects the like from all pages.
    """
    diff = unified(leftover.old, leftover.new)
    if not diff:
        change = LINKS_CHANGED.change("page", "Links and markup", detail="same words")
        diff = unified([], [f"link: {link.address}" for link in sorted(leftover.links)])
    elif section:
        rule = DESCRIPTION_CHANGED if leftover.kind == "section" else CROSS_REFERENCES_CHANGED
        change = section_change(members, section, rule)
    else:
        change = INDEX_CHANGED.change("page", INDEXES)
    members.draft.gather(change, diff, pair.paths)


class _IndexLayout:
    """Recognises index pages that list the same entries in another order, or split over other pages.

    Doxygen splits an index by letter when it grows, and each of its pages then links to the others.
    """

    def __init__(self, indexes: dict[FilePair, PageDelta]) -> None:
        self._indexes = indexes
        self._on_one_side = {Link(pair.path) for pair in indexes if not all(pair)}
        entries = [leftover for delta in indexes.values() for leftover in delta.leftovers]
        gone = {name for entry in entries if not entry.new for name in _entry_names(entry)}
        self._moved = gone & {name for entry in entries if not entry.old for name in _entry_names(entry)}

    def explains(self, pair: FilePair, leftover: Leftover) -> bool:
        """Tell whether an index entry only moved to another index page, or links to one that came or went."""
        if not self._on_one_side or pair not in self._indexes:
            return False
        return _entry_names(leftover) <= self._moved or bool(leftover.targets & self._on_one_side)

    def explains_page(self, pair: FilePair) -> bool:
        """Tell whether an index page may differ only because entries were reordered or changed pages."""
        return pair in self._indexes and (self._indexes[pair].is_reordered or bool(self._on_one_side))


def _entry_names(leftover: Leftover) -> set[str]:
    return {line.partition(" ")[0] for line in (*leftover.old, *leftover.new)}


def _is_derived(leftover: Leftover) -> bool:
    """Tell whether a difference is in a tooltip or an index's heading, which no author edits directly."""
    return leftover.kind == "tooltip" or (leftover.kind == "entry" and not leftover.targets)


def _has_only_other_anchors(leftover: Leftover) -> bool:
    """Tell whether two versions of a text have the same words and link to the same pages, at other anchors.

    That need not be an edit, since Doxygen may make an anchor from the hash of a counter.
    """
    if leftover.kind in ("link", "reference") or leftover.old != leftover.new:
        return False
    pages = Counter(link.page for link in leftover.links)
    return bool(pages) and not any(count % 2 for count in pages.values())
