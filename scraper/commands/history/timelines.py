"""Adds one more release to the timelines, each of which is the history of one symbol, file or `#include`."""

from collections.abc import Callable, Collection
from functools import cache

from scraper.changes.gaps import Gaps
from scraper.changes.public_files import PublicFiles
from scraper.changes.records import Change
from scraper.changes.relevance import Relevance
from scraper.commands.history.occurrences import Occurrence, Step, Steps, occurrences, of_symbol, steps
from scraper.commands.history.records import Age, Event, Timeline
from scraper.config.settings import IgnoreSettings
from scraper.cxx.spacing import squeezed
from scraper.grouping import grouped
from scraper.model.links import site_of
from scraper.sites.site import Site

_Key = tuple[str, str, str, str]


class NextRelease:
    """Adds one release, `site`, to the history of each symbol, file and `#include`, changing them in place.

    `public` and `ignore` are the project's settings of those names.
    """

    def __init__(
        self, timelines: list[Timeline], site: Site, public: Collection[str], ignore: IgnoreSettings
    ) -> None:
        self._timelines = timelines
        self._site = site
        self._public = PublicFiles(public)
        self._ignore = ignore
        self._as_last_seen = {(each.last, _key(each)): each for each in timelines if not each.removed}
        self._by_name = grouped(timelines, _identity)
        self._shown: dict[_Key, Timeline] = {}

    def add(
        self, previous: str | None, open_release: Callable[[str], Site], *, skips_a_gap: bool = False
    ) -> list[Change]:
        """Add the release to each symbol's and file's history, and return its changes since `previous`.

        `skips_a_gap` says that releases without any readable page lie between the two.
        """
        is_lost = _lost_in(self._site)
        changes = []
        if previous:
            before = open_release(previous)
            found = self._steps_from(before)
            self._follow(found, before, after=previous if skips_a_gap else None)
            changes = [step.change for step in found.changes if not step.is_ignored]
            # A thing whose page is readable again is compared with the last release that showed it.
            returning = (t for t in self._timelines if previous in t.gaps and not is_lost(t.page))
            for release in dict.fromkeys(timeline.last for timeline in returning if not timeline.removed):
                if release != self._site.name:
                    earlier = open_release(release)
                    self._follow(self._steps_from(earlier), earlier, after=release, gap=before)
        for seen in occurrences(self._site):
            if _key(seen) not in self._shown:
                self._show(seen, self._earlier_timeline(seen, is_added=False))
        for timeline in self._timelines:
            if timeline.last != self._site.name and not timeline.removed and is_lost(timeline.page):
                timeline.gaps.append(self._site.name)
        return changes

    def ages(self) -> list[Age]:
        """Return the age of each of the release's symbols, in their order. Call this after `add`."""
        return [_age(self._shown[_key(of_symbol(symbol))]) for symbol in self._site.symbols]

    def _steps_from(self, old: Site) -> Steps:
        """Compare an earlier release with this one, under the project's settings."""
        found, relevance = steps(old, self._site), Relevance(old, self._site, self._public, self._ignore)
        for step in found.changes:
            relevance.mark_public(step.change)
        return Steps(
            [step._replace(is_ignored=relevance.is_ignored(step.change)) for step in found.changes],
            found.pairs,
        )

    def _follow(self, found: Steps, old: Site, after: str | None, gap: Site | None = None) -> None:
        """Add the changes between the release `old` and this one to each symbol's and file's history.

        If `gap` is given, it is a release between the two, and only what is on the pages that it lacks is
        updated. `after` is stored with each change, to name the release compared with if others were skipped.
        """
        release, was_lost = old.name, _lost_in(old)
        concerns = _lost_in(gap) if gap else lambda page: True

        def timeline_of(seen: Occurrence) -> Timeline | None:
            return self._as_last_seen.get((release, _key(seen))) if concerns(seen.page) else None

        def continue_timelines(pairs: list[tuple[Occurrence, Occurrence]]) -> None:
            for was, now in pairs:
                timeline = timeline_of(was)
                if timeline and timeline.last == release and _key(now) not in self._shown:
                    self._show(now, timeline)

        continue_timelines([(was, now) for was, now in found.pairs if _identity(was) == _identity(now)])
        for step in found.changes:
            for seen in step.old:
                if timeline := timeline_of(seen):
                    timeline.removed = timeline.removed if step.new else self._site.name
                    # If the page was unreadable in the old release too, no event is recorded.
                    if not (gap and was_lost(seen.page)):
                        self._record(step, seen, timeline, after)
        for step in found.changes:
            for seen in () if step.old else step.new:
                if _key(seen) not in self._shown and concerns(seen.page):
                    self._record(
                        step, seen, self._show(seen, self._earlier_timeline(seen, is_added=True)), after
                    )
        # Pairs whose names differ come last, so that a base class's member that takes the place of a removed
        # member keeps its own timeline.
        continue_timelines(found.pairs)

    def _record(self, step: Step, seen: Occurrence, timeline: Timeline, after: str | None) -> None:
        """Add a change to a symbol's or file's history, unless the project's settings ignore that change."""
        change = step.change
        if change.rule == "deprecation-withdrawn":
            timeline.deprecated = timeline.advice = None
        if step.is_ignored:
            return
        event = Event(
            self._site.name, change.change, change.level, change.old, change.new, change.rule, after=after
        )
        event.breaking, event.public = change.breaking, change.public
        if seen is (step.old or step.new)[0]:
            event.detail = change.detail
        else:
            event.old, event.new = (seen.signature, None) if step.old else (None, seen.signature)
            event.within = change.name
        timeline.events.append(event)

    def _earlier_timeline(self, seen: Occurrence, *, is_added: bool) -> Timeline | None:
        """Return the history that the symbol or file `seen` continues, or None if it needs a new one.

        Only histories of the same name that this release has not yet continued or ended are considered.
        """
        same_name = self._by_name[_identity(seen)]
        waiting = [
            each for each in same_name if each.last != self._site.name and each.removed != self._site.name
        ]
        for each in waiting:
            if squeezed(each.signature) == squeezed(seen.signature) and (
                each.removed or each.file == seen.file
            ):
                return each
        # A timeline with another signature is continued only if there is no overload to confuse it with.
        is_alone = len(same_name) == len(waiting) == 1 and seen.kind != "include"
        return waiting[0] if is_alone and (is_added or not waiting[0].removed) else None

    def _show(self, seen: Occurrence, timeline: Timeline | None) -> Timeline:
        """Record that this release has the symbol or file `seen`, and return the history that says so.

        That history is `timeline`, or a new one if `timeline` is None.
        """
        release = self._site.name
        if timeline is None:
            timeline = Timeline(seen.name, seen.kind, seen.signature, seen.file, seen.page, release, release)
            self._timelines.append(timeline)
            self._by_name[_identity(seen)].append(timeline)
        if timeline.removed:
            timeline.removed = timeline.deprecated = timeline.advice = None
        if _identity(timeline) != _identity(seen):
            timeline.former_names.append(timeline.name)
        timeline.name, timeline.kind, timeline.signature = seen.name, seen.kind, seen.signature
        timeline.file, timeline.page, timeline.last = seen.file, seen.page, release
        timeline.link = self._site.address_for(seen.page, seen.file, seen.line)
        if seen.deprecated is not None:
            timeline.deprecated, timeline.advice = timeline.deprecated or release, seen.deprecated
        self._shown[_key(seen)] = timeline
        return timeline


def _age(timeline: Timeline) -> Age:
    age = Age(timeline.since, True, deprecated=timeline.deprecated)
    for event in timeline.events:
        if event.change == "added":
            age.since, age.may_be_older, age.changed = event.release, False, None
        elif event.change == "changed" and event.old != event.new:
            age.changed = event.release
    return age


def _lost_in(site: Site) -> Callable[[str], bool]:
    """Return a function that tells whether a release links to a page but lacks it, or can't read it."""
    gaps = cache(lambda folder: Gaps(site, site, folder))
    return lambda page: gaps(site_of(page)).is_lost(page.partition("#")[0])


def _key(thing: Occurrence | Timeline) -> _Key:
    """Return a key that tells apart the symbols, files and includes of one release."""
    return thing.kind, thing.page, thing.signature, thing.name


def _identity(thing: Occurrence | Timeline) -> tuple[str, str]:
    """Return the key by which a symbol or file is recognised across releases.

    The key is the folder of its Doxygen site, and its name without spacing.
    """
    return site_of(thing.page), squeezed(thing.name)
