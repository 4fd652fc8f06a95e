"""The implicit conversions of C and C++, between types as `meaning` writes them."""

import re

from scraper.changes.rules.meaning import Meanings, is_same_type
from scraper.changes.rules.scopes import is_constructor
from scraper.cxx.declarations import declaration_of
from scraper.model.declaration import VOID, Declaration, Type
from scraper.model.members import CLASS_KINDS

_ARITHMETIC = re.compile(
    r"(?:(?:unsigned|signed|short|long|int|char|bool|float|double) ?)++"
    r"|(?:u?int(?:_fast|_least)?\d++|u?int(?:ptr|max)|s?size|ptrdiff|off|time|wchar|char\d++)_t|std::streamsize"
)
_DEDUCED = re.compile(r"\$\d++|auto")
_STRINGS = ("std::string", "std::string_view", "std::filesystem::path")
_MOVE_ONLY = re.compile(r"std::(?:unique_ptr|unique_lock|j?thread|future|promise|[io]?f?(?:string)?stream)")
_FIXED = re.compile(r"std::(?:\w*mutex|atomic\w*|condition_variable\w*|once_flag|lock_guard)")
_CONTAINER = re.compile(r"std::(?:vector|array|deque|list|\w*map|\w*set|optional|pair|tuple|queue|stack)")


def is_standard_uncopyable(held: Type) -> bool:
    """Whether it is one of the standard library's types that can't be copied, or a container of them."""
    if _CONTAINER.fullmatch(held.name) or held.form == "[]":
        return any(map(is_standard_uncopyable, held.parts))
    return bool(_MOVE_ONLY.fullmatch(held.name)) or is_standard_immovable(held)


def is_standard_immovable(held: Type) -> bool:
    return bool(_FIXED.fullmatch(held.name))


def is_deduced(taken: Type) -> bool:
    """Whether it is a function template's own parameter, or `auto`."""
    return bool(_DEDUCED.fullmatch(taken.name))


def is_text(given: Type) -> bool:
    return given.name in _STRINGS or (given.form == "*" and given.parts[0].name == "char")


class Conversions:
    """Works out which types convert implicitly to which, given the declarations of the newer site."""

    def __init__(self, meanings: Meanings) -> None:
        self._meanings = meanings
        self._scopes = meanings.scopes

    def is_number(self, given: Type) -> bool:
        """Whether any number converts to it. In C, enums are such types."""
        return bool(_ARITHMETIC.fullmatch(given.name)) or (self._scopes.is_c and self._is_plain_enum(given))

    def gives_number(self, given: Type) -> bool:
        return self.is_number(given) or self._is_plain_enum(given)

    def _is_plain_enum(self, given: Type) -> bool:
        found = self._scopes.symbol_of(given)
        return found is not None and found.kind == "enum" and "strong" not in declaration_of(found).specifiers

    def takes(self, new: Type, old: Type) -> bool:
        """Whether a parameter of the type `new` takes the arguments that one of the type `old` took."""
        if new.form == "...":
            return not new.parts or self.takes(
                new.parts[0], old.parts[0] if old.form == "..." and old.parts else old
            )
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
        return self.converts(given, taken) or self._constructs(given.unqualified, taken.unqualified)

    def gives(self, new: Type, old: Type) -> bool:
        """Whether a result of the type `new` serves where one of the type `old` did."""
        if old == VOID:
            return True
        if old.form == "&" and not old.referred.const:
            return new.form == "&" and self._binds(new.referred, old.referred)
        if new.form == "&" and old.form != "&" and not self._can_be_copied(new.referred):
            return False
        if is_standard_uncopyable(new.referred) and not is_standard_uncopyable(old.referred):
            return False
        return self.converts(new.referred, old.referred)

    def converts(self, given: Type, wanted: Type) -> bool:
        """Tell whether one type converts to another by the language's rules, or as a smart pointer does."""
        given, wanted = given.unqualified, wanted.unqualified
        if self._binds(given, wanted) or (self.gives_number(given) and self.is_number(wanted)):
            return True
        pointers = (given.form, wanted.form) in (("*", "*"), ("[]", "*")) or (given.name, wanted.name) in (
            ("std::unique_ptr", "std::unique_ptr"),
            ("std::unique_ptr", "std::shared_ptr"),
            ("std::shared_ptr", "std::shared_ptr"),
        )
        if not pointers or not given.parts or not wanted.parts:
            return False
        if wanted.parts[0].unqualified == VOID and given.parts[0].form != "()":
            return wanted.parts[0].const >= given.parts[0].const
        if given.parts[0].form == wanted.parts[0].form == "*" and not self._scopes.is_c:
            inner, outer = given.parts[0].parts[0], wanted.parts[0].parts[0]
            if wanted.parts[0].const and outer.const and is_same_type(inner.unqualified, outer.unqualified):
                return True
        return self._binds(given.parts[0], wanted.parts[0])

    def _binds(self, given: Type, wanted: Type) -> bool:
        """Whether a reference or a pointer to `wanted` can refer to a `given`."""
        if is_deduced(wanted):
            return True
        if given.const > wanted.const or given.volatile > wanted.volatile:
            return False
        if is_same_type(given.unqualified, wanted.unqualified):
            return True
        if (
            given.name == wanted.name
            and given.form == wanted.form
            and len(given.parts) == len(wanted.parts) > 0
        ):
            return all(
                is_deduced(b) or is_same_type(a, b) for a, b in zip(given.parts, wanted.parts, strict=True)
            )
        ancestors = self._scopes.ancestors(given.name[2:]) if given.name.startswith("::") else []
        return any(a.name == wanted.name.removeprefix("::") and a.access == "public" for a in ancestors)

    def _can_be_copied(self, held: Type) -> bool:
        found = self._scopes.symbol_of(held)
        members = self._scopes.members_of(found) if found else []
        deleted = (m for m in members if is_constructor(m) and "deleted" in declaration_of(m).specifiers)
        taken = (p.type for member in deleted for p in self._meanings.of(member).parameters or ())
        return not is_standard_uncopyable(held) and not any(
            t.form == "&" and t.referred.name == held.name for t in taken
        )

    def _constructs(self, given: Type, wanted: Type) -> bool:
        """Tell whether one type converts to another through a constructor or a conversion function."""
        first = wanted.parts[0] if wanted.parts else VOID
        if wanted.name in _STRINGS:
            return is_text(given) and given.name not in _STRINGS[1:]
        if wanted.name == "std::optional":
            return self.converts(given, first)
        if wanted.name == "std::function":
            return given.form == "*" and is_same_type(given.parts[0], first)
        if wanted.name == "std::span":
            is_array = given.name in ("std::vector", "std::array") and bool(given.parts)
            return is_array and first.const and is_same_type(given.parts[0], first.unqualified)
        if given.name in _STRINGS:  # A literal would need two conversions.
            return False
        for made in self._implicit(wanted, wanted.name.rpartition("::")[2]):
            if made.parameters and all(other.is_optional for other in made.parameters[1:]):
                taken = made.parameters[0].type.referred
                if taken.name.startswith("^") and wanted.parts:
                    taken = wanted.parts[0]
                if not is_deduced(taken) and self.converts(given, taken):
                    return True
        return any(
            made.type and self.converts(made.type.referred, wanted)
            for made in self._implicit(given, "operator ")
        )

    def _implicit(self, owner: Type, name: str) -> list[Declaration]:
        """The class's public functions whose names start so, and that are neither explicit nor deleted."""
        found = self._scopes.symbol_of(owner)
        members = self._scopes.members.get(owner.name[2:], []) if found and found.kind in CLASS_KINDS else []
        named = (
            m for m in members if m.own_name == name or (name[-1] == " " and m.own_name.startswith(name))
        )
        meant = (self._meanings.of(member) for member in named if member.access == "public")
        return [declaration for declaration in meant if not {"explicit", "deleted"} & declaration.specifiers]
