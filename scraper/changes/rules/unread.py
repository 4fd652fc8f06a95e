"""Finds the code in headers that changed and could not be read as declarations. No such change is safe."""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import zip_longest

from scraper.changes.records import Change
from scraper.changes.rule import Rule
from scraper.changes.rules.source_pairs import SourcePairs
from scraper.cxx.lookup.scopes import Scopes
from scraper.cxx.preprocessing.condition_texts import in_one_text
from scraper.cxx.spacing import spaced
from scraper.cxx.words import looks_like_macro
from scraper.grouping import grouped, side_by_side
from scraper.model.members import Symbol, UnreadCode

UNEXPLAINED = Rule(
    "unexplained-change",
    "risky",
    "Code outside comments and function bodies changed, and no rule knows what that means. "
    "Examples are a call of an undefined macro, an unknown attribute and a `#pragma pack`.",
)
_LONGEST_SHOWN = 60  # This many tokens are shown of a piece of code.


class UnreadChanges:
    """The pieces of unread code that only the old or only the new side has, in the headers that both show."""

    def __init__(
        self, was: list[UnreadCode], now: list[UnreadCode], old: Scopes, new: Scopes, files: SourcePairs
    ) -> None:
        self._was, self._now = was, now
        self._old, self._new, self._files = old, new, files

    @cached_property
    def gone(self) -> list[UnreadCode]:
        spare = _surplus(self._was, self._old, self._now, self._new)
        return [piece for piece in spare if self._files.is_listed_twice(piece.file)]

    @cached_property
    def come(self) -> list[UnreadCode]:
        return _surplus(self._now, self._new, self._was, self._old)

    def changes(self) -> Iterator[Change]:
        """Yield a risky change for each piece, or for each old piece and the new one in its place."""
        files = self._files
        gone = [p for p in self.gone if not _only_checks(p) and _has_its_class(p, self._old, self._new)]
        come = [p for p in self.come if files.is_listed_twice(files.old_path(p.file))]
        come = [p for p in come if _has_its_class(p, self._new, self._old)]
        moved = {id(piece): files.old_path(piece.file) for piece in come}
        places = side_by_side(gone, come, lambda p: (moved.get(id(p), p.file), p.scope, p.tokens[:1]))
        for (file, *_), (was, now) in places.items():
            # The rules for includes judge one that only one side has, unless it stands in a class.
            is_include = (was or now)[0].tokens[:2] == ("#", "include") and not (was or now)[0].scope
            if file in self.read_with_other_macros and files.has_same_code(file):
                continue
            if is_include:
                names = side_by_side(was, now, lambda piece: piece.tokens).values()
                yield from (
                    _change(old[0], new[0])
                    for old, new in names
                    if old and new and _is_narrower(old[0], new[0])
                )
            else:
                yield from (_change(old, new) for old, new in zip_longest(was, now))

    def new_code_with(self, old: Symbol) -> UnreadCode | None:
        """Return unread code that stands where an old symbol did, and that has its name."""
        return self._by_word.get((self._old.key(old.scope), old.own_name.lstrip("~")))

    def new_macro_for(self, old: Symbol) -> UnreadCode | None:
        """Return a new call of an undefined macro, or a new `#include`, that may declare an old symbol.

        It stands in the symbol's class, or in its file if a symbol of that name is now in another scope
        there.
        """
        owner, file = self._old.owner_of(old), self._files.new_path(old.file)
        if owner and (found := self._calls_by_scope.get(self._old.key_of(owner))):
            return found[0]
        outermost = [old, *self._old.owners_of(old)][-1]
        is_elsewhere = any(s.file == file for s in self._new.by_own_name.get(outermost.own_name, ()))
        is_elsewhere &= self._old.key_of(outermost) not in self._new.named
        return self.new_macro_in(file) if is_elsewhere else None

    def old_macro_in(self, owner: Symbol) -> UnreadCode | None:
        """Return a call of an undefined macro that an old class had and has lost."""
        pieces = (p for p in self.gone if p.scope == owner.name and looks_like_macro(p.tokens[0]))
        return next(pieces, None)

    def new_macro_in(self, new_path: str | None) -> UnreadCode | None:
        """Return a new call of an undefined macro outside the classes of a file."""
        return self._calls_by_file.get(new_path)

    @cached_property
    def read_with_other_macros(self) -> set[str | None]:
        """Return the old paths of the files that use a macro whose header only one side shows."""
        files = self._files
        found: set[str | None] = set()
        for is_old, known, lacking, pieces in (
            (True, self._old, self._new, self._now),
            (False, self._new, self._old, self._was),
        ):
            macros = {
                symbol.name
                for symbol in known.symbols
                if symbol.kind == "define" and symbol.is_listed
                if not files.is_listed_twice(symbol.file if is_old else files.old_path(symbol.file))
                if not any(other.is_listed for other in lacking.named.get(symbol.name, ()))
            }
            users: list[str | None] = [piece.file for piece in pieces if not macros.isdisjoint(piece.tokens)]
            users += (
                s.file for s in (lacking.symbols if macros else ()) if not macros.isdisjoint(_words_in(s))
            )
            found.update(map(files.old_path, users) if is_old else users)
        return found - {None}

    @cached_property
    def _calls(self) -> list[UnreadCode]:
        return [p for p in self.come if p.tokens[:2] == ("#", "include") or looks_like_macro(p.tokens[0])]

    @cached_property
    def _calls_by_scope(self) -> dict[str, list[UnreadCode]]:
        return grouped(self._calls, lambda piece: self._new.key(piece.scope))

    @cached_property
    def _calls_by_file(self) -> dict[str | None, UnreadCode]:
        outside = (
            p for p in self._calls if p.tokens[0] != "#" and not self._new.type_named(self._new.key(p.scope))
        )
        return {piece.file: piece for piece in reversed([*outside])}

    @cached_property
    def _by_word(self) -> dict[tuple[str, str], UnreadCode]:
        pieces = (piece for piece in self.come if piece.tokens[0] != "#" and not _only_checks(piece))
        return {(self._new.key(piece.scope), token): piece for piece in pieces for token in piece.tokens}


def _surplus(
    pieces: list[UnreadCode], own: Scopes, others: list[UnreadCode], other: Scopes
) -> list[UnreadCode]:
    """Return the pieces that the other side lacks. A piece that moved to another header is the same piece."""
    spare = Counter(_key(piece, own) for piece in pieces) - Counter(_key(piece, other) for piece in others)
    in_same_file = Counter((_key(piece, other), piece.file.rpartition("/")[2]) for piece in others)
    found = []
    for piece in pieces:
        key = _key(piece, own)
        place = key, piece.file.rpartition("/")[2]
        if in_same_file[place]:
            in_same_file[place] -= 1
        elif spare[key] and piece.tokens:
            spare[key] -= 1
            found.append(piece)
    return found


def _key(piece: UnreadCode, scopes: Scopes) -> Hashable:
    return scopes.key(piece.scope), piece.tokens, piece.condition


def _only_checks(piece: UnreadCode) -> bool:
    """Tell whether a piece can only reject code, so that nothing breaks when it goes."""
    return piece.tokens[:2] == ("#", "error") or piece.tokens[0].lower().endswith("static_assert")


def _has_its_class(piece: UnreadCode, own: Scopes, other: Scopes) -> bool:
    """Tell whether the other side has the class around a piece too, if there is one."""
    key = own.key(piece.scope)
    return not own.type_named(key) or key in other.named


def _is_narrower(old: UnreadCode, new: UnreadCode) -> bool:
    return not set(new.condition) <= set(old.condition)


def _words_in(symbol: Symbol) -> set[str]:
    declaration = symbol.declaration
    names = (each.name for whole in declaration.types for each in whole.walk())
    return {*symbol.name.split("::"), *names, *(macro[0] for macro in declaration.macros)}


def shown_code(piece: UnreadCode) -> str:
    """Return a piece as one short line, with the condition of its `#if`s."""
    text = spaced(piece.tokens[:_LONGEST_SHOWN]) + " ..." * (len(piece.tokens) > _LONGEST_SHOWN)
    return f"{text} (if {in_one_text(piece.condition)})" if piece.condition else text


def _change(old: UnreadCode | None, new: UnreadCode | None) -> Change:
    piece = new or old
    assert piece
    verb = "changed" if old and new else "added" if new else "removed"
    return UNEXPLAINED.change(
        "page",
        piece.file,
        change=verb,
        old=old and shown_code(old),
        new=new and shown_code(new),
        detail=f"code{f' in {piece.scope}' * bool(piece.scope)} that could not be read as declarations",
        file=piece.file,
        line=piece.line,
        page=piece.page,
        files=[each.page for each in (old, new) if each],
        evidence="source",
    )
