"""Reads all the C and C++ files of a site, each with the macros that the site's headers define for it.

A file is first read by itself, which depends only on its text and so can be cached and done in parallel.
`read_together` then reads those files again that mention a macro of another header, and those that are
included into a class or a namespace.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from scraper.cxx.includes import IncludeTargets
from scraper.cxx.parsing.reader import Reading, read_code
from scraper.cxx.parsing.statements import Scope
from scraper.cxx.preprocessing.macros import Macro
from scraper.cxx.preprocessing.preprocessor import Included
from scraper.cxx.words import looks_like_macro
from scraper.model.sourcefiles import is_translation_unit

_FEATURE = re.compile(r"(?:\w*_)?(?:HAVE|HAS)_\w++(?<!_H)")
_MOST_SCOPES = 16


class Source(NamedTuple):
    """A file that was read by itself. `code` is its text without comments, compressed."""

    reading: Reading
    code: bytes

    @property
    def text(self) -> str:
        return zlib.decompress(self.code).decode()


def read_alone(code: str, file: str) -> Source:
    """Read text that has no comments, knowing only the macros that it defines itself."""
    return Source(read_code(code, file), zlib.compress(code.encode(), 1))


def read_together(sources: Mapping[str, Source]) -> dict[str, Reading]:
    """Return what each file declares once the macros of the other headers count. Both are by path."""
    headers = _Headers({file: source.reading for file, source in sorted(sources.items())})
    for file in headers.included_first():
        outside = _Outside(headers, file)
        if outside.defines_any(sources[file].reading.other_names.split()):
            headers.set_reading(file, read_code(sources[file].text, file, outside.macro))
    for file, scopes in headers.scopes_of_pieces().items():
        first, *more = (read_code(sources[file].text, file, _Outside(headers, file).macro, s) for s in scopes)
        symbols = [symbol for reading in more for symbol in reading.symbols if symbol.kind != "define"]
        headers.set_reading(file, first._replace(symbols=first.symbols + symbols))
    return headers.readings


class _Headers:
    """The latest reading of each file, with its includes and the headers that define a macro."""

    def __init__(self, readings: dict[str, Reading]) -> None:
        self._targets = IncludeTargets({file: reading.includes for file, reading in readings.items()})
        self.readings: dict[str, Reading] = {}
        self.includes: dict[str, list[tuple[Included, str]]] = {}
        self.with_lost_settings: set[str] = set()  # These include a `config.h` that the site lacks.
        self.definers: dict[str, dict[str, None]] = defaultdict(dict)
        for file, reading in readings.items():
            self.set_reading(file, reading)

    def set_reading(self, file: str, reading: Reading) -> None:
        self.readings[file] = reading
        found = [(include, self._targets.target(file, include)) for include in reading.includes]
        if any(
            include.is_usual and not target and "config" in include.name.lower() for include, target in found
        ):
            self.with_lost_settings.add(file)
        self.includes[file] = [(include, target) for include, target in found if target]
        for name in () if is_translation_unit(file) else reading.macros:
            self.definers[name][file] = None

    def included_first(self) -> Iterator[str]:
        """Yield each file after those that it includes, as far as cycles allow."""
        seen, waiting = set(), [(file, False) for file in reversed(self.readings)]
        while waiting:
            file, is_ready = waiting.pop()
            if is_ready:
                yield file
            elif file not in seen:
                seen.add(file)
                waiting += [(file, True), *((target, False) for _, target in reversed(self.includes[file]))]

    def scopes_of_pieces(self) -> dict[str, list[Scope]]:
        """Return the scopes of each file without a guard that is only included within other scopes."""
        found: dict[str, dict[Scope | None, None]] = defaultdict(dict)
        for file, includes in self.includes.items():
            for include, target in includes:
                if not (self.readings[target].is_read_once or is_translation_unit(file)):
                    found[target][self.readings[file].scopes.get(include.line)] = None
        return {
            file: [*filter(None, all_)][:_MOST_SCOPES] for file, all_ in found.items() if None not in all_
        }

    def reached_from(self, file: str, counts: Callable[[Included], bool]) -> dict[str, int]:
        """Number the files that a file includes at any depth, nearest first, through includes that count."""
        order, numbers = [file], {file: 0}
        for each in order:
            for include, target in self.includes[each]:
                if target not in numbers and counts(include):
                    numbers[target] = len(order)
                    order.append(target)
        return numbers


class _Outside:
    """The macros that other headers define for one file."""

    def __init__(self, headers: _Headers, file: str) -> None:
        self._headers, self._file = headers, file
        self._presumed: set[str] = (
            set()
        )  # The file does not include these headers, but seems to rely on them.

    def defines_any(self, names: list[str]) -> bool:
        definers = self._headers.definers
        if any(file != self._file for name in definers.keys() & names for file in definers[name]):
            return True
        return bool(self._headers.with_lost_settings) and any(map(self._is_presumed_feature, names))

    def macro(self, name: str) -> Macro | None:
        """Return a name's definition in the nearest header that the file includes.

        Failing that, any header's counts if the name is spelt like a macro and is no constant. The file may
        rely on its includer for it, or the site may lack a header on the way.
        """
        readings = self._headers.readings
        definers = (file for file in self._headers.definers.get(name, ()) if file != self._file)
        found = {file: macro for file in definers if (macro := readings[file].macros.get(name))}
        usual = self._usually_included if found else {}
        if usual.keys().isdisjoint(found) and self._is_presumed_feature(name):
            return Macro(name, None, ("1",), is_certain=False)
        if not found:
            return None
        file = min(found, key=lambda f: (f not in usual, not found[f].is_usual, usual.get(f, 0), f))
        macro = found[file]
        if file in usual:
            return macro._replace(is_certain=macro.is_certain and file in self._certainly_included)
        if file not in self._presumed:
            if macro.is_constant or not looks_like_macro(name):
                return None
            self._presumed.update(self._headers.reached_from(file, lambda include: include.is_usual))
        return macro._replace(is_usual=False, is_certain=False)

    def _is_presumed_feature(self, name: str) -> bool:
        """Tell whether a name such as `HAVE_NAMESPACES` is likely set by an absent, generated header."""
        is_feature = "HA" in name and _FEATURE.fullmatch(name) is not None
        return is_feature and not self._headers.with_lost_settings.isdisjoint(self._usually_included)

    @cached_property
    def _usually_included(self) -> dict[str, int]:
        return self._headers.reached_from(self._file, lambda include: include.is_usual)

    @cached_property
    def _certainly_included(self) -> dict[str, int]:
        return self._headers.reached_from(self._file, lambda include: include.is_certain)
