"""Scores the rules against the compiler on pairs of real library versions: `make scores`.

The compiler's answer is a report made with `--compile`. A change that it confirmed is found, one that it
lowered is a false alarm, and one that it raised or added is missed.
"""

import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from filelock import FileLock

import scraper
from scraper.changes.rules.table import RULES
from tests.changes.compiling.libraries import CORRECTED_ON, UNSEEN, headers_of, pairs_in
from tests.support.doxygen import build


def pages_of(package, version):
    """Return the site that Doxygen makes of a package's headers. It is built once, so only read it."""
    headers = headers_of(package, version)
    folder = headers.with_name(f"{headers.name}-pages")
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            unfinished = folder.with_name(f"{folder.name}-unfinished")
            build(headers, unfinished, HAVE_DOT="NO", EXTRACT_ALL="NO").rename(folder)
    return folder


def compiled_report(versions, side_of):
    sides = (side_of(versions.package, version) for version in (versions.old, versions.new))
    return scraper.diff(*sides, compile=True, jobs=1)


def outcome_of(change):
    """Return how the rules did on a change, or None if it is no break or the compiler could not tell."""
    if not change.public or (change.evidence != "compiler" and not change.breaking):
        return None
    if change.rule == "uses-survive":
        return "false"
    if change.rule == "use-fails":
        return "risky" if any(RULES[rule].level == "risky" for rule in change.rules) else "missed"
    return "found" if change.evidence == "compiler" else "untold"


def counts_of(report):
    compiled = report.summary.compiled
    outcomes = Counter(filter(None, map(outcome_of, report.changes)))
    return outcomes + Counter(declarations=compiled.declarations, checked=compiled.checked)


def figures(counts):
    """Return the precision and the recall of `breaking`, and the recall of `breaking` or `risky`."""
    found, breaks = counts["found"], counts["found"] + counts["risky"] + counts["missed"]
    shares = (found, found + counts["false"]), (found, breaks), (breaks - counts["missed"], breaks)
    return [part / whole if whole else 1 for part, whole in shares]


def fails_alone(versions, change, report):
    """Tell whether a change's use compiles with the old real headers, and gives its error with the new."""
    standard = report.summary.compiled.compiler.split()[-1]
    language = (
        ["g++", "-xc++"] if "++" in standard else ["gcc", "-xc", "-Werror=implicit-function-declaration"]
    )
    runs = []
    for version in (versions.old, versions.new):
        root = headers_of(versions.package, version)
        # Some packages put their headers in a folder that is named after the version.
        folders = [word for path in (root, *sorted(root.glob("*/"))) for word in ("-idirafter", path)]
        command = [*language, standard, "-fsyntax-only", "-I", root, *folders, "-"]
        environment = os.environ | {"LC_ALL": "C"}
        runs.append(
            subprocess.run(command, input=change.use, capture_output=True, text=True, env=environment)
        )
    # The compiler's suggestions depend on what else is declared.
    error = change.error.partition("; did you mean")[0].removesuffix("...")
    is_header_gone = f"{change.use.partition('<')[2].partition('>')[0]}: No such file" in runs[1].stderr
    return runs[0].returncode == 0 and (error in runs[1].stderr or is_header_gone)


def line(name, counts):
    outcomes = " ".join(f"{counts[key]:5} {key}" for key in ("found", "false", "risky", "missed", "untold"))
    shares = " ".join(f"{share:6.1%}" for share in figures(counts))
    return f"{name:34} {shares} {outcomes}, {counts['checked']:,} of {counts['declarations']:,} checked"


def _counts(versions, side_of):
    return counts_of(compiled_report(versions, side_of))


def main():
    groups = {"corrected on": CORRECTED_ON, "unseen": UNSEEN}
    with ProcessPoolExecutor() as pool:
        for title, pairs in ({"given": pairs_in(sys.argv[1])} if sys.argv[1:] else groups).items():
            for form, side_of in (("headers", headers_of), ("pages", pages_of)):
                total = Counter()
                for pair, counts in zip(pairs, pool.map(_counts, pairs, [side_of] * len(pairs)), strict=True):
                    print(line(str(pair), counts), flush=True)
                    total += counts
                print(line(f"ALL {title}, as {form}", total), end="\n\n")


if __name__ == "__main__":
    main()
