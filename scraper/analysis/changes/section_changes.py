"""Records what differs in the details of members, beyond their declarations: above all, their bodies."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from scraper.analysis.changes.description_diffs import Descriptions
from scraper.analysis.changes.draft import Draft
from scraper.analysis.changes.member_changes import MemberChanges, address
from scraper.analysis.changes.page_texts import summary_of
from scraper.analysis.changes.pagedelta import PageDelta, Repeat, section_repeats
from scraper.analysis.changes.pairing import FilePair, matched
from scraper.analysis.changes.textdiff import code_diff, unified
from scraper.analysis.changes.topics import Place, topic
from scraper.cxx.spacing import squeezed
from scraper.model.changes import Change
from scraper.model.links import Link
from scraper.model.markdown import plain_lines
from scraper.model.pages import Section
from scraper.model.qualified import qualified
from scraper.model.symbols import CLASS_KINDS


class Located(NamedTuple):
    """A section, and the page that has it."""

    pair: FilePair
    path: str
    section: Section

    @property
    def place(self) -> Place:
        return topic(self.path), self.section.anchor


class SectionChanges:
    def __init__(
        self,
        draft: Draft,
        members: MemberChanges,
        descriptions: Descriptions,
    ) -> None:
        self._draft = draft
        self._members = members
        self._descriptions = descriptions

    def record(self, deltas: dict[FilePair, PageDelta]) -> list[tuple[Located, list[Repeat]]]:
        """Gives what is left to account for: the sections on one side only, and the cross-references."""
        old, new = (
            [
                Located(pair, pair[side] or "", section)
                for pair, delta in deltas.items()
                for section in delta.sections[side]
            ]
            for side in (0, 1)
        )
        new_places = self._members.new_places
        keys: list[Callable[[int, Located], Hashable]] = [
            lambda side, at: at.place if side else new_places.get(at.place, at.place),
            lambda _, at: (at.place[0], squeezed(at.section.declaration)),
            lambda _, at: (at.place[0], squeezed(at.section.title)),
        ]
        left = []
        for was, now in matched(old, new, keys):
            if was and now:
                left.append((now, self._compare(was, now)))
            elif lone := was or now:
                section, own = lone.section, {Link(lone.path, lone.section.anchor)}
                lines = [section.declaration or section.title, *plain_lines(section.doc), *section.body]
                left.append((lone, [Repeat("section", lines if was else [], lines if now else [], own, own)]))
        return left

    def _compare(self, was: Located, now: Located) -> list[Repeat]:
        draft, members, old, new = self._draft, self._members, was.section, now.section
        regenerated = bool(draft.regenerated(now.path))
        if not regenerated:
            self._compare_headings(was, now)
        if old.doc != new.doc and not members.has_compared(now.place, now.path):
            # What is no symbol may borrow its words: a definition those of its declaration, and an unknown
            # macro those of all that it declares.
            may_move = now.place not in members.by_place and (regenerated or not (old.doc and new.doc))
            diff = self._descriptions.diff(now.path, None, old.doc, new.doc, may_move=may_move)
            self._record("description", diff, was, now)
        # Versions of Doxygen differ on where a body begins and ends.
        file = self._defining_file(now)
        if old.body != new.body and not (regenerated and file and not draft.causes.listings.get(file)):
            self._record("body", code_diff(old.body, new.body, regenerated), was, now)
        return section_repeats(old, new, regenerated)

    def _compare_headings(self, was: Located, now: Located) -> None:
        """The declaration of a symbol has been compared with it, by its meaning."""
        draft, old, new = self._draft, was.section, now.section
        if (old.declaration, _attributes(old)) == (new.declaration, _attributes(new)):
            return
        symbol = self._members.by_place.get(now.place)
        causes = draft.causes.at.get(now.place) or draft.causes.named.get(new.title, [])
        if not causes and _attributes(old) == _attributes(new) and symbol:
            causes = draft.causes.listings.get(self._defining_file(now) or symbol.file, [])
        elif not causes:
            headings = ([section.declaration, *_attributes(section)] for section in (old, new))
            self._record("attributes", unified(*headings, ignore_spaces=True), was, now)
        for pair in (was.pair, now.pair):
            draft.put_down_to(causes, pair)

    def _defining_file(self, at: Located) -> str | None:
        listing = self._draft.new.pages.get(at.section.defined_in or "")
        return listing.name if listing else None

    def _record(self, part: str, diff: str, was: Located, now: Located) -> None:
        if diff:
            change = self.change_of(now, part)
            change.diff = diff
            change = self._draft.record_edit(change, [*was.pair.paths, *now.pair.paths])
            for place in {was.place, now.place}:
                self._draft.causes.at[place].append(change)

    def change_of(self, at: Located, part: str) -> Change:
        """A change to a part of the section, such as its body, named after its member."""
        symbol, page = self._members.by_place.get(at.place), summary_of(self._draft, at.pair)
        scope = page.name if page.kind in (*CLASS_KINDS, "namespace") else ""
        name = qualified(scope, at.section.title) if at.section.title else page.name
        return Change(
            subject="page",
            change="changed",
            rule=f"{part}-changed",
            name=symbol.name if symbol and at.section.anchor else name,
            file=(part == "body" and self._defining_file(at)) or (symbol.file if symbol else None),
            page=address(Link(at.path, at.section.anchor)),
        )


def _attributes(section: Section) -> list[str]:
    deprecation = [] if section.deprecated is None else [f"Deprecated: {section.deprecated}"]
    return [*section.labels, *section.value.splitlines(), *deprecation]
