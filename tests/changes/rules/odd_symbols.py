"""Makes sites of symbols alone, to test signatures that no Doxygen would write."""

import os
from pathlib import Path
from typing import get_args

from scraper.changes.symbols.compare import symbol_changes
from scraper.cxx.signatures import symbol_in_row
from scraper.model.members import BaseClass, Kind, Member
from scraper.sites.site import Site
from scraper.store.folder_handle import FolderHandle
from scraper.store.published import CheckedFolder

KINDS = get_args(Kind)


def site_of(*symbols):
    nothing = CheckedFolder(FolderHandle(Path(os.devnull)), {})
    site = Site("side", [], {}, nothing, nothing)
    site.declared = list(filter(None, map(symbol_in_row, symbols)))
    site.symbols = [each.as_member() for each in site.declared]
    return site


def symbol(name, kind, signature, **fields):
    return Member(name, name.rpartition("::")[0], kind, signature, "public", "a.html", None, **fields)


def compare_signatures(old_kind, old, new_kind, new):
    """Return the changes between two signatures of `A::f`, where `A` derives from itself.

    Also check that a site does not differ from itself, and that adding or removing `A::f` raises nothing.
    """
    around = (
        symbol("A", "struct", "struct A", bases=(BaseClass("A"), BaseClass("T"))),
        symbol("T", "typedef", "using T = U"),
        symbol("U", "typedef", "using U = T"),
    )
    was, now = (
        site_of(*around, symbol("A::f", old_kind, old)),
        site_of(*around, symbol("A::f", new_kind, new)),
    )
    assert symbol_changes(was, was).changes == []
    symbol_changes(site_of(*around), now)
    symbol_changes(was, site_of(*around))
    return symbol_changes(was, now).changes
