"""Words the answer to how far a user's code can upgrade, for `outdated` and for `fetch --changes`."""

from collections.abc import Iterator

from scraper.changes.records import Change, Deprecated, Place, Upgrade
from scraper.changes.render.wording import advice, named_declaration, sentence
from scraper.text import counted, some_of


def answer(upgrade: Upgrade) -> str:
    """Say in a sentence or two how far the code can upgrade."""
    if upgrade.error:
        return f"Whether your code can upgrade is not known: {upgrade.error}."
    if upgrade.current == upgrade.latest:
        return f"Your code is on the latest release, {upgrade.latest}."
    start = f"Your code can go from {upgrade.current} to {upgrade.safe} with no edit."
    if not upgrade.next:
        return start
    start = "" if upgrade.safe == upgrade.current else f"{start} "
    if not upgrade.changes:
        reasons = some_of([unread.reason for unread in upgrade.unread], 2, "; ")
        return f"{start}{upgrade.next} could not be compared in full: {reasons}."
    places = counted(len({place for change in upgrade.changes for place in change.used_at}), "place")
    verb = "needs" if any(change.breaking for change in upgrade.changes) else "may need"
    return f"{start}Going to {upgrade.next} {verb} edits; see {places}."


def sections(upgrade: Upgrade) -> Iterator[tuple[str, list[tuple[Place, str, list[str]]]]]:
    """Yield the title and the rows of each list of places. A row has a place, a text and lines of advice.

    Only the first place of a change has the advice.
    """

    def rows(changes: list[Change]) -> list[tuple[Place, str, list[str]]]:
        return sorted(
            (place, f"{c.level}: {sentence(c)} [{c.rule}]", [] if number else list(_help_with(c)))
            for c in changes
            for number, place in enumerate(c.used_at)
        )

    deprecated: list[tuple[Place, str, list[str]]] = [
        (place, ": ".join(filter(None, [f"{_declared(each)}, since {each.since}", each.message])), [])
        for each in upgrade.deprecated
        for place in each.used_at
    ]
    titled = {
        f"To edit for {upgrade.next}": rows(upgrade.changes),
        f"Compiles with {upgrade.safe}, but may behave otherwise": rows(upgrade.to_check),
        "Deprecated and still in use": sorted(deprecated),
    }
    return ((title, found) for title, found in titled.items() if found)


def _help_with(change: Change) -> Iterator[str]:
    if change.change == "changed" and change.is_to_symbol and change.old != change.new:
        yield from (f"was: {change.old}", f"now: {change.new}")
    yield from (" ".join(each) for each in advice(change))


def _declared(each: Deprecated) -> str:
    return "".join(
        named_declaration(Change(subject="member", change="removed", name=each.name, old=each.signature))
    )
