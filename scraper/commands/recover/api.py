"""Implements `recover`, which turns saved pages, diffs, web archives and URLs into exact files."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Literal

from scraper.commands.recover.recovery import Wanted, collect
from scraper.commands.recover.targets import release_paths, to_folder, to_release, to_stream
from scraper.config import PathLike, load_project
from scraper.errors import LocalError, UsageError, describe_fault
from scraper.gitobjects import path_problem
from scraper.recover.candidates import Candidate
from scraper.recover.choice import choose
from scraper.recover.inputs import input_files
from scraper.recover.results import RecoveredFile, RecoverResult
from scraper.store.layout import checked_release
from scraper.store.user_folder import UserFolder
from scraper.text import encodable


def recover_captures(
    inputs: PathLike | Iterable[PathLike],
    *,
    into: PathLike | IO[bytes] | None = None,
    release: str | None = None,
    base: PathLike | None = None,
    side: Literal["old", "new"] = "new",
    path: str | None = None,
    force: bool = False,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> RecoverResult:
    """Recover the exact files from saved Gitiles pages, diffs, mails, web archives and Gitiles URLs.

    Each input is a file, a folder, a URL, or `-` for standard input. `into` is a folder for the files, or an
    open binary stream for a single file. `release` names a partial release (one with only some of its files)
    to add them to instead. With neither, nothing is written. `base` is a folder with the files that a diff
    applies to, `side` chooses the files before or after a diff, `path` names a file whose input names none,
    and `force` replaces files that differ.

    Returns a `RecoverResult` with each file and, as its `proof`, how well it matches git's hash. An input
    that gives nothing raises no error, and is listed in `skipped`.

    Raises `UsageError` for wrong arguments or for several files and one stream, `LockedError` if `release` is
    given while another run works on the project, and `LocalError` for a fault on this machine.

    >>> _ = scraper.fetch("23.11", project="demo", record="demo.warc", output="scratch")
    >>> result = scraper.recover_captures("demo.warc", into="recovered", project="demo")
    >>> result.files[0].path, result.files[0].proof
    ('23.11/Block_8hpp.html', 'verified')
    """
    if into is not None and release is not None:
        raise UsageError("give --into or --release, not both")
    if into == "":
        raise UsageError("--into needs the name of a folder")
    if side not in ("old", "new"):
        raise UsageError(f"--side is old or new, not {side!r}")
    if path is not None and (problem := path_problem(path := path.removeprefix("./"))):
        raise UsageError(f"--path {path!r} is no path in a repository: {problem}")
    if release is not None:
        checked_release(release)
    loaded = load_project(config, project, output)
    given = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    root = Path(into) if isinstance(into, str | os.PathLike) else None
    folder = root and UserFolder(root, force=force)
    stream = None if isinstance(into, str | os.PathLike) else into
    wanted = Wanted(side, base, path, one_file=stream is not None, blame=True)
    try:
        with collect(input_files(given, root and root.resolve()), loaded, wanted) as collected:
            if release is not None:
                files = choose(collected, release_paths(collected, loaded, release))
                files = to_release(collected, files, loaded, release, force=force)
            else:
                files = choose(collected)
            if folder:
                files = to_folder(collected, files, folder)
            elif stream is not None:
                to_stream(collected, files, stream)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise LocalError(describe_fault(error)) from error
    return RecoverResult(files=list(map(_file_row, files)), skipped=collected.skipped)


def _file_row(file: Candidate) -> RecoveredFile:
    return RecoveredFile(
        input=encodable(file.input),
        path=file.path,
        blob=None if file.proof == "partial" else file.blob,
        proof=file.proof,
        inferred=file.inferred,
        note=file.note and encodable(file.note),
        regions=file.blame(),
    )
