"""Two sides to a report. Causes are entered first, so that their echoes can be put down to them."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from scraper.analysis.changes.attribution import Echoes
from scraper.analysis.changes.conventions import Topic, identity, is_generators_own, is_index, is_page
from scraper.analysis.changes.graphs import GraphChanges
from scraper.analysis.changes.interface import enter_includes, enter_members
from scraper.analysis.changes.ledger import Ledger
from scraper.analysis.changes.other_files import enter_file
from scraper.analysis.changes.pagedelta import PageDelta
from scraper.analysis.changes.pairing import Pair, generators, linked_but_absent, pair_files
from scraper.analysis.changes.wording import PageChanges
from scraper.doxygen.noise.page_rules import is_doxygen_page
from scraper.gitobjects import EXECUTABLE, FILE
from scraper.model.changes import Report
from scraper.model.links import site_of, stem_of
from scraper.model.site import Site
from scraper.text import some_of

PageJob = tuple[bytes, bytes, bool, bool]
# Works out the deltas of pages, in order, in whatever processes it likes.
DeltaMaker = Callable[[Iterable[PageJob]], Iterable[PageDelta]]


def compare(old: Site, new: Site, make_deltas: DeltaMaker) -> Report:
    pairs = pair_files(old, new)
    rebuilt, notes = _rebuilt_sites(old, new, pairs) if old.is_doxygen and new.is_doxygen else (set(), [])
    ledger = Ledger(old, new, rebuilt)
    ledger.notes += [*notes, *(f"{side.name} is partial." for side in (old, new) if not side.complete)]
    pairs = _without_doubtful(ledger, pairs)
    differing = [pair for pair in pairs if _differs(old, new, pair)]
    if old.is_doxygen or new.is_doxygen:
        differing = _enter_documentation(ledger, pairs, differing, make_deltas)
    for pair in differing:
        enter_file(ledger, pair)
    return ledger.report()


def _differs(old: Site, new: Site, pair: Pair) -> bool:
    if not pair.old or not pair.new:
        return True
    was, now = old.raw_files[pair.old], new.raw_files[pair.new]
    if pair.old == pair.new and was[:2] == now[:2]:
        return False
    return was.digest != now.digest or was.mode != now.mode or _name(was.place) != _name(now.place)


def _name(place: str | None) -> object:
    return identity(place) if place and is_page(place) else place


def _enter_documentation(
    ledger: Ledger, pairs: list[Pair], differing: list[Pair], make_deltas: DeltaMaker
) -> list[Pair]:
    """Returns the files that are neither pages nor graphs."""
    graphs, pages = GraphChanges(ledger), PageChanges(ledger)
    differing = [p for p in differing if not (ledger.regenerated(p.path) and is_generators_own(p.path))]
    drawings = [pair for pair in differing if graphs.is_graph(pair)]
    written = [pair for pair in differing if _is_doxygens_page(ledger, pair)]
    moved = [
        p for p in written if p.old and p.new and stem_of(p.old) != stem_of(p.new) and not is_index(p.path)
    ]
    compared = [pair for pair in written if (pair.old and pair.new) or is_index(pair.path)]

    redeclared = enter_members(ledger)
    enter_includes(ledger, {identity(pair.paths[0]): identity(pair.path) for pair in moved})
    pages.enter_renamed(moved)
    pages.enter_lone([pair for pair in written if len(pair.paths) == 1 and not is_index(pair.path)])
    compared = [p for p in compared if len(p.paths) == 2 or not _goes_with_its_topic(ledger, p)]
    deltas = list(zip(compared, make_deltas(_page_jobs(ledger, compared)), strict=True))
    for pair, delta in deltas:
        pages.enter_edits(pair, delta)
    pages.enter_briefs(redeclared)
    handled = {*drawings, *written}
    graphs.enter(drawings, (pair for pair in pairs if pair not in handled))
    echoes = Echoes(ledger, pages)
    for pair, delta in deltas:
        echoes.enter(pair, delta)
    return [pair for pair in differing if pair not in handled]


def _goes_with_its_topic(ledger: Ledger, pair: Pair) -> bool:
    return ledger.explain(pair, ledger.causes_at(pair.path, ""))


def _is_doxygens_page(ledger: Ledger, pair: Pair) -> bool:
    if not is_page(pair.path):
        return False
    sides = [(side, path) for side, path in zip((ledger.old, ledger.new), pair, strict=True) if path]
    modes = {side.raw_files[path].mode for side, path in sides}
    side, path = sides[-1]
    return modes in ({FILE}, {EXECUTABLE}) and is_doxygen_page(side.read(path))


def _page_jobs(ledger: Ledger, pairs: Sequence[Pair]) -> Iterator[PageJob]:
    for pair in pairs:
        old = ledger.old.read(pair.old) if pair.old else b""
        new = ledger.new.read(pair.new) if pair.new else b""
        yield old, new, is_index(pair.path), ledger.regenerated(pair.path)


def _without_doubtful(ledger: Ledger, pairs: list[Pair]) -> list[Pair]:
    """What a side lacks without saying that it is gone is unknown, and so is all that it declares."""
    reasons: dict[str, str] = {}
    for index, (side, other) in enumerate(((ledger.old, ledger.new), (ledger.new, ledger.old))):
        lacking = [pair.path for pair in pairs if not pair[index]]
        absent: set[Topic] = set()
        if side.is_doxygen and not side.excerpt:
            present = {identity(path) for path in side.raw_files if is_page(path)}
            absent = {identity(member.page) for member in side.symbols} - present
            absent |= linked_but_absent(side, [path for path in lacking if is_page(path)]) - present
        if side.complete:
            reason = f"{side.name} links to a page that it lacks"
            if absent:
                ledger.notes.append(f"{reason}: {some_of(sorted(stem for _, stem in absent), 3)}.")
            lacking = [path for path in lacking if is_page(path) and identity(path) in absent]
        else:
            reason = f"{side.name} is partial, and lacks the file"
            lacking += [path for path in other.raw_files if path not in side.raw_files]
        ledger.missing |= dict.fromkeys(absent, reason)
        reasons |= dict.fromkeys(lacking, reason) | side.unreadable
    for path, reason in reasons.items():
        ledger.doubt([path], reason)
        if is_page(path):
            ledger.missing.setdefault(identity(path), reason)
    return [pair for pair in pairs if pair.old not in reasons and pair.new not in reasons]


def _rebuilt_sites(old: Site, new: Site, pairs: list[Pair]) -> tuple[set[str], list[str]]:
    """The sites whose markup differs throughout, and the notes that say why."""
    versions = generators(old, new, pairs)
    notes = [
        f"The generator changed from Doxygen {was} to {now}." for was, now in sorted(set(versions.values()))
    ]
    moved = [
        (was, now)
        for was, now in pairs
        if was and now and was != now and is_page(now) and identity(was) == identity(now)
    ]
    endings = {(was.rpartition(".")[2], now.rpartition(".")[2]) for was, now in moved}
    notes += [
        f"Pages moved from .{was} to .{now}." if was != now else "Pages moved to other folders."
        for was, now in sorted(endings)
    ]
    if notes:
        notes = [
            " ".join(
                [*notes, "So pages are compared by their words alone, and Doxygen's own files are noise."]
            )
        ]
    return {*versions, *(site_of(now) for _, now in moved)}, notes
