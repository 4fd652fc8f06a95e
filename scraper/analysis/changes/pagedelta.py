"""How two versions of one page differ. It needs nothing but their bytes, so any process can work it out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from scraper.analysis.changes.outline import Item, Role, Section, details, lines_of, links_in, outline
from scraper.analysis.changes.textdiff import squeezed, unified
from scraper.doxygen.api.markup import decoded, text_of

Part = Literal["frame", "main", "prototype", "description", "body"]

_MOST_PAIRS = 10_000
_TITLED = re.compile(r'href="([^"<>]*+)" title="([^"<>]*+)"')


class Edit(NamedTuple):
    """The page's own words changed, or else (`is_markup`) only what is around them. Anchors are the new.

    `links` are those that only one side has, and `retitled` those whose tooltip changed.
    """

    part: Part
    anchor: str
    title: str
    diff: str
    is_markup: bool = False
    links: tuple[str, ...] = ()
    retitled: tuple[str, ...] = ()


class Restated(NamedTuple):
    """An item came, went or changed. `links` are those that only one side has, `shared` the others.

    `anchor` and `title` are of the section that holds it, if any.
    """

    role: Role
    key: str
    links: tuple[str, ...]
    old: list[str]
    new: list[str]
    anchor: str = ""
    title: str = ""
    shared: tuple[str, ...] = ()


class PageDelta(NamedTuple):
    edits: list[Edit]
    restated: list[Restated]


def page_delta(old: bytes, new: bytes, is_index: bool, regenerated: bool) -> PageDelta:
    """Where another Doxygen `regenerated` the page, only its words count: no markup, links or spacing."""
    was, now = (outline(decoded(page), is_index=is_index) for page in (old, new))
    delta = _Delta(regenerated)
    if old and new:
        delta.compare("frame", was.frame, now.frame)
    delta.compare("main", was.main, now.main)
    for old_section, new_section in _paired(was.sections, now.sections):
        delta.compare_sections(old_section, new_section)
    delta.compare_items(was.items, now.items)
    return PageDelta(delta.edits, delta.restated)


def _paired(old: list[Section], new: list[Section]) -> Iterator[tuple[Section | None, Section | None]]:
    """An anchor is a hash of the declaration, so sections that lost theirs are paired by likeness."""
    same = set(old) & set(new)
    by_title: dict[str, tuple[list[Section], list[Section]]] = defaultdict(lambda: ([], []))
    for side, sections in enumerate((old, new)):
        for section in sections:
            if section not in same:
                by_title[squeezed(section.title)][side].append(section)
    for gone, come in by_title.values():
        if len(gone) * len(come) > _MOST_PAIRS:
            gone.sort()
            come.sort()
        elif gone and come and len(gone) + len(come) > 2:
            yield from _most_alike(gone, come)
        while gone or come:
            yield gone.pop() if gone else None, come.pop() if come else None


def _most_alike(gone: list[Section], come: list[Section]) -> Iterator[tuple[Section, Section]]:
    """Takes the pairs out of the two lists."""
    words = {s: set(text_of(s.markup.partition('class="memdoc"')[0]).split()) for s in (*gone, *come)}
    ranked = sorted(
        (was.anchor != now.anchor, len(words[was] ^ words[now]), abs(old_place - new_place), was, now)
        for old_place, was in enumerate(gone)
        for new_place, now in enumerate(come)
    )
    for *_, was, now in ranked:
        if was in gone and now in come:
            gone.remove(was)
            come.remove(now)
            yield was, now


def _only_one_has(old: str, new: str) -> tuple[str, ...]:
    was, now = Counter(links_in(old)), Counter(links_in(new))
    return tuple((now - was) + (was - now))


def _alike_in_all_versions(lines: list[str]) -> list[str]:
    """Some call a specialisation a template, and some print the brief description twice."""
    lines = [line.replace(" Template Reference", " Reference") for line in lines]
    return [line for line, after in pairwise([*lines, ""]) if len(line) < 20 or not after.startswith(line)]


def _retitled(old: str, new: str) -> tuple[str, ...]:
    return tuple(sorted({href for href, _ in set(_TITLED.findall(old)) ^ set(_TITLED.findall(new))}))


class _Delta:
    def __init__(self, regenerated: bool) -> None:
        self.regenerated = regenerated
        self.edits: list[Edit] = []
        self.restated: list[Restated] = []

    def compare(self, part: Part, old: str, new: str, anchor: str = "", title: str = "") -> None:
        if old == new:
            return
        was, now = lines_of(old), lines_of(new)
        if part == "prototype":
            was, now = [" ".join(was)], [" ".join(now)]
        if self.regenerated:
            was, now = _alike_in_all_versions(was), _alike_in_all_versions(now)
        if self.regenerated and squeezed("".join(was)) == squeezed("".join(now)):
            return
        if diff := unified(was, now, ignore_spaces=self.regenerated):
            self.edits.append(Edit(part, anchor, title, diff))
        elif diff := unified(*(list(filter(None, markup.split("\n"))) for markup in (old, new))):
            self.edits.append(
                Edit(part, anchor, title, diff, True, _only_one_has(old, new), _retitled(old, new))
            )

    def compare_sections(self, old: Section | None, new: Section | None) -> None:
        if old and new:
            was, now = details(old), details(new)
            if not self.regenerated:
                self.compare("prototype", was.prototype, now.prototype, new.anchor, new.title)
            self.compare("description", was.description, now.description, new.anchor, new.title)
            self.compare("body", was.body, now.body, new.anchor, new.title)
            self.compare_items(was.references, now.references, new.anchor, new.title)
        elif lone := old or new:
            parts = details(lone)
            lines = lines_of(parts.description + parts.body)
            # Versions differ on whether a brief description alone earns a section.
            if len(lines) > 1 or not self.regenerated:
                lines = [text_of(parts.prototype) or lone.title, *lines]
                sides = (lines, []) if old else ([], lines)
                self.restated.append(
                    Restated("section", f"#{lone.anchor}", (), *sides, lone.anchor, lone.title)
                )

    def compare_items(self, old: list[Item], new: list[Item], anchor: str = "", title: str = "") -> None:
        if old == new:
            return
        was, now = self._counted(old), self._counted(new)
        by_key: dict[tuple[Role, str], list[str]] = defaultdict(lambda: ["", ""])
        for side, (items, surplus) in enumerate(((old, was - now), (new, now - was))):
            for item in items:
                if surplus[identity := self._identity(item)] > 0:
                    surplus[identity] -= 1
                    by_key[item.role, item.key][side] += item.markup + "\n"
        for (role, key), (gone, come) in by_key.items():
            before, after = (
                markup.splitlines() if role == "area" else lines_of(markup) for markup in (gone, come)
            )
            shared = tuple(sorted(set(links_in(gone)) & set(links_in(come))))
            self.restated.append(
                Restated(role, key, _only_one_has(gone, come), before, after, anchor, title, shared)
            )

    def _counted(self, items: list[Item]) -> Counter[str]:
        return Counter(map(self._identity, items))

    def _identity(self, item: Item) -> str:
        if not self.regenerated:
            return item.markup
        return item.key.rpartition(".")[0] if item.role == "area" else squeezed(text_of(item.markup))
