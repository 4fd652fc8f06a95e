"""Which classes and members were added, removed or declared otherwise."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from scraper.analysis.changes.declarations import (
    Declaration,
    Difference,
    Tokens,
    differences,
    parse,
    tokens_of,
)
from scraper.doxygen.api.site import SOURCE_ENDINGS
from scraper.model.changes import Change, Verb
from scraper.model.links import site_of
from scraper.model.symbols import CLASS_KINDS, Symbol

ONLY_RENAMED = "only a parameter's name changed"
_WIDTH = {"private": 0, "protected": 1, "public": 2}
# Beyond this many changed overloads of one name, pairing them by likeness would be slow and arbitrary.
_MOST_PAIRS = 10_000

_Key = tuple[str, str]
_Overload = tuple[Declaration, Symbol]


class MemberChange(NamedTuple):
    """A change with the rows behind it. The first row of a side is the subject, the rest are under it."""

    change: Change
    old: list[Symbol]
    new: list[Symbol]


def member_changes(
    old: Iterable[Symbol], new: Iterable[Symbol], regenerated: Callable[[str], bool]
) -> Iterator[MemberChange]:
    """`regenerated(page)` says whether another version of Doxygen wrote that page's site."""
    before, after = _by_name(old), _by_name(new)
    removed: list[Symbol] = []
    added: list[Symbol] = []
    for key in sorted(before.keys() | after.keys()):
        was, now = before.get(key, []), after.get(key, [])
        if [(m.signature, m.access) for m in was] == [(m.signature, m.access) for m in now]:
            continue
        loosely = regenerated((now or was)[0].page)
        for old_one, new_one in _pair(_overloads(was, loosely), _overloads(now, loosely)):
            if old_one and new_one:
                if change := _changed(old_one, new_one, loosely):
                    yield MemberChange(change, [old_one[1]], [new_one[1]])
            elif old_one and not (loosely and _is_among(old_one, now)):
                removed.append(old_one[1])
            elif new_one and not (loosely and _is_among(new_one, was)):
                added.append(new_one[1])
    yield from (MemberChange(_whole("removed", rows), rows, []) for rows in _under_owners(removed))
    yield from (MemberChange(_whole("added", rows), [], rows) for rows in _under_owners(added))


def _is_among(overload: _Overload, others: list[Symbol]) -> bool:
    """One version lists a function's declaration and its definition apart, and another as one."""
    declaration, member = overload
    rivals = (parse(other, loosely=True) for other in others if other.kind == member.kind == "function")
    same = declaration.type, _parameter_types(declaration), declaration.qualifiers
    return not member.scope and any((r.type, _parameter_types(r), r.qualifiers) == same for r in rivals)


def _key(page: str, name: str) -> _Key:
    return site_of(page), name.replace(" ", "")


def _by_name(members: Iterable[Symbol]) -> dict[_Key, list[Symbol]]:
    named = defaultdict(list)
    for member in members:
        if member.kind != "namespace":
            named[_key(member.page, member.name)].append(member)
    return named


def _overloads(members: list[Symbol], loosely: bool) -> dict[tuple[Declaration, str, str], _Overload]:
    """The same declaration in several files counts once."""
    parsed = [(parse(member, loosely=loosely), member) for member in reversed(members)]
    return {
        (declaration, member.kind, member.access): (declaration, member) for declaration, member in parsed
    }


def _pair(
    old: dict[tuple[Declaration, str, str], _Overload], new: dict[tuple[Declaration, str, str], _Overload]
) -> Iterator[tuple[_Overload | None, _Overload | None]]:
    """Leave out what is the same, then pair the most alike first."""
    gone = {place: old[key] for place, key in enumerate(old) if key not in new}
    come = {place: new[key] for place, key in enumerate(new) if key not in old}
    candidates = [
        (-_likeness(was, now), old_place, new_place)
        for old_place, was in (gone.items() if len(gone) * len(come) <= _MOST_PAIRS else ())
        for new_place, now in come.items()
        if _may_be_same(was[1], now[1])
    ]
    for _, old_place, new_place in sorted(candidates):
        if old_place in gone and new_place in come:
            yield gone.pop(old_place), come.pop(new_place)
    yield from ((was, None) for was in gone.values())
    yield from ((None, now) for now in come.values())


def _may_be_same(old: Symbol, new: Symbol) -> bool:
    if (old.kind in CLASS_KINDS) != (new.kind in CLASS_KINDS):
        return False
    if old.signature.startswith("template<> ") and new.signature.startswith("template<> "):
        # A specialisation for other types is another member.
        return _parameter_types(parse(old)) == _parameter_types(parse(new))
    return old.file == new.file or not (_is_local(old) and _is_local(new))


def _parameter_types(declaration: Declaration) -> list[Tokens]:
    return [parameter.type for parameter in declaration.parameters or ()]


def _likeness(old: _Overload, new: _Overload) -> float:
    was, now = old[0].parameters or (), new[0].parameters or ()
    same_types = sum(a.type == b.type for a, b in zip(was, now, strict=False))
    old_words, new_words = set(tokens_of(old[1].signature)), set(tokens_of(new[1].signature))
    return (
        4 * (same_types == len(was) == len(now))
        + 2 * (same_types == len(was))
        + 2 * same_types / max(len(was), len(now), 1)
        + (old[0].qualifiers == new[0].qualifiers)
        + 2 * len(old_words & new_words) / (len(old_words | new_words) or 1)
    )


def _is_local(member: Symbol) -> bool:
    """Whether nothing outside its own source file can name it."""
    in_source = (member.file or "").endswith(SOURCE_ENDINGS)
    return in_source and (member.kind == "define" or "static" in member.signature.split(" "))


def _has_callers(member: Symbol) -> bool:
    grants_access = member.kind == "friend" and "(" not in member.signature
    return member.access != "private" and not _is_local(member) and not grants_access


def _changed(old: _Overload, new: _Overload, loosely: bool) -> Change | None:
    (old_declaration, was), (new_declaration, now) = old, new
    if loosely and was.kind != "enumvalue" and not (old_declaration.value and new_declaration.value):
        # Versions of Doxygen disagree on which initializers to list.
        new_declaration = new_declaration._replace(value=old_declaration.value)
    if was.kind == now.kind or was.kind in CLASS_KINDS:
        found = list(differences(old_declaration, new_declaration, now.kind))
    else:
        found = []
    if was.kind != now.kind:
        found.append(Difference(f"now a {now.kind}", {was.kind, now.kind} != {"class", "struct"}))
    if was.access != now.access:
        found.append(Difference(f"now {now.access}", _WIDTH[now.access] < _WIDTH[was.access]))
    if not found:
        return None
    detail = "; ".join(dict.fromkeys(difference.words for difference in found))
    return Change(
        subject="class" if now.kind in CLASS_KINDS else "member",
        change="changed",
        name=now.name,
        old=was.signature,
        new=now.signature,
        breaking=_has_callers(was) and any(difference.breaking for difference in found),
        detail=ONLY_RENAMED if detail == "parameter renamed" else detail,
    )


def _under_owners(members: list[Symbol]) -> Iterator[list[Symbol]]:
    """A class or an enum that comes or goes takes its members with it. A nested class stands alone."""
    owners = {_key(m.page, m.name): m for m in members if m.kind in CLASS_KINDS or m.kind == "enum"}
    groups: dict[Symbol, list[Symbol]] = defaultdict(list)
    for member in members:
        owner = member
        while owner.kind not in CLASS_KINDS and len(owner.scope) < len(owner.name):
            outer = owners.get(_key(owner.page, owner.scope))
            if outer is None:
                break
            owner = outer
        groups[owner] += [member] if member is not owner else []
    return ([owner, *under] for owner, under in groups.items())


def _whole(verb: Verb, rows: list[Symbol]) -> Change:
    subject = rows[0]
    return Change(
        subject="class" if subject.kind in CLASS_KINDS else "member",
        change=verb,
        name=subject.name,
        old=subject.signature if verb == "removed" else None,
        new=subject.signature if verb == "added" else None,
        breaking=verb == "removed" and _has_callers(subject),
        detail=subject.kind if subject.access == "public" else f"{subject.access} {subject.kind}",
        members=[row.signature for row in rows[1:]],
    )
