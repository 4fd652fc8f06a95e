"""The inputs of a command: the files that they stand for, and what each one holds."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from scraper.config import PathLike, Project
from scraper.doxygen.noise.page_rules import is_doxygen_page
from scraper.doxygen.parser import inferred_name
from scraper.errors import UnreadableError
from scraper.formats.patches.filepatch import FilePatch
from scraper.formats.streams import chunks_of
from scraper.recover.capture import ReadSettings
from scraper.recover.captures import read_capture
from scraper.recover.findings import Finding

STANDARD_INPUT = "-"
_LITTER = {".git", ".DS_Store", "__MACOSX", "Thumbs.db", "desktop.ini"}


def input_files(inputs: Iterable[PathLike], written_to: Path | None) -> list[str]:
    """Each file once, a folder's in the order of their names. `written_to` is never an input of itself."""
    files: list[str] = []
    for name in (os.fspath(given) for given in inputs):
        is_folder = name != STANDARD_INPUT and os.path.isdir(name)
        files += (is_folder and sorted(_files_below(name, written_to))) or [name]
    return list(dict.fromkeys(files))


def findings_in(name: str, project: Project, path: str | None = None) -> Iterator[Finding]:
    """The files and patches in one input. `path` is for a file that names none."""
    with _opened(name) as file:
        yield from read_capture(
            chunks_of(file), ReadSettings(project.limits, path, is_doxygen_page, inferred_name)
        )


def patches_of(name: str, project: Project) -> Iterator[FilePatch]:
    """The entries of a diff, in any of its captured forms."""
    for finding in findings_in(name, project):
        if not isinstance(finding, FilePatch):
            raise UnreadableError("it is no diff")
        yield finding


@contextmanager
def _opened(name: str) -> Iterator[IO[bytes]]:
    if name == STANDARD_INPUT:
        yield sys.stdin.buffer
        return
    try:
        stream = open(name, "rb")  # noqa: SIM115 - only a failure to open is the input's fault
    except IsADirectoryError:
        raise UnreadableError("no capture: it is a folder without files") from None
    except OSError as error:
        raise UnreadableError(f"can't be read: {error.strerror}") from error
    with stream:
        yield stream


def _files_below(top: str, written_to: Path | None) -> list[str]:
    found: list[str] = []
    unlisted: list[OSError] = []
    for folder, folders, names in os.walk(top, onerror=unlisted.append):
        # A browser keeps the styles of a saved `x.html` in `x_files`.
        resources = {f"{name.rpartition('.')[0]}_files" for name in names if name.endswith((".html", ".htm"))}
        folders[:] = [
            name
            for name in folders
            if name not in _LITTER and name not in resources and Path(folder, name).resolve() != written_to
        ]
        paths = (os.path.join(folder, name) for name in names if name not in _LITTER and name[:2] != "._")
        found += filter(os.path.isfile, paths)
    return found + [error.filename for error in unlisted]
