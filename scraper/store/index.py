"""Reads and writes a project's list of releases, `index.json`, and its link `latest`."""

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from scraper.model.release import Index, IndexedRelease
from scraper.store import disk, layout


def read_index(project: Path) -> Index | None:
    """Return a project's `index.json`, or None if it is absent or can't be read."""
    try:
        return msgspec.json.decode(layout.index_file(project).read_bytes(), type=Index)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        return None


def indexed_releases(project: Path) -> dict[str, IndexedRelease]:
    """Return the rows of a project's `index.json` by release name, or none if it can't be read."""
    index = read_index(project)
    return {row.release: row for row in index.releases} if index else {}


def write_index(project: Path, releases: Sequence[IndexedRelease]) -> str | None:
    """Update `index.json` and the link `latest` if they differ, and return the latest release's name.

    `releases` is oldest first. The latest is the newest that upstream has not deleted, or the newest of all
    if it has deleted every one. It is None if there are no releases.
    """
    candidates = [row for row in releases if not row.withdrawn] or releases
    index = Index(1, project.name, candidates[-1].release if candidates else None, list(releases))
    file, link = layout.index_file(project), layout.latest_link(project)
    if (releases or file.exists()) and read_index(project) != index:
        disk.replace_file(file, msgspec.json.format(msgspec.json.encode(index)) + b"\n")
    if index.latest is None:
        link.unlink(missing_ok=True)
    elif not link.is_symlink() or os.readlink(link) != index.latest:
        aside = link.with_name(f".{link.name}.new")
        aside.unlink(missing_ok=True)
        aside.symlink_to(index.latest)
        aside.replace(link)
        disk.sync(project)
    return index.latest
