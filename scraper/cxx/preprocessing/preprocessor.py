"""Goes through the directives of one file: it collects macros and includes, and chooses the code to read.

Every branch of an `#if` that a current compiler may take is read, one after the other. That is impossible if
the branches hold parts of one declaration. Then only the usual compiler's branch is read, and the others are
passed on as unread.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scraper.cxx.lexer import tokens_of
from scraper.cxx.preprocessing.condition_texts import condition_texts, negated
from scraper.cxx.preprocessing.conditions import ALL_COMPILERS, CXX_COMPILERS, outcome_of
from scraper.cxx.preprocessing.directives import (
    Alternative,
    Conditional,
    Directive,
    Item,
    Text,
    code_in,
    include_guard,
    tree_of,
)
from scraper.cxx.preprocessing.macros import Expander, Macro, MacroLookup, parse_macro
from scraper.cxx.words import looks_like_macro

_CXX_ENDINGS = (".hpp", ".hh", ".hxx", ".h++", ".ipp", ".tpp", ".tcc", ".txx", ".cpp", ".cc", ".cxx")
_CXX_WORD = re.compile(r"\b(?:namespace|template|class)\b")
_ASKS_FOR_CXX = re.compile(r"(?:def\s++|defined[\s(]*+)__cplusplus")
_HEADER_NAME = re.compile(r'\s*+(?:"([^"]++)"|<([^>]++)>)')
# These directives change no declaration.
_HARMLESS = re.compile(
    r"$|warning|line|ident|pragma\s++(?:once|warning|message|mark|(?:end)?region|(?:push|pop)_macro"
    r"|(?:GCC|clang)\s++(?:diagnostic|system_header|warning)|(?:nv_)?diag)"
)
_ENDS_WITH_MACRO = re.compile(r"\b_*+[A-Z][A-Z\d_]++\s*+(?:\([^;{}]*\))?$")
_PRAGMA_ONCE = re.compile(r"#\s*+pragma\s++once")
_IS_CXX = "defined(__cplusplus)"


class Branch(NamedTuple):
    """The place of some code among a file's `#if`s.

    `condition` has all that must hold for a compiler to see the code, except what holds for every compiler.
    `compilers` is the set of current compilers that may see it, and `is_usual` says that the usual one does.
    """

    condition: tuple[str, ...] = ()
    is_usual: bool = True
    compilers: int = ALL_COMPILERS


class Segment(NamedTuple):
    """A stretch of text that starts on this line. Unless `is_read`, it can't be read as declarations."""

    text: str
    line: int
    branch: Branch
    is_read: bool = True


class Included(NamedTuple):
    """One `#include`. `is_angled` says that the name is in angle brackets.

    `is_usual` says that the usual compiler sees it, and `is_certain` that every compiler does.
    """

    name: str
    is_angled: bool
    is_usual: bool = True
    is_certain: bool = True
    line: int = 0


class Definition(NamedTuple):
    """A macro, with the place of its `#define`."""

    macro: Macro
    line: int
    branch: Branch


class Preprocessor:
    """The directives of one file. `code` has no comments, and `outside` gives the macros of other files.

    `includes`, `definitions` and `macros` fill up while `segments` is being read. At the end `definitions`
    has what the file offers to its users, and `macros` has the definition that counts for each name.
    """

    def __init__(self, code: str, file: str, outside: MacroLookup) -> None:
        self._code, self._file, self._outside = code, file, outside
        self._tree = tree_of(code)
        self._guard, self._guard_name = include_guard(self._tree)
        self._last_text, self._open_brackets = "", 0
        self._in_effect: dict[str, Macro | None] = {}
        self.includes: list[Included] = []
        self.definitions: dict[str, list[Definition]] = {}
        self.macros: dict[str, Macro] = {}
        self.other_names: list[str] = []  # These are the names for which `outside` was asked.

    @property
    def is_read_once(self) -> bool:
        """Tell whether the file has an include guard or `#pragma once`."""
        return self._guard is not None or _PRAGMA_ONCE.search(self._code) is not None

    def macro(self, name: str) -> Macro | None:
        """Return the definition that a name has at this point, be it only in a branch for other compilers."""
        try:
            return self._in_effect[name]
        except KeyError:
            if not name.isidentifier():
                return self._in_effect.setdefault(name, None)
            self.other_names.append(name)
            found = self._outside(name)
            return self._in_effect.setdefault(name, found if found and _applies(found) else None)

    def segments(self) -> Iterator[Segment]:
        """Yield the file's code in order. Compilers of C don't count for a file that is plainly C++."""
        is_cxx = (
            self._file.endswith(_CXX_ENDINGS) or _CXX_WORD.search(self._code)
        ) and not _ASKS_FOR_CXX.search(self._code)
        return self._walk(self._tree, Branch(compilers=CXX_COMPILERS if is_cxx else ALL_COMPILERS), True)

    def _walk(self, items: list[Item], branch: Branch, is_read: bool) -> Iterator[Segment]:
        for item in items:
            if isinstance(item, Text):
                if is_read:
                    self._last_text = item.text
                    self._open_brackets = _open_brackets(item.text, self._open_brackets)
                yield Segment(item.text, item.line, branch, is_read)
            elif isinstance(item, Directive):
                if not self._is_understood(item, branch):
                    yield Segment(f"#{item.word} {item.argument}", item.line, branch, False)
            elif item is self._guard:
                yield from self._walk(item.alternatives[0].items, branch, is_read)
            else:
                yield from self._conditional(item, branch, is_read)

    def _conditional(self, conditional: Conditional, outer: Branch, is_read: bool) -> Iterator[Segment]:
        live = list(self._live_branches(conditional, outer))
        is_between = not self._open_brackets and _ends_declaration(self._last_text, ";{}:,)")
        are_whole = is_between and all(_is_whole(code_in(one.items), len(live)) for one, _, _ in live)
        for alternative, branch, is_chosen in live:
            if not are_whole and branch.condition not in (outer.condition, (*outer.condition, _IS_CXX)):
                yield Segment("#if", alternative.directive.line, branch, False)
            yield from self._walk(alternative.items, branch, is_read and (are_whole or is_chosen))

    def _live_branches(
        self, conditional: Conditional, outer: Branch
    ) -> Iterator[tuple[Alternative, Branch, bool]]:
        """Yield each branch that a current compiler may take, and whether the usual one would take it."""
        left, earlier, is_decided = outer.compilers, outer.condition, False
        for alternative in conditional.alternatives:
            condition = alternative.condition or ("1",)
            is_true, true_for, false_for = outcome_of(condition, self.macro)
            if compilers := left & ~false_for:
                is_certain = not left & ~true_for
                is_chosen = (is_true or is_certain) and not is_decided
                own = () if is_certain else condition_texts(condition)
                yield alternative, Branch(earlier + own, outer.is_usual and is_chosen, compilers), is_chosen
                earlier += (negated(own),)
                is_decided |= is_chosen
            left &= ~true_for

    def _is_understood(self, directive: Directive, branch: Branch) -> bool:
        """Act on a directive that is not a part of an `#if`, and tell whether that accounts for all of it."""
        word, argument, line = directive
        if word == "define" and (macro := parse_macro(argument)):
            self._define(
                macro._replace(is_usual=branch.is_usual, is_certain=not branch.condition), line, branch
            )
            return True
        if word == "undef":
            return self._undefine(argument.strip(), branch)
        if word in ("include", "include_next", "import"):
            named = _HEADER_NAME.match(argument)
            named = named or _HEADER_NAME.match("".join(Expander(self.macro).all_of(tokens_of(argument))))
            if named:
                name = named[1] or named[2]
                self.includes.append(
                    Included(name, bool(named[2]), branch.is_usual, not branch.condition, line)
                )
            # An include in a class or an enum brings declarations into it, which only the reader can tell.
            return False
        return _HARMLESS.match(f"{word}{argument}".strip()) is not None

    def _define(self, macro: Macro, line: int, branch: Branch) -> None:
        if macro.name != self._guard_name:
            self.definitions.setdefault(macro.name, []).append(Definition(macro, line, branch))
        if before := self.macro(macro.name):
            kept = macro if macro.is_usual else before
            macro = kept._replace(
                is_certain=macro.is_certain, deprecates=macro.deprecates or before.deprecates
            )
        if _applies(macro):
            self.macros[macro.name] = self._in_effect[macro.name] = macro

    def _undefine(self, name: str, branch: Branch) -> bool:
        """Forget a macro, and tell whether this file had defined it."""
        definitions, conditions = self.definitions.get(name, []), set(branch.condition)
        self.definitions[name] = [one for one in definitions if not conditions <= set(one.branch.condition)]
        before = self.macro(name)
        if branch.is_usual or (before and not before.is_usual):
            self.macros.pop(name, None)
            self._in_effect[name] = None
        elif before:
            self.macros[name] = self._in_effect[name] = before._replace(is_certain=False)
        return bool(definitions)


def _applies(macro: Macro) -> bool:
    """Tell whether to expand a macro. One such as `inline` or `min` that the usual compiler lacks is not."""
    return macro.is_usual or looks_like_macro(macro.name)


def _open_brackets(text: str, before: int) -> int:
    """Return how many round brackets are open after this text, given how many were before it."""
    start = max(text.rfind(";"), text.rfind("{")) + 1
    return max((0 if start else before) + text.count("(", start) - text.count(")", start), 0)


def _ends_declaration(text: str, signs: str) -> bool:
    end = text[-300:].rstrip()
    return end[-1:] in signs or _ENDS_WITH_MACRO.search(end) is not None


def _is_whole(code: str, branches: int) -> bool:
    """Tell whether one of so many branches holds only whole declarations, or values of an enum."""
    code = code.strip()
    if code.startswith((":", "{", ",")) or code.count("{") != code.count("}"):
        return False
    is_last_value = branches == 1 and re.fullmatch(r"[^;(){}]*,\s*+\w++(?:\s*+=[^;(){}]*+)?", code)
    return bool(is_last_value) or (
        _ends_declaration(code, ";},") and not (branches > 1 and code.isidentifier())
    )
