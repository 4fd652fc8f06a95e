"""`show`, with a compiler as the judge of its includes and of what a class offers."""

import shutil
import subprocess

import pytest

import scraper
from tests.support.doxygen import library_headers, library_site
from tests.support.origin import Client
from tests.support.tools import program, run

SHAPES = """
namespace geo {
struct Named { const char *name() const; int hidden(); protected: void rename(); private: int id; };
class Kept { public: void brought(); void shut(); };
/// A shape.
class Shape : public Named, private Kept {
 public:
  using Kept::brought;
  /// Scales it.
  void scale(double by);
  /// \\deprecated Use a double.
  void scale(int by);
  int hidden(int);
  %s
};
}
"""


def compiles(code, folder):
    command = [program("g++"), "-std=c++17", "-fsyntax-only", "-xc++", "-I", folder, "-"]
    return subprocess.run(command, input=code.encode(), capture_output=True).returncode == 0


def test_each_overload_has_its_own_reference(library):
    options = library({"include/geo/shape.h": SHAPES % ""})
    first, second = scraper.show("Shape::scale()", **options).members
    assert (first.declaration, first.doc, first.deprecated) == ("void scale(double by)", "Scales it.", None)
    assert (second.deprecated, second.include) == ("Use a double.", "#include <geo/shape.h>")


def test_a_class_lists_what_a_caller_can_call(library, tmp_path):
    options = library({"include/geo/shape.h": SHAPES % ""})
    (shape,) = scraper.show("Shape", **options).members
    listed = {(m.name.rpartition("::")[2], m.access) for m in shape.members if m.inherited_from}
    assert listed == {("name", "public"), ("brought", "public"), ("rename", "protected")}
    for name in ("name", "hidden", "rename", "brought", "shut"):
        code = f"{shape.include}\nvoid use(geo::Shape &shape) {{ shape.{name}(); }}"
        assert compiles(code, tmp_path / "build-1/src/include") == ((name, "public") in listed)
    assert [each.name for each in scraper.show("Shape::name", **options).members] == ["geo::Named::name"]


def test_an_age_is_as_seen_from_the_release(library):
    members = [
        "void turn();",
        "",
        "void turn();",
        "void turn(int by = 1);",
        "[[deprecated]] void turn(int by = 1);",
    ]
    options = library(*({"shape.h": SHAPES % member} for member in members))

    def age(release):
        (turn,) = scraper.show("turn", release=release, **options).members
        return turn.since, turn.may_be_older, turn.changed, turn.deprecated_since

    assert list(map(age, "5134")) == [
        ("3", False, "4", "5"),
        ("1", True, None, None),
        ("3", False, None, None),
        ("3", False, "4", None),
    ]
    with pytest.raises(scraper.UsageError, match="see `history` for it in 1 to 5"):
        age("2")


def test_an_authors_include_is_kept(library):
    header = "/** \\class Dial dial_impl.h ui/Dial\n A dial. */\nclass Dial { public: void turn(); };"
    options = library({"dial_impl.h": header})
    assert scraper.show("Dial::turn", **options).members[0].include == "#include <ui/Dial>"


@pytest.mark.parametrize("package", ["libleveldb-dev", "libjsoncpp-dev", "libyaml-cpp-dev", "rapidjson-dev"])
def test_the_includes_of_a_real_library_compile(tmp_path, package):
    shutil.copytree(library_site(package, "1.13.2"), tmp_path / "sites/1")
    user = Client(tmp_path / "user", {"folder": f"{tmp_path}/sites/{{release}}"}, releases=None)
    user.call("1")
    members = scraper.open_release(config=user.config).members()
    classes = {
        m.file: m.name for m in members if m.kind == "class" and m.documented and m.scope.count(":") == 0
    }
    references = [scraper.show(name, config=user.config).members[0] for name in sorted(classes.values())[:4]]
    assert references
    for each in references:
        assert compiles(
            f"{each.include}\nnamespace mine {{ using ::{each.name}; }}", library_headers(package)
        )


@pytest.mark.parametrize(
    ("given", "names"),
    [
        ("Chain::*ize", ["brook::Chain::Size"]),
        ("::brook::Chain", ["brook::Chain"]),
        ("brook/Block.hpp", ["include/brook/Block.hpp"]),
        ("brook documentation", ["Brook Documentation"]),
        ("index.html", ["Brook Documentation"]),
    ],
)
def test_names(demo, given, names):
    assert [each.name for each in scraper.show(given, **demo).members] == names


def test_a_page_is_not_hidden_by_a_class_of_its_name(library):
    options = library({"a.h": "/** \\page guide Dial\n How to turn it. */\n/** A dial. */ struct Dial {};"})
    assert {each.kind for each in scraper.show("Dial", **options).members} == {"struct", "page"}


def test_a_near_miss_is_suggested(demo):
    done = run("show", "Chian::Size", "--project", "demo", "--output", demo["output"])
    assert (done.returncode, b"did you mean brook::Chain::Size" in done.stderr) == (2, True)


def test_a_link_leads_to_its_anchor(demo):
    result = scraper.show("Delay::Reset", **demo)
    page, anchor = (result.url + result.members[0].page).split("#")
    with open(page) as file:
        assert f'id="{anchor}"' in file.read()


def test_a_damaged_cache_and_other_settings_are_noticed(library, tmp_path):
    options = library({"include/a.h": "void open_door();", "src/b.h": "void open_lock();"})
    before = scraper.show("open_*", **options)
    caches = [file for file in (tmp_path / "user/output/docs/.work/cache").rglob("*") if file.is_file()]
    for file in caches:
        file.write_bytes(file.read_bytes().replace(b"open_door", b"open_d00r"))
    assert scraper.show("open_*", **options) == before
    options["config"].write_text(
        options["config"].read_text().replace("    branch:", "    public: [src]\n    branch:")
    )
    assert [(m.name, m.public) for m in scraper.show("open_*", **options).members] == [
        ("open_lock", True),
        ("open_door", False),
    ]


def test_public_globs_for_other_releases_stop_nothing(library):
    result = scraper.show("ring", **library({"a.h": "void ring();"}, public=["include/*"]))
    assert result.members[0].public and "matches no file" in result.notes[0]


def test_a_partial_release_says_so_and_has_no_ages(tmp_path):
    options = {"project": "demo", "output": tmp_path}
    scraper.fetch("23.11", only="class*", **options)
    result = scraper.show("Chain::Size", release="23.11", **options)
    assert (result.release, result.members[0].since) == ("partial/23.11", None)
    assert "not complete" in result.notes[0]


def test_a_terminal_obeys_nothing_from_a_page(library):
    options = library({"a.h": "/// Rings \x1b[2J twice.\nvoid ring();"})
    for command in ("show", "search"):
        printed = run(command, "ring", "--config", options["config"]).stdout
        assert b"twice" in printed and b"\x1b" not in printed
