"""Works out how far a user's code can upgrade among the releases of a library."""

from collections.abc import Mapping

from scraper.changes.client.narrowing import deprecated_in_use
from scraper.changes.records import Change, Deprecated, Report, Upgrade
from scraper.changes.reports import report_on
from scraper.changes.rules.kept import DEPRECATED
from scraper.config import Project
from scraper.errors import IncompleteError, UsageError
from scraper.sites.client_code import ClientCode
from scraper.sites.opener import SiteOpener
from scraper.store.on_disk import stored_slots
from scraper.store.published import Release
from scraper.store.state import read_state


def stored_releases(project: Project) -> dict[str, Release]:
    """Return a project's complete releases on disk, oldest first, but for withdrawn ones not in use."""
    state, slots = read_state(project.folder), stored_slots(project)
    kept = (
        slot
        for slot in slots
        if slot.release == project.settings.current or not state.is_withdrawn(slot.label)
    )
    return {slot.release: Release(slot.folder) for slot in kept if slot.complete}


def upgrade_of(
    project: Project, releases: Mapping[str, Release], *, compile: bool | None, jobs: int | None
) -> Upgrade:
    """Compare a project's `current` release with the later ones among `releases`, which are oldest first.

    A release is safe if it was compared in full, and the code under `uses` can notice no change that is
    breaking, or that is risky and was not settled by a compiler.
    """
    try:
        return _upgrade_of(project, releases, compile, jobs)
    except (UsageError, IncompleteError) as error:
        return Upgrade(project=project.name, current=project.settings.current or "", error=str(error))


def _upgrade_of(
    project: Project, releases: Mapping[str, Release], compile: bool | None, jobs: int | None
) -> Upgrade:
    settings, names = project.settings, list(releases)
    current = settings.current or ""
    if not current or not settings.uses:
        raise UsageError(
            f"it has `{'current' if current else 'uses'}` but not `{'uses' if current else 'current'}`"
        )
    if current not in releases:
        raise UsageError(f"its current release is not on disk; run `fetch --release {current}`")
    client = ClientCode(settings.uses)
    flags = (
        (settings.compile or []) if (settings.compile is not None if compile is None else compile) else None
    )
    upgrade = Upgrade(project=project.name, current=current, safe=current, latest=names[-1])
    reports: list[Report] = []
    with SiteOpener(project.noise, jobs) as opener:
        old = opener.release(releases[current])
        if not old.has_datasets:
            raise UsageError(f"{current} has neither Doxygen's pages nor headers")
        for name in reversed(names[names.index(current) + 1 :]):
            report = report_on(
                old, opener.release(releases[name]), project, opener, client, compile_with=flags
            )
            reports.append(report)
            blocking = [change for change in report.changes if _blocks(change)]
            if not blocking and report.summary.complete:
                upgrade.safe, upgrade.to_check = name, [c for c in report.changes if c.is_unsafe]
                upgrade.notes = upgrade.notes or report.summary.notes_on_uses
                break
            upgrade.next, upgrade.changes, upgrade.unread = name, blocking, report.summary.unread
            upgrade.notes = report.summary.notes_on_uses
        in_use = deprecated_in_use(client, old)
    found = {
        (symbol.name, symbol.signature): Deprecated(
            symbol.name, symbol.signature, current, symbol.deprecated or "", sorted(places)
        )
        for symbol, places in in_use.items()
    }
    for report in reversed(reports):
        for change in (change for change in report.changes if change.rule == DEPRECATED.id):
            signature, message = change.old or "", change.deprecation or ""
            found.setdefault(
                (change.name, signature),
                Deprecated(change.name, signature, report.new, message, change.used_at),
            )
    upgrade.deprecated = sorted(found.values(), key=lambda each: (each.used_at, each.name))
    for change in upgrade.changes:  # It may have been deprecated only in a release between the two.
        if change.deprecation is None and (known := found.get((change.name, change.old or ""))):
            change.deprecation = known.message
            change.detail = change.detail and change.detail.replace(
                "not deprecated", f"deprecated in {known.since}"
            )
    return upgrade


def _blocks(change: Change) -> bool:
    return change.breaking or (change.is_unsafe and change.evidence != "compiler")
