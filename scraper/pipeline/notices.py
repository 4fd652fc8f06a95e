"""Queues messages about problems that fail no run but need a person, such as a server that stays down."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from scraper.config import Project
from scraper.pipeline.choose.failover import Failover
from scraper.release_names import Form, are_commit_ids, forms_of
from scraper.store.layout import Slot
from scraper.store.locked import Store
from scraper.store.state import SourceState, State, now

# A source is reported after this many runs of being down, or at once if it was ahead of the others.
_MISSED_RUNS = 3


def watch_sources(
    project: Project,
    store: Store,
    failover: Failover,
    published_from: Collection[str | None],
    has_failed: bool,
) -> None:
    """Record which repositories answered, and queue a warning for one that stays down or hides its log.

    `published_from` names the repositories that this run stored a release from. One that is down is not
    reported if the run has failed anyway, or if one later in the configured order has delivered new content
    meanwhile.
    """
    state = store.state
    names = [source.name for source in failover.sources]
    for position, (name, source) in enumerate(zip(names, failover.sources, strict=True)):
        known = state.sources.setdefault(name, SourceState())
        if source in failover.down:
            known.runs_missed += 1
            known.is_taken_over |= any(later in published_from for later in names[position + 1 :])
            is_missed = known.runs_missed >= _MISSED_RUNS or _is_ahead(store, failover, name, position)
            if is_missed and not known.is_taken_over and not has_failed:
                last = known.last_answered or "never"
                notice = f"{name} is down (last answered: {last}), and may have news: {failover.down[source]}"
                state.notify_once(f"down {name}", name, notice)
        elif source in failover.answered:
            known.last_answered = now()
            known.runs_missed, known.is_taken_over = 0, False
            state.notify_once(f"down {name}", None)
            if source.left_out:
                state.notify_once(f"history {name}", name, f"{name}: {source.left_out}")
    for name in state.sources.keys() - {*names, *(source.name for source in project.settings.sources)}:
        del state.sources[name]


def watch_age(project: Project, store: Store) -> None:
    """Queue a warning if even the newest commit among the stored releases is over `stale_after` days old."""
    days = project.settings.stale_after
    newest = max(filter(None, (store.origin(slot).date for slot in store.releases)), default=None)
    if days and newest and (datetime.now(UTC) - timedelta(days)).isoformat() > newest:
        notice = f"nothing new since {newest[:10]}, which is over stale_after ({days:g} days)"
        store.state.notify_once("stale", newest, notice)


def watch_names(state: State, offered: list[str]) -> None:
    """Queue a warning if some releases are named by dates and others by versions, as their order is a guess.

    `offered` has the releases' names, oldest first.
    """
    forms = forms_of({*offered, *state.known_names()})
    dates = [name for name in offered if forms[name] is Form.DATE]
    versions = [name for name in offered if forms[name] is Form.ONLY_VERSION or forms[name] >= Form.VERSION]
    if not dates or not versions or are_commit_ids(offered):
        state.notify_once("names", None)
        return
    preferred, other = ("dates", versions[-1]) if offered[-1] in dates else ("versions", dates[-1])
    notice = (
        f"both dates and versions name releases, and {offered[-1]} is taken to be newer than {other}; "
        "if that is wrong, set `pattern` under `releases`"
    )
    state.notify_once("names", preferred, notice)


def _is_ahead(store: Store, failover: Failover, name: str, position: int) -> bool:
    """Return whether the repository `name` supplied the latest stored release ahead of the other ones.

    That is assumed if it is not first in the configured order, where `position` is its index, or if none of
    those that were listed in this run has the release.
    """
    if store.latest is None or store.origin(Slot(store.project, store.latest)).source != name:
        return False
    listings = failover.listings.values()
    return position > 0 or (bool(listings) and all(store.latest not in offers for offers in listings))
