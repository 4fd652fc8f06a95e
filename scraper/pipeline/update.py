"""Bringing one release up to date from one source, doing as little as that takes."""

from contextlib import suppress

from scraper.errors import IncompleteError
from scraper.fetchers.finding.catalog import Catalog
from scraper.fetchers.finding.finders import Offer
from scraper.fetchers.source import Location
from scraper.pipeline.request import Outcome, Request, described
from scraper.writers import store
from scraper.writers.damage import looks_whole


def update(request: Request, catalog: Catalog, release: str, offer: Offer) -> Outcome:
    slot = request.slot(release)
    published = store.open_to_replace(slot)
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
                routes = rebuild(request, slot, published)
                return Outcome(described(slot, "rederived", len(manifest.files), routes, source))

    from scraper.pipeline.transfer import transfer  # All that a quiet night can do without.

    return transfer(request, catalog, slot, location or catalog.locate(offer), published)
