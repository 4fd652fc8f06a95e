"""Reads which names some code mentions, and what it may be doing with each.

The code is not parsed. Each answer errs on the side of a use, since a change must never be dropped wrongly.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

from scraper.changes.records import Place
from scraper.cxx.brackets import CLOSERS, OPENERS, group_end
from scraper.cxx.lexer import is_word, tokens_with_lines
from scraper.cxx.preprocessing.directives import Conditional, Item, Text, tree_of
from scraper.cxx.preprocessing.macros import parse_macro
from scraper.cxx.words import looks_like_macro
from scraper.model.members import Symbol

# Code with one of these words can construct a class without naming it.
_MAKES_UNNAMED = frozenset(
    {"decltype", "typeof", "__typeof__", "__auto_type", "template", "try_emplace", "emplace"}
    | {"emplace_back", "emplace_front", "emplace_hint", "emplace_after"}
)
_DIRECTIVES_WITH_NAMES = ("define", "if", "ifdef", "ifndef", "elif", "elifdef", "elifndef", "pragma")
_PLAIN_VARIABLES = re.compile(r"(?:\w++(?: \[[^\]]*+\])*+(?:(?: =)? \{(?: 0)? \})?(?: , |$))++")
_LONGEST_LOOK = 2000  # No question about one token reads more of the tokens around it.


class Use(IntEnum):
    """How much code does with a type. Each level includes those before it."""

    NONE = 0
    PART = 1  # It is the type of a field, and so is copied and destroyed with its class.
    HELD = 2  # The code has a value of it, or a pointer to one.
    DEFAULTED = 3  # The code may construct it without arguments.
    MADE = 4  # The code may construct it from any arguments.
    DERIVED = 5  # The code may derive from it.


class Mention(NamedTuple):
    """One occurrence of a name. `source` is its place, or the library's macro or declaration that has it.

    - `form` is `member` after `.` or `->`, `qualified` after `::`, and `any` where a macro may add either.
    - `qualifier` is the word before the `::`.
    - `counts` has how many arguments follow. It is None if that is not known, or if none follow.
    - `use` is what the code may be doing if the name is a type's.
    """

    source: Place | Symbol
    form: Literal["bare", "member", "qualified", "any"] = "any"
    qualifier: str = ""
    counts: range | None = None
    use: Use = Use.MADE


class Mentions:
    """The names in some tokens, and what else the tokens show.

    `sources` has the source of each token, and `is_macro` knows the names of macros.

    - `makes_unnamed` says that the code may construct or take apart a class which it does not name, as
      `f({1, 2})` does.
    - `bases` has the words in its lists of base classes, and `aliases` those that may stand for another type.
    - `pasted` has the words beside a `##`, and `macro_arguments` those that are given to macros.
    """

    def __init__(
        self, tokens: Sequence[str], sources: Sequence[Place | Symbol], is_macro: Callable[[str], bool]
    ) -> None:
        self.by_name: dict[str, list[Mention]] = defaultdict(list)
        self.makes_unnamed = not _MAKES_UNNAMED.isdisjoint(tokens)
        self.bases: set[str] = set()
        self.aliases = {"decltype"}
        self.pasted: set[str] = set()
        self.macro_arguments: dict[str, list[Place | Symbol]] = defaultdict(list)
        self._tokens = tokens = ["", "", "", *tokens, ";", ";", ";"]
        self._is_defined = is_macro
        self._class_end = macro_end = typed_list_end = 0
        for at, source in enumerate(sources, 3):
            token = tokens[at]
            if token == "{" and at >= typed_list_end:
                if self._is_list_of_named_type(at):
                    typed_list_end = self._end(at)
                else:
                    self.makes_unnamed |= tokens[at - 1] in ("(", ",", "[", "=", "return", "co_return")
            elif (
                token == "["
                and "auto" in tokens[at - 3 : at]
                and tokens[at - 1] in ("auto", "const", "&", "&&")
            ):
                self.makes_unnamed = True
            elif token == "##":
                self.pasted.update([tokens[at - 1], tokens[at + 1]])
            elif at < macro_end and token.isalnum() and not is_word(token):
                self.macro_arguments[token].append(source)
            elif is_word(token):
                self._note_declaration(at)
                self.by_name[token].append(self._mention(at, source, is_in_macro=at < macro_end))
                if at < macro_end:
                    self.macro_arguments[token].append(source)
                elif tokens[at + 1] == "(" and self._is_macro(token):
                    macro_end = self._end(at + 1)

    def _is_macro(self, word: str) -> bool:
        return word == "offsetof" or looks_like_macro(word) or self._is_defined(word)

    def _end(self, start: int) -> int:
        """Return the position after the group that opens at `start`, or after a `<` that compares."""
        return start + group_end(self._tokens[start - 1 : start + _LONGEST_LOOK], 1) - 1

    def _is_list_of_named_type(self, at: int) -> bool:
        """Tell whether a `{` begins the value in `T x = {`, where the type is spelt out."""
        before = re.sub(r"\[[^\[\]]*+\]|\*|\bconst\b", "", " ".join(self._tokens[max(at - 40, 0) : at]))
        kind, name, sign = ["", "", "", *before.split()][-3:]
        is_typed = (is_word(kind) and kind not in ("else", "do", "return")) or kind == ">"
        return sign == "=" and is_word(name) and is_typed

    def _note_declaration(self, at: int) -> None:
        """Collect the bases or the aliases that the keyword at this position introduces."""
        tokens, word = self._tokens, self._tokens[at]
        if word in ("typename", "using") or (word == "class" and tokens[at - 1] in ("<", ",", ">")):
            self.aliases.add(tokens[at + 1 + (tokens[at + 1] == "...")])
        elif word == "typedef":
            self.aliases.add(_up_to(tokens[at : at + _LONGEST_LOOK], ";")[-1])
        if word in ("class", "struct", "union") and tokens[at - 1] != "enum":
            head = _up_to(tokens[at : at + _LONGEST_LOOK], ";", "{")
            if tokens[at + len(head)] == "{" and head[-1] not in ("=", ")") and at >= self._class_end:
                self._class_end = group_end(tokens, at + len(head))
            self.bases.update(filter(is_word, head[head.index(":") :]) if ":" in head else ())

    def _mention(self, at: int, source: Place | Symbol, *, is_in_macro: bool) -> Mention:
        tokens = self._tokens
        before = at - 1 - (tokens[at - 1] in ("template", "~"))
        after = self._end(at + 1) if tokens[at + 1] == "<" else at + 1
        counts = self._counts(after) if tokens[after] == "(" else None
        if tokens[before] in (".", "->"):
            # A name after `->` may also be a function's trailing result type.
            is_doubtful = tokens[before] == "->" and tokens[before - 1] in (")", "const", "noexcept", "]")
            return Mention(source, "any" if is_doubtful else "member", "", counts, Use.HELD)
        is_defaulted = at >= self._class_end and self._is_plain_variable(at, after)
        use = Use.HELD if self._is_only_held(after) else Use.DEFAULTED if is_defaulted else Use.MADE
        if tokens[before] == "::":
            return Mention(source, "qualified", tokens[before - 1], counts, use)
        return Mention(source, "any" if is_in_macro else "bare", "", counts, use)

    def _is_only_held(self, after: int) -> bool:
        """Tell whether what follows a type's name constructs nothing, as in `T &t` and `T t = make();`."""
        tokens = self._tokens
        after += tokens[after] == "const"
        if tokens[after] in ("::", "*", "&", "&&") and tokens[after + 2 : after + 4] != ["=", "{"]:
            return True
        if not is_word(tokens[after]) or tokens[after + 1] not in ("=", ")", ":"):
            return False
        if tokens[after + 1] != "=":
            return True
        value = _outside_brackets(_up_to(tokens[after + 2 : after + _LONGEST_LOOK], ";"))
        return tokens[after + 2] != "{" and "," not in value

    def _is_plain_variable(self, at: int, after: int) -> bool:
        """Tell whether a type declares variables without arguments, as in `T a, b[2];` and `T a{};`."""
        tokens = self._tokens
        if tokens[at - 2 : at] == ["sizeof", "("]:
            return True
        statement = _up_to(tokens[max(at - 40, 0) : at][::-1], ";", "{", "}")
        rest = " ".join(_up_to(tokens[after : after + 100], ";"))
        return "typedef" not in statement and _PLAIN_VARIABLES.fullmatch(rest) is not None

    def _counts(self, start: int) -> range | None:
        """Return how many arguments may stand in the round brackets at `start`."""
        inside = self._tokens[start + 1 : self._end(start) - 1]
        if inside in ([], ["void"]):
            return range(1)
        outer = _outside_brackets(inside)
        if (
            len(inside) > _LONGEST_LOOK - 4
            or "..." in outer
            or any(map(self._is_macro, filter(is_word, outer)))
        ):
            return None
        # A comma after a `<` may separate the arguments of a template.
        sure = _up_to(outer, "<")
        return range(sure.count(",") + 1, outer.count(",") + 2)


def _up_to(tokens: list[str], *ends: str) -> list[str]:
    return tokens[: next((at for at, token in enumerate(tokens) if token in ends), len(tokens))]


def _outside_brackets(tokens: list[str]) -> list[str]:
    outer, depth = [], 0
    for token in tokens:
        depth += (token in OPENERS) - (token in CLOSERS)
        if depth <= 0:
            outer.append(token)
    return outer


def mentions_in_file(code: str, shown: str, is_macro: Callable[[str], bool]) -> Mentions:
    """Read the text of a file without comments, with all its branches but those under `#if 0`."""
    macro_words: set[str] = set()
    numbered = list(_tokens_in(tree_of(code), macro_words))
    places = {line: Place(shown, line) for line in {line for _, line in numbered}}
    mentions = Mentions([token for token, _ in numbered], [places[line] for _, line in numbered], is_macro)
    mentions.aliases |= macro_words
    return mentions


def _tokens_in(items: list[Item], macro_words: set[str]) -> Iterator[tuple[str, int]]:
    """Yield each token with its line. The names and parameters of macros are added to `macro_words`."""
    for item in items:
        if isinstance(item, Text):
            yield from tokens_with_lines(item.text, item.line)
        elif isinstance(item, Conditional):
            for branch in (each for each in item.alternatives if each.condition != ("0",)):
                yield from _tokens_in([branch.directive, *branch.items], macro_words)
        elif item.word in _DIRECTIVES_WITH_NAMES:
            numbered = list(tokens_with_lines(item.argument, item.line))
            if item.word == "define" and (macro := parse_macro(item.argument)):
                macro_words.update([macro.name, *(macro.parameters or ())])
            yield from numbered
