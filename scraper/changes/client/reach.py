"""Follows the names that one unit of the client mentions through the old version of the library.

The result is every declaration that the unit could be using, with the places that lead to it.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial

from scraper.changes.client.library import Library, is_unspoken, word_of
from scraper.changes.client.mentions import Mention, Mentions, Use
from scraper.changes.client.units import Client, Unit
from scraper.changes.records import Place
from scraper.changes.rules.function_types import argument_counts, is_function
from scraper.cxx.lookup.scopes import TYPE_KINDS
from scraper.cxx.qualified_names import split_scope
from scraper.grouping import grouped
from scraper.model.declaration import Type
from scraper.model.members import CLASS_KINDS, Symbol

_ONLY_OF_RANGES = frozenset({"size", "empty", "insert"})
_DEDUCED = re.compile(r"(?:auto|decltype)\b")

Source = Place | Symbol


class Reach:
    """What one unit could be using.

    `headers` are the library's headers that it includes at any depth, `uses` says how it uses each type, by
    the type's key, and `mentions` has the names in it and in the macros that it uses.
    """

    def __init__(self, unit: Unit, client: Client, library: Library) -> None:
        self.unit = unit
        self.headers = client.old_headers.brought_by(include.header for include in unit.includes)
        self.mentions: dict[str, list[Mention]] = defaultdict(list)
        self.uses: dict[str, Use] = defaultdict(lambda: Use.NONE)
        self._client, self._library, self._scopes = client, library, client.sides.old
        self._may_include_more = client.includes_nothing or unit.has_unknown_include
        self._may_include_more |= not self.headers.isdisjoint(client.old_headers.with_unknown_includes)
        self._sources: dict[tuple[str, str], set[Source]] = {}
        self._contained: set[str] = set()  # These classes are bases, fields or a template's arguments.
        self._texts: list[Mentions] = []
        self._waiting: deque[Callable[[], None]] = deque()
        # If a value's type can't be told, any class may be held whose member is mentioned.
        self._holds_unknown = client.includes_nothing
        for path in unit.files:
            self._read(client.mentions_in(path))
        for symbol in library.tied_to[""]:  # An operator for any type, or a literal's.
            for include in unit.includes if symbol.file in self.headers and is_function(symbol) else ():
                if symbol.file in client.old_headers.brought_by([include.header]):
                    self._reach(symbol, [include.place])
        while self._waiting:
            while self._waiting:
                self._waiting.popleft()()
            self._widen()

    def named(self) -> Iterator[tuple[Symbol, set[Place]]]:
        """Yield each symbol that the unit names, itself or through a macro, with the places where it does."""
        for symbol in (each for word in list(self.mentions) for each in self._library.by_name.get(word, ())):
            if not symbol.is_constructor and (mentions := self.fitting(symbol)):
                yield symbol, self.places_behind(mention.source for mention in mentions)

    def places_of(self, symbol: Symbol) -> set[Place]:
        """Return the places that lead to a symbol. There are none if the unit can't be using it."""
        return self.places_behind(self._sources.get((symbol.name, symbol.signature), ()))

    def places_behind(self, sources: Iterable[Source]) -> set[Place]:
        """Return the places among some sources, and the nearest that lead to the symbols among them."""
        found: set[Place] = set()
        waiting = list(sources)
        seen = set(waiting)
        for source in waiting:
            if isinstance(source, Place):
                found.add(source)
                continue
            further = self._sources.get((source.name, source.signature), set())
            direct = {each for each in further if isinstance(each, Place)}
            waiting += (direct or further) - seen
            seen |= direct or further
        return found

    def fitting(self, symbol: Symbol, *, any_count: bool = False) -> list[Mention]:
        """Return the mentions of a symbol's name that may mean it. It may be of either version."""
        mentions = self.mentions.get(word_of(symbol), [])
        if not mentions or symbol.kind == "define":
            return mentions
        owner = self._scopes.holder_of(symbol)
        if owner and symbol.kind != "friend":
            use = self.uses[self._scopes.key_of(owner)]
            if use < Use.HELD and self._holds_unknown:
                use, mentions = Use.HELD, [each for each in mentions if isinstance(each.source, Place)]
            if use < (Use.HELD if symbol.access == "public" else Use.DERIVED):
                return []
            is_in_scope = use == Use.DERIVED or owner.kind == "enum"
            mentions = [mention for mention in mentions if is_in_scope or mention.form != "bare"]
        else:
            mentions = [mention for mention in mentions if mention.form != "member"]
            if not self._is_declared_for_unit(symbol):
                mentions = [mention for mention in mentions if self._may_come_otherwise(symbol, mention)]
        if not symbol.scope.startswith("std"):
            mentions = [mention for mention in mentions if mention.qualifier != "std"]
        return mentions if any_count else [mention for mention in mentions if _fits_count(symbol, mention)]

    def _is_declared_for_unit(self, symbol: Symbol) -> bool:
        files = (self._scopes.file_of(symbol), *symbol.also_in)
        return any(not file or file in self.headers or file in self.new_headers for file in files)

    @cached_property
    def new_headers(self) -> set[str]:
        """Return the headers of the new version that the unit includes at any depth."""
        new_path = self._client.sides.files.new_path
        return self._client.new_headers.brought_by(new_path(each.header) for each in self.unit.includes)

    def _may_come_otherwise(self, symbol: Symbol, mention: Mention) -> bool:
        """Tell whether a mention may mean a symbol whose header the unit is not known to include."""
        namespace = self._scopes.namespace_of(symbol)
        is_in_scope = not namespace or split_scope(namespace)[1] in self.mentions
        return self._may_include_more and (
            is_in_scope or self._client.includes_nothing or mention.form == "any"
        )

    def _read(self, text: Mentions) -> None:
        self._texts.append(text)
        for word, mentions in text.by_name.items():
            self._mention(word, mentions)

    def _mention(self, word: str, mentions: list[Mention]) -> None:
        self.mentions[word] += mentions
        if word in self._library.by_name:
            self._waiting.append(partial(self._look_up, word))

    def _look_up(self, word: str) -> None:
        for symbol in self._library.by_name[word]:
            self._reach_if_named(symbol)

    def _reach_if_named(self, symbol: Symbol) -> None:
        if not symbol.is_constructor and (mentions := self.fitting(symbol)):
            sources = [mention.source for mention in mentions]
            self._reach(symbol, sources, max(mention.use for mention in mentions))
            owner = self._scopes.owner_of(symbol)
            if owner and (owner.kind == "enum" or self.uses[self._scopes.key_of(owner)] < Use.HELD):
                self._reach(owner, [symbol])

    def _reach(self, symbol: Symbol, sources: Iterable[Source], use: Use = Use.HELD) -> None:
        """Record that these sources lead to a symbol, and go on from it if that is news."""
        if self._is_opaque(symbol):
            return
        identity = symbol.name, symbol.signature
        is_new = identity not in self._sources
        self._sources.setdefault(identity, set()).update(sources)
        if symbol.kind in TYPE_KINDS:
            key = self._scopes.key_of(symbol)
            if is_new or use > self.uses[key]:
                self.uses[key] = max(use, self.uses[key])
                self._waiting.append(partial(self._follow_type, symbol))
        elif is_new:
            self._waiting.append(partial(self._follow, symbol, Use.HELD))

    def _is_opaque(self, symbol: Symbol) -> bool:
        """Tell whether a symbol defines a class of which the unit's headers only have `class A;`."""
        if (
            symbol.kind not in CLASS_KINDS
            or self.unit.has_unknown_include
            or self._is_declared_for_unit(symbol)
        ):
            return False
        key = self._scopes.key_of(symbol)
        namesakes = (*self._scopes.forwards.get(key, ()), *self._scopes.named.get(key, ()))
        return any(map(self._is_declared_for_unit, namesakes))

    def _follow(self, symbol: Symbol, use: Use) -> None:
        """Reach what a declaration exposes: its types, and the names in a macro or a constraint."""
        declaration = symbol.declaration
        for whole in declaration.types:
            self._reach_types(whole, symbol, use)
        for brought in self._scopes.brought_by(symbol):
            self._reach(brought, [symbol], Use.DERIVED)
        has_names = symbol.kind in ("define", "concept")
        tokens = [
            token for part in (*declaration.constraints, declaration.value * has_names) for token in part
        ]
        if tokens:
            text = Mentions(tokens, [symbol] * len(tokens), self._client.macros.__contains__)
            text.aliases.update(parameter.name for parameter in declaration.parameters or ())
            self._read(text)
        result = declaration.type.walk() if declaration.type else ()
        if not self._holds_unknown and any(_DEDUCED.match(each.name) for each in result):
            self._holds_unknown = True
            self._waiting += (
                partial(self._look_up, word) for word in self.mentions if word in self._library.by_name
            )

    def _reach_types(self, whole: Type, user: Symbol, use: Use) -> None:
        scopes = self._scopes
        scope = scopes.key_of(user) if user.kind in CLASS_KINDS else scopes.key(user.scope)
        holders = (each for each in whole.walk() if each.form == "name" and not each.name.endswith("_ptr"))
        arguments = {part for holder in holders for part in holder.parts}
        for each in _handled_parts(whole):
            key = scopes.find(each.name, scope) if each.form == "name" else None
            if key and (each in arguments or use == Use.PART or user.kind in CLASS_KINDS):
                self._contain(scopes.behind_aliases(key))
            for found in (*scopes.named.get(key or "", ()), *scopes.forwards.get(key or "", ())):
                if found.kind != "function":
                    self._reach(found, [user], use)
            if not key and (each.form == "member" or (each.form == "name" and "::" in each.name)):
                # Only an instantiation can tell what `T::type` or `Traits<T>::size` is.
                word = each.name.rpartition("::")[2]
                self._mention(word, [Mention(user, "member", use=max(use, Use.HELD))])

    def _contain(self, key: str) -> None:
        if key not in self._contained and (found := self._scopes.type_named(key)):
            self._contained.add(key)
            self._waiting.append(partial(self._follow_type, found))

    def _follow_type(self, symbol: Symbol) -> None:
        scopes, key = self._scopes, self._scopes.key_of(symbol)
        use = self.uses[key]
        if symbol.kind not in CLASS_KINDS:
            self._follow(symbol, use)
        else:
            members = scopes.members_of(symbol)
            constructors = [member for member in members if member.is_constructor]
            inherits = not constructors or any("constructors" in m.declaration.specifiers for m in members)
            self._follow(symbol, use if inherits or use == Use.DERIVED else min(use, Use.HELD))
            for other in self._library.specializations[scopes.key(symbol.scope), word_of(symbol)]:
                self._reach(other, [symbol] * (other is not symbol), use)
        for member in scopes.members_of(symbol) if symbol.kind != "typedef" else ():
            if self.is_implied(member, symbol):
                self._reach(member, [symbol])
                is_pointer = member.declaration.type and member.declaration.type.form == "*"
                if use >= Use.MADE and (member.is_field or member.is_constructor) and not is_pointer:
                    self._waiting.append(partial(self._follow, member, Use.MADE))
            if member.is_field and (held := member.declaration.type) and held.form not in ("*", "&"):
                self._reach_types(held, symbol, Use.PART)
            self._reach_if_named(member)
            for value in scopes.members_of(member) if member.kind == "enum" else ():
                self._reach_if_named(value)
        for tied in self._library.tied_to.get(key, ()) if use >= Use.HELD else ():
            if self._is_declared_for_unit(tied) or self._may_include_more:
                self._reach(tied, [symbol])

    def is_implied(self, member: Symbol, owner: Symbol) -> bool:
        """Tell whether the unit may use a member of either version by using its class, without its name."""
        use, specifiers = self.uses[self._scopes.key_of(owner)], member.declaration.specifiers
        if owner.kind == "enum" or not use:
            return False
        ability = self._client.sides.old_abilities.ability_of(member)
        is_default = ability == "made without arguments"
        if ability and (not is_default or self.may_make_without_arguments(self._scopes.key_of(owner))):
            return True
        if use < (Use.HELD if member.access == "public" else Use.DERIVED):
            return False
        if member.is_constructor or "constructors" in specifiers:
            converts = "explicit" not in specifiers and 1 in argument_counts(member.declaration)
            return use >= Use.MADE or converts
        if member.is_field:
            return use >= Use.MADE and member.access == "public" and self._may_be_listed(owner)
        key = self._scopes.key_of(owner)
        is_range = any(self._scopes.offered_by(key, name) for name in ("begin", "data"))
        return is_unspoken(member) and (is_range or member.own_name not in _ONLY_OF_RANGES)

    def may_make_without_arguments(self, key: str) -> bool:
        """Tell whether a class's default constructor may run, be it for a container or an enclosing class."""
        return self.uses[key] >= Use.DEFAULTED or key in self._contained

    def _may_be_listed(self, owner: Symbol) -> bool:
        """Tell whether a list may fill a class's fields in their order, or a structured binding read them."""
        has_constructor = any(member.is_constructor for member in self._scopes.members_of(owner))
        return not has_constructor or any(text.makes_unnamed for text in self._texts)

    def _widen(self) -> None:
        """Apply what holds for the unit as a whole: pasted names, unnamed construction, and base classes."""
        texts, scopes = self._texts, self._scopes
        if pasted := set().union(*(text.pasted for text in texts)):
            given = grouped(
                (
                    (word, source)
                    for text in texts
                    for word, all_ in text.macro_arguments.items()
                    for source in all_
                ),
                lambda pair: pair[0],
            )
            for name, parts in list(self._library.names_made_of(pasted | given.keys())):
                if name not in self.mentions:
                    sources = [source for part in parts for _, source in given[part]]
                    sources = sources or [m.source for part in parts for m in self.mentions.get(part, ())]
                    self._mention(name, [Mention(source) for source in sources])
        bases = set().union(*(text.bases for text in texts))
        has_unnamed_base = any(not bases.isdisjoint(text.aliases) for text in texts)
        makes_unnamed = any(text.makes_unnamed for text in texts)
        for key, use in list(self.uses.items()):
            if use >= Use.HELD and (found := scopes.type_named(key)):
                if word_of(found) in bases or (has_unnamed_base and (use >= Use.MADE or "decltype" in bases)):
                    self._reach(found, [], Use.DERIVED)
                elif makes_unnamed:
                    self._reach(found, [], Use.MADE)


def _handled_parts(whole: Type) -> Iterator[Type]:
    """Yield a type and those within it, but for an `enable_if`'s condition, which no caller handles."""
    yield whole
    for part in whole.parts[1:] if "enable_if" in whole.name else whole.parts:
        yield from _handled_parts(part)


def _fits_count(symbol: Symbol, mention: Mention) -> bool:
    """Tell whether a mention may be a call of this overload, by its number of arguments."""
    if mention.counts is None or not is_function(symbol) or symbol.declaration.unparsed:
        return True
    taken, parameters = argument_counts(symbol.declaration), symbol.declaration.parameters or ()
    is_open = "unprototyped" in symbol.declaration.specifiers or any(p.type.form == "..." for p in parameters)
    return any(count in taken or (is_open and count >= taken.start) for count in mention.counts)
