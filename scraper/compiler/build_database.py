"""Reads the flags with which a user's build compiles each file, from its `compile_commands.json`.

Only the flags that decide how code is read are taken. The compiler that the file names is not run.
"""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from scraper.errors import UsageError
from scraper.formats.saved_text import as_utf8
from scraper.formats.streams import Stream
from scraper.sites.client_code import BUILD_DATABASE

_WITH_VALUE = re.compile(r"(-isystem|-iquote|-idirafter|-include|-imacros|-[IDU])(.*)", re.DOTALL)
_ALONE = re.compile(
    r"-std=.+|-pthread|-O[0-3sg]?|-m(?:sse|ssse|avx|fma)[\w.]*|-f(?:no-)?(?:exceptions|rtti|char8_t|permissive"
    r"|openmp|coroutines|concepts|(?:un)?signed-char|short-enums|short-wchar|ms-extensions|operator-names)"
)
_BUILD_FOLDERS = ("", "build/", "build*/", "build/*/", "cmake-build-*/")


class _Command(msgspec.Struct):
    directory: str
    file: str
    command: str = ""
    arguments: list[str] = []


class BuildDatabase:
    """The `compile_commands.json` among some paths, or else the nearest to each of them.

    It is looked for in a path's folder and in those above it up to the root of its repository, and in their
    build folders. `name` lists the files that were found. Raises `UsageError` if one is malformed.
    """

    def __init__(self, paths: Sequence[Path]) -> None:
        files = [path for path in paths if path.name == BUILD_DATABASE]
        files = files or list(dict.fromkeys(filter(None, map(_nearest, paths))))
        self.name = ", ".join(os.path.relpath(file) for file in files)
        self._commands: dict[Path, tuple[Path, _Command]] = {}
        for file in files:
            try:
                content = b"".join(as_utf8(Stream([file.read_bytes()])))
                commands = msgspec.json.decode(content, type=list[_Command])
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                raise UsageError(f"{file} is no list of compile commands: {error}") from error
            for command in commands:
                if "\0" in "".join([command.directory, command.file, command.command, *command.arguments]):
                    raise UsageError(f"{file} is no list of compile commands: it has a NUL character")
                folder = file.absolute().parent / command.directory
                self._commands.setdefault((folder / command.file).resolve(), (folder, command))

    def flags_for(self, file: Path) -> list[str]:
        """Return a file's flags. A file that the build does not compile gets those of the nearest one."""
        if not self._commands:
            return []
        nearest = (
            file
            if file in self._commands
            else max(
                self._commands,
                key=lambda other: (len(os.path.commonpath([file, other])), other.suffix == file.suffix),
            )
        )
        folder, command = self._commands[nearest]
        try:
            words = list(_expanded(command.arguments or shlex.split(command.command), folder))
        except ValueError as error:
            raise UsageError(f"{self.name}: the command for {command.file} is malformed: {error}") from error
        return list(_reading_flags(iter(words[1:]), folder))


def _nearest(path: Path) -> Path | None:
    start = path.resolve()
    for folder in (start, *start.parents):
        for pattern in _BUILD_FOLDERS if folder.is_dir() else ():
            if found := sorted(folder.glob(pattern + BUILD_DATABASE)):
                return found[0]
        if (folder / ".git").exists() or folder == Path.cwd():
            break
    return None


def _expanded(words: list[str], folder: Path) -> Iterator[str]:
    """Yield the words of a command, with those of each file `@flags.rsp` in its place."""
    for word in words:
        is_file = word.startswith("@") and (folder / word[1:]).is_file()
        yield from shlex.split((folder / word[1:]).read_text(errors="replace")) if is_file else [word]


def _reading_flags(words: Iterator[str], folder: Path) -> Iterator[str]:
    for word in words:
        if word in ("-Xclang", "-include-pch", "-o"):
            next(words, "")
        elif _ALONE.fullmatch(word):
            yield word
        elif (found := _WITH_VALUE.fullmatch(word)) and (value := found[2] or next(words, "")):
            is_searched_for = found[1] in ("-include", "-imacros") and not (folder / value).exists()
            yield found[1]
            yield value if found[1] in ("-D", "-U") or is_searched_for else str(folder / value)
