"""Puts what a page repeats from elsewhere down to the change behind it. What has none is recorded itself."""

from collections.abc import Iterator

from scraper.analysis.changes.findings import Findings
from scraper.analysis.changes.members import MemberChanges, address
from scraper.analysis.changes.pagedelta import PageDelta, Repeat
from scraper.analysis.changes.pairing import Pair
from scraper.analysis.changes.sections import Located, SectionChanges
from scraper.analysis.changes.textdiff import squeezed, unified
from scraper.analysis.changes.topics import place, plain_name, topic
from scraper.analysis.changes.wording import summary_of
from scraper.model.changes import Change

ENTRY_ORDER = "entry-order"
HASHED_ANCHORS = "hashed-anchors"


def index_change() -> Change:
    name = "Indexes and summaries"
    return Change(subject="page", change="changed", rule="index-changed", name=name, detail="entries")


def _links_change() -> Change:
    name = "Links and markup"
    return Change(subject="page", change="changed", rule="links-changed", name=name, detail="same words")


class Repeats:
    def __init__(self, findings: Findings, members: MemberChanges, sections: SectionChanges) -> None:
        self._findings = findings
        self._members = members
        self._sections = sections
        self._reanchored: set[str] = set()

    def account_for(
        self, deltas: dict[Pair, PageDelta], in_sections: list[tuple[Located, list[Repeat]]]
    ) -> None:
        for section, repeats in in_sections:
            for repeat in repeats:
                self._account_for(section.pair, repeat, section)
        for pair, delta in deltas.items():
            for repeat in delta.repeats:
                self._account_for(pair, repeat, None)
        accounted = self._findings.changed_or_unknown() | self._reanchored
        for pair, delta in deltas.items():
            if pair.path not in accounted and not self._findings.regenerated(pair.path):
                self._account_for_markup(pair, delta)

    def _account_for(self, pair: Pair, repeat: Repeat, within: Located | None) -> None:
        """`within` is the section that has it."""
        findings = self._findings
        if findings.put_down_to(self._causes(pair, repeat, within), pair):
            return
        pages = (plain_name(link.page) for link in (*repeat.targets, *repeat.links))
        if reason := next(filter(None, map(findings.missing.get, pages)), None):
            findings.mark_unknown(pair.paths, reason)
        elif self._has_other_anchors(repeat):
            findings.mark_noise(pair.paths, HASHED_ANCHORS)
            self._reanchored.add(pair.path)
        elif findings.regenerated(pair.path) or repeat.kind == "tooltip":  # Tooltips follow from links.
            return
        elif not findings.put_down_to(self._edited_sources(repeat, within), pair):
            self._record(pair, repeat, within)

    def _has_other_anchors(self, repeat: Repeat) -> bool:
        """Whether the same words lead to the same members, whose anchors are hashes of some counter."""
        places, new_places = set(map(place, repeat.links)), self._members.new_places
        moves = [
            (old, new) for old in places if (new := new_places.get(old, old)) != old and new[0] == old[0]
        ]
        return repeat.old == repeat.new and bool(moves) and places == {end for move in moves for end in move}

    def _account_for_markup(self, pair: Pair, delta: PageDelta) -> None:
        """The page differs, but in nothing that has been recorded so far."""
        findings, about = self._findings, topic(pair.path)
        drawn = [*findings.causes.drawn.get(about, ()), *findings.causes.inheritance.get(about, ())]
        if delta.is_reordered and summary_of(findings, pair).kind == "index":
            findings.mark_noise(pair.paths, ENTRY_ORDER)
        elif not findings.put_down_to(drawn, pair):
            for repeat in delta.repeats or [Repeat("link", [], [], set(), set())]:
                self._record(pair, repeat, None)

    def _causes(self, pair: Pair, repeat: Repeat, within: Located | None) -> Iterator[Change]:
        causes, about = self._findings.causes, topic(pair.path)
        is_reworded = bool(repeat.old and repeat.new)
        is_relinked = repeat.old == repeat.new or repeat.kind == "entry"
        for link in repeat.targets | repeat.links if is_relinked else repeat.targets:
            target = place(link)
            yield from causes.of_link(target)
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
        elif repeat.kind in ("entry", "section"):
            # An index may link to a member's page without its anchor.
            name = within.section.title if within else (repeat.old or repeat.new or [""])[0]
            yield from causes.named.get(name.partition(" ")[0].partition("(")[0], ())
        if within and repeat.kind == "reference":
            yield from causes.at.get(within.place, ())

    def _edited_sources(self, repeat: Repeat, within: Located | None) -> Iterator[Change]:
        """Cross-references follow from bodies, and spacing from declarations, which listings show."""
        if repeat.kind == "reference" or squeezed("".join(repeat.old)) == squeezed("".join(repeat.new)):
            places = [*map(place, repeat.targets), *([within.place] if within else [])]
            for symbol in filter(None, map(self._members.by_place.get, places)):
                yield from self._findings.causes.listings.get(symbol.file, ())

    def _record(self, pair: Pair, repeat: Repeat, within: Located | None) -> None:
        diff = unified(repeat.old, repeat.new)
        if not diff:
            change, diff = (
                _links_change(),
                unified([], [f"link: {address(to)}" for to in sorted(repeat.links)]),
            )
        elif within and repeat.kind == "section":
            change = self._sections.change_of(within, "description-changed", "description")
        elif within:
            change = self._sections.change_of(within, "cross-references-changed", "cross-references")
        else:
            change = index_change()
        self._findings.gather(change, diff, pair.paths)


def _names_an_instance(repeat: Repeat) -> bool:
    """An instance of a template has no page, but the diagrams show which new class brought it."""
    return any("<" in line for line in (*repeat.old, *repeat.new))
