"""`includes`: the include graph of a site or of one map, and the answers to questions about it."""

import io
import os
from collections.abc import Iterator
from pathlib import Path

from scraper.analysis.includes.answers import Question, answer_for_site
from scraper.config import PathLike, Project, load_project
from scraper.errors import UnreadableError, UsageError, local_faults
from scraper.model.includes import IncludesResult
from scraper.model.site import Site
from scraper.pipeline.sites import SiteOpener, find_site
from scraper.text import printable
from scraper.writers.published import Release, open_if_readable
from scraper.writers.stored import stored_slots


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

    Ask at most one question. A file may be named by any ending of its path.
    """
    question = Question(of, dependants, why)
    if sum(part is not None for part in question) > 1:
        raise UsageError("give only one of --of, --dependants and --why")
    settings = load_project(config, project, output)
    with SiteOpener(settings.noise, jobs) as opener:
        if not _is_capture(site, settings):
            return answer_for_site(opener.open(site, settings), question)
        from scraper.analysis.includes.lone_map import answer_for_map
        from scraper.commands.recover import recover_captures
        from scraper.doxygen.graphs.maps import include_graphs

        name, content = printable(os.fspath(site)), io.BytesIO()
        recovered = recover_captures(site, into=content, config=config, project=project, output=output)
        if not recovered.files:
            raise UnreadableError(f"{name}: {recovered.skipped[0].note}")
        file = recovered.files[0]
        try:
            readings = include_graphs(file.path, content.getvalue())
        except UnreadableError as error:
            raise UnreadableError(f"{name}: {error}") from error
        return answer_for_map(readings, name, _releases(settings, opener, file.blob), question)


def _is_capture(site: PathLike, project: Project) -> bool:
    if site == "-":
        return True
    found = find_site(site, project)
    return isinstance(found, Path) and not found.is_dir()


def _releases(project: Project, opener: SiteOpener, blob: str | None) -> Iterator[Site]:
    """Those that hold this very map first, and otherwise the newest first."""

    def rank(release: Release) -> tuple[bool, bool]:
        return not release.manifest.complete, all(file.blob != blob for file in release.manifest.files)

    stored = (open_if_readable(slot.folder) for slot in reversed(stored_slots(project)))
    return map(opener.release, sorted(filter(None, stored), key=rank))
