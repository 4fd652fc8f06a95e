"""Enters the files that are neither pages nor graphs."""

import re

from scraper.analysis.changes.attribution import INDEXES
from scraper.analysis.changes.conventions import is_generators_own, is_index, topic
from scraper.analysis.changes.ledger import Ledger
from scraper.analysis.changes.pairing import Pair
from scraper.analysis.changes.textdiff import changed_lines, unified
from scraper.model.changes import Change, Verb
from scraper.model.graphs import graph_kind
from scraper.model.links import resolve
from scraper.model.qualified import scope_named_by
from scraper.model.site import Site

UNREADABLE_PICTURE = "the diagram is a picture, and the links on it do not show what changed"
_MENU_LINK = re.compile(r'url:"([^"]*+)"')
_MOST_TEXT_BYTES = 8 << 20


def enter_file(ledger: Ledger, pair: Pair) -> None:
    if ledger.regenerated(pair.path) and is_generators_own(pair.path):
        return
    if ledger.new.is_doxygen and _is_diagram(pair.path):
        _enter_diagram(ledger, pair)
        return
    verb: Verb = "changed" if pair.old and pair.new else "added" if pair.new else "removed"
    change = Change(subject="file", change=verb, name=pair.path)
    was, now = ledger.old.raw_files.get(pair.old or ""), ledger.new.raw_files.get(pair.new or "")
    if was and now and was.place != now.place:
        change.change, change.old, change.new = "renamed", pair.old, pair.new
    details = [f"mode {was.mode} to {now.mode}"] if was and now and was.mode != now.mode else []
    if not was or not now or was.digest != now.digest:
        old, new = _lines(ledger.old, pair.old), _lines(ledger.new, pair.new)
        if old is None or new is None:
            details.append("binary or very large")
        else:
            change.diff = unified(old, new) or None
    change.detail = "; ".join(details) or None
    if ledger.new.is_doxygen and is_index(pair.path) and change.diff:
        # The menu has an entry for each page and letter of the indexes.
        links = (link for line in changed_lines(change.diff) for link in _MENU_LINK.findall(line))
        if not ledger.explain(pair, ledger.shown_in({resolve(pair.path, link)[0] for link in links})):
            ledger.gather("page", INDEXES, "entries", change.diff, pair.paths)
    else:
        ledger.record(change, pair.paths)


def _is_diagram(path: str) -> bool:
    is_named = scope_named_by(topic(path)[1]) is not None or graph_kind(path) != "other"
    return is_named and path.endswith((".png", ".gif", ".jpg"))


def _enter_diagram(ledger: Ledger, pair: Pair) -> None:
    about = topic(pair.path)
    if ledger.explain(pair, ledger.came_or_went.get(about, ())):
        return
    if not pair.old or not pair.new:
        change = Change(
            subject="graph", change="added" if pair.new else "removed", name="Diagrams", detail="pictures"
        )
        ledger.record(change, pair.paths)
    elif not ledger.explain(pair, ledger.drawn.get(about, ())):
        ledger.doubt(pair.paths, UNREADABLE_PICTURE)


def _lines(side: Site, path: str | None) -> list[str] | None:
    content = side.read(path) if path else b""
    if b"\0" in content or len(content) > _MOST_TEXT_BYTES:
        return None
    *lines, last = content.decode(errors="backslashreplace").split("\n")
    return [*lines, f"{last} (no newline at the end)"] if last else lines
