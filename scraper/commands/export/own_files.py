"""Writes the files of an export, and replaces or removes only files that an earlier export wrote."""

import fcntl
import os
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from scraper.commands.export.records import ChangedPaths
from scraper.errors import UsageError
from scraper.gitobjects import FILE, path_problem
from scraper.store import disk
from scraper.store.paths import folders_of
from scraper.store.published import sha256
from scraper.store.user_folder import UserFolder, read_below
from scraper.text import some_of

T = TypeVar("T")

# This gives the digests of what an export wrote at each path. A path has two while its file is replaced.
_Record = dict[str, list[str]]
# `UserFolder` gives a file such a name until it is whole.
_UNFINISHED = re.compile(r"\.[0-9a-f]{16}\.new")


class OwnFile(NamedTuple):
    """A file of an export. `digest` is the SHA-256 of what `read` returns, and `mode` is git's mode.

    If it `is_copy` of a release's file, of which there may be very many, it is not read again while
    untouched.
    """

    digest: str
    read: Callable[[], bytes]
    mode: str = FILE
    is_copy: bool = False

    @classmethod
    def of(cls, content: bytes, mode: str = FILE) -> "OwnFile":
        return cls(sha256(content), lambda: content, mode)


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


def write_folder(
    root: Path,
    kind: str,
    files: Mapping[str, OwnFile],
    *,
    kept: Collection[str] = (),
    report: Callable[[Written, ChangedPaths], None] | None = None,
) -> Written:
    """Make the folder `root` hold these files in place of those from the last export of this kind.

    What the last export wrote at the paths in `kept` stays. `report` gets the paths that differ since it last
    returned for this folder, so it hears again of those that a failed or killed run touched.

    Raises `UsageError`, with nothing changed, if that would replace a file that is not as an export left it.
    """
    UserFolder(root, force=True)  # This raises if `root` is no folder.
    with locked_folder(root):
        update = _Update(root, kind, files, kept)
        if not report:
            return update.apply()
        # The paths are stored before any is touched, each with whether the last report left it in the folder.
        stored = _read_json(root, update.unreported_name, dict[str, bool])
        unreported = update.touched() | stored
        if unreported != stored:
            disk.replace_file(root / update.unreported_name, _encoded(unreported))
        written = update.apply()
        for path in written.refused.keys() - stored.keys():
            unreported.pop(path, None)
        report(written, _changed_paths(unreported, update.held))
        (root / update.unreported_name).unlink(missing_ok=True)
        return written


def exported_paths(root: Path, kind: str) -> list[str]:
    """Return the paths that the last export of this kind wrote into a folder, and that are still there."""
    return [path for path in _read_json(root, _record_name(kind), _Record) if os.path.lexists(root / path)]


def _record_name(kind: str) -> str:
    return f".{kind}-export.json"


def _changed_paths(unreported: dict[str, bool], held: Collection[str]) -> ChangedPaths:
    paths = sorted(unreported)
    return ChangedPaths(
        added=[path for path in paths if path in held and not unreported[path]],
        changed=[path for path in paths if path in held and unreported[path]],
        removed=[path for path in paths if path not in held],
    )


class _Update:
    """Plans the writes and removals that bring a folder in step with an export. `apply` then makes them."""

    def __init__(self, root: Path, kind: str, files: Mapping[str, OwnFile], kept: Collection[str]) -> None:
        self._root, self._name = root, _record_name(kind)
        self.unreported_name = f".{kind}-unreported.json"
        self._earlier = earlier = _read_json(root, self._name, _Record)
        self._refused = {path: problem for path in files if (problem := self._problem(path))}
        self._files = files = {path: file for path, file in files.items() if path not in self._refused}
        self._kept = {path: earlier[path] for path in kept if path in earlier}
        self._dropped = earlier.keys() - files.keys() - self._kept.keys()
        self._present = present = self._digests_on_disk()
        self._changed = sorted(path for path, file in files.items() if present.get(path) != file.digest)
        self._users = {path for path, digest in present.items() if digest not in earlier.get(path, ())}
        if others := [path for path in self._changed if path in self._users]:
            raise UsageError(
                f"{root} holds files that no export wrote, or that were edited since: {some_of(others)}. "
                "Move them away, or export into another folder"
            )

    @property
    def held(self) -> set[str]:
        """Return the paths that the export has in the folder, once it has been applied."""
        return (self._files.keys() - self._refused.keys()) | self._kept.keys()

    def touched(self) -> dict[str, bool]:
        """Return the paths that are to be written or dropped, each with whether the last export had it."""
        return {path: path in self._earlier for path in (*self._changed, *self._dropped)}

    def apply(self) -> Written:
        root, earlier, files = self._root, self._earlier, self._files
        folder = UserFolder(root, force=True)
        remove_unfinished(_unfinished_files(root, {*earlier, *files}))
        # The record comes first, so that the next run knows these files if this one is killed.
        if pending := {path: [*earlier.get(path, []), files[path].digest] for path in self._changed}:
            folder.write(self._name, _encoded(earlier | pending), FILE)
        stale = (self._dropped & self._present.keys()) - self._users
        for path in stale:
            (root / path).unlink()
        for emptied in reversed(_folders_on_disk(root, self._dropped)):
            with suppress(OSError):  # The folder still holds other files.
                emptied.rmdir()
        for path in self._changed:
            content = files[path].read()
            try:
                folder.write(path, content, files[path].mode)
            except UsageError as error:
                self._refused[path] = str(error)
                if path in self._present:
                    self._kept[path] = [self._present[path]]
        exported = files.keys() - self._refused.keys()
        # A file of the user's stays the user's, even if it has the very content that the export would write.
        record = {path: [files[path].digest] for path in exported - self._users} | self._kept
        UserFolder(root, force=True).write(self._name, _encoded(record), FILE)
        return Written(len(exported), len(stale), self._refused)

    def _problem(self, path: str) -> str | None:
        if path.casefold() in (self._name, self.unreported_name):
            return "it is the name of the export's own record"
        return path_problem(path)

    def _digests_on_disk(self) -> dict[str, str]:
        """Return the digest of each file in the folder that this export or the last one has.

        A copy that is to stay as it is, and that has not been touched since it was recorded, is not read.
        """
        recorded_at, digests = (self._root / self._name).lstat().st_mtime_ns if self._earlier else 0, {}
        for path in self._files.keys() | self._dropped:
            wanted = self._files.get(path)
            is_recorded = wanted and wanted.is_copy and self._earlier.get(path) == [wanted.digest]
            if wanted and is_recorded and _is_untouched(f"{self._root}/{path}", recorded_at):
                digests[path] = wanted.digest
            elif file := read_below(self._root, path, sys.maxsize):
                digests[path] = sha256(file[0])
        return digests


def _is_untouched(path: str, since: int) -> bool:
    """Tell whether a file last changed, by a time that no program can set back, before `since`."""
    try:
        return os.lstat(path).st_ctime_ns < since
    except OSError:
        return False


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


def _read_json(root: Path, name: str, kind: type[T]) -> T:
    """Read one of the files in which the last export noted what it did. A missing file counts as empty."""
    file = read_below(root, name, sys.maxsize)
    try:
        return msgspec.json.decode(file[0] if file else b"{}", type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{root / name} is damaged ({error}); export into another folder") from error


def _encoded(record: Mapping[str, object]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record, order="sorted")) + b"\n"
