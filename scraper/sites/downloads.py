"""What a URL names, downloaded into a scratch folder for a command that works on folders."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from scraper.config import Project
from scraper.errors import IncompleteError, LimitError, SourceError, UnreadableError, UsageError
from scraper.gitobjects import SUBMODULE, SYMLINK, Entry
from scraper.recover.found import Finding, Found, MissingFile
from scraper.store.user_folder import LooseFolder
from scraper.text import printable
from scraper.url_secrets import with_login

if TYPE_CHECKING:
    from scraper.fetchers.selection import Side
    from scraper.fetchers.urls import Pasted


@dataclass
class Downloaded:
    """A folder's files have their paths within it. A diff's, or a single `file`, have the repository's.

    Only regular files are on disk: `targets` has what a link or a submodule points to. `entries` are all
    that the listings name, and `missing` says why one of them could not be had.
    """

    name: str
    folder: Path
    entries: list[Entry]
    file: str | None
    targets: dict[str, bytes] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)

    def content(self) -> bytes:
        """That of the single file."""
        assert self.file
        if self.missing:
            raise IncompleteError(f"{self.name}: {self.missing[self.file]}")
        return self.targets.get(self.file) or (self.folder / self.file).read_bytes()


def download(url: str, project: Project, scratch: Path, *, diffs_too: bool = False) -> Downloaded:
    """A file or a folder; with `diffs_too`, also the new side of a diff or a commit."""
    with _opened(url, project) as pasted:
        if pasted.kind == "diff" and not diffs_too:
            raise UnreadableError("it is a diff or a commit; a commit's whole tree is /+/REVISION/")
        return _side(printable(url), pasted, "new", project, scratch)


def download_diff(url: str, project: Project, scratch: Path) -> tuple[Downloaded, Downloaded]:
    """The files that a diff or a commit changes, before and after."""
    with _opened(url, project) as pasted:
        if pasted.kind != "diff":
            raise UnreadableError(f"it is a {pasted.kind}; give a diff or a commit, or both OLD and NEW")
        old, new = (pasted.commits.get(side, "nothing")[:10] for side in ("old", "new"))
        return _side(old, pasted, "old", project, scratch), _side(new, pasted, "new", project, scratch)


@contextmanager
def _opened(url: str, project: Project) -> Iterator["Pasted"]:
    from scraper.fetchers.urls import open_url

    try:
        with open_url(with_login(url), project) as pasted:
            yield pasted
    except (UnreadableError, SourceError) as error:
        kind = SourceError if isinstance(error, SourceError) else UnreadableError
        raise kind(f"{url}: {error}") from error


def _side(name: str, pasted: "Pasted", side: "Side", project: Project, scratch: Path) -> Downloaded:
    prefix = f"{pasted.path}/" if pasted.kind == "folder" else ""
    entries = [entry._replace(path=entry.path.removeprefix(prefix)) for entry in pasted.files(side)]
    file = pasted.path if pasted.kind == "file" else None
    result = Downloaded(name, Path(tempfile.mkdtemp(dir=scratch)), entries, file)
    result.targets = {entry.path: entry.id.encode() for entry in entries if entry.mode == SUBMODULE}
    folder, size = LooseFolder(result.folder, force=False), 0

    def take(finding: Finding) -> None:
        nonlocal size
        if not isinstance(finding, Found | MissingFile):
            return
        path = (finding.path or "").removeprefix(prefix)
        if isinstance(finding, MissingFile):
            result.missing[path] = finding.reason
        elif finding.mode == SYMLINK:
            result.targets[path] = finding.content
        elif (size := size + len(finding.content)) > project.limits.unpacked_size:
            raise LimitError("what the URL gives", "unpacked_size", project.limits.unpacked_size)
        else:
            try:
                folder.write(path, finding.content, finding.mode)
            except UsageError as error:
                result.missing[path] = f"it can't be written: {error}"

    pasted.read(side, take)
    return result
