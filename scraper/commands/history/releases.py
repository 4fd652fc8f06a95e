"""Extends a project's history, release by release, from the point that an earlier run reached."""

import logging
import time
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from scraper.changes.records import Change
from scraper.changes.reports import check_rule_names
from scraper.commands.history.records import Age, HistoryResult, ReleaseFigures
from scraper.commands.history.timelines import NextRelease
from scraper.config import Project
from scraper.doxygen.noise.stamps import stated_day
from scraper.model.release import Manifest
from scraper.sites.opener import SiteOpener
from scraper.sites.site import Site
from scraper.store.layout import Slot
from scraper.store.published import Release

log = logging.getLogger(__name__)
_QUIET_SECONDS = 3


def extended(
    history: HistoryResult, slots: list[Slot], project: Project, jobs: int | None
) -> Iterator[list[Age]]:
    """Add each missing release to `history` in place, and yield the ages of that release's symbols.

    `slots` locates the releases on disk. Those that `history` already has must come first in it.
    """
    check_rule_names(project)
    start = time.monotonic()
    releases = {slot.release: slot.folder for slot in slots}
    with SiteOpener(project.noise, jobs) as opener:

        @lru_cache(maxsize=3)
        def opened(name: str) -> tuple[Manifest, Site]:
            release = Release(releases[name])
            return release.manifest, opener.release(release)

        for slot in slots[len(history.releases) :]:
            is_slow = time.monotonic() - start > _QUIET_SECONDS
            log.log(logging.INFO if is_slow else logging.DEBUG, "adding %s to the history", slot.release)
            manifest, site = opened(slot.release)
            readable = [] if site.shows_no_code else [row for row in history.releases if not row.is_gap]
            previous = readable[-1].release if readable else None
            skips_a_gap = bool(readable) and history.releases[-1].is_gap
            following = NextRelease(history.symbols, site, project.settings.public, project.settings.ignore)
            changes = following.add(previous, lambda name: opened(name)[1], skips_a_gap=skips_a_gap)
            history.symbols.sort(key=lambda timeline: (timeline.name, timeline.signature))
            history.releases.append(_figures(manifest, site, changes if previous else None))
            yield following.ages()


def _figures(manifest: Manifest, site: Site, changes: list[Change] | None) -> ReleaseFigures:
    """Return one release's statistics, such as its numbers of files, symbols and API changes.

    `changes` is None if it has no earlier release to be compared with.
    """
    generators = Counter(page.generator for page in site.pages.values() if page.generator)
    generator = max(generators, key=generators.__getitem__, default=None)
    size = sum(file.size for file in manifest.files)
    row = ReleaseFigures(site.name, manifest.date, generator, len(manifest.files), size, len(site.symbols))
    row.built = next(filter(None, (stated_day(site.read_raw(path)) for path in site.main_pages)), None)
    row.unreadable = sorted(page.page for page in site.pages.values() if page.unreadable)
    row.is_gap = site.shows_no_code
    if changes is not None:
        changes = list({change.identity: change for change in changes[::-1]}.values())
        of_symbols = (change for change in changes if change.is_to_symbol)
        counts = Counter(
            "deprecated" if change.rule == "deprecated" else change.change for change in of_symbols
        )
        row.added, row.changed, row.removed = counts["added"], counts["changed"], counts["removed"]
        row.deprecated, row.breaking = counts["deprecated"], sum(change.breaking for change in changes)
    return row
