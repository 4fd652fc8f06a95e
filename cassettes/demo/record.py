"""Rebuild cassettes/demo.warc: `make cassette`. Needs Doxygen and Graphviz.

`library/` is release 23.08, and each diff makes the next. Their documentation is committed to a scratch
repository laid out like Arm NN's, and fetched from the tests' stand-in Gitiles with `--record`.
"""

import io
import os
import shutil
import subprocess
import tempfile
from datetime import datetime
from pathlib import Path

from warcio.archiveiterator import ArchiveIterator
from warcio.warcwriter import WARCWriter

import scraper
from tests.support.gitiles import StandIn
from tests.support.tools import git

HERE = Path(__file__).resolve().parent
DATES = {
    "23.08": "2023-08-21T09:30:00+00:00",
    "23.11": "2023-11-20T14:05:00+00:00",
    "24.02": "2024-02-19T11:45:00+00:00",
}
PUBLIC_URL = "https://gitiles.example/brook"
SHOWN_BY_EVERY_ROUTE = "*.map"


def is_generated(file):
    """Doxygen also copies in scripts, styles and icons of its own, which are not ours to ship."""
    return file.suffix in (".html", ".map", ".md5") or (
        file.suffix == ".svg" and file.with_suffix(".md5").exists()
    )


def build_repository(scratch):
    library, pages = shutil.copytree(HERE / "library", scratch / "library"), scratch / "pages"
    git(scratch, "init", "--initial-branch=gh-pages", pages)
    for release, date in DATES.items():
        if (HERE / f"{release}.diff").exists():
            git(library, "apply", HERE / f"{release}.diff")
        stamp = {"RELEASE": release, "SOURCE_DATE_EPOCH": str(int(datetime.fromisoformat(date).timestamp()))}
        subprocess.run(["doxygen"], cwd=library, env=os.environ | stamp, check=True)
        shutil.rmtree(pages / "latest", ignore_errors=True)
        for folder in (pages / release, pages / "latest"):
            folder.mkdir()
            for file in filter(is_generated, (library / "html").iterdir()):
                shutil.copy(file, folder)
        shutil.rmtree(library / "html")
        git(pages, "add", "--all")
        dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        git(pages, "commit", "-m", f"Update the documentation for {release}", env=dates)
    return pages


def record(server, scratch):
    """One cassette for each way to fetch that the demo can show."""
    config = scratch / "config.yaml"
    rule = 'branch: gh-pages, releases: {folder: "{release}"}, rolling: latest'
    project = f'{{sources: [{{gitiles: "{server.url}"}}], {rule}}}'
    config.write_text(f"projects: {{demo: {project}}}\nhttp: {{requests_per_second: 0, connections: 1}}")
    some = {"releases": "23.11", "only": SHOWN_BY_EVERY_ROUTE, "blame": SHOWN_BY_EVERY_ROUTE}
    ways = [{"all_releases": True}, *({"via": via, **some} for via in ("raw", "page", "blame", "diff"))]
    for number, way in enumerate(ways):
        cassette = scratch / f"{number}.warc"
        scraper.fetch(**way, record=cassette, config=config, output=scratch / f"output-{number}")
        yield cassette


def merge(cassettes, url, target):
    """Each reply once, under a URL that names no machine."""
    written = set()
    with target.open("wb") as stream:
        writer = WARCWriter(stream, gzip=False)
        for cassette in cassettes:
            for entry in ArchiveIterator(io.BytesIO(cassette.read_bytes())):
                address = entry.rec_headers.get("WARC-Target-URI", "").replace(url, PUBLIC_URL)
                if address not in written:
                    written.add(address)
                    name = "WARC-Target-URI" if address else "WARC-Filename"
                    entry.rec_headers.replace_header(name, address or target.name)
                    writer.write_record(entry)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, StandIn(build_repository(Path(folder)), "/brook") as server:
        merge(record(server, Path(folder)), server.url, HERE.parent / "demo.warc")
