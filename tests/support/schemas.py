"""The JSON Schemas that ship in the package, made from the records: `make schemas`."""

import json

import msgspec

import scraper
from scraper.cli.exits import Failure
from scraper.doxygen.noise.placement import Placement
from scraper.model.pages import PageSummary
from scraper.model.release import Index
from tests.support.tools import ROOT

FOLDER = ROOT / "scraper/schemas"
RECORDS = {
    "manifest": scraper.Manifest,
    "index": Index,
    "members": scraper.Member,
    "includes": scraper.Include,
    "files": scraper.SourceFile,
    "pages": PageSummary,
    "graphs": scraper.Graph,
    "blame": scraper.BlameRegion,
    "sources": Placement,
    "fetch": scraper.FetchResult,
    "projects": scraper.ProjectsResult,
    "releases": scraper.ReleasesResult,
    "recover": scraper.RecoverResult,
    "normalize": scraper.NormalizeResult,
    "diff": scraper.Report,
    "outdated": scraper.OutdatedResult,
    "includes-result": scraper.IncludesResult,
    "export": scraper.ExportResult,
    "history": scraper.HistoryResult,
    "show": scraper.ShowResult,
    "search": scraper.SearchResult,
    "verify": scraper.VerifyResult,
    "init": scraper.InitResult,
    "failure": Failure,
}


def generated(name):
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(RECORDS[name])}


def shipped(name):
    return json.loads((FOLDER / f"{name}.json").read_bytes())


if __name__ == "__main__":
    for name in RECORDS:
        (FOLDER / f"{name}.json").write_text(json.dumps(generated(name), indent=2) + "\n")
