"""Puts the symbols, files and includes of a release, and their changes, into one form for `history`."""

from collections.abc import Iterator
from typing import NamedTuple

from scraper.changes.generators import Regeneration
from scraper.changes.header_folders import are_of_different_kinds
from scraper.changes.includes import include_changes
from scraper.changes.records import Change
from scraper.changes.source_files import compare_source_files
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
    line: int | None = None


class Step(NamedTuple):
    """One change between two releases, with the symbols, files or includes that it concerns in each of them.

    The first item of `old` or `new` is the subject of the change, and the others are contained in it.
    `is_ignored` says that the project's settings leave the change out.
    """

    change: Change
    old: list[Occurrence]
    new: list[Occurrence]
    is_ignored: bool = False


class Steps(NamedTuple):
    """The comparison of two releases.

    `pairs` has the old and the new form of each symbol, file or `#include` that is in both.
    """

    changes: list[Step]
    pairs: list[tuple[Occurrence, Occurrence]]


def occurrences(site: Site) -> Iterator[Occurrence]:
    """Yield every symbol, source file and `#include` of a site."""
    yield from map(of_symbol, site.symbols)
    yield from map(_of_file, site.source_files)
    yield from map(_of_include, site.includes)


def steps(old: Site, new: Site) -> Steps:
    """Compare the symbols, files and includes of two releases, with the same functions that `diff` uses."""
    regeneration = Regeneration(old, new)
    symbols, files = symbol_changes(old, new, regeneration), compare_source_files(old, new, regeneration)
    changes = [
        Step(c, list(map(of_symbol, was)), list(map(of_symbol, now))) for c, was, now in symbols.changes
    ]
    pairs = [(of_symbol(was), of_symbol(now)) for was, now in symbols.pairs]
    if are_of_different_kinds(old, new):
        return Steps([], pairs)
    for change, row in include_changes(old, new, files):
        seen = [_of_include(row)]
        changes.append(Step(change, [], seen) if change.new else Step(change, seen, []))
    paths = {was.file: now.file for was, now, _ in files if was and now}
    kept = {(row.file, row.include): row for row in new.includes}
    for row in old.includes:
        if same := kept.get((paths.get(row.file, ""), row.include)):
            pairs.append((_of_include(row), _of_include(same)))
    for was, now, file_change in files:
        before, after = ([_of_file(file)] if file else [] for file in (was, now))
        pairs += zip(before, after, strict=False)
        if file_change:
            changes.append(Step(file_change, before, after))
    return Steps(changes, pairs)


def of_symbol(symbol: Member) -> Occurrence:
    return Occurrence(
        symbol.name,
        symbol.kind,
        symbol.signature,
        symbol.link.address,
        symbol.file,
        symbol.deprecated,
        symbol.line,
    )


def _of_file(file: SourceFile) -> Occurrence:
    return Occurrence(file.file, "file", "", file.home, file.file)


def _of_include(row: Include) -> Occurrence:
    return Occurrence(row.file, "include", f"#include {row.include}", row.page, row.file)
