"""Puts what a page repeats from elsewhere down to the change behind it. What has none is recorded itself."""

import re
from collections import Counter
from collections.abc import Iterator

from scraper.changes.causes import under
from scraper.changes.pages.delta import PageDelta, Repeat
from scraper.changes.pages.members import MemberChanges
from scraper.changes.pages.sections import Located, section_change
from scraper.changes.pairing import FilePair
from scraper.changes.records import Change
from scraper.changes.rules.table import change_by
from scraper.changes.textdiff import unified
from scraper.changes.topics import place, plain_name, topic
from scraper.cxx.spacing import squeezed
from scraper.model.links import Link

INDEXES = "Indexes and summaries"
# The anchor of an enum's value begins with the enum's own.
_ENUM_VALUE = re.compile(r"^g??(g?a[0-9a-f]{32})a[0-9a-f]{32}$")
_HIERARCHY = ("hierarchy", "inherits")
_NAME = re.compile(r"~?\w++")


class Repeats:
    def __init__(self, members: MemberChanges) -> None:
        self._members = members
        self._draft = members.draft
        self._reanchored: set[str] = set()

    def account_for(
        self, deltas: dict[FilePair, PageDelta], in_sections: list[tuple[Located, Repeat]]
    ) -> None:
        draft = self._draft
        indexes = {pair for pair in deltas if draft.summary_of(pair).kind == "index"}
        lone = {Link(pair.path) for pair in indexes if len(pair.paths) == 1}
        entries = [repeat for pair in indexes for repeat in deltas[pair].repeats]
        gone = {name for entry in entries if not entry.new for name in _entry_names(entry)}
        moved = gone & {name for entry in entries if not entry.old for name in _entry_names(entry)}
        for section, repeat in in_sections:
            if not self._account_for(section.pair, repeat, section):
                self._record(section.pair, repeat, section)
        for pair, delta in deltas.items():
            for repeat in delta.repeats:
                is_layout = (
                    lone and pair in indexes and (_entry_names(repeat) <= moved or repeat.targets & lone)
                )
                if not self._account_for(pair, repeat, None) and not is_layout:
                    self._record(pair, repeat, None)
        accounted = draft.changed_or_unknown() | self._reanchored
        for pair, delta in deltas.items():
            if pair.path in accounted or draft.regenerated(pair.path):
                continue
            # An index that grows is split by letter, and each of its pages links to the others.
            if pair in indexes and (delta.is_reordered or lone):
                draft.mark_noise(pair.paths, "index-layout")
            elif not draft.put_down_to(self._causes_of_markup(pair, delta), pair):
                for repeat in delta.repeats or [Repeat("link", [], [], set(), set())]:
                    self._record(pair, repeat, None)

    def _account_for(self, pair: FilePair, repeat: Repeat, within: Located | None) -> bool:
        """`within` is the section that has it. False if it is a change of its own."""
        draft = self._draft
        if draft.put_down_to(list(self._causes(pair, repeat, within)) or self._by_name(repeat), pair):
            return True
        pages = (plain_name(link.page) for link in (*repeat.targets, *repeat.links))
        if reason := next(filter(None, map(draft.missing.get, pages)), None):
            draft.mark_unknown(pair.paths, reason)
        elif _has_only_other_anchors(repeat):
            draft.mark_noise(pair.paths, "hashed-anchors")
            self._reanchored.add(pair.path)
        elif not draft.regenerated(pair.path) and not _follows_from_the_rest(repeat):
            return draft.put_down_to(self._edited_sources(repeat, within), pair)
        return True

    def _causes_of_markup(self, pair: FilePair, delta: PageDelta) -> list[Change]:
        """A diagram on the page changed, or a name in its code became a link or leads elsewhere."""
        causes, about = self._draft.causes, topic(pair.path)
        if about[1] in _HIERARCHY:
            graphs = [name for name in causes.drawn if name[1].startswith("inherit_graph_")]
            return under(graphs, causes.drawn) + under(causes.inheritance, causes.inheritance)
        named = (change for name in delta.names & causes.named.keys() for change in causes.named[name])
        return under([about], causes.drawn, causes.inheritance) or list(named)

    def _by_name(self, repeat: Repeat) -> list[Change]:
        """For what has no link to its member: an undocumented one, a definition, or an entry of an index."""
        if repeat.kind not in ("row", "inherited", "entry", "section") or not (repeat.old or repeat.new):
            return []
        before, is_function, _ = (repeat.new or repeat.old)[0].partition("(")
        names = _NAME.findall(before)[-1 if is_function else 0 :]
        return [change for name in names for change in self._draft.causes.named.get(name, ())]

    def _causes(self, pair: FilePair, repeat: Repeat, within: Located | None) -> Iterator[Change]:
        causes, about = self._draft.causes, topic(pair.path)
        is_reworded = bool(repeat.old and repeat.new)
        is_relinked = repeat.old == repeat.new or repeat.kind == "entry"
        for link in repeat.targets | repeat.links if is_relinked else repeat.targets:
            target = place(link)
            yield from causes.of_link(target)
            yield from causes.at.get((target[0], _ENUM_VALUE.sub(r"\1", target[1])), ())
            # A member that moved into a new group.
            yield from causes.of_link(self._members.new_places.get(target, target))
            if is_reworded or repeat.kind in ("reference", "link"):
                yield from causes.of_brief(target)
            if repeat.kind in ("inherited", "entry", "area", "reference"):
                yield from causes.inheritance.get(target[0], ())
            if repeat.kind == "entry" and about[1].startswith("dir_"):
                yield from causes.includes_from.get(target[0], ())
            if repeat.kind == "entry" and (about[1] == "inherits" or _names_an_instance(repeat)):
                yield from causes.drawn.get(target[0], ())
        if repeat.kind == "include":
            yield from causes.includes_from.get(about, ())
        elif repeat.kind == "area" or (repeat.kind == "reference" and _names_an_instance(repeat)):
            yield from causes.drawn.get(about, ())
        if within and repeat.kind == "reference":
            yield from causes.at.get(within.place, ())

    def _edited_sources(self, repeat: Repeat, within: Located | None) -> Iterator[Change]:
        """Cross-references follow from bodies, and spacing from declarations, which listings show."""
        if repeat.kind == "reference" or squeezed("".join(repeat.old)) == squeezed("".join(repeat.new)):
            places = [*map(place, repeat.targets), *([within.place] if within else [])]
            listings = self._draft.causes.listings
            for symbol in filter(None, map(self._members.by_place.get, places)):
                yield from listings.get(symbol.file, ())

    def _record(self, pair: FilePair, repeat: Repeat, within: Located | None) -> None:
        diff = unified(repeat.old, repeat.new)
        if not diff:
            change = change_by("links-changed", "page", "Links and markup", detail="same words")
            diff = unified([], [f"link: {link.address}" for link in sorted(repeat.links)])
        elif within:
            part = "description" if repeat.kind == "section" else "cross-references"
            change = section_change(self._members, within, part)
        else:
            change = change_by("index-changed", "page", INDEXES)
        self._draft.gather(change, diff, pair.paths)


def _follows_from_the_rest(repeat: Repeat) -> bool:
    """As a tooltip does from a page's links, and the heading of an index from its entries."""
    return repeat.kind == "tooltip" or (repeat.kind == "entry" and not repeat.targets)


def _entry_names(repeat: Repeat) -> set[str]:
    return {line.partition(" ")[0] for line in (*repeat.old, *repeat.new)}


def _has_only_other_anchors(repeat: Repeat) -> bool:
    """Whether the same words lead to the same pages. An anchor may be the hash of a counter."""
    pages = Counter(link.page for link in repeat.links)
    is_listed = repeat.kind not in ("link", "reference")
    return is_listed and repeat.old == repeat.new and bool(pages) and not any(n % 2 for n in pages.values())


def _names_an_instance(repeat: Repeat) -> bool:
    """An instance of a template has no page, but the diagrams show which new class brought it."""
    return any("<" in line for line in (*repeat.old, *repeat.new))
