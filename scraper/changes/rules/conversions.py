"""Works out the implicit conversions of C and C++ between resolved types, as far as they are known."""

import re

from scraper.changes.rules.function_types import argument_counts
from scraper.changes.rules.standard_library import (
    STRINGS,
    are_same_on_some_platforms,
    constructs_standard,
    is_arithmetic,
    is_finer_duration,
    is_standard_uncopyable,
    is_well_known,
    standard_bases,
)
from scraper.cxx.lookup.meanings import Meanings, is_same_type
from scraper.cxx.spacing import type_text
from scraper.model.declaration import VOID, Declaration, Type
from scraper.model.members import CLASS_KINDS

_DEDUCED = re.compile(r"\$\d++|auto")
_TEMPLATE_PARAMETER = re.compile(r"[$^][\d.]++")
_SMART_POINTERS = ("std::unique_ptr", "std::shared_ptr", "std::weak_ptr")  # Each converts to the next.


def is_deduced(taken: Type) -> bool:
    """Tell whether a type is a function template's own parameter, or `auto`."""
    return bool(_DEDUCED.fullmatch(taken.name))


class Conversions:
    """Works out which types convert implicitly to which, given the declarations of the newer site.

    `older` has the types that only the older site declares.
    """

    def __init__(self, meanings: Meanings, older: Meanings) -> None:
        self._meanings, self._scopes, self._older = meanings, meanings.scopes, older.scopes
        self._implicit: dict[str, tuple[list[Declaration], list[Declaration]]] = {}

    def is_number(self, given: Type) -> bool:
        """Tell whether any number converts to this type. In C, enums are such types."""
        return is_arithmetic(given) or (self._scopes.is_c and self._is_plain_enum(given))

    def gives_number(self, given: Type) -> bool:
        return is_arithmetic(given) or self._is_plain_enum(given)

    def _is_plain_enum(self, given: Type) -> bool:
        found = self._scopes.symbol_of(given)
        return found is not None and found.kind == "enum" and "strong" not in found.declaration.specifiers

    def takes(self, new: Type, old: Type) -> bool:
        """Tell whether a parameter of the type `new` takes the arguments that one of the type `old` took."""
        if new.form == "...":
            pattern = old.parts[0] if old.form == "..." and old.parts else old
            return not new.parts or self.takes(new.parts[0], pattern)
        if is_same_type(new, old):
            return True
        given, taken = old.referred, new.referred
        is_variable = old.form == "&" and not given.const
        if new.form == "&" and not taken.const:
            return is_variable and self._binds(given, taken)
        if is_deduced(taken):
            return True
        if new.form == "&&" and old.form != "&&" and is_same_type(given.unqualified, taken.unqualified):
            return is_standard_uncopyable(given) and old.form != "&"
        if old.form == "&" and new.form != "&" and not self._can_be_copied(taken):
            return False
        return self._converts_or_constructs(given, taken)

    def gives(self, new: Type, old: Type) -> bool:
        """Tell whether a result of the type `new` serves where one of the type `old` did."""
        if old == VOID:
            return True
        if old.form == "&" and not old.referred.const:
            return new.form == "&" and self._binds(new.referred, old.referred)
        if new.form == "&" and old.form != "&" and not self._can_be_copied(new.referred):
            return False
        if is_standard_uncopyable(new.referred) and not is_standard_uncopyable(old.referred):
            return False
        given, wanted = new.referred, old.referred
        return self.converts(given, wanted) or (given.name, wanted.name) == STRINGS[:2]

    def converts(self, given: Type, wanted: Type) -> bool:
        """Tell whether one type converts to another by the language's rules, or as a smart pointer does."""
        given, wanted = given.unqualified, wanted.unqualified
        if self._binds(given, wanted) or (self.gives_number(given) and self.is_number(wanted)):
            return True
        if is_finer_duration(given, wanted) or (given.name == "nullptr_t" and wanted.form == "*"):
            return True
        places = [
            _SMART_POINTERS.index(each.name) for each in (given, wanted) if each.name in _SMART_POINTERS
        ]
        are_smart = len(places) == 2 and places[1] - places[0] in (0, 1)
        are_plain = (given.form, wanted.form) in (("*", "*"), ("[]", "*"))
        if not (are_smart or are_plain) or not given.parts or not wanted.parts:
            return False
        if wanted.parts[0].unqualified == VOID and given.parts[0].form != "()":
            return wanted.parts[0].const >= given.parts[0].const
        if given.parts[0].form == wanted.parts[0].form == "*" and not self._scopes.is_c:
            inner, outer = given.parts[0].parts[0], wanted.parts[0].parts[0]
            if wanted.parts[0].const and outer.const and is_same_type(inner.unqualified, outer.unqualified):
                return True
        return self._binds(given.parts[0], wanted.parts[0])

    def _binds(self, given: Type, wanted: Type) -> bool:
        """Tell whether a reference or a pointer to `wanted` can refer to a `given`."""
        if is_deduced(wanted):
            return True
        if given.const > wanted.const or given.volatile > wanted.volatile:
            return False
        if _fits(given.unqualified, wanted.unqualified):
            return True
        ancestors = self._scopes.ancestors(given.name[2:]) if given.name.startswith("::") else []
        names = [ancestor.name for ancestor in ancestors if ancestor.access == "public"]
        names += [base for name in (given.name, *names) for base in standard_bases(name)]
        return wanted.form == "name" and wanted.name.removeprefix("::") in names

    def _can_be_copied(self, held: Type) -> bool:
        found = self._scopes.symbol_of(held)
        members = self._scopes.declared_in(held.name[2:], found.own_name) if found else []
        barred = (m for m in members if m.access == "private" or "deleted" in m.declaration.specifiers)
        taken = (p.type for member in barred for p in self._meanings.of(member).parameters or ())
        is_barred = any(each.form == "&" and each.referred.name == held.name for each in taken)
        return not is_standard_uncopyable(held) and not is_barred

    def _converts_or_constructs(self, given: Type, wanted: Type) -> bool:
        """Tell whether one type converts to another, be it through a constructor or a conversion function."""
        given, wanted = given.unqualified, wanted.unqualified
        if self.converts(given, wanted):
            return True
        if wanted.name.startswith("std::") and constructs_standard(
            given, wanted, self._converts_or_constructs
        ):
            return True
        if given.name in STRINGS and not self._takes_literals(
            wanted
        ):  # A literal would need two conversions.
            return False
        for made in self._implicit_functions(wanted)[0]:
            taken = (made.parameters or ())[0].type.referred
            taken = wanted.parts[0] if taken.name.startswith("^") and wanted.parts else taken
            if not is_deduced(taken) and self.converts(given, taken):
                return True
        results = (made.type.referred for made in self._implicit_functions(given)[1] if made.type)
        return any(not is_deduced(result) and self.converts(result, wanted) for result in results)

    def _takes_literals(self, wanted: Type) -> bool:
        taken = ((made.parameters or ())[0].type for made in self._implicit_functions(wanted)[0])
        return any(each.form == "*" and each.parts[0].name == "char" for each in taken)

    def _implicit_functions(self, owner: Type) -> tuple[list[Declaration], list[Declaration]]:
        """Return a class's public constructors and conversion functions that can convert implicitly."""
        if owner.name not in self._implicit:
            found = self._scopes.symbol_of(owner)
            members = self._scopes.members_of(found) if found and found.kind in CLASS_KINDS else []
            barred = {"explicit", "deleted"}
            usable = [
                m for m in members if m.access == "public" and barred.isdisjoint(m.declaration.specifiers)
            ]
            made = [m for m in usable if m.is_constructor and 1 in argument_counts(m.declaration)]
            turned = [m for m in usable if m.is_conversion]
            self._implicit[owner.name] = [*map(self._meanings.of, made)], [*map(self._meanings.of, turned)]
        return self._implicit[owner.name]

    def doubt(self, old: Type, new: Type, *, is_direct: bool = True) -> str:
        """Say why `old` might convert to `new` though it seems not to, or return nothing if it surely can't.

        `is_direct` is false behind a pointer and among template arguments, where no constructor can help.
        """
        old, new = old.referred.unqualified, new.referred.unqualified
        if is_same_type(_innermost(old), _innermost(new)):
            return ""
        if (old.form, old.name) == (new.form, new.name) and old.form != "member":
            pairs = zip(old.parts, new.parts, strict=True) if len(old.parts) == len(new.parts) else []
            doubts = [self.doubt(a, b, is_direct=False) for a, b in pairs if not is_same_type(a, b)]
            if doubts and all(doubts):
                return doubts[0]
            if old.form != "name" or not is_direct:
                return ""
        if are_same_on_some_platforms(old, new):
            return f"{old.name} and {new.name} are the same type on some platforms"
        counts = {len(each.parts[0].parts) for each in (old, new) if each.parts}
        if old.name == new.name == "std::function" and len(counts) == 1:
            return "a std::function takes whatever can be called like it"
        unknown = self._doubt_of(new, is_direct) or self._doubt_of(old, is_direct)
        return unknown or (self._doubt_of_templates(old, new) if is_direct else "")

    def _doubt_of_templates(self, given: Type, wanted: Type) -> str:
        """Say which type has a constructor or a conversion function whose template may fit the other."""
        makers, turners = self._implicit_functions(wanted)[0], self._implicit_functions(given)[1]
        ways = [(wanted, (made.parameters or ())[0].type, given) for made in makers if made.template]
        ways += [(given, made.type or VOID, wanted) for made in turners if made.template]
        for owner, pattern, other in ways:
            end = pattern.referred
            is_site_class = end.form == "name" and end.name.startswith("::")
            bases = self._scopes.ancestors(other.name[2:]) if other.name.startswith("::") else []
            if not is_site_class or end.name in (other.name, *(f"::{base.name}" for base in bases)):
                return f"{_shown(owner)} converts through a template"
        return ""

    def _doubt_of(self, whole: Type, is_direct: bool) -> str:
        """Say what is unknown about one type, or return nothing if all its conversions are known."""
        named = _innermost(whole)
        is_direct &= named == whole
        shown = _shown(named)
        if named.form in ("()", "::*", "...") or _TEMPLATE_PARAMETER.fullmatch(named.name):
            return ""
        if named.form == "value":
            return "" if named.name.lstrip("-").isdecimal() else f"the value of {shown} is unknown"
        if named.form == "member" or named.name[:1] in "$^?" or named.name in ("auto", "decltype"):
            return f"{shown} can't be worked out"
        if not named.name.startswith("::"):
            is_known = is_well_known(named) or named.name.startswith("nameless_")
            return "" if is_known else f"the site does not say what {shown} is"
        if is_direct and not (
            self._scopes.is_c or self._scopes.symbol_of(named) or self._older.symbol_of(named)
        ):
            return f"the site does not say what {shown} is"
        return ""


def _shown(named: Type) -> str:
    return _TEMPLATE_PARAMETER.sub("T", type_text(named).replace("< ::", "< ").removeprefix("::"))


def _innermost(whole: Type) -> Type:
    """Return the type at the end of all pointers, references and arrays."""
    while whole.form in ("*", "&", "&&", "[]", "...") and whole.parts:
        whole = whole.parts[0]
    return whole.unqualified


def _fits(given: Type, pattern: Type) -> bool:
    """Tell whether a type is the same as another, once that one's template parameters are deduced."""
    if is_deduced(pattern) or is_same_type(given, pattern):
        return True
    if given._replace(parts=()) != pattern._replace(parts=()) or not pattern.parts:
        return False
    ends_in_pack = pattern.parts[-1].form == "..."
    wanted = pattern.parts[:-1] if ends_in_pack else pattern.parts
    # The standard library's templates have defaults that are not written here, and they are deduced too.
    has_defaults = given.name.startswith("std::") and all(map(is_deduced, wanted[len(given.parts) :]))
    is_long_enough = len(given.parts) >= len(wanted) or has_defaults
    is_as_long = is_long_enough and (ends_in_pack or len(given.parts) <= len(wanted))
    return is_as_long and all(map(_fits, given.parts, wanted))
