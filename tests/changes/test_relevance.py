"""Which changes count as public: not what is spelt as internal, unless a public declaration hands it out."""

import pytest

import scraper
from tests.changes.test_header_folders import written
from tests.support.doxygen import built


def public_breaks(tmp_path, old, new, **options):
    folders = (written(tmp_path / side, {"a.h": text}) for side, text in (("old", old), ("new", new)))
    return [change.name for change in scraper.diff(*folders, jobs=1, **options).changes if change.breaking]


@pytest.mark.parametrize(
    ("gone", "is_public"),
    [
        ("namespace detail { void f(); }", False),
        ("namespace lib::internal { struct A {}; }", False),
        ("namespace lib_impl { int n; }", False),
        ("void _f();", False),
        ("void open_impl();", False),
        ("struct OvenImpl {};", False),
        ("#define LIB_INTERNAL_JOIN(a, b) a##b", False),
        ("#define LIB_INTERNAL_ERROR 5", True),
        ("int detail();", True),
        ("namespace details_view { void f(); }", True),
    ],
)
def test_what_is_spelt_as_internal_is_not_public(tmp_path, gone, is_public):
    assert bool(public_breaks(tmp_path, f"{gone}\nint kept;", "int kept;")) == is_public


def test_what_a_page_shows_is_public_however_it_is_spelt(tmp_path):
    old, new = ({"a.h": f"namespace detail {{ int a; {more} }}"} for more in ("int b;", ""))
    report = scraper.diff(built(tmp_path / "old", old), built(tmp_path / "new", new), jobs=1)
    assert [change.name for change in report.changes if change.breaking] == ["detail::b"]


HIDDEN = "namespace detail {{ struct Part {{ Part(int); {} }}; struct Other {{ Part part; }}; }}\n"


@pytest.mark.parametrize(
    ("user", "is_exposed"),
    [
        ("struct Oven : detail::Part {};", True),
        ("detail::Part make();", True),
        ("std::vector<detail::Other> all();", True),
        ("using Part = detail::Part;", True),
        ("using detail::Part;", True),
        ("using namespace detail;", True),
        ("class Oven : detail::Part {};", False),
        ("class Oven { detail::Part part; };", False),
        ("void light();", False),
    ],
)
def test_what_a_public_declaration_hands_out_is_public(tmp_path, user, is_exposed):
    old, new = (HIDDEN.format(member) + user for member in ("void turn();", ""))
    assert public_breaks(tmp_path, old, new) == ["detail::Part::turn"] * is_exposed


@pytest.mark.parametrize(
    ("glob", "breaks"), [("lib::parts", 1), ("*::parts::*", 1), ("lib::parts::Part::turn", 0), ("lib", 0)]
)
def test_ignoring_a_scope_does_not_hide_what_a_public_class_inherits(tmp_path, glob, breaks):
    text = (
        "namespace lib {{ namespace parts {{ struct Part {{ {} }}; {} }} struct Oven : parts::Part {{}}; }}"
    )
    config = tmp_path / "config.yaml"
    config.write_text(
        f"projects: {{lib: {{sources: [{{git: x}}], releases: {{tip: now}}, ignore: {{names: ['{glob}']}}}}}}"
    )
    old, new = text.format("void turn();", "void other();"), text.format("", "")
    assert public_breaks(tmp_path, old, new, config=config).count("lib::parts::Part::turn") == breaks


def test_a_class_that_a_public_header_only_names_stays_internal(tmp_path):
    def side(name, member):
        files = {
            "api/a.h": "class Graph; Graph &graph();",
            "src/graph.h": f"class Graph {{ public: {member} }};",
        }
        return written(tmp_path / name, files)

    assert (
        scraper.diff(side("old", "void sort();"), side("new", ""), public="api", jobs=1).summary.breaking == 0
    )
