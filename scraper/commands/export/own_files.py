"""Writes the files of an export, and replaces or removes only files that an earlier export wrote."""

import fcntl
import hashlib
import logging
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec

from scraper.errors import UsageError
from scraper.gitobjects import FILE, path_problem
from scraper.store import disk
from scraper.store.paths import folders_of
from scraper.store.user_folder import UserFolder, read_below
from scraper.text import some_of

log = logging.getLogger(__name__)

# This gives the digests of what an export wrote at each path. A path has two while its file is replaced.
_Record = dict[str, list[str]]
# `UserFolder` gives a file such a name until it is whole.
_UNFINISHED = re.compile(r"\.[0-9a-f]{16}\.new")


class Written(NamedTuple):
    """The numbers of files that an export holds and that it removed.

    `refused` says, by path, why a file could not be written.
    """

    files: int
    removed: int
    refused: dict[str, str]


def check_outside(into: Path, *folders: Path) -> None:
    """Raise `UsageError` if the export's target is inside one of these folders.

    `verify` would report an extra file in a release as damage, and one in a site would become part of it.
    """
    for folder in folders:
        if into.resolve().is_relative_to(folder.resolve()):
            raise UsageError(f"--into {into} is inside {folder}, which must stay as it is")


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Create the folder, and make other exports into it wait. A lock on a folder leaves no file behind."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def remove_unfinished(paths: Iterable[Path]) -> None:
    """Delete the files that a killed export left. The caller holds the folder's lock."""
    for path in paths:
        if os.path.isfile(path) and not path.is_symlink():
            path.unlink()


def write_folder(root: Path, kind: str, files: dict[str, bytes]) -> Written:
    """Make the folder `root` hold these files in place of those from the last export of this kind.

    Raises `UsageError`, with nothing changed, if that would replace a file that is not as an export left it.
    """
    folder = UserFolder(root, force=True)
    with locked_folder(root):
        return _update_folder(folder, root, kind, files)


def _update_folder(folder: UserFolder, root: Path, kind: str, files: dict[str, bytes]) -> Written:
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
    # A file of the user's stays the user's, even if it has the very content that the export would write.
    equal = {path for path in digests if path in present and present[path] not in earlier.get(path, [])}
    remove_unfinished(_unfinished_files(root, {*earlier, *digests}))
    # The record comes first, so that the next run knows these files if this one is killed.
    pending = {path: [*earlier.get(path, []), digests[path]] for path in changed}
    if pending:
        folder.write(name, _encoded(earlier | pending), FILE)
    for path in stale:
        (root / path).unlink()
    for emptied in reversed(_folders_on_disk(root, earlier.keys() - digests.keys())):
        with suppress(OSError):  # The folder still holds other files.
            emptied.rmdir()
    for path in changed:
        try:
            folder.write(path, files[path], FILE)
        except UsageError as error:
            refused[path] = str(error)
    exported = digests.keys() - refused.keys()
    record = {path: [digests[path]] for path in exported - equal}
    UserFolder(root, force=True).write(name, _encoded(record), FILE)
    return Written(len(exported), len(stale), refused)


def _folders_on_disk(root: Path, paths: Iterable[str]) -> list[Path]:
    """Return the folders of these paths, parents first, but none that is reached through a link."""
    root = root.resolve()
    folders = (root / name for name in sorted(folders_of(path for path in paths if not path_problem(path))))
    return [folder for folder in folders if os.path.isdir(folder) and folder.resolve() == folder]


def _unfinished_files(root: Path, paths: set[str]) -> Iterator[Path]:
    """Yield the temporary files that a killed export left in `root` and in the folders of these paths."""
    root = root.resolve()
    for folder in (root, *_folders_on_disk(root, paths)):
        for name in filter(_UNFINISHED.fullmatch, os.listdir(folder)):
            if (folder / name).relative_to(root).as_posix() not in paths:
                yield folder / name


def write_file(path: Path, content: bytes, mark: bytes, earlier: Iterable[bytes]) -> Written:
    """Write a file with a checksum inserted after the text `mark`, so that the next export notices an edit.

    Version 0.2.0 wrote the mark without a checksum. Such a file is unedited if it equals `content` or one of
    the `earlier` contents. Otherwise that can't be told, and a copy of it is kept.
    """
    if path.is_dir():
        raise UsageError(f"--into {path} is a folder; give the name of the file to write")
    signed = _signed(content, mark)
    with locked_folder(path.parent):
        file = disk.read_regular(os.fspath(path))
        present = file.content if file else b""
        if (os.path.lexists(path) and not file) or (present and mark not in present[:256]):
            raise UsageError(f"{path} was not written by an export; move it away, or give another name")
        unsigned = re.sub(re.escape(mark) + rb", sha256 \w*", mark, present, count=1)
        if unsigned != present and _signed(unsigned, mark) != present:
            raise UsageError(f"{path} was edited since it was exported; move it away, or give another name")
        if present and unsigned == present and present != content and present not in earlier:
            log.warning("%s may have been edited, so a copy is kept as %s", path, _kept_copy(path, present))
        remove_unfinished([path.with_name(f".{path.name}.new")])
        if present != signed:
            disk.replace_file(path, signed)
    return Written(1, 0, {})


def _signed(content: bytes, mark: bytes) -> bytes:
    """Return the content with its own SHA-256 inserted after the first `mark`."""
    return content.replace(mark, b"%b, sha256 %b" % (mark, _digest(content).encode()), 1)


def _kept_copy(path: Path, content: bytes) -> Path:
    """Save a backup of the content, and return its path.

    The path is the first of `NAME.old`, `NAME.old-2` and so on that holds nothing else.
    """
    for number in count(1):
        copy = path.with_name(f"{path.name}.old" + f"-{number}" * (number > 1))
        if not os.path.lexists(copy):
            disk.replace_file(copy, content)
        if (found := disk.read_regular(os.fspath(copy))) and found.content == content:
            break
    return copy


def _problem(path: str, record: str) -> str | None:
    return "it is the name of the export's own record" if path.casefold() == record else path_problem(path)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _digests_on_disk(root: Path, paths: Iterable[str]) -> dict[str, str]:
    found = ((path, read_below(root, path, sys.maxsize)) for path in paths)
    return {path: _digest(file[0]) for path, file in found if file}


def _read_record(root: Path, name: str) -> _Record:
    """Read the file in which the last export listed what it wrote. A missing file gives an empty record."""
    file = read_below(root, name, sys.maxsize)
    try:
        return msgspec.json.decode(file[0], type=_Record) if file else {}
    except msgspec.DecodeError as error:
        raise UsageError(f"{root / name} is damaged ({error}); export into another folder") from error


def _encoded(record: _Record) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record, order="sorted")) + b"\n"
