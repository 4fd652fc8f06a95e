"""Decides which source files are a library's public API, by the globs that a user gave."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator

from scraper.errors import UsageError
from scraper.model.sourcefiles import is_c_family, is_translation_unit
from scraper.sites.site import Site
from scraper.text import matches_any, some_of

_CHOICE = re.compile(r"\{([^{}]*,[^{}]*)\}")


class PublicFiles:
    """The set of public files: `"include/a.h" in PublicFiles(["include/"])`.

    Without globs, every header is public. None stands for an unknown file, which is always public, since
    a break there could otherwise pass unseen.
    """

    def __init__(self, globs: Iterable[str]) -> None:
        self._patterns = {glob: list(_patterns_meant_by(glob)) for glob in globs}
        self.globs = list(self._patterns)

    def __contains__(self, file: str | None) -> bool:
        if file is None:
            return True
        if not self.globs:
            return not is_translation_unit(file)
        return any(matches_any(file, patterns) for patterns in self._patterns.values())

    def unmatched(self, files: Collection[str]) -> list[str]:
        """Return the globs that match none of these files. Without any file, nothing can be said."""
        globs = self._patterns.items() if files else ()
        return [glob for glob, patterns in globs if not any(matches_any(file, patterns) for file in files)]

    def check(self, files: Collection[str], *, must_each_match: bool = False) -> None:
        """Raise `UsageError` if no glob matches a file, or with `must_each_match` if one matches none."""
        unmatched = self.unmatched(files)
        if unmatched and (must_each_match or unmatched == self.globs):
            raise UsageError(describe_unmatched(unmatched, files))


def files_shown(*sites: Site) -> set[str]:
    """Return the path of every source file that these sites name."""
    return {
        row.file for site in sites for rows in (site.source_files, site.symbols) for row in rows if row.file
    }


def describe_unmatched(globs: list[str], files: Collection[str]) -> str:
    """Say that some globs match no file, with examples of the paths that they were tried on."""
    headers_first = sorted(files, key=lambda file: (not is_c_family(file), is_translation_unit(file), file))
    subject = f"glob {globs[0]} matches" if len(globs) == 1 else f"globs {', '.join(globs)} match"
    return f"the public {subject} no file; the pages show paths such as {some_of(headers_first, 3)}"


def _patterns_meant_by(glob: str) -> Iterator[str]:
    """Yield plain patterns for a glob as people type it.

    A folder stands for all below it, `**/` for any number of folders or none, and `{h,hpp}` for either.
    """
    if choice := _CHOICE.search(glob):
        for word in choice[1].split(","):
            yield from _patterns_meant_by(glob[: choice.start()] + word + glob[choice.end() :])
        return
    path = posixpath.normpath(glob.strip().replace("\\", "/")).strip("/")
    for pattern in {path, path.replace("**/", "")} if path != "." else {"*"}:
        yield from (pattern, f"{pattern}/*")
