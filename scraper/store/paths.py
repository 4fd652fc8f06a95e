"""Checking that a listing's paths can all be written, before any is."""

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
    while path := path.rpartition("/")[0]:
        yield path


def folders_of(paths: Iterable[str]) -> set[str]:
    nearest = {path.rpartition("/")[0] for path in paths} - {""}
    return nearest.union(*map(parents, nearest))


def check_paths(paths: list[str], scratch: Path) -> None:
    """`scratch` is a folder on the disk in question, to try names in."""
    files: set[str] = set()
    folders = folders_of(paths)
    for path in paths:
        problem = path_problem(path) or ((path in files or path in folders) and "it is listed twice")
        if problem:
            raise IncompleteError(f"the path {path!r} is refused: {problem}")
        files.add(path)

    spellings: dict[str, str] = {}
    for path in [*sorted(folders), *paths]:
        other = spellings.setdefault(unicodedata.normalize("NFD", path).casefold(), path)
        if other != path and _is_one_name(other.rpartition("/")[2], path.rpartition("/")[2], scratch):
            raise LocalError(f"{other!r} and {path!r} are one name on this disk; use a case-sensitive one")


def _is_one_name(first: str, second: str, scratch: Path) -> bool:
    if first == second:  # They differ in a folder's name, which has had its own turn.
        return False
    probe = scratch / "probe"
    disk.remove(probe)
    (probe / first).mkdir(parents=True)
    try:
        return (probe / second).exists()
    finally:
        disk.remove(probe)


def creatable_links(records: Iterable[FileRecord]) -> dict[str, str]:
    """The target of each such link, by its path. The others are only rows in the manifest."""
    links = [record for record in records if record.mode == SYMLINK]
    # Case is folded since the disk may fold it, and then `A/..` goes wherever the link `a` leads.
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
    """Follow the target as the kernel would, through the release's other links."""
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
