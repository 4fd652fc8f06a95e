"""`recover`: captures in, exact files out."""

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
    """Recover every file in some captures: files, folders, Gitiles URLs, or `-` for standard input.

    `into` is a folder for them, or an open binary stream for a single file; `release` is a partial
    release to add them to. With neither, nothing is written. An input that gives nothing raises no
    error: it is in the result's `skipped`.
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
