"""Expands the inputs of a command into files, and opens each one for reading."""

import io
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from scraper.config import PathLike, Project
from scraper.errors import UnreadableError
from scraper.formats.patches.filepatch import FilePatch
from scraper.formats.streams import chunks_of
from scraper.recover.capture import ReadSettings
from scraper.recover.found import Absent
from scraper.recover.read import read_capture
from scraper.store.user_files import STANDARD_INPUT, unopened

log = logging.getLogger(__name__)

_IGNORED_NAMES = {".git", ".DS_Store", "__MACOSX", "Thumbs.db", "desktop.ini"}


class InMemory(NamedTuple):
    """An input whose bytes have been read into memory already."""

    name: str
    content: bytes


def input_files(inputs: Iterable[PathLike], written_to: Path | None) -> list[str]:
    """Return the inputs without repeats, with each folder replaced by its files in the order of their names.

    The output folder `written_to` is left out if it lies within an input folder.
    """
    files: list[str] = []
    for name in (os.fspath(given) for given in inputs):
        is_folder = name != STANDARD_INPUT and os.path.isdir(name)
        files += (is_folder and sorted(_files_below(name, written_to))) or [name]
    return list(dict.fromkeys(files))


def name_of(given: str | InMemory) -> str:
    """Return the name that messages and results use for an input."""
    return given if isinstance(given, str) else given.name


def read_settings(project: Project, path: str | None = None) -> ReadSettings:
    """Return the settings for reading files out of a project's saved pages, diffs and archives.

    `path` is for a file whose input names none.
    """
    return ReadSettings(project.limits, path, _inferred_name)


def patches_of(name: str, project: Project) -> Iterator[FilePatch]:
    """Yield the patches of the diff in the file `name`, in whatever form it was saved.

    A patch that changes no file is only logged. An input that is not a diff raises `UnreadableError`.
    """
    with chunks_in(name) as chunks:
        for finding in read_capture(chunks, read_settings(project)):
            if isinstance(finding, Absent):
                log.warning("%s: %s: %s", name, finding.path, finding.reason)
            elif isinstance(finding, FilePatch):
                yield finding
            else:
                raise UnreadableError("it is no diff")


@contextmanager
def chunks_in(given: str | InMemory) -> Iterator[Iterable[bytes]]:
    """Open a file, standard input or bytes in memory, and give the content in chunks."""
    if not isinstance(given, str) or given == STANDARD_INPUT:
        yield chunks_of(sys.stdin.buffer if isinstance(given, str) else io.BytesIO(given.content))
        return
    try:
        file = open(given, "rb")  # noqa: SIM115 - only a failure to open is the input's fault
    except IsADirectoryError:
        raise UnreadableError("no capture: it is a folder without files") from None
    except OSError as error:
        raise UnreadableError(unopened(given, error)) from error
    with file:
        yield chunks_of(file)


def _inferred_name(content: bytes) -> str | None:
    from scraper.doxygen.parser import inferred_name  # The page parser is slow to import.

    return inferred_name(content)


def _files_below(top: str, written_to: Path | None) -> list[str]:
    """Return the files below a folder, except those that git, a browser or the system adds.

    A folder that can't be listed is returned too, so that opening it reports the error.
    """
    found: list[str] = []
    unlisted: list[OSError] = []
    for folder, folders, names in os.walk(top, onerror=unlisted.append):
        # A browser keeps the styles of a saved `x.html` in `x_files`.
        resources = {f"{name.rpartition('.')[0]}_files" for name in names if name.endswith((".html", ".htm"))}
        folders[:] = [
            name
            for name in folders
            if name not in _IGNORED_NAMES
            and name not in resources
            and Path(folder, name).resolve() != written_to
        ]
        paths = (
            os.path.join(folder, name) for name in names if name not in _IGNORED_NAMES and name[:2] != "._"
        )
        found += filter(os.path.isfile, paths)
    return found + [error.filename for error in unlisted]
