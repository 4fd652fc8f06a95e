"""Implements `show` and `search`, which look up symbols and pages in one fetched release."""

from collections.abc import Iterable
from contextlib import suppress

from scraper.commands.history.cached import ages_in
from scraper.commands.lookup.index import Index, opened_index
from scraper.commands.lookup.ranking import KIND_OF_PAGE, ranked
from scraper.commands.lookup.records import Hit, Listed, Reference, SearchResult, ShowResult
from scraper.commands.names import names_meant, near_misses
from scraper.config import PathLike, Project, load_project
from scraper.cxx.qualified_names import split_scope
from scraper.errors import UsageError, local_faults
from scraper.release_names import LATEST
from scraper.sites.page_urls import pages_url
from scraper.store.layout import FILES, Slot
from scraper.store.on_disk import required_slots, stored_slots
from scraper.text import as_tuple, encodable


@local_faults()
def show(
    name: str,
    *,
    release: str = LATEST,
    jobs: int | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> ShowResult:
    """Return the reference of a symbol, a source file or a page in one fetched release.

    `name` may lack its scope or its folders, and may be a glob. A page is named by its title or its path.

    Returns a `ShowResult` with a `Reference` for each overload. A class lists its members, inherited ones
    too.

    Raises `UsageError` if the release has not been fetched or has nothing of that name, and `LocalError` for
    a fault on this machine.

    >>> [size] = scraper.show("Chain::Size", release="23.11", project="demo").members
    >>> size.declaration, size.include, size.since
    ('int Size() const', '#include <brook/Chain.hpp>', '23.08')
    """
    chosen, name = load_project(config, project, output), encodable(name)
    slots = stored_slots(chosen)
    slot = required_slots(chosen, slots, release)[0]
    with opened_index(slot, chosen, jobs) as index:
        found = {number: _with_members(index, number) for number in _entries_named(name, index)}
        if not found:
            hint = _elsewhere(name, chosen, jobs) or near_misses(name, (row[1] for row in index.names()))
            raise UsageError(f"{chosen.name} {slot.label} has nothing named {name!r}{hint}")
        notes = index.notes()
    ages = ages_in([each for each in slots if each.complete], slot, chosen, jobs) if slot.complete else []
    for number, reference in found.items():
        if number < len(ages):
            age = ages[number]
            reference.since, reference.may_be_older = age.since, age.may_be_older
            reference.changed, reference.deprecated_since = age.changed, age.deprecated
    members = sorted(found.values(), key=lambda each: (not each.public, each.name, each.line or 0))
    url = pages_url(slot.folder / FILES, slot.release, chosen)
    return ShowResult(
        project=chosen.name, release=slot.label, name=name, url=url, members=members, notes=notes
    )


@local_faults()
def search(
    words: str | Iterable[str],
    *,
    release: str = LATEST,
    limit: int = 10,
    jobs: int | None = None,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> SearchResult:
    """Find the symbols and pages of one fetched release, by default the latest, that best match some words.

    The words may be a qualified name, an operator, parts of a name or plain English. None has a special
    meaning.

    Returns a `SearchResult` with up to `limit` hits. Public and documented ones come first.

    Raises `UsageError` if the release has not been fetched, and `LocalError` for a fault on this machine.

    >>> scraper.search("reset the delay", project="demo").hits[0].name
    'brook::Delay::Reset'
    """
    chosen, typed = load_project(config, project, output), encodable(" ".join(as_tuple(words)))
    if not typed.strip():
        raise UsageError("give some words to search for")
    if limit < 1:
        raise UsageError("the limit must be at least 1")
    slot = required_slots(chosen, stored_slots(chosen), release)[0]
    with opened_index(slot, chosen, jobs) as index:
        best = ranked(index.database, typed)[:limit]
        hits = [_hit([index.reference(number) for number in numbers], slot) for numbers in best]
        notes = index.notes()
    url = pages_url(slot.folder / FILES, slot.release, chosen)
    return SearchResult(project=chosen.name, release=slot.label, words=typed, url=url, hits=hits, notes=notes)


def _hit(overloads: list[Reference], slot: Slot) -> Hit:
    best = overloads[0]
    brief = next((each.brief for each in overloads if each.brief), None)
    deprecated = best.deprecated if all(each.deprecated is not None for each in overloads) else None
    return Hit(best.name, best.kind, slot.label, best.page, brief, best.public, deprecated)


def _entries_named(given: str, index: Index) -> list[int]:
    """Return the entries that a name means, without the members of a scope that is among them."""
    rows = index.names()
    code = [(number, name, kind) for number, name, kind in rows if kind not in KIND_OF_PAGE.values()]

    def named(wanted: str) -> list[int]:
        values = (name for _, name, kind in code if kind == "enumvalue")
        names = names_meant(wanted, (name for _, name, _ in code), values)
        return [number for number, name, _ in code if name in names and split_scope(name)[0] not in names]

    titled = [
        number for number, name, kind in rows if kind in KIND_OF_PAGE.values() and name == given.strip()
    ]
    if found := named(given) + titled:
        return found
    scope, own_name = split_scope(given.replace(" ", ""))
    inherited = {number for owner in (named(scope) if scope else ()) for number, _, _ in index.held_by(owner)}
    names = names_meant(own_name, (rows[number][1] for number in inherited), ())
    if found := [number for number in sorted(inherited) if rows[number][1] in names]:
        return found
    pages = ((number, name) for number, name, kind in rows if kind in KIND_OF_PAGE.values())
    return [
        number
        for number, title in pages
        if given.strip().casefold() in (title.casefold(), (index.reference(number).page or "").casefold())
    ]


def _with_members(index: Index, number: int) -> Reference:
    reference = index.reference(number)
    for held, access, is_inherited in index.held_by(number):
        member = index.reference(held)
        base = split_scope(member.name)[0] if is_inherited else None
        reference.members.append(
            Listed(
                member.name, member.kind, member.declaration, access, member.brief, member.deprecated, base
            )
        )
    return reference


def _elsewhere(name: str, project: Project, jobs: int | None) -> str:
    """Return a clause that says which other releases have a name, or an empty string if none has."""
    from scraper.commands.history.api import timelines_named
    from scraper.commands.history.cached import whole_history

    with suppress(UsageError):
        history = whole_history(project, jobs)
        timelines = timelines_named(name, history.symbols)
        order = [row.release for row in history.releases].index
        first, last = (
            min((t.since for t in timelines), key=order),
            max((t.last for t in timelines), key=order),
        )
        return f"; see `history` for it in {first}" + (f" to {last}" if last != first else "")
    return ""
