"""`includes`: the include graph of a site or of one map, and the answers to questions about it."""

import os
from collections.abc import Iterator

from scraper.commands.includes.answers import Question, answer_for_site
from scraper.commands.includes.records import IncludesResult
from scraper.config import PathLike, Project, load_project
from scraper.errors import UnreadableError, UsageError, local_faults
from scraper.formats.addresses import is_url
from scraper.gitobjects import blob_id
from scraper.sites.downloads import download
from scraper.sites.opener import SiteOpener, find_site
from scraper.sites.site import Site
from scraper.store.on_disk import stored_slots
from scraper.store.published import Release, open_if_readable
from scraper.text import printable, without_credentials


@local_faults()
def includes(
    site: PathLike,
    *,
    of: str | None = None,
    dependants: str | None = None,
    why: tuple[str, str] | None = None,
    jobs: int | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> IncludesResult:
    """The include graph of a fetched release, a folder of Doxygen's output, or a map or a capture of one.

    A map or a folder may be a Gitiles URL.
    Ask at most one question. A file may be named by any ending of its path.
    """
    question = Question(of, dependants, why)
    if sum(part is not None for part in question) > 1:
        raise UsageError("give only one of --of, --dependants and --why")
    settings = load_project(config, project, output)
    with SiteOpener(settings.noise, jobs) as opener:
        found = _find(site, settings, opener)
        if isinstance(found, Site):
            return answer_for_site(found, question)
        from scraper.commands.includes.lone_map import answer_for_map
        from scraper.doxygen.graphs.maps import include_graphs

        name, (path, content) = printable(without_credentials(os.fspath(site))), found
        try:
            readings = include_graphs(path, content)
        except UnreadableError as error:
            raise UnreadableError(f"{name}: {error}") from error
        return answer_for_map(readings, name, _releases(settings, opener, blob_id(content)), question)


def _find(site: PathLike, project: Project, opener: SiteOpener) -> Site | tuple[str | None, bytes]:
    """The site, or else the path and content of one file."""
    if is_url(site):
        files = download(os.fspath(site), project, opener.scratch)
        return (files.file, files.content()) if files.file else opener.collected(files)
    if site != "-" and (isinstance(found := find_site(site, project), Release) or found.is_dir()):
        return opener.open(site, project)
    from scraper.commands.recover.recovery import recovered_file

    file = recovered_file(os.fspath(site), project)
    return file.path, file.content


def _releases(project: Project, opener: SiteOpener, blob: str) -> Iterator[Site]:
    """Those that hold this very map first, and otherwise the newest first."""

    def rank(release: Release) -> tuple[bool, bool]:
        return not release.manifest.complete, all(file.blob != blob for file in release.manifest.files)

    stored = (open_if_readable(slot.folder) for slot in reversed(stored_slots(project)))
    return map(opener.release, sorted(filter(None, stored), key=rank))
