"""Checking that a listing's paths can all be written, before any is."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path

from scraper.errors import IncompleteError, LocalError
from scraper.gitobjects import path_problem
from scraper.writers import disk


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
