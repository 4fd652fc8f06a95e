"""Parses the start that all statements share, such as `template<...>`, and makes their symbols."""

from typing import Any, NamedTuple

from scraper.cxx.brackets import conjuncts, outermost
from scraper.cxx.deprecation import deprecation_message
from scraper.cxx.lexer import is_word
from scraper.cxx.parsing.cursor import NotUnderstoodError
from scraper.cxx.parsing.declarators import (
    Parser,
    template_parameters,
)
from scraper.cxx.parsing.stream import Statement
from scraper.cxx.preprocessing.preprocessor import Definition
from scraper.cxx.qualified_names import qualified
from scraper.cxx.spacing import spaced
from scraper.cxx.words import CLASS_KEYS, looks_like_macro
from scraper.model.declaration import TYPENAME, Declaration, Parameter, Tokens, Type
from scraper.model.members import Access, BaseClass, Kind, Symbol

C_LINKAGE = 'extern "C"'
_JOINS_CONSTRAINTS = ("requires", "&&", "||", "and", "or", "::", "!")
# A row of `members.jsonl` has these of a declaration's specifiers.
SHOWN_SPECIFIERS = frozenset(
    {
        "const",
        "consteval",
        "constexpr",
        "constinit",
        "default",
        "deleted",
        "explicit",
        "export",
        "extern",
        "final",
    }
    | {"inline", "mutable", "noexcept", "override", "pure", "static", "strong", "thread_local", "virtual"}
    | {"volatile"}
)
LONGEST_SHOWN_VALUE = 100


class Scope(NamedTuple):
    """The place of a statement: its qualified scope, the class around it, and its access.

    `specifiers` come from the blocks around it, such as `extern "C" {`.
    """

    name: str = ""
    class_name: str = ""
    access: Access = "public"
    specifiers: frozenset[str] = frozenset()


class StatementParser:
    """One statement that is being parsed. Making it parses the macros and `template<...>` at its start.

    `members.py` and `heads.py` parse the rest. All raise `NotUnderstoodError` for what is no declaration.
    """

    def __init__(self, statement: Statement, scope: Scope) -> None:
        self._statement, self.scope = statement, scope
        self.parser = parser = Parser(statement.tokens, scope.class_name)
        self.template: tuple[Parameter, ...] | None = None
        self._template_text = ""
        self._heads = 0
        self._constraints: list[Tokens] = []
        while looks_like_macro(parser.token) and self._precedes_keyword():
            parser.skip_macro()
        if parser.take("export"):
            parser.specifiers.add("export")
        self._template_heads()
        while looks_like_macro(parser.token) and self._precedes_keyword():
            parser.skip_macro()

    def _precedes_keyword(self) -> bool:
        """Tell whether only macros stand between here and a word that starts a statement, such as `using`."""
        tokens = (token for _, token in outermost(self.parser.tokens, self.parser.at))
        first = next((token for token in tokens if token != "(" and not looks_like_macro(token)), "")
        return first in ("template", "using", "namespace", "concept", "export", "static_assert")

    def _template_heads(self) -> None:
        parser = self.parser
        while parser.tokens[parser.at : parser.at + 2] == ("template", "<"):
            parser.at += 1
            tokens, self._heads = parser.group(), self._heads + 1
            self.template, self._template_text = template_parameters(tokens), f"template<{spaced(tokens)}>"
            if parser.token == "requires":
                self.require(self._leading_constraint())

    def _leading_constraint(self) -> Tokens:
        """Move past a `requires` clause. It ends at the first word that no operator joins to it."""
        parser, start = self.parser, self.parser.at + 1
        for place, token in outermost(parser.tokens, start):
            is_joined = token in _JOINS_CONSTRAINTS or parser.tokens[place - 1] in _JOINS_CONSTRAINTS
            if not token or ((is_word(token) or token == "~") and not is_joined):
                parser.at = place
                return parser.tokens[start:place]
        raise NotUnderstoodError

    def enter(self, qualifier: Tokens) -> None:
        """Move into a class or namespace that qualifies the name, as `List<T>` in `List<T>::Node`."""
        if self.template and qualifier[-1] == ">":
            self._heads -= 1
            if not self._heads:  # The template parameters were those of the outer class.
                self.template, self._template_text = None, ""
            if all(is_word(token) or token in (",", "...") for token in qualifier[2:-1]):
                qualifier = qualifier[:1]
        self.scope = self.scope._replace(name=qualified(self.scope.name, spaced(qualifier)))

    def require(self, constraint: Tokens) -> None:
        """Add the condition of a `requires` clause to the statement."""
        self._constraints += conjuncts(constraint)
        self._template_text = f"{self._template_text} requires {spaced(constraint)}".lstrip()

    def symbol(
        self,
        name: str,
        place: int,
        kind: Kind,
        signature: str,
        specifiers: set[str],
        written_bases: tuple[BaseClass, ...] | None = None,
        /,
        **fields: Any,
    ) -> Symbol:
        """Make the symbol whose name is at this position. `fields` are those of its `Declaration`."""
        parser, statement, scope = self.parser, self._statement, self.scope
        specifiers |= (parser.specifiers | scope.specifiers) - CLASS_KEYS - {"typedef", "friend"}
        if not CLASS_KEYS.isdisjoint(parser.specifiers):
            specifiers.add("tagged")
        if kind not in ("function", "variable") or self.template is not None or 'extern "C++"' in specifiers:
            specifiers -= {C_LINKAGE, 'extern "C++"'}
        marks = [*statement.attributes, *statement.inner_attributes, *parser.remarks]
        declaration = Declaration(
            specifiers=frozenset(specifiers),
            template=self.template,
            constraints=tuple(dict.fromkeys(self._constraints)),
            attributes=tuple(sorted({*marks})),
            macros=tuple(parser.macros),
            condition=statement.branch.condition,
            is_usual=statement.branch.is_usual,
            **fields,
        )
        shown = {*specifiers & SHOWN_SPECIFIERS}
        shown.update("nodiscard" for attribute in statement.attributes if "nodiscard" in attribute)
        has_head = self._template_text.startswith("template") and written_bases is None
        return Symbol(
            qualified(scope.name, name) if name else "",
            scope.name,
            kind,
            f"{self._template_text.partition(' requires ')[0]} {signature}" if has_head else signature,
            "public" if kind == "friend" else scope.access,
            "",
            None,
            specifiers=tuple(sorted(shown)),
            bases=written_bases,
            template=self._template_text or None,
            deprecated=deprecation_message([*statement.attributes, *parser.macros]),
            documented=False,
            line=statement.lines[min(place, len(statement.lines) - 1)],
            declaration=declaration,
        )


def macro_symbol(definition: Definition) -> Symbol:
    """Return the symbol for a `#define`."""
    macro, line, branch = definition
    parameters, signature = None, f"#define {macro.name}"
    if macro.parameters is not None:
        parameters = tuple(
            Parameter(Type("...") if p.endswith("...") else TYPENAME, p) for p in macro.parameters
        )
        signature += f"({', '.join(macro.parameters)})"
    elif len(text := spaced(macro.replacement[:LONGEST_SHOWN_VALUE])) < LONGEST_SHOWN_VALUE:
        signature = f"{signature} {text}".rstrip()
    declaration = Declaration(
        parameters=parameters, value=macro.replacement, condition=branch.condition, is_usual=branch.is_usual
    )
    fields: dict[str, Any] = {"specifiers": (), "documented": False, "line": line, "declaration": declaration}
    return Symbol(macro.name, "", "define", signature, "public", "", None, **fields)
