"""Writes the tables of docs/change-rules.md from the rules in the code. `make schemas` runs it."""

import re

from scraper.changes.rules.table import RULES
from tests.support.tools import ROOT

PAGE = ROOT / "docs/change-rules.md"
_TABLE = re.compile(r"(<!-- begin (\w+) rules.*?-->\n).*?(<!-- end of rules -->)", re.DOTALL)


def with_current_tables(page):
    """Return the page's text with a table of each level's rules between that level's markers."""
    return _TABLE.sub(lambda found: f"{found[1]}\n{_table(found[2])}\n{found[3]}", page)


def _table(level):
    rows = (f"| `{rule.id}` | {rule.meaning} |\n" for rule in RULES.values() if rule.level == level)
    return "| rule | meaning |\n| --- | --- |\n" + "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(with_current_tables(PAGE.read_text()))
