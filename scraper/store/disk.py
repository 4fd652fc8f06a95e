"""Provides the file operations that keep the output safe in a crash: syncing, swapping and replacing."""

import errno
import os
import shutil
import stat
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

_AT_CURRENT_FOLDER = -100
_EXCHANGE = 2  # RENAME_EXCHANGE on Linux and RENAME_SWAP on macOS.
_SYNC_SECONDS = 1
_UNSUPPORTED = {errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EXDEV}


def _libc(function: str, path: Path, *arguments: int | bytes) -> bool:
    """Call a function of the C library, and return False if this system or file system lacks it.

    Any other failure raises an OSError that names `path`.
    """
    import ctypes

    call = getattr(ctypes.CDLL(None, use_errno=True), function, None)
    if call is None:
        return False
    if call(*arguments) == 0:
        return True
    if (number := ctypes.get_errno()) in _UNSUPPORTED:
        return False
    raise OSError(number, os.strerror(number), str(path))


def exchange(first: Path, second: Path) -> bool:
    """Swap two paths atomically. Returns False, and changes nothing, if the system can't do that."""
    one, other = os.fsencode(first), os.fsencode(second)
    if sys.platform == "darwin":
        return _libc("renamex_np", second, one, other, _EXCHANGE)
    return _libc("renameat2", second, _AT_CURRENT_FOLDER, one, _AT_CURRENT_FOLDER, other, _EXCHANGE)


def sync(path: str | Path) -> None:
    """Flush one file or folder to the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _sync_filesystem(folder: Path) -> bool:
    """Flush the whole file system that holds a folder. Returns False if the system can't do that."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        return _libc("syncfs", folder, descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def syncing_meanwhile(folder: Path) -> Iterator[None]:
    """Flush a folder's file system every second while the block runs, so that the final sync is quick."""
    stop = threading.Event()
    faults: list[OSError] = []

    def keep_syncing() -> None:
        try:
            while not stop.wait(_SYNC_SECONDS) and _sync_filesystem(folder):
                pass
        except OSError as error:
            faults.append(error)

    thread = threading.Thread(target=keep_syncing, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
    if faults:  # The kernel reports a failed write only once, so a later sync would not show it.
        raise faults[0]


def sync_tree(folder: Path) -> None:
    """Flush everything below a folder to the disk, with one `syncfs` if possible and else file by file."""
    if _sync_filesystem(folder):
        return
    for _, entry in walk(folder):
        if not entry.is_symlink():
            sync(entry.path)
    sync(folder)


def walk(folder: str | Path, skipped: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Yield the relative path and the entry of everything below a folder, parents first.

    Links are not followed, and folders with the name `skipped` are not entered.
    """
    waiting = [("", os.fspath(folder))]
    while waiting:
        prefix, path = waiting.pop()
        try:
            with os.scandir(path) as listing:
                entries = list(listing)
        except (FileNotFoundError, NotADirectoryError):
            continue
        for entry in entries:
            if entry.name != skipped and entry.is_dir(follow_symlinks=False):
                waiting.append((f"{prefix}{entry.name}/", entry.path))
            yield prefix + entry.name, entry


def total_size(folder: Path, paths: Iterable[str]) -> int:
    return sum(os.lstat(f"{folder}/{path}").st_size for path in paths)


class RegularFile(NamedTuple):
    """The content of a regular file, and whether its owner may execute it."""

    content: bytes
    is_executable: bool


def read_regular(path: str, folder: int | None = None) -> RegularFile | None:
    """Read a regular file. Returns None if it can't be read, or if it is a link, a pipe or a folder.

    `folder` is the descriptor of an open folder that `path` is relative to.
    """
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    except OSError:
        return None
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            return None
        content = os.read(descriptor, status.st_size)
        while len(content) < status.st_size and (more := os.read(descriptor, status.st_size)):
            content += more
        return RegularFile(content, bool(status.st_mode & stat.S_IXUSR))
    except OSError:
        return None
    finally:
        os.close(descriptor)


def write_new(path: str | Path, content: bytes, executable: bool = False) -> None:
    """Create a file. It must not exist, so no write ever reaches a hard link or follows a symlink."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o777 if executable else 0o666)
    try:
        written = os.write(descriptor, content)
        while written < len(content):
            written += os.write(descriptor, memoryview(content)[written:])
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        os.close(descriptor)


def replace_file(path: Path, content: bytes) -> None:
    """Replace a file's content atomically, and flush it to the disk."""
    aside = path.with_name(f".{path.name}.new")
    remove(aside)
    write_new(aside, content)
    sync(aside)
    aside.replace(path)
    sync(path.parent)


def remove(path: str | Path) -> None:
    """Delete a file, or a folder with all in it, read-only folders too. An error names the full path."""
    if not os.path.isdir(path) or os.path.islink(path):
        if os.path.lexists(path):
            os.unlink(path)
        return
    shutil.rmtree(path, ignore_errors=True)
    if os.path.lexists(path):
        with suppress(PermissionError):
            os.chmod(path, stat.S_IRWXU)
        for name in os.listdir(path):
            remove(os.path.join(path, name))
        os.rmdir(path)
