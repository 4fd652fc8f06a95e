"""Bringing one release up to date from one source, doing as little as that takes."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scraper.errors import IncompleteError
from scraper.fetchers.finding.catalog import Catalog
from scraper.fetchers.finding.finders import Offer
from scraper.fetchers.source import Location
from scraper.pipeline.request import Request
from scraper.results import FetchedRelease, Status
from scraper.writers import store
from scraper.writers.damage import looks_whole
from scraper.writers.layout import Slot
from scraper.writers.published import open_if_readable


class Outcome(NamedTuple):
    """`is_new`: other content than before. `replaced`: where the copy that it replaced is now."""

    result: FetchedRelease
    is_new: bool = False
    replaced: Path | None = None


def described(
    slot: Slot, status: Status, files: int, routes: Mapping[str, int], source: str | None = None
) -> FetchedRelease:
    by_route = dict(sorted(routes.items()))
    return FetchedRelease(
        release=slot.release,
        status=status,
        files=files,
        routes=by_route,
        source=source,
        folder=str(slot.folder),
    )


def update(request: Request, catalog: Catalog, release: str, offer: Offer) -> Outcome:
    slot = request.slot(release)
    store.check_replaceable(slot)
    published = open_if_readable(slot.folder)
    manifest = published.manifest if published else None
    location: Location | None = None

    source = catalog.source.name
    tree = catalog.known_tree(offer)
    if published and manifest and request.may_be_met_by(manifest):
        if tree is None and (manifest.commit or "").startswith(offer.anchor) and manifest.path == offer.path:
            tree = manifest.tree
        if tree is None:
            location = catalog.locate(offer)
            tree = location.tree
        if tree == manifest.tree and looks_whole(published):
            if not request.needs_deriving(manifest):
                return Outcome(described(slot, "unchanged", len(manifest.files), {}, source))
            from scraper.pipeline.rebuild import rebuild

            with suppress(IncompleteError):  # Damage that sizes don't show; the source can mend it.
                routes = rebuild(request.project, slot, derive=True, jobs=request.jobs)
                return Outcome(described(slot, "rederived", len(manifest.files), routes, source))

    from scraper.pipeline.transfer import transfer  # All that a quiet night can do without.

    done = transfer(request, catalog, slot, location or catalog.locate(offer))
    result = described(
        slot, "published" if done.was_published else "unchanged", done.files, done.routes, source
    )
    return Outcome(result, done.is_new, done.replaced)
