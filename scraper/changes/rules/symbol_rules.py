"""Defines the rules for classes and members."""

from scraper.changes.records import Level
from scraper.changes.rule import Rule

_BREAKING = {
    "symbol-removed": "A class, member, concept or macro is gone, and nothing else answers to its name.",
    "kind-changed": "The name now stands for another kind of thing, such as a function for a field.",
    "access-narrowed": "It is now protected or private.",
    "export-removed": "Its module no longer exports it.",
    "parameter-added": "There is a new parameter without a default.",
    "parameter-removed": "A parameter is gone.",
    "parameter-type-changed": "A parameter has a type to which the old arguments do not convert.",
    "default-removed": "A parameter lost its default.",
    "return-type-changed": "The result does not convert to the old type.",
    "type-changed": "A variable or an alias has another type, or a variable is now `const`.",
    "qualifier-narrowed": "A member function lost `const`, or can be called on fewer objects in another way.",
    "static-removed": "A member now needs an object.",
    "constexpr-removed": "It can no longer be used in a constant expression, or only there.",
    "explicit-added": "A constructor or a conversion is now `explicit`.",
    "function-deleted": "A function is now deleted, or a new deleted one takes calls that compiled.",
    "virtual-removed": "A function can no longer be overridden.",
    "virtual-signature-changed": "Overrides no longer match: a parameter, `const` or `noexcept` changed.",
    "pure-virtual-added": "Derived classes have one more function to implement.",
    "final-added": "A class or a virtual function is now `final`.",
    "overload-ambiguous": "A new overload, or a namesake in a second base, makes old calls ambiguous.",
    "inherited-member-hidden": "A new member hides one of a base class.",
    "base-removed": "A class no longer derives from a base.",
    "base-narrowed": "A base is now protected or private.",
    "default-constructor-lost": "A class can't be made without arguments, as after its first constructor.",
    "copy-lost": "A class can no longer be copied, moved or assigned.",
    "destructor-lost": "A class can no longer be destroyed by its users.",
    "aggregate-lost": "A struct can no longer be made from a list of its fields.",
    "template-parameters-changed": "The old template arguments no longer fit.",
    "constraint-added": "A template or a concept asks more of its arguments.",
    "enum-value-changed": "An enum value is given another number.",
    "enum-now-scoped": "An `enum` is now an `enum class`.",
}
_RISKY = {
    "signature-compatible": "Calls still compile, but the function's type and so its address changed.",
    "type-convertible": "A variable, an alias or an enum has another type, which converts to the old one.",
    "overload-replaced": "A function is gone, and another one takes its calls.",
    "overload-added": "A new overload may make some calls ambiguous, or take them over.",
    "parameters-reordered": "Parameters of one type swapped places, so old calls compile and mean otherwise.",
    "noexcept-removed": "A function may now throw.",
    "kind-compatible": "It is another kind of thing that is used the same way, as a macro for a function.",
    "fields-reordered": "An aggregate's fields have other places in a list that initializes it.",
    "enum-renumbered": "An insertion or a removal gives other numbers to the values after it.",
    "enum-sentinel-changed": "A value that marks an enum's end, such as `Last` or `COUNT`, has moved.",
    "base-changed": "A base is virtual or no longer so, has other arguments, or was only a helper.",
    "specialization-removed": "A specialization is gone, and its template takes over.",
    "constraint-changed": "A constraint is written otherwise, and may ask more.",
    "header-changed": "It moved to a header that the old one does not include.",
    "still-in-listing": "The pages lost it or show it otherwise, but its source still declares it.",
    "not-comparable": "The pages can't settle it: a declaration can't be parsed, or needs what they lack.",
}
_SAFE = {
    "symbol-added": "A class, member, concept or macro is new.",
    "deprecated": "It is newly deprecated.",
    "deprecation-withdrawn": "It is no longer deprecated.",
    "still-offered": "It is no longer declared here, but a base, an alias or the compiler provides it.",
    "respelt": "The declaration is written otherwise, and means the same.",
    "parameter-renamed": "A parameter of a function, a macro or a template has another name.",
    "default-changed": "A default is added, or has another value.",
    "value-changed": "A variable or a macro has another value.",
    "specifier-changed": "A specifier such as `override` came or went, and all uses still compile.",
    "access-widened": "It is now protected or public.",
    "base-added": "A class has a new base, or one that is more accessible.",
    "template-widened": "A template or a concept takes all the arguments that it took, and more.",
    "inline-namespace-changed": "An inline namespace, which callers do not spell, has another name.",
    "not-for-callers": "It is private, deleted or an include guard, so no caller could use it.",
    "source-file-only": "It is declared only in a source file.",
}
_BY_LEVEL: dict[Level, dict[str, str]] = {"breaking": _BREAKING, "risky": _RISKY, "safe": _SAFE}

# The worst level comes first.
RULES = {
    rule: Rule(rule, level, meaning) for level, rules in _BY_LEVEL.items() for rule, meaning in rules.items()
}
