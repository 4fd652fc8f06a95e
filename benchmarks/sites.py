"""The repositories that the benchmark fetches from."""

import subprocess
import sys
from contextlib import contextmanager

import scraper
from tests.support.tools import ROOT, SHARED, git

RELEASES = ("23.08", "23.11")
# This many copies of the demo have as many files as Arm NN's documentation.
USUAL_COPIES = 180


def reference_site(folder):
    """Arm NN where the reference data is at hand, else a generated site. Returns its name."""
    bundle = SHARED / "corpora/armnn.bundle"
    if not bundle.exists():
        generated_site(folder, USUAL_COPIES, RELEASES)
        return "a generated site"
    git(folder.parent, "clone", "--bare", bundle, folder)
    return "Arm NN"


def generated_site(folder, copies, releases):
    """The demo's documentation many times over, each copy a library with another name."""
    demo = folder.with_suffix(".demo")
    scraper.fetch(releases, files_only=True, config=ROOT / "config.yaml", project="demo", output=demo)

    def files(release):
        originals = [(file.name, file.read_bytes()) for file in (demo / "demo" / release / "files").iterdir()]
        for copy in range(copies):
            for name, content in originals:
                renamed = content.replace(b"brook", b"brook%d" % copy).replace(b"Brook", b"Brook%d" % copy)
                yield f"{release}/part{copy}/{name.replace('brook', f'brook{copy}')}", renamed

    git(folder.parent, "init", "--bare", "--initial-branch=gh-pages", folder)
    for number, release in enumerate(releases):
        commit(folder, files(release), is_first=number == 0)


def commit(repository, files, is_first=False):
    with subprocess.Popen(
        ["git", "-C", repository, "fast-import", "--quiet"], stdin=subprocess.PIPE
    ) as importer:
        write = importer.stdin.write
        write(
            b"commit refs/heads/gh-pages\n"
            b"committer Docs Bot <docs-bot@example.com> 1700000000 +0000\ndata 0\n"
        )
        write(b"" if is_first else b"from refs/heads/gh-pages^0\n")
        for path, content in files:
            write(b"M 100644 inline %b\ndata %d\n%b\n" % (path.encode(), len(content), content))


@contextmanager
def served(repository):
    """The stand-in Gitiles, in a process of its own. Gives its URL."""
    command = [sys.executable, "-m", "tests.support.gitiles", repository]
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        yield server.stdout.readline().strip()
