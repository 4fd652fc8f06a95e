"""Reads the tables of edits to headers, and asks both a compiler and the rules about each edit."""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from scraper.changes.rules.table import RULES
from scraper.changes.symbols.compare import symbol_changes
from scraper.config.noise import NoiseSettings
from scraper.sites.opener import SiteOpener
from tests.support.doxygen import built
from tests.support.tools import program

LIBRARY_HEADERS = {
    "c": ["stddef.h", "stdint.h"],
    "cxx": ["array", "cstdint", "functional", "memory", "mutex", "optional", "stdexcept", "string", "vector"],
}
COMPILERS = {"c": ["gcc", "-xc", "-std=c11", "-pedantic-errors"], "cxx": ["g++", "-xc++", "-std=c++20"]}


class Edit(NamedTuple):
    """One edit of a header: its text before and after, the rule that it should get, and code that uses it.

    `name` is the name of the header, and in C++ also of the namespace around its text.
    """

    language: str
    name: str
    rule: str
    old: str
    new: str
    use: str

    @property
    def is_breaking(self):
        return self.rule != "none" and RULES[self.rule].level == "breaking"

    def header(self, side):
        text = getattr(self, side).replace("\\n", "\n")
        return f"{text}\n" if self.language == "c" else f"namespace {self.name} {{\n{text}\n}}\n"


def read_table(language):
    blocks = Path(__file__).with_name(f"{language}_edits.txt").read_text().strip().split("\n\n")[1:]
    rows = (block.replace("$", str(number)).split("\n") for number, block in enumerate(blocks))
    return [
        Edit(language, f"{language}{number}", rule, old[2:], new[2:], use[2:])
        for number, (rule, old, new, use) in enumerate(rows)
    ]


TABLES = {language: read_table(language) for language in COMPILERS}


def library_includes(language):
    return "".join(f"#include <{header}>\n" for header in LIBRARY_HEADERS[language])


def compiler_errors(edits, side, *, with_uses=True):
    """Compile one side of all these edits in a single run, and return the names of those with an error."""
    language = edits[0].language
    source = library_includes(language)
    for edit in edits:
        use = f"void use_{edit.name}(void) {{ {edit.use if with_uses else ''} }}"
        use = use if language == "c" else f"namespace {edit.name} {{ {use} }}"
        source += f'#line 1 "{edit.name}.h"\n{edit.header(side)}{use}\n'
    compiler, *flags = COMPILERS[language]
    command = [program(compiler), *flags, "-fsyntax-only", "-Wno-deprecated-declarations", "-"]
    result = subprocess.run(
        command, input=source, capture_output=True, text=True, env={"PATH": "/usr/bin:/bin"}
    )
    found = set(re.findall(r"^(\w+)\.h:\d+:\d+: +(?:error|required from)", result.stderr, re.MULTILINE))
    assert bool(found) == bool(result.returncode), result.stderr
    return found


def pages_of(folder, edits, side, doxygen="doxygen"):
    """Build one side of all these edits with Doxygen, and return the folder of pages."""
    files = {f"{edit.name}.h": edit.header(side) for edit in edits}
    return built(folder, files, doxygen, OPTIMIZE_OUTPUT_FOR_C="YES" if edits[0].language == "c" else "NO")


def headers_of(folder, edits, side):
    """Write one side of all these edits as a folder of headers, and return it."""
    for edit in edits:
        (folder / f"{edit.name}.h").write_text(edit.header(side))
    return folder


def compare_symbols(old, new):
    """Return the result of `symbol_changes` for two folders of pages or of headers."""
    with SiteOpener(NoiseSettings(), 1) as opener:
        return symbol_changes(opener.folder("old", old), opener.folder("new", new))


def changes_by_edit(edits, old, new):
    """Compare two folders, and return the changes by the name of the edit that caused them."""
    found = {edit.name: [] for edit in edits}
    for change, _, _ in compare_symbols(old, new).changes:
        found[Path(change.file).stem if change.file else change.name.partition("::")[0]].append(change)
    return found
