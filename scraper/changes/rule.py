"""Defines `Rule`, which gives a kind of change its level. Each rule stands beside the code that checks it."""

from typing import Any, NamedTuple, get_args

from scraper.changes.records import Change, Level, Subject, Verb

LEVELS_WORST_FIRST: tuple[Level, ...] = get_args(Level)


class Rule(NamedTuple):
    """A kind of change, with its level and a sentence that explains it in the manual.

    Users name the `id` in their configuration, so it never changes.
    """

    id: str
    level: Level
    meaning: str

    def change(self, subject: Subject, name: str, /, **fields: Any) -> Change:
        """Return a change under this rule. Its verb is the last word of the id, or else `changed`."""
        verb: Verb = next((verb for verb in get_args(Verb) if self.id.endswith(verb)), "changed")
        defaults: dict[str, Any] = {"change": verb, "breaking": self.level == "breaking", "rules": [self.id]}
        return Change(subject=subject, name=name, rule=self.id, level=self.level, **defaults | fields)
