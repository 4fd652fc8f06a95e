"""Each recipe of docs/datasets.md, run as it is printed."""

import re
import subprocess
import sys

import pytest

from tests.changes.support import demo_output
from tests.support.tools import ROOT, program

RECIPES = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/datasets.md").read_text(), re.DOTALL)
PRINTED = ["void Print(bool detailed=false) const", "brook::Chain", "23.11", "classbrook_1_1Chain.html"]


@pytest.mark.parametrize(("recipe", "expected"), list(zip(RECIPES, PRINTED, strict=True)))
def test_a_recipe(once, tmp_path, recipe, expected):
    language, code = recipe
    (tmp_path / "output").symlink_to(demo_output(once))
    if language == "sh":
        program(code.split()[0])
        command = ["sh", "-c", code]
    else:
        command = [
            sys.executable,
            "-c",
            f"import duckdb; duckdb.sql({code!r}).show()" if language == "sql" else code,
        ]
    assert (
        expected in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    )
