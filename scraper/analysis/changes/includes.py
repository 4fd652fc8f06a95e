"""Records the includes that came and went."""

from collections.abc import Iterable

from scraper.analysis.changes.findings import Findings
from scraper.analysis.changes.generators import UneditedSources
from scraper.analysis.changes.topics import Topic, plain_name, topic
from scraper.model.changes import Change, Verb
from scraper.model.sourcefiles import Include, is_translation_unit


def record_includes(findings: Findings, renamed: dict[Topic, Topic], unedited: UneditedSources) -> None:
    """A file is known by the topic of its page. `renamed` has the new topics by the old."""

    def keyed(includes: Iterable[Include]) -> dict[tuple[Topic, str], Include]:
        rows = ((topic(row.page), row) for row in includes)
        return {(renamed.get(about, about), row.include): row for about, row in rows}

    old, new = keyed(findings.old.includes), keyed(findings.new.includes)
    files = (*findings.old.source_files, *findings.new.source_files)
    topics = {row.file: topic(row.page or row.listing or "") for row in files}
    kept = {topic(row.page or row.listing or "") for row in findings.new.source_files}
    for key in sorted(old.keys() ^ new.keys()):
        row = new.get(key) or old[key]
        if not {key[0], plain_name(row.page)}.isdisjoint(findings.missing) or unedited.same_code(
            row.page, row.file
        ):
            continue
        verb: Verb = "added" if key in new else "removed"
        change = Change(
            subject="include",
            change=verb,
            rule=f"include-{verb}",
            name=row.file,
            file=row.file,
            page=row.page,
        )
        # The includes of a header that is gone say nothing more.
        if key in old and not is_translation_unit(row.file) and key[0] in kept:
            change.rule = "header-include-removed"
        change.old, change.new = (None, row.include) if key in new else (row.include, None)
        change = findings.record(change, [row.page], apart=key)
        findings.causes.includes_from[key[0]].append(change)
        if row.target in topics:
            findings.causes.includes_of[topics[row.target]].append(change)
