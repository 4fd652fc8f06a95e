"""Reads the patches of a diff that lacks git's headers, and one-line notices such as `Only in DIR: FILE`."""

import re
from collections.abc import Iterator

from scraper.formats.patches.diffnames import NO_FILE, name_and_stamp, split_names, unquoted, without_prefixes
from scraper.formats.patches.filepatch import FilePatch
from scraper.formats.patches.hunks import Cursor, read_hunks
from scraper.formats.patches.subversion import read_properties
from scraper.gitobjects import SUBMODULE

# `diff -N` dates an absent file to the epoch, and Subversion says so in words.
_ABSENT = re.compile(
    rb"1970-01-01 |1969-12-31 |Thu Jan [ 0]1 [\d:]+ 1970|Wed Dec 31 [\d:]+ 1969"
    rb"|\((?:nonexistent|revision 0)\)"
)
_NAME = rb"([^\n]{1,2000}?)"
_PAIR_DIFFERS = re.compile(rb"(?:(Binary files)|Files|Symbolic links) %b differ" % _NAME)
_OTHER_TYPE = re.compile(rb"File %b is a [a-z ]{1,30} while file %b is a [a-z ]{1,30}" % (_NAME, _NAME))
_ONLY_IN = re.compile(rb"Only in %b: %b" % (_NAME, _NAME))
_BINARY = re.compile(rb"Binary file %b has changed" % _NAME)
_UNMERGED = re.compile(rb"\* Unmerged path %b" % _NAME)
_SUBMODULE = re.compile(rb"Submodule %b [0-9a-f]{7,64}\.\.\.?[0-9a-f]{7,64}[^\n]{0,30}" % _NAME)


class PlainEntries:
    """Reads the patches without git's headers, and lines such as `Only in DIR: FILE`, of a single diff.

    An `Only in` notice does not say whether its folder is the old or the new one, so those notices are kept
    until the end.
    """

    def __init__(self) -> None:
        self._folders: tuple[str, str] | None = None
        self._only_in: list[tuple[str, str]] = []

    def with_hunks(self, first: bytes, cursor: Cursor) -> list[FilePatch]:
        """Read the patch that starts with the `---` line `first`.

        Return an empty list if no patch follows.
        """
        if not cursor.line.startswith(b"+++ "):
            return []
        (old, old_stamp), (new, new_stamp) = name_and_stamp(first[4:]), name_and_stamp(cursor.take()[4:])
        patch = FilePatch(*self._paths(old, new))
        read_hunks(patch, cursor)
        if _ABSENT.match(old_stamp) and not any(hunk.old for hunk in patch.hunks):
            patch.old_path = None
        elif _ABSENT.match(new_stamp) and not any(hunk.new for hunk in patch.hunks):
            patch.new_path = None
        properties = read_properties(patch, cursor)
        return [patch, *properties] if patch.hunks or patch.new_mode else properties

    def notice(self, line: bytes) -> list[FilePatch] | None:
        """Return the patches for a line like `Binary files A and B differ`, or None for any other line."""
        said = f'the diff only says "{unquoted(line)}"'
        if (found := _PAIR_DIFFERS.fullmatch(line)) and (names := split_names(found[2], b" and ")):
            return [
                FilePatch(*self._paths(*names), is_binary=bool(found[1]), problem=None if found[1] else said)
            ]
        if found := _OTHER_TYPE.fullmatch(line):
            return [FilePatch(*self._paths(*map(unquoted, found.groups())), problem=said)]
        if found := _ONLY_IN.fullmatch(line):
            path = f"{unquoted(found[1]).rstrip('/')}/{unquoted(found[2])}"
            self._only_in.append((path, f"{said}; make it with `diff -N`"))
            return []
        if found := _BINARY.fullmatch(line):
            return [FilePatch(unquoted(found[1]), unquoted(found[1]), is_binary=True)]
        if found := _UNMERGED.fullmatch(line) or _SUBMODULE.fullmatch(line):
            path, mode = unquoted(found[1]), SUBMODULE if found.re is _SUBMODULE else None
            return [FilePatch(path, path, old_mode=mode, new_mode=mode, problem=said)]
        return None

    def on_one_side(self) -> Iterator[FilePatch]:
        """Yield a patch for each `Only in DIR: FILE` line. Call this after the whole diff has been read."""
        old, new = self._folders or ("", "")
        for path, problem in self._only_in:
            if old and path.startswith(old) and not (len(new) > len(old) and path.startswith(new)):
                yield FilePatch(old_path=path.removeprefix(old), problem=problem)
            elif new and path.startswith(new):
                yield FilePatch(new_path=path.removeprefix(new), problem=problem)
            else:
                yield FilePatch(path, path, problem=problem)

    def _paths(self, old: str, new: str) -> tuple[str | None, str | None]:
        """Return both paths without their prefixes, and remember the prefixes as the two compared folders."""
        was, now = without_prefixes(old, new, git=False)
        if was == now and old != new:
            self._folders = old.removesuffix(was), new.removesuffix(now)
        return None if was == NO_FILE else was, None if now == NO_FILE != was else now
