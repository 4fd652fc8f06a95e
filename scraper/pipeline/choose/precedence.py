"""Whether what a source offers may replace a release on disk. Only the release's own source may go back."""

from scraper.errors import SourceError
from scraper.fetchers.source import Location, Source
from scraper.model.release import Origin
from scraper.store.state import Pending, ReleaseState


class OlderError(SourceError):
    """A source offers an older version of a release than the one on disk."""

    def __init__(self, source: Source, known: Origin) -> None:
        super().__init__(f"{source.name} has only an older version than the one from {known.source}")


def is_later(source: Source, commit: str, than: Origin) -> bool:
    """By the commits' dates, or else by ancestry, since clocks can be wrong and dates can be equal."""
    if than.commit is None or than.commit == commit:
        return than.commit is None
    date = source.read_commit(commit).date
    return date > (than.date or date) or bool(source.is_ancestor(than.commit, commit))


def supersedes(source: Source, commit: str, than: Origin, abandoned: Origin | None) -> bool:
    """Later, and not merely on a history that another source has given up."""
    if not is_later(source, commit, than):
        return False
    if abandoned is None or abandoned.commit is None:
        return True
    return is_later(source, commit, abandoned) and not source.is_ancestor(abandoned.commit, commit)


def check_replacement(
    label: str, known: ReleaseState, source: Source, new: Location, is_own: bool
) -> Pending:
    """Raises OlderError unless `new` may replace the release. The result has the notice of a rollback.

    `is_own`: the release on disk came from this source.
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
