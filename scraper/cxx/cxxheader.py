"""Calls the cxxheaderparser library, and turns its results into the records of `model.declaration`."""

from collections.abc import Iterable

from cxxheaderparser import types as cxx
from cxxheaderparser.errors import CxxParseError
from cxxheaderparser.simple import ClassScope, parse_string
from cxxheaderparser.tokfmt import Token

from scraper.cxx.lexing import tokens_of
from scraper.model.declaration import TYPENAME, Declaration, Parameter, Tokens, Type

_FLAGS = {"const": "const", "volatile": "volatile", "final": "final", "override": "override"}
_FLAGS |= {"pure_virtual": "pure", "deleted": "deleted", "default": "default"}
_STANDARD_ORDER = ("unsigned", "signed", "short", "long")


def read_member(tokens: Tokens) -> Declaration | None:
    """Parse one function, variable or alias as it could stand in a class. Return None for anything else."""
    try:
        (holder,) = parse_string(f"struct Holder_ {{ {' '.join(tokens)} ; }};").namespace.classes
        return _member(holder)
    except (CxxParseError, ValueError, RecursionError):
        return None


def _member(holder: ClassScope) -> Declaration:
    members: list[cxx.Method | cxx.Field | cxx.Typedef | cxx.UsingAlias]
    members = [*holder.methods, *holder.fields, *holder.typedefs, *holder.using_alias]
    (member,) = members
    if not isinstance(member, cxx.Method):
        return Declaration(_type(member.type))
    specifiers = {word for flag, word in _FLAGS.items() if getattr(member, flag)}
    specifiers.update(filter(None, [member.ref_qualifier, _noexcept(member.noexcept)]))
    if member.throw is not None and _value(member.throw) in ((), ("(", ")")):
        specifiers.add("noexcept")
    template = member.template if isinstance(member.template, cxx.TemplateDecl) else None
    return Declaration(
        _type(member.return_type) if member.return_type else None,
        _parameters(member.parameters, member.vararg),
        frozenset(specifiers),
        _template(template) if template else None,
    )


def _noexcept(condition: cxx.Value | None) -> str:
    text = "".join(_value(condition))
    if condition is None or text == "false":
        return ""
    return "noexcept" if text in ("", "true") else "noexcept(...)"


def _tokens(tokens: Iterable[Token]) -> Tokens:
    return tokens_of(" ".join(token.value for token in tokens))


def _value(value: cxx.Value | None) -> Tokens:
    return _tokens(value.tokens) if value else ()


def _packed(pattern: Type, is_pack: bool) -> Type:
    return Type("...", parts=(pattern,)) if is_pack else pattern


def _parameters(listed: list[cxx.Parameter], is_variadic: bool) -> tuple[Parameter, ...]:
    found = [Parameter(_packed(_type(p.type), p.param_pack), p.name or "", _value(p.default)) for p in listed]
    return (*found, Parameter(Type("..."))) if is_variadic else tuple(found)


def _template(template: cxx.TemplateDecl) -> tuple[Parameter, ...]:
    return tuple(
        Parameter(
            _packed(TYPENAME if isinstance(p, cxx.TemplateTypeParam) else _type(p.type), p.param_pack),
            p.name or "",
            _value(p.default),
        )
        for p in template.params
    )


def _type(node: object) -> Type:
    match node:
        case cxx.Type():
            return _named(node.typename)._replace(const=node.const, volatile=node.volatile)
        case cxx.Pointer():
            return Type("*", "", (_type(node.ptr_to),), node.const, node.volatile)
        case cxx.MemberPointer():
            return Type("::*", "", (_type(node.ptr_to), _named(node.classname)), node.const, node.volatile)
        case cxx.Reference():
            return Type("&", parts=(_type(node.ref_to),))
        case cxx.MoveReference():
            return Type("&&", parts=(_type(node.moveref_to),))
        case cxx.Array():
            return Type("[]", parts=(_type(node.array_of), Type("value", " ".join(_value(node.size)))))
        case cxx.FunctionType():
            words = ("const" * node.const, node.ref_qualifier, _noexcept(node.noexcept))
            taken = (parameter.type for parameter in _parameters(node.parameters, node.vararg))
            return Type("()", " ".join(filter(None, words)), (_type(node.return_type), *taken))
        case cxx.Value():
            return Type("value", " ".join(_value(node)))
    raise ValueError(node)


def _named(name: cxx.PQName) -> Type:
    found = None
    for segment in name.segments:
        text, arguments = _segment(segment)
        if found is None:
            found = Type("name", text, arguments)
        elif found.parts:
            found = Type("member", text, (found, *arguments))
        else:
            found = Type("name", f"{found.name}::{text}", arguments)
    return found or Type("name")


def _segment(segment: cxx.PQNameSegment) -> tuple[str, tuple[Type, ...]]:
    match segment:
        case cxx.NameSpecifier():
            listed = segment.specialization.args if segment.specialization else []
            return segment.name, tuple(_packed(_type(given.arg), given.param_pack) for given in listed)
        case cxx.FundamentalSpecifier():
            return _built_in(segment.name.split()), ()
        case cxx.DecltypeSpecifier():
            return "decltype", (Type("value", " ".join(_tokens(segment.tokens))),)
        case cxx.AutoSpecifier():
            return "auto", ()
    return "", ()


def _built_in(words: list[str]) -> str:
    sizes = [word for size in _STANDARD_ORDER for word in words if word == size]
    rest = [word for word in words if word not in _STANDARD_ORDER and word != "int"]
    if "char" not in rest and "signed" in sizes:
        sizes.remove("signed")
    return " ".join([*sizes, *rest]) or "int"
