"""`history`: a symbol, a scope or a file through the fetched releases."""

from scraper.changes.public_files import PublicFiles, describe_unmatched
from scraper.commands.history.cached import whole_history
from scraper.commands.history.lookup import timelines_named
from scraper.commands.history.records import HistoryResult
from scraper.config import PathLike, load_project
from scraper.errors import UsageError, local_faults


@local_faults()
def history(
    name: str | None = None,
    *,
    jobs: int | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> HistoryResult:
    """The complete releases on disk, and the timeline of everything that `name` stands for.

    `name` may lack its scope or its folders, and may be a glob: `*` is everything.
    """
    chosen = load_project(config, project, output)
    result = whole_history(chosen, jobs)
    public, files = PublicFiles(chosen.settings.public), {each.file for each in result.symbols if each.file}
    if public.globs and public.unmatched(files) == public.globs:
        raise UsageError(describe_unmatched(public.globs, files))
    result.name, result.symbols = name, [] if name is None else timelines_named(name, result.symbols)
    return result
