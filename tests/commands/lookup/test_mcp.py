"""`mcp`, asked by the official client over a real pipe."""

import asyncio
import json
import os
import re
import subprocess
import sys

from mcp import Client, StdioServerParameters

from scraper.commands.mcp.tools import MOST_CHARACTERS
from tests.commands.export.folders import contents
from tests.support.tools import ROOT, command_line
from tests.test_manual import blocks


def ask(arguments, *questions):
    """The server's tools, and for each question whether it failed and the answer's text."""

    async def converse():
        command, *rest = command_line("mcp", *arguments)
        async with Client(StdioServerParameters(command=command, args=rest, env=dict(os.environ))) as client:
            answers = await asyncio.gather(*(client.call_tool(*question) for question in questions))
            return (await client.list_tools()).tools, [(a.is_error, a.content[0].text) for a in answers]

    return asyncio.run(converse())


def test_each_tool_answers_and_changes_no_release(demo):
    before = {path: file for path, file in contents(demo["output"]).items() if ".work" not in path}
    tools, answers = ask(
        ["--project", "demo", "--output", demo["output"]],
        ("projects", {}),
        ("search", {"words": "reset"}),
        ("show", {"name": "Chain::Size", "release": "23.11"}),
        ("history", {"name": "Print", "project": "demo"}),
        ("changes", {"old": "23.11"}),
    )
    assert [tool.name for tool in tools] == ["projects", "search", "show", "history", "changes"]
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    wanted = [
        "demo: 23.08, 23.11, 24.02",
        "brook::Delay::Reset",
        "int Size() const",
        "24.02  removed",
        "1 breaking",
    ]
    assert [(failed, words in text) for (failed, text), words in zip(answers, wanted, strict=True)] == [
        (False, True)
    ] * 5
    assert {path: file for path, file in contents(demo["output"]).items() if ".work" not in path} == before


def test_it_reads_only_fetched_releases_and_says_why(demo):
    _, answers = ask(
        ["--project", "demo", "--output", demo["output"]],
        ("changes", {"old": str(ROOT / "cassettes"), "new": "24.02"}),
        ("changes", {"old": "http://127.0.0.1:9/repo/+/main/a.h"}),
        ("show", {"name": "Chain", "release": "../demo/23.11"}),
        ("show", {"name": "Chian"}),
        ("search", {"words": "x", "project": "nothing"}),
        ("search", {"words": "delay", "part": 2}),
    )
    causes = ["has not been fetched"] * 3 + ["did you mean brook::Chain", "has no project", "no part 2"]
    assert [failed and cause in text for (failed, text), cause in zip(answers, causes, strict=True)] == [
        True
    ] * 6


def test_a_long_answer_comes_in_parts_from_the_users_release(library):
    functions = "".join(f"void function_with_a_long_name_{n}(int first, int second);\n" for n in range(400))
    options = library(
        {"a.h": f"namespace big {{ {functions} }}"}, {"a.h": "namespace big { int x; }"}, current="1"
    )
    _, answers = ask(["--config", options["config"]], *(("show", {"name": "big", "part": n}) for n in (1, 2)))
    first, second = (text for _, text in answers)
    assert len(first) < MOST_CHARACTERS + 100 and first.endswith("part=2 for more.]")
    assert re.findall(r"long_name_(\d+)\(", first + second) == list(map(str, range(400)))


def test_the_manuals_setup_starts_it(demo, tmp_path):
    (server,) = json.loads(blocks("docs/guides/assistant.md", "json")[0])["mcpServers"].values()
    (tmp_path / "config.yaml").write_text((ROOT / "config.yaml").read_text())
    arguments = [word.replace("/srv/docs", str(tmp_path)) for word in server["args"]]
    assert arguments[0] == "mcp"
    assert "demo: 23.08" in ask(arguments[1:], ("projects", {}))[1][0][1]


def test_without_the_extra_it_says_what_to_install():
    script = (
        "import sys; sys.modules['mcp'] = None; from scraper.cli import main; sys.argv[1:] = ['mcp']; main()"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, "[mcp]" in done.stderr) == (2, True)
