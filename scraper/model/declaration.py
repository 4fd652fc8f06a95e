"""Defines the records for a C or C++ declaration that has been parsed into its parts."""

from typing import Literal, NamedTuple

Form = Literal["name", "member", "value", "*", "::*", "&", "&&", "[]", "()", "..."]
Tokens = tuple[str, ...]


class Type(NamedTuple):
    """A C or C++ type, as a tree. What `name` and `parts` hold depends on its `form`.

    | form             | example      | name           | parts                           |
    | `name`           | `a::B<int>`  | `a::B`         | the template arguments          |
    | `member`         | `B<int>::C`  | `C`            | `B<int>`, then C's arguments    |
    | `value`          | `N + 1`      | its tokens     |                                 |
    | `*`, `&`, `&&`   | `int *`      |                | what it refers to               |
    | `::*`            | `int B::*`   |                | the member's type and its class |
    | `[]`             | `int[3]`     |                | the element and the size        |
    | `()`             | `int(char)`  | its qualifiers | the result, then the parameters |
    | `...`            | `T...`       |                | the pattern; none for C's `...` |

    A built-in type has one name: `long unsigned int` is `unsigned long`.
    """

    form: Form
    name: str = ""
    parts: tuple["Type", ...] = ()
    const: bool = False
    volatile: bool = False

    @property
    def unqualified(self) -> "Type":
        """Return this type without its outermost `const` and `volatile`."""
        return Type(self.form, self.name, self.parts)

    @property
    def referred(self) -> "Type":
        """Return the type that a reference refers to. A type that is no reference is returned as it is."""
        return self.parts[0] if self.form in ("&", "&&") else self


class Parameter(NamedTuple):
    """A parameter of a function, a macro or a template. A template's `class T` has the type `typename`."""

    type: Type
    name: str = ""
    default: Tokens = ()

    @property
    def is_optional(self) -> bool:
        """Tell whether a caller may leave this parameter out: it has a default or is variadic."""
        return bool(self.default) or self.type.form == "..."


class Declaration(NamedTuple):
    """A member's signature, template and specifiers, parsed into their parts.

    - `type` is a variable's type, a function's result, the target of an alias or an enum's underlying type.
    - `parameters` and `template` are None if the declaration has no such list.
    - `specifiers` has words such as `static`, `pure` and `deleted`, and a function's qualifiers, such as
      `const`, `&` and `noexcept`.
    - `constraints` are the conditions of its `requires` clauses, which must all hold.
    - `value` is an initializer, a macro's text or a concept's definition, and `width` is a bit-field's width.
    - `macros` are the unexpanded macros that stand around the declaration.

    If the signature could not be parsed, `unparsed` has its tokens and only `specifiers` can be relied on.
    """

    type: Type | None = None
    parameters: tuple[Parameter, ...] | None = None
    specifiers: frozenset[str] = frozenset()
    template: tuple[Parameter, ...] | None = None
    constraints: tuple[Tokens, ...] = ()
    value: Tokens = ()
    width: Tokens = ()
    macros: tuple[Tokens, ...] = ()
    unparsed: Tokens = ()


TYPENAME = Type("name", "typename")
VOID = Type("name", "void")
