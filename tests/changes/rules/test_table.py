"""The table of rules, the manual, the code and the tests name the same rules."""

import ast
import re

from scraper.changes.rules.table import RULES
from tests.support.rule_tables import PAGE, with_current_tables
from tests.support.tools import ROOT


def text_of(folder, *patterns):
    paths = (path for pattern in patterns for path in (ROOT / folder).rglob(pattern))
    return "\n".join(path.read_text() for path in paths if path.name != "table.py")


def test_the_manual_has_the_current_table_of_each_level():
    page = PAGE.read_text()
    assert page == with_current_tables(page), "run `make schemas`"
    assert re.findall(r"(?m)^\| `([a-z-]+)` \|", page) == list(RULES)


def test_each_rule_in_the_package_is_defined_once_and_collected():
    modules = (ast.parse(path.read_text()) for path in (ROOT / "scraper").rglob("*.py"))
    calls = (node for module in modules for node in ast.walk(module) if isinstance(node, ast.Call))
    first_arguments = (call.args[0] for call in calls if ast.unparse(call.func) == "Rule")
    ids = [argument.value for argument in first_arguments if isinstance(argument, ast.Constant)]
    assert "include-added" in ids
    assert len(ids) == len(set(ids))
    assert set(ids) <= RULES.keys()


def test_each_rule_for_symbols_has_a_test():
    ids = set(re.findall(r'Rule\(\s*"([\w-]+)"', text_of("scraper/changes/rules", "*.py")))
    assert len(ids) > 50
    assert ids <= set(re.findall(r"[\w-]+", text_of("tests/changes/rules", "*.py", "*.txt")))
