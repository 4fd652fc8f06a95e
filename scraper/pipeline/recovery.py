"""From the inputs of a command to the files that they hold."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from scraper.config import PathLike, Project
from scraper.pipeline.bases import DiskBases
from scraper.pipeline.inputs import findings_in
from scraper.recover.candidates import Collected
from scraper.recover.choice import prove_by_listings
from scraper.recover.gather import gather
from scraper.recover.patchqueue import PatchQueue
from scraper.recover.spool import Spool, SpooledBlobs


@contextmanager
def collect(
    names: Iterable[str],
    project: Project,
    *,
    base: PathLike | None = None,
    side: str = "new",
    path: str | None = None,
) -> Iterator[Collected]:
    """Every version of every file in the inputs. Their contents last as long as the context."""
    with tempfile.TemporaryFile() as scratch:
        spool = Spool(scratch)
        collected = Collected(SpooledBlobs(spool), path)
        patches = PatchQueue(collected, spool, DiskBases(project, base), side)
        for name in names:
            gather(name, findings_in(name, project, path), collected, patches, project.limits)
        patches.finish()
        prove_by_listings(collected)
        yield collected
