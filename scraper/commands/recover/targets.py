"""Writes recovered files to a stream, a folder or a release of which only some files are on disk."""

from collections.abc import Callable
from functools import partial
from typing import IO

from scraper.commands.recover.recovery import refuse_several
from scraper.config import Project
from scraper.errors import UsageError
from scraper.gitobjects import path_problem
from scraper.model.release import UNSOUND
from scraper.recover.candidates import Candidate, Collected
from scraper.recover.patches.bases import release_folders
from scraper.release_names import LATEST
from scraper.store.layout import release_label
from scraper.store.paths import parents
from scraper.store.user_folder import UserFolder
from scraper.text import some_of

_NAMELESS = "it names no path; give one with --path"


def saved_name(path: str, proof: str) -> str:
    """Return the path to save a file under.

    An incomplete file gets the extra ending `.partial`, and one that differs from git's hash gets
    `.mismatch`.
    """
    return f"{path}.{proof}" if proof in UNSOUND else path


def to_stream(collected: Collected, files: list[Candidate], stream: IO[bytes]) -> None:
    """Write the only recovered file to a stream, unless it differs from git's hash for it.

    Raise `UsageError` if there are several.
    """
    refuse_several([file.path or file.input for file in files])
    for file in files:
        # A partial file marks its own gaps, but nothing in a stream could mark a mismatch.
        if file.proof == "mismatch":
            file.note = f"{file.note}; --into DIR keeps it for inspection"
        else:
            stream.write(collected.blobs.get(file.blob))
            stream.flush()


def to_folder(collected: Collected, files: list[Candidate], folder: UserFolder) -> list[Candidate]:
    """Write the files below a folder, and return those that were written. Record the others as skipped."""
    written = []
    for file in files:
        try:
            if file.path is None:
                raise UsageError(_NAMELESS)
            folder.write(saved_name(file.path, file.proof), collected.blobs.get(file.blob), file.sound_mode)
            written.append(file)
        except UsageError as error:
            collected.skip(file.input, file.path, "unusable", f"not written: {error}")
    return written


def release_paths(collected: Collected, project: Project, release: str) -> Callable[[str], str]:
    """Return a function that removes the release's folder from the start of a path.

    This also moves the files that belong to other releases from those recovered in `collected` to its
    `skipped` list.
    """
    folders = release_folders(project)
    rule = project.settings.releases
    own = f"{(rule and rule.path_of(release)) or release}/"
    rolling = f"{project.settings.rolling or LATEST}/"

    def folder_of(path: str | None) -> str | None:
        return found[0] if (found := folders.match(path or "")) else None

    with_own = {file.input for file in collected.candidates if folder_of(file.path) == own}
    others = {folder for file in collected.candidates if (folder := folder_of(file.path))} - {own, rolling}
    if len(others) > 1 and not with_own:
        raise UsageError(f"the captures are from {some_of(sorted(others))}, and none is from {own}")

    def is_foreign(name: str, path: str | None) -> bool:
        # If one input has both the release's folder and the rolling one, the latter may show any release.
        folder = folder_of(path)
        return bool(with_own) and folder not in (None, own) and (folder != rolling or name in with_own)

    for file in collected.candidates:
        if is_foreign(file.input, file.path):
            collected.skip(file.input, file.path, "absent", f"it is not in the folder of release {release}")
    collected.candidates = [file for file in collected.candidates if not is_foreign(file.input, file.path)]
    collected.missing = [
        (name, missing) for name, missing in collected.missing if not is_foreign(name, missing.path)
    ]
    return partial(folders.sub, "")


def to_release(
    collected: Collected, files: list[Candidate], project: Project, release: str, *, force: bool
) -> list[Candidate]:
    """Add recovered files to a partial release, which is one that has only some of its files on disk.

    Return the files that were added, and record the others as skipped.
    """
    # This import loads the page parser and the noise rules, which no other target needs.
    from scraper.pipeline.partial import add_to_partial

    named = {saved_name(file.path, file.proof): file for file in reversed(files) if file.path}
    offered: dict[str, Candidate] = {}
    for file in files:
        name = saved_name(file.path or "", file.proof)
        if file.path is None:
            collected.skip(file.input, None, "unusable", f"not written: {_NAMELESS}")
        elif named[name] is not file or path_problem(name) or any(above in named for above in parents(name)):
            collected.skip(file.input, file.path, "unusable", "not written: another file is in its way")
        else:
            offered[name] = file
    refused = add_to_partial(project, release, offered, collected.blobs, force=force) if offered else {}
    for name, proof in refused.items():
        file = offered.pop(name)
        note = f"{release_label(release, False)} has another file there ({proof}), which is kept"
        if proof == file.proof:
            collected.skip(file.input, file.path, "unusable", f"not written: {note}; --force replaces it")
        else:
            collected.skip(file.input, file.path, "outranked", note)
    return list(offered.values())
