"""Chooses the files of a site that `export files` keeps in a folder."""

from collections.abc import Collection
from functools import partial

from scraper.commands.export.own_files import OwnFile
from scraper.errors import UsageError
from scraper.gitobjects import SUBMODULE, SYMLINK
from scraper.sites.site import Site
from scraper.store.layout import FILES, NORMALIZED
from scraper.store.published import sha256
from scraper.text import matches_any


def chosen_files(
    site: Site, only: Collection[str] = (), *, normalized: bool = False
) -> tuple[dict[str, OwnFile], dict[str, str]]:
    """Return the files that match the globs `only`, and the reason for each that has no sound copy.

    Both are by the path in the export. A normalized copy is chosen by its own path or by its original's.
    Raises `UsageError` if no file is chosen, since a mistyped glob would otherwise empty the folder.
    """
    if normalized and not site.is_doxygen:
        raise UsageError(f"{site.name} is not Doxygen's output, so it has no normalized files")
    files, unsound = {}, {}
    for path, raw in site.raw_files.items():
        place = raw.place if normalized else path
        if place is None or raw.mode == SUBMODULE:
            continue
        if only and not matches_any(path, only) and not matches_any(place, only):
            continue
        if path in site.unreadable:
            unsound[place] = site.unreadable[path]
        elif raw.mode == SYMLINK:
            files[place] = OwnFile.of(site.targets[path], SYMLINK)
        else:
            read = partial(site.read if normalized else site.read_raw, path)
            listed = site.derived.hashes.get(f"{NORMALIZED if normalized else FILES}/{place}")
            files[place] = OwnFile(listed or sha256(read()), read, raw.mode, is_copy=True)
    for place in _added_paths(site) if normalized else ():
        if not only or matches_any(place, only):
            path = f"{NORMALIZED}/{place}"
            files[place] = OwnFile(site.derived.hashes[path], partial(site.derived.read, path), is_copy=True)
    if not files and not unsound:
        wanted = f"that matches {', '.join(only)}" if only else "to export"
        raise UsageError(f"{site.name} has no {'normalized ' * normalized}file {wanted}")
    return files, unsound


def _added_paths(site: Site) -> set[str]:
    """Return the paths in `normalized/` that are no file's copy, such as those of the drawings of graphs."""
    listed = (path.partition("/") for path in site.derived.hashes)
    return {path for top, _, path in listed if top == NORMALIZED} - {f.place for f in site.raw_files.values()}
