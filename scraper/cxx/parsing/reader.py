"""Reads all that one C or C++ file declares, scope by scope. The bodies of functions are skipped."""

import posixpath
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from scraper.cxx.brackets import group_end
from scraper.cxx.lexer import line_breaks_in, tokens_of
from scraper.cxx.parsing.cursor import NotUnderstoodError
from scraper.cxx.parsing.heads import default_access, enum_value, namespaces, type_head
from scraper.cxx.parsing.members import declared_by
from scraper.cxx.parsing.nameless import in_order, nameless_name, with_order, without_nameless_type
from scraper.cxx.parsing.shapes import (
    LONGEST_STATEMENT,
    has_open_angle,
    has_type_head,
    lone_macro_end,
    opens_value,
    prototype_macro_start,
)
from scraper.cxx.parsing.statements import C_LINKAGE, Scope, StatementParser, macro_symbol
from scraper.cxx.parsing.stream import Statement, Stream
from scraper.cxx.preprocessing.macros import Macro, MacroLookup
from scraper.cxx.preprocessing.preprocessor import Branch, Included, Preprocessor
from scraper.cxx.qualified_names import bare_name, qualified
from scraper.cxx.words import CLASS_KEYS, looks_like_attribute
from scraper.model.declaration import Declaration
from scraper.model.members import Symbol, UnreadCode, access_among

_DEEPEST = 50
_DEEPEST_TYPE = 40


class Reading(NamedTuple):
    """What one file declares and includes. `unread` has all its other code, except the bodies of functions.

    `macros` has the definitions that a file which includes it gets. `other_names` has, joined by spaces, each
    name that would have been expanded or tested if another file had defined it as a macro. `scopes` has, by
    its line, the class or namespace in which an `#include` stands. `is_read_once` says that the file has a
    guard.
    """

    symbols: list[Symbol]
    unread: list[UnreadCode]
    includes: list[Included]
    macros: dict[str, Macro]
    other_names: str
    scopes: dict[int, Scope]
    is_read_once: bool


def read_code(
    code: str, file: str = "", outside: MacroLookup = lambda name: None, scope: Scope | None = None
) -> Reading:
    """Read text that has no comments. `outside` gives the macros that other files define for it.

    `scope` is the class or namespace into which the file is included, if any.

    >>> [symbol.signature for symbol in read_code("#define API extern\\nAPI int open(char*path);").symbols]
    ['int open(char *path)', '#define API extern']
    """
    preprocessor, scope = Preprocessor(code, file, outside), scope or Scope()
    reader = _Reader(Stream(preprocessor), file)
    while reader.block(scope, 0):
        reader.note_unread(["}"], reader.stream.line, scope, Branch())
    macros = [macro_symbol(one) for definitions in preprocessor.definitions.values() for one in definitions]
    return Reading(
        reader.symbols + macros,
        reader.unread,
        preprocessor.includes,
        preprocessor.macros,
        " ".join(preprocessor.other_names),
        reader.scopes,
        preprocessor.is_read_once,
    )


class _Reader:
    def __init__(self, stream: Stream, file: str) -> None:
        self.stream, self._file = stream, file
        self.symbols: list[Symbol] = []
        self.unread: list[UnreadCode] = []
        self.scopes: dict[int, Scope] = {}

    def note_unread(self, tokens: list[str], line: int, scope: Scope, branch: Branch) -> None:
        self.unread.append(UnreadCode(self._file, line, scope.name, tuple(tokens), branch.condition))

    def block(self, scope: Scope, depth: int) -> bool:
        """Read the statements up to a closing brace. Return False if the file ends first."""
        usual = scope  # A label in a branch for other compilers does not count for the usual one.
        while True:
            statement = self._next_statement(scope)
            current = usual if statement.branch.is_usual else scope
            if statement.end == ":":
                scope = self._after_label(statement, scope)
                usual = scope if statement.branch.is_usual else usual
            elif statement.end == "{":
                self._braced(statement, current, depth)
            else:
                self._declare(statement, current, declared_by)
            if statement.end in ("}", ""):
                return statement.end == "}"

    def _next_statement(self, scope: Scope) -> Statement:
        statement = self.stream.read(Statement())
        while statement.end == "{" and opens_value(statement.tokens):
            statement.add(self.stream.value_in_braces(), self.stream.line)
            self.stream.read(statement)
        self._take_unread_segments(scope, is_in_type=bool(scope.class_name))
        while end := lone_macro_end(statement.tokens, scope.class_name):
            self.note_unread(statement.tokens[:end], statement.lines[0], scope, statement.branch)
            statement.drop(0, end)
        if start := prototype_macro_start(statement.tokens):
            statement.drop(len(statement.tokens) - 1, len(statement.tokens))
            statement.drop(start, start + 2)
        return statement

    def _take_unread_segments(self, scope: Scope, *, is_in_type: bool) -> None:
        """Note the directives and branches that were passed. An ordinary `#include` needs no note."""
        for text, line, branch, _ in self.stream.unread:
            is_include = text.startswith("#include")
            if is_include and scope.name and is_in_type == bool(scope.class_name):
                self.scopes[line] = scope
            if is_in_type or branch.condition or not is_include:
                line += line_breaks_in(text[: len(text) - len(text.lstrip())])
                self.note_unread(list(tokens_of(text)), line, scope, branch)
        self.stream.unread.clear()

    def _after_label(self, statement: Statement, scope: Scope) -> Scope:
        """Return the scope after a label such as `public:`. Any macro in or before the label is unread."""
        tokens = statement.tokens
        label = tokens[-2:] if tokens[-1].lower().endswith("slots") else tokens[-1:]
        if macros := tokens[: -len(label)] + [word for word in label if word.isupper()]:
            self.note_unread(macros, statement.lines[0], scope, statement.branch)
        return scope._replace(access=access_among(" ".join(label).lower()))

    def _declare(
        self, statement: Statement, scope: Scope, parse: Callable[[StatementParser], list[Symbol]]
    ) -> list[Symbol]:
        """Add and return what `parse` finds in a statement. If it fails, note the statement as unread."""
        found = _parsed(statement, scope, parse) if statement.tokens else []
        if found is None:
            attributes = [token for attribute in statement.attributes for token in attribute]
            self.note_unread(attributes + statement.tokens, statement.lines[0], scope, statement.branch)
        self.symbols += found or ()
        return found or []

    def _braced(self, statement: Statement, scope: Scope, depth: int) -> None:
        tokens = statement.tokens
        if depth < _DEEPEST and "namespace" in tokens and "(" not in tokens[: tokens.index("namespace")]:
            self.block(self._namespace(statement, scope), depth + 1)
        elif depth < _DEEPEST and (
            tokens == ["export"] or (tokens[-2:-1] == ["extern"] and '"' in tokens[-1])
        ):
            word = " ".join(tokens[-2:])
            kept = scope.specifiers - {C_LINKAGE, 'extern "C++"'} if word != "export" else scope.specifiers
            self.block(scope._replace(specifiers=kept | {word}), depth + 1)
        elif depth < _DEEPEST and (head := _type_head(statement, scope)):
            self._type(statement, head, scope, depth)
        else:
            self.stream.skip_body()
            if tokens[:1] != ["catch"]:
                self._declare(statement, scope, lambda parser: declared_by(parser, has_body=True))

    def _namespace(self, statement: Statement, scope: Scope) -> Scope:
        """Add the namespaces that a statement opens, and return the innermost."""
        opened = self._declare(statement, scope, namespaces)
        if not opened:
            name = qualified(scope.name, f"anonymous_namespace{{{posixpath.basename(self._file)}}}")
            declaration = Declaration(specifiers=frozenset({"anonymous"}))
            symbol = Symbol(name, scope.name, "namespace", f"namespace {bare_name(name)}", "public", "", None)
            opened = [replace(symbol, documented=False, line=statement.lines[0], declaration=declaration)]
            self.symbols += opened
        exported = opened[-1].declaration.specifiers & {"export"}
        return scope._replace(name=opened[-1].name, specifiers=scope.specifiers | exported)

    def _type(self, statement: Statement, head: Symbol, scope: Scope, depth: int) -> None:
        """Read a class or an enum after its opening brace, and the variables or typedefs after its end."""
        start = len(self.symbols)
        name = head.name or scope.name
        if head.kind == "enum":
            self._enum_values(Scope(name, "", scope.access))
        else:
            access = default_access(head.kind) if head.name else scope.access
            self.block(Scope(name, bare_name(head.name) or "(nameless)", access), depth + 1)
        members, self.symbols[start:] = self.symbols[start:], []
        rest = self.stream.read(Statement(), (";",))
        head = _with_marks_after(head, rest, is_typedef="typedef" in statement.tokens)
        declared = self._declarators(statement, head, rest, scope) if rest.tokens else []
        if not head.name:
            head, members, declared = without_nameless_type(head, members, declared)
        self.symbols[start:] = [head] * bool(head.name) + with_order(members, head.name or None) + declared
        statement.end = rest.end

    def _declarators(self, statement: Statement, head: Symbol, rest: Statement, scope: Scope) -> list[Symbol]:
        """Parse the names after the closing brace of a type, as in `struct A {} a, *b;`."""
        lead = statement.tokens[: statement.tokens.index(head.kind)]
        lead = [token for token in lead if token.islower()] + [
            head.kind,
            bare_name(head.name) or nameless_name(head),
        ]
        rest.tokens[:0], rest.lines[:0] = lead, rest.lines[:1] * len(lead)
        return self._declare(rest, scope, lambda parser: declared_by(parser, is_after_type=True))

    def _enum_values(self, scope: Scope) -> None:
        values: list[Symbol] = []
        while True:
            statement = self.stream.read(Statement(), (",",))
            while statement.end == "," and has_open_angle(statement.tokens) and "::" in statement.tokens:
                statement.add([","], self.stream.line)
                self.stream.read(statement, (",",))
            self._take_unread_segments(scope, is_in_type=True)
            values += self._declare(statement, scope, lambda parser: [enum_value(parser)])
            if statement.end != ",":
                self.symbols[len(self.symbols) - len(values) :] = in_order(values)
                return


def _parsed(
    statement: Statement, scope: Scope, parse: Callable[[StatementParser], list[Symbol]]
) -> list[Symbol] | None:
    """Return what `parse` finds in a statement, or None if that is not understood or is absurdly long."""
    if len(statement.tokens) >= LONGEST_STATEMENT:
        return None
    try:
        symbols = parse(StatementParser(statement, scope))
    except (NotUnderstoodError, RecursionError):
        return None
    is_too_deep = len(statement.tokens) > _DEEPEST_TYPE and any(map(_is_too_deep, symbols))
    return None if is_too_deep else symbols


def _is_too_deep(symbol: Symbol) -> bool:
    types = symbol.declaration.types
    for _ in range(_DEEPEST_TYPE):
        types = [part for each in types for part in each.parts]
        if not types:
            return False
    return True


def _type_head(statement: Statement, scope: Scope) -> Symbol | None:
    """Return the class or enum that a statement defines, or None if its brace opens a function's body."""
    if CLASS_KEYS.isdisjoint(statement.tokens) or not has_type_head(statement.tokens):
        return None
    found = _parsed(statement, scope, lambda parser: [type_head(parser, set())])
    return found[0] if found else None


def _with_marks_after(head: Symbol, rest: Statement, *, is_typedef: bool) -> Symbol:
    """Move the attributes and macros after a type's closing brace from `rest` to the type."""
    macros = []
    while rest.tokens and looks_like_attribute(rest.tokens[0]):
        end = group_end(rest.tokens, 1) if rest.tokens[1:2] == ["("] else 1
        if is_typedef and rest.tokens[end : end + 1] in ([], [","]):
            break
        macros.append(tuple(rest.tokens[:end]))
        rest.drop(0, end)
    if not macros and not rest.attributes:
        return head
    was = head.declaration
    attributes = tuple(sorted({*was.attributes, *rest.attributes}))
    return replace(head, declaration=was._replace(attributes=attributes, macros=(*was.macros, *macros)))
