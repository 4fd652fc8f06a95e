"""`fetch --changes`: what a release changes. It is worked out before the release is published."""

import logging
from collections.abc import Callable
from functools import partial
from urllib.parse import quote

from scraper.changes.render import render
from scraper.changes.reports import diff_releases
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
    """Chooses what the coming release is compared with, and mends that. Returns the comparison."""
    base = slot if slot in store.releases else _release_before(store, slot.release, date)
    if base and any(problem.reason != UNLISTED for problem in find_damage(Release(base.folder))):
        log.warning("%s is damaged, and is repaired to compare %s with it", base.label, slot.release)
        try:
            with local_faults():
                repair(request.project, store, base, request.jobs, lambda: failover)
        except ScraperError as error:
            log.warning("%s could not be repaired: %s", base.label, error)
    return partial(_compare, request, base, slot)


def _release_before(store: Store, release: str, date: str) -> Slot | None:
    names = store.state.in_order([*(slot.release for slot in store.slots()), release], {release: date})
    earlier = names[: names.index(release)]
    return Slot(store.project, earlier[-1]) if earlier else None


def _compare(request: Request, base: Slot | None, slot: Slot, new: Release) -> str:
    published = f"Published {code_span(new.manifest.release)}."
    if base is None:
        return f"{published} No earlier release is on disk to compare it with.\n"
    try:
        report = diff_releases(Release(base.folder), new, request.project, request.jobs)
        # Links to the disk must lead to where the release will be.
        report.new_url = report.new_url and report.new_url.replace(
            quote(bytes(new.folder)), quote(bytes(slot.folder))
        )
        return render(report, "markdown")
    except Exception as error:  # Whatever is wrong with the comparison must not hold the release back.
        log.debug("where it happened:", exc_info=True)
        text = f"{published} It could not be compared with {code_span(base.label)}: {escaped(str(error))}\n"
        old = open_if_readable(base.folder)
        return text + (_changed_files(old, new) if old else "")


def _changed_files(old: Release, new: Release) -> str:
    """What the manifests alone can tell."""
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
