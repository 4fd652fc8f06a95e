"""Makes sites in memory, to test signatures that no Doxygen would write and code that can't compile."""

import os
import zlib
from pathlib import Path
from typing import get_args

import msgspec

from scraper.changes.public_files import PublicFiles
from scraper.changes.relevance import Relevance
from scraper.changes.symbols.compare import symbol_changes
from scraper.config.settings import IgnoreSettings
from scraper.cxx.signatures import symbol_in_row
from scraper.doxygen.assembly import assemble, facts_of_source
from scraper.model.members import BaseClass, Kind, Member, Symbol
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


def _site_of_headers(text):
    files = enumerate(text.split(b"%%"))
    facts = [facts_of_source(f"{number}.h", content) for number, content in files]
    datasets = assemble([filter(None, facts)], {})
    site = site_of()
    site.symbols, site.unread, site.includes = datasets.symbols, datasets.unread, datasets.includes
    site.declared = msgspec.json.Decoder(Symbol).decode_lines(
        b"".join(map(zlib.decompress, datasets.declared))
    )
    site.source_files = datasets.source_files
    return site


def compare_headers(old, new):
    """Return the changes between two texts, in which `%%` starts another file. Each must equal itself."""
    was, now = _site_of_headers(old), _site_of_headers(new)
    assert symbol_changes(was, was).changes == []
    changes = [change for change, _, _ in symbol_changes(was, now).changes]
    relevance = Relevance(was, now, PublicFiles(["1.h"]), IgnoreSettings())
    for change in changes:
        relevance.mark_public(change)
    return changes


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
