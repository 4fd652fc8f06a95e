"""Relates the names in `#include` lines to a site's files, without knowing the compiler's include path."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from scraper.cxx.preprocessing.preprocessor import Included
from scraper.grouping import grouped
from scraper.model.sourcefiles import Include, is_c_family, is_translation_unit

# A project may have a file that is named like one of these headers of the C library or of POSIX.
_SYSTEM_HEADERS = frozenset(
    f"{name}.h"
    for names in (
        "assert complex ctype errno fenv float inttypes limits locale math setjmp signal stdarg stdatomic",
        "stdbool stddef stdint stdio stdlib string tgmath threads time uchar wchar wctype aio alloca dirent",
        "dlfcn elf endian err error fcntl features fnmatch getopt glob grp iconv io link malloc memory netdb",
        "poll process pthread pwd regex sched search semaphore spawn strings syslog termios unistd windows",
    )
    for name in names.split()
)
_BELOW_INCLUDE_FOLDER = re.compile(r".*/(?:include|inc)/(.+)", re.IGNORECASE)
_SYSTEM_FOLDERS = ("sys/", "linux/", "asm/", "arpa/", "net/", "netinet/", "machine/", "bits/", "mach/")


class IncludeTargets:
    """Finds the file that an `#include` names. `includes` has those of each of the site's files, by its path.

    A *root* is a folder that must be on the include path, since some include has no other way to its file.
    """

    def __init__(self, includes: Mapping[str, Iterable[Included]]) -> None:
        self._by_name = grouped(sorted(includes), posixpath.basename)
        self._roots: set[str] = set()
        # A site may show its paths without the first folders that includes spell. This has the files that
        # each such beginning leads to.
        self._lost_starts: dict[str, set[str]] = defaultdict(set)
        every = ((file, each) for file, found in includes.items() for each in found)
        for include in {Included(*each[:2]) for file, each in every if not self._beside(file, each)}:
            if is_of_system(include):
                continue
            if len(longer := self._ending_in(include.name)) == 1 and (
                include.is_angled or "/" in include.name
            ):
                self._roots.add(longer[0].removesuffix(include.name))
            elif not longer and (shorter := self._end_of(include.name)):
                self._lost_starts[include.name.removesuffix(shorter)].add(shorter)

    def target(self, file: str, include: Included, hint: str | None = None) -> str | None:
        """Return the file that an include in `file` names, or None if the site lacks it or several fit.

        `hint` is the file to which Doxygen linked the include, which settles a doubt.
        """
        name = posixpath.normpath(include.name.replace("\\", "/"))
        if beside := self._beside(file, include):
            return beside
        candidates = [path for path in self._ending_in(name) if path != file]
        rooted = [path for path in candidates if path.removesuffix(name) in self._roots]
        if is_of_system(include):
            return rooted[0] if len(rooted) == 1 else None
        if len(candidates) == 1:
            return candidates[0]
        if hint or candidates:
            return hint or _nearest(file, rooted or candidates)
        shorter = self._end_of(name)
        is_usual_start = shorter and len(self._lost_starts[name.removesuffix(shorter)]) > 1
        return shorter if is_usual_start and shorter != file else None

    def _beside(self, file: str, include: Included) -> str | None:
        """Return the file that an include in quotes finds from the folder of `file`, if the site has it."""
        path = _path_beside(file, include.name)
        is_found = not include.is_angled and path != file and path in self._by_name[posixpath.basename(path)]
        return path if is_found else None

    def _ending_in(self, name: str) -> list[str]:
        return [path for path in self._by_name[posixpath.basename(name)] if f"/{path}".endswith(f"/{name}")]

    def _end_of(self, name: str) -> str | None:
        """Return the longest of the site's paths in which this name ends."""
        paths = (path for path in self._by_name[posixpath.basename(name)] if name.endswith(f"/{path}"))
        return max(paths, key=len, default=None)


class IncludeNames:
    """Finds the name by which callers include a header, from how the `includes` of its site spell others."""

    def __init__(self, includes: Iterable[Include]) -> None:
        # An include that finds its file from its own folder says nothing about the include path.
        spelt = sorted(
            (row.include, row.target)
            for row in includes
            if row.target and row.include[0] not in "./" and row.target != _path_beside(row.file, row.include)
        )
        self._names = grouped(spelt, lambda pair: pair[1])
        self._roots = Counter(
            path.removesuffix(name) for name, path in spelt if f"/{path}".endswith(f"/{name}")
        )
        self._is_flat = sum("/" not in name for name, _ in spelt) * 2 > len(spelt)
        # A site may show its paths without the first folders that includes spell.
        starts = Counter(name.removesuffix(path) for name, path in spelt if name.endswith(f"/{path}"))
        self._lost_start = starts.most_common(1)[0][0] if starts.total() * 2 > len(spelt) else ""

    def name_of(self, path: str) -> str:
        """Return a header's path below its include folder."""
        if below := _BELOW_INCLUDE_FOLDER.fullmatch(f"/{path}"):
            return below[1]
        if spellings := Counter(name for name, _ in self._names[path]):
            return spellings.most_common(1)[0][0]
        if self._lost_start:
            return self._lost_start + path
        root = next((root for root, _ in self._roots.most_common() if path.startswith(root)), None)
        if self._is_flat or (root is None and path.startswith("/")):
            return posixpath.basename(path)
        return path.removeprefix("src/" if root is None else root)

    def line_for(self, file: str | None, stated: str | None = None) -> str | None:
        """Return the `#include` line for what `file` declares, or None if it is no header.

        `stated` is the line on a page. Doxygen makes that of some end of the file's path, by default its bare
        name. Any other line is the author's choice, and is kept.
        """
        name = (stated or "").partition("include")[2].strip(' <>"')
        if not file or (stated and not f"/{file}".endswith(f"/{name}")):
            return stated
        return (
            f"#include <{self.name_of(file)}>"
            if is_c_family(file) and not is_translation_unit(file)
            else None
        )


def is_of_system(include: Included) -> bool:
    """Tell whether an include is written as that of a standard header, such as `<time.h>` or `<vector>`."""
    name = include.name
    is_standard_cxx = name.islower() and name.replace("_", "").isalpha()
    return include.is_angled and (
        name in _SYSTEM_HEADERS or name.startswith(_SYSTEM_FOLDERS) or is_standard_cxx
    )


def _path_beside(file: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), name.replace("\\", "/")))


def _nearest(file: str, paths: list[str]) -> str | None:
    """Return the path that shares the most first folders with `file`, if only one does."""
    by_depth = grouped(paths, lambda path: len(posixpath.commonprefix([path.split("/"), file.split("/")])))
    nearest = by_depth[max(by_depth)]
    return nearest[0] if len(nearest) == 1 else None
