"""Collects the results of a comparison, and makes the report from them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

from scraper.changes.generators import Regeneration
from scraper.changes.index import ChangeIndex, Target
from scraper.changes.pairing import FilePair
from scraper.changes.records import Change, FileCounts, Report, Summary, Unknown
from scraper.changes.textdiff import capped, changed_lines
from scraper.changes.topics import Topic, plain_name
from scraper.model.pages import PageSummary
from scraper.sites.site import Site

_UNACCOUNTED = "the file differs, and neither a change nor a rule accounts for that"
_SUBJECT_ORDER = ("class", "member", "include", "graph", "page", "file")
_VERB_ORDER = ("removed", "changed", "renamed", "added")


class Draft:
    """A report on two sites that is still being collected.

    Each file that differs ends up counted as changed, as unknown (it could not be compared), or as noise (it
    differs only in what Doxygen generates, such as a build date).
    """

    def __init__(self, old: Site, new: Site, regeneration: Regeneration) -> None:
        self.old = old
        self.new = new
        self.regeneration = regeneration
        self.notes = regeneration.notes()
        self.index = ChangeIndex()
        # The reason for each page that a side lacks or can't read, by the page's `plain_name`.
        self.missing: dict[Topic, str] = {}
        self._changes: dict[Hashable, Change] = {}
        self._diffs: dict[int, dict[tuple[str, ...], str]] = defaultdict(dict)
        self._unknown: dict[str, str] = {}
        self._noise: dict[str, str] = {}

    def regenerated(self, path: str) -> str | None:
        """Name the way in which a file's site was built differently in the new release, or return None.

        An example is `other-doxygen`, for another version of Doxygen. `generators.py` has all the names.
        """
        return self.regeneration.rule_for(path)

    def summary_of(self, pair: FilePair) -> PageSummary:
        """Return the kind and the subject of a page's new version, or of its old one if the page is gone."""
        return (self.new if pair.new else self.old).pages[pair.path]

    def record(self, change: Change, paths: Iterable[str] = (), *, apart: Hashable = None) -> Change:
        """Add a change that shows in these files, and return the change that the report keeps.

        An equal change that was recorded before is kept in its place, unless the two have different values of
        `apart`.
        """
        recorded = self._changes.setdefault((change.identity, apart), change)
        recorded.files += paths
        return recorded

    def record_edit(self, change: Change, paths: Iterable[str]) -> Change:
        """Add an edit of text, and return the change that the report keeps.

        If the same lines changed elsewhere, the earlier change is kept and gains this one's name in `also`.
        """
        recorded = self._changes.setdefault((change.rule, *changed_lines(change.diff)), change)
        recorded.also.append(change.name)
        recorded.files += paths
        return recorded

    def gather(self, change: Change, diff: str, paths: Iterable[str]) -> Change:
        """Add a small difference to a change that collects many, and return that change.

        The change's `diff` has each distinct difference once.
        """
        recorded = self.record(change, paths)
        self._diffs[id(recorded)].setdefault(tuple(changed_lines(diff)), diff)
        return recorded

    def attribute_by_links(self, targets: Iterable[Target], *pairs: FilePair) -> bool:
        """Add these files to the recorded changes that the link `targets` lead to. Tell whether any exist.

        If there are none, the caller reports the files' difference as a change of its own.
        """
        return self.attribute_to(self.index.find(targets), *pairs)

    def attribute_to(self, changes: list[Change], *pairs: FilePair) -> bool:
        """Add these files to the `files` of each change. Tell whether any change was given."""
        paths = [path for pair in pairs for path in pair if path]
        for change in changes:
            change.files += paths
        return bool(changes)

    def shown_in(self, paths: set[str]) -> list[Change]:
        """Return the changes that show in any of these files."""
        return [change for change in self._changes.values() if not paths.isdisjoint(change.files)]

    def changed_or_unknown(self) -> set[str]:
        """Return the paths of the files that so far show a change, or are marked as impossible to compare."""
        return set(self._unknown).union(*(change.files for change in self._changes.values()))

    def mark_unknown(self, paths: Iterable[str], reason: str) -> None:
        """Mark these files as impossible to compare, unless a change turns out to show in them."""
        for path in paths:
            self._unknown.setdefault(path, reason)

    def mark_noise(self, paths: Iterable[str], rule: str) -> None:
        """Mark these files as differing only in the noise that `rule` names, such as build dates.

        The mark does not count for a file that turns out to show a change, or to be impossible to compare.
        """
        for path in paths:
            self._noise.setdefault(path, rule)

    def report(self) -> Report:
        """Sort the changes, count each file that differs exactly once, and return the report."""
        was, now = (
            {path: (file.blob, file.mode) for path, file in side.raw_files.items()}
            for side in (self.old, self.new)
        )
        differing = {path for path in was | now if was.get(path) != now.get(path)}
        differing.update(self.old.unreadable, self.new.unreadable)
        # Other pages may repeat a part of a missing one, which is unknown all the same.
        known = differing - {path for path in self._unknown if plain_name(path) in self.missing}
        changes = sorted(self._changes.values(), key=_order)
        for change in changes:
            change.files = sorted(known.intersection(change.files))
            change.also = sorted(set(change.also) - {change.name})
            change.page = change.page or next(iter(change.files), None)
            if diffs := self._diffs.get(id(change)):
                change.diff = capped("\n".join(filter(None, diffs.values())).split("\n")) or None
        changed = {path for change in changes for path in change.files}
        unknown, noise = defaultdict(list), Counter[str]()
        for path in sorted(differing - changed):
            if path in self._noise and path not in self._unknown:
                noise[self._noise[path]] += 1
            else:
                unknown[self._unknown.get(path, _UNACCOUNTED)].append(path)
        counts = FileCounts(noise.total(), len(changed), sum(map(len, unknown.values())))
        breaking = sum(change.breaking for change in changes)
        return Report(
            format=1,
            old=self.old.name,
            new=self.new.name,
            summary=Summary(counts, breaking, self.notes, noise=dict(noise.most_common())),
            changes=changes,
            unknown=[Unknown(reason, paths) for reason, paths in sorted(unknown.items())],
        )


def _order(change: Change) -> tuple[int | str, ...]:
    """Return a change's sort key. Among changed `#include`s, those that affect the most files come first."""
    texts = (change.old or "", change.new or "", change.detail or "", change.diff or "")
    reach = -(change.reach or 0), -(change.dependants or 0)
    return _SUBJECT_ORDER.index(change.subject), *reach, _VERB_ORDER.index(change.change), change.name, *texts
