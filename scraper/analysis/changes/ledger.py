"""The changes found so far, what each may explain, and the account of the raw files."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from scraper.analysis.changes.conventions import Topic, identity, is_page, linked
from scraper.analysis.changes.pairing import Pair
from scraper.analysis.changes.textdiff import capped, changed_lines, unified
from scraper.doxygen.api.markup import decoded
from scraper.model.changes import Change, FileCounts, Report, Subject, Summary, Unknown
from scraper.model.links import site_of
from scraper.model.site import Site

_SUBJECT_ORDER = ("class", "member", "include", "graph", "page", "file")
_VERB_ORDER = ("removed", "changed", "renamed", "added")


class Ledger:
    """The tables of causes are filled as changes are found, and read to explain their echoes elsewhere."""

    def __init__(self, old: Site, new: Site, rebuilt: set[str]) -> None:
        self.old = old
        self.new = new
        self.rebuilt = rebuilt
        self.notes: list[str] = []
        self.at_anchor: dict[tuple[Topic, str], list[Change]] = defaultdict(list)
        self.named: dict[str, list[Change]] = defaultdict(list)
        self.came_or_went: dict[Topic, list[Change]] = defaultdict(list)
        self.described: dict[Topic, list[Change]] = defaultdict(list)
        self.includes_from: dict[Topic, list[Change]] = defaultdict(list)
        self.includes_of: dict[Topic, list[Change]] = defaultdict(list)
        self.drawn: dict[Topic, list[Change]] = defaultdict(list)
        self.missing: dict[Topic, str] = {}
        self._changes: dict[Hashable, Change] = {}
        self._hunks: dict[Hashable, dict[tuple[str, ...], str]] = defaultdict(dict)
        self._unknown: dict[str, str] = {}

    def regenerated(self, path: str) -> bool:
        """Whether its site has another generator or another layout, so that all markup may differ."""
        site = site_of(path)
        return site in self.rebuilt or f"/{site}".removesuffix("/search")[1:] in self.rebuilt

    def record(self, change: Change, paths: Iterable[str] = (), *, apart: Hashable = None) -> Change:
        """The entry for this change, which an equal one may have opened, unless `apart` differs."""
        key = (change.subject, change.change, change.name, change.old, change.new, change.detail, apart)
        entry = self._changes.setdefault((key, *changed_lines(change.diff)), change)
        entry.files += paths
        return entry

    def gather(self, subject: Subject, name: str, detail: str, diff: str, paths: Iterable[str]) -> Change:
        """One entry for many small differences, with each distinct diff once."""
        entry = self.record(Change(subject=subject, change="changed", name=name, detail=detail), paths)
        self._hunks[id(entry)].setdefault(tuple(changed_lines(diff)), diff)
        return entry

    def explain(self, pair: Pair, causes: Iterable[Change]) -> bool:
        """Put the file down to these changes. False if there are none."""
        distinct = {id(cause): cause for cause in causes}
        for cause in distinct.values():
            cause.files += pair.paths
        return bool(distinct)

    def causes_at(self, page: str, href: str) -> list[Change]:
        """The changes to what a link on `page` leads to."""
        about, anchor = linked(page, href)
        return self.at_anchor.get((about, anchor)) or self.came_or_went.get(about) or []

    def shown_in(self, paths: set[str]) -> list[Change]:
        return [change for change in self._changes.values() if not paths.isdisjoint(change.files)]

    def rewordings(self, page: str, href: str) -> list[Change]:
        """The changes that may have given what a link leads to another brief description."""
        about, anchor = linked(page, href)
        return self.at_anchor.get((about, anchor)) or self.described.get(about) or []

    def line_diff(self, pair: Pair) -> str:
        """Of the normalized bytes as they are."""
        old, new = self.old.read(pair.old) if pair.old else b"", self.new.read(pair.new) if pair.new else b""
        return unified(*(decoded(content).splitlines() for content in (old, new)))

    def doubt(self, paths: Iterable[str], reason: str) -> None:
        for path in paths:
            self._unknown.setdefault(path, reason)

    def report(self) -> Report:
        old, new = self.old.raw_files, self.new.raw_files
        differing = {
            path
            for path in old.keys() | new.keys()
            if path not in old or path not in new or old[path][:2] != new[path][:2]
        }
        differing.update(self.old.unreadable, self.new.unreadable)
        changes = sorted(self._changes.values(), key=_order)
        # Other pages may restate a part of a missing one, which is unknown all the same.
        known = differing - {
            path for path in self._unknown if is_page(path) and identity(path) in self.missing
        }
        for change in changes:
            change.files = sorted(known.intersection(change.files))
            if hunks := self._hunks.get(id(change)):
                change.diff = capped("\n".join(filter(None, hunks.values())).split("\n")) or None
        changed = {path for change in changes for path in change.files}
        unknown = defaultdict(list)
        for path in sorted(differing.intersection(self._unknown) - changed):
            unknown[self._unknown[path]].append(path)
        doubtful = sum(map(len, unknown.values()))
        counts = FileCounts(len(differing) - len(changed) - doubtful, len(changed), doubtful)
        return Report(
            format=1,
            old=self.old.name,
            new=self.new.name,
            summary=Summary(counts, sum(change.breaking for change in changes), self.notes),
            changes=changes,
            unknown=[Unknown(reason, paths) for reason, paths in sorted(unknown.items())],
        )


def _order(change: Change) -> tuple[int, int, str, str, str, str, str]:
    texts = (change.old or "", change.new or "", change.detail or "", change.diff or "")
    return _SUBJECT_ORDER.index(change.subject), _VERB_ORDER.index(change.change), change.name, *texts
