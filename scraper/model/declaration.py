"""What a declaration says, whichever way it is spelt."""

from typing import Literal, NamedTuple

Form = Literal["name", "member", "value", "*", "::*", "&", "&&", "[]", "()", "..."]
Tokens = tuple[str, ...]


class Type(NamedTuple):
    """A type as a tree. What `name` and `parts` hold depends on its `form`.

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
        """Without its outermost `const` and `volatile`."""
        return Type(self.form, self.name, self.parts)

    @property
    def referred(self) -> "Type":
        """What a reference refers to; any other type itself."""
        return self.parts[0] if self.form in ("&", "&&") else self


class Parameter(NamedTuple):
    """A parameter of a function, a macro or a template. A template's `class T` has the type `typename`."""

    type: Type
    name: str = ""
    default: Tokens = ()

    @property
    def is_optional(self) -> bool:
        return bool(self.default) or self.type.form == "..."


class Declaration(NamedTuple):
    """A symbol's signature, template and specifiers in their parts.

    `type` is that of a variable, a function's result, what an alias names or what underlies an enum.
    `parameters` and `template` are None where there is no such list. `specifiers` has words such as `static`,
    `pure` and `deleted`, and a function's qualifiers: `const`, `&`, `noexcept`. `value` is an initializer, a
    macro's text or a concept's definition, and `width` is a bit-field's. `constraints` must all hold.
    `macros` are those that stand around the declaration, unexpanded.

    Where it could not be parsed, `unparsed` has its tokens and only `specifiers` can be relied on.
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
