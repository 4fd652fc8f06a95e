"""Writing an export, so that it replaces and removes only what an earlier export wrote."""

import hashlib
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from scraper.errors import UsageError
from scraper.gitobjects import FILE, path_problem
from scraper.text import some_of
from scraper.writers import disk
from scraper.writers.loose import LooseFolder, read_below
from scraper.writers.paths import folders_of

# By path, the digests of what an export has written there. There are two while one is being replaced.
_Record = dict[str, list[str]]


class Written(NamedTuple):
    """`refused` says, by path, why a file could not be written."""

    files: int
    removed: int
    refused: dict[str, str]


def check_outside(into: Path, *folders: Path) -> None:
    """A file in a release would be damage to `verify`, and one in a site would become part of it."""
    for folder in folders:
        if into.resolve().is_relative_to(folder.resolve()):
            raise UsageError(f"--into {into} is inside {folder}, which must stay as it is")


def write_folder(root: Path, kind: str, files: dict[str, bytes]) -> Written:
    """Makes `root` hold these files in place of those of the last export of this kind.

    Raises `UsageError`, with nothing changed, if that would replace a file that is not as an export left it.
    """
    folder = LooseFolder(root, force=True)
    name = f".{kind}-export.json"
    earlier = _read_record(root, name)
    refused = {path: problem for path in files if (problem := _problem(path, name))}
    digests = {path: _digest(content) for path, content in files.items() if path not in refused}
    present = _digests_on_disk(root, {*earlier, *digests})
    stale = [path for path in earlier if path not in digests and present.get(path) in earlier[path]]
    changed = sorted(path for path in digests if present.get(path) != digests[path])
    if others := [path for path in changed if path in present and present[path] not in earlier.get(path, [])]:
        raise UsageError(
            f"{root} holds files that no export wrote, or that were edited since: {some_of(others)}. "
            "Move them away, or export into another folder"
        )
    # The record comes first, so that the next run knows these files if this one is killed.
    pending = {path: [*earlier.get(path, []), digests[path]] for path in changed}
    if pending:
        folder.write(name, _encoded(earlier | pending), FILE)
    for path in stale:
        (root / path).unlink()
    for path in sorted(folders_of(stale), reverse=True):
        with suppress(OSError):  # It holds something else.
            (root / path).rmdir()
    for path in changed:
        try:
            folder.write(path, files[path], FILE)
        except UsageError as error:
            refused[path] = str(error)
    written = {path: [digest] for path, digest in digests.items() if path not in refused}
    LooseFolder(root, force=True).write(name, _encoded(written), FILE)
    return Written(len(written), len(stale), refused)


def write_file(path: Path, content: bytes, mark: bytes) -> Written:
    """`mark` stands near the start of every file of this kind that an export writes."""
    if path.is_dir():
        raise UsageError(f"--into {path} is a folder; give the name of the file to write")
    present = disk.read_regular(os.fspath(path))
    if os.path.lexists(path) and not (present and (not present.content or mark in present.content[:256])):
        raise UsageError(f"{path} was not written by an export; move it away, or give another name")
    if not present or present.content != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        disk.replace_file(path, content)
    return Written(1, 0, {})


def _problem(path: str, record: str) -> str | None:
    return "it is the name of the export's own record" if path.casefold() == record else path_problem(path)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _digests_on_disk(root: Path, paths: Iterable[str]) -> dict[str, str]:
    found = ((path, read_below(root, path, sys.maxsize)) for path in paths)
    return {path: _digest(file[0]) for path, file in found if file}


def _read_record(root: Path, name: str) -> _Record:
    file = read_below(root, name, sys.maxsize)
    try:
        return msgspec.json.decode(file[0], type=_Record) if file else {}
    except msgspec.DecodeError as error:
        raise UsageError(f"{root / name} is damaged ({error}); export into another folder") from error


def _encoded(record: _Record) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record, order="sorted")) + b"\n"
