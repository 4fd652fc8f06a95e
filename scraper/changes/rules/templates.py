"""Rules for template parameters and constraints."""

from collections.abc import Iterator

from scraper.changes.rules.conversions import Conversions
from scraper.changes.rules.meaning import is_same_type
from scraper.changes.rules.numbers import plain_spelling
from scraper.changes.rules.sides import Finding, Pair
from scraper.changes.rules.values import is_same_value
from scraper.cxx.lexing import split_at
from scraper.cxx.signatures import conjuncts
from scraper.model.declaration import Declaration, Parameter, Tokens, Type
from scraper.model.members import CLASS_KINDS, Member


def template_findings(pair: Pair) -> Iterator[Finding]:
    if pair.was.template is None and pair.now.template is None:
        yield from _constraints(pair)
    elif _is_told(pair):
        yield from _parameters(pair)
        yield from _constraints(pair)


def _is_told(pair: Pair) -> bool:
    """Whether the side that shows no template would show one."""
    bare = [
        symbol for symbol, meant in ((pair.old, pair.was), (pair.new, pair.now)) if meant.template is None
    ]
    return not any(s.kind in CLASS_KINDS and (s.specifiers is None or "<" in s.signature) for s in bare)


def _is_condition(parameter: Parameter) -> bool:
    return "enable_if" in f"{parameter.type}{parameter.default}"


def _parameters(pair: Pair) -> Iterator[Finding]:
    old, new = ([p for p in meant.template or () if not _is_condition(p)] for meant in (pair.was, pair.now))
    is_function = pair.now.parameters is not None
    conversions = Conversions(pair.sides.after)
    added = [(place, p) for place, p in enumerate(new) if place >= len(old)]
    if not is_function and (pair.was.template is None) != (pair.now.template is None):
        yield Finding("template-parameters-changed", "now a template" if new else "no longer a template")
    elif len(new) < len(old) and not (new and new[-1].type.form == "..."):
        were_deduced = all(_is_deduced(place, pair.was) for place in range(len(new), len(old)))
        yield Finding(
            "signature-compatible" if were_deduced else "template-parameters-changed",
            "template parameter removed",
        )
    elif not all(p.is_optional or _is_deduced(place, pair.now) for place, p in added):
        yield Finding("template-parameters-changed", "new template parameter without a default")
    elif added:
        yield Finding("template-widened", "new template parameter")
    for place, (was, now) in enumerate(zip(old, new, strict=False)):
        if not is_same_type(was.type, now.type):
            is_type = ["typename" in str(parameter.type) for parameter in (was, now)]
            fits = is_type[0] == is_type[1] and conversions.takes(now.type, was.type)
            yield Finding(
                "template-widened" if fits else "template-parameters-changed", "template parameter changed"
            )
        elif was.default and not now.default and not _is_deduced(place, pair.now):
            yield Finding("template-parameters-changed", "template default removed")
        elif now.default and not is_same_value(was.default, now.default, pair):
            yield Finding("default-changed", f"template default {'changed' if was.default else 'added'}")
    old_names, new_names = [p.name for p in old], [p.name for p in new]
    if old_names != new_names and sorted(old_names) == sorted(new_names):
        yield Finding("parameters-reordered", "template parameters swapped places")
    elif len(old) == len(new) and old_names != new_names:
        yield Finding("parameter-renamed", "template parameter renamed")


def _is_deduced(place: int, function: Declaration) -> bool:
    """Whether a call's arguments tell the template parameter in this place."""

    def mentions(taken: Type) -> bool:
        return taken.name == f"${place}" or any(map(mentions, taken.parts))

    return any(mentions(parameter.type) for parameter in function.parameters or () if not parameter.default)


def _constraints(pair: Pair) -> Iterator[Finding]:
    old, new = _required(pair.old, pair.was), _required(pair.new, pair.now)
    unmet = [constraint for constraint in new if not any(_implies(had, constraint) for had in old)]
    if unmet and old <= new:
        yield Finding("constraint-added", "new constraint")
    elif unmet:
        yield Finding("constraint-changed", "constraint changed")
    elif old != new:
        yield Finding("template-widened", "constraint loosened")


def _required(symbol: Member, declaration: Declaration) -> set[Tokens]:
    is_concept = "concept" in symbol.signature.split()
    found = [*declaration.constraints, *(_requirements(declaration.value) if is_concept else ())]
    found += [(*_words(p.type), *p.default) for p in declaration.template or () if _is_condition(p)]
    return set(map(plain_spelling, found))


def _requirements(definition: Tokens) -> Iterator[Tokens]:
    """A concept's conjuncts, with each statement of a `requires` expression by itself."""
    for conjunct in conjuncts(definition):
        if conjunct[0] == "requires" and "{" in conjunct:
            yield from filter(None, split_at(conjunct[conjunct.index("{") + 1 : -1], ";"))
        else:
            yield conjunct


def _words(named: Type) -> Iterator[str]:
    yield named.name
    for part in named.parts:
        yield from _words(part)


def _implies(had: Tokens, asked: Tokens) -> bool:
    return {*map(plain_spelling, split_at(had, "||"))} <= {*map(plain_spelling, split_at(asked, "||"))}
