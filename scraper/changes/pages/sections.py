"""Records what differs in the sections that give the details of members, such as their bodies."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from scraper.changes.draft import Draft
from scraper.changes.pages.delta import Leftover, PageDelta, section_leftovers
from scraper.changes.pages.members import DESCRIPTION_CHANGED, MemberChanges
from scraper.changes.pairing import FilePair
from scraper.changes.records import Change
from scraper.changes.rule import Rule
from scraper.changes.textdiff import code_diff, unified
from scraper.changes.topics import Place, topic
from scraper.cxx.qualified_names import qualified
from scraper.cxx.spacing import squeezed
from scraper.formats.markdown import plain_lines
from scraper.grouping import matched
from scraper.model.links import Link
from scraper.model.members import CLASS_KINDS
from scraper.model.pages import Section

BODY_CHANGED = Rule("body-changed", "safe", "The code that a page shows for a member changed.")
ATTRIBUTES_CHANGED = Rule(
    "attributes-changed", "safe", "The labels beside a member, such as `inline`, changed."
)


class PageSection(NamedTuple):
    """A member's detailed documentation, with its page. `side` is 0 for the old site and 1 for the new."""

    pair: FilePair
    side: int
    section: Section

    @property
    def link(self) -> Link:
        return Link(self.pair[self.side] or "", self.section.anchor)

    @property
    def place(self) -> Place:
        return topic(self.link.page), self.section.anchor


def record_sections(
    members: MemberChanges, deltas: dict[FilePair, PageDelta]
) -> list[tuple[PageSection, Leftover]]:
    """Record the edits in the detailed documentation of members, and return the differences still to explain.

    Those are the sections that only one release has, and the differences in cross-references and links.
    """
    old, new = (
        [
            PageSection(pair, side, section)
            for pair, delta in deltas.items()
            for section in delta.sections[side]
        ]
        for side in (0, 1)
    )
    keys: list[Callable[[PageSection], Hashable]] = [
        lambda at: at.place if at.side else members.new_places.get(at.place, at.place),
        lambda at: (at.place[0], squeezed(at.section.declaration)),
        lambda at: (at.place[0], squeezed(at.section.title)),
    ]
    left = []
    for was, now in matched(old, new, keys):
        if was and now:
            left += [(now, leftover) for leftover in _compare(members, was, now)]
        elif unpaired := was or now:
            section, own = unpaired.section, {unpaired.link}
            lines = [section.declaration or section.title, *plain_lines(section.doc), *section.body]
            left.append((unpaired, Leftover("section", lines if was else [], lines if now else [], own, own)))
    return left


def _compare(members: MemberChanges, was: PageSection, now: PageSection) -> list[Leftover]:
    """Record the edits of one member's attributes, description and body.

    Return the differences in its cross-references and links, which other changes may explain.
    """
    draft, old, new, page = members.draft, was.section, now.section, now.link.page
    symbol, file = members.by_place.get(now.place), _defining_file(draft, now)
    regenerated = bool(draft.regenerated(page))

    def record(rule: Rule, diff: str) -> None:
        if diff:
            change = draft.record_edit(
                section_change(members, now, rule, diff), was.pair.paths + now.pair.paths
            )
            draft.index.add(change, {was.place, now.place})

    # The rules have already compared the declarations of symbols, so look for such a change first.
    before, after = _heading(old), _heading(new)
    if before != after and not regenerated:
        found = draft.index.at(now.place) or draft.index.at(new.title)
        if not found and before[1:] == after[1:] and symbol:
            found = draft.index.at(file or symbol.file or "")
        elif not found:
            record(ATTRIBUTES_CHANGED, unified(before, after, ignore_spaces=True))
        draft.attribute_to(found, was.pair, now.pair)
    if old.doc != new.doc and not members.has_compared(now.place, page):
        # A section that is no symbol may borrow its description. A definition takes that of its
        # declaration, and an unknown macro takes those of all that it declares.
        may_move = not symbol and (regenerated or not (old.doc and new.doc))
        record(
            DESCRIPTION_CHANGED, members.descriptions.diff(page, None, old.doc, new.doc, may_move=may_move)
        )
    # Versions of Doxygen differ on where a body begins and ends.
    if old.body != new.body and not (regenerated and file and not draft.index.at(file)):
        record(BODY_CHANGED, code_diff(old.body, new.body, regenerated))
    return section_leftovers(old, new, regenerated)


def section_change(members: MemberChanges, at: PageSection, rule: Rule, diff: str | None = None) -> Change:
    """Return a change to one part of a member's documentation, such as its body, named after the member."""
    symbol, page = members.by_place.get(at.place), members.draft.summary_of(at.pair)
    scope = page.name if page.kind in (*CLASS_KINDS, "namespace") else ""
    title = qualified(scope, at.section.title) if at.section.title else page.name
    name = symbol.name if symbol and at.section.anchor else title
    file = (rule is BODY_CHANGED and _defining_file(members.draft, at)) or (symbol and symbol.file)
    return rule.change("page", name, diff=diff, file=file, page=at.link.address)


def _defining_file(draft: Draft, at: PageSection) -> str | None:
    """Return the source file that has the definition of a section's member, if the page links to it."""
    listing = draft.new.pages.get(at.section.defined_in or "")
    return listing.name if listing else None


def _heading(section: Section) -> list[str]:
    """Return a member's declaration, then its marks such as `explicit`, its value and its deprecation."""
    deprecation = [] if section.deprecated is None else [f"Deprecated: {section.deprecated}"]
    return [section.declaration, *section.labels, *section.value.splitlines(), *deprecation]
