"""Prepares source text for parsing, by taking out its comments, literals and preprocessor directives."""

import re
from typing import NamedTuple

from scraper.cxx.declared import Macro, Outline

_ENDINGS = frozenset(
    "h hh hpp hxx h++ cuh inl ipp tpp tcc txx inc c cc cpp cxx c++ cu cl ixx cppm ccm cxxm c++m m mm".split()  # noqa: SIM905
)
_COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*+
      | /\*(?s:.*?)(?:\*/|\Z)
      | "(?<=R")([^\s()\\"]{0,16})\((?s:.*?)(?:\)\1"|\Z)
      | "(?:[^"\\\n]++|\\.)*+"?
      | '(?:[^'\\\n]|\\.){1,10}+'""",
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(r'"([0-9]{1,9})"')
_DIRECTIVE = re.compile(r"\n[ \t]*+#[ \t]*+(\w*+)([^\n]*+)")
_DEFINITION = re.compile(r"\s*+(\w++)(?:\(([^()]*+)\))?(.*)")
_TRUE_BY_DEFAULT = re.compile(r"\s*+(?:!|1\s*+$)")

# These enclose a branch of `#if` that is not taken while no macro is defined.
BRANCH_START, BRANCH_END = "\x01", "\x02"


def is_c_family(path: str) -> bool:
    """Tell whether a file of this name holds C or C++. A name without an ending does, as `vector` does."""
    _, dot, ending = path.removesuffix(".in").rpartition("/")[2].rpartition(".")
    return not dot or ending.lower() in _ENDINGS


class Code:
    """Source text whose `text` has no comments, and a number in quotes for each of its `literals`."""

    def __init__(self, source: str) -> None:
        self.literals: list[str] = []
        self.text = _COMMENT_OR_LITERAL.sub(self._replacement, source.replace("\\\n", ""))

    def _replacement(self, found: re.Match[str]) -> str:
        if found[0][0] == "/":
            return " "
        self.literals.append(found[0])
        return f'"{len(self.literals) - 1}"'

    def with_literals(self, text: str) -> str:
        """Return a piece of `text` with its string and character literals put back."""
        return _PLACEHOLDER.sub(self._literal, text) if '"' in text else text

    def _literal(self, found: re.Match[str]) -> str:
        number = int(found[1])
        return self.literals[number] if number < len(self.literals) else found[0]


class _Branch(NamedTuple):
    is_default: bool
    pieces: list[str]


def without_directives(code: Code) -> tuple[str, Outline]:
    """Return the text with the branches of each `#if` one after another, and its macros and includes."""
    outline = Outline()
    first, *rest = _DIRECTIVE.split("\n" + code.text)
    conditions = [[_Branch(True, [first])]]
    for word, argument, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if word == "define" and (defined := _DEFINITION.match(argument)):
            replacement = code.with_literals(defined[3].strip())
            outline.macros.append(Macro(defined[1], (defined[2] or "").strip(), replacement))
        elif word in ("include", "import") and all(branches[-1].is_default for branches in conditions):
            if argument.lstrip().startswith(("<", '"')):
                outline.includes.append(code.with_literals(argument.strip())[1:-1])
        elif word in ("if", "ifdef", "ifndef"):
            conditions.append([_Branch(word == "ifndef" or bool(_TRUE_BY_DEFAULT.match(argument)), [])])
        elif word.startswith("el") and len(conditions) > 1:
            is_default = word == "else" and not any(branch.is_default for branch in conditions[-1])
            conditions[-1].append(_Branch(is_default, []))
        elif word == "endif" and len(conditions) > 1:
            following = _joined(conditions.pop()) + following
        conditions[-1][-1].pieces.append(following)
    return "".join(map(_joined, conditions)), outline


def _joined(branches: list[_Branch]) -> str:
    """Join the branches of an `#if`. If each holds a part of the same declaration, only one is kept."""
    texts = [(branch.is_default, "".join(branch.pieces)) for branch in branches]
    if len(texts) > 1 and not all(_is_whole(text) for _, text in texts):
        return max(texts, key=lambda text: text[0])[1]
    if not texts[0][0] and texts[0][1].lstrip().startswith((":", ",")):
        return ""  # Further bases or parameters.
    return "".join(text if is_default else f"{BRANCH_START}{text}{BRANCH_END}" for is_default, text in texts)


def _is_whole(text: str) -> bool:
    last = text.rstrip(f" \t\n{BRANCH_START}{BRANCH_END}")[-1:]
    return (last in ";}," or (last.isupper() and ";" in text)) and text.count("{") == text.count("}")
