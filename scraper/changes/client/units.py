"""Splits the client into units, and works out which of the library's headers each of them includes.

A *unit* is a file that no other includes, such as a `.cpp` file, with the user's files that it includes.
"""

import posixpath
import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

from scraper.changes.client.mentions import Mentions, mentions_in_file
from scraper.changes.records import Place
from scraper.changes.rules.sides import Sides
from scraper.cxx.includes import is_of_system
from scraper.cxx.preprocessing.preprocessor import Included
from scraper.grouping import grouped
from scraper.model.links import site_of
from scraper.model.sourcefiles import is_translation_unit
from scraper.sites.client_code import ClientCode, RealPath, plain_include
from scraper.sites.include_graph import IncludeGraph
from scraper.sites.site import Site

_DEFINED = re.compile(r"#\s*+define\s++(\w++)")
_FEWEST_NAMES_OF_A_COPY = 3


class LibraryInclude(NamedTuple):
    """An `#include` in the client of the library's `header`, under this `name`.

    It `is_sure` unless the name has folders that the site does not show, or may mean one of the user's files.
    """

    place: Place
    name: str
    header: str
    is_sure: bool


class Unit(NamedTuple):
    """The file `path` with all of the user's `files` that it includes, and their includes of the library.

    `other_includes` has the names of the other headers that they include, and `has_unknown_include` says that
    one of those is not the system's.
    """

    path: RealPath
    files: list[RealPath]
    includes: list[LibraryInclude]
    other_includes: set[str]
    has_unknown_include: bool


class HeaderGraph:
    """The headers of one version of the site in `folder`, and which include which."""

    def __init__(self, site: Site, folder: str) -> None:
        files = [row for row in site.source_files if site_of(row.home) == folder]
        self.includes = [row for row in site.includes if site_of(row.page) == folder]
        declaring = (symbol.file for symbol in site.declared_by_folder.get(folder, []) if symbol.file)
        self.paths = {*(row.file for row in files), *declaring}
        self._graph = IncludeGraph(self.includes, dict.fromkeys(self.paths))
        lacking = (row for row in self.includes if not row.target)
        # These may bring in headers of the site in ways that it does not show.
        self.with_unknown_includes = self.paths - {row.file for row in files if row.listing}
        self.with_unknown_includes.update(
            row.file for row in lacking if not is_of_system(Included(row.include, is_angled=True))
        )

    def brought_by(self, paths: Iterable[str | None]) -> set[str]:
        """Return these headers and all that they include, at any depth."""
        return set().union(*(self._graph.brought_by(path) for path in paths if path in self.paths))


class Client:
    """The user's code, as it stands to the two versions of the site in `folder`."""

    def __init__(self, code: ClientCode, old: Site, new: Site, sides: Sides, folder: str) -> None:
        self.code, self.sides, self.folder = code, sides, folder
        self.old_headers, self.new_headers = HeaderGraph(old, folder), HeaderGraph(new, folder)
        headers = sorted(path for path in self.old_headers.paths if not is_translation_unit(path))
        self._by_name = grouped(headers, posixpath.basename)
        self.mentions_in = cache(self._mentions_in)

    def _mentions_in(self, path: RealPath) -> Mentions:
        file = self.code.files[path]
        return mentions_in_file(file.code, file.shown, self.macros.__contains__)

    @cached_property
    def macros(self) -> set[str]:
        """Return the names of the macros that the client or the library defines."""
        symbols = (*self.sides.old.symbols, *self.sides.new.symbols)
        names = {symbol.name for symbol in symbols if symbol.kind == "define"}
        return names.union(*(_DEFINED.findall(file.code) for file in self.code.files.values()))

    @cached_property
    def copies(self) -> set[RealPath]:
        """Return the user's files that are some version of a library's header, as in a vendored copy.

        Such a file has a header's name, and most of the names that the header declares.
        """
        declared = grouped((s for s in self.sides.old.symbols if s.own_name.isidentifier()), lambda s: s.file)
        found = set()
        for path in self.code.files:
            for header in self._by_name[path.name]:
                names = {symbol.own_name for symbol in declared[header]}
                names.update(row.include for row in self.old_headers.includes if row.file == header)
                own = {
                    *self.mentions_in(path).by_name,
                    *(each.name for each in self.code.files[path].includes),
                }
                is_named_alike = str(path).endswith(f"/{header}") and names <= own
                is_alike = len(names & own) >= max(0.8 * len(names), _FEWEST_NAMES_OF_A_COPY)
                if (is_alike or is_named_alike) and not self._includes_itself(path, header):
                    found.add(path)
        return found

    def _includes_itself(self, path: RealPath, header: str) -> bool:
        """Tell whether a file includes the library's header of its own name, as a wrapper of it does."""
        return any(header in self._headers_named(each) for each in self.code.files[path].includes)

    @cached_property
    def units(self) -> list[Unit]:
        """Return the units. Every file of the client that is no copy of the library's is in at least one."""
        own = [path for path in self.code.files if path not in self.copies]
        included = {other for path in own for other in self._alone[path].files[1:]}
        units: list[Unit] = []
        covered: set[RealPath] = set()
        for path in sorted(own, key=lambda path: (not is_translation_unit(path.name), path in included)):
            if path not in covered:
                units.append(self._unit(path))
                covered.update(units[-1].files)
        return units

    @cached_property
    def includes_nothing(self) -> bool:
        """Tell whether no file includes a header of the library, so that they must come by another way."""
        return not any(unit.includes for unit in self.units)

    def _unit(self, path: RealPath) -> Unit:
        files, seen = [path], {path}
        for file in files:
            files += (other for other in self._alone[file].files if other not in seen)
            seen.update(self._alone[file].files)
        parts = [self._alone[file] for file in files]
        return Unit(
            path,
            files,
            [include for part in parts for include in part.includes],
            set().union(*(part.other_includes for part in parts)),
            any(part.has_unknown_include for part in parts),
        )

    @cached_property
    def _alone(self) -> dict[RealPath, Unit]:
        """Return each file as a unit that has only the file's own includes."""
        return {path: self._direct(path) for path in self.code.files}

    def _direct(self, path: RealPath) -> Unit:
        file = self.code.files[path]
        files, others, has_unknown = [path], set(), False
        includes: list[LibraryInclude] = []
        for include in file.includes:
            named = self.code.included_by(path, include)
            own = [other for other in named if other not in self.copies and other != path]
            headers = [] if own and self.code.beside(path, include) else self._headers_named(include)
            name, place = plain_include(include.name), Place(file.shown, include.line)
            files += own
            includes += (
                LibraryInclude(place, name, header, not own and f"/{header}".endswith(f"/{name}"))
                for header in headers
            )
            if not own and not headers:
                others.add(name)
                has_unknown |= not is_of_system(include)
        return Unit(path, list(dict.fromkeys(files)), includes, others, has_unknown)

    def _headers_named(self, include: Included) -> list[str]:
        """Return the library's headers whose path ends in the included name, or else ends that name."""
        name = plain_include(include.name)
        namesakes = self._by_name[posixpath.basename(name)]
        if name in namesakes or is_of_system(include):
            return [name] if name in namesakes else []
        longer = [path for path in namesakes if path.endswith(f"/{name}")]
        shorter = sorted((path for path in namesakes if name.endswith(f"/{path}")), key=len)[-1:]
        # A library may install its headers in a folder that is named like its namespace.
        return longer or shorter or (namesakes if name.partition("/")[0] in self.sides.old.namespaces else [])
