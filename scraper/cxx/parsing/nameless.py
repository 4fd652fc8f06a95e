"""Places the members of a struct, union or enum that has no name, and records the order of members."""

from typing import Any

from msgspec.structs import replace

from scraper.cxx.qualified_names import qualified
from scraper.model.declaration import SHARED_PLACE, Type
from scraper.model.members import Symbol


def nameless_name(head: Symbol) -> str:
    """Return the name by which the types of variables refer to a type that has none."""
    return f"nameless_{head.kind}"


def without_nameless_type(
    head: Symbol, members: list[Symbol], declared: list[Symbol]
) -> tuple[Symbol, list[Symbol], list[Symbol]]:
    """Name a nameless type after its typedef. If it has none, its members stay in the scope around it."""
    name = nameless_name(head)
    typedefs = (symbol for symbol in declared if symbol.kind == "typedef")
    if alias := next((s for s in typedefs if s.declaration.type == Type("name", name)), None):
        signature = f"{head.kind} {alias.own_name}{head.signature.partition(' ')[2]}"
        head = replace(
            head, name=alias.name, signature=signature, line=alias.line, deprecated=alias.deprecated
        )
        head = _changed(head, specifiers=head.declaration.specifiers | {"untagged"})
        others = [_with_type_named(other, name, alias.own_name) for other in declared if other is not alias]
        return head, [_moved(member, head) for member in members], others
    declared = [replace(symbol, signature=symbol.signature.replace(f" {name}", "")) for symbol in declared]
    holder = declared[0].own_name if declared else ""
    if head.kind == "enum":
        return head, [_changed(value, type=head.declaration.type) for value in members], declared
    held = []
    for place, member in enumerate(members):
        inner = member.declaration.holder
        is_alternative = head.kind == "union" and place > 0 and not holder and not inner
        path = SHARED_PLACE if is_alternative else ".".join(filter(None, [holder, inner.strip(SHARED_PLACE)]))
        held.append(_changed(member, holder=path or inner))
    return head, held, declared


def _with_type_named(symbol: Symbol, old: str, new: str) -> Symbol:
    def renamed(found: Type) -> Type:
        return found._replace(
            name=new if found.name == old else found.name, parts=(*map(renamed, found.parts),)
        )

    symbol = replace(symbol, signature=symbol.signature.replace(old, new))
    return _changed(symbol, type=symbol.declaration.type and renamed(symbol.declaration.type))


def _changed(symbol: Symbol, **fields: Any) -> Symbol:
    return replace(symbol, declaration=symbol.declaration._replace(**fields))


def _moved(member: Symbol, owner: Symbol) -> Symbol:
    """Return a member that was read in the scope around `owner`, as a member of `owner`."""
    scope = qualified(owner.name, member.scope[len(owner.scope) :].removeprefix("::")).removesuffix("::")
    return replace(member, scope=scope, name=qualified(scope, member.own_name))


def with_order(members: list[Symbol], owner: str | None) -> list[Symbol]:
    """Return a class's members, with each field knowing the one before it."""
    fields = [place for place, member in enumerate(members) if member.scope == owner and member.is_field]
    for place, field in zip(fields, in_order([members[place] for place in fields]), strict=True):
        members[place] = field
    return members


def in_order(symbols: list[Symbol]) -> list[Symbol]:
    """Set `follows` on fields or an enum's values. What the usual compiler sees only follows its like."""
    ordered, last, last_usual = [], "", ""
    for symbol in symbols:
        is_usual = symbol.declaration.is_usual
        ordered.append(replace(symbol, follows=last_usual if is_usual else last))
        last, last_usual = symbol.own_name, symbol.own_name if is_usual else last_usual
    return ordered
