"""Measures the commands that read fetched releases, on all that the reference data has of Arm NN."""

import json
import sys
from contextlib import ExitStack
from pathlib import Path

from benchmarks.measure import interleaved, timed
from benchmarks.sites import RELEASES, served
from tests.support.origin import Client
from tests.support.tools import SHARED, command_line, git

_HERE = Path(__file__).parent
_BY_OLDER_DOXYGEN = "22.11"


def queries(bench, rounds):
    """Yields (work, ours, beside, theirs, most), as `time_row` takes them."""
    user, fetched = _user_with_all_releases(bench)
    releases = sorted(folder.name for folder in user.folder.glob("[0-9]*"))
    newest = user.folder / releases[-1]

    def ours(*arguments, **options):
        return timed(command_line(*arguments, "--config", user.config), **options)

    if _BY_OLDER_DOXYGEN in releases:
        pairs = (_BY_OLDER_DOXYGEN, RELEASES[0]), RELEASES
        across, usual = interleaved(
            rounds, *(lambda pair=pair: ours("diff", *pair, codes=[1], keep_output=False) for pair in pairs)
        )
        work, beside = (f"`diff {old} {new}`" for old, new in pairs)
        yield f"{work}, across a change of Doxygen", across, beside, usual, 3

    costs, plain = interleaved(
        3 * rounds,
        lambda: ours("includes", newest.name, "--json"),
        lambda: timed([sys.executable, _HERE / "plain_includes.py", newest / "data"]),
    )
    if json.loads(costs.output)["files"] != json.loads(plain.output):
        raise SystemExit("the networkx script gives another table")
    yield f"`includes {newest.name}`, all costs", costs, "a plain networkx script", plain, 1

    symbols = map(json.loads, (newest / "data/members.jsonl").read_text().splitlines())
    name = next(symbol["name"] for symbol in symbols if symbol["kind"] == "class")
    questions = [("history", name), ("export", "sqlite", "--into", bench.folder / "releases.db")]
    questions += [("show", "IRuntime"), ("search", "load a network into the runtime")]
    first = [ours(*question) for question in questions]
    history, database, shown, searched, imports = interleaved(
        3 * rounds,
        *(lambda question=question: ours(*question) for question in questions),
        lambda: timed([sys.executable, "-c", "import requests"]),
    )
    over = f"over {len(releases)} releases"
    yield f"the first `export sqlite` {over}", first[1], "fetching them", fetched, 0.35
    work = f"`history NAME` {over}, asked again (at first {first[0].seconds:.0f} s)"
    yield work, history, "`import requests`", imports, 4
    yield f"`export sqlite` {over}, with nothing new", database, "the same", imports, 4
    work = f"`show CLASS` {over}, asked again (at first {first[2].seconds:.0f} s after `history`)"
    yield work, shown, "the same", imports, 2
    yield "`search WORDS`, asked again", searched, "the same", imports, 2

    into, listed = bench.folder / "markdown", bench.folder / "exported-pages.txt"
    listed.write_text("\n".join(_exported_pages(newest)))

    def export():
        bench.put_aside(into)
        return ours("export", "markdown", newest.name, "--into", into, "--jobs", "1", "--json")

    def convert():
        bench.put_aside(into)
        return timed([sys.executable, _HERE / "plain_markdown.py", newest / "files", into, listed])

    markdown, converted = interleaved(rounds, export, convert)
    yield "`export markdown`, one core", markdown, "html-to-markdown, on the same pages", converted, 1


def _user_with_all_releases(bench):
    """Return a user who has fetched every release, and the sample of that fetch."""
    repositories = [bench.repository]
    if (bundle := SHARED / "corpora/armnn-published.bundle").exists():
        repositories.append(bench.folder / "published.git")
        git(bench.folder, "clone", "--bare", bundle, repositories[-1])
    with ExitStack() as servers:
        urls = [servers.enter_context(served(repository)) for repository in repositories]
        user = Client(bench.folder / "queries-user", *urls, http={"timeout": 600})
        return user, timed(command_line("fetch", "--all", "--json", "-q", "--config", user.config))


def _exported_pages(release):
    """The export reads neither the source listings nor the indexes, so the other side is spared them too."""
    rows = map(json.loads, (release / "data/pages.jsonl").read_text().splitlines())
    return [row["page"] for row in rows if row["kind"] not in ("listing", "index") and not row["unreadable"]]
