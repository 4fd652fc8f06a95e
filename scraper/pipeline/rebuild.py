"""Builds a stored release's folder again from the files on disk, with no network."""

from scraper.errors import IncompleteError, UnreadableError
from scraper.pipeline.build import building
from scraper.pipeline.request import Request, release_result
from scraper.pipeline.results import FetchedRelease
from scraper.store.damage import intact_blame, manifest_problem
from scraper.store.layout import Slot
from scraper.store.locked import Store
from scraper.store.published import Release
from scraper.text import some_of


def rebuild(
    request: Request, store: Store, slot: Slot, release: Release, source: str | None = None
) -> FetchedRelease:
    """Build a stored release again from the files on disk, and return a result with the status `rederived`.

    Raises IncompleteError if its manifest or blame is damaged, or some file has no intact copy on disk.
    """
    try:
        manifest = release.manifest
    except UnreadableError as error:
        raise IncompleteError(str(error)) from error
    blame = intact_blame(release)
    if manifest_problem(manifest) or blame is None:
        raise IncompleteError(f"the records of {slot.label} are damaged; run `verify --repair`")
    entries = [file.entry for file in manifest.files]
    with building(request, slot, release, entries) as build:
        build.reuse()
        if build.stage.missing:
            damaged = some_of(sorted(build.stage.missing))
            raise IncompleteError(f"{slot.label} has damaged files ({damaged}); run `verify --repair`")
        proofs = {file.path: file.proof for file in manifest.files if file.proof != "verified"}
        staged = build.seal(
            manifest.origin, blame=blame, blame_globs=manifest.blame, only=manifest.only, proofs=proofs
        )
    store.publish(slot, staged)
    return release_result(slot, "rederived", manifest, build.stage.routes, source)
