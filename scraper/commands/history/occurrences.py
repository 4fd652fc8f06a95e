"""Puts the symbols, files and includes of a release, and their changes, into one form for `history`."""

from collections.abc import Iterator
from typing import NamedTuple

from scraper.changes.includes import include_changes
from scraper.changes.records import Change
from scraper.changes.rules.table import change_by, source_file_rule
from scraper.changes.symbols.compare import symbol_changes
from scraper.model.members import Member
from scraper.model.sourcefiles import Include, SourceFile
from scraper.sites.site import Site


class Occurrence(NamedTuple):
    """A symbol, source file or `#include` as one release shows it.

    `page` includes the anchor, if there is one. `deprecated` is the message of its deprecation, or None.
    """

    name: str
    kind: str
    signature: str
    page: str
    file: str | None
    deprecated: str | None = None


class Step(NamedTuple):
    """One change between two releases, with the symbols, files or includes that it concerns in each of them.

    The first item of `old` or `new` is the subject of the change, and the others are contained in it.
    """

    change: Change
    old: list[Occurrence]
    new: list[Occurrence]


class Steps(NamedTuple):
    """The comparison of two releases.

    `pairs` has the old and the new form of each symbol, file or `#include` that is in both.
    """

    changes: list[Step]
    pairs: list[tuple[Occurrence, Occurrence]]


def occurrences(site: Site) -> Iterator[Occurrence]:
    """Yield every symbol, source file and `#include` of a site."""
    yield from map(_of_symbol, site.symbols)
    yield from map(_of_file, site.source_files)
    yield from map(_of_include, site.includes)


def steps(old: Site, new: Site) -> Steps:
    """Compare the symbols, files and includes of two releases, with the same functions that `diff` uses."""
    symbols, includes = symbol_changes(old, new), include_changes(old, new)
    changes = [
        Step(c, list(map(_of_symbol, was)), list(map(_of_symbol, now))) for c, was, now in symbols.changes
    ]
    pairs = [(_of_symbol(was), _of_symbol(now)) for was, now in symbols.pairs]
    for change, row in includes.changes:
        seen = [_of_include(row)]
        changes.append(Step(change, [], seen) if change.new else Step(change, seen, []))
    paths = {was.file: now.file for was, now in includes.files if was and now}
    kept = {(row.file, row.include): row for row in new.includes}
    for row in old.includes:
        if same := kept.get((paths.get(row.file, ""), row.include)):
            pairs.append((_of_include(row), _of_include(same)))
    for was, now in includes.files:
        if was and now:
            pairs.append((_of_file(was), _of_file(now)))
        if not was or not now or was.file != now.file:
            changes.append(_file_step(was, now))
    return Steps(changes, pairs)


def _file_step(was: SourceFile | None, now: SourceFile | None) -> Step:
    """Return the change for a source file that was added, removed or moved."""
    old, new = ([_of_file(file)] if file else [] for file in (was, now))
    path = (old or new)[0].name
    rule = "page-renamed" if was and now else source_file_rule(path, "removed" if was else "added")
    paths = {"old": was.file, "new": now.file} if was and now else {}
    return Step(change_by(rule, "page", path, file=path, **paths), old, new)


def _of_symbol(symbol: Member) -> Occurrence:
    return Occurrence(
        symbol.name, symbol.kind, symbol.signature, symbol.link.address, symbol.file, symbol.deprecated
    )


def _of_file(file: SourceFile) -> Occurrence:
    return Occurrence(file.file, "file", "", file.home, file.file)


def _of_include(row: Include) -> Occurrence:
    return Occurrence(row.file, "include", f"#include {row.include}", row.page, row.file)
