"""Decides whether a source's version of a release may replace the version on disk.

Only the source that the release came from may replace it with an older version.
"""

from collections.abc import Container, Iterable

from scraper.doxygen.filenames import has_page_ending
from scraper.errors import SourceError
from scraper.fetchers.source import Location, Repository, Source
from scraper.model.release import Origin
from scraper.store.state import Pending, ReleaseState

_FEWEST_PAGES = 6  # A smaller site may halve without a fault.


class OlderError(SourceError):
    """A source's version of a release must not replace the one on disk: it is older, or for a `reason`."""

    def __init__(self, source: Source, known: Origin, reason: str = "") -> None:
        reason = reason or f"has only an older version than the one from {known.source}"
        super().__init__(f"{source.name} {reason}")


def is_later(source: Repository, commit: str, than: Origin) -> bool:
    """Return whether a commit is newer than the one in `than`, or True if `than` has no commit.

    A commit is newer if it has a later date or descends from the other, since dates can be wrong or equal.
    """
    if than.commit is None or than.commit == commit:
        return than.commit is None
    date = source.read_commit(commit).date
    return date > (than.date or date) or bool(source.is_ancestor(than.commit, commit))


def supersedes(source: Repository, commit: str, than: Origin, abandoned: Origin | None) -> bool:
    """Return whether a commit is newer than the one in `than`, and was not undone by a force-push.

    `abandoned` is a commit that some source has dropped from its history. A mirror that lags may still have
    it, so the commit must also be newer than `abandoned` and must not descend from it.
    """
    if not is_later(source, commit, than):
        return False
    if abandoned is None or abandoned.commit is None:
        return True
    return is_later(source, commit, abandoned) and not source.is_ancestor(abandoned.commit, commit)


def check_replacement(
    label: str, known: ReleaseState, source: Source, new: Location, is_own: bool
) -> Pending:
    """Raise OlderError unless the version of a release at `new` may replace the one on disk.

    An older version may do so only with `is_own`, which says that the one on disk came from this repository.
    Returns what to record after the replacement: for a rollback, a message for the user and any commit that
    the repository dropped from its history.
    """
    old = known.origin
    if old.tree in (None, new.tree) or old.commit == new.commit:
        return Pending()
    if not (old.commit and source.history):
        return _check_without_history(label, known, source, new, is_own)
    repository = source.history.repository
    if not is_own and not supersedes(repository, new.commit, old, known.abandoned):
        known.older_trees[source.name] = new.tree
        raise OlderError(source, old)
    is_rewound = is_own and not is_later(repository, new.commit, old)
    if not is_rewound and new.tree not in known.earlier_trees:
        return Pending()
    notice = f"{label} was rolled back by {source.name}: it now has the content of commit {new.commit[:10]}"
    is_dropped = is_rewound or not repository.is_ancestor(old.commit, new.commit)
    return Pending(notice=notice, abandoned=old if is_dropped else None)


def _check_without_history(
    label: str, known: ReleaseState, source: Source, new: Location, is_own: bool
) -> Pending:
    """Decide by dates, where the version on disk or the new one has no commit."""
    if source.history and (source.origin_of(new).date or "") < (known.origin.date or ""):
        known.older_trees[source.name] = new.tree
        raise OlderError(source, known.origin)
    is_back = is_own and new.tree in known.earlier_trees
    return Pending(
        notice=f"{label} was rolled back by {source.name} to content that it had before" * is_back or None
    )


def check_not_outranked(source: Source, old: Origin, configured: Container[str]) -> None:
    """Raise OlderError if a source without history must leave the copy on disk, which `old` describes.

    Nothing shows which is newer. So a proved copy stays, and so does one whose source is still `configured`.
    """
    if old.source != source.name and (old.commit or old.source in configured):
        raise OlderError(source, old, f"can't show that its copy is newer than the one from {old.source}")


def lost_pages(before: Iterable[str], after: Iterable[str]) -> str | None:
    """Say so if a site has under half of the pages that it had, given the paths of its files."""
    was, now = (sum(map(has_page_ending, paths)) for paths in (before, after))
    return (
        f"has only {now:,} pages where there were {was:,}" if was >= _FEWEST_PAGES and now < was / 2 else None
    )
