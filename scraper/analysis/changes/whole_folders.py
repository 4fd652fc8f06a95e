"""Finds the folders that came or went as a whole, so that a report can show each as one entry."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import accumulate

from scraper.model.changes import Change
from scraper.model.site import Site


def mark_folders(changes: Iterable[Change], old: Site, new: Site) -> None:
    """Set `folder` on what was added in a new folder, or removed with an old one."""
    if not all(site.complete and not site.excerpt for site in (old, new)):
        return
    sources = [{row.file for row in site.source_files} for site in (old, new)]
    own_files = {"removed": _only_in(*sources), "added": _only_in(*sources[::-1])}
    raw_files = None
    for change in changes:
        if change.change not in own_files:
            continue
        if change.subject != "file":
            change.folder = own_files[change.change].get(change.file or "")
            continue
        raw_files = raw_files or {
            "removed": _only_in(old.raw_files, new.raw_files),
            "added": _only_in(new.raw_files, old.raw_files),
        }
        change.folder = raw_files[change.change].get(change.name)


def _only_in(paths: Collection[str], others: Collection[str]) -> dict[str, str]:
    """For each path, the outermost folder above it that `others` lack, if it holds several of `paths`."""
    shared = {folder for path in others for folder in _folders_above(path)}
    outermost = {
        path: folder
        for path in paths
        if path not in others and (folder := next((f for f in _folders_above(path) if f not in shared), ""))
    }
    sizes = Counter(outermost.values())
    # A folder that holds everything is only where the site was built.
    return {path: folder for path, folder in outermost.items() if 1 < sizes[folder] < len(paths)}


def _folders_above(path: str) -> Iterable[str]:
    return accumulate(path.split("/")[:-1], "{}/{}".format)
