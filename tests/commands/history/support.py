from collections import Counter


def differences_from_diff(history, report):
    """What only the one or only the other has, of the changes to classes, members and includes."""
    # `diff` lists the same change to namesakes in several files once.
    distinct = {
        (timeline.name, timeline.kind == "include", e.rule, e.old, e.new, e.detail): e
        for timeline in history.symbols
        for e in timeline.events
        if e.release == report.new and timeline.kind != "file" and not e.within and not e.after
    }
    events = Counter(_gist(event, is_include) for (_, is_include, *_), event in distinct.items())
    changes = Counter(
        _gist(change, change.subject == "include")
        for change in report.changes
        if change.subject in ("class", "member", "include")
    )
    return events - changes, changes - events


def _gist(change, is_include):
    return is_include, change.change, change.rule, change.level, change.old, change.new, change.breaking
