"""The `site:` source on real nginx, beside `wget -m` on the same."""

import subprocess

from benchmarks.measure import interleaved, timed
from tests.support.tools import SHARED, command_line, git
from tests.support.web import WebClient, contents, nginx

# The site's menu is a script, so from the main page alone wget gets no other page.
_STARTS = (
    "",
    "annotated.html",
    "classes.html",
    "examples.html",
    "files.html",
    "namespaces.html",
    "pages.html",
)


def crawling(bench, rounds):
    """Yields (work, ours, beside, theirs, most), as `time_row` takes them. Both sides sync their files."""
    bundle, served, mirror = SHARED / "corpora/libfranka.bundle", bench.folder / "www", bench.folder / "wget"
    if not bundle.exists():
        return
    git(bench.folder, "clone", "--bare", bundle, repository := bench.folder / "libfranka.git")
    served.mkdir()
    subprocess.run(
        ["tar", "x"], cwd=served, input=git(repository, "archive", "gh-pages", "latest"), check=True
    )
    with nginx(served, bench.folder / "nginx") as origin:
        user = WebClient(bench.folder / "site-user", f"{origin}/latest/", http={"connections": 4})

        def fetch(*options):
            bench.put_aside(user.folder)
            return timed(
                command_line("fetch", "--release", "latest", "-q", "--config", user.config, *options)
            )

        def wget():
            bench.put_aside(mirror)
            script = 'wget -q -m -p -np -nH -P "$0" "$@"; sync -f "$0"'
            return timed(["sh", "-c", script, mirror, *(f"{origin}/latest/{page}" for page in _STARTS)])

        theirs, files, whole = interleaved(3 * rounds, wget, lambda: fetch("--files-only"), fetch)
    ours, its = (len(contents(folder)) for folder in (user.folder / "latest/files", mirror))
    work = f"`fetch --files-only` of libfranka from `site:`, {ours} files"
    yield work, files, f"`wget -m`, `sync`, {its} files", theirs, 1
    yield "the same with everything derived", whole, "the same", theirs, 1
