"""Checks that the paths and symbolic links of a release can be written safely, before any is written."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path

from scraper.errors import IncompleteError, LocalError
from scraper.gitobjects import SYMLINK, blob_id, path_problem
from scraper.model.release import FileRecord
from scraper.store import disk

_MOST_HOPS = 40
_LONGEST_TARGET = 1000


def parents(path: str) -> Iterable[str]:
    """Yield the path of each folder above a path, innermost first."""
    while path := path.rpartition("/")[0]:
        yield path


def folders_of(paths: Iterable[str]) -> set[str]:
    """Return the paths of all the folders that hold these paths, at any depth."""
    nearest = {path.rpartition("/")[0] for path in paths} - {""}
    return nearest.union(*map(parents, nearest))


def check_paths(paths: list[str], scratch: Path) -> None:
    """Raise IncompleteError if a path is unsafe or listed twice, or LocalError if two collide on this disk.

    Paths can collide if they differ only in case or Unicode form. That is tested in the folder `scratch`.
    """
    files: set[str] = set()
    folders = folders_of(paths)
    for path in paths:
        problem = path_problem(path) or ((path in files or path in folders) and "it is listed twice")
        if problem:
            raise IncompleteError(f"the path {path!r} is refused: {problem}")
        files.add(path)

    spellings: dict[str, str] = {}
    for path in [*sorted(folders), *paths]:
        other = spellings.setdefault(folded(path), path)
        if other != path and _is_one_name(other.rpartition("/")[2], path.rpartition("/")[2], scratch):
            raise LocalError(f"{other!r} and {path!r} are one name on this disk; use a case-sensitive one")


def folded(name: str) -> str:
    """Return a name as the disks see it that ignore case and Unicode form."""
    return unicodedata.normalize("NFD", name).casefold()


def _is_one_name(first: str, second: str, scratch: Path) -> bool:
    """Return whether the disk that holds `scratch` treats two names as the same file."""
    if first == second:  # The paths differ in a folder's name, which was checked on its own.
        return False
    probe = scratch / "probe"
    disk.remove(probe)
    (probe / first).mkdir(parents=True)
    try:
        return (probe / second).exists()
    finally:
        disk.remove(probe)


def creatable_links(records: Iterable[FileRecord]) -> dict[str, str]:
    """Return the target of each symbolic link that is safe to create, by the link's path.

    A link is safe if its target is a valid path that stays inside the release. The other links are only
    listed in the manifest.
    """
    links = [record for record in records if record.mode == SYMLINK]
    # Paths are compared without case, since on a disk that ignores case `A/..` goes through the link `a`.
    targets: dict[str, list[str]] = {}
    for link in links:
        targets.setdefault(link.path.casefold(), []).append(link.target or "")
    return {
        link.path: link.target
        for link in links
        if link.target
        and "\0" not in link.target
        and len(link.target.encode()) <= _LONGEST_TARGET
        and blob_id(link.target.encode()) == link.blob
        and _stays_inside(link.path, link.target, targets)
    }


def _stays_inside(path: str, target: str, targets: dict[str, list[str]]) -> bool:
    """Return whether a link stays inside the release when followed through the release's other links."""
    here = path.split("/")[:-1]
    ahead: list[str] = []
    for _ in range(_MOST_HOPS):
        if target.startswith("/"):
            return False
        ahead += reversed(target.split("/"))
        while ahead:
            name = ahead.pop()
            if name == "..":
                if not here:
                    return False
                here.pop()
            elif name not in ("", "."):
                if found := targets.get("/".join([*here, name]).casefold()):
                    if len(set(found)) > 1:
                        return False
                    target = found[0]
                    break
                here.append(name)
        else:
            return True
    return False
