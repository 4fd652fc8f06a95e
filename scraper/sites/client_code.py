"""Reads the *client*: the user's own C and C++ code, which is built against a library."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from scraper.config import PathLike
from scraper.cxx.lexer import without_comments
from scraper.cxx.preprocessing.preprocessor import Included, Preprocessor
from scraper.errors import UsageError
from scraper.formats.saved_text import as_utf8, decoded
from scraper.formats.streams import Stream
from scraper.model.sourcefiles import has_code_ending
from scraper.store.disk import walk
from scraper.text import encodable

BUILD_DATABASE = "compile_commands.json"

RealPath = Path  # It is absolute and leads through no link, so each file has only one.


class ClientFile(NamedTuple):
    """One of the user's files. `shown` is its path for reports, and `code` is its text without comments."""

    shown: str
    code: str
    includes: list[Included]


class ClientCode:
    """The C and C++ files at or below some paths, and the files beside them that they include.

    `files` has each by its real path. Raises `UsageError` if a path is absent or holds no code.
    """

    def __init__(self, paths: Iterable[PathLike]) -> None:
        self.given = [Path(path) for path in paths]
        self.files: dict[RealPath, ClientFile] = {}
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        waiting = [file for path in self.given if path.name != BUILD_DATABASE for file in _sources_at(path)]
        if not waiting:
            raise UsageError(f"--uses needs the C or C++ sources too, and not only {BUILD_DATABASE}")
        for file in waiting:
            if (real := file.resolve()) not in self.files:
                self.files[real] = _read(file)
                self._by_name[real.name].append(real)
                beside = (file.parent / each.name for each in self.files[real].includes if not each.is_angled)
                waiting += filter(os.path.isfile, beside)

    def included_by(self, file: Path, include: Included) -> list[Path]:
        """Return the user's files that an include may name: the one beside `file`, or all that end so."""
        if not include.is_angled and (beside := self.beside(file, include)):
            return [beside]
        ending = "/" + plain_include(include.name)
        return [path for path in self._by_name[ending.rpartition("/")[2]] if str(path).endswith(ending)]

    def beside(self, file: Path, include: Included) -> Path | None:
        """Return the user's file that an include in quotes finds from the folder of `file`, if any."""
        path = Path(os.path.realpath(file.parent / include.name.replace("\0", "")))
        return path if path in self.files and not include.is_angled else None


def plain_include(name: str) -> str:
    """Return an included name with forward slashes, and without `.` and `..`."""
    return "/".join(part for part in name.replace("\\", "/").split("/") if part not in ("", ".", ".."))


def _sources_at(path: Path) -> list[Path]:
    if not path.exists():
        raise UsageError(f"--uses {path} is not there")
    if not path.is_dir():
        return [path]
    # CMake keeps small programs of its own in `CMakeFiles`.
    entries = (entry for name, entry in walk(path, skipped=".git") if "CMakeFiles" not in name.split("/"))
    files = sorted(Path(entry) for entry in entries if has_code_ending(entry.name) and entry.is_file())
    if not files:
        raise UsageError(f"--uses {path} holds no C or C++ source")
    return files


def _read(file: Path) -> ClientFile:
    code = without_comments(decoded(b"".join(as_utf8(Stream([file.read_bytes()])))))
    preprocessor = Preprocessor(code, file.name, lambda _: None)
    for _ in preprocessor.segments():  # It collects the includes on its way.
        pass
    is_below = file.is_absolute() and file.is_relative_to(Path.cwd())
    shown = os.path.normpath(file.relative_to(Path.cwd()) if is_below else file)
    return ClientFile(encodable(shown), code, preprocessor.includes)
