"""Downloads files from Gitiles, checks them against git's hashes, and reports API changes in Doxygen sites.

The names in `__all__` are the whole Python API, and every submodule is private. Start reading at `commands/`,
which has the function behind each command. The names load on first use, since the command line imports this
package too and most scheduled runs need little of it.
"""

import importlib
from typing import TYPE_CHECKING, Any

from scraper.version import VERSION as __version__

if TYPE_CHECKING:
    from scraper.changes.records import Change, Report
    from scraper.commands.diff.api import diff
    from scraper.commands.export.api import export
    from scraper.commands.export.records import ExportResult
    from scraper.commands.fetch import fetch, fetch_projects
    from scraper.commands.history.api import history
    from scraper.commands.history.records import HistoryResult
    from scraper.commands.includes.api import includes
    from scraper.commands.includes.records import IncludesResult
    from scraper.commands.init.api import InitResult, init
    from scraper.commands.lookup.api import search, show
    from scraper.commands.lookup.records import SearchResult, ShowResult
    from scraper.commands.mcp.api import serve_mcp
    from scraper.commands.normalize.api import NormalizeResult, normalize, normalize_folder
    from scraper.commands.open_release import open_release
    from scraper.commands.outdated import OutdatedResult, outdated
    from scraper.commands.recover.api import recover_captures
    from scraper.commands.releases import ReleasesResult, list_releases
    from scraper.commands.verify import VerifyResult, verify
    from scraper.errors import IncompleteError, LocalError, LockedError, ScraperError, SourceError, UsageError
    from scraper.model.graphs import Graph
    from scraper.model.members import BaseClass, Member
    from scraper.model.release import BlameRegion, Manifest
    from scraper.model.sourcefiles import Include, SourceFile
    from scraper.pipeline.results import FetchResult, ProjectsResult
    from scraper.recover.results import RecoverResult
    from scraper.store.published import Release

_NAMES_BY_MODULE = {
    "changes.records": ["Change", "Report"],
    "commands.diff.api": ["diff"],
    "commands.export.api": ["export"],
    "commands.export.records": ["ExportResult"],
    "commands.fetch": ["fetch", "fetch_projects"],
    "commands.history.api": ["history"],
    "commands.history.records": ["HistoryResult"],
    "commands.includes.api": ["includes"],
    "commands.includes.records": ["IncludesResult"],
    "commands.init.api": ["InitResult", "init"],
    "commands.lookup.api": ["search", "show"],
    "commands.lookup.records": ["SearchResult", "ShowResult"],
    "commands.mcp.api": ["serve_mcp"],
    "commands.normalize.api": ["NormalizeResult", "normalize", "normalize_folder"],
    "commands.open_release": ["open_release"],
    "commands.outdated": ["OutdatedResult", "outdated"],
    "commands.recover.api": ["recover_captures"],
    "commands.releases": ["ReleasesResult", "list_releases"],
    "commands.verify": ["VerifyResult", "verify"],
    "errors": ["IncompleteError", "LocalError", "LockedError", "ScraperError", "SourceError", "UsageError"],
    "model.graphs": ["Graph"],
    "model.members": ["BaseClass", "Member"],
    "model.release": ["BlameRegion", "Manifest"],
    "model.sourcefiles": ["Include", "SourceFile"],
    "pipeline.results": ["FetchResult", "ProjectsResult"],
    "recover.results": ["RecoverResult"],
    "store.published": ["Release"],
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
    "OutdatedResult",
    "ProjectsResult",
    "RecoverResult",
    "Release",
    "ReleasesResult",
    "Report",
    "ScraperError",
    "SearchResult",
    "ShowResult",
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
    "outdated",
    "recover_captures",
    "search",
    "serve_mcp",
    "show",
    "verify",
]


def __getattr__(name: str) -> Any:
    """Import a name of the API on first use. A function is wrapped so that it hides the secrets in URLs."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = next(module for module, names in _NAMES_BY_MODULE.items() if name in names)
    found = getattr(importlib.import_module(f"{__name__}.{module}"), name)
    if module.startswith("commands.") and not isinstance(found, type):
        from scraper.url_secrets import hiding_secrets

        found = globals()[name] = hiding_secrets(found)
        found.__module__ = __name__  # Pickle looks for a function in the module that it names.
    return found


def __dir__() -> list[str]:
    return __all__
