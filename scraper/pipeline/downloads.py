"""What a URL names, downloaded into a scratch folder for a command that works on folders."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from scraper.config import Project
from scraper.errors import LimitError, SourceError, UnreadableError, UsageError
from scraper.fetchers.pasted import Pasted, open_url
from scraper.fetchers.selection import Side
from scraper.gitobjects import SUBMODULE, SYMLINK, Entry
from scraper.recover.findings import Finding, Found, Missed
from scraper.text import encodable, without_credentials
from scraper.writers.loose import LooseFolder


class Downloaded(NamedTuple):
    """Only regular files are in the folder: `targets` has what a link or a submodule points to.

    `entries` are all that the listings name, and `missing` says why one of them could not be had.
    """

    entries: list[Entry]
    targets: dict[str, bytes]
    missing: dict[str, str]


@contextmanager
def naming_url(url: str, project: Project) -> Iterator[Pasted]:
    """`open_url`, with the URL at the start of any error's message."""
    try:
        with open_url(url, project) as pasted:
            yield pasted
    except (UnreadableError, SourceError) as error:
        kind = SourceError if isinstance(error, SourceError) else UnreadableError
        raise kind(f"{without_credentials(url)}: {error}") from error


def download(pasted: Pasted, side: Side, into: Path, project: Project, file_name: str = "") -> Downloaded:
    """A diff's files get their paths in the repository, and a folder's their paths within it.

    A single file gets `file_name`, or else its own.
    """

    folder, size = LooseFolder(into, force=False), 0

    def place(path: str) -> str:
        if pasted.kind == "file":
            return file_name or path.rpartition("/")[2]
        return encodable(path.removeprefix(f"{pasted.path}/") if pasted.kind == "folder" else path)

    def take(finding: Finding) -> None:
        nonlocal size
        if isinstance(finding, Missed):
            result.missing[place(finding.path or "")] = finding.reason
        elif isinstance(finding, Found) and finding.mode == SYMLINK:
            result.targets[place(finding.path or "")] = finding.content
        elif isinstance(finding, Found):
            if (size := size + len(finding.content)) > project.limits.unpacked_size:
                raise LimitError("what the URL gives", "unpacked_size", project.limits.unpacked_size)
            try:
                folder.write(place(finding.path or ""), finding.content, finding.mode)
            except UsageError as error:
                result.missing[place(finding.path or "")] = f"it can't be written: {error}"

    entries = [entry._replace(path=place(entry.path)) for entry in pasted.files(side)]
    result = Downloaded(entries, {e.path: e.id.encode() for e in entries if e.mode == SUBMODULE}, {})
    pasted.read(side, take)
    return result
