"""Runs the steps that compare two sites, and returns the report.

The order matters. Edits are recorded first, so that the pages and graphs which only repeat an edit can be
attributed to it.
"""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial

from scraper.changes.draft import Draft
from scraper.changes.generators import Regeneration
from scraper.changes.graphs import GraphChanges
from scraper.changes.header_folders import are_of_different_kinds, is_header_folder
from scraper.changes.header_texts import record_header_texts
from scraper.changes.includes import record_includes
from scraper.changes.missing import without_missing
from scraper.changes.notes import notes_on_listings, notes_on_roots
from scraper.changes.other_files import record_files
from scraper.changes.pages.delta import PagesReader, decode_delta, encoded_delta
from scraper.changes.pages.leftovers import record_leftovers
from scraper.changes.pages.members import MemberChanges
from scraper.changes.pages.sections import record_sections
from scraper.changes.pages.texts import (
    needs_reading_alone,
    record_added_and_removed,
    record_renamed,
    record_source_files,
    record_texts,
)
from scraper.changes.pairing import FilePair, pair_files
from scraper.changes.records import Report
from scraper.changes.source_files import compare_source_files
from scraper.changes.symbols.compare import symbol_changes
from scraper.doxygen.filenames import is_generators_own
from scraper.sites.site import Site

_PAGES_A_TASK = 16
_DIFFERENT_KINDS = "one side is Doxygen's pages, and the other is a folder of headers"


def compare(
    old: Site, new: Site, executor: Executor, read_pages: PagesReader, noise_rule: Callable[[str, str], str]
) -> Report:
    """Return the report of all that differs between two sites.

    `noise_rule` takes the paths of two files that differ only in noise, such as a build date, and returns the
    name of the rule that removes that noise.
    """
    pairs = pair_files(old, new)
    draft = Draft(old, new, Regeneration(old, new, pairs))
    if are_of_different_kinds(old, new):
        draft.mark_unknown([*old.raw_files, *new.raw_files], _DIFFERENT_KINDS)
        return draft.report()
    pairs = without_missing(draft, pairs)
    differing = _without_noise(draft, pairs, noise_rule)
    if old.is_doxygen or new.is_doxygen:
        differing = _record_documentation(draft, pairs, differing, executor, read_pages)
    elif (is_header_folder(old) or is_header_folder(new)) and not (old.shows_no_code or new.shows_no_code):
        differing = _record_headers(draft, differing)
    record_files(draft, differing)
    draft.notes += [*notes_on_roots(old, new), *notes_on_listings(old, new)]
    return draft.report()


def _without_noise(
    draft: Draft, pairs: list[FilePair], noise_rule: Callable[[str, str], str]
) -> list[FilePair]:
    """Mark the files that differ only in noise, such as build dates, and return those that differ in more."""
    old, new = draft.old.raw_files, draft.new.raw_files
    for path, file in (*old.items(), *new.items()):
        if file.rule and not file.place:
            draft.mark_noise([path], file.rule)
    differing = []
    for pair in pairs:
        was, now = old.get(pair.old or ""), new.get(pair.new or "")
        if pair.old == pair.new and was and now and (was.blob, was.mode) == (now.blob, now.mode):
            continue
        generator_rule = draft.regenerated(pair.path)
        if was and now and (was.digest, was.mode, was.place) == (now.digest, now.mode, now.place):
            draft.mark_noise(pair.paths, now.rule or was.rule or noise_rule(pair.paths[0], pair.path))
            continue
        if generator_rule:
            draft.mark_noise(pair.paths, generator_rule)
        if not (generator_rule and is_generators_own(pair.path)):
            differing.append(pair)
    return differing


def _record_documentation(
    draft: Draft,
    pairs: list[FilePair],
    differing: list[FilePair],
    executor: Executor,
    read_pages: PagesReader,
) -> list[FilePair]:
    """Record the changes of symbols, includes, pages and graphs. Return the other files that differ."""
    pages = [pair for pair in differing if _is_page(draft, pair)]
    read = [pair for pair in pages if all(pair) or needs_reading_alone(draft, pair)]
    working = executor.map(
        partial(encoded_delta, read_pages),
        [draft.old.page_source(pair.old) if pair.old else None for pair in read],
        [draft.new.page_source(pair.new) if pair.new else None for pair in read],
        [bool(draft.regenerated(pair.path)) for pair in read],
        chunksize=_PAGES_A_TASK,
    )
    # The workers read the pages while the datasets are compared here.
    declared, graphs = symbol_changes(draft.old, draft.new, draft.regeneration), GraphChanges(draft)
    files = compare_source_files(draft.old, draft.new, draft.regeneration)
    record_includes(draft, files)
    drawings = [pair for pair in differing if graphs.is_graph(pair)]
    handled = {*drawings, *pages}
    deltas = dict(zip(read, map(decode_delta, working), strict=True))

    members = MemberChanges(draft, deltas, files)
    members.record(declared)
    record_source_files(draft, files)
    record_renamed(draft, filter(all, pages))
    for pair in record_added_and_removed(draft, deltas, [pair for pair in pages if not all(pair)]):
        deltas.pop(pair, None)
    for pair, delta in deltas.items():
        record_texts(members, pair, delta)
    in_sections = record_sections(members, deltas)
    graphs.record(drawings, (pair for pair in pairs if pair not in handled))
    record_leftovers(members, deltas, in_sections)
    return [pair for pair in differing if pair not in handled]


def _record_headers(draft: Draft, differing: list[FilePair]) -> list[FilePair]:
    """Record the changes of symbols, includes and code in two folders of headers. Return the other files."""
    old, new = draft.old, draft.new
    files = compare_source_files(old, new, draft.regeneration)
    MemberChanges(draft, {}, files).record(symbol_changes(old, new, draft.regeneration))
    record_includes(draft, files)
    record_source_files(draft, files)
    record_header_texts(draft, files)
    was, now = ({row.file for row in side.source_files} for side in (old, new))
    # A file may have been paired with a header by its content alone.
    others = (FilePair(None if a in was else a, None if b in now else b) for a, b in differing)
    return [pair for pair in others if any(pair)]


def _is_page(draft: Draft, pair: FilePair) -> bool:
    """Tell whether a file is a Doxygen page in each release that has it, and kept its git file mode."""
    sides = [(side, path) for side, path in zip((draft.old, draft.new), pair, strict=True) if path]
    modes = {side.raw_files[path].mode for side, path in sides}
    return len(modes) == 1 and all(path in side.pages for side, path in sides)
