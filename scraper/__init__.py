"""Exact, proved files from Gitiles, and what really changed between Doxygen sites.

The names in `__all__` are the whole Python API; every submodule is private. They load on first use,
since the command line imports this package too and most nightly runs need little of it.
"""

import importlib
from typing import TYPE_CHECKING, Any

from scraper.version import VERSION as __version__

if TYPE_CHECKING:
    from scraper.compare.model import Change, Report
    from scraper.doxygen.api.records import Include, Member
    from scraper.doxygen.graphs import Graph
    from scraper.errors import IncompleteError, LocalError, LockedError, ScraperError, SourceError, UsageError
    from scraper.pipeline.diff import diff
    from scraper.pipeline.fetch import fetch
    from scraper.pipeline.init import init
    from scraper.pipeline.normalize import NormalizeResult, normalize, normalize_folder
    from scraper.pipeline.recover import RecoverResult, recover_captures
    from scraper.pipeline.releases import list_releases
    from scraper.pipeline.stored import open_release
    from scraper.pipeline.verify import verify
    from scraper.records import BlameRegion, Manifest
    from scraper.results import FetchResult, InitResult, ReleasesResult, VerifyResult
    from scraper.writers.published import Release

_NAMES_BY_MODULE = {
    "compare.model": ["Change", "Report"],
    "doxygen.api.records": ["Include", "Member"],
    "doxygen.graphs": ["Graph"],
    "errors": ["IncompleteError", "LocalError", "LockedError", "ScraperError", "SourceError", "UsageError"],
    "pipeline.diff": ["diff"],
    "pipeline.fetch": ["fetch"],
    "pipeline.init": ["init"],
    "pipeline.normalize": ["NormalizeResult", "normalize", "normalize_folder"],
    "pipeline.recover": ["RecoverResult", "recover_captures"],
    "pipeline.releases": ["list_releases"],
    "pipeline.stored": ["open_release"],
    "pipeline.verify": ["verify"],
    "records": ["BlameRegion", "Manifest"],
    "results": ["FetchResult", "InitResult", "ReleasesResult", "VerifyResult"],
    "writers.published": ["Release"],
}

__all__ = [
    "BlameRegion",
    "Change",
    "FetchResult",
    "Graph",
    "Include",
    "IncompleteError",
    "InitResult",
    "LocalError",
    "LockedError",
    "Manifest",
    "Member",
    "NormalizeResult",
    "RecoverResult",
    "Release",
    "ReleasesResult",
    "Report",
    "ScraperError",
    "SourceError",
    "UsageError",
    "VerifyResult",
    "__version__",
    "diff",
    "fetch",
    "init",
    "list_releases",
    "normalize",
    "normalize_folder",
    "open_release",
    "recover_captures",
    "verify",
]


def __getattr__(name: str) -> Any:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
