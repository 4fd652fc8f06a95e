"""`index.json` and the link `latest`."""

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from scraper.model.release import Index, IndexedRelease
from scraper.store import disk, layout


def read_index(project: Path) -> Index | None:
    try:
        return msgspec.json.decode(layout.index_file(project).read_bytes(), type=Index)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        return None


def indexed_releases(project: Path) -> dict[str, IndexedRelease]:
    index = read_index(project)
    return {row.release: row for row in index.releases} if index else {}


def write_index(project: Path, releases: Sequence[IndexedRelease]) -> str | None:
    """Writes only what differs. Returns `latest`: the newest that is not withdrawn, if there is one."""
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
