"""Defines the records for a C or C++ declaration that has been parsed into its parts."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

Form = Literal["name", "member", "value", "*", "::*", "&", "&&", "[]", "()", "..."]
Tokens = tuple[str, ...]
Access = Literal["public", "protected", "private"]

# This is the `holder` of each field of an anonymous union but the first.
SHARED_PLACE = "|"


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

    def walk(self) -> Iterator["Type"]:
        """Yield this type and all the types within it."""
        yield self
        for part in self.parts:
            yield from part.walk()


class Parameter(NamedTuple):
    """A parameter of a function, a macro or a template. A template's `class T` has the type `typename`.

    It `is_tagged` if its type is written with a keyword, as in `struct A`.
    """

    type: Type
    name: str = ""
    default: Tokens = ()
    is_tagged: bool = False

    @property
    def is_optional(self) -> bool:
        """Tell whether a caller may leave this parameter out: it has a default or is variadic."""
        return bool(self.default) or self.type.form == "..."


class Base(NamedTuple):
    """A direct base of a class. `access` and `virtual` are None if the site does not tell them."""

    type: Type
    access: Access | None
    virtual: bool | None


class Declaration(NamedTuple):
    """All that the code says of one declared name, in its parts and with the project's macros expanded.

    - `type` is a variable's type, a function's result, the target of an alias or an enum's underlying type.
      For `using a::b` it is `a`.
    - `parameters` and `template` are None if the declaration has no such list. `arguments` are the template
      arguments of a specialization.
    - `specifiers` has words such as `static`, `pure`, `const`, `&`, `noexcept` and `extern "C"`. A function
      with a body is `defined`, `class A;` is `forward`, a type such as `struct A` is `tagged`, and a
      namespace without a name is `anonymous`. A type that only a typedef names is `untagged`. A free function
      with `()` and not `(void)` is `unprototyped`, as in C.
    - `constraints` are the conditions of its `requires` clauses, which must all hold.
    - `value` is an initializer, a macro's text or a concept's definition, and `width` is a bit-field's width.
    - `attributes` also has conditional specifiers, such as `noexcept(N > 0)`.
    - `macros` are the macros in it that the project does not define.
    - `condition` has all that its `#if`s require. `is_usual` says that a current GCC on Linux sees it.
    - `holder` is set for a field of a nameless struct or union. It names the variable of that type.

    If a signature on a page could not be parsed, `unparsed` has its tokens.
    """

    type: Type | None = None
    parameters: tuple[Parameter, ...] | None = None
    specifiers: frozenset[str] = frozenset()
    template: tuple[Parameter, ...] | None = None
    arguments: tuple[Type, ...] = ()
    constraints: tuple[Tokens, ...] = ()
    bases: tuple[Base, ...] | None = None
    value: Tokens = ()
    width: Tokens = ()
    attributes: tuple[Tokens, ...] = ()
    macros: tuple[Tokens, ...] = ()
    condition: tuple[str, ...] = ()
    is_usual: bool = True
    holder: str = ""
    unparsed: Tokens = ()

    @property
    def types(self) -> list[Type]:
        """Return all the types that are written in it."""
        parameters = (parameter.type for parameter in (*(self.parameters or ()), *(self.template or ())))
        bases = (base.type for base in self.bases or ())
        return [*filter(None, [self.type]), *parameters, *self.arguments, *bases]


TYPENAME = Type("name", "typename")
VOID = Type("name", "void")
