"""Downloads what a URL names into a temporary folder, for the commands that work on folders."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from scraper.config import Project, SourceSettings
from scraper.errors import LimitError, SourceError, UnreadableError, UsageError
from scraper.formats.archives import ARCHIVE_ENDING
from scraper.formats.streams import capped
from scraper.gitobjects import SUBMODULE
from scraper.recover.found import Finding, Found, MissingFile
from scraper.sites.archives import unpacked_site
from scraper.sites.scratch import ScratchFiles
from scraper.text import printable
from scraper.url_secrets import with_login

if TYPE_CHECKING:
    from scraper.fetchers.selection import Side
    from scraper.fetchers.urls import ResolvedUrl


def download(url: str, project: Project, scratch: Path, *, diffs_too: bool = False) -> ScratchFiles:
    """Download the file or folder that a Gitiles URL names, or the site in an archive at any URL.

    A folder's files have their paths within that folder. All others have their paths in the repository.
    With `diffs_too` the URL may also name a diff or a commit, and the new versions of its files are fetched.
    """
    if "/+" not in url and ARCHIVE_ENDING.search(url):
        return _archive(url, project, scratch)
    with _opened(url, project) as resolved:
        if resolved.kind == "diff" and not diffs_too:
            raise UnreadableError("it is a diff or a commit; a commit's whole tree is /+/REVISION/")
        return _side(printable(url), resolved, "new", project, scratch)


def _archive(url: str, project: Project, scratch: Path) -> ScratchFiles:
    from scraper.fetchers.connections import Connections
    from scraper.fetchers.http.reply import Reply

    def read(reply: Reply) -> ScratchFiles:
        with tempfile.TemporaryFile(dir=scratch) as file:
            file.writelines(capped(reply.chunks(), "the archive", project.limits, "unpacked_size"))
            return unpacked_site(file, printable(url), project.limits, scratch)

    try:
        settings = SourceSettings(archive=with_login(url))
        with Connections(project.http, project.limits) as connections:
            return connections.web(settings).get(url, read)
    except ValueError as error:
        raise UsageError(f"{url}: {error}") from error
    except SourceError as error:
        raise SourceError(f"{url}: {error}") from error


def download_diff(url: str, project: Project, scratch: Path) -> tuple[ScratchFiles, ScratchFiles]:
    """Download the files that a diff or a commit changes, as they are before and after it."""
    with _opened(url, project) as resolved:
        if resolved.kind != "diff":
            raise UnreadableError(f"it is a {resolved.kind}; give a diff or a commit, or both OLD and NEW")
        old, new = (resolved.commits.get(side, "nothing")[:10] for side in ("old", "new"))
        return _side(old, resolved, "old", project, scratch), _side(new, resolved, "new", project, scratch)


@contextmanager
def _opened(url: str, project: Project) -> Iterator["ResolvedUrl"]:
    from scraper.fetchers.urls import open_url

    try:
        with open_url(with_login(url), project) as resolved:
            yield resolved
    except (UnreadableError, SourceError) as error:
        kind = SourceError if isinstance(error, SourceError) else UnreadableError
        raise kind(f"{url}: {error}") from error


def _side(name: str, resolved: "ResolvedUrl", side: "Side", project: Project, scratch: Path) -> ScratchFiles:
    prefix = f"{resolved.path}/" if resolved.kind == "folder" else ""
    result, size = ScratchFiles(name, scratch), 0
    result.file = resolved.path if resolved.kind == "file" else None
    modes = {entry.path: entry.mode for entry in resolved.files(side)}
    for entry in resolved.files(side):
        if entry.mode == SUBMODULE:
            result.add(entry.path.removeprefix(prefix), entry.id.encode(), SUBMODULE)

    def take(finding: Finding) -> None:
        nonlocal size
        if isinstance(finding, MissingFile):
            result.missing[(finding.path or "").removeprefix(prefix)] = finding.reason
        elif isinstance(finding, Found) and finding.path:
            if (size := size + len(finding.content)) > project.limits.unpacked_size:
                raise LimitError("what the URL gives", "unpacked_size", project.limits.unpacked_size)
            result.add(finding.path.removeprefix(prefix), finding.content, modes[finding.path])

    resolved.read(side, take)
    return result
