"""Lays a site's headers out in a temporary folder, and compiles code against them.

No path or name from a site becomes a flag. A run in which a header opens a file outside that folder and the
compiler's include folders is discarded, so that no other file's content can reach a report.
"""

import os
import posixpath
import re
import tempfile
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from scraper.compiler.messages import (
    Diagnostic,
    Error,
    diagnostics_in,
    errors_in,
    is_about_absent_file,
    opened_in,
)
from scraper.compiler.program import Compiler, Output
from scraper.errors import UsageError
from scraper.gitobjects import FILE
from scraper.model.sourcefiles import Include
from scraper.store.user_folder import UserFolder

_FIT_FOR_INCLUDE = re.compile(r'[^"\\\x00-\x1f\x7f]++')
_LINE_SPLICE = re.compile(rb"(?:\\|\?\?/)[ \t]*+(?:\r\n?|\n)")
# `#embed` reads a file that `-H` does not list. A comment may stand between its two parts.
_EMBEDS = re.compile(rb"(?:#|%:|\?\?=|\*/)\s*+embed\b|__has_embed")
_DEPENDENCY = re.compile(r"(?:\\ |\S)++")
# The empty headers lie this deep, so that a name such as `../config.h` stays among them.
_ABSENT = "absent/1/2/3/4"
_STAND_INS = "stand-ins.h"


class Run(NamedTuple):
    """The result of compiling some code. Files of the site are given by their paths in it.

    - `errors` has each error, with the site's file in which it is, or which included the file that has it.
    - `entries` has each file of the site that was opened, with the one that the code included to get there.
    - If a limit ended the run or it opened a foreign file, it has no errors and `stopped_in` is the file of
      the site that led there, or is empty if that is not known. Otherwise `stopped_in` is None.
    """

    errors: list[Error]
    entries: dict[str, str]
    stopped_in: str | None = None


class FileRun(NamedTuple):
    """The result of compiling a user's file. Its `errors` cite the site's files by their paths in it.

    It opened the site's `headers`, the `others` outside the site, and empty headers for the names in
    `stand_ins`. Unless it `is_whole`, a limit ended it or a header of the site opened a foreign file.
    """

    errors: list[Diagnostic]
    headers: set[str]
    others: set[Path]
    stand_ins: set[str]
    is_whole: bool = True


class Workspace:
    """A new folder below `scratch` with these headers, which are given by their paths.

    `includes` are their directives, and `stand_in` is the code that takes the place of an absent header.
    `paths` are the headers that could be written.
    """

    def __init__(
        self, scratch: str, headers: Mapping[str, bytes], includes: Sequence[Include], stand_in: str
    ) -> None:
        self._root = Path(tempfile.mkdtemp(dir=scratch)).resolve()
        self._folder = UserFolder(self._root, force=True)
        self._real = cache(lambda path: Path(os.path.realpath(path)))
        usable = (
            path for path, content in headers.items() if not _EMBEDS.search(_LINE_SPLICE.sub(b"", content))
        )
        self._stand_ins: dict[Path, str] = {}
        self.paths = {path for path in usable if self._write(f"site/{path}", headers[path])}
        targets = {}
        for row in includes:
            # A library's own "locale.h" must not take the place of the system's <locale.h>.
            folder = "quoted" if f'"{row.include}"'.encode() in headers[row.file] else "named"
            is_beside = row.target == posixpath.join(posixpath.dirname(row.file), row.include)
            if row.target and row.target in self.paths and not (is_beside and folder == "quoted"):
                targets[f"{folder}/{row.include}"] = row.target
        for name, target in targets.items():
            self._write(name, self.including([target]).encode())
        for folder in ("site", "named", "quoted", _ABSENT):
            (self._root / folder).mkdir(parents=True, exist_ok=True)
        (self._root / _STAND_INS).write_text(stand_in)

    def _write(self, path: str, content: bytes) -> bool:
        if _FIT_FOR_INCLUDE.fullmatch(path):
            with suppress(UsageError):
                self._folder.write(path, content, FILE)
                return True
        return False

    def including(self, paths: Iterable[str]) -> str:
        """Return code that includes these headers of the site."""
        return "".join(f'#include "{self._root}/site/{path}"\n' for path in paths)

    def stand_in_for(self, name: str, *, hides_others: bool = False) -> None:
        """Make an include of this name succeed. With `hides_others`, no installed copy is used."""
        path = posixpath.normpath(f"{'named' if hides_others else _ABSENT}/{name}")
        if path.startswith(("named/", "absent/")):
            self._write(path, f'#include "{self._root}/{_STAND_INS}"\n'.encode())
            self._stand_ins[self._root / path] = name

    def add_name(self, name: str, header: str | None, *, is_first: bool) -> None:
        """Make an include of this name lead to a header of the site, or with None to an error.

        If it `is_first`, no file of that name on this machine is used.
        """
        text = f'#error "{name}: No such file or directory"\n' if header is None else self.including([header])
        if header is None or header in self.paths:
            self._write(f"{'named' if is_first else _ABSENT}/{name}", text.encode())

    def stand_in_for_absent(self, compiler: Compiler, code: str, standard: Sequence[str]) -> list[str]:
        """Stand in for the absent headers that some code includes at any depth, and return their names."""
        output = self._output(compiler, code, [*standard, "-M", "-MG"])
        if self._run_of(compiler, output).stopped_in is not None:
            return []
        names = (name.replace("\\ ", " ") for name in _DEPENDENCY.findall(output.printed.partition(": ")[2]))
        opened = {path for path, _ in opened_in(output.messages)}
        absent = [name for name in names if name != "\\" and name not in opened and not name.startswith("/")]
        for name in absent:
            self.stand_in_for(name)
        return absent

    def compile(self, compiler: Compiler, code: str, standard: Sequence[str]) -> Run:
        """Check the syntax of some code."""
        return self._run_of(compiler, self._output(compiler, code, [*standard, "-fsyntax-only"]))

    def compile_file(self, compiler: Compiler, file: Path, standard: Sequence[str]) -> FileRun:
        """Check the syntax of a user's file. Several threads may do so at once."""
        code, flags = f'#include "{file}"\n', [*standard, "-fsyntax-only"]
        output = self._output(compiler, code, flags)
        if any(is_about_absent_file(error.message) for error in errors_in(output.messages)):
            self.stand_in_for_absent(compiler, code, standard)
            output = self._output(compiler, code, flags)
        run = self._run_of(compiler, output)
        if run.stopped_in is not None:
            return FileRun([], set(), set(), set(), is_whole=False)
        errors = [
            Diagnostic(
                self._without_paths(error.message).removeprefix("#error ").strip('"'),
                self._cited(error.places),
                self._cited(error.includers),
                error.notes,
            )
            for error in diagnostics_in(output.messages)
        ]
        opened = {self._real(path) for path, _ in opened_in(output.messages)}
        stand_ins = {self._stand_ins[path] for path in opened if path in self._stand_ins}
        return FileRun(errors, set(run.entries), opened, stand_ins)

    def _cited(self, places: list[tuple[str, int]]) -> list[tuple[str, int]]:
        return [(self._in_site(path) or str(self._real(path)), line) for path, line in places]

    def _output(self, compiler: Compiler, code: str, flags: list[str]) -> Output:
        main = self._root / f"main-{threading.get_ident()}"
        main.write_bytes(os.fsencode(code))
        after = ["-idirafter", f"{self._root}/site", "-idirafter", f"{self._root}/{_ABSENT}"]
        first = ["-iquote", f"{self._root}/quoted", "-I", f"{self._root}/named"]
        return compiler.run(first, [*after, *flags, "-H", str(main)])

    def _run_of(self, compiler: Compiler, output: Output) -> Run:
        # This has the site's file that each file is, or is opened by.
        causes: dict[str | None, str] = {None: ""}
        tops: dict[str | None, str] = {None: ""}
        entries: dict[str, str] = {}
        last = ""
        for path, includer in opened_in(output.messages):
            own = self._in_site(path)
            last = own or causes[includer]
            if last and not any(map(self._real(path).is_relative_to, (self._root, *compiler.folders))):
                return Run([], {}, last)
            causes.setdefault(path, last)
            tops.setdefault(path, tops[includer] or own)
            if own:
                entries.setdefault(own, tops[path])
        if not output.is_whole:
            return Run([], {}, last)
        errors = [
            error._replace(
                file=causes.get(error.file, error.file), message=self._without_paths(error.message)
            )
            for error in errors_in(output.messages)
        ]
        return Run(errors, entries)

    def _in_site(self, path: str) -> str:
        real, site = self._real(path), self._root / "site"
        return real.relative_to(site).as_posix() if real.is_relative_to(site) else ""

    def _without_paths(self, message: str) -> str:
        return message.replace(f"{self._root}/site/", "").replace(f"{self._root}/", "")
