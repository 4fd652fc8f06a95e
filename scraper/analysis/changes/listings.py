"""Versions of Doxygen disagree on what is a member. The source listings, which they share, settle it."""

import re
from collections import defaultdict
from functools import cached_property

from scraper.analysis.changes.conventions import is_page
from scraper.analysis.changes.declarations import tokens_of
from scraper.analysis.changes.outline import lines_of, outline
from scraper.doxygen.api.markup import decoded
from scraper.model.links import stem_of
from scraper.model.qualified import split_scope, unmangled
from scraper.model.site import Site
from scraper.model.symbols import Symbol

_STATEMENT_END = re.compile(r"[;{}]")
_ACCESS = re.compile(r"\b(public|protected|private)\s*+:")
_WORD = re.compile(r"\w++")

# For each name in a file, the statements that have it, each after the access label that is in force.
_Mentions = dict[str, list[str]]


class Listings:
    def __init__(self, old: Site, new: Site) -> None:
        self._sides = old, new
        self._mentions: dict[str, list[_Mentions]] = {}

    def show_no_change(self, member: Symbol) -> bool:
        """Whether a member that only one side lists is in the source of both, written the same."""
        if not member.anchor or not member.file:
            return False
        file = member.file.rpartition("/")[2].lower()
        if file not in self._mentions:
            self._mentions[file] = [
                _mentions(side, paths[file]) for side, paths in zip(self._sides, self._paths, strict=True)
            ]
        name = split_scope(member.name)[1]
        was, now = (mentions.get(name, []) for mentions in self._mentions[file])
        if was and was == now:
            return True
        imports = any(" using " in text and text.endswith(f":: {name}") for text in {*was} & {*now})
        return imports and len(self._scopes[member.signature.replace(" ", "")]) > 1

    @cached_property
    def _paths(self) -> list[dict[str, list[str]]]:
        """Each side's listings, by the name of their file."""
        found: list[dict[str, list[str]]] = [defaultdict(list), defaultdict(list)]
        for side, paths in zip(self._sides, found, strict=True):
            for path in sorted(side.raw_files):
                if "_source." in path and is_page(path):
                    paths[unmangled(stem_of(path).removesuffix("_source")).rpartition("/")[2].lower()].append(
                        path
                    )
        return found

    @cached_property
    def _scopes(self) -> dict[str, set[str]]:
        """`using Base::name;` lists a base's member again, with the same signature."""
        scopes = defaultdict(set)
        for side in self._sides:
            for member in side.symbols:
                scopes[member.signature.replace(" ", "")].add(member.scope)
        return scopes


def _mentions(side: Site, paths: list[str]) -> _Mentions:
    mentions = defaultdict(list)
    for path in paths:
        lines = lines_of(outline(decoded(side.read(path)), is_index=False).main)
        access = ""
        for statement in _STATEMENT_END.split("\n".join(line.partition("//")[0] for line in lines)):
            access = [access, *_ACCESS.findall(statement)][-1]
            text = " ".join([access, *tokens_of(statement)])
            for word in set(_WORD.findall(statement)):
                mentions[word].append(text)
    return mentions
