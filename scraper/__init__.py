"""Exact, proved files from Gitiles, and what really changed between Doxygen sites.

The names in `__all__` are the whole Python API; every submodule is private. They load on first use,
since the command line imports this package too and most nightly runs need little of it.
"""

import importlib
from typing import TYPE_CHECKING, Any

from scraper.version import VERSION as __version__

if TYPE_CHECKING:
    from scraper.commands.diff import diff
    from scraper.commands.export import export
    from scraper.commands.fetch import fetch, fetch_projects
    from scraper.commands.history import history
    from scraper.commands.includes import includes
    from scraper.commands.init import init
    from scraper.commands.normalize import normalize, normalize_folder
    from scraper.commands.open_release import open_release
    from scraper.commands.recover import recover_captures
    from scraper.commands.releases import list_releases
    from scraper.commands.verify import verify
    from scraper.errors import IncompleteError, LocalError, LockedError, ScraperError, SourceError, UsageError
    from scraper.model.changes import Change, Report
    from scraper.model.graphs import Graph
    from scraper.model.history import HistoryResult
    from scraper.model.includes import IncludesResult
    from scraper.model.sourcefiles import Include, SourceFile
    from scraper.model.symbols import BaseClass, Member
    from scraper.records import BlameRegion, Manifest
    from scraper.results import (
        ExportResult,
        FetchResult,
        InitResult,
        NormalizeResult,
        ProjectsResult,
        RecoverResult,
        ReleasesResult,
        VerifyResult,
    )
    from scraper.writers.published import Release

# Any other name is in `results`.
_NAMES_BY_MODULE = {
    "model.changes": ["Change", "Report"],
    "model.sourcefiles": ["Include", "SourceFile"],
    "model.symbols": ["BaseClass", "Member"],
    "model.graphs": ["Graph"],
    "errors": ["IncompleteError", "LocalError", "LockedError", "ScraperError", "SourceError", "UsageError"],
    "commands.diff": ["diff"],
    "commands.export": ["export"],
    "commands.fetch": ["fetch", "fetch_projects"],
    "commands.history": ["history"],
    "model.history": ["HistoryResult"],
    "commands.includes": ["includes"],
    "model.includes": ["IncludesResult"],
    "commands.init": ["init"],
    "commands.normalize": ["normalize", "normalize_folder"],
    "commands.recover": ["recover_captures"],
    "commands.releases": ["list_releases"],
    "commands.open_release": ["open_release"],
    "commands.verify": ["verify"],
    "records": ["BlameRegion", "Manifest"],
    "writers.published": ["Release"],
}

__all__ = [
    "BaseClass",
    "BlameRegion",
    "Change",
    "ExportResult",
    "FetchResult",
    "Graph",
    "HistoryResult",
    "Include",
    "IncludesResult",
    "IncompleteError",
    "InitResult",
    "LocalError",
    "LockedError",
    "Manifest",
    "Member",
    "NormalizeResult",
    "ProjectsResult",
    "RecoverResult",
    "Release",
    "ReleasesResult",
    "Report",
    "ScraperError",
    "SourceError",
    "SourceFile",
    "UsageError",
    "VerifyResult",
    "__version__",
    "diff",
    "export",
    "fetch",
    "fetch_projects",
    "history",
    "includes",
    "init",
    "list_releases",
    "normalize",
    "normalize_folder",
    "open_release",
    "recover_captures",
    "verify",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = next((module for module, names in _NAMES_BY_MODULE.items() if name in names), "results")
    found = getattr(importlib.import_module(f"{__name__}.{module}"), name)
    if module.startswith("commands."):
        from scraper.inputs.url_secrets import hiding_secrets

        found = globals()[name] = hiding_secrets(found)
        found.__module__ = __name__  # Pickle looks a function up there.
    return found


def __dir__() -> list[str]:
    return __all__
