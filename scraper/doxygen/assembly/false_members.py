"""Finds the false members that Doxygen makes of an unexpanded macro, and the declarations that they hide.

For example, Doxygen reads `API(int) open(int a, int b);` as a function `API` and a variable `b`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import cast

from msgspec.structs import replace

from scraper.cxx.code import is_c_family
from scraper.cxx.declared import Declared
from scraper.cxx.parameters import parameters_of, parameters_text
from scraper.cxx.qualified_names import bare_name, qualified, split_scope
from scraper.cxx.spacing import squeezed
from scraper.cxx.tokens import is_macro_name, words_in
from scraper.doxygen.assembly.signature_choice import is_unbalanced, words_before
from scraper.model.members import CLASS_KINDS, Kind, Member

_NAME = re.compile(r"operator[^\w(]++|~?\w++")
_FORWARD_DECLARATION = re.compile(r"(class|struct|union) (\w++) \w++")
WITH_MEMBERS = CLASS_KINDS | {"enum"}


def _calls(declared: Declared) -> list[str]:
    """Return the macros with arguments around a declaration. These are what Doxygen misreads."""
    return [text for text in declared.annotations if text[-1] == ")"]


def _macro_names(annotations: Iterable[str]) -> list[str]:
    return [text.partition("(")[0] for text in annotations]


def _names_without_inline_namespaces(listed: list[Declared]) -> Iterator[str]:
    inline = {d.name for d in listed if d.kind == "namespace" and "inline" in d.specifiers}
    for declared in listed if inline else ():
        scope = declared.scope
        while scope in inline:
            scope = split_scope(scope)[0]
            yield qualified(scope, split_scope(declared.name)[1])


class FalseMembers:
    """Recognises the members that Doxygen invents when it misreads a macro, and restores the real ones."""

    def __init__(self, listed: list[Declared], macros: set[str]) -> None:
        self._macros = macros
        # These pair a scope with each macro around a declaration, and with such a function's parameters.
        self._macro_words: set[tuple[str, str]] = set()
        self._parameter_names: set[tuple[str, str]] = set()
        self._call_counts: Counter[str] = Counter()
        self._imported = {declared.name for declared in listed if declared.kind == "using"}
        self._in_inline_namespaces = set(_names_without_inline_namespaces(listed))
        for declared in (declared for declared in listed if declared.annotations):
            scope, names = squeezed(declared.scope), _macro_names(declared.annotations)
            words = [word for word in names if word in macros or is_macro_name(word)]
            if calls := _calls(declared):
                self._call_counts.update(calls)
                # Doxygen names `using Old MACRO("Use New instead") =` after a word of the message.
                words += words_in(" ".join(calls)) if declared.kind == "typedef" else []
                names = [*parameters_of(declared.signature, declared.name).names, "const"]
                self._parameter_names.update((scope, name) for name in names)
            self._macro_words.update((scope, word) for word in words)
        self._dropped_scopes: set[str] = set()
        self._rows: dict[tuple[str, str], list[Member]] = defaultdict(list)

    def is_macro_in(self, scope: str, name: str) -> bool:
        return (squeezed(scope), name) in self._macro_words

    def is_forward_declaration(self, symbol: Member) -> bool:
        """Tell whether a supposed variable is really a forward declaration, such as `class EXPORT Name;`."""
        found = _FORWARD_DECLARATION.fullmatch(symbol.signature) if symbol.kind == "variable" else None
        return bool(found and is_macro_name(found[2]) and (found[2] in self._macros or found[1] == "class"))

    def rejects(self, symbol: Member) -> bool:
        """Tell whether to drop a member that was not found in the source code, as a misread macro or a copy.

        Ask about a class before its members.
        """
        if not self._is_copy(symbol) and symbol.scope not in self._dropped_scopes:
            if not self._is_false_member(symbol):
                return False
            self.note(symbol)
        if symbol.kind in WITH_MEMBERS:
            self._dropped_scopes.add(symbol.name)
        return True

    def note(self, symbol: Member) -> None:
        """Remember a member that Doxygen misread, since a name in it may be a declaration that it missed."""
        for word in {symbol.own_name, *_NAME.findall(symbol.signature)}:
            self._rows[squeezed(symbol.scope), word].append(symbol)

    def _is_copy(self, symbol: Member) -> bool:
        """Tell whether Doxygen lists this member a second time because of `using` or an inline namespace."""
        is_imported = symbol.kind in CLASS_KINDS and symbol.name in self._imported
        return is_imported or symbol.name in self._in_inline_namespaces

    def _is_false_member(self, symbol: Member) -> bool:
        if symbol.kind in ("define", "namespace") or not is_c_family(symbol.file or ""):
            return False
        scope, name = squeezed(symbol.scope), symbol.own_name
        if symbol.kind == "enumvalue":
            return (scope, name) in self._macro_words and (name in self._macros or "(" in symbol.signature)
        if (scope, name) in self._macro_words or is_unbalanced(symbol.signature):
            return True
        if symbol.signature.startswith("explicit(") and name == "explicit":  # Its condition is no parameter.
            return True
        if symbol.kind not in ("function", "variable") or name == bare_name(symbol.scope):  # A constructor.
            return False
        if symbol.kind == "variable" and (scope, name) in self._parameter_names:
            return True
        is_defined, looks_like_macro = name in self._macros, is_macro_name(name)
        if words_before(symbol.signature, name):
            return is_defined and looks_like_macro
        # It has no type. That is usual in other languages, which a symbol with no file may be in.
        return is_defined or (looks_like_macro if symbol.kind == "function" else bool(symbol.file))

    def restored(
        self, listed: list[Declared], is_lost: Callable[[Declared], bool], classes: dict[str, Member]
    ) -> Iterator[tuple[Member, Declared]]:
        """Yield a member, with its declaration, for each declaration that Doxygen missed because of a macro.

        `classes` has the site's classes and enums by name.
        """
        restored_scopes: dict[str, Member] = {}
        before: Declared | None = None
        for declared in listed:
            previous, before = before, None
            if declared.kind in ("using", "namespace") or not is_lost(declared):
                continue
            # Where a macro stands for `struct`, even the listing reads as a variable named after another.
            if declared.kind == "variable" and self.is_macro_in(*split_scope(declared.name)):
                continue
            own_row = self._own_row(declared)
            row = (
                own_row
                or restored_scopes.get(declared.scope)
                or self._evidence_for(declared, previous, classes)
            )
            if row:
                before = declared
                if declared.kind in WITH_MEMBERS:
                    restored_scopes[declared.name] = row
                # Outside a class, Doxygen makes one member of all that start with the same macro call.
                is_repeated = any(self._call_counts[call] > 1 for call in _calls(declared))
                is_merged = is_repeated and declared.scope not in classes
                yield _symbol_of(declared, row, is_described=bool(own_row) and not is_merged), declared

    def _own_row(self, declared: Declared) -> Member | None:
        """Return the member that Doxygen made by misreading this declaration, or None.

        In that member's signature, the declaration's name is followed by its parameters or its macro.
        """
        name = split_scope(declared.name)[1]
        rows = self._rows.get((squeezed(declared.scope), name), ())
        if not rows or (declared.is_conditional and not _calls(declared)):
            return None
        written = squeezed(parameters_text(declared.signature, name))
        for row in rows:
            shown = squeezed(parameters_text(row.signature, name))
            if shown and written and (written.startswith(shown) or shown.startswith(written)):
                return row
            if not shown and words_in(row.signature.partition(name)[2])[:1] == [row.own_name]:
                return row if row.own_name in _macro_names(declared.annotations) else None
        return None

    def _evidence_for(
        self, declared: Declared, previous: Declared | None, classes: dict[str, Member]
    ) -> Member | None:
        """Return a member which shows that Doxygen missed this declaration because of a macro, or None.

        That is a member that Doxygen invented from one of the declaration's macros. In a class, Doxygen may
        leave none and may skip the next member too, so the class itself is returned.
        """
        if declared.is_conditional:
            return None
        follows_macro_call = previous and previous.scope == declared.scope and _calls(previous)
        if declared.scope in classes and (_calls(declared) or follows_macro_call):
            return classes[declared.scope]
        names = _macro_names(declared.annotations if declared.kind in WITH_MEMBERS else _calls(declared))
        scope = squeezed(declared.scope)
        return next((rows[0] for name in names if (rows := self._rows.get((scope, name)))), None)


def _symbol_of(declared: Declared, row: Member, *, is_described: bool) -> Member:
    """Return a member for a declaration that Doxygen missed, on the same page as the member `row`.

    With `is_described` it also gets the anchor and the description of `row`.
    """
    kind = cast(Kind, declared.kind)
    symbol = Member(declared.name, declared.scope, kind, declared.signature, declared.access, row.page, None)
    if is_described:
        return replace(symbol, anchor=row.anchor, brief=row.brief, doc=row.doc, deprecated=row.deprecated)
    return symbol
