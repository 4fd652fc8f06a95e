"""Finds the folders that came or went as a whole, so that a report can show each as one entry."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import accumulate

from scraper.model.changes import Change
from scraper.model.site import Site


def mark_folders(changes: list[Change], old: Site, new: Site) -> None:
    """Set `folder` on what was added in a new folder, or removed with an old one."""
    if not all(site.complete and not site.excerpt for site in (old, new)):
        return
    sources = [{row.file for row in site.source_files} for site in (old, new)]
    for is_raw, (was, now) in enumerate([sources, (old.raw_files, new.raw_files)]):
        folders = {"removed": _only_in(was, now), "added": _only_in(now, was)}
        for change in changes:
            if (change.subject == "file") == is_raw and change.change in folders:
                change.folder = folders[change.change].get(change.name if is_raw else change.file or "")


def _only_in(paths: Collection[str], others: Collection[str]) -> dict[str, str]:
    """For each path, the outermost folder above it that `others` lack, if it holds several of `paths`."""
    shared = {folder for path in others if "/" in path for folder in _folders_above(path)}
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
