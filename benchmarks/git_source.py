"""The `git:` source over HTTP, beside git's own shallow, filtered, sparse checkout of the same."""

from benchmarks import sites
from benchmarks.measure import interleaved, timed
from tests.support.origin import Client
from tests.support.tools import command_line

OLD, NEW = sites.RELEASES
_CLONE = 'git clone -q --depth=1 --filter=blob:none --sparse --branch=gh-pages "$1" "$2"'
_CHECK_OUT = 'git -C "$2" sparse-checkout add "$3" && sync -f "$2"'


def git_source(bench, rounds):
    """Yields (work, ours, beside, theirs, most), as `time_row` takes them. Both sides sync their files."""
    url = f"{bench.url.partition('/plugins/')[0]}/git"
    user = Client(bench.folder / "git-user", {"git": url}, http={"timeout": 600})
    clone = bench.folder / "clone"

    def fetch(release, *options):
        if release == OLD:
            bench.put_aside(user.folder)
        return timed(command_line("fetch", "--release", release, "--json", "--config", user.config, *options))

    def check_out(release):
        if release == OLD:
            bench.put_aside(clone)
        script = f"{_CLONE} && {_CHECK_OUT}" if release == OLD else _CHECK_OUT
        return timed(["sh", "-c", script, "sh", url, clone, release])

    theirs_cold, theirs_next, files_cold, files_next, whole_cold, whole_next = interleaved(
        rounds,
        lambda: check_out(OLD),
        lambda: check_out(NEW),
        lambda: fetch(OLD, "--files-only"),
        lambda: fetch(NEW, "--files-only"),
        lambda: fetch(OLD),
        lambda: fetch(NEW),
    )
    yield "cold `fetch --files-only` from `git:`", files_cold, "a sparse `git clone`", theirs_cold, 1.3
    yield "cold `fetch` from `git:`", whole_cold, "the same", theirs_cold, 1.3
    yield (
        "the next release from `git:`, files only",
        files_next,
        "`git sparse-checkout add`",
        theirs_next,
        1.3,
    )
    yield "the next release from `git:`", whole_next, "the same", theirs_next, 1.3
