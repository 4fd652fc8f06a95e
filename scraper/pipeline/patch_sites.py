"""A raw diff as the two sides of a comparison."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import structs

from scraper.analysis.changes.excerpts import excerpts
from scraper.config import PathLike, Project
from scraper.errors import UnreadableError
from scraper.formats.patches.filepatch import FilePatch
from scraper.gitobjects import FILE, path_problem
from scraper.model.site import Site
from scraper.pipeline.bases import DiskBases
from scraper.pipeline.inputs import patches_of
from scraper.pipeline.sites import SiteOpener
from scraper.recover.both_sides import find_sides, guess_sides


def patch_sides(name: str, base: PathLike | None, project: Project, opener: SiteOpener) -> tuple[Site, Site]:
    """Each file whole where the diff, `base` or a fetched release holds it, and else as far as it shows."""
    bases = DiskBases(project, base)
    patches = list(_read(name, project))
    are_folders = _compares_two_folders(patches)
    old, new = _Folder(opener.scratch / "old"), _Folder(opener.scratch / "new")
    doubts = {}
    for patch in patches:
        was, now = (_inner(path, are_folders) for path in (patch.old_path, patch.new_path))
        try:
            before, after = _contents(patch, bases, project.limits.file_size)
            if was in new.modes and not new.holds(was, before):
                raise UnreadableError("the diff changes the file more than once; give --base")
            if was and was not in new.modes:
                old.write(was, before, patch.old_mode)
                if patch.is_copy:
                    new.write(was, before, patch.old_mode)
            elif was and was != now and not patch.is_copy:
                new.remove(was)
            if now:
                new.write(now, after, patch.new_mode)
        except UnreadableError as error:
            doubts[now or was or name] = str(error)
    sides = old.side(f"before {Path(name).name}", opener), new.side("after", opener)
    sides[1].unreadable = doubts
    return sides


def _read(name: str, project: Project) -> Iterator[FilePatch]:
    try:
        for patch in patches_of(name, project):
            is_unnamed = not patch.old_path and not patch.new_path
            yield structs.replace(patch, old_path="file", new_path="file") if is_unnamed else patch
    except UnreadableError as error:
        raise UnreadableError(f"{name}: {error}. Give a raw diff, or both OLD and NEW.") from error


def _compares_two_folders(patches: list[FilePatch]) -> bool:
    """As `git diff --no-index old new` does: every file seems to move from the one to the other."""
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
    if not path:
        return None
    path = path.lstrip("/").removeprefix("./")
    return (path.partition("/")[2] or path) if are_folders else path


def _contents(patch: FilePatch, bases: DiskBases, most_bytes: int) -> tuple[bytes, bytes]:
    sides = find_sides(patch, bases, most_bytes) or guess_sides(patch)
    if sides and sides.proof == "mismatch":
        raise UnreadableError(sides.note or "the diff does not give the file that it names")
    return (sides.old, sides.new) if sides and sides.old is not None else excerpts(patch)


class _Folder:
    """Links and submodules are written as plain files, and get their modes back in the side."""

    def __init__(self, root: Path) -> None:
        root.mkdir()
        self._root = root
        self.modes: dict[str | None, str] = {}

    def holds(self, path: str | None, content: bytes) -> bool:
        return (self._root / (path or "")).read_bytes() == content

    def write(self, path: str, content: bytes, mode: str | None) -> None:
        if problem := path_problem(path):
            raise UnreadableError(f"the path is refused: {problem}")
        try:
            (self._root / path).parent.mkdir(parents=True, exist_ok=True)
            (self._root / path).write_bytes(content)
        except (FileExistsError, IsADirectoryError, NotADirectoryError) as error:
            raise UnreadableError("the diff has both a file and a folder of this name") from error
        self.modes[path] = mode or FILE

    def remove(self, path: str) -> None:
        (self._root / path).unlink()
        del self.modes[path]

    def side(self, name: str, opener: SiteOpener) -> Site:
        side = opener.folder(name, self._root)
        side.raw_files.update(
            {path: file._replace(mode=self.modes[path]) for path, file in side.raw_files.items()}
        )
        side.excerpt = True
        return side
