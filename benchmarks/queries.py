"""`includes`, `history`, `show`, `search` and `export`, on the reference data's releases of Arm NN."""

import json
import sys
from pathlib import Path

from benchmarks.measure import interleaved, timed
from tests.support.origin import Client
from tests.support.tools import SHARED, command_line, git

_HERE = Path(__file__).parent


def queries(bench, rounds):
    """Yields (work, ours, beside, theirs, most), as `time_row` takes them."""
    user = _user_with_all_releases(bench)
    releases = sorted(folder.name for folder in user.folder.glob("[0-9]*"))
    newest = user.folder / releases[-1]

    def ours(*arguments):
        return timed(command_line(*arguments, "--config", user.config))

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
    work = f"`history NAME` {over}, asked again (at first {first[0].seconds:.0f} s)"
    yield work, history, "`import requests`", imports, 4
    work = f"`export sqlite` {over}, with nothing new (at first {first[1].seconds:.0f} s)"
    yield work, database, "the same", imports, 4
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
    repositories = [bench.repository]
    if (bundle := SHARED / "corpora/armnn-published.bundle").exists():
        repositories.append(bench.folder / "published.git")
        git(bench.folder, "clone", "--bare", bundle, repositories[-1])
    user = Client(bench.folder / "queries-user", *({"git": str(path)} for path in repositories))
    timed(command_line("fetch", "--all", "--json", "--config", user.config))
    return user


def _exported_pages(release):
    """The export reads neither the source listings nor the indexes, so the other side is spared them too."""
    rows = map(json.loads, (release / "data/pages.jsonl").read_text().splitlines())
    return [row["page"] for row in rows if row["kind"] not in ("listing", "index") and not row["unreadable"]]
