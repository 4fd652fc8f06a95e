"""Narrows a report to the changes that the client could notice, and says where."""

from collections.abc import Iterator, Sequence

from scraper.changes.client.library import Library
from scraper.changes.client.places import Noticed, Places
from scraper.changes.client.reach import Reach
from scraper.changes.client.units import Client
from scraper.changes.gaps import knows_unchanged_files
from scraper.changes.generators import Regeneration
from scraper.changes.records import Change, Place
from scraper.changes.rules.sides import Sides
from scraper.changes.source_files import HEADER_GONE
from scraper.cxx.qualified_names import bare_name
from scraper.model.links import site_of
from scraper.model.members import Symbol
from scraper.sites.client_code import ClientCode
from scraper.sites.opener import SiteOpener
from scraper.sites.site import Site

_INCLUDES_NOTHING = (
    "The code under --uses includes no header of this library, so any name in it counts as the library's."
)
_ONLY_A_DIFF = (
    "A raw diff shows too little to follow your code, so --uses keeps every change that is not safe."
)


def narrowed(
    changes: list[Change],
    code: ClientCode,
    old: Site,
    new: Site,
    opener: SiteOpener,
    compile_with: Sequence[str] | None,
) -> tuple[list[Change], list[str]]:
    """Return the changes that some code could notice, with `used_at` set, and notes for the report.

    If `compile_with` is given, the code is compiled with these flags, and its new errors decide.
    """
    notes: list[str] = []
    found: list[Change] = []
    clients = list(_clients(code, old, new))
    words: set[str] = set()
    for client in _concerned(clients):
        words.update(*(client.mentions_in(path).by_name for unit in client.units for path in unit.files))
        own = [change for change in changes if site_of(change.page or "") == client.folder]
        library, places = Library(client.sides.old), Places(client)
        noticed = []
        for unit in client.units:
            reach = Reach(unit, client, library)
            pairs = ((change, places.of(change, reach)) for change in own)
            noticed.append(Noticed(unit, [(change, at) for change, at in pairs if at]))
        if compile_with is not None:
            from scraper.changes.client.compiling import ClientCheck

            check = ClientCheck(client, old, new, own, compile_with, opener)
            noticed = check.corrected(noticed)
            found += check.unexplained
            notes += check.notes()
        for change, at in (pair for each in noticed for pair in each.changes):
            change.used_at = sorted({*change.used_at, *at})
        notes += [_INCLUDES_NOTHING] * client.includes_nothing
    is_whole = knows_unchanged_files(old, new)
    kept = [change for change in changes if change.used_at or not (is_whole or change.level == "safe")]
    for change in (*kept, *found):
        # What the code names is its API, whatever the library's authors meant.
        is_named = bare_name(change.name) in words if change.is_to_symbol else change.rule in HEADER_GONE
        if change.used_at and (is_named or change.error):
            change.public, change.breaking = True, change.level == "breaking"
    return [*kept, *found], list(dict.fromkeys(notes + [_ONLY_A_DIFF] * (not is_whole)))


def deprecated_in_use(code: ClientCode, site: Site) -> dict[Symbol, set[Place]]:
    """Return each deprecated symbol of a site that some code names, with the places where it does."""
    found: dict[Symbol, set[Place]] = {}
    for client in _concerned(list(_clients(code, site, site))):
        library = Library(client.sides.old)
        for unit in client.units:
            for symbol, places in Reach(unit, client, library).named():
                if symbol.deprecated is not None and places:
                    found.setdefault(symbol, set()).update(places)
    return found


def _clients(code: ClientCode, old: Site, new: Site) -> Iterator[Client]:
    """Yield the code as a client of each site in a release."""
    regeneration = Regeneration(old, new)
    for folder in sorted({*old.declared_by_folder, *(site_of(row.home) for row in old.source_files)}) or [""]:
        yield Client(code, old, new, Sides(old, new, regeneration, folder), folder)


def _concerned(clients: list[Client]) -> list[Client]:
    """Leave out the sites of a release whose headers the code does not include, unless those are all."""
    return [client for client in clients if not client.includes_nothing] or clients
