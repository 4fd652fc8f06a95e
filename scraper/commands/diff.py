"""`diff`: what really changed between two releases, two folders or two files, or in a raw diff."""

import os
import tempfile
from pathlib import Path

from scraper.config import PathLike, load_project
from scraper.errors import UsageError, local_faults
from scraper.model.changes import Report
from scraper.model.site import Site
from scraper.pipeline.comparison import compare_sites
from scraper.pipeline.sites import SiteOpener, find_site
from scraper.text import printable
from scraper.writers.published import Release


@local_faults()
def diff(
    old: PathLike,
    new: PathLike | None = None,
    *,
    base: PathLike | None = None,
    jobs: int | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> Report:
    """Compare two fetched releases, two folders or two files. A `str` is tried as a release first.

    Without `new`, `old` is a raw diff (`-` is standard input), and `base` may hold the files it applies to.
    """
    settings = load_project(config, project, output)
    if new is None:
        from scraper.pipeline.patch_sites import patch_sides

        with SiteOpener(settings.noise, jobs) as opener:
            return compare_sites(*patch_sides(os.fspath(old), base, settings, opener), opener)
    if base is not None:
        raise UsageError("--base goes with a raw diff, not with OLD and NEW")
    was, now = find_site(old, settings), find_site(new, settings)
    if _is_file(was) != _is_file(now):
        raise UsageError(f"can't compare {old} with {new}: only one of them is a file")
    name = now.name if isinstance(now, Path) else ""
    with SiteOpener(settings.noise, jobs) as opener:
        return compare_sites(_side(was, old, name, opener), _side(now, new, name, opener), opener)


def _is_file(found: Release | Path) -> bool:
    return isinstance(found, Path) and not found.is_dir()


def _side(found: Release | Path, given: PathLike, file_name: str, opener: SiteOpener) -> Site:
    if isinstance(found, Release):
        return opener.release(found)
    label = printable(os.fspath(given))
    if found.is_dir():
        return opener.folder(label, found)
    # Two files are compared as one file of a site, under the new one's name.
    folder = Path(tempfile.mkdtemp(dir=opener.scratch))
    (folder / file_name).write_bytes(found.read_bytes())
    side = opener.folder(label, folder)
    side.excerpt = True
    return side
