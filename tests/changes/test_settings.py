"""Doxygen's settings change its pages, but neither what a site declares nor the verdicts on an edit."""

import os
import shutil
from itertools import combinations

import pytest

from scraper.changes.reports import compare_sites
from scraper.changes.symbols.compare import symbol_changes
from scraper.config.noise import NoiseSettings
from scraper.sites.opener import SiteOpener
from tests.support.doxygen import build, library_headers

SETTINGS = {
    "usual": {},
    "inherited members": {"INLINE_INHERITED_MEMB": "YES"},
    "no scope names": {"HIDE_SCOPE_NAMES": "YES"},
    "no enum values": {"ENUM_VALUES_PER_LINE": "0"},
    "no initializers": {"MAX_INITIALIZER_LINES": "0"},
    "grouped classes": {"INLINE_GROUPED_CLASSES": "YES"},
    "only documented": {"EXTRACT_ALL": "NO", "EXTRACT_STATIC": "NO"},
    "inl files": {"EXTENSION_MAPPING": "inl=C++"},
    "private members": {"EXTRACT_PRIVATE": "YES", "MACRO_EXPANSION": "YES"},
}
# SFML has groups, templates that are defined in .inl files, and a macro that marks its exports.
FOLDERS = (
    ["System", "Window", "Graphics", "Network", "Audio"] if os.environ.get("ALL_LIBRARIES") else ["System"]
)
EDITS = {
    "SFML/System/Vector2.hpp": ("Vector2(T X, T Y);", "Vector2(T X, T Y, T Z);"),
    "SFML/System/NonCopyable.hpp": ("    NonCopyable() {}", "    explicit NonCopyable(int) {}"),
    "SFML/System/Time.hpp": ("Int32 asMilliseconds()", "Int64 asMilliseconds()"),
    "SFML/Config.hpp": ("#define SFML_VERSION_PATCH", "#define SFML_PATCH"),
    "SFML/System/Clock.hpp": (
        "    Time restart();",
        "    Time restart();\n    enum Mode { Slow = 1, Fast };",
    ),
}


@pytest.fixture(scope="module")
def sites(once):
    """Return the sites of the old and the new headers under each setting, and the headers themselves."""

    def build_all(folder):
        installed = library_headers("libsfml-dev")
        for side in ("old", "new"):
            for name in FOLDERS:
                shutil.copytree(installed / "SFML" / name, folder / side / "SFML" / name)
            shutil.copy(installed / "SFML/Config.hpp", folder / side / "SFML")
        for path, (before, after) in EDITS.items():
            text = (folder / "new" / path).read_text()
            assert before in text
            (folder / "new" / path).write_text(text.replace(before, after))
        for number, settings in enumerate(SETTINGS.values()):
            for side in ("old", "new"):
                patterns = {"FILE_PATTERNS": "*.hpp *.inl", "SOURCE_BROWSER": "YES", "SEARCHENGINE": "NO"}
                build(folder / side, folder / f"{side}-{number}", **patterns | settings)

    library_headers("libsfml-dev")
    folder = once(f"settings-{len(FOLDERS)}", build_all)
    with SiteOpener(NoiseSettings(), 1) as opener:
        found = {
            name: [opener.folder(side, folder / f"{side}-{number}/html") for side in ("old", "new")]
            for number, name in enumerate(SETTINGS)
        }
        yield opener, found, [opener.folder(side, folder / side) for side in ("old", "new")]


def declarations(site):
    return sorted(
        (s.name, s.kind, s.access, s.signature, s.line, s.declaration.specifiers) for s in site.declared
    )


def verdicts(old, new):
    return sorted(
        (c.name, c.rule, c.old, c.new) for c, _, _ in symbol_changes(old, new).changes if c.level != "safe"
    )


@pytest.mark.parametrize("name", SETTINGS)
def test_the_declarations_and_verdicts_are_those_of_the_headers(sites, name):
    _, found, headers = sites
    assert declarations(found[name][0]) == declarations(headers[0])
    assert verdicts(*found[name]) == verdicts(*headers)
    assert {rule for _, rule, _, _ in verdicts(*headers)} >= {"parameter-added", "symbol-removed"}


def test_no_api_changes_between_any_two_settings(sites):
    opener, found, _ = sites
    for one, other in combinations(SETTINGS, 2):
        assert symbol_changes(found[one][0], found[other][0]).changes == [], (one, other)
    for name in SETTINGS:
        changes = compare_sites(found["usual"][0], found[name][0], opener).changes
        assert [c for c in changes if c.level != "safe" or c.subject == "include"] == [], name


@pytest.mark.parametrize("name", ["usual", "inherited members", "no scope names", "inl files"])
def test_a_definition_in_an_inl_file_makes_no_second_row(sites, name):
    made = [row for row in sites[1][name][0].symbols if row.name == "sf::Vector2::Vector2"]
    assert [bool(row.brief) for row in made] == [True, True, True]
