"""Splits a file's text at its preprocessor directives, into a tree with a node for each `#if`."""

import re
from typing import NamedTuple

from scraper.cxx.lexer import SOFT_BREAK, line_breaks_in, tokens_of
from scraper.model.declaration import Tokens

_DIRECTIVE = re.compile(rf"\n([ \t{SOFT_BREAK}]*+)#[ \t]*+(\w*+)([^\n]*+)")
_GUARD_NAME = re.compile(r"_(?:H|HH|HPP|HXX|INCLUDED|GUARD)(?:_|$)", re.IGNORECASE)
_DEEPEST = 60


class Text(NamedTuple):
    """A stretch of code between two directives, which starts on this line."""

    text: str
    line: int


class Directive(NamedTuple):
    """One directive: `#define A 1` has the word `define` and the argument `A 1`."""

    word: str
    argument: str
    line: int


class Alternative(NamedTuple):
    """One branch of an `#if`, with the directive that opens it."""

    directive: Directive
    items: list["Item"]

    @property
    def condition(self) -> Tokens:
        """Return the branch's own condition as an `#if` would have it. That of `#else` is empty."""
        word, tokens = self.directive.word, tokens_of(self.directive.argument)
        if word.endswith("def"):
            return ("!",) * word.endswith("ndef") + ("defined", "(", *tokens[:1], ")")
        return () if word == "else" else tokens or ("0",)


class Conditional(NamedTuple):
    """Everything from an `#if` to its `#endif`."""

    alternatives: list[Alternative]


Item = Text | Directive | Conditional


def tree_of(code: str) -> list[Item]:
    """Return the code and the directives of text that has no comments.

    A directive that belongs to no `#if`, such as a stray `#endif`, stays a plain `Directive`.
    """
    top: list[Item] = []
    open_ones: list[Conditional] = []
    first, *rest = _DIRECTIVE.split("\n" + code)
    line = line_breaks_in(first)
    if first.strip():
        top.append(Text(first, 0))
    items = top
    for indent, word, argument, following in zip(*[iter(rest)] * 4, strict=True):
        line += 1 + indent.count(SOFT_BREAK)
        directive = Directive(word, argument, line)
        if word in ("if", "ifdef", "ifndef") and len(open_ones) < _DEEPEST:
            open_ones.append(Conditional([Alternative(directive, [])]))
            items.append(open_ones[-1])
        elif word in ("elif", "elifdef", "elifndef", "else") and open_ones:
            open_ones[-1].alternatives.append(Alternative(directive, []))
        elif word == "endif" and open_ones:
            open_ones.pop()
        else:
            items.append(directive)
        items = open_ones[-1].alternatives[-1].items if open_ones else top
        line += argument.count(SOFT_BREAK)
        if following.strip():
            items.append(Text(following, line))
        line += line_breaks_in(following)
    return top


def include_guard(tree: list[Item]) -> tuple[Conditional | None, str]:
    """Return the `#ifndef` that keeps a file from being read twice, with the name that it tests."""
    is_after_code = False
    for item in tree:
        is_after_code |= isinstance(item, Text)
        if isinstance(item, Conditional) and len(item.alternatives) == 1:
            condition, inside = item.alternatives[0].condition, item.alternatives[0].items
            name = condition[2:][condition[2:3] == ("(",) :][:1]
            if condition[:2] != ("!", "defined") or len(condition) > 5 or (len(inside) < 2 and len(tree) > 1):
                continue
            defined = (
                tokens_of(i.argument) for i in inside if isinstance(i, Directive) and i.word == "define"
            )
            if not name or (is_after_code and not _GUARD_NAME.search(name[0])):
                continue
            if any(tokens in (name, (*name, "1"), name * 2) for tokens in defined):
                return item, name[0]
    return None, ""


def code_in(items: list[Item]) -> str:
    """Return the code among these items, with the first branch of each `#if` that is not `#if 0`."""
    parts = []
    for item in items:
        if isinstance(item, Text):
            parts.append(item.text)
        elif isinstance(item, Conditional):
            parts.append(
                next((code_in(one.items) for one in item.alternatives if one.condition != ("0",)), "")
            )
    return "".join(parts)
