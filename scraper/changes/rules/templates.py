"""Has the rules for template parameters and constraints."""

from collections.abc import Iterator

from scraper.changes.rule import Rule
from scraper.changes.rules.findings import Finding
from scraper.changes.rules.function_types import is_told_by_arguments
from scraper.changes.rules.functions import (
    DEFAULT_CHANGED,
    PARAMETER_RENAMED,
    PARAMETERS_REORDERED,
    SIGNATURE_COMPATIBLE,
)
from scraper.changes.rules.sides import Pair
from scraper.changes.rules.values import is_same_value, plain_spelling
from scraper.cxx.brackets import conjuncts, split_at
from scraper.cxx.lookup.meanings import is_same_type
from scraper.model.declaration import Declaration, Parameter, Tokens
from scraper.model.members import CLASS_KINDS, Symbol

PARAMETERS_CHANGED = Rule(
    "template-parameters-changed", "breaking", "The old template arguments no longer fit."
)
CONSTRAINT_ADDED = Rule("constraint-added", "breaking", "A template or a concept asks more of its arguments.")
CONSTRAINT_CHANGED = Rule(
    "constraint-changed", "risky", "A constraint is written otherwise, and may ask more."
)
TEMPLATE_WIDENED = Rule(
    "template-widened", "safe", "A template or a concept takes all the arguments that it took, and more."
)


def template_findings(pair: Pair) -> Iterator[Finding]:
    if pair.was.template is None and pair.now.template is None:
        yield from _constraints(pair)
    elif all(map(_tells_template, (pair.old, pair.new))):
        yield from _parameters(pair)
        yield from _constraints(pair)


def _tells_template(symbol: Symbol) -> bool:
    """Tell whether a symbol's template parameters are known. A class's page may not tell them."""
    if symbol.is_listed or symbol.template or symbol.kind not in CLASS_KINDS:
        return True
    return symbol.specifiers is not None and symbol.declaration.template is None


def _is_condition(parameter: Parameter) -> bool:
    names = (*(each.name for each in parameter.type.walk()), *parameter.default)
    return any("enable_if" in name for name in names)


def _parameters(pair: Pair) -> Iterator[Finding]:
    old, new = ([p for p in meant.template or () if not _is_condition(p)] for meant in (pair.was, pair.now))
    is_function = pair.now.parameters is not None
    added = [(place, p) for place, p in enumerate(new) if place >= len(old)]
    if not is_function and (pair.was.template is None) != (pair.now.template is None):
        yield Finding(PARAMETERS_CHANGED, "now a template" if new else "no longer a template")
    elif len(new) < len(old) and not (new and new[-1].type.form == "..."):
        were_deduced = all(is_told_by_arguments(place, pair.was) for place in range(len(new), len(old)))
        yield Finding(
            SIGNATURE_COMPATIBLE if were_deduced else PARAMETERS_CHANGED, "template parameter removed"
        )
    elif not all(p.is_optional or is_told_by_arguments(place, pair.now) for place, p in added):
        yield Finding(PARAMETERS_CHANGED, "new template parameter without a default")
    elif added:
        yield Finding(TEMPLATE_WIDENED, "new template parameter")
    for place, (was, now) in enumerate(zip(old, new, strict=False)):
        if not is_same_type(was.type, now.type):
            yield _other_kind_of_parameter(was, now, pair)
        elif was.default and not now.default and not is_told_by_arguments(place, pair.now):
            yield Finding(PARAMETERS_CHANGED, "template default removed")
        elif now.default and not is_same_value(was.default, now.default, pair):
            yield Finding(DEFAULT_CHANGED, f"template default {'changed' if was.default else 'added'}")
    old_names, new_names = [p.name for p in old], [p.name for p in new]
    if old_names != new_names and sorted(old_names) == sorted(new_names):
        yield Finding(PARAMETERS_REORDERED, "template parameters swapped places")
    elif len(old) == len(new) and old_names != new_names:
        yield Finding(PARAMETER_RENAMED, "template parameter renamed")


def _other_kind_of_parameter(was: Parameter, now: Parameter, pair: Pair) -> Finding:
    conversions, words = pair.sides.conversions, "template parameter changed"
    is_type = [any(each.name == "typename" for each in parameter.type.walk()) for parameter in (was, now)]
    if is_type[0] == is_type[1] and conversions.takes(now.type, was.type):
        return Finding(TEMPLATE_WIDENED, words)
    return Finding(PARAMETERS_CHANGED, words).unless(conversions.doubt(was.type, now.type))


def _constraints(pair: Pair) -> Iterator[Finding]:
    old, new = _required(pair.old, pair.was), _required(pair.new, pair.now)
    unmet = [constraint for constraint in new if not any(_implies(had, constraint) for had in old)]
    if unmet and old <= new:
        is_new_template = pair.was.template is None and pair.now.template is not None
        doubt = "the old argument types may meet it" if is_new_template else ""
        yield Finding(CONSTRAINT_ADDED, "new constraint, which may reject arguments that worked").unless(
            doubt
        )
    elif unmet:
        yield Finding(CONSTRAINT_CHANGED, "constraint changed")
    elif old != new:
        yield Finding(TEMPLATE_WIDENED, "constraint loosened")


def _required(symbol: Symbol, declaration: Declaration) -> set[Tokens]:
    found = [
        *declaration.constraints,
        *(_requirements(declaration.value) if symbol.kind == "concept" else ()),
    ]
    conditions = filter(_is_condition, declaration.template or ())
    found += [(*(each.name for each in p.type.walk()), *p.default) for p in conditions]
    return set(map(plain_spelling, found))


def _requirements(definition: Tokens) -> Iterator[Tokens]:
    """Yield the parts of a concept that must all hold, with each statement of a `requires` by itself."""
    for conjunct in conjuncts(definition):
        if conjunct[0] == "requires" and "{" in conjunct:
            yield from filter(None, split_at(conjunct[conjunct.index("{") + 1 : -1], ";"))
        else:
            yield conjunct


def _implies(had: Tokens, asked: Tokens) -> bool:
    return {*map(plain_spelling, split_at(had, "||"))} <= {*map(plain_spelling, split_at(asked, "||"))}
