"""Gathers the files that `normalize` cleans, and first recovers any that are within saved pages or diffs."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from scraper.commands.recover.recovery import FAILURES, Wanted, collect
from scraper.config import PathLike, Project
from scraper.doxygen.noise.normalize import generated_format, is_as_generated, may_change, name_for
from scraper.errors import LimitError, UnreadableError, UsageError
from scraper.formats.addresses import is_url
from scraper.formats.patches.filepatch import FilePatch
from scraper.formats.streams import CHUNK
from scraper.gitobjects import SYMLINK
from scraper.model.release import UNSOUND
from scraper.recover.choice import choose
from scraper.recover.found import ArchivedReply, Finding, Found, MissingFile
from scraper.recover.inputs import InMemory, chunks_in, read_settings
from scraper.recover.kinds import html_page, text_diff_page, text_page
from scraper.recover.read import recognised
from scraper.sites.archives import is_archive_file, unpacked_file
from scraper.sites.downloads import download
from scraper.store.user_files import STANDARD_INPUT, files_and_links, read_input
from scraper.store.user_folder import UserFolder

_SIGNS_OF_A_SITE = ("doxygen.css", "tabs.css", "index.html")


class ExactFiles(NamedTuple):
    """A folder and the paths of its regular files.

    `unrecovered` says, by path, why a file is missing from it.
    """

    folder: Path
    paths: list[str]
    unrecovered: dict[str, str]


@contextmanager
def exact_files(name: str, project: Project, base: PathLike | None) -> Iterator[ExactFiles]:
    """Yield the folder of files to normalize for the input `name`.

    A site's folder is used where it is. The files from a URL, from a saved page, diff or web archive, or from
    a folder of those are put in a temporary folder.
    """
    is_folder = name != STANDARD_INPUT and os.path.isdir(name)
    paths = _regular_files(Path(name)) if is_folder else []
    captures = _captures_among(Path(name), paths, project)
    if is_folder and not captures:
        yield ExactFiles(Path(name), paths, {})
        return
    with tempfile.TemporaryDirectory(prefix="gitiles-scraper-") as scratch:
        work = Path(scratch)
        if is_url(name):
            downloaded = download(name, project, work, diffs_too=True)
            work, unrecovered = downloaded.folder, downloaded.missing
        elif name != STANDARD_INPUT and is_archive_file(Path(name)):
            unpacked = unpacked_file(Path(name), project.limits, work)
            work, unrecovered = unpacked.folder, unpacked.missing
        elif is_folder:
            for path in set(paths).difference(captures):
                (work / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(Path(name, path), work / path)
            unrecovered = _recover(
                work, [os.path.join(name, path) for path in captures], project, base or name
            )
        else:
            # The input is read twice, so the content of a pipe is kept in memory.
            given = name if os.path.isfile(name) else InMemory(name, read_input(name))
            if not is_capture(given, project):
                raise UsageError(
                    f"{name} is neither a folder nor a capture; one file goes to standard output"
                )
            unrecovered = _recover(work, [given], project, base)
        yield ExactFiles(work, _regular_files(work), unrecovered)


def is_capture(given: str | InMemory, project: Project) -> bool:
    """Return whether `normalize` should recover files from an input, and not treat it as the file itself.

    That holds for any Gitiles page. It holds for a diff or an encoded file only if the content is of a kind
    that `normalize` cleans.
    """

    def counts(finding: Finding) -> bool:
        match finding:
            case FilePatch():
                path = finding.new_path or finding.old_path
                return not path or (may_change(path, project.noise) and not path.endswith(".js"))
            case Found():
                return bool(finding.stated or generated_format(finding.content))
            case ArchivedReply():
                return finding.address.view is not None
        return isinstance(finding, MissingFile)

    with suppress(UnreadableError, LimitError), chunks_in(given) as chunks:
        kind, capture = recognised(chunks, read_settings(project, path="-"))
        return kind in (html_page, text_page, text_diff_page) or any(map(counts, kind.read(capture)))
    return False


def head_of(file: Path) -> bytes:
    with open(file, "rb") as opened:
        return opened.read(CHUNK)


def _regular_files(folder: Path) -> list[str]:
    return [path for path, entry in files_and_links(folder) if not entry.is_symlink()]


def _captures_among(folder: Path, paths: list[str], project: Project) -> list[str]:
    """Return the paths of the saved Gitiles pages, diffs and the like in a folder, which hold other files.

    A Doxygen site has none. In a folder that also has ordinary files, a `.diff` or `.patch` is meant to stay
    a diff.
    """

    def is_captured(path: str) -> bool:
        return not is_as_generated(path, head_of(folder / path)) and is_capture(str(folder / path), project)

    signs = (path for path in paths if path.rpartition("/")[2] in _SIGNS_OF_A_SITE)
    if any(not generated_format(head_of(folder / path)) and not is_captured(path) for path in signs):
        return []
    captures = sorted(filter(is_captured, paths))
    if len(captures) < len(paths):
        return [path for path in captures if not path.endswith((".diff", ".patch"))]
    return captures


def _recover(
    work: Path, captures: Iterable[str | InMemory], project: Project, base: PathLike | None
) -> dict[str, str]:
    """Extract the whole files from saved pages, diffs or web archives into the folder `work`.

    Return, by path, why any other file is missing.
    """
    folder, unrecovered = UserFolder(work, force=True), {}
    with collect(captures, project, Wanted(base=base)) as collected:
        for file in choose(collected):
            content = collected.blobs.get(file.blob)
            try:
                if file.proof in UNSOUND:
                    raise UsageError(f"{file.input}: {file.note}")
                if file.mode != SYMLINK:
                    folder.write(name_for(file.path or Path(file.input).name, content), content, None)
            except UsageError as error:
                unrecovered[file.path or file.input] = str(error)
        for row in collected.skipped:
            if row.why in FAILURES:
                unrecovered[row.path or row.input] = f"{row.input}: {row.note}" if row.path else row.note
    return unrecovered
