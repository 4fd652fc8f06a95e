"""Defines the records for what a source file declares, defines and includes."""

from typing import Literal, NamedTuple

from msgspec import Struct

from scraper.model.members import Access, BaseClass, Kind

DeclaredKind = Kind | Literal["using"]


class Declared(Struct, array_like=True, gc=False):
    """One declaration as the source has it. The fields that `Member` has too mean the same.

    The kind `using` is for `using Base::name`. `annotations` are its attributes, and the macros around it
    with their arguments. `is_conditional` says that it is in a branch of `#if` that is not taken while no
    macro is defined. `file` is empty until the declarations of a whole site are put together.
    """

    name: str
    scope: str
    kind: DeclaredKind
    signature: str
    access: Access = "public"
    specifiers: tuple[str, ...] = ()
    bases: tuple[BaseClass, ...] | None = None
    template: str | None = None
    annotations: tuple[str, ...] = ()
    follows: str | None = None
    has_body: bool = False
    is_conditional: bool = False
    file: str = ""


class Macro(NamedTuple):
    """A `#define`. `parameters` is what stands between its brackets."""

    name: str
    parameters: str
    replacement: str


class Outline(Struct, array_like=True):
    """The declarations, macros and includes of one source file.

    `includes` are the files that are included while no macro is defined, without quotes or brackets.
    """

    declarations: list[Declared] = []
    macros: list[Macro] = []
    includes: list[str] = []
