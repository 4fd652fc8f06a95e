"""Whether one commit comes before another, from commit objects alone, for hosts that show no log."""

from collections.abc import Callable

from scraper.gitobjects import Commit

# Each costs a request.
_MOST_COMMITS = 50


def leads_to(old: Commit, new: Commit, read: Callable[[str], Commit]) -> bool | None:
    """Walk back from both, newest first, until `old` is met or all that is left lies behind it."""
    from_new, from_old = {new.id}, {old.id}
    waiting = {old.id: old, new.id: new}
    known = dict(waiting)
    while from_new.intersection(waiting) - from_old:
        commit = waiting.pop(max(waiting, key=lambda commit: waiting[commit].date))
        if commit.id in from_new and old.id in commit.parents:
            return True
        reached = from_old if commit.id in from_old else from_new
        for parent in set(commit.parents) - reached:
            if parent not in known and len(known) >= _MOST_COMMITS:
                return None
            reached.add(parent)
            known[parent] = waiting[parent] = known.get(parent) or read(parent)
    return False
