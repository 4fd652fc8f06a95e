"""Marks the changes that a project's `accept` lists as meant."""

from collections.abc import Iterator, Sequence

from scraper.changes.records import Change
from scraper.changes.rule import LEVELS_WORST_FIRST
from scraper.changes.rules.table import RULES
from scraper.changes.source_files import HEADER_GONE
from scraper.config.settings import AcceptedChange
from scraper.cxx.spacing import squeezed, type_text
from scraper.model.members import Symbol
from scraper.sites.site import Site


def mark_accepted(
    changes: list[Change], entries: Sequence[AcceptedChange], old: Site, new: Site
) -> list[str]:
    """Set `accepted` on each change that an entry matches, and return the entries that match none.

    Accepting the loss of a header also accepts that of the symbols which went with it.
    """
    unsafe = [change for change in changes if change.level != "safe"]
    unmatched = []
    for entry in entries:
        found = _named(entry.name, [change for change in unsafe if _has_rule(change, entry.rule)], old, new)
        headers = {change.file for change in found if change.rule in HEADER_GONE}
        found += (c for c in unsafe if c.file in headers and c.is_to_symbol and c.change == "removed")
        for change in found:
            change.accepted, change.breaking = entry.reason, False
        if not found:
            others = sorted({change.rule for change in _named(entry.name, unsafe, old, new)})
            hint = f"; its rule is now {' or '.join(others)}" * bool(others)
            unmatched.append(f"{entry.name} ({entry.rule}{hint})")
    return unmatched


def _has_rule(change: Change, rule: str) -> bool:
    """Tell whether a rule applies to a change. A risky rule does not stand for a change that is breaking."""
    worse_or_equal = LEVELS_WORST_FIRST[: LEVELS_WORST_FIRST.index(change.level) + 1]
    return rule in change.rules and RULES[rule].level in worse_or_equal


def _named(name: str, changes: list[Change], old: Site, new: Site) -> list[Change]:
    """Return the changes to all that has a name, or to the one overload that is written after it."""
    wanted = squeezed(name).removeprefix("::")
    if whole := [change for change in changes if squeezed(change.name) == wanted]:
        return whole
    exact, unqualified = [], []
    for change in (change for change in changes if f"{squeezed(change.name)}(" in wanted):
        written = wanted.partition(squeezed(change.name))[2]
        forms = {form for symbol in _symbols_of(change, old, new) for form in _parameter_lists(symbol)}
        if written in forms:
            exact.append(change)
        elif any(form.startswith(written) for form in forms) and written.endswith(")"):
            unqualified.append(change)  # The entry leaves out a `const` or the like.
    return exact or unqualified


def _symbols_of(change: Change, old: Site, new: Site) -> Iterator[Symbol]:
    site, shown = (old, change.old) if change.old else (new, change.new or "")
    return (each for each in site.declared if each.name == change.name and shown.endswith(each.signature))


def _parameter_lists(function: Symbol) -> Iterator[str]:
    """Yield the ways to write what follows a function's name: as it is declared, and with types alone."""
    declared = squeezed(function.signature).partition(f"{squeezed(function.own_name)}(")[2]
    yield f"({declared}"
    types = ",".join(squeezed(type_text(each.type)) for each in function.declaration.parameters or ())
    yield f"({types})" + "".join(
        word for word in ("const", "&", "&&") if word in function.declaration.specifiers
    )
