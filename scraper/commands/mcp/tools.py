"""Defines the tools that `mcp` offers. Each calls the Python API, and returns text of a bounded size."""

from typing import Any

from scraper.changes.render.as_markdown import as_markdown
from scraper.commands.diff.api import diff
from scraper.commands.history.api import history
from scraper.commands.history.render import render as render_history
from scraper.commands.lookup.api import search, show
from scraper.commands.lookup.render import render_hits, render_reference
from scraper.config import PathLike, load_project, load_projects
from scraper.errors import UsageError
from scraper.release_names import LATEST
from scraper.store.on_disk import required_slots, slots_named, stored_slots
from scraper.text import printable

MOST_CHARACTERS = 16_000


class Tools:
    """The answers for an assistant, which reads the docstring of each method as the description of a tool."""

    def __init__(self, config: PathLike | None, project: str | None, output: PathLike | None) -> None:
        self._config, self._project, self._output = config, project, output

    def projects(self, part: int = 1) -> str:
        """List the libraries (projects), with their releases and the one that the user builds against."""
        lines = []
        for project in load_projects(self._config, self._output):
            slots = stored_slots(project)
            facts = [", ".join(slot.label for slot in slots) or "nothing has been fetched"]
            facts += (f"the latest is {slot.label}" for slot in slots_named(slots, LATEST))
            facts += [f"the user builds against {project.settings.current}"] * bool(project.settings.current)
            lines.append(f"{project.name}: {'; '.join(facts)}\n")
        return _part_of(printable("".join(lines)), part)

    def search(self, words: str, project: str = "", release: str = "", limit: int = 10, part: int = 1) -> str:
        """Find symbols and pages by a qualified name, an operator, parts of a name or plain words.

        `release` defaults to the one that the user builds against, or else the latest.
        """
        result = search(words, release=self._release(project, release), limit=limit, **self._options(project))
        return _part_of(render_hits(result), part)

    def show(self, name: str, project: str = "", release: str = "", part: int = 1) -> str:
        """Give a symbol's declarations, #include, description, age and deprecation, or the text of a page.

        A class, namespace or header lists its members. `name` may lack its scope, or be a page's title.
        `release` defaults to the one that the user builds against, or else the latest.
        """
        result = show(name, release=self._release(project, release), **self._options(project))
        return _part_of(render_reference(result, full=True), part)

    def history(self, name: str, project: str = "", part: int = 1) -> str:
        """Say in which releases a symbol, scope or header was added, changed, deprecated and removed."""
        return _part_of(render_history(history(name, **self._options(project)), "text", full=True), part)

    def changes(self, old: str, new: str = LATEST, project: str = "", part: int = 1) -> str:
        """List the changes to the public API between two releases, the breaking and risky ones first."""
        options = self._options(project)
        chosen = load_project(**options)
        # Only releases on disk may be named, since `diff` would also read a path or a URL.
        was, now = (required_slots(chosen, stored_slots(chosen), name)[0].folder for name in (old, new))
        report = diff(was, now, compile=False, **options)
        return _part_of(as_markdown(report, full=True, only_api=True), part)

    def _options(self, project: str) -> dict[str, Any]:
        return {"config": self._config, "project": project or self._project, "output": self._output}

    def _release(self, project: str, release: str) -> str:
        return release or load_project(**self._options(project)).settings.current or LATEST


def _part_of(text: str, number: int) -> str:
    """Return one part of a long answer, which ends with a line if it can, and say how to get the next."""
    parts: list[str] = []
    start = 0
    while start < len(text) or not parts:
        end = start + MOST_CHARACTERS
        if end < len(text):
            end = text.rfind("\n", start, end) + 1 or end
        parts.append(text[start:end])
        start = end
    if not 1 <= number <= len(parts):
        raise UsageError(f"the answer has no part {number}; it has {len(parts)}")
    more = f"\n[Part {number} of {len(parts)}. Call again with part={number + 1} for more.]"
    return parts[number - 1] + more * (number < len(parts))
