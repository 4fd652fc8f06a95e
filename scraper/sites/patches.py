"""Turns a raw diff into two folders of files, before and after, which can be compared as sites."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from scraper.config import PathLike, Project
from scraper.doxygen.excerpts import as_excerpt
from scraper.doxygen.filenames import has_page_ending
from scraper.doxygen.graphs.kinds import graph_kind
from scraper.doxygen.marks import has_doxygen_markup
from scraper.errors import UnreadableError
from scraper.formats.patches.filepatch import FilePatch
from scraper.gitobjects import FILE, path_problem
from scraper.model.links import stem_of
from scraper.recover.inputs import patches_of
from scraper.recover.patches.bases import DiskBases
from scraper.recover.patches.both_sides import find_sides, guess_sides
from scraper.sites.scratch import ScratchFiles

_INDEX_SCRIPT = re.compile(rb"""^\s*+(?:\[ ?["']|"[^"]*+":\[|"[^"]*+html[^"]*+",?$)""", re.MULTILINE)
_FURTHEST_LINE = 1_000_000


class _Version(NamedTuple):
    """A file before or after the diff. With `is_piece` it is plain text, known only in part."""

    content: bytes
    mode: str = FILE
    is_piece: bool = False


def patch_sides(
    name: str, base: PathLike | None, project: Project, scratch: Path
) -> tuple[ScratchFiles, ScratchFiles]:
    """Write the files that a raw diff touches below `scratch`, as they are before and after it.

    A file is whole if the diff, `base` or a fetched release holds it. Otherwise it has only the lines
    that the diff shows.
    """
    bases = DiskBases(project, base)
    patches = list(_read(name, project))
    are_folders = _compares_two_folders(patches)
    old: dict[str, _Version] = {}
    new: dict[str, _Version] = {}
    unreadable = {}
    for patch in patches:
        was, now = (_inner(path, are_folders) for path in (patch.old_path, patch.new_path))
        try:
            for problem in filter(None, map(path_problem, filter(None, (was, now)))):
                raise UnreadableError(f"the path is refused: {problem}")
            before, after = _versions(patch, bases)
            if was in new and new[was].content != before.content:
                raise UnreadableError("the diff changes the file more than once; give --base")
        except UnreadableError as error:
            unreadable[now or was or name] = str(error)
            continue
        if was and was not in new:
            old[was] = new[was] = before
        if was and not patch.is_copy:
            del new[was]
        if now:
            new[now] = after
    sides = ScratchFiles(f"before {Path(name).name}", scratch), ScratchFiles("after", scratch)
    for side, versions in zip(sides, (old, new), strict=True):
        for path, version in versions.items():
            side.add(path, version.content, version.mode)
        side.pieces = {path for path, version in versions.items() if version.is_piece}
    sides[1].missing |= unreadable
    return sides


def _read(name: str, project: Project) -> Iterator[FilePatch]:
    try:
        for patch in patches_of(name, project):
            is_unnamed = not patch.old_path and not patch.new_path
            yield structs.replace(patch, old_path="file", new_path="file") if is_unnamed else patch
    except UnreadableError as error:
        raise UnreadableError(f"{name}: {error}. Give a raw diff, or both OLD and NEW.") from error


def _compares_two_folders(patches: list[FilePatch]) -> bool:
    """Tell whether the diff compares two folders, as `git diff --no-index old new` does.

    In such a diff, every file seems to move from one top folder to another.
    """
    both = [
        (p.old_path.partition("/"), p.new_path.partition("/"), p)
        for p in patches
        if p.old_path and p.new_path
    ]
    return bool(both) and all(
        was[0] != now[0] and was[2] and now[2] and (patch.hunks or patch.is_binary or was[2] != now[2])
        for was, now, patch in both
    )


def _inner(path: str | None, are_folders: bool) -> str | None:
    """Return a path of the diff as a path within the site, without the top folder if `are_folders`."""
    if not path:
        return None
    path = path.lstrip("/").removeprefix("./")
    return (path.partition("/")[2] or path) if are_folders else path


def _versions(patch: FilePatch, bases: DiskBases) -> tuple[_Version, _Version]:
    """Return a file before and after a patch: whole if it can be rebuilt, or else only the lines shown."""
    sides = find_sides(patch, bases) or guess_sides(patch)
    if sides and sides.proof == "mismatch":
        raise UnreadableError(sides.note or "the diff does not give the file that it names")
    old, new = (
        (_Version(sides.old), _Version(sides.new)) if sides and sides.old is not None else _shown(patch)
    )
    return old._replace(mode=patch.old_mode or FILE), new._replace(mode=patch.new_mode or FILE)


def _shown(patch: FilePatch) -> tuple[_Version, _Version]:
    """Return the lines of a file that a patch shows, before and after it.

    Raises `UnreadableError` if those lines do not tell what changed.
    """
    if patch.problem:
        raise UnreadableError(patch.problem)
    path = patch.new_path or patch.old_path or ""
    if not patch.hunks:
        # All that is known is whether the content differs. The NUL keeps this from being shown as text.
        same = f"\0{patch.old_path}".encode(errors="replace")
        after = same + b"\0" if patch.is_binary else same
        return _Version(same, is_piece=True), _Version(after, is_piece=True)
    lines = b"".join(line for hunk in patch.hunks for line in hunk.lines)
    is_graph = path.endswith((".svg", ".map")) and (graph_kind(path) != "other" or b'class="node"' in lines)
    is_index = path.endswith(".js") and (stem_of(path) == "searchdata" or _INDEX_SCRIPT.search(lines))
    if has_page_ending(path) and has_doxygen_markup(lines):
        old_side = _page_excerpt
    elif path.endswith(".map") and b"<area " in lines and b' id="edge' not in lines:
        old_side = _map_excerpt
    elif is_graph or is_index:
        raise UnreadableError("the diff shows only part of a graph or an index; give --base")
    else:
        old_side = _text_excerpt
    return old_side(patch), old_side(patch.reversed())


def _page_excerpt(patch: FilePatch) -> _Version:
    return _Version(as_excerpt((hunk.old_start, b"".join(hunk.old)) for hunk in patch.hunks))


def _map_excerpt(patch: FilePatch) -> _Version:
    """Return an HTML image map made of the `<area>` lines that a patch shows of the old file.

    An area that no hunk shows is in both versions, so the shown ones tell what was added and removed.
    """
    areas = (line for hunk in patch.hunks for line in hunk.old if line.startswith(b"<area "))
    return _Version(b"".join([b'<map id="" name="">\n', *areas, b"</map>\n"]))


def _text_excerpt(patch: FilePatch) -> _Version:
    """Return the old lines that a patch shows, with empty lines in the gaps to keep line numbers right."""
    lines: list[bytes] = []
    for hunk in patch.hunks:
        lines += [b"\n"] * (min(hunk.old_start, _FURTHEST_LINE) - len(lines))
        lines += hunk.old
    return _Version(b"".join(lines), is_piece=True)
