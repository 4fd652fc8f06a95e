"""Collects all the rules into one table. Each rule is a constant of the module that checks it."""

from scraper.changes import graph_delta, graphs, includes, other_files, source_files
from scraper.changes.compiling import verdicts as compiled
from scraper.changes.pages import leftovers, members, sections, texts
from scraper.changes.rule import LEVELS_WORST_FIRST, Rule
from scraper.changes.rules import (
    additions,
    classes,
    enums,
    findings,
    functions,
    kept,
    kinds,
    macros,
    overriding,
    places,
    removals,
    specifiers,
    templates,
    unread,
    usings,
    values,
    whole_classes,
)
from scraper.changes.symbols import namespaces, verdicts

_MODULES = (
    *(
        removals,
        kinds,
        functions,
        values,
        specifiers,
        overriding,
        additions,
        classes,
        whole_classes,
        templates,
    ),
    *(enums, macros, usings, places, unread, findings, kept, namespaces, verdicts, compiled),
    *(source_files, includes, members, sections, texts, leftovers, other_files, graphs, graph_delta),
)
_FOUND = [value for module in _MODULES for value in vars(module).values() if isinstance(value, Rule)]

# This has each rule by its id, with the worst level first.
RULES = {rule.id: rule for level in LEVELS_WORST_FIRST for rule in _FOUND if rule.level == level}
