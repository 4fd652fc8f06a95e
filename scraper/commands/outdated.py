"""Implements `outdated`, which says for each project how far the user's own code can upgrade."""

from typing import Literal

from msgspec import Struct

from scraper.changes.records import Unknown, Upgrade
from scraper.changes.upgrades import stored_releases, upgrade_of
from scraper.config import PathLike, Project, load_project, load_projects
from scraper.errors import UsageError, local_faults
from scraper.store.state import read_state
from scraper.text import some_of


class OutdatedResult(Struct, kw_only=True):
    """The result of `outdated`, with a row for each project that has `current` and `uses`."""

    format: Literal[1] = 1
    projects: list[Upgrade]


@local_faults()
def outdated(
    *,
    compile: bool | None = None,
    jobs: int | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> OutdatedResult:
    """Find the newest fetched release that is safe for your code, and what to edit for the one after it.

    It covers `project`, or else each project with the keys `current` and `uses`. With `compile`, a compiler
    decides. By default it does for a project that has that key.

    A project for which there is no answer has an `error` in its row. Raises `UsageError` if no project has
    those keys.

    >>> from pathlib import Path
    >>> _ = Path("app.cpp").write_text("#include <brook/Chain.hpp>\\nvoid f(brook::Chain c) { c.Print(); }")
    >>> _ = Path("app.yaml").write_text("projects: {demo: {current: 23.11, uses: [app.cpp]}}")
    >>> [row] = scraper.outdated(config="app.yaml").projects
    >>> row.safe, row.latest, [str(place) for change in row.changes for place in change.used_at]
    ('23.11', '24.02', ['app.cpp:2'])
    """
    projects = [load_project(config, project, output)] if project else load_projects(config, output)
    chosen = [each for each in projects if each.settings.current or each.settings.uses]
    if not chosen:
        raise UsageError(
            f"{project or 'no project'} has {'no ' * bool(project)}`current` and `uses`: "
            "give the release that you build against, and the paths of your code"
        )
    return OutdatedResult(projects=[_row(each, compile, jobs) for each in chosen])


def _row(project: Project, compile: bool | None, jobs: int | None) -> Upgrade:
    releases = stored_releases(project)
    upgrade = upgrade_of(project, releases, compile=compile, jobs=jobs)
    state = read_state(project.folder)
    known = state.in_order([*state.known_names(), *releases])
    later = known[known.index(upgrade.current) :] if upgrade.current in releases else []
    if unfetched := [name for name in later if name not in releases and not state.is_withdrawn(name)]:
        upgrade.notes.append(f"Not fetched, and so not compared: {some_of(unfetched)}.")
    if upgrade.latest and (newer := [n for n in known[known.index(upgrade.latest) :] if n in unfetched]):
        upgrade.latest = newer[-1]
        if not upgrade.next:
            upgrade.next, upgrade.unread = newer[0], [Unknown("it is not fetched", [])]
    return upgrade
