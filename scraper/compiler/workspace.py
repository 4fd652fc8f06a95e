"""Lays a site's headers out in a temporary folder, and compiles code against them.

No path or name from a site becomes a flag. A run that opens a file outside that folder and the compiler's own
include folders is discarded, so that no other file's content can reach a report.
"""

import os
import posixpath
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from scraper.compiler.messages import Error, errors_in, opened_in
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


class Workspace:
    """A new folder below `scratch` with these headers, which are given by their paths.

    `includes` are their directives. `paths` are the headers that could be
    written.
    """

    def __init__(
        self, compiler: Compiler, scratch: str, headers: Mapping[str, bytes], includes: Sequence[Include]
    ) -> None:
        self._compiler = compiler
        self._root = Path(tempfile.mkdtemp(dir=scratch)).resolve()
        self._folder = UserFolder(self._root, force=True)
        self._real = cache(lambda path: Path(os.path.realpath(path)))
        usable = (
            path for path, content in headers.items() if not _EMBEDS.search(_LINE_SPLICE.sub(b"", content))
        )
        self.paths = {path for path in usable if self._write(f"site/{path}", headers[path])}
        targets = {}
        for row in includes:
            # A library's own "locale.h" must not take the place of the system's <locale.h>.
            folder = "quoted" if f'"{row.include}"'.encode() in headers[row.file] else "named"
            if row.target and row.target in self.paths:
                targets[f"{folder}/{row.include}"] = row.target
        for name, target in targets.items():
            self._write(name, self.including([target]).encode())
        for folder in ("site", "named", "quoted", _ABSENT):
            (self._root / folder).mkdir(parents=True, exist_ok=True)
        self.set_stand_ins("")

    def _write(self, path: str, content: bytes) -> bool:
        if _FIT_FOR_INCLUDE.fullmatch(path):
            with suppress(UsageError):
                self._folder.write(path, content, FILE)
                return True
        return False

    def including(self, paths: Iterable[str]) -> str:
        """Return code that includes these headers of the site."""
        return "".join(f'#include "{self._root}/site/{path}"\n' for path in paths)

    def set_stand_ins(self, code: str) -> None:
        """Set the code that each header holds which stands in for an absent one."""
        (self._root / _STAND_INS).write_text(code)

    def stand_in_for(self, name: str, *, hides_others: bool = False) -> None:
        """Make an include of this name succeed. With `hides_others`, no installed copy is used."""
        path = posixpath.normpath(f"{'named' if hides_others else _ABSENT}/{name}")
        if path.startswith(("named/", "absent/")):
            self._write(path, f'#include "{self._root}/{_STAND_INS}"\n'.encode())

    def absent_includes(self, code: str, standard: Sequence[str]) -> list[str]:
        """Return the names of the headers that some code includes at any depth, and that can't be found."""
        output = self._output(code, [*standard, "-M", "-MG"])
        if self._run_of(output).stopped_in is not None:
            return []
        names = (name.replace("\\ ", " ") for name in _DEPENDENCY.findall(output.printed.partition(": ")[2]))
        opened = {path for path, _ in opened_in(output.messages)}
        return [name for name in names if name != "\\" and name not in opened and not name.startswith("/")]

    def compile(self, code: str, standard: Sequence[str]) -> Run:
        """Check the syntax of some code."""
        return self._run_of(self._output(code, [*standard, "-fsyntax-only"]))

    def _output(self, code: str, flags: list[str]) -> Output:
        (self._root / "main").write_text(code)
        after = ["-idirafter", f"{self._root}/site", "-idirafter", f"{self._root}/{_ABSENT}"]
        first = ["-iquote", f"{self._root}/quoted", "-I", f"{self._root}/named"]
        return self._compiler.run(first, [*after, *flags, "-H", f"{self._root}/main"])

    def _run_of(self, output: Output) -> Run:
        # This has the site's file that each file is, or is opened by.
        causes: dict[str | None, str] = {None: ""}
        tops: dict[str | None, str] = {None: ""}
        entries: dict[str, str] = {}
        last = ""
        for path, includer in opened_in(output.messages):
            own = self._in_site(path)
            last = own or causes[includer]
            if not any(map(self._real(path).is_relative_to, (self._root, *self._compiler.folders))):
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
