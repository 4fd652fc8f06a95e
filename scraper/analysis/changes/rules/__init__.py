"""The rules that give each change its level. `table` lists them all; the other modules judge symbols."""

from scraper.analysis.changes.rules.table import RULES, Rule

__all__ = ["RULES", "Rule"]
