"""Enters the changes of classes, members and includes, less those that a missing page puts in doubt."""

from collections.abc import Iterable

from scraper.analysis.changes.conventions import Topic, identity, topic
from scraper.analysis.changes.ledger import Ledger
from scraper.analysis.changes.symbols import symbol_changes
from scraper.model.changes import Change, Verb
from scraper.model.qualified import split_scope
from scraper.model.sourcefiles import Include
from scraper.model.symbols import Symbol


def enter_members(ledger: Ledger) -> list[tuple[Symbol, Symbol]]:
    """Returns the old and the new row of each member that is declared otherwise."""
    redeclared = []
    for change, was, now in symbol_changes(ledger.old, ledger.new).changes:
        subject = (now or was)[0]
        if was and now:
            redeclared.append((was[0], now[0]))
        entry = ledger.record(change, {row.page for row in (*was, *now)}, apart=topic(subject.page)[0])
        for row in (*was, *now):
            ledger.named[split_scope(row.name)[1].partition(" ")[0]].append(entry)
            if row.anchor:
                ledger.at_anchor[topic(row.page), row.anchor].append(entry)
            else:
                (ledger.described if was and now else ledger.came_or_went)[topic(row.page)].append(entry)
    return redeclared


def enter_includes(ledger: Ledger, renamed: dict[Topic, Topic]) -> None:
    """A file is known by its page, since its path may be the build machine's."""

    def keyed(includes: Iterable[Include]) -> dict[tuple[Topic, str], Include]:
        rows = ((identity(row.page), row) for row in includes)
        return {
            (renamed.get(page, page), row.include): row for page, row in rows if page not in ledger.missing
        }

    old, new = keyed(ledger.old.includes), keyed(ledger.new.includes)
    pages = {row.file: topic(row.page) for row in (*old.values(), *new.values())}
    for key in sorted(old.keys() ^ new.keys()):
        row = new.get(key) or old[key]
        verb: Verb = "added" if key in new else "removed"
        change = Change(subject="include", change=verb, name=row.file)
        change.old, change.new = (None, row.include) if key in new else (row.include, None)
        entry = ledger.record(change, [row.page], apart=key)
        ledger.includes_from[key[0]].append(entry)
        if row.target:
            # A header that includes nothing has no row, so the graphs look it up by name as well.
            ledger.includes_of[pages.get(row.target, (key[0][0], row.target.rpartition("/")[2]))].append(
                entry
            )
