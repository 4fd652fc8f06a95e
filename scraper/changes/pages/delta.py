"""Finds how two versions of one page differ. It needs only those two, so it can run in a worker process."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec import msgpack

from scraper.changes.textdiff import code_diff
from scraper.cxx.spacing import squeezed
from scraper.formats.markdown import escaped, links, plain_lines
from scraper.grouping import grouped, side_by_side
from scraper.model.links import Link, stem_of
from scraper.model.pages import Mention, Page, Section
from scraper.sites.site import PageSource

# A function that parses two versions of a page. It may leave out the parts that both versions share, or
# if its last argument is true, that have the same words.
PagesReader = Callable[[PageSource | None, PageSource | None, bool], tuple[Page | None, Page | None]]

_NAME = re.compile(r"\w++")


class Leftover(NamedTuple):
    """A difference in something that a page only repeats from elsewhere, such as an entry of an index.

    `kind` is the kind of `Mention`, or `section` or `link`. `old` and `new` are its lines of text in each
    version. `targets` are the pages and anchors that it is about, and `links` are its links that only one
    version has.
    """

    kind: str
    old: list[str]
    new: list[str]
    targets: set[Link]
    links: set[Link]


class PageDelta(NamedTuple):
    """All that differs between two versions of one page.

    `frame` is a diff of the header and footer, and `listing` one of the source text. `texts`, `groups` and
    `sections` have an old and a new value. `texts` is the Markdown that belongs to no member, `groups` that
    of the author's groups of members, and `sections` are the details of members that the other version lacks
    or has otherwise. A page `is_reordered` if it lists the same things in another order. `names` are the
    identifiers in the page's code, if that code is the same in both versions.
    """

    frame: str
    listing: str
    texts: tuple[str, str]
    groups: tuple[str, str]
    sections: tuple[list[Section], list[Section]]
    leftovers: list[Leftover]
    is_reordered: bool
    names: set[str]


decode_delta = msgpack.Decoder(PageDelta).decode


def encoded_delta(
    read_pages: PagesReader, before: PageSource | None, after: PageSource | None, regenerated: bool
) -> bytes:
    """Read two versions of a page, and return their `PageDelta` as msgpack, which is quicker than a pickle.

    `before` or `after` is None if that release lacks the page. `regenerated` says that the site was built
    differently, as by another Doxygen. Then only words are compared, and links are not.
    """
    old, new = (
        page or Page(path="", kind="index", name="", title="")
        for page in read_pages(before, after, regenerated)
    )
    was, now = list(_mentions(old)), list(_mentions(new))
    old_code, new_code = (page.listing.lines if page.listing else [] for page in (old, new))
    delta = PageDelta(
        frame=code_diff(old.frame, new.frame, regenerated) if before and after else "",
        listing=code_diff(old_code, new_code, regenerated),
        texts=(_own_text(old), _own_text(new)),
        groups=(_member_groups(old), _member_groups(new)),
        sections=(_lacking(old.sections, new.sections), _lacking(new.sections, old.sections)),
        leftovers=[*_changed_mentions(was, now, regenerated), *_relinked(old.doc, new.doc, regenerated)],
        is_reordered=was != now and Counter(was) == Counter(now),
        names=_names(new) if not regenerated and (old.rows, old_code) == (new.rows, new_code) else set(),
    )
    return msgpack.encode(delta)


def section_leftovers(old: Section, new: Section, regenerated: bool) -> list[Leftover]:
    """Return the differences in a member's cross-references, and in the links of its description."""
    return [
        *_changed_mentions(old.mentions, new.mentions, regenerated),
        *_relinked(old.doc, new.doc, regenerated),
    ]


def _own_text(page: Page) -> str:
    """Return the Markdown of a page that belongs to no member, with the title if the author wrote that."""
    has_title = page.kind in ("prose", "group") and not page.is_excerpt
    return f"{escaped(page.title)}\n\n{page.doc}" if has_title else page.doc


def _member_groups(page: Page) -> str:
    titles = sorted({row.group for row in page.rows if row.group} | page.member_groups.keys())
    return "\n\n".join(f"{escaped(title)}\n\n{page.member_groups.get(title, '')}" for title in titles)


def _names(page: Page) -> set[str]:
    code = [*(row.signature for row in page.rows), *(page.listing.lines if page.listing else ())]
    return set(_NAME.findall(" ".join(code)))


def _lacking(sections: list[Section], others: list[Section]) -> list[Section]:
    """Return the sections that have no equal among the others."""
    by_anchor = grouped(others, lambda other: other.anchor)
    return [section for section in sections if section not in by_anchor[section.anchor]]


def _mentions(page: Page) -> Iterator[Mention]:
    """Yield all that a page repeats from elsewhere, with its summary rows and its includes."""
    for row in page.rows:
        access = "" if row.access == "public" else f"{row.access} "
        yield Mention("row", f"{access}{row.signature}\n{row.brief or ''}", Link(row.page, row.anchor))
    for include, target in page.includes:
        yield Mention("include", f"#include {include}", Link(target) if target else None)
    yield from page.mentions


def _changed_mentions(old: list[Mention], new: list[Mention], regenerated: bool) -> Iterator[Leftover]:
    """Yield the differences in what a page repeats from other pages, such as index entries and tooltips.

    There is one for each link target whose text differs, and one for each text whose link target changed.
    """
    shared = set(old) & set(new)
    gone, come = ([item for item in items if item not in shared] for items in (old, new))
    words = {id(item): _words(item) for item in (*gone, *come)}
    kept_words = {words[id(item)] for item in gone} & {words[id(item)] for item in come}
    if regenerated:
        gone, come = ([item for item in items if words[id(item)] not in kept_words] for items in (gone, come))

    def subject(item: Mention) -> object:
        return words[id(item)] if words[id(item)] in kept_words else (item.kind, item.target or item.text)

    for before, after in side_by_side(gone, come, subject).values():
        old_links, new_links = (
            {link for item in items for link in (item.target, *item.links) if link}
            for items in (before, after)
        )
        old_lines, new_lines = (
            [line for item in items for line in item.text.splitlines() if line] for items in (before, after)
        )
        targets = {item.target for item in (*before, *after) if item.target}
        yield Leftover((before or after)[0].kind, old_lines, new_lines, targets, old_links ^ new_links)


def _words(item: Mention) -> tuple[str, str]:
    """Return the kind and the words of an item that a page repeats from elsewhere, such as an index entry.

    An area of an image map may have no words, so the name of the page that it links to stands in.
    """
    return item.kind, squeezed(item.text) or stem_of(item.target.page if item.target else "")


def _relinked(old: str, new: str, regenerated: bool) -> Iterator[Leftover]:
    """Yield the links that differ between two versions of a description, if its words are the same.

    Doxygen turns a name into a link as soon as something of that name is documented.
    """
    if old != new and not regenerated and plain_lines(old) == plain_lines(new):
        moved = {Link(*address.split("#", 1)) for address in {*links(old)} ^ {*links(new)}}
        yield Leftover("link", [], [], moved, moved)
