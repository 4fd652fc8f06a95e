"""Restores a damaged release to the content that it was published with, even if upstream has changed it."""

from collections.abc import Callable
from contextlib import suppress

from scraper.config import Project
from scraper.errors import IncompleteError
from scraper.fetchers.source import NoFolderError, Offer, Source
from scraper.pipeline.choose.failover import Failover, NoSuchReleaseError
from scraper.pipeline.rebuild import rebuild
from scraper.pipeline.request import Request
from scraper.pipeline.transfer import transfer
from scraper.store.damage import manifest_problem
from scraper.store.layout import Slot
from scraper.store.locked import Store
from scraper.store.on_disk import open_to_replace
from scraper.store.published import Release


def repair(
    project: Project, store: Store, slot: Slot, jobs: int | None, sources: Callable[[], Failover]
) -> None:
    """Restore a damaged release from other files on disk, or else by downloading the same content again.

    `sources` opens the project's repositories, and is called only if the disk is not enough. Raises
    IncompleteError if none of them has the content.
    """
    release = open_to_replace(slot)
    manifest = release.manifest if release else None
    files_only = manifest is not None and manifest.doxygen is None
    only = tuple(manifest.only) if manifest else ()
    request = Request(project, only=only, files_only=files_only, jobs=jobs)
    with suppress(IncompleteError):
        rebuild(request, store, slot, release or Release(slot.folder))
        return
    sound = manifest.origin if manifest and not manifest_problem(manifest) else None
    origin = sound or store.origin(slot)
    if not slot.complete and not (only and origin.tree):
        raise IncompleteError("it holds captures, which no source can mend; recover them again")

    def find(source: Source, name: str) -> Offer | None:
        """Find the damaged release's exact content at its original commit, or else where it is today."""
        if bool(source.history) != bool(origin.commit) and origin.source:
            return None  # The files would get another proof than they had.
        offers = [source.find(name)]
        history = source.history
        if origin.commit and origin.path is not None and history and history.repository.commit(origin.commit):
            offers.insert(0, Offer(origin.commit, origin.path, origin.commit, origin.path))
        for offer in filter(None, offers):
            with suppress(NoFolderError):
                if source.locate(offer).tree == origin.tree:
                    return offer
        return None

    def restore(source: Source, offer: Offer) -> None:
        transfer(request, store, source, slot, source.locate(offer), release, origin=sound)

    try:
        sources().serve(slot.release, restore, find=find)
    except NoSuchReleaseError:
        advice = "delete its folder and fetch it again to get what is offered now"
        raise IncompleteError(f"no source has its tree, {origin.tree}, any more; {advice}") from None
