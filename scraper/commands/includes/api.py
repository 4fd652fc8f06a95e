"""Implements `includes`, which says which files include which, in a Doxygen site or in one of its graphs."""

import os
from collections.abc import Iterator
from pathlib import Path

from scraper.commands.includes.answers import Question, answer_for_site, whole_graph
from scraper.commands.includes.records import IncludesResult
from scraper.config import PathLike, Project, load_project
from scraper.errors import UnreadableError, UsageError, local_faults
from scraper.formats.addresses import is_url
from scraper.gitobjects import blob_id
from scraper.sites.downloads import download
from scraper.sites.opener import SiteOpener, is_one_file
from scraper.sites.page_urls import pages_url
from scraper.sites.scratch import ScratchFiles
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
    whole: bool = False,
    jobs: int | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> IncludesResult:
    """Work out which source files include which, for a whole site or for one question about it.

    `site` is a fetched release, a folder of Doxygen's output, or the `.map` file of one include graph or a
    saved page of that file. A map or a folder may be a Gitiles URL. Ask at most one question: what the file
    `of` includes, what includes the file `dependants`, or `why` the first of two files includes the second.
    Each counts indirect includes too, and a file may be named by any ending of its path.

    Returns an `IncludesResult` with the files and the includes between them. With `whole`, it also has the
    whole graph of a site, with links to its pages, as the HTML page needs it.

    Raises `UsageError` for several questions, an unknown site or file, or a site without source files. Raises
    `SourceError` if a URL can't be reached, `IncompleteError` if a map can't be recovered whole, and
    `LocalError` for a fault on this machine.

    >>> scraper.includes("23.11", why=("Chain.hpp", "Block.hpp"), project="demo").chain
    ['include/brook/Chain.hpp', 'include/brook/Filter.hpp', 'include/brook/Block.hpp']
    """
    question = Question(of, dependants, why)
    if sum(part is not None for part in question) > 1:
        raise UsageError("give only one of --of, --dependants and --why")
    settings = load_project(config, project, output)
    with SiteOpener(settings.noise, jobs) as opener:
        found = _find(site, settings, opener)
        if isinstance(found, Site):
            result = answer_for_site(found, question)
            result.project = settings.name if found.release else None
            if whole:
                is_lasting = found.release or found.root == Path(site)  # An archive is unpacked for this run.
                url = pages_url(found.root, found.release, settings) if is_lasting else None
                result.whole = whole_graph(found, url)
            return result
        from scraper.commands.includes.single_map import answer_for_map
        from scraper.doxygen.graphs.maps import include_graphs

        name, (path, content) = printable(without_credentials(os.fspath(site))), found
        try:
            readings = include_graphs(path, content)
        except UnreadableError as error:
            raise UnreadableError(f"{name}: {error}") from error
        return answer_for_map(readings, name, _releases(settings, opener, blob_id(content)), question)


def _find(site: PathLike, project: Project, opener: SiteOpener) -> Site | tuple[str | None, bytes]:
    """Return the site that the argument names, or the path and content of the single file that it names."""
    if site != "-":
        found = (
            download(os.fspath(site), project, opener.scratch) if is_url(site) else opener.find(site, project)
        )
        if not is_one_file(found):
            return opener.open(site, project, found)
        if isinstance(found, ScratchFiles):
            return found.file, found.content()
    from scraper.commands.recover.recovery import recovered_file

    file = recovered_file(os.fspath(site), project)
    return file.path, file.content


def _releases(project: Project, opener: SiteOpener, blob: str) -> Iterator[Site]:
    """Open the fetched releases one by one, to find the one that an include graph's `.map` file came from.

    Complete releases come first. Then those that have a file with the map's git hash, `blob`, are preferred,
    and then the newer.
    """

    def rank(release: Release) -> tuple[bool, bool]:
        return not release.manifest.complete, all(file.blob != blob for file in release.manifest.files)

    stored = (open_if_readable(slot.folder) for slot in reversed(stored_slots(project)))
    return map(opener.release, sorted(filter(None, stored), key=rank))
