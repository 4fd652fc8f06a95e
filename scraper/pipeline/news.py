"""Writes the summary of a release's changes for `fetch --changes`, before the release is published."""

import logging
from collections.abc import Callable

from scraper.changes.records import Upgrade
from scraper.changes.render.as_markdown import as_markdown, upgrade_as_markdown
from scraper.changes.reports import diff_releases
from scraper.changes.upgrades import stored_releases, upgrade_of
from scraper.errors import ScraperError, local_faults
from scraper.formats.markdown import code_span, escaped
from scraper.pipeline.choose.failover import Failover
from scraper.pipeline.repair import repair
from scraper.pipeline.request import Request
from scraper.store.damage import UNLISTED, find_damage
from scraper.store.layout import Slot
from scraper.store.locked import Store
from scraper.store.published import Release, open_if_readable
from scraper.text import counted, some_of

log = logging.getLogger(__name__)


def prepare_news(
    request: Request, store: Store, failover: Failover, slot: Slot, date: str
) -> Callable[[Release], str]:
    """Return a function that summarises, in Markdown, what a newly downloaded release changes.

    The release is compared with the copy that it replaces, or else with the release before it. That older
    release is repaired here if it is damaged.
    """
    base = slot if slot in store.releases else _release_before(store, slot.release, date)
    if base and any(problem.reason != UNLISTED for problem in find_damage(Release(base.folder))):
        log.warning("%s is damaged, and is repaired to compare %s with it", base.label, slot.release)
        try:
            with local_faults():
                repair(request.project, store, base, request.jobs, lambda: failover)
        except ScraperError as error:
            log.warning("%s could not be repaired: %s", base.label, error)
    return lambda new: _upgrade(request, store, slot, date, new) + _compare(request, base, new)


def _upgrade(request: Request, store: Store, slot: Slot, date: str, new: Release) -> str:
    """Say in Markdown how far the user's code can upgrade with `new` on disk, if the project has `uses`."""
    project = request.project
    if not (project.settings.current and project.settings.uses and slot.complete):
        return ""
    releases = stored_releases(project) | {slot.release: new}
    ordered = {name: releases[name] for name in store.state.in_order(releases, {slot.release: date})}
    try:
        upgrade = upgrade_of(project, ordered, compile=None, jobs=request.jobs)
    except Exception as error:  # No fault in the comparison may stop the release from being published.
        log.debug("where it happened:", exc_info=True)
        upgrade = Upgrade(project=project.name, current=project.settings.current, error=str(error))
    return upgrade_as_markdown(upgrade)


def _release_before(store: Store, release: str, date: str) -> Slot | None:
    """Return the complete release on disk that precedes a new one with this name and date, or None."""
    names = store.state.in_order([*(slot.release for slot in store.slots()), release], {release: date})
    earlier = names[: names.index(release)]
    return Slot(store.project, earlier[-1]) if earlier else None


def _compare(request: Request, base: Slot | None, new: Release) -> str:
    """Return a Markdown report of the changes from the stored release `base` to the downloaded one, `new`.

    If the comparison fails, the text says why and lists the changed files.
    """
    published = f"Published {code_span(new.manifest.release)}."
    if base is None:
        return f"{published} No earlier release is on disk to compare it with.\n"
    try:
        report = diff_releases(Release(base.folder), new, request.project, request.jobs)
        return as_markdown(report, full=False, only_api=False)
    except Exception as error:  # No fault in the comparison may stop the release from being published.
        log.debug("where it happened:", exc_info=True)
        text = f"{published} It could not be compared with {code_span(base.label)}: {escaped(str(error))}\n"
        old = open_if_readable(base.folder)
        return text + (_changed_files(old, new) if old else "")


def _changed_files(old: Release, new: Release) -> str:
    """Return a Markdown list of the added, removed and changed files, from the two manifests alone."""
    was, now = old.exact.hashes, new.exact.hashes
    paths_by_verb = {
        "added": now.keys() - was.keys(),
        "removed": was.keys() - now.keys(),
        "changed": {path for path in now if was.get(path, now[path]) != now[path]},
    }
    return "".join(
        f"\n- {counted(len(paths), 'file')} {verb}: {some_of([code_span(path) for path in sorted(paths)])}\n"
        for verb, paths in paths_by_verb.items()
        if paths
    )
