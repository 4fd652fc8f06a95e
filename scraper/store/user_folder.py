"""Reads and writes files in a folder that the user names, at paths that come from untrusted input."""

import errno
import os
import secrets
import stat
from pathlib import Path

from scraper.errors import UsageError
from scraper.gitobjects import EXECUTABLE, FILE, SYMLINK, path_problem
from scraper.store.disk import write_new

# These errors mean that the disk can't hold one name. Any other error would stop the next file too.
_BAD_NAME = (errno.ENAMETOOLONG, errno.EILSEQ, errno.EINVAL)


def read_below(root: Path, path: str, most_bytes: int) -> tuple[bytes, str] | None:
    """Return the content and git mode of the file or symbolic link at a path below `root`.

    Returns None if the path is unsafe or leads through a link, or the file is unreadable or too large.
    """
    if path_problem(path):
        return None
    *parents, _ = path.split("/")
    try:
        folder = root
        for name in parents:
            folder /= name
            if not stat.S_ISDIR(folder.lstat().st_mode):
                return None
        return _read(root / path, most_bytes)
    except OSError:
        return None


def _read(file: Path, most_bytes: int) -> tuple[bytes, str] | None:
    """Return the content and git mode of a file or link, or None if it is neither or is too large."""
    status = file.lstat()
    if stat.S_ISLNK(status.st_mode):
        return os.fsencode(os.readlink(file)), SYMLINK
    if not stat.S_ISREG(status.st_mode) or status.st_size > most_bytes:
        return None
    return file.read_bytes(), EXECUTABLE if status.st_mode & stat.S_IXUSR else FILE


class UserFolder:
    """Writes files into a folder that the user names, each one completely or not at all.

    It never writes outside the folder, into `.git` or through a symbolic link. An existing file with other
    content is replaced only with `force`.
    """

    def __init__(self, root: Path, *, force: bool) -> None:
        if os.path.lexists(root) and not root.is_dir():
            raise UsageError(f"--into {root} is not a folder")
        self._root = root
        self._force = force
        self._written: set[tuple[int, int]] = set()

    def write(self, path: str, content: bytes, mode: str | None) -> None:
        """Write one file or link with the git mode `mode`, which is None if it is not known.

        Raises UsageError if this file must not be written. The caller may then go on with other files.
        """
        if problem := path_problem(path) or (mode == SYMLINK and _link_problem(path, content)):
            raise UsageError(problem)
        try:
            self._make_parents(path)
            file = self._root / path
            if os.path.lexists(file):
                self._replace(file, content, mode)
            else:
                _put(file, content, mode)
            status = file.lstat()
        except OSError as error:
            if error.errno not in _BAD_NAME:
                raise
            raise UsageError(f"this disk can't hold it: {error.strerror}") from error
        self._written.add((status.st_dev, status.st_ino))

    def _make_parents(self, path: str) -> None:
        """Create the folders above a path. Raises UsageError if a file or a link is in the place of one."""
        folder = self._root
        folder.mkdir(parents=True, exist_ok=True)
        for name in path.split("/")[:-1]:
            folder /= name
            if not os.path.lexists(folder):
                folder.mkdir(exist_ok=True)
            if not stat.S_ISDIR(folder.lstat().st_mode):
                raise UsageError(f"{folder} is a {'symbolic link' if folder.is_symlink() else 'file'}")

    def _replace(self, file: Path, content: bytes, mode: str | None) -> None:
        """Write over an existing file if it differs. Raises UsageError if that is not allowed."""
        status = file.lstat()
        if stat.S_ISDIR(status.st_mode):
            raise UsageError(f"{file} is a folder")
        present, present_mode = _read(file, len(content)) or (None, FILE)
        if present == content and (present_mode == SYMLINK) == (mode == SYMLINK):
            if mode in (None, present_mode):
                return
        elif (status.st_dev, status.st_ino) in self._written:
            raise UsageError(f"another recovered file has the name {file} on this disk")
        elif not self._force:
            raise UsageError(f"{file} exists and differs; --force replaces it")
        was_executable = stat.S_ISREG(status.st_mode) and status.st_mode & stat.S_IXUSR
        _put(file, content, mode or (EXECUTABLE if was_executable else FILE))


def _put(file: Path, content: bytes, mode: str | None) -> None:
    """Write a file or link under a temporary name, and rename it into place."""
    aside = file.with_name(f".{secrets.token_hex(8)}.new")
    try:
        if mode == SYMLINK:
            os.symlink(content, os.fsencode(aside))
        else:
            write_new(aside, content, mode == EXECUTABLE)
        aside.replace(file)
    except BaseException:
        aside.unlink(missing_ok=True)
        raise


def _link_problem(path: str, target: bytes) -> str | None:
    """Return why a symbolic link may lead out of the folder, or None if it is safe.

    `..` is allowed only at the start of the target. After a name, which may itself be a link, it could lead
    anywhere.
    """
    text = target.decode(errors="surrogateescape")
    parts = [part for part in text.split("/") if part not in ("", ".")]
    climbs = next((index for index, part in enumerate(parts) if part != ".."), len(parts))
    down = "/".join(parts[climbs:])
    if not text or text.startswith("/") or climbs > path.count("/") or (down and path_problem(down)):
        return f"it is a symbolic link that may lead out of the folder, to {text[:200]!r}"
    return None
