"""Implements `history`, which follows a symbol, a scope or a file through the fetched releases."""

from scraper.changes.public_files import PublicFiles
from scraper.commands.history.cached import whole_history
from scraper.commands.history.records import HistoryResult, Timeline
from scraper.commands.names import names_meant, near_misses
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
    """Follow a symbol, a scope or a file through all the completely downloaded releases.

    `name` may lack its scope or its folders, and may be a glob, so `*` means everything.

    Returns a `HistoryResult` with figures for each release, and a timeline (a list of changes) for each thing
    that `name` matches. Without a name it has no timelines.

    Raises `UsageError` if no complete release is on disk, if nothing has that name, or if none of the
    project's `public` globs matches a file. Raises `LocalError` for a fault on this machine.

    >>> [timeline] = scraper.history("Chain::Print", project="demo").symbols
    >>> timeline.name, timeline.since, timeline.removed
    ('brook::Chain::Print', '23.08', '24.02')
    """
    chosen = load_project(config, project, output)
    result = whole_history(chosen, jobs)
    PublicFiles(chosen.settings.public).check({each.file for each in result.symbols if each.file})
    result.name, result.symbols = name, [] if name is None else timelines_named(name, result.symbols)
    return result


def timelines_named(given: str, timelines: list[Timeline]) -> list[Timeline]:
    """Return the history of each symbol or file that matches a name, or raise `UsageError` with suggestions.

    A scope's name also matches its members, and a file's name matches its includes.
    """
    names = [name for each in timelines for name in (each.name, *each.former_names)]
    found = names_meant(given, names, (each.name for each in timelines if each.kind == "enumvalue"))
    if not found:
        raise UsageError(f"no release has anything named {given!r}{near_misses(given, names)}")
    return [each for each in timelines if each.name in found or not found.isdisjoint(each.former_names)]
