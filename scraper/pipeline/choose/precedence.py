"""Decides whether a source's version of a release may replace the version on disk.

Only the source that the release came from may replace it with an older version.
"""

from scraper.errors import SourceError
from scraper.fetchers.source import Location, Source
from scraper.model.release import Origin
from scraper.store.state import Pending, ReleaseState


class OlderError(SourceError):
    """A repository has an older version of a release than the one on disk."""

    def __init__(self, source: Source, known: Origin) -> None:
        super().__init__(f"{source.name} has only an older version than the one from {known.source}")


def is_later(source: Source, commit: str, than: Origin) -> bool:
    """Return whether a commit is newer than the one in `than`, or True if `than` has no commit.

    A commit is newer if it has a later date or descends from the other, since dates can be wrong or equal.
    """
    if than.commit is None or than.commit == commit:
        return than.commit is None
    date = source.read_commit(commit).date
    return date > (than.date or date) or bool(source.is_ancestor(than.commit, commit))


def supersedes(source: Source, commit: str, than: Origin, abandoned: Origin | None) -> bool:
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
    if old.commit in (None, new.commit) or old.tree == new.tree:
        return Pending()
    if not is_own and not supersedes(source, new.commit, old, known.abandoned):
        known.older_trees[source.name] = new.tree
        raise OlderError(source, old)
    is_rewound = is_own and not is_later(source, new.commit, old)
    if not is_rewound and new.tree not in known.earlier_trees:
        return Pending()
    notice = f"{label} was rolled back by {source.name}: it now has the content of commit {new.commit[:10]}"
    is_dropped = is_rewound or not source.is_ancestor(old.commit or "", new.commit)
    return Pending(notice=notice, abandoned=old if is_dropped else None)
