"""Scores the rules against the compiler on pairs of real library versions: `make scores`.

The compiler's answer is a report made with `--compile`. A change that it confirmed is found, one that it
lowered is a false alarm, and one that it raised or added is missed.
"""

import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from filelock import FileLock

import scraper
from scraper.changes.rules.table import RULES
from scraper.cxx.qualified_names import bare_name
from tests.changes.compiling.libraries import CORRECTED_ON, TRIED_LAST, headers_of, pairs_in, unpack
from tests.changes.rules.scores import problems_by_abi_compliance_checker
from tests.support.doxygen import build

_NAMED_BY_CHECKER = ("name", "symbol", "type", "constant")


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


def checker_finds(versions):
    """Return the names that abi-compliance-checker calls broken, or None if it can't compare the headers."""
    folders = [headers_of(versions.package, version) for version in (versions.old, versions.new)]
    with tempfile.TemporaryDirectory() as folder:
        found = problems_by_abi_compliance_checker(Path(folder), *folders, [])
    if found is None:
        return None
    names = [each.get("name") or each.text for each in found if each.tag in _NAMED_BY_CHECKER]
    return {_last_word(name) for name in (*names, *(each.get("target") for each in found)) if name}


def _last_word(name):
    """Return a symbol's own name. A mangled one is spelt out first."""
    if name.startswith("_Z"):
        name = subprocess.run(["c++filt", "-p", name], capture_output=True, text=True).stdout
    return bare_name(re.sub(r"\[abi:\w+\]", "", name.strip())).rpartition(" ")[2]


def compare_with_checker(pairs, reports, pool):
    """Print how many names of proved breaks each tool has, where abi-compliance-checker runs.

    It words its findings otherwise, so it is credited if it names the symbol or the class around it.
    """
    counts = Counter()
    for report, names in zip(reports, pool.map(checker_finds, pairs), strict=True):
        proved = [c for c in report.changes if c.breaking and c.use and c.is_to_symbol and names is not None]
        counts.update(pairs=names is not None, breaks=len(proved))
        counts["rules"] += sum(outcome_of(change) == "found" for change in proved)
        counts["checker"] += sum(not names.isdisjoint(change.name.split("::")[-2:]) for change in proved)
    print(f"abi-compliance-checker runs on {counts['pairs']} pairs. Of {counts['breaks']} proved breaks,")
    print(f"it names {counts['checker']}, and the rules call {counts['rules']} breaking.")


def check_sample(pairs, reports):
    """Print how many of 50 random uses fail in the same way against the real headers."""
    # Real headers can't be tried without their dependencies.
    complete = [(p, r) for p, r in zip(pairs, reports, strict=True) if not r.summary.compiled.absent]
    proofs = [(p, c, r) for p, r in complete for c in r.changes if c.use and c.breaking]
    sample = random.Random(1).sample(proofs, min(50, len(proofs)))
    others = [(pair, change) for pair, change, report in sample if not fails_alone(pair, change, report)]
    print(f"{len(sample) - len(others)} of {len(sample)} uses fail in the same way against the real headers")
    for pair, change in others:
        print(f"  not in {pair}: {change.use!r}: {change.error}")


def score(title, pairs, pool):
    """Print the figures of each pair and of all, as headers and as pages. Return both lists of reports."""
    found = []
    for form, side_of in (("headers", headers_of), ("pages", pages_of)):
        found.append(list(pool.map(compiled_report, pairs, [side_of] * len(pairs))))
        for pair, report in zip(pairs, found[-1], strict=True):
            print(line(str(pair), counts_of(report)))
        print(line(f"ALL {title}, as {form}", sum(map(counts_of, found[-1]), Counter())), flush=True)
    return found


def main():
    """Score the listed pairs, or those given as one argument such as "fmt 9.1.0 10.2.1, zlib 1.2.11 1.3"."""
    pairs = pairs_in(sys.argv[1]) if sys.argv[1:] else TRIED_LAST
    unpack(pairs)
    with ProcessPoolExecutor() as pool:
        from_headers, from_pages = score("tried last", pairs, pool)
        check_sample(pairs, from_pages)
        compare_with_checker(pairs, from_headers, pool)
        if not sys.argv[1:]:
            unpack(CORRECTED_ON)
            score("corrected on", CORRECTED_ON, pool)


if __name__ == "__main__":
    main()
