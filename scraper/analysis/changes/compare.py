"""Two sites to a report. Causes are recorded first, so that what repeats them can be put down to them."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from functools import partial

from scraper.analysis.changes.description_diffs import Descriptions
from scraper.analysis.changes.draft import Draft
from scraper.analysis.changes.generators import note_generators
from scraper.analysis.changes.graph_changes import GraphChanges
from scraper.analysis.changes.include_changes import record_includes
from scraper.analysis.changes.member_changes import MemberChanges
from scraper.analysis.changes.missing import without_missing
from scraper.analysis.changes.other_files import record_files
from scraper.analysis.changes.page_texts import record_lone, record_renamed, record_texts, summary_of
from scraper.analysis.changes.pagedelta import PageDelta, PagesReader, page_delta
from scraper.analysis.changes.pairing import FilePair, pair_files
from scraper.analysis.changes.repeats import Repeats
from scraper.analysis.changes.section_changes import SectionChanges
from scraper.analysis.changes.symbol_changes import symbol_changes
from scraper.analysis.changes.topics import topic
from scraper.model.changes import Report
from scraper.model.filenames import is_generators_own
from scraper.model.site import Site

_DeltaMaker = Callable[..., Iterator[PageDelta]]
_PAGES_A_TASK = 8
# Pages of these kinds come and go with what they list.
_SUMMARY_KINDS = ("index", "folder", "member")


def compare(
    old: Site, new: Site, executor: Executor, read_pages: PagesReader, noise_rule: Callable[[str, str], str]
) -> Report:
    """`noise_rule` is given the paths of two files that are the same once normalized, and names the rule."""
    draft = Draft(old, new)
    pairs = pair_files(old, new)
    note_generators(draft, pairs)
    pairs = without_missing(draft, pairs)
    differing = _without_noise(draft, pairs, noise_rule)
    if old.is_doxygen or new.is_doxygen:
        make_deltas = partial(executor.map, partial(page_delta, read_pages), chunksize=_PAGES_A_TASK)
        differing = _record_documentation(draft, pairs, differing, make_deltas)
    record_files(draft, differing)
    return draft.report()


def _without_noise(
    draft: Draft, pairs: list[FilePair], noise_rule: Callable[[str, str], str]
) -> list[FilePair]:
    """Mark what the rules account for, and give the pairs that still differ."""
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
    draft: Draft, pairs: list[FilePair], differing: list[FilePair], make_deltas: _DeltaMaker
) -> list[FilePair]:
    """Gives the files that are neither pages nor graphs."""
    pages = [pair for pair in differing if _is_page(draft, pair)]
    lone = [p for p in pages if len(p.paths) == 1 and summary_of(draft, p).kind not in _SUMMARY_KINDS]
    # The workers read the pages while the declarations are compared here.
    working = _page_deltas(draft, pages, make_deltas)
    declared = symbol_changes(draft.old, draft.new)
    deltas = dict(working)

    descriptions = Descriptions(draft, deltas)
    members = MemberChanges(draft, descriptions)
    members.record(declared)
    record_includes(draft)
    record_renamed(draft, pages)
    record_lone(draft, deltas, lone)
    whole = draft.causes.whole
    for pair in {*lone, *(p for p in pages if len(p.paths) == 1 and whole.get(topic(p.path)))}:
        draft.put_down_to(whole.get(topic(pair.path), ()), pair)
        deltas.pop(pair, None)
    for pair, delta in deltas.items():
        record_texts(draft, members, descriptions, pair, delta)
    sections = SectionChanges(draft, members, descriptions)
    in_sections = sections.record(deltas)

    graphs = GraphChanges(draft)
    drawings = [pair for pair in differing if graphs.is_graph(pair)]
    handled = {*drawings, *pages}
    graphs.record(drawings, (pair for pair in pairs if pair not in handled))
    Repeats(draft, members, sections).account_for(deltas, in_sections)
    return [pair for pair in differing if pair not in handled]


def _page_deltas(
    draft: Draft, pages: list[FilePair], make_deltas: _DeltaMaker
) -> Iterator[tuple[FilePair, PageDelta]]:
    """A listing that only one side has is not read: it has nothing to be compared with."""
    read = [pair for pair in pages if len(pair.paths) == 2 or summary_of(draft, pair).kind != "listing"]
    deltas = make_deltas(
        [draft.old.page_source(pair.old) if pair.old else None for pair in read],
        [draft.new.page_source(pair.new) if pair.new else None for pair in read],
        [bool(draft.regenerated(pair.path)) for pair in read],
    )
    return zip(read, deltas, strict=True)


def _is_page(draft: Draft, pair: FilePair) -> bool:
    """Whether it is one of Doxygen's pages, in the same mode, on each side that has it."""
    sides = [(side, path) for side, path in zip((draft.old, draft.new), pair, strict=True) if path]
    modes = {side.raw_files[path].mode for side, path in sides}
    return len(modes) == 1 and all(path in side.pages for side, path in sides)
