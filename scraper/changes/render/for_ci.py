"""Writes a report for a CI service: as SARIF, GitHub's workflow commands or GitLab's code quality JSON.

Each has the public changes that are breaking, risky or deprecations, and what could not be compared.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple
from urllib.parse import quote

import msgspec

from scraper.changes.records import Change, Place, Report
from scraper.changes.render import wording
from scraper.changes.render.chapters import Entry
from scraper.changes.rules.kept import DEPRECATED
from scraper.changes.rules.table import RULES
from scraper.text import printable
from scraper.version import VERSION

CI_FORMATS = ("sarif", "github", "gitlab")
Severity = Literal["error", "warning", "note"]
_SEVERITIES: dict[str, Severity] = {"breaking": "error", "risky": "warning", "safe": "note"}
_IN_GITLAB = {"error": "critical", "warning": "minor", "note": "info"}


class _Finding(NamedTuple):
    """One change at one place. Its `fingerprint` is unique, and stays the same when lines move."""

    change: Change
    place: Place
    severity: Severity
    message: str
    fingerprint: str


def for_ci(report: Report, format: str, places_of: Callable[[Change], list[Place]]) -> str:
    """Return a report in one of the `CI_FORMATS`. `places_of` gives a change's places in the repository."""
    findings = list(_findings(report, places_of))
    if format == "github":
        return "".join(f"{line}\n" for line in _workflow_commands(report, findings))
    document = _sarif(report, findings) if format == "sarif" else [_code_quality(each) for each in findings]
    return msgspec.json.format(msgspec.json.encode(document)).decode() + "\n"


def _findings(report: Report, places_of: Callable[[Change], list[Place]]) -> Iterator[_Finding]:
    """Yield the worst first, since GitHub shows only the first few."""
    shown = (c for c in report.changes if c.public and (c.level != "safe" or c.rule == DEPRECATED.id))
    seen: Counter[str] = Counter()
    for change in sorted(shown, key=lambda change: (not change.breaking, not change.is_unsafe)):
        severity = _SEVERITIES[change.level] if change.accepted is None else "note"
        for place in places_of(change):
            key = repr((change.rule, change.name, change.old, change.new, place.file))
            seen[key] += 1
            fingerprint = hashlib.sha256(f"{key}{seen[key]}".encode()).hexdigest()
            yield _Finding(change, place, severity, printable(_message(change)), fingerprint)


def _message(change: Change) -> str:
    lines = [wording.sentence(change)]
    if declarations := wording.caption(Entry("edit", [change])).declarations:
        lines += [f"was: {declarations[0]}", f"now: {declarations[1]}"]
    return "\n".join([*lines, *(f"{label} {text}" for label, text in wording.advice(change))])


def _workflow_commands(report: Report, findings: list[_Finding]) -> Iterator[str]:
    def data(text: str) -> str:
        return printable(text).replace("%", "%25").replace("\n", "%0A")

    def value(text: str) -> str:
        return data(text).replace(":", "%3A").replace(",", "%2C")

    yield from (f"::error::{data(sentence)}" for sentence in wording.unread_sentences(report))
    for change, place, severity, message, _ in findings:
        title = f"{change.level if change.accepted is None else 'accepted'} ({change.rule})"
        command = "notice" if severity == "note" else severity
        yield f"::{command} file={value(place.file)},line={place.line},title={value(title)}::{data(message)}"
    total = f"{report.old} to {report.new}: {wording.verdict(report)}. {wording.step_sentence(report)}"
    yield f"::notice::{data(total)}"


def _code_quality(finding: _Finding) -> dict[str, object]:
    return {
        "description": finding.message,
        "check_name": finding.change.rule,
        "fingerprint": finding.fingerprint,
        "severity": _IN_GITLAB[finding.severity],
        "location": {"path": finding.place.file, "lines": {"begin": finding.place.line}},
    }


def _sarif(report: Report, findings: list[_Finding]) -> dict[str, object]:
    rules = [
        {
            "id": rule.id,
            "shortDescription": _sarif_text(rule.meaning),
            "defaultConfiguration": {"level": _SEVERITIES[rule.level]},
        }
        for rule in (RULES[name] for name in sorted({finding.change.rule for finding in findings}))
    ]
    unread = [{"level": "error", "message": _sarif_text(each)} for each in wording.unread_sentences(report)]
    run = {
        "tool": {"driver": {"name": "gitiles-scraper", "version": VERSION, "rules": rules}},
        "invocations": [
            {"executionSuccessful": report.summary.complete, "toolExecutionNotifications": unread}
        ],
        "results": [_sarif_result(finding) for finding in findings],
    }
    return {"version": "2.1.0", "runs": [run]}


def _sarif_result(finding: _Finding) -> dict[str, object]:
    place, reason = finding.place, finding.change.accepted
    location = {"artifactLocation": {"uri": quote(place.file)}, "region": {"startLine": place.line}}
    return {
        "ruleId": finding.change.rule,
        "level": finding.severity,
        "message": _sarif_text(finding.message),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"change/v1": finding.fingerprint},
        "suppressions": [] if reason is None else [{"kind": "external", "justification": reason}],
    }


def _sarif_text(text: str) -> dict[str, str]:
    """Return a SARIF message that shows text as it is. There `{0}` is a placeholder and `[a](b)` a link."""
    return {"text": printable(text).replace("{", "{{").replace("}", "}}").replace("](", "] (")}
