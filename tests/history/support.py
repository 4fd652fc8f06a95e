from collections import Counter


def differences_from_diff(history, report):
    """What only the one or only the other has, of the changes to classes, members and includes."""
    events = Counter(
        (
            timeline.kind == "include",
            event.change,
            event.rule,
            event.level,
            event.old,
            event.new,
            event.breaking,
        )
        for timeline in history.symbols
        for event in timeline.events
        if event.release == report.new and timeline.kind != "file" and not event.within and not event.after
    )
    changes = Counter(
        (c.subject == "include", c.change, c.rule, c.level, c.old, c.new, c.breaking)
        for c in report.changes
        if c.subject in ("class", "member", "include")
    )
    return events - changes, changes - events
