"""The sentences that the text and the page of `includes` share."""

from scraper.model.includes import IncludesResult
from scraper.model.sourcefiles import is_translation_unit
from scraper.text import counted


def headline(result: IncludesResult) -> str:
    """The answer in one sentence, without a full stop."""
    others = [cost for cost in result.files if cost.file not in result.about]
    files = counted(len(others), "file")
    sources = counted(sum(is_translation_unit(cost.file) for cost in others), "source")
    if result.question == "why":
        source, target = result.about
        if not result.chain:
            return f"{source} does not reach {target}"
        return f"{source} reaches {target} by {counted(len(result.chain) - 1, 'include')}"
    if result.question == "of":
        lines = sum(cost.lines or 0 for cost in others)
        return f"{result.about[0]} pulls in {files}" + (f" with {counted(lines, 'line')}" if lines else "")
    if result.question == "dependants":
        return f"{result.about[0]} is pulled in by {files}, {sources} among them"
    includes = counted(len(result.edges), "include")
    if result.map:
        nodes = (
            f"The map of {result.map.root} has {files} and {counted(result.map.unlinked, 'unlinked node')}"
        )
        return f"{nodes}, with {includes} among the files" if result.edges_from else nodes
    return f"{files}, {sources} among them, with {includes} of one another"
