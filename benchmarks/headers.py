"""Measures `diff` on two versions of a library's public headers, beside a compiler that only reads them."""

import subprocess

from benchmarks.measure import Sample, interleaved, timed
from benchmarks.sites import RELEASES
from tests.support.tools import command_line

_GCC = ["g++", "-std=gnu++20", "-w"]


def headers(bench, rounds):
    """Yield (work, ours, beside, theirs, most), as `time_row` takes them."""
    folders = [_public_headers(bench, release) for release in RELEASES]
    commands = [_compiling_all(folder) for folder in folders]

    def compile_both():
        # The few headers that need an absent one have errors, after which g++ reads on.
        return Sample(sum(timed(command, codes=[0, 1], is_quiet=True).seconds for command in commands))

    def diff(*options):
        return timed(command_line("diff", *folders, *options), codes=[1], keep_output=False)

    theirs, plain, compiled = interleaved(rounds, compile_both, diff, lambda: diff("--compile"))
    count = sum(file.is_file() for file in folders[-1].rglob("*"))
    yield f"`diff` of two folders of {count} headers", plain, "`g++ -fsyntax-only` on both", theirs, 1
    yield "the same with `--compile`", compiled, "the same", theirs, 5


def _public_headers(bench, release):
    into = bench.folder / f"sources-{release}"
    bench.fetch(release=release)
    timed(command_line("export", "sources", release, "--into", into, "--config", bench.user.config))
    return min(into.glob("**/include"), key=lambda folder: (len(folder.parts), folder))


def _compiling_all(folder):
    """Return a command that checks one unit with all the headers. Empty ones stand in for absent ones."""
    unit, absent = folder.with_name("all.cpp"), folder.with_name("absent")
    unit.write_text("".join(f'#include "{file}"\n' for file in sorted(folder.rglob("*.h*"))))
    listed = subprocess.run([*_GCC, "-I", folder, "-M", "-MG", unit], capture_output=True, text=True).stdout
    for name in listed.replace("\\\n", "").split()[1:]:
        if not name.startswith("/"):
            (absent / name).parent.mkdir(parents=True, exist_ok=True)
            (absent / name).touch()
    return [*_GCC, "-I", folder, "-idirafter", absent, "-fsyntax-only", unit]
