"""python -m benchmarks [ROW]...; by default all of `ROWS`."""

import compileall
import json
import os
import shlex
import shutil
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

from bs4 import BeautifulSoup

import scraper
from benchmarks import sites
from benchmarks.crawling import crawling
from benchmarks.git_source import git_source
from benchmarks.headers import headers
from benchmarks.measure import Sample, interleaved, timed
from benchmarks.overloads import FEW, MANY, overloads
from benchmarks.queries import queries
from scraper.config.noise import NoiseSettings
from scraper.doxygen.noise.normalize import normalize_file
from tests.support.origin import Client
from tests.support.tools import ROOT, command_line, git

OLD, NEW = sites.RELEASES
ROWS = [
    "cold",
    "next",
    "quiet",
    "update",
    "normalize",
    "diff",
    "headers",
    "overloads",
    "git",
    "crawl",
    "queries",
    "scale",
]
ROUNDS = int(os.environ.get("ROUNDS", "5"))


def row(work, ours, theirs, ratio, target, is_met):
    print(f"| {work} | {ours} | {theirs} | {ratio} | {target} | {'yes' if is_met else 'NO'} |", flush=True)


def time_row(work, ours, beside, theirs, most):
    ratio = ours.seconds / theirs.seconds
    row(
        work,
        f"{ours.seconds:.2f} s",
        f"{beside}: {theirs.seconds:.2f} s",
        f"{ratio:.2f}",
        f"at most {most}",
        ratio <= most,
    )


class Bench:
    def __init__(self, folder, repository, url):
        self.folder, self.repository, self.url = folder, repository, url
        self.user = Client(folder / "user", url, http={"timeout": 600})
        self._spent = 0

    def fetch(self, *options, release=NEW):
        return timed(
            command_line("fetch", "--release", release, "--json", "--config", self.user.config, *options)
        )

    def put_aside(self, folder):
        """Not deleted, so that no timed command shares the disk with the freeing of it."""
        if folder.exists():
            self._spent += 1
            folder.rename(self.folder / f"spent-{self._spent}")

    def cold_fetch(self, *options, release=NEW):
        self.put_aside(self.user.folder)
        return self.fetch(*options, release=release)

    def curl_and_tar(self):
        target = self.folder / "tar"
        self.put_aside(target)
        target.mkdir()
        url, where = shlex.quote(f"{self.url}/+archive/gh-pages/{NEW}.tar.gz"), shlex.quote(str(target))
        return timed(
            ["bash", "-o", "pipefail", "-c", f"curl -fsS {url} | tar xz -C {where} && sync -f {where}"]
        )

    def cold(self):
        curl, files, whole = interleaved(
            ROUNDS, self.curl_and_tar, lambda: self.cold_fetch("--files-only"), self.cold_fetch
        )
        time_row("cold `fetch --files-only`", files, "`curl`, `tar xz`, `sync`", curl, 1.3)
        time_row("cold `fetch`", whole, "the same", curl, 1.9)
        row(
            "memory of a cold fetch",
            f"{whole.megabytes:.0f} MB",
            "",
            "",
            "under 300 MB",
            whole.megabytes < 300,
        )

    def next(self):
        def after_the_last():
            self.cold_fetch(release=OLD)
            return self.fetch()

        curl, ours = interleaved(ROUNDS, self.curl_and_tar, after_the_last)
        time_row(f"the next release, {NEW} after {OLD}", ours, "`curl`, `tar xz`, `sync`", curl, 1.6)

    def quiet(self):
        self.fetch()
        ours, theirs = interleaved(
            3 * ROUNDS, self.fetch, lambda: timed([sys.executable, "-c", "import requests"])
        )
        time_row("nothing new", ours, "`import requests`", theirs, 3)
        requests = json.loads(ours.output)["requests"]
        row("nothing new, requests", requests, "", "", "1", requests == 1)

    def update(self):
        before = git(self.repository, "rev-parse", "gh-pages").decode().strip()
        pages = [
            p
            for p in git(self.repository, "ls-tree", "-r", "--name-only", before, NEW).decode().split("\n")
            if p.endswith(".html")
        ]
        edited = {
            p: git(self.repository, "show", f"{before}:{p}") + b"<p>New.</p>\n"
            for p in pages[:: len(pages) // 5][:5]
        }

        def five_files():
            sites.commit(self.repository, edited.items())
            sample = self.fetch()
            git(self.repository, "update-ref", "refs/heads/gh-pages", before)
            return sample

        cold, update = interleaved(ROUNDS, self.cold_fetch, five_files)
        time_row("five files changed", update, "the cold fetch", cold, 0.5)
        ours, theirs = json.loads(update.output), json.loads(cold.output)
        share = ours["bytes"] / theirs["bytes"]
        sizes = [f"{result['bytes'] / 1e6:.2f} MB" for result in (ours, theirs)]
        row(
            "five files changed, bytes",
            sizes[0],
            f"the cold fetch: {sizes[1]}",
            f"{share:.1%}",
            "at most 3%",
            share <= 0.03,
        )
        row("five files changed, requests", ours["requests"], "", "", "at most 10", ours["requests"] <= 10)

    def normalize(self):
        self.fetch()
        release = scraper.open_release(NEW, config=self.user.config)
        paths = [file.path for file in release.manifest.files if file.path.endswith(".html")][::10]
        pages = [(path, release.read(path)) for path in paths]
        settings = NoiseSettings()

        def over_pages(work):
            started = time.perf_counter()
            for path, content in pages:
                work(path, content)
            return Sample(time.perf_counter() - started)

        ours, theirs = interleaved(
            3,
            lambda: over_pages(lambda path, content: normalize_file(path, content, settings)),
            lambda: over_pages(lambda path, content: BeautifulSoup(content, "lxml").encode()),
        )
        size, ratio = sum(len(content) for _, content in pages) / 1e6, theirs.seconds / ours.seconds
        beside = f"beautifulsoup4 with lxml: {size / theirs.seconds:.1f} MB/s"
        row(
            "normalizing pages, one core",
            f"{size / ours.seconds:.0f} MB/s",
            beside,
            f"{ratio:.0f}",
            "at least 30",
            ratio >= 30,
        )

    def diff(self):
        for release in (OLD, NEW):
            self.fetch(release=release)
        folders = [self.user.folder / release / "files" for release in (OLD, NEW)]
        commands = (
            command_line("diff", OLD, NEW, "--config", self.user.config),
            ["git", "diff", "--no-index", *folders],
        )
        ours, theirs = interleaved(
            ROUNDS, *(lambda c=c: timed(c, codes=[1], keep_output=False) for c in commands)
        )
        time_row(f"`diff {OLD} {NEW}`", ours, "`git diff --no-index`", theirs, 0.6)

    def headers(self):
        for figures in headers(self, min(ROUNDS, 3)):
            time_row(*figures)

    def overloads(self):
        few, many = overloads(self.folder, ROUNDS)
        time_row(f"`diff` of {MANY:,} changed overloads", many, f"{FEW} overloads", few, 10)
        ratio, beside = many.megabytes / few.megabytes, f"{FEW} overloads: {few.megabytes:.0f} MB"
        row("their memory", f"{many.megabytes:.0f} MB", beside, f"{ratio:.2f}", "at most 10", ratio <= 10)

    def git(self):
        for figures in git_source(self, min(ROUNDS, 3)):
            time_row(*figures)

    def crawl(self):
        for figures in crawling(self, ROUNDS):
            time_row(*figures)

    def queries(self):
        for figures in queries(self, ROUNDS):
            time_row(*figures)

    def scale(self):
        small, large = self.folder / "usual.git", self.folder / "tenfold.git"
        sites.generated_site(small, sites.USUAL_COPIES, [NEW])
        sites.generated_site(large, 10 * sites.USUAL_COPIES, [NEW])
        with sites.served(small) as small_url, sites.served(large) as large_url:
            benches = [
                Bench(self.folder / r.stem, r, url) for r, url in ((small, small_url), (large, large_url))
            ]
            usual, tenfold = interleaved(min(ROUNDS, 3), *(bench.cold_fetch for bench in benches))
        counts = [json.loads(sample.output)["releases"][0]["files"] for sample in (usual, tenfold)]
        time_row(f"{counts[1]:,} generated files", tenfold, f"{counts[0]:,} files", usual, 11)
        each = (tenfold.megabytes - usual.megabytes) * 1e3 / (counts[1] - counts[0])
        beside = f"{counts[0]:,} files: {usual.megabytes:.0f} MB"
        row(
            "their memory",
            f"{tenfold.megabytes:.0f} MB",
            beside,
            f"{each:.1f} kB a further file",
            "under 300 MB",
            tenfold.megabytes < 300,
        )


def main():
    if not set(sys.argv[1:]) <= set(ROWS):
        raise SystemExit(f"the rows are: {' '.join(ROWS)}")
    # An installed copy has its bytecode, and so have its libraries.
    for code in (ROOT / "scraper", sysconfig.get_path("purelib")):
        compileall.compile_dir(code, quiet=2)
    folder = Path(tempfile.mkdtemp(prefix="gitiles-scraper-bench-"))
    try:
        print(f"On {sites.reference_site(folder / 'site.git')}, {os.cpu_count()} cores, {ROUNDS} rounds.\n")
        print("| work | gitiles-scraper | beside | ratio | target | met |\n" + "| --- " * 6 + "|")
        with sites.served(folder / "site.git") as url:
            bench = Bench(folder, folder / "site.git", url)
            for name in sys.argv[1:] or ROWS:
                getattr(bench, name)()
    finally:
        shutil.rmtree(folder)


main()
