"""The table of rules, the manual, the code and the tests name the same rules."""

import re

from scraper.changes.rules.table import RULES
from tests.support.tools import ROOT


def text_of(folder, *patterns):
    paths = (path for pattern in patterns for path in (ROOT / folder).rglob(pattern))
    return "\n".join(path.read_text() for path in paths if path.name != "table.py")


def test_the_manual_has_each_rule_under_its_level():
    sections = (ROOT / "docs/change-rules.md").read_text().split("\n## ")
    listed = [
        (rule, section.partition("\n")[0].lower(), meaning)
        for section in sections
        if section.startswith(("Breaking", "Risky", "Safe"))
        for rule, meaning in re.findall(r"(?m)^\| `(.+?)` \| (.+) \|$", section)
    ]
    assert listed == [(rule, level, meaning) for rule, (level, meaning) in RULES.items()]


def test_each_finding_names_a_rule_and_has_a_test():
    calls = re.findall(
        r'Finding\(\s*("[\w-]+"(?: if [^"]+ else "[\w-]+")?)', text_of("scraper/changes", "*.py")
    )
    found = set(re.findall(r'"([\w-]+)"', " ".join(calls)))
    assert len(found) > 50
    assert found <= RULES.keys()
    assert found <= set(re.findall(r"[\w-]+", text_of("tests/changes/rules", "*.py", "*.txt")))
