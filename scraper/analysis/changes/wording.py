"""Enters what pages say otherwise in their own words: descriptions, bodies, listings and prose."""

from collections import defaultdict
from collections.abc import Iterable

from scraper.analysis.changes.conventions import Topic, topic
from scraper.analysis.changes.ledger import Ledger
from scraper.analysis.changes.outline import lines_of, outline
from scraper.analysis.changes.pagedelta import Edit, PageDelta
from scraper.analysis.changes.pairing import Pair
from scraper.analysis.changes.textdiff import squeezed, unified
from scraper.doxygen.api.headings import Heading, read_heading
from scraper.doxygen.api.markup import decoded
from scraper.model.changes import Change, Verb
from scraper.model.links import site_of, stem_of
from scraper.model.qualified import qualified
from scraper.model.site import Site
from scraper.model.symbols import Symbol

SOURCE = "source"
_NOUNS = {"file": "source file", "source": "source file", "other": "page"}
_PART_WORDS = {"prototype": "attributes", "description": "description", "body": "body"}


class PageChanges:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        members = (*ledger.old.symbols, *ledger.new.symbols)
        self._names = {(topic(m.page), m.anchor): m.name for m in members}
        self._reworded: set[tuple[Topic, str]] = set()

    def heading(self, pair: Pair) -> Heading:
        side = self._ledger.new if pair.new else self._ledger.old
        heading = read_heading(pair.path, side.read(pair.path))
        return heading._replace(name=heading.name or pair.path)

    def member_name(self, pair: Pair, anchor: str, title: str) -> str:
        if name := self._names.get((topic(pair.path), anchor)):
            return name
        heading = self.heading(pair)
        if not title:
            return heading.name
        return qualified(heading.name if heading.kind not in ("file", "group", "other") else "", title)

    def enter_lone(self, pairs: list[Pair]) -> None:
        """Pages that only one side has. A file's page and its listing are one entry."""
        for pair in sorted(pairs, key=lambda pair: len(pair.path)):
            about = topic(pair.path)
            if self._ledger.explain(pair, self._ledger.came_or_went.get(about, ())):
                continue
            verb: Verb = "added" if pair.new else "removed"
            heading = self.heading(pair)
            change = Change(subject="page", change=verb, name=heading.name)
            change.detail = _NOUNS.get(heading.kind, heading.kind)
            if heading.kind in ("other", "group"):
                lines = _own_words(self._ledger.new if pair.new else self._ledger.old, pair.path)
                change.diff = (unified([], lines) if pair.new else unified(lines, [])) or None
            entry = self._ledger.record(change, pair.paths, apart=about)
            self._ledger.came_or_went[about].append(entry)

    def enter_renamed(self, pairs: list[Pair]) -> None:
        """A file's page and its listing are one entry."""
        ledger = self._ledger
        for pair in sorted(pairs, key=lambda pair: len(pair.path)):
            if ledger.explain(pair, ledger.came_or_went.get(topic(pair.path), ())):
                continue
            name = self.heading(pair).name
            change = Change(subject="page", change="renamed", name=name, old=pair.old, new=pair.new)
            entry = ledger.record(change, pair.paths)
            for path in pair.paths:
                ledger.came_or_went[topic(path)].append(entry)

    def enter_edits(self, pair: Pair, delta: PageDelta) -> None:
        ledger, about = self._ledger, topic(pair.path)
        by_member: dict[tuple[str, str], list[Edit]] = defaultdict(list)
        for edit in delta.edits:
            if edit.is_markup:
                continue
            if edit.part == "frame":
                ledger.gather("page", "Header and footer", "text", edit.diff, pair.paths)
            elif edit.part == "main":
                heading = self.heading(pair)
                detail = {"source": SOURCE, "other": "text"}.get(heading.kind, "description")
                change = Change(
                    subject="page", change="changed", name=heading.name, detail=detail, diff=edit.diff
                )
                ledger.described[about].append(ledger.record(change, pair.paths))
            elif edit.part != "prototype" or not ledger.explain(
                pair, ledger.at_anchor.get((about, edit.anchor), ())
            ):
                by_member[edit.anchor, edit.title].append(edit)
        for (anchor, title), edits in by_member.items():
            detail = " and ".join(dict.fromkeys(_PART_WORDS[edit.part] for edit in edits))
            diff = "\n".join(edit.diff for edit in edits)
            name = self.member_name(pair, anchor, title)
            change = Change(subject="page", change="changed", name=name, detail=detail, diff=diff)
            ledger.at_anchor[about, anchor].append(ledger.record(change, pair.paths))
            if any(edit.part == "description" for edit in edits):
                self._reworded.add((about, anchor))

    def enter_briefs(self, redeclared: Iterable[tuple[Symbol, Symbol]]) -> None:
        """A member with only a brief description may have no section in which to see it change."""
        ledger = self._ledger
        before = {_same(member): member for member in ledger.old.symbols if member.anchor}
        kept = ((before[key], m) for m in ledger.new.symbols if (key := _same(m)) in before)
        for was, now in (*kept, *redeclared):
            if was.brief == now.brief or not now.anchor:
                continue
            place = topic(now.page), now.anchor
            if place in self._reworded or squeezed(was.brief or "") == squeezed(now.brief or ""):
                continue
            if ledger.regenerated(now.page) and not (was.brief and now.brief):
                continue  # versions differ on which descriptions are inherited
            diff = unified(*([brief] if brief else [] for brief in (was.brief, now.brief)))
            change = Change(subject="page", change="changed", name=now.name, detail="description", diff=diff)
            ledger.at_anchor[place].append(ledger.record(change, [was.page, now.page]))


def _same(member: Symbol) -> tuple[str, str, str, str]:
    return site_of(member.page), stem_of(member.page), member.name, member.signature.replace(" ", "")


def _own_words(side: Site, path: str) -> list[str]:
    return lines_of(outline(decoded(side.read(path)), is_index=False).main)
