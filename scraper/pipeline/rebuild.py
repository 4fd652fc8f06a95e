"""Building a published release again from what is on disk, with no network."""

from collections import Counter

from scraper.errors import IncompleteError, UnreadableError
from scraper.pipeline.build import building
from scraper.pipeline.request import Request
from scraper.text import some_of
from scraper.writers.damage import intact_blame, manifest_problem
from scraper.writers.layout import Slot
from scraper.writers.published import Release


def rebuild(request: Request, slot: Slot, release: Release) -> Counter[str]:
    """Returns the files by route. Raises IncompleteError where the disk no longer has all it takes."""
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
        build.publish(
            manifest.origin, blame=blame, blame_globs=manifest.blame, only=manifest.only, proofs=proofs
        )
        return build.stage.routes
